"""Patterns for the ops that mlir-opt's `-convert-vector-to-llvm` leaves, so that a whole program can be lowered."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, ub, vector
from gpuopt.dialects.vector.combining import combined, has_arithmetic
from gpuopt.dialects.vector.kinds import inner_type, rank_of
from gpuopt.dialects.vector.known import positions
from gpuopt.dialects.vector.maps import picked_dims
from gpuopt.ir import Op, Rewriter, Value, element_of
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.passes.vector.contractions import can_widen, widened
from gpuopt.passes.vector.masking import masked_op_patterns
from gpuopt.passes.vector.reductions import multi_reduction_patterns, scan_patterns
from gpuopt.passes.vector.unrolling import has_rows, row

leftover_patterns = masked_op_patterns + multi_reduction_patterns("inner-parallel") + scan_patterns


@leftover_patterns.on(vector.Contraction)
def contract_terms(op: vector.Contraction, rw: Rewriter) -> bool | None:
    """Widen mixed operands; and for a kind other than `add`, combine the products one by one."""
    element, narrow = element_of(op.acc.type), element_of(op.lhs.type)
    root = op.masked_by
    if narrow is not element:
        if not can_widen(narrow, element):
            return None
        rw.move_before(root or op)
        op.lhs, op.rhs = widened(rw, op.lhs, op.acc), widened(rw, op.rhs, op.acc)
        rw.changed(op)
        return True
    extents = op.loop_dims()
    is_scalable = any(scalable for _, scalable in extents.values())
    if is_scalable or not has_arithmetic(op.kind, op.acc) or not op.has_uniform_loops:
        return None
    rw.move_before(root or op)
    loops, total = [picked_dims(map) for map in op.indexing_maps], op.acc
    for point in positions(extents[loop][0] for loop in range(len(extents))):
        lhs, rhs, out = ([point[loop] for loop in each] for each in loops)
        old = row(rw, total, *out) if out else total
        new = rw(combined(op.kind, rw(combined("mul", row(rw, op.lhs, *lhs), row(rw, op.rhs, *rhs))), old))
        new = rw(arith.Select(row(rw, root.mask, *point), new, old)) if root else new
        total = rw(vector.Insert.at(new, total, *out)) if out else new
    rw.replace(root or op, total)
    return True


@leftover_patterns.on(vector.Load, vector.Store, vector.MaskedLoad, vector.MaskedStore)
def access_rows(
    op: vector.Load | vector.Store | vector.MaskedLoad | vector.MaskedStore, rw: Rewriter
) -> Sequence[Value] | None:
    type = op.out.type if isinstance(op, (vector.Load, vector.MaskedLoad)) else op.value_to_store.type
    dim = len(op.indices) - rank_of(type)
    if not has_rows(type) or element_of(op.base.type) is not element_of(type) or dim < 0:
        return None
    wholes = [rw(ub.Poison(each)) for each in op.result_types]
    for number in range(vector_shape(type)[0]):
        indices = list(op.indices)
        indices[dim] = rw.fold(arith.AddI(indices[dim], rw(arith.index_constant(number))))
        operands = [row(rw, each, number) if rank_of(each.type) else each for each in op.operands]
        part = rw.insert(op.create(operands, [inner_type(type)] * len(wholes), op.attrs.updated({"alignment": None})))
        part.indices = indices
        wholes = [rw(vector.Insert.at(each, whole, number)) for each, whole in zip(part.results, wholes, strict=True)]
    return wholes


@leftover_patterns.on(vector.Scatter)
def scatter_rows(op: vector.Scatter, rw: Rewriter) -> tuple[()] | None:
    if op.results or not has_rows(op.mask.type):
        return None
    for number in range(vector_shape(op.mask.type)[0]):
        indices, mask, value = (row(rw, each, number) for each in (op.indices, op.mask, op.value_to_store))
        rw.insert(vector.Scatter(op.base, op.offsets, indices, mask, value, None, op.alignment))
    return ()


@leftover_patterns.on(vector.Extract)
def select_row(op: vector.Extract, rw: Rewriter) -> Op | None:
    """LLVM's arrays take only constant indices, so choose among the rows."""
    first, *rest = op.position or [0]
    if not has_rows(op.source.type) or all(isinstance(at, int) for at in op.position[: rank_of(op.source.type) - 1]):
        return None
    chosen = row(rw, op.source, first if isinstance(first, int) else 0)
    if isinstance(first, int):
        return vector.Extract.at(chosen, *rest)
    for number in range(1, vector_shape(op.source.type)[0]):
        is_it = rw(arith.CmpI("eq", first, rw(arith.index_constant(number))))
        chosen = rw(arith.Select(is_it, row(rw, op.source, number), chosen))
    return vector.Extract.at(chosen, *rest)


@leftover_patterns.on(vector.Insert)
def select_rows(op: vector.Insert, rw: Rewriter) -> Value | None:
    first, *rest = op.position or [0]
    if not has_rows(op.dest.type) or all(isinstance(at, int) for at in op.position[: rank_of(op.dest.type) - 1]):
        return None
    whole = op.dest
    candidates = [first] if isinstance(first, int) else range(vector_shape(whole.type)[0])
    for number in candidates:
        old = row(rw, op.dest, number)
        new = rw(vector.Insert.at(op.value_to_store, old, *rest))
        if isinstance(first, Value):
            new = rw(arith.Select(rw(arith.CmpI("eq", first, rw(arith.index_constant(number)))), new, old))
        whole = rw(vector.Insert.at(new, whole, number))
    return whole
