"""Patterns that make contractions of products and reductions, and let them absorb the ops around them."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, vector
from gpuopt.dialects.vector.kinds import UNIT_DIM, as_vector, dims_of, rank_of, vector_of
from gpuopt.dialects.vector.maps import inverse, permuted, picked_dims, picking
from gpuopt.ir import Builder, Op, Rewriter, Rules, Value, element_of, i1
from gpuopt.passes.vector.masking import maskable, under_mask

reduction_patterns, extension_patterns, outer_product_finding = Rules(), Rules(), Rules()


def loops_of(op: vector.Contraction) -> list[list[int]]:
    """For `lhs`, `rhs` and `acc`, the loop of each dimension."""
    return [picked_dims(map) for map in op.indexing_maps]


def contraction_like(
    op: vector.Contraction, operands: Sequence[Value], loops: Sequence[Sequence[int]]
) -> vector.Contraction:
    """On other operands, whose dimensions have these of the op's loops. A loop that none has is dropped."""
    kept = sorted({loop for each in loops for loop in each})
    maps = [picking(len(kept), [kept.index(loop) for loop in each]) for each in loops]
    lhs, rhs, acc = operands
    return vector.Contraction(lhs, rhs, acc, maps, permuted(op.iterator_types, kept), acc.type, op.kind)


@reduction_patterns.on(vector.MultiDimReduction)
def sum_of_products(op: vector.MultiDimReduction, rw: Rewriter) -> Op | None:
    product, loops = op.source.op, range(rank_of(op.source.type))
    if op.kind != "add" or not isinstance(product, (arith.MulI, arith.MulF)) or not op.reduction_dims:
        return None
    whole = picking(len(loops), loops)
    kept = [loop for loop in loops if loop not in op.reduction_dims]
    iterators = ["parallel" if loop in kept else "reduction" for loop in loops]
    maps = [whole, whole, picking(len(loops), kept)]
    return vector.Contraction(product.lhs, product.rhs, op.acc, maps, iterators, op.out.type)


def _added_dims(value: Value) -> int:
    """How many leading dimensions a broadcast has given it, if that did nothing else."""
    if not isinstance(value.op, vector.Broadcast) or not (before := dims_of(value.op.source.type)):
        return 0
    added = rank_of(value.type) - len(before)
    return added if dims_of(value.type)[added:] == before else 0


@reduction_patterns.on(vector.Contraction)
@maskable
def before_broadcasts(b: Builder, op: vector.Contraction, mask: Value | None) -> Value | None:
    operands, loops, extents = list(op.operands), loops_of(op), op.loop_dims()
    summed = {loop for loop, iterator in enumerate(op.iterator_types) if iterator == "reduction"}
    for side, value in enumerate(op.operands[:2]):
        added = loops[side][: _added_dims(value)]
        if value.op and added and all([loop not in summed or extents[loop] == UNIT_DIM for loop in added]):
            operands[side], loops[side] = value.op.operands[0], loops[side][len(added) :]
    lhs, rhs, acc = map(set, loops)
    if operands == op.operands or not lhs & rhs & summed or not acc <= lhs | rhs:
        return None
    if mask and len(lhs | rhs) < len(extents):
        mask = b(vector.ShapeCast(mask, vector_of([extents[loop] for loop in sorted(lhs | rhs)], i1)))
    return under_mask(b, mask, contraction_like(op, operands, loops))


@reduction_patterns.on(vector.Contraction)
def before_transposes(op: vector.Contraction, rw: Rewriter) -> Op | None:
    operands, loops = list(op.operands), loops_of(op)
    for side, value in enumerate(op.operands[:2]):
        if isinstance(value.op, vector.Transpose):
            operands[side], loops[side] = value.op.vector, permuted(loops[side], inverse(value.op.permutation))
    return None if operands == op.operands else contraction_like(op, operands, loops)


@reduction_patterns.on(vector.Transpose)
def accumulate_untransposed(op: vector.Transpose, rw: Rewriter) -> Op | None:
    product = op.vector.op
    if not isinstance(product, vector.Contraction) or op.vector.use_count != 1:
        return None
    first, (lhs, rhs, acc) = product.acc.op, loops_of(product)
    if not isinstance(first, vector.Transpose) or inverse(first.permutation) != list(op.permutation):
        return None
    operands = product.lhs, product.rhs, first.vector
    return contraction_like(product, operands, [lhs, rhs, permuted(acc, op.permutation)])


@extension_patterns.on(vector.Contraction)
def before_extensions(op: vector.Contraction, rw: Rewriter) -> Op | None:
    lhs, rhs = op.lhs.op, op.rhs.op
    if not isinstance(lhs, (arith.ExtF, arith.ExtSI)) or not isinstance(rhs, (arith.ExtF, arith.ExtSI)):
        return None
    if element_of(lhs.input.type) is not element_of(rhs.input.type):
        return None
    return contraction_like(op, [lhs.input, rhs.input, op.acc], loops_of(op))


def _repeated_row(value: Value) -> Value | None:
    return value.op.operands[0] if value.op and _added_dims(value) == 1 else None


@outer_product_finding.on(arith.MulI, arith.MulF)
def column_times_row(op: arith.MulI | arith.MulF, rw: Rewriter) -> Op | None:
    if rank_of(op.out.type) != 2:
        return None
    for first, second in (op.lhs, op.rhs), (op.rhs, op.lhs):
        turned = first.op
        if isinstance(turned, vector.Transpose) and turned.permutation == (1, 0):
            column, row = _repeated_row(turned.vector), _repeated_row(second)
            # An outer product's first factor may be scalable only if its second is.
            if column and row and (as_vector(row.type).is_scalable or not as_vector(column.type).is_scalable):
                return vector.OuterProduct(column, row, None, op.out.type)
    return None
