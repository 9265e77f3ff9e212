"""Patterns that do casts and transposes of vectors of integers narrower than a byte by shifts of wider ones."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from gpuopt.dialects import arith, vector
from gpuopt.dialects.vector.kinds import as_vector
from gpuopt.ir import Builder, DenseAttr, IntegerType, Op, Rewriter, Rules, Type, Value, VectorType, i8, with_element
from gpuopt.ir.builtin.types import bit_width

narrow_type_patterns = Rules()


def _width(type: Type) -> int:
    """Of the elements of a vector of integers; 0 for any other type."""
    return type.element.width if isinstance(type, VectorType) and isinstance(type.element, IntegerType) else 0


def _resized(b: Builder, value: Value, type: Type, extend: type[arith.Cast]) -> Value:
    if value.type is type:
        return value
    return b((arith.TruncI if _width(value.type) > _width(type) else extend)(value, type))


class _Field(NamedTuple):
    """A run of bits that an element of the result takes from one of the source."""

    element: int = 0
    start: int = 0
    length: int = 0


def _fields(number: int, source_width: int, width: int) -> list[_Field]:
    found, bit, end = [], number * width, (number + 1) * width
    while bit < end:
        element, start = divmod(bit, source_width)
        found.append(_Field(element, start, min(source_width - start, end - bit)))
        bit += found[-1].length
    return found


def _regrouped(b: Builder, source: Value, cast: vector.BitCast) -> Value:
    """What the bitcast gives for the low bits of `source`, in elements as wide as those of `source`."""
    out = as_vector(cast.out.type)
    wide, total = out.replace(element=as_vector(source.type).element), None
    fields = [_fields(number, _width(cast.source.type), _width(out)) for number in range(out.size)]
    filled = [0] * out.size

    def each_lane(kind: type[arith.IntBinary], value: Value, numbers: Sequence[int]) -> Value:
        return b(kind(value, b(arith.Constant(DenseAttr.of(wide, numbers)))))

    for step in itertools.zip_longest(*fields, fillvalue=_Field()):
        part = b(vector.Shuffle.of(source, source, [field.element for field in step]))
        part = each_lane(arith.AndI, part, [(1 << field.length) - 1 << field.start for field in step])
        part = each_lane(arith.ShRUI, part, [field.start for field in step])
        # A shift by the whole width is poison, even of zero.
        part = each_lane(arith.ShLI, part, [shift % _width(wide) for shift in filled])
        total = b(arith.OrI(total, part)) if total else part
        filled = [shift + field.length for shift, field in zip(filled, step, strict=True)]
    assert total is not None
    return total


def _is_regroupable(cast: Op | None, result: Type) -> bool:
    if not isinstance(cast, vector.BitCast) or not _width(cast.source.type) or not _width(cast.out.type):
        return False
    return as_vector(result).rank == 1 and not as_vector(result).is_scalable and _width(result) % 8 == 0


@narrow_type_patterns.on(vector.BitCast)
def bitcast_of_truncation(op: vector.BitCast, rw: Rewriter) -> Value | None:
    if not isinstance(op.source.op, arith.TruncI) or not _is_regroupable(op, op.out.type):
        return None
    source = op.source.op.input
    if _width(source.type) < _width(op.out.type):
        source = rw(arith.ExtUI(source, with_element(source.type, as_vector(op.out.type).element)))
    return _resized(rw, _regrouped(rw, source, op), op.out.type, arith.ExtUI)


@narrow_type_patterns.on(arith.ExtUI, arith.ExtSI)
def extension_of_bitcast(op: arith.ExtUI | arith.ExtSI, rw: Rewriter) -> Value | None:
    cast = op.input.op
    if not isinstance(cast, vector.BitCast) or not _is_regroupable(cast, op.out.type):
        return None
    spare = _width(cast.source.type) - _width(cast.out.type)
    if spare < 0:
        return None
    value = _regrouped(rw, cast.source, cast)
    if isinstance(op, arith.ExtSI) and spare:
        shift = rw(arith.constant(spare, value.type))
        value = rw(arith.ShRSI(rw(arith.ShLI(value, shift)), shift))
    return _resized(rw, value, op.out.type, type(op))


def _fills_bytes(type: Type, widths: Sequence[int]) -> bool:
    """Whether its elements have one of these widths, and each row is whole bytes."""
    return _width(type) in widths and as_vector(type).rank > 0 and as_vector(type).shape[-1] * _width(type) % 8 == 0


def _by_number(b: Builder, kind: type[arith.IntBinary], value: Value, number: int) -> Value:
    return b(kind(value, b(arith.constant(number, value.type)))) if number else value


def _field_of_bytes(b: Builder, packed: Value, start: int, width: int, is_signed: bool) -> Value:
    above = 8 - start - width
    if is_signed:
        return _by_number(b, arith.ShRSI, _by_number(b, arith.ShLI, packed, above), 8 - width)
    return _by_number(b, arith.AndI, _by_number(b, arith.ShRUI, packed, start), (1 << width) - 1 if above else 0)


@narrow_type_patterns.on(arith.ExtSI, arith.ExtUI, arith.SIToFP, arith.UIToFP, benefit=2)
def widen_through_bytes(op: arith.Cast, rw: Rewriter) -> Value | Op | None:
    if not _fills_bytes(op.input.type, (2, 4)) or (bit_width(as_vector(op.out.type).element) or 1) % 8:
        return None
    source, width = as_vector(op.input.type), _width(op.input.type)
    shape = *source.shape[:-1], source.shape[-1] * width // 8
    packed = rw(vector.BitCast(op.input, source.replace(shape=shape, element=i8)))
    is_signed = isinstance(op, (arith.ExtSI, arith.SIToFP))
    parts = [_field_of_bytes(rw, packed, start, width, is_signed) for start in range(0, 8, width)]
    while half := len(parts) // 2:
        parts = [rw(vector.Interleave(*pair)) for pair in zip(parts[:half], parts[half:], strict=True)]
    return parts[0] if parts[0].type is op.out.type else type(op)(parts[0], op.out.type)


@narrow_type_patterns.on(arith.TruncI, benefit=2)
def narrow_through_bytes(op: arith.TruncI, rw: Rewriter) -> Op | None:
    if not _fills_bytes(op.out.type, (4,)) or _width(op.input.type) % 8:
        return None
    as_bytes = _resized(rw, op.input, with_element(op.out.type, i8), arith.ExtUI)
    low, high = rw.insert(vector.Deinterleave.of(as_bytes)).results
    packed = rw(arith.OrI(_by_number(rw, arith.AndI, low, 15), _by_number(rw, arith.ShLI, high, 4)))
    return vector.BitCast(packed, op.out.type)


@narrow_type_patterns.on(vector.Transpose)
def transpose_bytes(op: vector.Transpose, rw: Rewriter) -> Op | None:
    if not 0 < _width(op.out.type) < 8:
        return None
    wide = rw(arith.ExtSI(op.vector, with_element(op.vector.type, i8)))
    return arith.TruncI(rw(vector.Transpose.of(wide, op.permutation)), op.out.type)
