"""Canonical forms of the vector ops that rearrange elements."""

from __future__ import annotations

import math
from collections.abc import Sequence

from gpuopt.dialects import arith, vector
from gpuopt.dialects.vector.kinds import POISON_INDEX, UNIT_DIM, as_vector, dims_of, rank_of
from gpuopt.dialects.vector.known import (
    LARGE_CONSTANT,
    broadcast_input,
    dense,
    keeps_order,
    linear,
    overwritten,
    positions,
    row_starts,
    splat_scalar,
)
from gpuopt.dialects.vector.maps import inverse, permuted
from gpuopt.dialects.vector.ops.elements import why_not_broadcastable
from gpuopt.ir import Op, Rewriter, Rules, Value, VectorType
from gpuopt.ir.builtin.types import vector_shape, vector_size

patterns = Rules()


def _broadcast(source: Value | None, op: Op) -> Op | None:
    """A broadcast of `source` that has the type of `op`, if there can be one."""
    out = op.results[0].type
    if source is None or not isinstance(out, VectorType) or why_not_broadcastable(source.type, out):
        return None
    return vector.Broadcast(source, out)


@patterns.on(vector.Broadcast)
def broadcast_twice(op: vector.Broadcast, rw: Rewriter) -> Op | None:
    return _broadcast(op.source.op.source, op) if isinstance(op.source.op, vector.Broadcast) else None


@patterns.on(vector.Shuffle, vector.ExtractStridedSlice, vector.Transpose, vector.ShapeCast)
def rearrange_splat(op: Op, rw: Rewriter) -> Op | None:
    scalars = {splat_scalar(each) for each in op.operands}
    return _broadcast(scalars.pop(), op) if len(scalars) == 1 else None


@patterns.on(vector.Extract)
def extract_from_broadcast(op: vector.Extract, rw: Rewriter) -> Op | None:
    return _broadcast(broadcast_input(op.source.op), op)


@patterns.on(vector.Extract)
def extract_from_mask(op: vector.Extract, rw: Rewriter) -> Op | None:
    mask, out = op.source.op, op.out.type
    if not isinstance(mask, vector.CreateMask) or rank_of(out) + len(op.static_position) != len(mask.sizes):
        return None
    is_empty = any(size.const is not None and size.const <= 0 for size in mask.sizes)
    is_known = True
    for at, size, extent in zip(op.position, mask.sizes, vector_shape(mask.out.type), strict=False):
        if size.const is not None and isinstance(at, int):
            is_empty |= at >= size.const
        elif size.const is None or size.const < extent:
            is_known = False
    if not rank_of(out) or not (is_empty or is_known):
        return None
    return arith.constant(0, out) if is_empty else vector.CreateMask(mask.sizes[len(op.static_position) :], out)


@patterns.on(vector.Extract)
def extract_row(op: vector.Extract, rw: Rewriter) -> Op | None:
    maker, out = op.source.op, op.out.type
    if not isinstance(out, VectorType):
        return None
    source = as_vector(op.source.type)
    if isinstance(maker, vector.ShapeCast) and source.size == out.size:
        return vector.ShapeCast(maker.source, out) if sum(source.scalable) == sum(out.scalable) else None
    if isinstance(maker, vector.FromElements) and not op.dynamic_position and POISON_INDEX not in op.static_position:
        first = linear(op.static_position, vector_shape(op.source.type))
        return vector.FromElements(maker.operands[first : first + out.size], out)
    return None


@patterns.on(vector.Insert)
def insert_all(op: vector.Insert, rw: Rewriter) -> Op | None:
    part, depth = op.value_to_store, len(op.static_position)
    if rank_of(part.type) and set(dims_of(op.out.type)[:depth]) <= {UNIT_DIM}:
        return _broadcast(part, op)
    scalar = splat_scalar(part) if rank_of(part.type) else None
    return _broadcast(scalar, op) if scalar is splat_scalar(op.dest) else None


