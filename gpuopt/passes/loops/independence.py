"""Makes a pad, an empty tensor or an alloca as large as any iteration of some loops needs, ready to be hoisted."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.analysis.affine.bounds import affine_bound
from gpuopt.analysis.affine.facts import is_inside
from gpuopt.dialects import affine, memref, tensor
from gpuopt.dialects.affine.extremes import extreme
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.builtin.ops import UnrealizedCast
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.sizes import size_value
from gpuopt.interfaces.reshapes import shape_of
from gpuopt.interfaces.shapes import result_sizes
from gpuopt.interfaces.tiling import Box
from gpuopt.interfaces.views import Index, mixed, split
from gpuopt.ir import AffineDim, AffineMap, Decline, MemRefType, Op, Rewriter, Value, element_of
from gpuopt.passes.memref.relayout import resliced, takes_any_layout

_DIFFERENCE = AffineMap(2, 0, (AffineDim(0) - AffineDim(1),))


def _upper_bounds(rw: Rewriter, sizes: Sequence[Index], loop: Op) -> list[Index]:
    """In terms of values from outside the loop. Raises `Decline` before any change."""
    varying = [size for size in sizes if isinstance(size, Value) and is_inside(size, loop)]
    bounds = {size: affine_bound(size, upper=True, stop=lambda value: not is_inside(value, loop)) for size in varying}
    if None in bounds.values():
        raise Decline("a size has no upper bound that is independent of the loops")

    def built(size: Index) -> Index:
        if not isinstance(size, Value) or (bound := bounds.get(size)) is None:
            return size
        map, quantities = bound
        operands = [value if dim is None else size_value(rw, value, dim) for value, dim in quantities]
        if (number := map.constant_value) is not None:
            return max(number, 0)
        return rw(affine.Apply(map, operands)) if len(map.results) == 1 else extreme(rw, affine.Min, map, operands)

    return [built(size) for size in sizes]


def independent_pad(rw: Rewriter, op: tensor.Pad, loop: Op) -> Op:
    """Replace it by a slice of a larger one, and give that slice."""
    padding, rank = op.constant_padding, len(op.static_low)
    if padding is None:
        raise Decline("its padding is not one value")
    old = [*op.mixed_low, *op.mixed_high]
    if (new := _upper_bounds(rw, old, loop)) == old:
        return op
    larger = rw(tensor.Pad.of(op.source, new[:rank], new[rank:], op.region.clone(), nofold=op.nofold))
    sizes = result_sizes(rw, op.out) or ()
    offsets: list[Index] = []
    for wide, narrow in zip(new[:rank], old, strict=False):
        has_grown = wide is not narrow and isinstance(narrow, Value)
        offsets.append(rw(affine.Apply(_DIFFERENCE, [as_value(rw, wide), as_value(rw, narrow)])) if has_grown else 0)
    return _replace_by_slice(rw, op, larger, Box(offsets, sizes))


def independent_empty(rw: Rewriter, op: tensor.Empty, loop: Op) -> Op:
    old = mixed(op.operands, shape_of(op.result))
    if (new := _upper_bounds(rw, old, loop)) == old:
        return op
    return _replace_by_slice(rw, op, rw(tensor.Empty.of(new, element_of(op.result.type))), Box.at_origin(old))


def _replace_by_slice(rw: Rewriter, op: Op, larger: Value, part: Box) -> Op:
    slice = rw.insert(tensor.ExtractSlice.of(larger, *part.lists))
    rw.replace(op, cast_to(rw, slice.out, op.result.type))
    return slice


def _needs_cast(buffer: Value) -> bool:
    return any(
        [_needs_cast(op.out) if isinstance(op, memref.SubView) else not takes_any_layout(op) for op in buffer.users]
    )


def _redirect(rw: Rewriter, old: Value, new: Value) -> None:
    """As in mlir-opt, the ops that are replaced stay behind."""
    cast = rw.move_after_definition(new).insert(UnrealizedCast.create([new], [old.type]))
    for user in old.users:
        if isinstance(user, memref.SubView):
            _redirect(rw, user.out, resliced(rw.move_before(user), user, new))
        rw.replace_uses(old, new if takes_any_layout(user) else cast.result, {user}.__contains__)
    if cast.is_unused:
        rw.erase(cast)


def independent_alloca(rw: Rewriter, op: memref.Alloca, loop: Op) -> Op:
    """Let its users have a subview of a larger one, and give that subview."""
    type = op.out.type
    assert isinstance(type, MemRefType)
    if type.layout is not None or (type.rank > 1 and _needs_cast(op.out)):
        raise Decline("its rows would be further apart, and an op relies on its layout")
    old = mixed(op.dynamic_sizes, type.shape)
    if (new := _upper_bounds(rw, old, loop)) == old:
        return op
    values, shape = split(new)
    larger = rw(memref.Alloca.of(MemRefType(tuple(shape), type.element, None, type.space), values, op.alignment))
    view = rw.insert(memref.SubView.of(larger, *Box.at_origin(old).lists))
    _redirect(rw, op.out, view.out)
    return view
