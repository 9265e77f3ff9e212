"""Vectorizes the ops that only move elements: pad, pack, unpack and insert_slice. Each declines before it builds."""

from __future__ import annotations

import math
from collections.abc import Sequence

from gpuopt.dialects import arith, linalg, tensor, vector
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.indexing import operand_shape
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.sizes import sizes_of
from gpuopt.dialects.vector.kinds import UNIT_DIM, Dim, vector_of
from gpuopt.dialects.vector.known import splat_scalar, vscale_multiple
from gpuopt.dialects.vector.maps import inverse, permuted
from gpuopt.interfaces.shapes import result_sizes
from gpuopt.interfaces.views import Index, known
from gpuopt.ir import DYNAMIC, Decline, Rewriter, Value, VectorType
from gpuopt.passes.linalg.decomposition import split_order
from gpuopt.passes.linalg.vectorizing.transfers import (
    VECTOR_ELEMENTS,
    fits,
    insert_masked,
    mask_of,
    read_all,
    write_all,
    write_op,
    zeros,
)


def check_sizes(shape: Sequence[int], dims: Sequence[Dim]) -> None:
    """Raise `Decline` unless a vector of these dimensions holds all that is static in a shape."""
    if len(dims) != len(shape):
        raise Decline(f"expected {len(shape)} vector sizes, found {len(dims)}")
    for number, (extent, (size, _)) in enumerate(zip(shape, dims, strict=True)):
        if size < max(extent, 1):
            raise Decline(f"vector size #{number} is {size}, but must be at least {max(extent, 1)}")


def _type_for(value: Value, dims: Sequence[Dim]) -> VectorType:
    """Without dimensions, of the value's own shape."""
    type = ranked(value)
    if not isinstance(type.element, VECTOR_ELEMENTS):
        raise Decline(f"a vector cannot hold '{type.element}'")
    if not dims and DYNAMIC in type.shape:
        raise Decline("dynamic shapes need vector sizes")
    dims = dims or [(size, False) for size in type.shape]
    check_sizes(type.shape, dims)
    return vector_of(dims, type.element)


def vectorize_pad(rw: Rewriter, op: tensor.Pad, dims: Sequence[Dim]) -> Sequence[Value]:
    if op.constant_padding is None:
        raise Decline("the padding is not one value")
    if any([low != 0 and size != 1 for low, size in zip(op.mixed_low, ranked(op.out).shape, strict=True)]):
        raise Decline("only padding at the ends can be vectorized")
    type = _type_for(op.out, dims)
    sizes = result_sizes(rw, op.out) or []
    value = read_all(rw, op.source, type, op.padding_at(rw))
    return [cast_to(rw, write_all(rw, value, rw(tensor.Empty.of(sizes, type.element))).result, op.out.type)]


def _relayout_types(op: linalg.Relayout, dims: Sequence[Dim]) -> tuple[VectorType, VectorType, VectorType, list[int]]:
    """The packed vector, that with each tile's dimension after its count's, the unpacked one, and that order."""
    rank = len(op.outer_order)
    if len(dims) == rank and isinstance(op, linalg.Pack) and DYNAMIC not in op.static_inner_tiles:
        dims = [*dims, *[(tile, False) for tile in op.static_inner_tiles]]
    packed = _type_for(op.packed, dims)
    order, groups = split_order(op)
    split = permuted(list(zip(packed.shape, packed.scalable, strict=True)), order)
    for dim, tile in op.tile_of_dim.items():
        count, inner = permuted(split, groups[dim])
        multiple = vscale_multiple(tile) if isinstance(tile, Value) else None
        if inner != ((multiple, True) if multiple else (known(tile), False)) and count != UNIT_DIM:
            raise Decline(f"the vector size for the tiles of dimension {dim} must be the size of a tile")
    parts = [permuted(split, group) for group in groups]
    if any([[scalable for _, scalable in part].count(True) > 1 for part in parts]):
        raise Decline("a tile and the number of tiles cannot both be scalable")
    joined = [(math.prod([size for size, _ in part]), any([scalable for _, scalable in part])) for part in parts]
    return packed, vector_of(split, packed.element), vector_of(joined, packed.element), order


def vectorize_pack(rw: Rewriter, op: linalg.Pack, dims: Sequence[Dim]) -> Sequence[Value]:
    _, split, whole, order = _relayout_types(op, dims)
    value = rw(vector.ShapeCast(read_all(rw, op.source, whole, op.padding_value, bool(dims)), split))
    return write_all(rw, rw(vector.Transpose.of(value, inverse(order))), op.dest).results


def vectorize_unpack(rw: Rewriter, op: linalg.UnPack, dims: Sequence[Dim]) -> Sequence[Value]:
    packed, _, whole, order = _relayout_types(op, dims)
    value = rw(vector.Transpose.of(read_all(rw, op.source, packed, None, bool(dims)), order))
    return write_all(rw, rw(vector.ShapeCast(value, whole)), op.dest, use_mask=bool(dims)).results


def _only_element(value: Value) -> Value | None:
    """What all elements of a tensor are."""
    op = value.op
    if isinstance(op, vector.TransferWrite) and op.mask is None and op.vector_type.shape == operand_shape(value.type):
        return splat_scalar(op.value_to_store) if all([each.const == 0 for each in op.indices]) else None
    return op.value if isinstance(op, linalg.Fill) else None


def vectorize_insert(rw: Rewriter, op: tensor.InsertSlice, dims: Sequence[Dim]) -> Sequence[Value]:
    source, dest, padding = ranked(op.source), ranked(op.dest), _only_element(op.dest)
    leading = dest.rank - source.rank
    if not op.has_unit_strides or set(op.static_sizes[:leading]) - {1}:
        raise Decline("the slice must run along the last dimensions, with strides of 1")
    if not dims and not source.is_static and padding is None:
        raise Decline("dynamic shapes need vector sizes")
    shape = [whole if size == DYNAMIC else size for size, whole in zip(source.shape, dest.shape[leading:], strict=True)]
    type = _type_for(op.source, dims or [(size, False) for size in shape])
    offsets = op.mixed_offsets
    may_spill = padding is not None or isinstance(op.dest.op, tensor.Empty)  # into what the slice does not cover

    def is_right_with_dest_mask(size: int, part: int, offset: Index, extent: int) -> bool:
        """A mask of the destination's sizes is right only where it keeps the vector within them."""
        if may_spill:
            return known(offset) == 0 or fits(size, offset, extent)
        return size == part and extent >= size

    is_harmless = all(map(is_right_with_dest_mask, type.shape, source.shape, offsets[leading:], dest.shape[leading:]))
    padding = padding or rw(arith.constant(0, type.element))
    zeros(rw, 1)  # mlir-opt leaves this behind
    value = read_all(rw, op.source, type, padding, bool(dims))
    indices = [as_value(rw, offset) for offset in offsets]
    if not dims and type.shape == source.shape:  # which the slice vouches for
        is_inside = [extent != DYNAMIC for extent in dest.shape[leading:]]
        return rw.insert(write_op(value, op.dest, indices, is_inside)).results
    if not dims or is_harmless:
        return write_all(rw, value, op.dest, indices, bool(dims)).results
    return insert_masked(rw, write_op(value, op.dest, indices), mask_of(rw, type, sizes_of(rw, op.source))).results
