"""Values that pass between the levels of a half-lowered program: through casts, and into kernels."""

from __future__ import annotations

from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from gpuopt.dialects import gpu, llvm
from gpuopt.ir import ComplexType, FunctionType, MemRefType, Op, Type, UnrankedMemRefType, VectorType
from gpuopt.ir.builtin.types import MEMREFS, vector_shape
from gpuopt.simulator.descriptors import assembled, leaves, memref_from, piece_count, pieces_of, unranked_of
from gpuopt.simulator.encoding import bitcast
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.meanings import Step, meanings
from gpuopt.simulator.memory import View
from gpuopt.simulator.ops.complex import create
from gpuopt.simulator.ops.wmma import fragment_of, matrix_of
from gpuopt.simulator.streams import Token
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import (
    NO_DATA,
    Array,
    Data,
    Held,
    Matrix,
    Poisoned,
    as_data,
    as_members,
    as_numbers,
    as_signed,
    bare,
    data_of,
    dtype_of,
    held_as,
    is_integer,
    members_of,
    moved,
    poisoned,
    width_of,
    with_same_lanes,
    wrap,
)


def _numbers(value: Data, source: Type, target: Type) -> Data:
    """An index may change its width, a vector its shape, and a small float may become its bits."""
    data, shape = data_of(value), vector_shape(target)
    if is_integer(data) and dtype_of(target).kind in "ibO":
        data = wrap(as_signed(data), target)
    elif width_of(source) == width_of(target):
        data = bitcast(data, source, target)
    else:
        raise Unsupported(f"how a '{source}' becomes a '{target}'")
    found = bare(data.reshape(*shape, -1))
    return poisoned(found, value.bad.reshape(*shape, -1), value.source) if isinstance(value, Poisoned) else found


def _stacked(rows: Sequence[Data]) -> Data:
    found: Array = np.stack(with_same_lanes(*[data_of(row) for row in rows]))
    spoilt = next((row for row in rows if isinstance(row, Poisoned)), None)
    if spoilt is None:
        return found
    flags = [row.bad if isinstance(row, Poisoned) else np.zeros(row.shape, bool) for row in rows]
    return poisoned(found, np.stack(with_same_lanes(*flags)), spoilt.source)


def convert(t: Threads, op: Op, value: Held, source: Type, target: Type) -> Held:
    members = members_of(target)
    if source is target or value is None or data_of(value) is NO_DATA:
        return value
    if isinstance(value, View):
        if isinstance(target, MEMREFS):
            return value
        if isinstance(source, UnrankedMemRefType):
            return unranked_of(t, op, value, target)
        pieces = pieces_of(t, value)
        return assembled(pieces, target) if members else pieces[1]
    if isinstance(target, MEMREFS):
        return memref_from(t, op, leaves(value), target)
    if isinstance(value, Token):
        return np.int64(t.machine.addresses.of_other(value)) if isinstance(target, llvm.PointerType) else value
    if isinstance(target, gpu.AsyncTokenType):
        token = t.machine.addresses.find(int(as_numbers(t.use(op, value))))
        return token if isinstance(token, Token) else Token()
    if isinstance(value, Matrix):
        return fragment_of(t, op, value.data, target)
    if isinstance(target, gpu.MMAMatrixType):
        data = matrix_of(t, op, list(map(as_numbers, leaves(t.use(op, value)))), target.shape, dtype_of(target.element))
        return Matrix(data, t.in_kernel(op).leaders)
    if isinstance(value, tuple) and members is not None:
        return tuple([convert(t, op, *each) for each in zip(value, members_of(source) or (), members, strict=True)])
    if isinstance(target, ComplexType):
        return create(*map(as_numbers, as_members(t.use(op, value))))
    if isinstance(source, ComplexType):
        return tuple([bare(moved(as_data(value), part)) for part in (np.real, np.imag)])
    if isinstance(target, VectorType) and isinstance(source, llvm.ArrayType):
        row = VectorType(target.shape[1:], target.element)
        return _stacked([as_data(convert(t, op, each, source.element, row)) for each in as_members(value)])
    if isinstance(source, VectorType) and isinstance(target, llvm.ArrayType):
        row = VectorType(source.shape[1:], source.element)
        rows = [moved(as_data(value), itemgetter(number)) for number in range(target.size)]
        return tuple([convert(t, op, each, row, target.element) for each in rows])
    if isinstance(source, FunctionType) or isinstance(target, FunctionType):
        return value
    return _numbers(as_data(value), source, target)


def passed(
    t: Threads, op: Op, values: Sequence[Held], sources: Sequence[Type], targets: Sequence[Type]
) -> list[Held] | None:
    """Values for parameters of the types `targets`. On one side, each memref may be the leaves of its descriptor."""
    if len(sources) == len(targets):
        return [convert(t, op, *each) for each in zip(values, sources, targets, strict=True)]
    found: list[Held] = []
    if sum(map(piece_count, sources)) == len(targets):
        for value, source in zip(values, sources, strict=True):
            if isinstance(source, MEMREFS):
                view = held_as(View, t.use(op, value))
                pieces = pieces_of(t, view) if isinstance(source, MemRefType) else unranked_of(t, op, view)
                found += [assembled([piece], type) for piece, type in zip(pieces, targets[len(found) :], strict=False)]
            else:
                found.append(convert(t, op, value, source, targets[len(found)]))
        return found
    if sum(map(piece_count, targets)) != len(sources):
        return None
    start = 0
    for target in targets:
        if isinstance(target, MEMREFS):
            found.append(memref_from(t, op, values[start : start + piece_count(target)], target))
        else:
            found.append(convert(t, op, values[start], sources[start], target))
        start += piece_count(target)
    return found


@meanings.made("builtin.unrealized_conversion_cast", keeps=("inputs",))
def _cast(op: Op) -> Step:
    def step(t: Threads, *operands: Held) -> list[Held]:
        found = passed(t, op, operands, op.operand_types, op.result_types)
        if found is None:
            raise Unsupported(f"how {len(operands)} values become {len(op.results)}")
        return found

    return step
