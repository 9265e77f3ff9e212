"""Folds of the vector ops that rearrange elements or make masks."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import ub, vector
from gpuopt.dialects.vector.kinds import POISON_INDEX, as_vector, rank_of
from gpuopt.dialects.vector.known import dense, is_poison, keeps_order, row_starts, splat_scalar, uniform_mask
from gpuopt.dialects.vector.ops.elements import why_not_broadcastable
from gpuopt.ir import Attribute, DenseAttr, FloatAttr, Folds, IntegerAttr, IntegerType, Op, Type, Value, f16, f32
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.ir.folding import materialize_constant

folds = Folds()

Outcome = Value | Attribute | Op | None


def materialize(value: Attribute, type: Type) -> Op | None:
    return materialize_constant("arith", value, type)


def _same_everywhere(source: Value, type: Type) -> Attribute | None:
    """What any arrangement of a splat's, or of poison's, elements is."""
    attr = source.const_attr
    if isinstance(attr, DenseAttr) and attr.is_splat:
        return DenseAttr(as_vector(type), attr.data)
    return attr if attr is ub.POISON else None


@folds.on(vector.Broadcast, vector.ShapeCast, vector.BitCast, vector.ExtractStridedSlice, vector.InsertStridedSlice)
def same_type(op: Op) -> Value | None:
    return op.operands[0] if op.operands[0].type is op.results[0].type else None


@folds.on(vector.Broadcast)
def broadcast(op: vector.Broadcast) -> Outcome:
    source, out = op.source, as_vector(op.out.type)
    if isinstance(cast := source.op, vector.ShapeCast) and not why_not_broadcastable(cast.source.type, out):
        trailing = zip(vector_shape(cast.source.type)[::-1], vector_shape(source.type)[::-1], strict=False)
        if all(before == after for before, after in trailing):
            op.source = cast.source
            return op
    attr = source.const_attr
    if isinstance(attr, (IntegerAttr, FloatAttr)):
        return DenseAttr.of(out, [attr]) if attr.type is out.element else None
    return _same_everywhere(source, out)


@folds.on(vector.Shuffle)
def shuffle(op: vector.Shuffle) -> Outcome:
    inputs, mask = (op.v1, op.v2), list(op.mask)
    if not rank_of(op.v1.type):
        return None
    half = vector_shape(op.v1.type)[0]
    if mask == list(range(half)):
        return op.v1
    if mask == list(range(half, half + vector_shape(op.v2.type)[0])):
        return op.v2
    if all(map(is_poison, inputs)):
        return ub.POISON
    if rank_of(op.v1.type) != 1 or not all(is_poison(each) or dense(each) for each in inputs):
        return None
    # Poison may be anything, and is taken to be the first element that is known.
    attrs = [dense(each) for each in inputs]
    filler = next(filter(None, attrs)).bytes_of(0, 1)

    def element(at: int) -> bytes:
        attr, position = (attrs[0], at) if at < half else (attrs[1], at - half)
        return attr.bytes_of(position, 1) if attr and at != POISON_INDEX else filler

    return DenseAttr(as_vector(op.out.type), b"".join(map(element, mask)))


@folds.on(vector.ShapeCast)
def shape_cast(op: vector.ShapeCast) -> Outcome:
    match op.source.op:
        case vector.ShapeCast(source):
            op.source = source
            return op
        case vector.Transpose(source) as transpose if keeps_order(transpose):
            op.source = source
            return op
        case vector.Broadcast(source) if source.type is op.out.type:
            return source
    attr = dense(op.source)
    return DenseAttr(as_vector(op.out.type), attr.data) if attr else _same_everywhere(op.source, op.out.type)


@folds.on(vector.Transpose)
def transpose(op: vector.Transpose) -> Outcome:
    if constant := _same_everywhere(op.vector, op.out.type):
        return constant
    return op.vector if op.vector.type is op.out.type and keeps_order(op) else None


@folds.on(vector.BitCast)
def bitcast(op: vector.BitCast) -> Outcome:
    out = as_vector(op.out.type)
    if isinstance(inner := op.source.op, vector.BitCast):
        if inner.source.type is out:
            return inner.source
        op.source = inner.source
        return op
    attr = dense(op.source)
    if attr is None or not attr.is_splat:
        return None
    match attr.type.element, out.element:
        case (IntegerType(narrow), IntegerType(wide)) if 0 < narrow < wide and wide % narrow == 0:
            pass
        case elements if elements == (f16, f32):
            narrow, wide = 16, 32
        case _:
            return None
    part = attr.stored[0] & ((1 << narrow) - 1)
    return DenseAttr.of_bits(out, [sum([part << shift for shift in range(0, wide, narrow)])])


@folds.on(vector.ExtractStridedSlice)
def extract_slice(op: vector.ExtractStridedSlice) -> Outcome:
    out = as_vector(op.out.type)
    offsets = [*op.offsets, *[0] * (out.rank - len(op.offsets))]
    link = op.source.op
    while isinstance(link, vector.InsertStridedSlice) and rank_of(link.value_to_store.type) == out.rank:
        inside = [at - start for at, start in zip(offsets, link.offsets, strict=True)]
        spans = list(zip(inside, out.shape, vector_shape(link.value_to_store.type), strict=True))
        if all(0 <= at <= room - size for at, size, room in spans):
            op.source, op.offsets = link.value_to_store, inside[: len(op.offsets)]
            return op
        link = link.dest.op if any(at >= room or at + size <= 0 for at, size, room in spans) else None
    attr = dense(op.source)
    if attr is None or attr.is_splat:
        return attr and DenseAttr(out, attr.data)
    starts = row_starts(offsets, out.shape, attr.type.shape)
    return DenseAttr(out, b"".join([attr.bytes_of(start, out.shape[-1]) for start in starts]))


@folds.on(vector.ToElements)
def to_elements(op: vector.ToElements) -> Sequence[Value] | None:
    if isinstance(op.source.op, vector.FromElements):
        return list(op.source.op.elements)
    scalar = splat_scalar(op.source)
    return [scalar] * len(op.results) if scalar else None


@folds.on(vector.FromElements)
def from_elements(op: vector.FromElements) -> Outcome:
    maker, out = op.operands[0].op, as_vector(op.out.type)
    if isinstance(maker, vector.ToElements) and maker.source.type is out and list(maker.results) == op.operands:
        return maker.source
    attrs = [each.const_attr for each in op.operands]
    return DenseAttr.of(out, attrs) if all(isinstance(each, (IntegerAttr, FloatAttr)) for each in attrs) else None


@folds.on(vector.MultiDimReduction)
def reduce_nothing(op: vector.MultiDimReduction) -> Value | None:
    return op.source if rank_of(op.source.type) == 1 and 0 not in op.reduction_dims else None


@folds.on(vector.ConstantMask)
def constant_mask(op: vector.ConstantMask) -> Attribute | None:
    lanes = uniform_mask(op.out)
    return None if lanes is None else DenseAttr.of(as_vector(op.out.type), [lanes])


@folds.on(vector.Mask)
def mask(op: vector.Mask) -> Sequence[Value] | None:
    masked, terminator = op.masked, op.mask_region.entry.ops[-1]
    if masked is None:
        return list(terminator.operands) if op.results and op.passthru is None else None
    if not uniform_mask(op.mask):
        return None
    masked.move_before(op)
    return masked.results
