"""Canonical forms of the vector ops that compute, access memory or mask."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, vector
from gpuopt.dialects.tensor.casts import absorb_operand_casts
from gpuopt.dialects.vector.combining import combined, has_arithmetic
from gpuopt.dialects.vector.folds.transfers import are_disjoint, same_place
from gpuopt.dialects.vector.kinds import UNIT_DIM, as_vector, dims_of, mask_like, rank_of, vector_of
from gpuopt.dialects.vector.known import dense
from gpuopt.dialects.vector.maps import inverse, permuted, picked_dims, picks_of
from gpuopt.ir import Builder, MemRefType, Op, Rewriter, Rules, Type, Value, VectorType

patterns = Rules()


@patterns.on(vector.TransferWrite)
def write_before_cast(op: vector.TransferWrite, rw: Rewriter) -> list[Value] | None:
    """A `vector.mask` has no room for the cast of the result."""
    return None if op.masked_by else absorb_operand_casts(op, rw)


def _without_units(b: Builder, value: Value, type: Type) -> Value:
    if isinstance(type, VectorType):
        return b(vector.ShapeCast(value, type))
    return b(vector.Extract.at(value, *[0] * rank_of(value.type)))


@patterns.on(vector.Reduction, vector.MultiDimReduction)
def reduce_one_element(op: vector.Reduction | vector.MultiDimReduction, rw: Rewriter) -> bool | None:
    source, type, root, acc = op.operands[0], op.out.type, op.masked_by, op.acc
    dims = dims_of(source.type)
    reduced = [dim for at, dim in enumerate(dims) if isinstance(op, vector.Reduction) or at in op.reduction_dims]
    if any(dim != UNIT_DIM for dim in reduced) or (acc and not has_arithmetic(op.kind, acc)):
        return None
    if root and not acc:  # with its lane off, the result is the kind's neutral element
        return None
    rw.move_before(root or op)
    mask = root and _without_units(rw, root.mask, mask_like(type) if rank_of(type) else type)
    total = _without_units(rw, source, type)
    if acc:
        if isinstance(op, vector.Reduction):
            total = rw.fold(combined(op.kind, total, acc, op.fastmath))
        else:
            total = rw.fold(combined(op.kind, acc, total))
        total = rw(arith.Select(mask, total, acc)) if mask else total
    rw.replace(root or op, total)
    return True


@patterns.on(vector.Contraction)
def add_into_accumulator(op: vector.Contraction, rw: Rewriter) -> bool | None:
    if op.kind != "add" or op.acc.const_attr is not arith.number_attr(0, op.acc.type):
        return None
    add = next((user for user in op.out.users if isinstance(user, (arith.AddI, arith.AddF))), None)
    if add is None or add.lhs is add.rhs:
        return None
    copy = op.clone()
    copy.acc = add.rhs if add.lhs is op.out else add.lhs
    rw.move_before(add).replace(add, copy)
    return True


def _counts_up(indices: Value) -> bool:
    type, attr = as_vector(indices.type), dense(indices)
    if type.rank != 1 or type.is_scalable:
        return False
    return isinstance(indices.op, vector.Step) or (attr is not None and attr.values() == list(range(type.size)))


@patterns.on(vector.Gather, vector.Scatter)
def contiguous_access(op: vector.Gather | vector.Scatter, rw: Rewriter) -> Op | None:
    if not isinstance(op.base.type, MemRefType) or not _counts_up(op.indices):
        return None
    if isinstance(op, vector.Scatter):
        return None if op.results else vector.MaskedStore(op.base, op.offsets, op.mask, op.value_to_store)
    return None if op.masked_by else vector.MaskedLoad(op.base, op.offsets, op.mask, op.pass_thru, op.out.type)


@patterns.on(vector.TransferRead)
def read_rearranged_write(op: vector.TransferRead, rw: Rewriter) -> Op | None:
    """A read of just what was written, in another order or repeated."""
    write = op.base.op
    if not isinstance(write, vector.TransferWrite) or op.masked_by or op.mask or write.mask:
        return None
    if op.may_be_out_of_bounds or write.may_be_out_of_bounds or op.indices != write.indices:
        return None
    picks = picks_of(op.permutation_map)
    dims = dims_of(op.out.type)
    written = picked_dims(write.permutation_map)
    if len(picks) != len(dims) or op.vector_type.element is not write.vector_type.element:
        return None
    extents = dict(zip(written, dims_of(write.vector_type), strict=False))
    read = {pick: dim for pick, dim in zip(picks, dims, strict=True) if pick is not None}
    if {pick: dim for pick, dim in read.items() if pick in extents or dim != UNIT_DIM} != extents:
        return None
    order = [at for at, pick in enumerate(picks) if pick not in extents] + [picks.index(dim) for dim in written]
    repeated = rw(vector.Broadcast(write.value_to_store, vector_of(permuted(dims, order), op.vector_type.element)))
    return vector.Transpose.of(repeated, inverse(order))


@patterns.on(vector.TransferWrite)
def overwrite(op: vector.TransferWrite, rw: Rewriter) -> bool | None:
    later, earlier = op, op.base.op
    while isinstance(earlier, vector.TransferWrite) and not op.masked_by:
        if same_place(op, earlier) and op.mask is earlier.mask:
            later.base = earlier.base
            rw.changed(later)
            return True
        if not are_disjoint(earlier, op) or earlier.result.use_count != 1:
            break
        later, earlier = earlier, earlier.base.op
    return None


@patterns.on(vector.Mask)
def empty_mask_to_select(op: vector.Mask, rw: Rewriter) -> Op | None:
    values = op.mask_region.entry.ops[-1].operands
    if op.masked or op.passthru is None or len(values) != 1 or values[0].type is not op.passthru.type:
        return None
    return arith.Select(op.mask, values[0], op.passthru) if mask_like(values[0].type) is op.mask.type else None


def _compare_all(predicate: str, count: int, number: int) -> bool | None:
    """What comparing each of 0 to `count - 1` with `number` gives, if that is the same for all."""
    last_true = {"ult": number - 1, "uge": number - 1, "ule": number, "ugt": number}.get(predicate)
    if last_true is not None and last_true >= count - 1:
        return predicate in ("ult", "ule")
    return predicate == "ne" if predicate in ("eq", "ne") and number >= count else None


@patterns.on(vector.Step)
def compare_with_constant(op: vector.Step, rw: Rewriter) -> bool | None:
    type = as_vector(op.out.type)
    users: Sequence[Op] = () if type.is_scalable else op.out.users
    for user in users:
        if isinstance(user, arith.CmpI) and (bound := dense(user.rhs)) and bound.is_splat:
            outcome = _compare_all(user.predicate, type.size, bound.stored[0])
            if outcome is not None:
                rw.move_before(user).replace(user, arith.constant(outcome, user.out.type))
                return True
    return None
