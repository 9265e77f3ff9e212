"""Patterns that do an op on an n-D vector row by row, and make shuffles of 1-D slices."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from gpuopt.dialects import arith, ub, vector
from gpuopt.dialects.vector.kinds import as_vector, dims_of, inner_type, rank_of
from gpuopt.dialects.vector.known import positions
from gpuopt.ir import (
    Builder,
    DenseAttr,
    FloatType,
    IndexType,
    IntegerType,
    Op,
    Rewriter,
    Rules,
    Type,
    Value,
    VectorType,
    element_of,
)
from gpuopt.ir.builtin.types import vector_shape

bitcast_patterns, broadcast_patterns, fma_patterns, gather_patterns = Rules(), Rules(), Rules(), Rules()
interleave_patterns, slice_patterns, step_patterns = Rules(), Rules(), Rules()
from_elements_patterns, to_elements_patterns = Rules(), Rules()


def row(b: Builder, value: Value, *position: int) -> Value:
    return b(vector.Extract.at(value, *position))


def with_rows(b: Builder, whole: Value, make_row: Callable[[int], Value]) -> Value:
    """`whole` with each of its rows replaced."""
    for number in range(vector_shape(whole.type)[0]):
        whole = b(vector.Insert.at(make_row(number), whole, number))
    return whole


def has_rows(type: Type) -> bool:
    """Whether it is a fixed number of vectors."""
    return isinstance(type, VectorType) and type.rank > 1 and not type.scalable[0]


def _outer_shape(type: Type) -> tuple[int, ...]:
    """The dimensions before the innermost, as far as they are fixed."""
    vector = as_vector(type)
    return vector.shape[: (*vector.scalable[:-1], True).index(True)]


def _blank(type: Type) -> Op:
    """A value to be overwritten: zeros as in mlir-opt, or poison if arith has no constant of the type."""
    element = element_of(type)
    is_number = isinstance(element, FloatType) or (isinstance(element, (IntegerType, IndexType)) and not element.sign)
    return arith.constant(0, type) if is_number else ub.Poison(type)


def _zeros(b: Builder, type: Type) -> Value:
    return b(vector.Broadcast(b(_blank(element_of(type))), type))


@bitcast_patterns.on(vector.BitCast)
@interleave_patterns.on(vector.Interleave, vector.Deinterleave)
def innermost_rows(op: Op, rw: Rewriter) -> Sequence[Value] | None:
    type = op.results[0].type
    outer = _outer_shape(type)
    if not outer:
        return None
    wholes = [rw(ub.Poison(type) if isinstance(op, vector.BitCast) else _blank(type))] * len(op.results)
    for position in positions(outer):
        rows = [row(rw, each, *position) for each in op.operands]
        parts = rw.insert(op.create(rows, [inner_type(type, len(outer))] * len(wholes))).results
        wholes = [rw(vector.Insert.at(part, whole, *position)) for part, whole in zip(parts, wholes, strict=True)]
    return wholes


@broadcast_patterns.on(vector.Broadcast)
def broadcast_rows(op: vector.Broadcast, rw: Rewriter) -> Op | Value | None:
    source, out = op.source, as_vector(op.out.type)
    if not isinstance(type := source.type, VectorType):
        return None
    if out.rank == 1:
        return vector.Broadcast(row(rw, source, *[0] * type.rank), out) if type.size == 1 else None
    if not has_rows(out):
        return None
    if type.rank < out.rank:
        each = rw(vector.Broadcast(source, inner_type(out)))
        return with_rows(rw, rw(ub.Poison(out)), lambda number: each)
    whole = rw(ub.Poison(out))
    if type.shape[0] != out.shape[0]:
        each = rw(vector.Broadcast(row(rw, source, 0), inner_type(out)))
        return with_rows(rw, whole, lambda number: each)
    return with_rows(rw, whole, lambda number: rw(vector.Broadcast(row(rw, source, number), inner_type(out))))


@slice_patterns.on(vector.InsertStridedSlice)
def insert_slice(op: vector.InsertStridedSlice, rw: Rewriter) -> Op | Value | None:
    part, dest, offsets = op.value_to_store, op.dest, op.offsets
    if extra := rank_of(dest.type) - rank_of(part.type):
        inner = rw(vector.InsertStridedSlice.at(part, row(rw, dest, *offsets[:extra]), offsets[extra:]))
        return vector.Insert.at(inner, dest, *offsets[:extra])
    (size, scalable), room, start = dims_of(part.type)[0], vector_shape(dest.type)[0], offsets[0]
    if scalable:
        return None
    if len(offsets) == 1:
        widened = rw(vector.Shuffle.of(part, part, [at if at < size else 0 for at in range(room)]))
        picks = [at - start if 0 <= at - start < size else room + at for at in range(room)]
        return vector.Shuffle.of(widened, dest, picks)
    whole = dest
    for number in range(size):
        inner = rw(vector.InsertStridedSlice.at(row(rw, part, number), row(rw, dest, start + number), offsets[1:]))
        whole = rw(vector.Insert.at(inner, whole, start + number))
    return whole


@slice_patterns.on(vector.ExtractStridedSlice)
def extract_slice(op: vector.ExtractStridedSlice, rw: Rewriter) -> Op | Value | None:
    source, out, (start, *offsets) = op.source, as_vector(op.out.type), op.offsets
    if not offsets:
        return None if out.is_scalable else vector.Shuffle.of(source, source, range(start, start + op.sizes[0]))
    if not has_rows(out):
        return None

    def sliced(number: int) -> Value:
        return rw(vector.ExtractStridedSlice.at(row(rw, source, start + number), offsets, op.sizes[1:]))

    return with_rows(rw, _zeros(rw, out), sliced)


@step_patterns.on(vector.Step)
def step_constant(op: vector.Step, rw: Rewriter) -> Op | None:
    out = as_vector(op.out.type)
    return None if out.is_scalable else arith.Constant(DenseAttr.of(out, range(out.size)))


@fma_patterns.on(vector.FMA)
def fma_rows(op: vector.FMA, rw: Rewriter) -> Value | None:
    if not has_rows(op.out.type):
        return None

    def fused(number: int) -> Value:
        return rw(vector.FMA(row(rw, op.lhs, number), row(rw, op.rhs, number), row(rw, op.acc, number)))

    return with_rows(rw, _zeros(rw, op.out.type), fused)


@gather_patterns.on(vector.Gather)
def gather_rows(op: vector.Gather, rw: Rewriter) -> Value | None:
    if not has_rows(op.out.type) or op.masked_by:
        return None

    def gathered(number: int) -> Value:
        indices, mask, pass_thru = (row(rw, each, number) for each in (op.indices, op.mask, op.pass_thru))
        return rw(vector.Gather(op.base, op.offsets, indices, mask, pass_thru, pass_thru.type, op.alignment))

    return with_rows(rw, rw(ub.Poison(op.out.type)), gathered)


@to_elements_patterns.on(vector.ToElements)
def to_rows(op: vector.ToElements, rw: Rewriter) -> Sequence[Value] | None:
    if not has_rows(op.source.type):
        return None
    rows = [row(rw, op.source, number) for number in range(vector_shape(op.source.type)[0])]
    return [element for each in rows for element in rw.insert(vector.ToElements(each)).results]


@from_elements_patterns.on(vector.FromElements)
def from_rows(op: vector.FromElements, rw: Rewriter) -> Value | None:
    out = as_vector(op.out.type)
    if out.rank < 2:
        return None
    whole, length = rw(ub.Poison(out)), out.size // out.shape[0]
    for number in range(out.shape[0]):
        part = rw(vector.FromElements(op.operands[number * length : (number + 1) * length], inner_type(out)))
        whole = rw(vector.Insert.at(part, whole, number))
    return whole
