"""Patterns that turn the ops that make masks into constants and comparisons."""

from __future__ import annotations

from functools import partial

from gpuopt.analysis.ranges import fits_signed
from gpuopt.dialects import arith, vector
from gpuopt.dialects.vector.kinds import as_vector, inner_type
from gpuopt.dialects.vector.known import dense
from gpuopt.ir import Builder, DenseAttr, Op, Rewriter, Rules, Type, Value, VectorType, i1, i32, i64
from gpuopt.passes.vector.unrolling import has_rows, with_rows

# These leave only masks of one dimension, and none that is constant.
mask_row_patterns = Rules()


def lanes_below(b: Builder, lanes: Value, bound: Value) -> Value:
    """The mask of the `lanes` whose number is less than the index `bound`."""
    type = as_vector(lanes.type)
    if type.element is i32 and not fits_signed(bound, 32):
        most = b(arith.index_constant(2**31 - 1 if type.is_scalable else type.size))
        bound = b(arith.MaxSI(b(arith.MinSI(bound, most)), b(arith.index_constant(0))))
    narrowed = b(arith.IndexCast(bound, type.element))
    return b(arith.CmpI("slt", lanes, b(vector.Broadcast(narrowed, lanes.type))))


def _compare_lanes(lane_type: Type, op: vector.CreateMask, rw: Rewriter) -> Value | None:
    out = as_vector(op.out.type)
    if out.rank > 1 or out.is_scalable:
        return None
    lanes = rw(arith.Constant(DenseAttr.of(out.replace(element=lane_type), range(out.size))))
    return lanes_below(rw, lanes, op.sizes[0])


@mask_row_patterns.on(vector.CreateMask)
def choose_rows(op: vector.CreateMask, rw: Rewriter) -> Value | None:
    out, (size, *inner_sizes) = as_vector(op.out.type), op.sizes
    if not has_rows(out):
        return None
    on = rw(vector.CreateMask(inner_sizes, inner_type(out)))
    off = rw(arith.constant(0, inner_type(out)))

    def chosen(number: int) -> Value:
        return rw(arith.Select(rw(arith.CmpI("slt", rw(arith.index_constant(number)), size)), on, off))

    return with_rows(rw, rw(arith.constant(0, out)), chosen)


@mask_row_patterns.on(vector.ConstantMask)
def constant_rows(op: vector.ConstantMask, rw: Rewriter) -> Op | Value | None:
    out, (size, *inner_sizes) = as_vector(op.out.type), op.mask_dim_sizes
    if out.rank < 2:
        return arith.Constant(DenseAttr.of(out, [lane < size for lane in range(out.size)]))
    if not has_rows(out):
        return None
    on = rw(vector.ConstantMask(inner_sizes, inner_type(out)))
    whole = rw(arith.constant(0, out))
    for number in range(size):
        whole = rw(vector.Insert.at(on, whole, number))
    return whole


def _select_of_one_lane(op: arith.Select, rw: Rewriter) -> Op | None:
    """A choice between the true and the false mask of one lane is the condition itself."""
    if op.out.type is not VectorType((1,), i1) or op.condition.type is not i1:
        return None
    on, off = dense(op.true_value), dense(op.false_value)
    if not on or not off or (on.stored, off.stored) != ((1,), (0,)):
        return None
    return vector.Broadcast(op.condition, op.out.type)


def lane_mask_patterns(narrow_indices: bool) -> Rules:
    """Make a mask of one dimension by comparing lane numbers, which are `i32` if narrow and otherwise `i64`."""
    patterns = Rules()
    patterns.add(vector.CreateMask, partial(_compare_lanes, i32 if narrow_indices else i64))
    patterns.add(arith.Select, _select_of_one_lane)
    return patterns
