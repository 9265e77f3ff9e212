"""Converts the vector ops that move elements about. An n-D vector is nested arrays of 1-D ones."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from gpuopt.dialects import llvm, vector
from gpuopt.dialects.vector.kinds import POISON_INDEX, as_vector, inner_type, rank_of
from gpuopt.dialects.vector.known import positions
from gpuopt.interfaces.views import Index, mixed
from gpuopt.ir import Decline, IntegerType, Op, Rules, Type, Value, VectorType, i32, i64
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.passes.to_llvm.lowering import Lowering
from gpuopt.passes.vector.masks import lanes_below

_rules = Rules()


def require_one_dimension(type: Type) -> None:
    if rank_of(type) > 1:
        raise Decline(f"'{type}' has several dimensions, and LLVM's vectors have one")


def _require_unrolled(type: Type) -> None:
    if rank_of(type) > 1:
        raise Decline(f"'{type}' has several dimensions; -convert-vector-to-llvm unrolls them")


@_rules.on(vector.FromElements)
def from_elements(op: vector.FromElements, new: vector.FromElements, rw: Lowering) -> Value:
    _require_unrolled(op.out.type)
    whole = rw(llvm.Poison(rw.types(op.out.type)))
    for number, element in enumerate(new.operands):
        whole = rw(llvm.InsertElement(whole, element, rw.constant(number, i64)))
    return whole


@_rules.on(vector.ToElements)
def to_elements(op: vector.ToElements, new: vector.ToElements, rw: Lowering) -> None:
    _require_unrolled(op.source.type)
    for number, element in enumerate(op.results):
        if element.is_used:
            rw.replace_value(element, [rw(llvm.ExtractElement(new.source, rw.constant(number, rw.types.index)))])
    rw.erase(op)


def _row_and_lane(type: Type, new: vector.Extract | vector.Insert) -> tuple[tuple[int, ...], Index | None]:
    """The place of an innermost vector among the arrays, and the place in it if an element is meant."""
    position = mixed(new.dynamic_position, new.static_position)
    depth = max(rank_of(type) - 1, 0)
    row = tuple([each for each in position[:depth] if isinstance(each, int)])
    if len(row) != len(position[:depth]):
        raise Decline("only the last index into a vector can be a value, as LLVM's arrays take constants")
    if rank_of(type) == 0:
        return row, 0  # it is a vector of one element in LLVM
    return row, position[depth] if len(position) > depth else None


def _lane(rw: Lowering, lane: Index, type: Type) -> Value:
    if isinstance(lane, Value):
        return lane
    return rw.constant(lane, i64 if rank_of(type) else rw.types.index)


@_rules.on(vector.Extract)
def extract(op: vector.Extract, new: vector.Extract, rw: Lowering) -> Value:
    row, lane = _row_and_lane(op.source.type, new)
    found = rw(llvm.ExtractValue(new.source, row)) if row else new.source
    return found if lane is None else rw(llvm.ExtractElement(found, _lane(rw, lane, op.source.type)))


@_rules.on(vector.Insert)
def insert(op: vector.Insert, new: vector.Insert, rw: Lowering) -> Value:
    if not op.fits:
        raise Decline(f"a '{op.value_to_store.type}' does not fit at that position of a '{op.dest.type}'")
    row, lane = _row_and_lane(op.dest.type, new)
    part = new.value_to_store
    if lane is not None:
        old = rw(llvm.ExtractValue(new.dest, row)) if row else new.dest
        part = rw(llvm.InsertElement(old, part, _lane(rw, lane, op.dest.type)))
    return rw(llvm.InsertValue(new.dest, part, row)) if row else part


def splat_row(rw: Lowering, scalar: Value, type: VectorType) -> Value:
    """One of LLVM's vectors, with `scalar` in each lane."""
    poison = rw(llvm.Poison(type))
    first = rw(llvm.InsertElement(poison, scalar, rw.constant(0, i32)))
    return rw.fold(llvm.ShuffleVector(first, poison, (0,) * type.size))


@_rules.on(vector.Broadcast)
def splat(op: vector.Broadcast, new: vector.Broadcast, rw: Lowering) -> Value:
    out = as_vector(op.out.type)
    if op.source.type is not out.element:
        raise Decline("it broadcasts a vector; -convert-vector-to-llvm unrolls that")
    if out.rank == 1:
        return splat_row(rw, new.source, as_vector(rw.types(out)))
    whole = poison = rw(llvm.Poison(rw.types(out)))
    if out.rank:
        poison = rw(llvm.Poison(rw.types(inner_type(out, out.rank - 1))))
    first = rw(llvm.InsertElement(poison, new.source, rw.constant(0, i32)))
    if not out.rank:
        return first
    row = rw(llvm.ShuffleVector(first, first, (0,) * out.shape[-1]))
    for position in positions(out.shape[:-1]):
        whole = rw(llvm.InsertValue(whole, row, position))
    return whole


