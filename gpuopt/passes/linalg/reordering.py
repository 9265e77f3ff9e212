"""Changes the loops of a structured op without changing its work: puts them in another order, or joins them."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import affine, arith, linalg, memref, tensor
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.building import clone_onto
from gpuopt.dialects.linalg.indexing import composed, identity, is_identity, is_permutation, operand_shape
from gpuopt.dialects.linalg.sizes import loop_sizes
from gpuopt.dialects.memref.shapes import collapsed_type, is_contiguous
from gpuopt.dialects.vector.maps import inverse, is_projected_permutation, permuted, picking
from gpuopt.interfaces.views import Index
from gpuopt.ir import ELEMENTWISE, AffineMap, Decline, MemRefType, Op, Rewriter, Value
from gpuopt.passes.linalg.forms import generalize


def renumber_indices(rw: Rewriter, op: linalg.Structured, old_loops: AffineMap, symbols: Sequence[Value] = ()) -> None:
    """For an op whose loops have changed. The map gives the old ones from the new."""
    with rw.excursion():
        for old in op.index_ops():
            rw.move_before(old)
            point = [rw(linalg.Index(loop)) for loop in range(old_loops.num_dims)]
            rw.replace(old, affine.Apply(old_loops.with_results([old_loops.results[old.dim]]), [*point, *symbols]))


def interchange(rw: Rewriter, op: linalg.Generic, order: Sequence[int]) -> None:
    """In place. Loop `n` becomes what loop `order[n]` was."""
    old_loops = picking(len(order), inverse(order))
    op.maps = tuple([composed(map, old_loops) for map in op.maps])
    op.iterators = tuple(permuted(op.iterators, order))
    renumber_indices(rw, op, old_loops)
    rw.changed(op)


def is_elementwise(op: linalg.Structured) -> bool:
    """Whether each iteration computes its own element of each result, by scalar arithmetic."""
    if not op.is_all_parallel or not all(map(is_projected_permutation, op.indexing_maps)):
        return False
    scalar = arith.Constant, tensor.Extract, linalg.Index, affine.Apply
    is_scalar = all([isinstance(inner, scalar) or inner.traits & ELEMENTWISE for inner in op.body.ops[:-1]])
    return is_scalar and all(map(is_permutation, op.init_maps))


def _flat(rw: Rewriter, value: Value) -> Value:
    rank = len(operand_shape(value.type))
    if not rank:
        return value
    groups = [range(rank)]
    if isinstance(value.type, MemRefType):
        type = collapsed_type(value.type, groups)
        assert type is not None
        return rw(memref.CollapseShape(value, groups, type))
    return rw(tensor.CollapseShape.of(value, groups))


def _split_index(rw: Rewriter, op: linalg.Structured, old: Sequence[linalg.Index], sizes: Sequence[Index]) -> None:
    with rw.excursion():
        rw.move_to_start(op.body)
        rest = rw(linalg.Index(0))
        point: list[Value] = []
        for size in reversed(sizes[1:]):
            bound = as_value(rw, size)
            point.insert(0, rw.fold(arith.RemSI(rest, bound)))
            rest = rw.fold(arith.DivSI(rest, bound))
        for each in old:
            rw.replace(each, [rest, *point][each.dim])


def flatten(rw: Rewriter, op: linalg.Structured) -> Op:
    """Replace an elementwise op by one with a single loop."""
    if not all([is_identity(map) or not map.results for map in op.indexing_maps]):
        raise Decline("an operand is transposed or broadcast")
    if not all([is_contiguous(type) for type in op.operand_types if isinstance(type, MemRefType) and type.rank]):
        raise Decline("a buffer is not known to be contiguous")
    if not isinstance(op, (linalg.Generic, linalg.Map, linalg.Pointwise)) or isinstance(op, linalg.Elementwise):
        op = generalize(rw, op)
    rw.move_before(op)
    sizes = loop_sizes(rw, op)
    new = clone_onto(rw, op, [_flat(rw, value) for value in op.operands])
    assert isinstance(new, linalg.Structured)
    if isinstance(new, linalg.Generic):
        new.maps = tuple([identity(1) if map.results else picking(1, []) for map in new.maps])
        new.iterators = ("parallel",)
        new.set_attrs(dict.fromkeys(new.discardable_attrs))
    if counters := new.index_ops():
        _split_index(rw, new, counters, sizes)
    groups, pairs = [range(len(sizes))], zip(new.results, op.results, strict=True)
    rw.replace(op, [rw(tensor.ExpandShape.of(flat, groups, sizes, tensor.ranked(old))) for flat, old in pairs])
    return new
