"""The grammar's actions for dense, sparse and resource elements.

What a number means depends on the type, which comes last. So the grammar keeps only the shape of a list of
elements, and its numbers are picked out of the text afterwards, straight into bytes.
"""

from __future__ import annotations

from gpuopt.ir.builtin import elements as e, types as t
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.strings import unquote
from gpuopt.parser.attributes import Literal, Scalar, float_bits_of, integer_of, new_scalar
from gpuopt.parser.machine import Machine
from gpuopt.parser.resources import hex_bytes
from gpuopt.parser.terminals import BARE_ID, FLOAT, INTEGER, LEFT_PAREN, MINUS, RIGHT_PAREN, STRING

_CHUNK = 1 << 14  # numbers that are held as objects before they are packed


class _List:
    """A list that is being read: `count` items so far, each of the shape `inner`."""

    def __init__(self, count: int, inner: tuple[int, ...]) -> None:
        self.count = count
        self.inner = inner


def _shape_of(elements: object) -> tuple[int, ...]:
    if not isinstance(elements, _List):
        return ()
    found = elements
    return (found.count, *found.inner)


def no_elements(p: Machine) -> _List:
    return _List(0, ())


def first_elements(p: Machine, first: object) -> _List:
    return _List(1, _shape_of(first))


def more_elements(p: Machine, items: _List, item: object) -> _List:
    shape = _shape_of(item)
    if shape is not items.inner and shape != items.inner:
        raise p.plain_error("tensor literal is invalid; ranks are not consistent between elements")
    items.count += 1
    return items


class _Written:
    """The grammar's `elements`, or None if there are none, and where they stand."""

    def __init__(self, elements: object, start: int, stop: int) -> None:
        self.elements = elements
        self.shape = _shape_of(elements)
        self.start, self.stop = start, stop


def _shaped(p: Machine, type: Type | None, pos: int) -> t.ShapedType:
    if type is None:
        raise p.wrong_token("expected ':'")
    if not isinstance(type, t.CONTAINERS):
        raise p.plain_error("elements literal must be a shaped type", pos)
    if not isinstance(type, t.ShapedType) or not type.is_static:
        raise p.plain_error("elements literal type must have static shape", pos)
    return type


def _from_hex(p: Machine, literal: Scalar, type: t.ShapedType, pos: int) -> e.DenseAttr:
    data = hex_bytes(literal.token)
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


def _bits(p: Machine, number: Scalar, type: e.Scalar) -> int:
    if isinstance(type, t.FloatType):
        return float_bits_of(p, number, type)
    token, pos = number.token, number.pos
    if token[0] == '"':
        raise p.plain_error("expected integer elements, but parsed a string", pos)
    if number.negative and type.sign == "u":
        raise p.plain_error("expected unsigned integer elements, but parsed negative value", pos)
    if "." in token:
        raise p.plain_error("expected integer elements, but parsed floating-point", pos)
    if token[0] in "tf":
        if type.width != 1:
            raise p.plain_error("expected i1 type for 'true' or 'false' values", pos)
        return int(token == "true")
    if (value := integer_of(p, number, type)) is None:
        raise p.plain_error("integer constant out of range for type", pos)
    return value


def _packed(p: Machine, stop: int, type: t.ShapedType, scalar: e.Scalar, pos: int) -> bytes:
    """The numbers from here to `stop`."""
    chunks, parts = [], []
    number, wants_pairs, in_pair = new_scalar("", False, 0), scalar is not type.element, False
    # Below this, a number needs no check of its range, whichever its sign.
    surely_fits = 0 if isinstance(scalar, t.FloatType) or scalar.sign == "u" else 1 << min(scalar.width, 62) >> 1
    while p.pos < stop:
        code = p.code
        if code in (INTEGER, FLOAT, STRING, BARE_ID):
            if in_pair != wants_pairs:
                wanted = "a pair (real, imaginary)" if wants_pairs else "a number"
                raise p.plain_error(f"expected {wanted} for each element of '{type}'", pos)
            number.token, number.pos = p.peek(), p.pos
            if 0 < (small := p.small_integer(number.token)) < surely_fits:
                parts.append(-small if number.negative else small)
            else:
                parts.append(_bits(p, number, scalar))
            if len(parts) == _CHUNK:
                chunks.append(e.pack_bits(parts, scalar))
                parts = []
        elif code in (LEFT_PAREN, RIGHT_PAREN):
            in_pair = code == LEFT_PAREN
        number.negative = code == MINUS
        p.skip_to(p.end)
    return b"".join([*chunks, e.pack_bits(parts, scalar)])


