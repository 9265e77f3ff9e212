"""Where an element of a view is in the buffer that it views."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from gpuopt.dialects import affine, arith, memref
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.memref.ops.allocation import ranked
from gpuopt.interfaces.views import Index, known, with_constants
from gpuopt.ir import DYNAMIC, AffineSymbol, Builder, Value

View = memref.SubView | memref.ExpandShape | memref.CollapseShape
_OFFSET, _INDEX, _STEP = map(AffineSymbol, range(3))


def source_dims(view: View) -> list[int | None]:
    """For each dimension of a view, the one of its source along which it takes the same steps, if any."""
    if isinstance(view, memref.SubView):
        dropped = view.dropped_dims
        return [dim if known(step) == 1 else None for dim, step in enumerate(view.mixed_strides) if dim not in dropped]
    if isinstance(view, memref.CollapseShape):
        return [group[-1] for group in view.reassociation]
    groups = view.reassociation
    innermost = {group[-1]: dim for dim, group in enumerate(groups)}
    return [innermost.get(dim) for dim in range(ranked(view.out).rank)]


def source_indices(b: Builder, view: View, indices: Sequence[Value], in_bounds: bool) -> list[Value]:
    """`in_bounds` promises that each index is within its dimension of the view."""
    if isinstance(view, memref.SubView):
        return [as_value(b, each) for each in sliced_indices(b, view, indices)]
    if isinstance(view, memref.CollapseShape):
        return _split_indices(b, view, indices)
    shape, joined = view.mixed_output_shape, []
    for group in view.reassociation:
        digits, basis = [indices[dim] for dim in group], [shape[dim] for dim in group]
        joined.append(b(affine.LinearizeIndex.build(digits, basis, in_bounds)) if len(group) > 1 else digits[0])
    return joined


def sliced_indices(b: Builder, view: memref.SubView, indices: Sequence[Index]) -> Iterator[Index]:
    dropped, remaining = view.dropped_dims, iter(indices)
    for dim, (offset, step) in enumerate(zip(view.mixed_offsets, view.mixed_strides, strict=True)):
        yield apply(b, _OFFSET + _INDEX * _STEP, (), [offset, 0 if dim in dropped else next(remaining), step])


def _split_indices(b: Builder, view: memref.CollapseShape, indices: Sequence[Value]) -> list[Value]:
    shape = ranked(view.src).shape
    if not view.reassociation:
        return [b(arith.index_constant(0)) for _ in shape]
    measured = b.insert(memref.ExtractStridedMetadata.of(view.src)).sizes
    sizes = with_constants([value if size == DYNAMIC else size for size, value in zip(shape, measured, strict=True)])
    split: list[Value] = []
    for whole, group in zip(indices, view.reassociation, strict=True):
        basis = [sizes[dim] for dim in group]
        split += b.insert(affine.DelinearizeIndex.build(whole, basis)).results if len(group) > 1 else [whole]
    return split