@patterns.on(vector.Insert)
def inserts_to_elements(op: vector.Insert, rw: Rewriter) -> Op | None:
    """The last of a chain of inserts that leaves nothing of the first vector."""
    out = as_vector(op.out.type)
    if out.is_scalable or any(isinstance(user, vector.Insert) and user.dest is op.out for user in op.out.users):
        return None
    chain: list[tuple[int, Value]] = []
    covered: set[int] = set()
    link: Op | None = op
    while isinstance(link, vector.Insert) and len(covered) < out.size:
        if link.dynamic_position or POISON_INDEX in link.static_position or (chain and link.out.use_count != 1):
            return None
        if not link.fits:
            return None
        first, part = linear(link.static_position, out.shape), link.value_to_store
        chain.append((first, part))
        covered.update(range(first, first + vector_size(part.type)))
        link = link.dest.op
    if len(covered) < out.size:
        return None
    elements: dict[int, Value] = {}
    for first, part in reversed(chain):
        scalars = rw.insert(vector.ToElements(part)).results if rank_of(part.type) else [part]
        elements.update(enumerate(scalars, first))
    return vector.FromElements([elements[at] for at in range(out.size)], out)


@patterns.on(vector.Shuffle)
def simple_shuffle(op: vector.Shuffle, rw: Rewriter) -> Op | None:
    half, mask = as_vector(op.v1.type), list(op.mask)
    is_double = rank_of(op.out.type) == 1 and half is op.v2.type and len(mask) == 2 * half.size
    if is_double and mask == [at + side for at in range(half.size) for side in (0, half.size)]:
        return vector.Interleave(op.v1, op.v2)
    return _broadcast(op.v2 if mask[0] else op.v1, op) if not half.rank and len(mask) == 1 else None


@patterns.on(vector.InsertStridedSlice)
def insert_known_slice(op: vector.InsertStridedSlice, rw: Rewriter) -> Op | Value | None:
    part, out = op.value_to_store, as_vector(op.out.type)
    if (scalar := splat_scalar(part)) and scalar is splat_scalar(op.dest):
        return op.dest
    slice = part.op
    if isinstance(slice, vector.ExtractStridedSlice) and slice.source is op.dest and slice.offsets == op.offsets:
        return op.dest
    old, new = dense(op.dest), dense(part)
    if old is None or new is None or out.is_scalable or (out.size > LARGE_CONSTANT and op.dest.use_count != 1):
        return None
    sizes = (1,) * (out.rank - new.type.rank) + new.type.shape
    return arith.Constant(overwritten(old, row_starts(op.offsets, sizes, out.shape), new))


@patterns.on(vector.ExtractStridedSlice)
def slice_of_mask(op: vector.ExtractStridedSlice, rw: Rewriter) -> Op | None:
    mask = op.source.op
    if not isinstance(mask, vector.CreateMask):
        return None
    pairs = zip(mask.sizes, op.offsets, strict=False)
    sizes = [rw(arith.SubI(size, rw(arith.index_constant(offset)))) for size, offset in pairs]
    return vector.CreateMask([*sizes, *mask.sizes[len(sizes) :]], op.out.type)


@patterns.on(vector.ExtractStridedSlice)
def slice_of_broadcast(op: vector.ExtractStridedSlice, rw: Rewriter) -> Op | None:
    if not isinstance(op.source.op, vector.Broadcast):
        return None
    source, out = op.source.op.source, as_vector(op.out.type)
    shape = vector_shape(source.type)
    added = out.rank - len(shape)
    sizes = [min(have, want) for have, want in zip(shape, out.shape[added:], strict=True)]
    if tuple(sizes) != shape:
        offsets = (*op.offsets, *[0] * out.rank)[added:]
        starts = [0 if size == 1 else offset for offset, size in zip(offsets, shape, strict=False)]
        source = rw(vector.ExtractStridedSlice.at(source, starts, sizes))
    return vector.Broadcast(source, out)


@patterns.on(vector.ExtractStridedSlice)
def slice_to_extract(op: vector.ExtractStridedSlice, rw: Rewriter) -> Op | None:
    """A slice that is whole rows at one position."""
    source, sizes = as_vector(op.source.type), op.sizes
    depth = len(sizes)
    while depth and sizes[depth - 1] == source.shape[depth - 1]:
        depth -= 1
    if source.is_scalable or not 0 < depth < source.rank or any(size != 1 for size in sizes[:depth]):
        return None
    while depth < len(sizes) - 1 and sizes[depth] == 1:
        depth += 1
    return vector.ShapeCast(rw(vector.Extract.at(op.source, *op.offsets[:depth])), op.out.type)


