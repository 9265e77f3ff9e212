"""Rules that move a slice up through a reshape, towards the op that makes the elements."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.analysis.affine.facts import Facts
from gpuopt.dialects import affine, tensor
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.sizes import sizes_of
from gpuopt.interfaces.reshapes import shape_of
from gpuopt.interfaces.views import Index, known, with_constants
from gpuopt.ir import DYNAMIC, AffineDim, Op, Rewriter, Rules, Value

slice_before_reshape = Rules()


def _takes_all(op: tensor.ExtractSlice, dim: int) -> bool:
    facts = Facts()
    margin = facts.of(op.mixed_sizes[dim]) - facts.of(op.source, dim)
    return known(op.mixed_offsets[dim]) == 0 and facts.system.implies(margin)


def _is_one_run(op: tensor.ExtractSlice, group: Sequence[int]) -> bool:
    """Whether the slice has no gaps in these dimensions: sizes of 1, then any size, then whole dimensions."""
    sizes = op.mixed_sizes
    first = next((dim for dim in group if known(sizes[dim]) != 1), group[-1])
    return all(_takes_all(op, dim) for dim in group if dim > first)


@slice_before_reshape.on(tensor.ExtractSlice)
def slice_before_expansion(op: tensor.ExtractSlice, rw: Rewriter) -> Value | None:
    expand = op.source.op
    if not isinstance(expand, tensor.ExpandShape) or not op.has_unit_strides or op.dropped_dims:
        return None
    groups, offsets, sizes = expand.reassociation, op.mixed_offsets, op.mixed_sizes
    if not all(_is_one_run(op, group) for group in groups):
        return None
    extents = sizes_of(rw, op.source)
    starts: list[Index] = []
    lengths: list[Index] = []
    for group in groups:
        length: Index = 1
        for dim in group:
            length = apply(rw, AffineDim(0) * AffineDim(1), [length, sizes[dim]])
        digits = [as_value(rw, offsets[dim]) for dim in group]
        starts.append(rw(affine.LinearizeIndex.build(digits, [extents[dim] for dim in group], disjoint=True)))
        lengths.append(length)
    slice = rw(tensor.ExtractSlice.of(expand.src, starts, lengths, [1] * len(groups)))
    # A product of constants is a number, and then its factors must be numbers too.
    for group, length in zip(groups, lengths, strict=True):
        if isinstance(length, int):
            sizes[group[0] : group[-1] + 1] = with_constants([sizes[dim] for dim in group])
    return cast_to(rw, rw(tensor.ExpandShape.of(slice, groups, sizes)), op.out.type)


def _box_of_run(offset: Index, size: Index, extents: Sequence[int]) -> list[tuple[Index, Index]] | None:
    """The offset and size in each dimension of a group, of a run of its elements. None if that is no box."""
    if isinstance(offset, Value) or isinstance(size, Value):
        is_plain = len(extents) - extents.count(1) == 1
        return [(0, 1) if extent == 1 else (offset, size) for extent in extents] if is_plain else None
    if 0 in extents or DYNAMIC in extents:
        return None
    box: list[tuple[Index, Index]] = []
    is_whole = True
    for extent in reversed(extents):
        offset, start = divmod(offset, extent)
        taken = min(size, extent)
        if start + taken > extent or (size > extent and size % extent):
            return None
        if is_whole and taken < extent and start + taken == extent:
            return None  # a box, but mlir-opt leaves a run that ends with its row
        is_whole &= taken == extent
        box.insert(0, (start, taken))
        size = max(size // extent, 1)
    return box


@slice_before_reshape.on(tensor.ExtractSlice)
def slice_before_collapse(op: tensor.ExtractSlice, rw: Rewriter) -> Op | None:
    collapse = op.source.op
    if not isinstance(collapse, tensor.CollapseShape) or not op.has_unit_strides or op.dropped_dims:
        return None
    shape = shape_of(collapse.src)
    box: list[tuple[Index, Index]] = []
    for group, offset, size in zip(collapse.reassociation, op.mixed_offsets, op.mixed_sizes, strict=True):
        if (found := _box_of_run(offset, size, [shape[dim] for dim in group])) is None:
            return None
        box += found
    if not box:
        return None
    offsets, sizes = zip(*box, strict=True)
    slice = rw(tensor.ExtractSlice.of(collapse.src, offsets, sizes, [1] * len(box)))
    return tensor.CollapseShape(slice, collapse.reassociation, op.out.type)
