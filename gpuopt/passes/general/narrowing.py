"""Computes integers in fewer bits where their ranges allow it."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.analysis.affine_uses import feeds_affine_op
from gpuopt.analysis.integer_ranges import IntegerRanges
from gpuopt.dialects import arith
from gpuopt.dialects.arith.operations import INTEGER_OPERATIONS
from gpuopt.ir import (
    AFFINE_SCOPE,
    CompileError,
    IntegerType,
    Op,
    Rewriter,
    Rules,
    Type,
    Value,
    element_of,
    index,
    with_element,
)
from gpuopt.ir.builtin.types import element_width
from gpuopt.rewrite.greedy import apply_greedily
from gpuopt.semantics.integers import DIVISIONS, ON_SIGNED, SHIFTS
from gpuopt.semantics.ranges import IntRange, full_range

# How a narrow integer may be read to get the wide one back.
_SIGNED, _UNSIGNED = 1, 2
_EITHER = _SIGNED | _UNSIGNED
_MAX_WIDTH = 2**24 - 1


def arith_int_range_narrowing(root: Op, *, int_bitwidths_supported: Sequence[int] = ()) -> None:
    """Compute each integer op in the first of the given widths that holds its operands and its result.

        %sum = arith.addi %a, %b : i64   // both are below 1000

    becomes, with `int-bitwidths-supported=16`

        %x = arith.trunci %a : i64 to i16
        %y = arith.trunci %b : i64 to i16
        %narrow = arith.addi %x, %y : i16
        %sum = arith.extui %narrow : i16 to i64

    int-bitwidths-supported: the widths to try, in order.
    """
    if not all([0 < width <= _MAX_WIDTH for width in int_bitwidths_supported]):
        raise CompileError(f"each of int-bitwidths-supported must be from 1 to {_MAX_WIDTH}", root.loc)
    facts, patterns = IntegerRanges(root).facts, Rules()

    @patterns.on(*INTEGER_OPERATIONS, arith.CmpI)
    def narrow(op: Op, rw: Rewriter) -> Value | None:
        values = op.operands if isinstance(op, arith.CmpI) else [*op.operands, op.result]
        ranges = [facts[value] for value in values if value in facts]
        if len(ranges) < len(values):
            return None
        for width in int_bitwidths_supported:
            readings = _readings_for(op, ranges, width)
            if readings and not _must_stay_affine(op):
                narrowed = _narrowed(op, ranges, width, readings, rw)
                if op.result in facts:
                    facts[narrowed] = facts[op.result]
                return narrowed
        return None

    @patterns.on(arith.IndexConversion)
    def skip_round_trip(op: arith.IndexConversion, rw: Rewriter) -> Value | None:
        inner, element = op.input.op, element_of(op.out.type)
        if inner is None or type(inner) is not type(op) or inner.operands[0].type is not op.out.type:
            return None
        is_supported = isinstance(element, IntegerType) and element.width in int_bitwidths_supported
        return inner.operands[0] if is_supported and element_width(element) <= index.width else None

    apply_greedily(root, patterns)


def _must_stay_affine(op: Op) -> bool:
    holder = op.parent_op
    return holder is not None and not holder.traits & AFFINE_SCOPE and feeds_affine_op(op.result)


def _readings_of(range: IntRange, width: int) -> int:
    if range.width <= width:
        return 0
    readings = 0
    for reading, is_signed in (_SIGNED, True), (_UNSIGNED, False):
        (least, greatest), (low, high) = full_range(width).bounds(is_signed), range.bounds(is_signed)
        if least <= low and high <= greatest:
            readings |= reading
    return readings


def _readings_for(op: Op, ranges: Sequence[IntRange], width: int) -> int:
    """Those under which the op, in that width, computes the same."""
    readings = _EITHER
    for each in ranges:
        readings &= _readings_of(each, width)
    if isinstance(op, arith.CmpI):
        return readings if op.predicate[0] != "s" or readings & _SIGNED else 0
    name = INTEGER_OPERATIONS[type(op)]
    if name in SHIFTS and ranges[1].unsigned[1] >= width:
        return 0
    if name == "srem" and ranges[1].may_be(-1) and ranges[0].may_be(full_range(width).signed[0]):
        return 0
    if name in ON_SIGNED:
        needed = _SIGNED
    elif name in DIVISIONS or name == "lshr":
        needed = _UNSIGNED
    else:
        needed = _EITHER
    return readings if readings & needed else 0


def _narrowed(op: Op, ranges: Sequence[IntRange], width: int, readings: int, rw: Rewriter) -> Value:
    type = with_element(op.operands[0].type, IntegerType(width))
    operands = []
    for value, range in zip(op.operands, ranges, strict=False):
        own = _readings_of(range, width) if isinstance(op, arith.CmpI) else readings
        operands.append(_cast(value, type, own == _SIGNED and range.signed[0] < 0, rw))
    if isinstance(op, arith.CmpI):
        return rw(op.create(operands, op.result_types, op.attrs))
    narrow = op.create(operands, [type], op.attrs)
    if isinstance(narrow, arith.WrappingBinary):
        broken = {flag for flag, reading in (("nsw", _SIGNED), ("nuw", _UNSIGNED)) if not readings & reading}
        narrow.overflow_flags -= broken
    return _cast(rw(narrow), op.result.type, readings == _SIGNED, rw)


def _cast(value: Value, type: Type, is_signed: bool, rw: Rewriter) -> Value:
    if index in (element_of(value.type), element_of(type)):
        return rw((arith.IndexCast if is_signed else arith.IndexCastUI)(value, type))
    if element_width(type) < element_width(value.type):
        return rw(arith.TruncI(value, type))
    return rw((arith.ExtSI if is_signed else arith.ExtUI)(value, type))