@_rules.on(vector.Shuffle)
def shuffle(op: vector.Shuffle, new: vector.Shuffle, rw: Lowering) -> Value:
    is_flat = rank_of(op.out.type) == 1
    if is_flat and op.v1.type is op.v2.type:
        return rw(llvm.ShuffleVector(new.v1, new.v2, op.mask))
    whole, size = rw(llvm.Poison(rw.types(op.out.type))), vector_shape(op.v1.type)[0]
    for number, pick in enumerate(op.mask):
        source, at = (new.v1, pick) if pick < size else (new.v2, pick - size)
        if is_flat:
            element = rw(llvm.ExtractElement(source, rw.index_constant(at)))
            whole = rw(llvm.InsertElement(whole, element, rw.index_constant(number)))
        elif pick != POISON_INDEX:
            whole = rw(llvm.InsertValue(whole, rw(llvm.ExtractValue(source, (at,))), (number,)))
    return whole


@_rules.on(vector.Interleave)
def interleave(op: vector.Interleave, new: vector.Interleave, rw: Lowering) -> Op:
    _require_unrolled(op.out.type)
    half = as_vector(op.lhs.type)
    if half.is_scalable:
        return llvm.VectorInterleave2(new.lhs, new.rhs)
    return llvm.ShuffleVector(new.lhs, new.rhs, [at + side for at in range(half.size) for side in (0, half.size)])


@_rules.on(vector.Deinterleave)
def deinterleave(op: vector.Deinterleave, new: vector.Deinterleave, rw: Lowering) -> Sequence[Value]:
    source = as_vector(op.source.type)
    _require_unrolled(source)
    if source.is_scalable:
        pair = rw(llvm.VectorDeinterleave2(new.source, llvm.StructType((rw.types(op.res1.type),) * 2)))
        return rw.members(pair, 2)
    poison = rw(llvm.Poison(new.source.type))
    return [rw(llvm.ShuffleVector(new.source, poison, tuple(range(side, source.size, 2)))) for side in (0, 1)]


@_rules.on(vector.BitCast)
def bitcast(op: vector.BitCast, new: vector.BitCast, rw: Lowering) -> Op:
    _require_unrolled(op.out.type)
    return llvm.Bitcast(new.source, rw.types(op.out.type))


@_rules.on(vector.FMA)
def fma(op: vector.FMA, new: vector.FMA, rw: Lowering) -> Op:
    _require_unrolled(op.out.type)
    if isinstance(as_vector(new.lhs.type).element, IntegerType):
        raise Decline(f"LLVM has no arithmetic on the elements of '{op.out.type}'")
    return llvm.FMulAdd(new.lhs, new.rhs, new.acc)


@_rules.on(vector.ScalableInsert)
def scalable_insert(op: vector.ScalableInsert, new: vector.ScalableInsert, rw: Lowering) -> Op:
    return llvm.VectorInsert(new.dest, new.value_to_store, op.pos)


@_rules.on(vector.ScalableExtract)
def scalable_extract(op: vector.ScalableExtract, new: vector.ScalableExtract, rw: Lowering) -> Op:
    return llvm.VectorExtract(new.source, op.pos, rw.types(op.out.type))


@_rules.on(vector.VectorScale)
def vscale(op: vector.VectorScale, new: vector.VectorScale, rw: Lowering) -> Op:
    return llvm.VScale(rw.types.index).set_attrs(op.discardable_attrs)


@_rules.on(vector.Step)
def step(op: vector.Step, new: vector.Step, rw: Lowering) -> Op:
    if not as_vector(op.out.type).is_scalable:
        raise Decline("-convert-vector-to-llvm makes a constant of it")
    return llvm.StepVector(rw.types(op.out.type))


def _scalable_mask(narrow: bool, op: vector.CreateMask, new: vector.CreateMask, rw: Lowering) -> Value:
    out = as_vector(op.out.type)
    if out.scalable != (True,):
        raise Decline("" if any(out.scalable[:-1]) else "-convert-vector-to-llvm makes comparisons of it")
    return lanes_below(rw, rw(llvm.StepVector(out.replace(element=i32 if narrow else i64))), op.sizes[0])


def element_rules(narrow_indices: bool) -> Rules:
    masks = Rules()
    masks.add(vector.CreateMask, partial(_scalable_mask, narrow_indices))
    return _rules + masks
