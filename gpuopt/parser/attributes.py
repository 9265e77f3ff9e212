"""The grammar's actions for builtin attributes other than elements, affine maps and locations."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.ir.builtin.attributes import (
    FALSE,
    TRUE,
    UNIT,
    ArrayAttr,
    DenseArrayAttr,
    DictAttr,
    DistinctAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRef,
    wrap,
)
from gpuopt.ir.builtin.types import DYNAMIC, FloatType, IndexType, IntegerType, StridedLayout, f64, i1, i64, index, none
from gpuopt.ir.interned import Attribute, Type, intern
from gpuopt.ir.strings import unquote
from gpuopt.parser.lexer import symbol_value
from gpuopt.parser.machine import Machine


class Scalar:
    """A number, `true`, `false`, a string or a key as it was written, less any minus sign."""

    token: str
    negative: bool
    pos: int

    @property
    def name(self) -> str:
        """The name that a key stands for."""
        return unquote(self.token) if self.token.startswith('"') else self.token


def new_scalar(token: str, negative: bool, pos: int) -> Scalar:
    scalar = Scalar.__new__(Scalar)
    scalar.token, scalar.negative, scalar.pos = token, negative, pos
    return scalar


# A literal waits for its type, if it gets one. Elements are told where that type stands.
Literal = Scalar | Callable[[Type | None, int], Attribute]


def integer_of(p: Machine, number: Scalar, type: IntegerType | IndexType) -> int | None:
    """None if it is out of the type's range."""
    value, width = p.integer_value(number.token, number.pos), type.width
    if number.negative:
        return -value if value and (value - 1).bit_length() < width else None
    needed = value.bit_length()
    if needed < width or not needed:
        return value
    return value if needed == width and type.sign != "s" and type is not index else None


def float_bits_of(p: Machine, number: Scalar, type: FloatType) -> int:
    token = number.token
    if "." in token:
        return type.format.encode(-float(token) if number.negative else float(token))
    if not token[0].isdigit():
        raise p.plain_error("expected floating point literal", number.pos)
    if "x" not in token:
        error = p.plain_error("unexpected decimal integer literal for a floating point value", number.pos)
        raise error.note(error.diagnostics[0].loc, "add a trailing dot to make the literal a float")
    if number.negative:
        raise p.plain_error("hexadecimal float literal should not have a leading minus", number.pos)
    if int(token, 16) >> type.width:
        raise p.plain_error("hexadecimal float constant out of range for type", number.pos)
    return int(token, 16)


def _number_attribute(p: Machine, number: Scalar, type: Type | None) -> Attribute:
    is_float = "." in number.token
    type = type or (f64 if is_float else i64)
    if isinstance(type, FloatType):
        return intern(FloatAttr, (float_bits_of(p, number, type), type))
    if is_float:
        raise p.plain_error("floating point value not valid for specified type")
    if not isinstance(type, (IntegerType, IndexType)):
        raise p.plain_error("integer literal not valid for specified type", number.pos)
    if number.negative and type.sign == "u":
        raise p.plain_error("negative integer literal not valid for unsigned integer type", number.pos)
    if (value := integer_of(p, number, type)) is None:
        raise p.plain_error("integer constant out of range for attribute", number.pos)
    return intern(IntegerAttr, (value, type))


def number(p: Machine, token: str) -> Scalar:
    return new_scalar(token, False, p.start_of(0))


def negative_number(p: Machine, token: str) -> Scalar:
    return new_scalar(token, True, p.start_of(1))


def true(p: Machine) -> Scalar:
    return new_scalar("true", False, p.start_of(0))


def false(p: Machine) -> Scalar:
    return new_scalar("false", False, p.start_of(0))


def string(p: Machine, token: str) -> Scalar:
    return new_scalar(token, False, p.start_of(0))


def literal_attribute(p: Machine, literal: Literal, type: Type | None, pos: int) -> Attribute:
    if not isinstance(literal, Scalar):
        return literal(type, pos)
    if literal.token[0] == '"':
        return intern(StringAttr, (unquote(literal.token), None if type is none else type))
    return _number_attribute(p, literal, type)


