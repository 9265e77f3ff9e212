"""The grammar's actions for builtin attributes other than elements, affine maps and locations."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.ir.builtin import attributes as a, types as t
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
        """Of a key."""
        return unquote(self.token) if self.token[0] == '"' else self.token


def new_scalar(token: str, negative: bool, pos: int) -> Scalar:
    scalar = Scalar.__new__(Scalar)
    scalar.token, scalar.negative, scalar.pos = token, negative, pos
    return scalar


# A literal waits for its type, if it gets one. Elements are told where that type stands.
Literal = Scalar | Callable[[Type | None, int], Attribute]


def integer_of(p: Machine, number: Scalar, type: t.IntegerType | t.IndexType) -> int | None:
    """None if it is out of the type's range."""
    value, width = p.integer_value(number.token, number.pos), type.width
    if number.negative:
        return -value if 0 < value <= 1 << width >> 1 else None
    signed = type.sign == "s" or type is t.index
    return None if value and value.bit_length() > width - signed else value


def float_bits_of(p: Machine, number: Scalar, type: t.FloatType) -> int:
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
    type = type or (t.f64 if is_float else t.i64)
    if isinstance(type, t.FloatType):
        return intern(a.FloatAttr, (float_bits_of(p, number, type), type))
    if is_float:
        raise p.plain_error("floating point value not valid for specified type")
    if not isinstance(type, (t.IntegerType, t.IndexType)):
        raise p.plain_error("integer literal not valid for specified type", number.pos)
    if number.negative and type.sign == "u":
        raise p.plain_error("negative integer literal not valid for unsigned integer type", number.pos)
    if (value := integer_of(p, number, type)) is None:
        raise p.plain_error("integer constant out of range for attribute", number.pos)
    return intern(a.IntegerAttr, (value, type))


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
        return intern(a.StringAttr, (unquote(literal.token), None if type is t.none else type))
    return _number_attribute(p, literal, type)


def typed_literal(p: Machine, literal: Literal, type: Type | None = None) -> Attribute:
    return literal_attribute(p, literal, type, p.start_of(-1))


def boolean_attribute(p: Machine, value: Scalar) -> Attribute:
    return a.TRUE if value.token == "true" else a.FALSE


def unit_attribute(p: Machine) -> Attribute:
    return a.UNIT


def symbol_reference(p: Machine, tokens: list[str]) -> Attribute:
    return intern(a.SymbolRef, (symbol_value(tokens[0]), tuple([symbol_value(token) for token in tokens[1:]])))


def array(p: Machine, items: list[Attribute]) -> Attribute:
    return a.ArrayAttr(tuple(items))


def key(p: Machine, token: str) -> Scalar:
    return new_scalar(token, False, p.start_of(0))


def entry(p: Machine, key: Scalar, value: Attribute = a.UNIT) -> tuple[Scalar, Attribute]:
    if key.token == '""':
        raise p.plain_error("expected valid attribute name", key.pos)
    return key, value


def dictionary(p: Machine, entries: list[tuple[Scalar, Attribute]]) -> Attribute:
    found: dict[str, Attribute] = {}
    for key, value in entries:
        name = key.name
        if name in found:
            raise p.plain_error(f"duplicate key '{name}' in dictionary attribute", key.pos)
        found[name] = value
    return intern(a.DictAttr, (tuple(sorted(found.items())),))


def dense_array(p: Machine, element: Type, scalars: list[Scalar] | None = None) -> Attribute:
    if not isinstance(element, t.IntegerType | t.FloatType):
        raise p.plain_error(f"expected integer or float type, got: '{element}'", p.start_of(2))
    if element is not t.i1 and element.width % 8:
        raise p.plain_error("element type bitwidth must be a multiple of 8", p.start_of(2))

    def value_of(scalar: Scalar) -> int:
        if isinstance(element, t.FloatType):
            return float_bits_of(p, scalar, element)
        if scalar.token in ("true", "false"):
            if element is not t.i1:
                raise p.plain_error("expected i1 type for 'true' or 'false' values", scalar.pos)
            return int(scalar.token == "true")
        if element is t.i1:
            raise p.plain_error("expected 'true' or 'false' values for i1 type", scalar.pos + len(scalar.token))
        if "." in scalar.token:
            raise p.plain_error("expected integer literal", scalar.pos)
        if (value := integer_of(p, scalar, element)) is None:
            raise p.plain_error("integer constant out of range", scalar.pos + len(scalar.token))
        return a.wrap(value, element)

    return a.DenseArrayAttr(element, tuple(map(value_of, scalars or ())))


def extent(p: Machine, token: str | None = None) -> int:
    value = t.DYNAMIC if token is None else p.integer_value(token, p.start_of(0))
    if value >= 2**63:
        raise p.plain_error("expected a 64-bit signed integer or '?'", p.start_of(0))
    return value


def negative_extent(p: Machine, token: str) -> int:
    return -extent(p, token)


def strided_layout(p: Machine, strides: list[int], offset: int = 0) -> Attribute:
    return t.StridedLayout(tuple(strides), offset)


def distinct_id(p: Machine, token: str) -> int:
    number = p.integer_value(token, p.start_of(0))
    if number >> 64:
        raise p.plain_error("expected an unsigned 64-bit integer")
    return number


def distinct(p: Machine, number: int, referent: Attribute = a.UNIT) -> Attribute:
    found = p.distinct.setdefault(number, a.DistinctAttr(referent, (p.base, number)))
    if found.referent is not referent:
        raise p.plain_error(f"referenced attribute does not match previous definition: {found.referent}", p.start_of(0))
    return found
