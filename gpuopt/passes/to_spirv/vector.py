"""One-dimensional vectors in SPIR-V. A vector of one element is a scalar there."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce

from gpuopt.dialects import spirv, vector
from gpuopt.ir import Decline, FloatType, Op, Rules, Type, Value, VectorType, element_of
from gpuopt.ir.builtin.types import vector_size
from gpuopt.passes.to_spirv.arith import float_extreme
from gpuopt.passes.to_spirv.lowering import Lowering, is_bool
from gpuopt.passes.to_spirv.memref import Element, access

rules = Rules()


def _lane(rw: Lowering, value: Value, position: int) -> Value:
    return rw(spirv.CompositeExtract.of(value, position)) if isinstance(value.type, VectorType) else value


def _lanes(rw: Lowering, value: Value) -> list[Value]:
    return [_lane(rw, value, position) for position in range(vector_size(value.type))]


def _of_lanes(rw: Lowering, lanes: Sequence[Value], type: Type) -> Value:
    return rw(spirv.CompositeConstruct(lanes, type)) if isinstance(type, VectorType) else lanes[0]


def _shuffle(rw: Lowering, first: Value, second: Value, picks: Iterable[int], type: Type) -> Value:
    """Lanes of two vectors, numbered through both. -1 picks any value."""
    if all(isinstance(each, VectorType) for each in (first.type, second.type, type)):
        return rw(spirv.VectorShuffle(first, second, list(picks), type))
    split = vector_size(first.type)
    lanes = [_lane(rw, first, max(pick, 0)) if pick < split else _lane(rw, second, pick - split) for pick in picks]
    return _of_lanes(rw, lanes, type)


@rules.on(vector.Broadcast)
def broadcast(op: Op, new: Op, rw: Lowering) -> Value:
    (source,), type = new.operands, rw.types(op.result.type)
    return source if source.type is type else _of_lanes(rw, [source] * vector_size(type), type)


@rules.on(vector.FromElements)
def from_elements(op: Op, new: Op, rw: Lowering) -> Value:
    return _of_lanes(rw, new.operands, rw.types(op.result.type))


@rules.on(vector.ToElements)
def to_elements(op: Op, new: Op, rw: Lowering) -> None:
    for position, lane in enumerate(op.results):
        if lane.is_used:
            rw.replace_value(lane, _lane(rw, new.operands[0], position))
    rw.erase(op)


@rules.on(vector.Step)
def step(op: Op, new: Op, rw: Lowering) -> Value:
    type = rw.types(op.result.type)
    return _of_lanes(rw, [rw.constant(lane, rw.types.index) for lane in range(vector_size(type))], type)


def _defined(rw: Lowering, position: Value, length: int) -> Value:
    """A position of -1 gives poison in the vector dialect, but is undefined behaviour in SPIR-V."""
    if length.bit_count() == 1:
        return rw(spirv.BitwiseAnd(position, rw.constant(length - 1, position.type)))
    is_poison = rw(spirv.IEqual(position, rw.constant(-1, position.type)))
    return rw(spirv.Select(is_poison, rw.constant(0, position.type), position))


@rules.on(vector.Extract)
def extract(op: vector.Extract, new: vector.Extract, rw: Lowering) -> Value:
    source = new.source
    if not isinstance(source.type, VectorType) or not new.position:
        return source
    if isinstance(position := new.position[0], int):
        return _lane(rw, source, max(position, 0))
    return rw(spirv.VectorExtractDynamic(source, _defined(rw, position, source.type.size)))


@rules.on(vector.Insert)
def insert(op: vector.Insert, new: vector.Insert, rw: Lowering) -> Value:
    value, whole = new.value_to_store, new.dest
    if value.type is whole.type:
        return value
    if isinstance(position := new.position[0], int):
        return rw(spirv.CompositeInsert(value, whole, [max(position, 0)]))
    return rw(spirv.VectorInsertDynamic(whole, value, _defined(rw, position, vector_size(whole.type))))


@rules.on(vector.Shuffle)
def shuffle(op: vector.Shuffle, new: vector.Shuffle, rw: Lowering) -> Value:
    return _shuffle(rw, new.v1, new.v2, op.mask, rw.types(op.out.type))


@rules.on(vector.ExtractStridedSlice)
def extract_slice(op: vector.ExtractStridedSlice, new: vector.ExtractStridedSlice, rw: Lowering) -> Value:
    type, start = rw.types(op.out.type), sum(op.offsets)
    return _shuffle(rw, new.source, new.source, range(start, start + vector_size(type)), type)


@rules.on(vector.InsertStridedSlice)
def insert_slice(op: vector.InsertStridedSlice, new: vector.InsertStridedSlice, rw: Lowering) -> Value:
    part, whole, start = new.value_to_store, new.dest, sum(op.offsets)
    if part.type is whole.type:
        return part
    if not isinstance(part.type, VectorType):
        return rw(spirv.CompositeInsert(part, whole, [start]))
    length = vector_size(whole.type)
    picks = list(range(length))
    picks[start : start + part.type.size] = range(length, length + part.type.size)
    return _shuffle(rw, whole, part, picks, whole.type)


@rules.on(vector.Interleave)
def interleave(op: vector.Interleave, new: vector.Interleave, rw: Lowering) -> Value:
    length = vector_size(new.lhs.type)
    picks = [lane + side for lane in range(length) for side in (0, length)]
    return _shuffle(rw, new.lhs, new.rhs, picks, rw.types(op.out.type))


@rules.on(vector.Deinterleave)
def deinterleave(op: vector.Deinterleave, new: vector.Deinterleave, rw: Lowering) -> list[Value]:
    type, source = rw.types(op.results[0].type), new.source
    return [_shuffle(rw, source, source, range(start, vector_size(source.type), 2), type) for start in range(2)]


@rules.on(vector.ShapeCast, vector.BitCast)
def cast(op: Op, new: Op, rw: Lowering) -> Value:
    (source,), type = new.operands, rw.types(op.result.type)
    if isinstance(op, vector.BitCast):
        rw.require_native(op.source.type)
        rw.require_native(op.result.type)
    return source if source.type is type else rw(spirv.Bitcast(source, type))


@rules.on(vector.FMA)
def fused_multiply_add(op: Op, new: Op, rw: Lowering) -> Value:
    return rw.library("Fma", "fma", *new.operands)


_INTEGER_COMBINERS = {"add": "IAdd", "mul": "IMul", "and": "BitwiseAnd", "or": "BitwiseOr", "xor": "BitwiseXor"}
_BOOL_COMBINERS = {"and": "LogicalAnd", "or": "LogicalOr", "xor": "LogicalNotEqual"}


@rules.on(vector.Reduction)
def reduction(op: vector.Reduction, new: vector.Reduction, rw: Lowering) -> Value:
    kind, source, type = op.kind, new.vector, rw.types(op.out.type)
    if is_bool(source) and kind not in _BOOL_COMBINERS:
        raise Decline(f"SPIR-V has no '{kind}' of booleans")
    if kind == "add" and isinstance(type, FloatType) and isinstance(source.type, VectorType):
        total = rw(spirv.Dot(source, rw.constant(1, source.type)))
        return rw(spirv.FAdd(new.acc, total)) if new.acc else total

    def combine(a: Value, b: Value) -> Value:
        if kind[:3] in ("min", "max"):
            if isinstance(type, FloatType):
                return float_extreme(rw, kind, [a, b], may_be_nan="nnan" not in op.fastmath)
            which, sign = kind[:3], kind[3]
            a, b = (rw.extended(each, op.out.type, sign == "s") for each in (a, b))
            return rw.library(sign.upper() + which.capitalize(), f"{sign}_{which}", a, b)
        if isinstance(type, FloatType):
            return rw.emit(f"F{kind.capitalize()}", [a, b])
        return rw.emit((_BOOL_COMBINERS if is_bool(source) else _INTEGER_COMBINERS)[kind], [a, b])

    return reduce(combine, _lanes(rw, source) + ([new.acc] if new.acc else []))


def _places(op: vector.Load | vector.Store, new: vector.Load | vector.Store, type: Type, rw: Lowering) -> list[Value]:
    """A pointer to the whole vector, or where pointers cannot be cast, one to each lane."""
    element = Element(rw, op.base, new.base, new.indices)
    element.require_whole()
    if element.word not in (type, element_of(type)):
        raise Decline(f"the target environment cannot keep '{type}' in {element.storage} memory")
    if element.word is type:
        return [element.pointer()]
    if rw.types.is_opencl:
        return [rw(spirv.Bitcast(element.pointer(), spirv.PointerType(type, element.storage)))]
    first = element.position()
    return [element.word_at(rw.fold(spirv.IAdd(first, rw.constant(n, first.type)))) for n in range(vector_size(type))]


@rules.on(vector.Load)
def load(op: vector.Load, new: vector.Load, rw: Lowering) -> Value:
    type = rw.types(op.out.type)
    places = _places(op, new, type, rw)
    flags = access(op.alignment if len(places) == 1 else None)
    parts = [rw(spirv.Load(place, spirv.pointer_of(place).pointee, *flags)) for place in places]
    return parts[0] if len(parts) == 1 else _of_lanes(rw, parts, type)


@rules.on(vector.Store)
def store(op: vector.Store, new: vector.Store, rw: Lowering) -> Sequence[Value]:
    value = new.value_to_store
    places = _places(op, new, value.type, rw)
    flags = access(op.alignment if len(places) == 1 else None)
    for place, part in zip(places, [value] if len(places) == 1 else _lanes(rw, value), strict=True):
        rw.insert(spirv.Store(place, part, *flags))
    return ()