def typed_literal(p: Machine, literal: Literal, type: Type | None = None) -> Attribute:
    return literal_attribute(p, literal, type, p.start_of(-1))


def boolean_attribute(p: Machine, value: Scalar) -> Attribute:
    return TRUE if value.token == "true" else FALSE


def unit_attribute(p: Machine) -> Attribute:
    return UNIT


def symbol_reference(p: Machine, tokens: list[str]) -> Attribute:
    return intern(SymbolRef, (symbol_value(tokens[0]), tuple([symbol_value(token) for token in tokens[1:]])))


def array(p: Machine, items: list[Attribute]) -> Attribute:
    return intern(ArrayAttr, (tuple(items),))


def key(p: Machine, token: str) -> Scalar:
    return new_scalar(token, False, p.start_of(0))


def entry(p: Machine, key: Scalar, value: Attribute = UNIT) -> tuple[Scalar, Attribute]:
    if key.token == '""':
        raise p.plain_error("expected valid attribute name", key.pos)
    return key, value


def dictionary(p: Machine, entries: list[tuple[Scalar, Attribute]]) -> Attribute:
    items: list[tuple[str, Attribute]] = []
    last, is_sorted = "", True  # as a printer writes them
    for key, value in entries:
        name = key.name
        items.append((name, value))
        last, is_sorted = name, is_sorted and last < name
    if not is_sorted:
        _refuse_repeated_key(p, entries)
        items.sort()
    return intern(DictAttr, (tuple(items),))


def _refuse_repeated_key(p: Machine, entries: list[tuple[Scalar, Attribute]]) -> None:
    names = set()
    for key, _ in entries:
        if key.name in names:
            raise p.plain_error(f"duplicate key '{key.name}' in dictionary attribute", key.pos)
        names.add(key.name)


def dense_array(p: Machine, element: Type, scalars: list[Scalar] | None = None) -> Attribute:
    if not isinstance(element, (IntegerType, FloatType)):
        raise p.plain_error(f"expected integer or float type, got: '{element}'", p.start_of(2))
    if element is not i1 and element.width % 8:
        raise p.plain_error("element type bitwidth must be a multiple of 8", p.start_of(2))

    return intern(DenseArrayAttr, (element, tuple([_array_element(p, scalar, element) for scalar in scalars or ()])))


def _array_element(p: Machine, scalar: Scalar, element: IntegerType | FloatType) -> int:
    if isinstance(element, FloatType):
        return float_bits_of(p, scalar, element)
    if scalar.token[0] in "tf":
        if element is not i1:
            raise p.plain_error("expected i1 type for 'true' or 'false' values", scalar.pos)
        return int(scalar.token == "true")
    if element is i1:
        raise p.plain_error("expected 'true' or 'false' values for i1 type", scalar.pos + len(scalar.token))
    if "." in scalar.token:
        raise p.plain_error("expected integer literal", scalar.pos)
    if (value := integer_of(p, scalar, element)) is None:
        raise p.plain_error("integer constant out of range", scalar.pos + len(scalar.token))
    return value if value.bit_length() < element.width else wrap(value, element)


def extent(p: Machine, token: str | None = None) -> int:
    value = DYNAMIC if token is None else p.integer_value(token, p.start_of(0))
    if value >= 2**63:
        raise p.plain_error("expected a 64-bit signed integer or '?'", p.start_of(0))
    return value


def negative_extent(p: Machine, token: str) -> int:
    return -extent(p, token)


def strided_layout(p: Machine, strides: list[int], offset: int = 0) -> Attribute:
    return StridedLayout(tuple(strides), offset)


def distinct_id(p: Machine, token: str) -> int:
    number = p.integer_value(token, p.start_of(0))
    if number >> 64:
        raise p.plain_error("expected an unsigned 64-bit integer")
    return number


def distinct(p: Machine, number: int, referent: Attribute = UNIT) -> Attribute:
    found = p.distinct.setdefault(number, DistinctAttr(referent, (p.base, number)))
    if found.referent is not referent:
        raise p.plain_error(f"referenced attribute does not match previous definition: {found.referent}", p.start_of(0))
    return found
