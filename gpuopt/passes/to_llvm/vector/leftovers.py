"""Patterns for the ops that mlir-opt's `-convert-vector-to-llvm` leaves, so that a whole program can be lowered."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, ub, vector
from gpuopt.dialects.vector.combining import combined, has_arithmetic, is_float
from gpuopt.dialects.vector.kinds import as_vector, inner_type, rank_of, shape_of
from gpuopt.dialects.vector.known import positions
from gpuopt.dialects.vector.maps import inverse, picked_dims
from gpuopt.ir import Builder, Op, Rewriter, Rules, Value, element_of, with_element
from gpuopt.passes.vector.unrolling import has_rows, row

leftover_patterns = Rules()


@leftover_patterns.on(vector.Mask)
def unmask(op: vector.Mask, rw: Rewriter) -> Sequence[Value] | None:
    inner = op.masked
    if not isinstance(inner, vector.Transfer | vector.Gather):
        return None
    mask = rw(arith.AndI(op.mask, inner.mask)) if inner.mask else op.mask
    copy = rw.clone(inner)
    assert isinstance(copy, vector.Transfer | vector.Gather)
    copy.mask = mask
    return [rw(arith.Select(op.mask, copy.result, op.passthru))] if op.passthru else copy.results


def _leading(b: Builder, value: Value, dims: Sequence[int]) -> tuple[Value, list[int]]:
    """`value` transposed so that `dims` come first, and the permutation that did it."""
    order = [*dims, *[dim for dim in range(rank_of(value.type)) if dim not in dims]]
    return b(vector.Transpose.of(value, order)), order


@leftover_patterns.on(vector.MultiDimReduction)
def reduce_sections(op: vector.MultiDimReduction, rw: Rewriter) -> bool | None:
    source, root, total = as_vector(op.source.type), op.masked_by, op.acc
    dims = [dim for dim in range(source.rank) if dim in op.reduction_dims]
    if not has_arithmetic(op.kind, total) or any(source.scalable[dim] for dim in dims):
        return None
    rw.move_before(root or op)
    sections, mask = _leading(rw, op.source, dims)[0], root and _leading(rw, root.mask, dims)[0]
    for position in positions(source.shape[dim] for dim in dims):
        more = rw(combined(op.kind, total, row(rw, sections, *position)))
        total = rw(arith.Select(row(rw, mask, *position), more, total)) if mask else more
    rw.replace(root or op, total)
    return True


@leftover_patterns.on(vector.Scan)
def scan_sections(op: vector.Scan, rw: Rewriter) -> Sequence[Value] | None:
    source, initial = as_vector(op.source.type), op.initial_value
    if not has_arithmetic(op.kind, op.source) or source.is_scalable or element_of(initial.type) is not source.element:
        return None
    sections, order = _leading(rw, op.source, [op.reduction_dim])
    whole = rw(ub.Poison(sections.type))
    total = row(rw, sections, 0) if op.inclusive else row(rw, initial)
    for at in range(source.shape[op.reduction_dim]):
        if at:
            total = rw(combined(op.kind, total, row(rw, sections, at if op.inclusive else at - 1)))
        whole = rw(vector.Insert.at(total, whole, at))
    return rw(vector.Transpose.of(whole, inverse(order))), rw(vector.Broadcast(total, initial.type))


@leftover_patterns.on(vector.Contraction)
def contract_terms(op: vector.Contraction, rw: Rewriter) -> bool | None:
    """Widen mixed operands; and for a kind other than `add`, combine the products one by one."""
    element, narrow = element_of(op.acc.type), element_of(op.lhs.type)
    root = op.masked_by
    if narrow is not element:
        if type(narrow) is not type(element) or getattr(narrow, "width", 0) >= getattr(element, "width", 0):
            return None
        extend = arith.ExtF if is_float(op.acc) else arith.ExtSI
        rw.move_before(root or op)
        op.lhs, op.rhs = (rw(extend(each, with_element(each.type, element))) for each in (op.lhs, op.rhs))
        rw.changed(op)
        return True
    extents = op.loop_dims()
    if (
        not has_arithmetic(op.kind, op.acc)
        or not op.has_uniform_loops
        or any(scalable for _, scalable in extents.values())
    ):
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
    type = op.out.type if isinstance(op, vector.Load | vector.MaskedLoad) else op.value_to_store.type
    dim = len(op.indices) - rank_of(type)
    if not has_rows(type) or element_of(op.base.type) is not element_of(type) or dim < 0:
        return None
    wholes = [rw(ub.Poison(each)) for each in op.result_types]
    for number in range(shape_of(type)[0]):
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
    for number in range(shape_of(op.mask.type)[0]):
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
    for number in range(1, shape_of(op.source.type)[0]):
        is_it = rw(arith.CmpI("eq", first, rw(arith.index_constant(number))))
        chosen = rw(arith.Select(is_it, row(rw, op.source, number), chosen))
    return vector.Extract.at(chosen, *rest)


@leftover_patterns.on(vector.Insert)
def select_rows(op: vector.Insert, rw: Rewriter) -> Value | None:
    first, *rest = op.position or [0]
    if not has_rows(op.dest.type) or all(isinstance(at, int) for at in op.position[: rank_of(op.dest.type) - 1]):
        return None
    whole = op.dest
    for number in [first] if isinstance(first, int) else range(shape_of(whole.type)[0]):
        old = row(rw, op.dest, number)
        new = rw(vector.Insert.at(op.value_to_store, old, *rest))
        if isinstance(first, Value):
            new = rw(arith.Select(rw(arith.CmpI("eq", first, rw(arith.index_constant(number)))), new, old))
        whole = rw(vector.Insert.at(new, whole, number))
    return whole
