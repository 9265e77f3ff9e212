"""Folds of `vector.extract` and `vector.insert`. Most look through the op that made the vector."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import ub, vector
from gpuopt.dialects.vector.insert_chains import skip_other_inserts
from gpuopt.dialects.vector.kinds import POISON_INDEX, as_vector, dims_of, rank_of
from gpuopt.dialects.vector.known import (
    LARGE_CONSTANT,
    broadcast_input,
    dense,
    is_poison,
    linear,
    overwritten,
    position_in_input,
)
from gpuopt.dialects.vector.maps import inverse, permuted
from gpuopt.interfaces.views import Index, known
from gpuopt.ir import Attribute, DenseAttr, FloatAttr, Folds, IntegerAttr, Op, Value, VectorType
from gpuopt.ir.builtin.types import row_major_strides, vector_shape

folds = Folds()


def _take_in_constants(op: vector.Extract | vector.Insert, shape: tuple[int, ...]) -> bool:
    """Make numbers of the constant values in the position, if they are in bounds."""
    if not op.dynamic_position:
        return False
    position = op.position
    for dim, number in enumerate(map(known, op.position)):
        if number is not None and POISON_INDEX <= number < shape[dim]:
            position[dim] = number
    if position == op.position:
        return False
    op.position = position
    return True


def _redirect(op: vector.Extract, source: Value, position: Sequence[Index]) -> Op:
    op.source, op.position = source, position
    return op


@folds.on(vector.Extract)
def extract(op: vector.Extract) -> Value | Attribute | Op | None:
    source = op.source
    if not op.static_position and source.type is op.out.type:
        return source
    if is_poison(source):
        return ub.POISON
    changed = _take_in_constants(op, vector_shape(source.type))
    if POISON_INDEX in op.static_position:
        return ub.POISON
    if _drops_dimensions(op) and (found := _from_constant(op) or _from_broadcast(op) or _from_static_place(op)):
        return found
    return op if changed else None


def _from_constant(op: vector.Extract) -> Attribute | None:
    attr, out = dense(op.source), op.out.type
    if attr is None or (op.dynamic_position and not attr.is_splat):
        return None
    start = 0 if attr.is_splat else linear(op.static_position, attr.type.shape)
    if isinstance(out, VectorType):
        return DenseAttr(out, attr.bytes_of(start, 1 if attr.is_splat else out.size))
    return DenseAttr(attr.type, attr.bytes_of(start, 1)).splat


def _from_broadcast(op: vector.Extract) -> Value | Op | None:
    input = broadcast_input(op.source.op)
    if input is None or input.type is op.out.type:
        return input
    have, want = dims_of(input.type), dims_of(op.out.type)
    if len(want) > len(have) or have[len(have) - len(want) :] != want:
        return None
    return _redirect(op, input, position_in_input(input, op))


def _from_static_place(op: vector.Extract) -> Value | Op | None:
    if op.dynamic_position:
        return None
    position = op.static_position
    match op.source.op:
        case vector.Extract() as outer if not outer.dynamic_position and _drops_dimensions(outer):
            source = op.source
            while isinstance(link := source.op, vector.Extract) and not link.dynamic_position:
                source, position = link.source, (*link.static_position, *position)
            return _redirect(op, source, position)
        case vector.Insert() | vector.Transpose():
            return _through_inserts(op)
        case vector.Shuffle(v1, v2, mask) if rank_of(v1.type) == 1:
            pick, size = mask[position[0]], vector_shape(v1.type)[0]
            return _redirect(op, v1, [pick]) if pick < size else _redirect(op, v2, [pick - size])
        case vector.ShapeCast(source):
            return _through_shape_cast(op, source)
        case vector.ExtractStridedSlice() as slice:
            return _through_slice(op, slice)
        case vector.InsertStridedSlice():
            return _through_slice_inserts(op)
        case vector.FromElements(elements) if not rank_of(op.out.type):
            return elements[linear(position, vector_shape(op.source.type))]
    return None


def _drops_dimensions(op: vector.Extract) -> bool:
    """False for the odd form that yields an element as a vector of one."""
    return rank_of(op.out.type) + len(op.static_position) == rank_of(op.source.type)


def _through_inserts(op: vector.Extract) -> Value | Op | None:
    """Follow a place back through transposes and inserts. Dimensions that are taken whole are marked -1, -2..."""
    source = op.source
    whole = [-1 - dim for dim in range(rank_of(op.out.type))]
    place = [*op.static_position, *whole]
    seen: set[Op] = set()
    while isinstance(link := source.op, (vector.Insert, vector.Transpose)):
        if link in seen:
            return None  # a ring, as a graph region may hold
        seen.add(link)
        if isinstance(link, vector.Transpose):
            source, place = link.vector, permuted(place, inverse(link.permutation))
            continue
        if not link.fits:
            return None
        written = list(link.static_position)
        if place[: len(written)] == written and POISON_INDEX not in written:
            source, place = link.value_to_store, place[len(written) :]
            if place == whole:
                return source
            break
        if all(at < 0 or each < 0 or at == each for at, each in zip(place, written, strict=False)):
            return None
        source = skip_other_inserts(link, place)
    depth = len(place) - len(whole)
    return _redirect(op, source, place[:depth]) if source is not op.source and place[depth:] == whole else None


def _through_shape_cast(op: vector.Extract, source: Value) -> Op | None:
    dims, row = dims_of(source.type), dims_of(op.out.type)
    depth = len(dims) - len(row)
    if depth < 0 or dims[depth:] != row:
        return None
    number = linear(op.static_position, vector_shape(op.source.type)[: len(op.static_position)])
    shape = vector_shape(source.type)[:depth]
    position = [number // stride % size for size, stride in zip(shape, row_major_strides(shape), strict=True)]
    return _redirect(op, source, position)


def _through_slice(op: vector.Extract, slice: vector.ExtractStridedSlice) -> Op | None:
    depth = len(op.static_position)
    if vector_shape(slice.out.type)[depth:] != vector_shape(slice.source.type)[depth:]:
        return None
    offsets = (*slice.offsets, *[0] * depth)
    return _redirect(op, slice.source, [at + by for at, by in zip(op.static_position, offsets, strict=False)])


def _through_slice_inserts(op: vector.Extract) -> Op | None:
    link, row = op.source.op, vector_shape(op.out.type)
    while isinstance(link, vector.InsertStridedSlice):
        part = vector_shape(link.value_to_store.type)
        if len(row) > len(part):
            return None
        extra = len(link.offsets) - len(part)
        inside = [at - offset for at, offset in zip(op.static_position, link.offsets, strict=False)]
        if all(0 <= at < size for at, size in zip(inside, (1,) * extra + part, strict=False)):
            return _redirect(op, link.value_to_store, inside[extra:]) if part[len(part) - len(row) :] == row else None
        link = link.dest.op
    return None


@folds.on(vector.Insert)
def insert(op: vector.Insert) -> Value | Attribute | Op | None:
    if not op.static_position and op.value_to_store.type is op.out.type:
        return op.value_to_store
    changed = _take_in_constants(op, vector_shape(op.out.type))
    earlier = op.dest.op
    if isinstance(earlier, vector.Insert) and earlier.position == op.position:
        op.dest = earlier.dest
        return op
    if POISON_INDEX in op.static_position:
        return ub.POISON
    return _into_constant(op) or (op if changed else None)


def _into_constant(op: vector.Insert) -> Attribute | None:
    dest, stored, type = dense(op.dest), op.value_to_store.const_attr, as_vector(op.out.type)
    if dest is None or op.dynamic_position or type.is_scalable or not op.fits:
        return None
    if type.size > LARGE_CONSTANT and op.out.use_count != 1:
        return None
    if isinstance(stored, (IntegerAttr, FloatAttr)):
        stored = DenseAttr.of(VectorType((), type.element), [stored])
    if not isinstance(stored, DenseAttr):
        return None
    return overwritten(dest, [linear(op.static_position, type.shape)], stored)
