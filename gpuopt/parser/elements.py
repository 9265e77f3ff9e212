"""The grammar's actions for dense, sparse and resource elements, and the file's resource section."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from gpuopt.ir.builtin import elements as e
from gpuopt.ir.builtin import types as t
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.registry import UPSTREAM_DIALECTS
from gpuopt.ir.strings import unquote
from gpuopt.parser.attributes import Key, Literal, Scalar, float_bits_of, integer_of
from gpuopt.parser.driver import Driver, action


class _Complex(NamedTuple):
    real: Scalar
    imaginary: Scalar


class _Row:
    """A long list of decimal numbers, read as one token so that large constants stay cheap."""

    def __init__(self, text: str, pos: int) -> None:
        self.text = text
        self.pos = pos

    def __len__(self) -> int:
        return self.text.count(",") + 1

    def parts(self, p: Driver, convert: Callable[[Scalar], int]) -> list[int]:
        parts, pos, seen = [], self.pos + 1, dict[str, int]()
        is_number = re.compile(r" *(-?) *([0-9]+(?:\.[0-9]*(?:[eE][-+]?[0-9]+)?)?) *").fullmatch
        for text in self.text[1:-1].split(","):
            if text not in seen:
                if not (match := is_number(text)):
                    raise p.plain_error("expected element literal of primitive type", pos)
                seen[text] = convert(Scalar(match[2], bool(match[1]), pos + match.start(2)))
            parts.append(seen[text])
            pos += len(text) + 1
        return parts


@action
def number_row(p: Driver, token: str) -> _Row:
    return _Row(token, p.spans[0])


@action
def string_element(p: Driver, token: str) -> Scalar:
    return Scalar(token, False, p.spans[0])


@action
def complex_element(p: Driver, real: Scalar, imaginary: Scalar) -> _Complex:
    return _Complex(real, imaginary)


_RAGGED = "tensor literal is invalid; ranks are not consistent between elements"


def _flatten(p: Driver, literal: Any, leaves: list[Any], pos: int) -> tuple[int, ...]:
    """Gather the leaves of nested lists, and return the shape."""
    if not isinstance(literal, list):
        leaves.append(literal)
        return (len(literal),) if isinstance(literal, _Row) else ()
    shapes = {_flatten(p, each, leaves, pos) for each in literal}
    if len(shapes) > 1:
        p.seek(pos)
        while p.kind != "END":
            _reread_shape(p) if p.token == "[" else p.advance()
        raise p.plain_error(_RAGGED, pos)
    return (len(literal), *next(iter(shapes), ()))


def _reread_shape(p: Driver) -> tuple[int, ...]:
    """Lists keep no positions, so one that is ragged is read again, up to the item that does not fit."""
    if not p.accept("["):
        last = (")",) if p.token == "(" else (",", "]")
        while p.token and p.token not in last:
            p.advance()
        p.accept(")")
        return ()
    shapes: list[tuple[int, ...]] = []
    while p.token and not p.accept("]"):
        p.accept(",")
        shapes.append(_reread_shape(p))
        if shapes[-1] != shapes[0]:
            raise p.plain_error(_RAGGED)
    return (len(shapes), *(shapes[0] if shapes else ()))


def _shaped(p: Driver, type: Type | None, pos: int) -> t.ShapedType:
    if type is None:
        raise p.wrong_token("expected ':'")
    if not isinstance(type, t.CONTAINERS):
        raise p.plain_error("elements literal must be a shaped type", pos)
    if not isinstance(type, t.ShapedType) or not type.is_static:
        raise p.plain_error("elements literal type must have static shape", pos)
    return type


def _hex_bytes(token: str) -> bytes | None:
    try:
        return bytes.fromhex(token[3:-1]) if token.startswith('"0x') and " " not in token else None
    except ValueError:
        return None


def _from_hex(p: Driver, literal: Scalar, type: t.ShapedType, pos: int) -> e.DenseAttr:
    data = _hex_bytes(literal.token)
    if data is None:
        raise p.plain_error("expected string containing hex digits starting with `0x`", literal.pos)
    size = e.storage_bytes(type.element)
    if type.element is t.i1:
        if data in (b"\0", b"\xff"):
            return e.DenseAttr.of_bits(type, data)
        if len(data) == (type.size + 7) // 8:
            digits = format(int.from_bytes(data, "little"), f"0{8 * len(data)}b").encode()[::-1]
            return e.DenseAttr(type, digits[: type.size].translate(bytes.maketrans(b"01", b"\0\1")))
    elif len(data) in (size, size * type.size):
        return e.DenseAttr(type, data)
    raise p.plain_error(f"elements hex data size is invalid for provided type: '{type}'", pos)


def _converter(p: Driver, type: e.Scalar) -> Callable[[Scalar], int]:
    def convert(number: Scalar) -> int:
        token, pos = number.token, number.pos
        if isinstance(type, t.FloatType):
            return float_bits_of(p, number, type)
        if token[0] == '"':
            raise p.plain_error("expected integer elements, but parsed a string", pos)
        if number.negative and type.sign == "u":
            raise p.plain_error("expected unsigned integer elements, but parsed negative value", pos)
        if "." in token:
            raise p.plain_error("expected integer elements, but parsed floating-point", pos)
        if token in ("true", "false"):
            if type.width != 1:
                raise p.plain_error("expected i1 type for 'true' or 'false' values", pos)
            return int(token == "true")
        if (value := integer_of(p, number, type)) is None:
            raise p.plain_error("integer constant out of range for type", pos)
        return value

    return convert


def splat(p: Driver, number: Scalar, type: Type) -> e.DenseAttr | e.DenseStringsAttr:
    """`dense<number> : type`."""
    if isinstance(type, t.VectorType) and isinstance(element := type.element, t.FloatType):  # spelled out for speed
        return e.DenseAttr(type, float_bits_of(p, number, element).to_bytes(e.storage_bytes(element), "little"))
    return _dense(p, number, _shaped(p, type, number.pos), number.pos)


def _dense(p: Driver, literal: Any, type: t.ShapedType, pos: int) -> e.DenseAttr | e.DenseStringsAttr:
    scalar = e.scalar_of(type.element)
    if scalar and isinstance(literal, Scalar):
        if literal.token[0] == '"':
            return _from_hex(p, literal, type, pos)
        if scalar is type.element:
            return e.DenseAttr.of_bits(type, [_converter(p, scalar)(literal)])
    leaves: list[Any] = []
    shape = () if literal is None else _flatten(p, literal, leaves, pos)
    if shape and shape != type.shape:
        inferred, wanted = (f"[{', '.join(map(str, each))}]" for each in (shape, type.shape))
        raise p.plain_error(f"inferred shape of elements literal ({inferred}) does not match type ({wanted})", pos)
    if not leaves and type.size:
        raise p.plain_error(f"parsed zero elements, but type ('{type}') expected at least 1", pos)
    if scalar is None:
        if not all(isinstance(leaf, Scalar) and leaf.token[0] == '"' for leaf in leaves):
            raise p.plain_error(f"expected string token, got {getattr(leaves[0], 'token', 'a number')}", pos)
        return e.DenseStringsAttr(type, tuple([unquote(leaf.token) for leaf in leaves]))
    convert = _converter(p, scalar)
    parts: list[int] = []
    for leaf in leaves:
        if isinstance(leaf, _Complex) == (scalar is type.element):
            wanted = "a number" if scalar is type.element else "a pair (real, imaginary)"
            raise p.plain_error(f"expected {wanted} for each element of '{type}'", pos)
        if isinstance(leaf, _Row):
            parts += leaf.parts(p, convert)
        else:
            parts += map(convert, leaf if isinstance(leaf, _Complex) else [leaf])
    return e.DenseAttr.of_bits(type, parts)


@action
def dense(p: Driver, literal: Any = None) -> Literal:
    start = p.spans[0]
    return lambda type, pos: _dense(p, literal, _shaped(p, type, start), start)


@action
def sparse(p: Driver, indices: Any = None, values: Any = None) -> Literal:
    start = p.spans[0]

    def build(given: Type | None, pos: int) -> Attribute:
        type = _shaped(p, given, start)
        index_shape = (0, type.rank) if indices is None else _flatten(p, indices, [], start) or (1, type.rank)
        value_shape = (0,) if values is None else _flatten(p, values, [], start) or index_shape[:1]
        places = _dense(p, indices, t.TensorType(index_shape, t.i64), start)
        found = _dense(p, values, t.TensorType(value_shape, type.element), start)
        assert isinstance(places, e.DenseAttr)
        if len(value_shape) != 1:
            raise p.plain_error("expected 1-d tensor for sparse element values", start)
        if index_shape not in ((value_shape[0], type.rank), value_shape * (type.rank == 1)):
            shapes = [f"[{', '.join(map(str, each))}]" for each in (type.shape, index_shape, value_shape)]
            message = (
                "expected shape ({}); inferred shape of indices literal ({}); inferred shape of values literal ({})"
            )
            raise p.plain_error(message.format(*shapes), start)
        flat = places.values()
        for number in range(value_shape[0]):
            place = flat[number * type.rank : (number + 1) * type.rank]
            if not all(0 <= at < size for at, size in zip(place, type.shape, strict=True)):
                outside = f"sparse index #{number} is not contained within the value shape"
                raise p.plain_error(f"{outside}, with index={place}, and type='{type}'", start)
        return e.SparseAttr(type, places, found)

    return build


@action
def dense_resource(p: Driver, key: Key) -> Literal:
    def build(type: Type | None, pos: int) -> Attribute:
        if type is None:
            raise p.wrong_token("expected ':'")
        if not isinstance(type, t.ShapedType):
            raise p.plain_error("`dense_resource` expected a shaped type", p.text.rfind(":", 0, pos))
        return e.DenseResourceAttr(type, p.resources.setdefault(key.name, e.Resource(key.name)))

    return build


def read_metadata(p: Driver, external: dict[str, dict[str, str]]) -> None:
    """Read a `{-# ... #-}` section."""
    for section, groups in p.run("file_metadata"):
        if section.name not in ("dialect_resources", "external_resources"):
            raise p.plain_error(f"unknown key '{section.name}' in file metadata dictionary", section.pos)
        for group, entries in groups:
            if section.name == "external_resources":
                external.setdefault(group.name, {}).update({key.name: value.token for key, value in entries})
            elif group.name not in UPSTREAM_DIALECTS:
                raise p.plain_error(f"dialect '{group.name}' is unknown", group.pos)
            elif group.name != "builtin":
                raise p.plain_error(f"unexpected 'resource' section for dialect '{group.name}'", group.pos)
            else:
                for key, value in entries:
                    _fill(p, p.resources.setdefault(key.name, e.Resource(key.name)), value)


def _fill(p: Driver, resource: e.Resource, value: Scalar) -> None:
    data, blob = _hex_bytes(value.token), f"expected hex string blob for key '{resource.name}'"
    if data is None:
        raise p.plain_error(blob, value.pos)
    if len(data) < 4:
        raise p.plain_error(f"{blob} to encode alignment in first 4 bytes", value.pos)
    resource.alignment, resource.data = int.from_bytes(data[:4], "little"), data[4:]
    if resource.alignment.bit_count() > 1:
        power = f"but got non-power-of-2 value: {resource.alignment}"
        raise p.plain_error(f"{blob} to encode alignment in first 4 bytes, {power}", value.pos)
