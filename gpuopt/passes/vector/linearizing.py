"""The pass that gives every vector one dimension."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod

from gpuopt.dialects import arith, scf, ub, vector
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.ir import (
    ELEMENTWISE,
    Builder,
    DenseAttr,
    MemRefType,
    Op,
    Rewriter,
    Rules,
    Type,
    Value,
    VectorType,
    element_of,
    index,
)
from gpuopt.ir.builtin.types import row_major_strides, vector_shape
from gpuopt.passes.vector.reshapes import transpose_patterns
from gpuopt.passes.vector.unrolling import broadcast_patterns, gather_patterns
from gpuopt.rewrite.conversion import Converter, Target, TypeConverter, convert, retype
from gpuopt.rewrite.greedy import apply_greedily

_rules, _row_patterns, _lane_patterns = Rules(), Rules(), Rules()


def _shape(value: Value) -> tuple[int, ...]:
    return vector_shape(value.type)


def _holds_vectors(op: vector.Load | vector.Store) -> bool:
    return isinstance(op.base.type, MemRefType) and isinstance(op.base.type.element, VectorType)


def _shifted(b: Builder, indices: Sequence[Value], offsets: Sequence[int]) -> list[Value]:
    pairs = zip(indices, [*[0] * (len(indices) - len(offsets)), *offsets], strict=True)
    return [b(arith.AddI(at, b(arith.index_constant(offset)))) if offset else at for at, offset in pairs]


@_row_patterns.on(vector.Load, vector.Store)
def _row_by_row(op: vector.Load | vector.Store, rw: Rewriter) -> Sequence[Value] | None:
    type = (op.out if isinstance(op, vector.Load) else op.operands[0]).type
    if not isinstance(type, VectorType) or type.is_scalable or _holds_vectors(op) or type.size in (1, *type.shape[-1:]):
        return None
    row = VectorType((*[1] * (type.rank - 1), type.shape[-1]), type.element)
    starts = [(*outer, 0) for outer in product(*map(range, type.shape[:-1]))]
    if isinstance(op, vector.Store):
        for start in starts:
            at = _shifted(rw, op.indices, start)
            part = rw.fold(vector.ExtractStridedSlice.at(op.value_to_store, start, row.shape))
            rw.insert(op.create([part, op.base, *at]))
        return ()
    whole = rw(arith.constant(0, type))
    for start in starts:
        part = rw(op.create([op.base, *_shifted(rw, op.indices, start)], [row]))
        whole = rw.fold(vector.InsertStridedSlice.at(part, whole, start))
    return [whole]


@_lane_patterns.on(vector.Gather)
def _lane_by_lane(op: vector.Gather, rw: Rewriter) -> Value | None:
    """Each lane loads if its bit of the mask is set."""
    base, *starts, offsets, mask, gathered = op.operands
    type = op.out.type
    layout = base.type.strides_and_offset if isinstance(base.type, MemRefType) else None
    if not isinstance(type, VectorType) or type.rank != 1 or type.is_scalable or not layout or layout[0][-1:] != (1,):
        return None
    if element_of(offsets.type) is not index:
        offsets = rw.fold(arith.IndexCast(offsets, VectorType(type.shape, index)))
    for lane in range(type.size):
        is_on = rw(vector.Extract.at(mask, lane))
        at = [*starts[:-1], rw.fold(arith.AddI(starts[-1], rw(vector.Extract.at(offsets, lane))))]
        branch = scf.If.build(is_on, [type])
        b = Builder(rw.loc).move_to_end(branch.then_region.entry)
        loaded = b(vector.Extract.at(b(vector.Load.create([base, *at], [VectorType((1,), type.element)])), 0))
        b.insert(scf.Yield([b(vector.Insert.at(loaded, gathered, lane))]))
        b.move_to_end(branch.else_region.entry).insert(scf.Yield([gathered]))
        gathered = insert_whole(rw, branch).result
    return gathered


class _Flat(TypeConverter):
    def convert_once(self, type: Type) -> Type:
        is_nested = isinstance(type, VectorType) and type.rank > 1 and not type.is_scalable
        return VectorType((type.size,), type.element) if isinstance(type, VectorType) and is_nested else type

    def materialize(self, b: Builder, inputs: Sequence[Value], type: Type, original: Type) -> Value:
        return b(vector.ShapeCast(inputs[0], type))


def _positions(shape: Sequence[int], starts: Sequence[int], sizes: Sequence[int]) -> list[int]:
    """Of the elements in a box, in the flat vector. The box spans the dimensions that it does not name."""
    ranges = [range(start, start + size) for start, size in zip(starts, sizes, strict=True)]
    points = product(*ranges, *map(range, shape[len(ranges) :]))
    strides = row_major_strides(tuple(shape))
    return [sum(at * stride for at, stride in zip(point, strides, strict=True)) for point in points]


def _shuffle(first: Value, second: Value, mask: Sequence[int]) -> Op:
    return vector.Shuffle(first, second, mask, VectorType((len(mask),), element_of(first.type)))


def _with_part(whole: Value, part: Value, positions: Sequence[int]) -> Op:
    [size] = _shape(whole)
    taken = {position: size + lane for lane, position in enumerate(positions)}
    return _shuffle(whole, part, [taken.get(lane, lane) for lane in range(size)])


@_rules.on(vector.Extract)
def _extract(op: vector.Extract, new: vector.Extract, rw: Converter) -> Op:
    positions = _positions(_shape(op.source), op.static_position, [1] * len(op.static_position))
    return _shuffle(new.source, new.source, positions) if _shape(op.out) else vector.Extract.at(new.source, *positions)


@_rules.on(vector.Insert)
def _insert(op: vector.Insert, new: vector.Insert, rw: Converter) -> Op:
    part = new.value_to_store
    positions = _positions(_shape(op.dest), op.static_position, [1] * len(op.static_position))
    return _with_part(new.dest, part, positions) if _shape(part) else vector.Insert.at(part, new.dest, *positions)


@_rules.on(vector.ExtractStridedSlice)
def _extract_slice(op: vector.ExtractStridedSlice, new: vector.ExtractStridedSlice, rw: Converter) -> Op:
    return _shuffle(new.source, new.source, _positions(_shape(op.source), op.offsets, op.sizes))


@_rules.on(vector.InsertStridedSlice)
def _insert_slice(op: vector.InsertStridedSlice, new: vector.InsertStridedSlice, rw: Converter) -> Op:
    shape, part = _shape(op.dest), _shape(op.value_to_store)
    sizes = (1,) * (len(shape) - len(part)) + part
    return _with_part(new.dest, new.value_to_store, _positions(shape, op.offsets, sizes))


@_rules.on(vector.Shuffle)
def _shuffle_rows(op: vector.Shuffle, new: Op, rw: Converter) -> Op:
    width = prod(_shape(op.out)[1:])
    lanes = [-1 if row < 0 else row * width + lane for row in op.mask for lane in range(width)]
    return _shuffle(new.operands[0], new.operands[1], lanes)


@_rules.on(vector.CreateMask)
def _mask(op: vector.CreateMask, new: Op, rw: Converter) -> Op:
    """Of one row, which is empty unless the first bound is positive."""
    rows, columns = new.operands
    has_row = rw.fold(arith.CmpI("sgt", rows, rw(arith.index_constant(0))))
    return op.create([rw.fold(arith.AndI(rw.fold(arith.IndexCast(has_row, index)), columns))], [rw.types(op.out.type)])


@_rules.on(arith.Constant)
def _constant(op: arith.Constant, new: Op, rw: Converter) -> Op:
    type = rw.types(op.out.type)
    assert isinstance(op.value, DenseAttr) and isinstance(type, VectorType)
    return arith.Constant(DenseAttr(type, op.value.data))


_rules.on(Op, benefit=0)(retype)


def _can_flatten(op: Op) -> bool:
    match op:
        case vector.Extract() | vector.Insert():
            part = op.result if isinstance(op, vector.Extract) else op.operands[0]
            has_rank_0 = isinstance(part.type, VectorType) and not part.type.shape
            return min(op.static_position, default=0) >= 0 and not has_rank_0
        case vector.Load() | vector.Store():
            return prod(_shape(op.results[0] if op.results else op.operands[0])[:-1]) == 1 and not _holds_vectors(op)
        case vector.CreateMask():
            return _shape(op.out)[:-1] == (1,)
        case vector.Broadcast():
            return not _shape(op.operands[0])
        case arith.Constant():
            return isinstance(op.value, DenseAttr)
        case scf.Yield() | scf.Condition():
            return isinstance(op.parent_op, (scf.For, scf.If, scf.While))
    movers = vector.ExtractStridedSlice, vector.InsertStridedSlice, vector.Shuffle
    carriers = scf.For, scf.If, scf.While, ub.Poison, vector.BitCast, vector.FromElements, vector.ToElements
    return isinstance(op, (*movers, *carriers)) or bool(op.traits & ELEMENTWISE)


def xegpu_vector_linearize(root: Op) -> None:
    """Compute on vectors of one dimension.

        %row = vector.extract %m[1] : vector<2xf32> from vector<2x2xf32>
        // becomes
        %flat = vector.shape_cast %m : vector<2x2xf32> to vector<4xf32>
        %row = vector.shuffle %flat, %flat [2, 3] : vector<4xf32>, vector<4xf32>

    Broadcasts, gathers, transposes, loads and stores are first taken apart. Each op that moves elements then becomes a
    `vector.shuffle`. A `vector.shape_cast` leads to and from what keeps its shape: functions, and other dialects' ops.
    """
    apply_greedily(root, broadcast_patterns + gather_patterns + _lane_patterns + transpose_patterns("shuffle16x16"))
    apply_greedily(root, _row_patterns)
    types = _Flat()

    def is_legal(op: Op) -> bool:
        return all(types(type) is type for type in (*op.operand_types, *op.result_types)) or not _can_flatten(op)

    convert(root, _rules, Target(otherwise=is_legal), types)
