"""The grammar's actions for builtin attributes other than elements, affine maps and locations."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from gpuopt.ir.builtin import attributes as a
from gpuopt.ir.builtin import types as t
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.strings import unquote
from gpuopt.parser.driver import Driver, action
from gpuopt.parser.lexer import symbol_value

# A literal waits for its type, if it gets one, and is told where that type stands.
Literal = Callable[[Type | None, int], Attribute]


class Scalar(NamedTuple):
    """A number, `true`, `false` or a string as it was written, less any minus sign."""

    token: str
    negative: bool
    pos: int


class Key(NamedTuple):
    name: str
    pos: int


def integer_of(p: Driver, number: Scalar, type: t.IntegerType | t.IndexType) -> int | None:
    """None if it is out of the type's range."""
    value, width = p.integer_value(number.token, number.pos), type.width
    if number.negative:
        return -value if 0 < value <= 1 << width >> 1 else None
    signed = type.sign == "s" or type is t.index
    return None if value and value.bit_length() > width - signed else value


def float_bits_of(p: Driver, number: Scalar, type: t.FloatType) -> int:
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


def number_attribute(p: Driver, number: Scalar, type: Type | None) -> Attribute:
    is_float = "." in number.token
    type = type or (t.f64 if is_float else t.i64)
    if isinstance(type, t.FloatType):
        return a.FloatAttr(float_bits_of(p, number, type), type)
    if is_float:
        raise p.plain_error("floating point value not valid for specified type")
    if not isinstance(type, (t.IntegerType, t.IndexType)):
        raise p.plain_error("integer literal not valid for specified type", number.pos)
    if number.negative and type.sign == "u":
        raise p.plain_error("negative integer literal not valid for unsigned integer type", number.pos)
    if (value := integer_of(p, number, type)) is None:
        raise p.plain_error("integer constant out of range for attribute", number.pos)
    return a.IntegerAttr(value, type)


@action
def number(p: Driver, token: str) -> Scalar:
    return Scalar(token, False, p.spans[0])


@action
def negative_number(p: Driver, token: str) -> Scalar:
    return Scalar(token, True, p.spans[1])


@action
def true(p: Driver) -> Scalar:
    return Scalar("true", False, p.spans[0])


@action
def false(p: Driver) -> Scalar:
    return Scalar("false", False, p.spans[0])


@action
def number_literal(p: Driver, number: Scalar) -> Literal:
    return lambda type, pos: number_attribute(p, number, type)


@action
def string_literal(p: Driver, token: str) -> Literal:
    return lambda type, pos: a.StringAttr(unquote(token), None if type is t.none else type)


@action
def typed_literal(p: Driver, literal: Literal, type: Type | None = None) -> Attribute:
    return literal(type, p.spans[-1])


@action
def boolean_attribute(p: Driver, value: Scalar) -> Attribute:
    return a.TRUE if value.token == "true" else a.FALSE


@action
def unit_attribute(p: Driver) -> Attribute:
    return a.UNIT


@action
def symbol_reference(p: Driver, tokens: list[str]) -> Attribute:
    root, *nested = map(symbol_value, tokens)
    return a.SymbolRef(root, tuple(nested))


@action
def array(p: Driver, items: list[Attribute]) -> Attribute:
    return a.ArrayAttr(tuple(items))


@action
def key(p: Driver, token: str) -> Key:
    return Key(unquote(token) if token[0] == '"' else token, p.spans[0])


@action
def entry(p: Driver, key: Key, value: Attribute = a.UNIT) -> tuple[Key, Attribute]:
    if not key.name:
        raise p.plain_error("expected valid attribute name", key.pos)
    return key, value


@action
def dictionary(p: Driver, entries: list[tuple[Key, Attribute]]) -> Attribute:
    found: dict[str, Attribute] = {}
    for (name, pos), value in entries:
        if name in found:
            raise p.plain_error(f"duplicate key '{name}' in dictionary attribute", pos)
        found[name] = value
    whole = a.DictAttr(tuple(sorted(found.items())))
    if p.last_end - p.spans[0] <= 400:
        p.known_dictionaries[p.text[p.spans[0] : p.last_end]] = whole
    return whole


@action
def dense_array(p: Driver, element: Type, scalars: list[Scalar] | None = None) -> Attribute:
    if not isinstance(element, t.IntegerType | t.FloatType):
        raise p.plain_error(f"expected integer or float type, got: '{element}'", p.spans[2])
    if element is not t.i1 and element.width % 8:
        raise p.plain_error("element type bitwidth must be a multiple of 8", p.spans[2])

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


@action
def extent(p: Driver, token: str | None = None) -> int:
    value = t.DYNAMIC if token is None else p.integer_value(token, p.spans[0])
    if value >= 2**63:
        raise p.plain_error("expected a 64-bit signed integer or '?'", p.spans[0])
    return value


@action
def negative_extent(p: Driver, token: str) -> int:
    return -extent(p, token)


@action
def strided_layout(p: Driver, strides: list[int], offset: int = 0) -> Attribute:
    return t.StridedLayout(tuple(strides), offset)


@action
def distinct_id(p: Driver, token: str) -> int:
    number = p.integer_value(token, p.spans[0])
    if number >> 64:
        raise p.plain_error("expected an unsigned 64-bit integer")
    return number


@action
def distinct(p: Driver, number: int, referent: Attribute = a.UNIT) -> Attribute:
    found = p.distinct.setdefault(number, a.DistinctAttr(referent, (p.source.base, number)))
    if found.referent is not referent:
        raise p.plain_error(f"referenced attribute does not match previous definition: {found.referent}", p.spans[0])
    return found
