"""Lowers `tosa.resize`."""

from __future__ import annotations

from typing import NamedTuple

from gpuopt.dialects import arith, linalg, tensor, tosa
from gpuopt.ir import DYNAMIC, Builder, Decline, FloatType, Op, Type, Value, i32, index
from gpuopt.passes.tosa.building import clamp, computable, constants, pointwise, ranked, resized, sizes_for
from gpuopt.rewrite.conversion import Converter


class _Place(NamedTuple):
    """Where along an axis a sample is taken: a `fraction` of the way from `before` to the next element."""

    size: int
    last: Value
    numerator: Value
    before: Value
    fraction: Value  # for integers, in units of one over the numerator


def _locate(b: Builder, at: Value, scale: list[Value], offset: Value, element: Type) -> tuple[Value, Value]:
    numerator, denominator = scale
    scaled = b(arith.AddI(b(arith.MulI(at, denominator)), offset))
    is_behind = offset.const < 0  # then the first samples lie before the image
    if not isinstance(element, FloatType):
        before = b((arith.FloorDivSI if is_behind else arith.DivSI)(scaled, numerator))
        return before, b(arith.SubI(scaled, b(arith.MulI(before, numerator))))
    before = b(arith.FloorDivSI(scaled, numerator))
    rest = b(arith.RemSI(scaled, numerator))  # negative only where both neighbours are the first element
    return before, b(arith.DivF(b(arith.SIToFP(rest, element)), b(arith.UIToFP(numerator, element))))


def _nearest(b: Builder, place: _Place, zero: Value, one: Value) -> Value:
    if place.size == 1:
        return b(arith.index_constant(0))
    if isinstance(place.fraction.type, FloatType):
        is_past_half = b(arith.CmpF("oge", place.fraction, b(arith.constant(0.5, place.fraction.type))))
    else:
        is_past_half = b(arith.CmpI("sge", b(arith.ShLI(place.fraction, one)), place.numerator))
    nearest = b(arith.AddI(place.before, b(arith.Select(is_past_half, one, zero))))
    return b(arith.IndexCast(clamp(b, nearest, zero, place.last), index))


def _neighbours(b: Builder, place: _Place, zero: Value, one: Value) -> list[Value]:
    both = [clamp(b, at, zero, place.last) for at in (place.before, b(arith.AddI(place.before, one)))]
    return [b(arith.IndexCast(at, index)) for at in both]


def _blend(b: Builder, first: Value, second: Value, fraction: Value, whole: Value) -> Value:
    is_float = isinstance(first.type, FloatType)
    add, subtract, times = (arith.AddF, arith.SubF, arith.MulF) if is_float else (arith.AddI, arith.SubI, arith.MulI)
    return b(add(b(times(first, b(subtract(whole, fraction)))), b(times(second, fraction))))


def lower_resize(op: tosa.Resize, new: Op, rw: Converter) -> Value:
    type, element, shape = ranked(op.output), computable(op.output), ranked(op.input).shape
    if DYNAMIC in (*shape[1:], *type.shape[1:]):
        raise Decline("only its batch size may be dynamic")
    if isinstance(element, FloatType) != isinstance(computable(op.input), FloatType):
        raise Decline("it cannot also convert between integers and floats")
    scale, offset, border = (constants(value, "scale, offset and border") for value in op.operands[1:])

    def body(b: Builder, out: Value) -> Value:
        batch, y, x, channel = (b(linalg.Index(dim)) for dim in range(4))
        zero, no_fraction = b(arith.constant(0, i32)), b(arith.constant(0, element))
        lasts = [b(arith.constant(size - 1, i32)) for size in shape[1:3]]
        point = [b(arith.IndexCast(at, i32)) for at in (y, x)]
        given = [b(arith.constant(number, i32)) for number in (*scale, *offset, *border)]
        places = []
        for axis, size in enumerate(shape[1:3]):
            ratio = given[2 * axis : 2 * axis + 2]
            found = (zero, no_fraction) if size == 1 else _locate(b, point[axis], ratio, given[4 + axis], element)
            places.append(_Place(size, lasts[axis], ratio[0], *found))
        one = b(arith.constant(1, i32))
        if op.mode == "NEAREST_NEIGHBOR":
            at = [_nearest(b, place, zero, one) for place in places]
            return resized(b, b(tensor.Extract(op.input, [batch, *at, channel])), element)
        rows, columns = (_neighbours(b, place, zero, one) for place in places)
        corners = [b(tensor.Extract(op.input, [batch, row, column, channel])) for row in rows for column in columns]
        corners = [resized(b, corner, element) for corner in corners]
        fractions = [resized(b, place.fraction, element) for place in places]
        if isinstance(element, FloatType):
            wholes = [b(arith.constant(1, element))] * 2
        else:
            wholes = [resized(b, place.numerator, element) for place in places]
        top, bottom = (_blend(b, corners[at], corners[at + 1], fractions[1], wholes[1]) for at in (0, 2))
        return _blend(b, top, bottom, fractions[0], wholes[0])

    empty = rw(tensor.Empty(sizes_for(rw, type, [(op.input, dim) for dim in range(4)]), type))
    return pointwise(rw, [], empty, body)
