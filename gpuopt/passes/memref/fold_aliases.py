"""Makes loads and stores go to the buffer itself, and not through a view of it."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import affine, gpu, memref, vector
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.affine.operands import is_dim, scope_of
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.memref.ops.allocation import ranked
from gpuopt.dialects.memref.shapes import layout_of, subview_type
from gpuopt.dialects.vector.kinds import UNIT_DIM, dims_of, rank_of
from gpuopt.dialects.vector.maps import is_minor_identity, minor_identity, picking, picks_of
from gpuopt.dialects.vector.ops.memory import has_unit_inner_stride
from gpuopt.interfaces.views import statics_of
from gpuopt.ir import DYNAMIC, AffineMap, Op, Rewriter, Rules, Type, Value
from gpuopt.ir.operation import AnyOp
from gpuopt.passes.memref.view_indices import View, sliced_indices, source_dims, source_indices
from gpuopt.rewrite.greedy import apply_greedily

patterns, affine_patterns = Rules(), Rules()


def fold_memref_alias_ops(root: Op) -> None:
    """Make loads, stores and slices of a `subview`, `expand_shape` or `collapse_shape` use its source.

        %view = memref.subview %a[%n] [4] [2]
        %0 = memref.load %view[%i]

    becomes

        %j = affine.apply affine_map<()[s0, s1] -> (s0 + s1 * 2)>()[%n, %i]
        %0 = memref.load %a[%j]

    A vector access is left if it would cover other elements of the source than it does of the view.
    """
    apply_greedily(root, patterns)


def affine_fold_memref_alias_ops(root: Op) -> None:
    """Make each `affine.load` and `affine.store` of a `subview`, `expand_shape` or `collapse_shape` use its source.

        %view = memref.subview %a[8] [4] [1]
        %0 = affine.load %view[%i]

    becomes

        %j = affine.apply affine_map<(d0) -> (d0 + 8)>(%i)
        %0 = affine.load %a[%j]
    """
    apply_greedily(root, affine_patterns)


def _redirected(op: AnyOp, field: str, view: View, rw: Rewriter, in_bounds: bool = False) -> AnyOp:
    """A copy of an access, whose `field` and `indices` name the same element in the source."""
    span = op.field_span("indices")
    indices = source_indices(rw, view, op.operands[span.start : span.stop], in_bounds)
    copy = op.clone().set_attrs(dict.fromkeys([*op.discardable_attrs, "alignment"]))
    setattr(copy, field, view.operands[0])
    copy.splice_operands("indices", span, indices)
    return copy


@patterns.on(memref.Load, memref.Store)
def element_access(op: memref.Load | memref.Store, rw: Rewriter) -> Op | None:
    view = op.memref.op
    return _redirected(op, "memref", view, rw, in_bounds=True) if isinstance(view, View) else None


def _covers_same_elements(view: View, moved: Type) -> bool:
    """Whether a vector that runs along the innermost dimensions of the view does so in the source too."""
    source = ranked(view.operands[0])
    if moved is source.element:
        return True
    steps = enumerate(zip(dims_of(moved)[::-1], source_dims(view)[::-1], strict=False))
    is_in_step = all(extent == UNIT_DIM or dim == source.rank - 1 - depth for depth, (extent, dim) in steps)
    return is_in_step and has_unit_inner_stride(source)


@patterns.on(vector.Load, vector.Store, vector.MaskedLoad, vector.MaskedStore)
def vector_access(op: vector.Load | vector.Store | vector.MaskedLoad | vector.MaskedStore, rw: Rewriter) -> Op | None:
    view = op.base.op
    moved = op.out if isinstance(op, (vector.Load, vector.MaskedLoad)) else op.value_to_store
    if not isinstance(view, View) or not _covers_same_elements(view, moved.type):
        return None
    if isinstance(op, (vector.Load, vector.Store)) and _has_too_few_dimensions(view, moved.type):
        return None
    return _redirected(op, "base", view, rw)


def _has_too_few_dimensions(view: View, moved: Type) -> bool:
    source = ranked(view.operands[0])
    return source.rank < rank_of(moved) - rank_of(source.element)


def _map_in_source(op: vector.Transfer, view: View) -> AffineMap | None:
    """The permutation map with which a transfer would move the same elements of the source."""
    map, rank = op.permutation_map, ranked(view.operands[0]).rank
    if isinstance(view, memref.SubView):
        dims = source_dims(view)
        if op.may_be_out_of_bounds or not view.has_unit_strides:
            return None
        return picking(rank, [None if pick is None else dims[pick] for pick in picks_of(map)])
    if not isinstance(view, memref.ExpandShape) or not isinstance(op, vector.TransferRead):
        return None
    # A lane that is beyond the end of a row of the view may be within the source.
    rows = zip(op.in_bounds[::-1], view.reassociation[::-1], strict=False)
    if not is_minor_identity(map) or any(not in_bounds and len(group) > 1 for in_bounds, group in rows):
        return None
    fits = _covers_same_elements(view, op.vector_type) and not _has_too_few_dimensions(view, op.vector_type)
    return minor_identity(rank, len(map.results)) if fits else None


@patterns.on(vector.Transfer)
def transfer(op: vector.Transfer, rw: Rewriter) -> Op | None:
    view = op.base.op
    if not isinstance(view, View) or (map := _map_in_source(op, view)) is None:
        return None
    with rw.excursion():
        copy = _redirected(op, "base", view, rw.move_before(op.masked_by or op))
    copy.permutation_map = map
    return copy


@patterns.on(gpu.SubgroupMmaLoadMatrix, gpu.SubgroupMmaStoreMatrix)
def matrix_access(op: Op, rw: Rewriter) -> Op | None:
    """These have their own row length, and take only their first element from the memref."""
    field = "src_memref" if isinstance(op, gpu.SubgroupMmaLoadMatrix) else "dst_memref"
    view = getattr(op, field).op
    if not isinstance(view, memref.SubView) or not has_unit_inner_stride(ranked(view.source)):
        return None
    return _redirected(op, field, view, rw)


@patterns.on(memref.SubView)
def slice_of_slice(op: memref.SubView, rw: Rewriter) -> Op | None:
    outer, type = op.source.op, ranked(op.out)
    if not isinstance(outer, memref.SubView) or not outer.has_unit_strides or not op.has_unit_strides:
        return None
    dropped, kept = outer.dropped_dims, iter(op.mixed_sizes)
    sizes = [size if dim in dropped else next(kept) for dim, size in enumerate(outer.mixed_sizes)]
    offsets, steps = list(sliced_indices(rw, outer, op.mixed_offsets)), outer.mixed_strides
    whole = subview_type(ranked(outer.source), statics_of(offsets), statics_of(sizes), statics_of(steps))
    if layout_of(whole)[1] == layout_of(type)[1] and DYNAMIC not in statics_of([*steps, *op.mixed_strides]):
        return memref.SubView.of(outer.source, offsets, sizes, steps, type)
    # The new slice knows more or less of its layout than the old one's type says.
    remaining = [dim for dim in range(len(sizes)) if dim not in dropped]
    all_dropped = dropped | {remaining[dim] for dim in op.dropped_dims}
    return memref.Cast(rw(memref.SubView.of(outer.source, offsets, sizes, steps, dropped=all_dropped)), type)


@affine_patterns.on(affine.Load, affine.Store)
def affine_access(op: affine.Load | affine.Store, rw: Rewriter) -> Op | None:
    view, map = op.memref.op, op.map
    if not isinstance(view, View):
        return None
    dims, symbols = op.indices[: map.num_dims], op.indices[map.num_dims :]
    subscripts = [as_value(rw, apply(rw, expr, dims, symbols)) for expr in map.results]
    return _access(op, view.operands[0], source_indices(rw, view, subscripts, in_bounds=True))


def _access(op: affine.Load | affine.Store, buffer: Value, indices: Sequence[Value]) -> Op:
    """It is no longer affine if the view's offsets or sizes are not."""
    scope = scope_of(op)
    if not all(is_dim(each, scope) for each in indices):
        return memref.Store(op.value, buffer, indices) if isinstance(op, affine.Store) else memref.Load(buffer, indices)
    map = AffineMap.identity(len(indices))
    if isinstance(op, affine.Store):
        return affine.Store(op.value, buffer, map, indices)
    return affine.Load(buffer, map, indices, op.out.type)