@patterns.on(vector.ShapeCast)
def drop_trailing_units_of_mask(op: vector.ShapeCast, rw: Rewriter) -> Op | None:
    mask, dims, kept = op.source.op, dims_of(op.source.type), dims_of(op.out.type)
    rank = len(kept)
    if not rank or dims[:rank] != kept or set(dims[rank:]) != {UNIT_DIM}:
        return None
    if isinstance(mask, vector.CreateMask) and all(size.const == 1 for size in mask.sizes[rank:]):
        return vector.CreateMask(mask.sizes[:rank], op.out.type)
    if isinstance(mask, vector.ConstantMask) and all(mask.mask_dim_sizes):
        return vector.ConstantMask(mask.mask_dim_sizes[:rank], op.out.type)
    return None


@patterns.on(vector.ShapeCast)
def reshape_broadcast(op: vector.ShapeCast, rw: Rewriter) -> Op | None:
    """Whole copies of a vector, end to end, are the same in any shape that ends like that vector."""
    if not isinstance(op.source.op, vector.Broadcast):
        return None
    source = op.source.op.source
    core = dims_of(source.type)
    while core and core[0] == UNIT_DIM:
        core.pop(0)
    if any(dims[len(dims) - len(core) :] != core for dims in map(dims_of, (op.source.type, op.out.type))):
        return None
    return _broadcast(source, op)


@patterns.on(vector.Transpose)
def transpose_made_vector(op: vector.Transpose, rw: Rewriter) -> Op | None:
    out, permutation = as_vector(op.out.type), op.permutation
    match op.vector.op:
        case vector.ShapeCast(source) if keeps_order(op):
            return vector.ShapeCast(source, out)
        case vector.CreateMask(sizes) if permutation:
            return vector.CreateMask(permuted(sizes, permutation), out)
        case vector.ConstantMask(sizes) if permutation:
            return vector.ConstantMask(permuted(sizes, permutation), out)
        case vector.FromElements(elements):
            shape, back = vector_shape(op.vector.type), inverse(permutation)
            order = [linear(permuted(position, back), shape) for position in positions(out.shape)]
            return vector.FromElements(permuted(elements, order), out)
        case vector.Broadcast(source):
            dims = [UNIT_DIM] * (out.rank - rank_of(source.type)) + dims_of(source.type)
            stay = [at for at, dim in enumerate(dims) if dim != UNIT_DIM]
            is_local = all(permutation[at] == at and set(permutation[:at]) == set(range(at)) for at in stay)
            return _broadcast(source, op) if is_local else None
    return None


@patterns.on(vector.ToElements)
def elements_of_broadcast(op: vector.ToElements, rw: Rewriter) -> Sequence[Value] | None:
    maker = op.source.op
    if not isinstance(maker, vector.Broadcast) or not isinstance(type := maker.source.type, VectorType):
        return None
    elements = rw.insert(vector.ToElements(maker.source)).results
    shape = vector_shape(op.source.type)
    added = len(shape) - type.rank
    return [
        elements[linear([at % size for at, size in zip(position[added:], type.shape, strict=True)], type.shape)]
        for position in positions(shape)
    ]


@patterns.on(vector.FromElements)
def elements_of_one_vector(op: vector.FromElements, rw: Rewriter) -> Op | None:
    """All the same value, or all the elements of one row in their order."""
    if len(set(op.operands)) == 1:
        return vector.Broadcast(op.operands[0], op.out.type)
    extracts = [each.op for each in op.operands if isinstance(each.op, vector.Extract) and not each.op.dynamic_position]
    if len(extracts) != len(op.operands) or len({each.source for each in extracts}) != 1:
        return None
    source, first = extracts[0].source, extracts[0].static_position
    type = as_vector(source.type)
    depths = [depth for depth in range(type.rank) if math.prod(type.shape[depth:]) == len(extracts)]
    if not depths or type.is_scalable:
        return None
    row, row_shape = first[: depths[-1]], type.shape[depths[-1] :]
    if [each.static_position for each in extracts] != [(*row, *position) for position in positions(row_shape)]:
        return None
    return vector.ShapeCast(rw.fold(vector.Extract.at(source, *row)), op.out.type)