def _strings(p: Machine, stop: int, pos: int) -> tuple[str, ...]:
    strings = []
    while p.pos < stop:
        code, token = p.code, p.advance()
        if code == STRING:
            strings.append(unquote(token))
        elif code in (INTEGER, FLOAT, BARE_ID, LEFT_PAREN):
            raise p.plain_error(f"expected string token, got {'a number' if code == LEFT_PAREN else token}", pos)
    return tuple(strings)


def _dense(p: Machine, written: _Written, type: t.ShapedType, pos: int) -> e.DenseAttr | e.DenseStringsAttr:
    scalar, literal, shape = e.scalar_of(type.element), written.elements, written.shape
    if scalar and isinstance(literal, Scalar) and literal.token[0] == '"':
        return _from_hex(p, literal, type, pos)
    if shape and shape != type.shape:
        inferred, wanted = (f"[{', '.join(map(str, each))}]" for each in (shape, type.shape))
        raise p.plain_error(f"inferred shape of elements literal ({inferred}) does not match type ({wanted})", pos)
    if literal is None and type.size:
        raise p.plain_error(f"parsed zero elements, but type ('{type}') expected at least 1", pos)
    resume = p.last_end
    p.seek(written.start)
    found: e.DenseAttr | e.DenseStringsAttr
    if scalar is None:
        found = e.DenseStringsAttr(type, _strings(p, written.stop, pos))
    else:
        found = e.DenseAttr(type, _packed(p, written.stop, type, scalar, pos))
    p.seek(resume)
    return found


def dense(p: Machine, elements: object = None) -> Literal:
    start, written = p.start_of(0), _Written(elements, p.start_of(2), p.start_of(-1))
    return lambda type, pos: _dense(p, written, _shaped(p, type, start), start)


def sparse(p: Machine, given_indices: object = None, given_values: object = None) -> Literal:
    start, end = p.start_of(0), p.start_of(-1)
    comma = end if given_indices is None else p.start_of(3)
    indices, values = _Written(given_indices, p.start_of(2), comma), _Written(given_values, comma, end)

    def build(given: Type | None, pos: int) -> Attribute:
        type = _shaped(p, given, start)
        index_shape = (0, type.rank) if given_indices is None else indices.shape or (1, type.rank)
        value_shape = (0,) if given_values is None else values.shape or index_shape[:1]
        places = _dense(p, indices, t.TensorType(index_shape, t.i64), start)
        found = _dense(p, values, t.TensorType(value_shape, type.element), start)
        assert isinstance(places, e.DenseAttr)
        if len(value_shape) != 1:
            raise p.plain_error("expected 1-d tensor for sparse element values", start)
        is_flat = type.rank == 1 and index_shape == value_shape  # in one dimension, an index needs no list
        if not is_flat and index_shape != (value_shape[0], type.rank):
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


def dense_resource(p: Machine, key: Scalar) -> Literal:
    def build(type: Type | None, pos: int) -> Attribute:
        if type is None:
            raise p.wrong_token("expected ':'")
        if not isinstance(type, t.ShapedType):
            raise p.plain_error("`dense_resource` expected a shaped type", p.text.rfind(":", 0, pos))
        return e.DenseResourceAttr(type, p.resources.setdefault(key.name, e.Resource(key.name)))

    return build
