"""The bufferization dialect. A tensor and the buffer that it is made from, or into, never share their elements."""

from __future__ import annotations

import numpy as np

from gpuopt.dialects import bufferization
from gpuopt.ir import DYNAMIC, MemRefType, Op, Value, element_of
from gpuopt.simulator.allocation import allocate_bytes, free, own_place
from gpuopt.simulator.copies import copy
from gpuopt.simulator.encoding import encoding_of
from gpuopt.simulator.masks import narrow
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.memory import Buffer, Place, Storage, View, row_major
from gpuopt.simulator.ops.tensor.values import empty
from gpuopt.simulator.tensors import (
    Shape,
    check_memrefs,
    check_shape,
    checked_result,
    common,
    read_whole,
    sizes_of,
    tensor_meaning,
    write_whole,
)
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Data, moved


def _new_view(t: Threads, origin: Value, shape: Shape, place: Place, storage: Storage) -> View:
    """With the strides and the offset that the value's type states, and elsewhere those of a plain array."""
    type, element = origin.type, element_of(origin.type)
    strides, offset = [int(stride) for stride in row_major(shape)], 0
    if isinstance(type, MemRefType) and type.layout and (stated := type.strides_and_offset):
        offset, extent = max(stated[1], 0), 1
        for axis in sorted(range(len(shape)), key=lambda axis: (stated[0][axis] == DYNAMIC, stated[0][axis], -axis)):
            strides[axis] = extent if stated[0][axis] < 0 else stated[0][axis]
            extent += max(shape[axis] - 1, 0) * strides[axis]
    count = offset + 1 + sum([(size - 1) * stride for size, stride in zip(shape, strides, strict=True)])
    byte_count = count * encoding_of(element).stride
    buffer = allocate_bytes(t, origin, place, storage, byte_count if all(shape) else 0)
    return View(buffer, element, shape, strides, offset)


def buffer_with(t: Threads, op: Op, origin: Value, tensor: Data) -> View:
    """A buffer that anyone may use and no one need free."""
    view = _new_view(t, origin, sizes_of(tensor, origin.type), "private" if t.batch else "unified", "static")
    view.buffer.storage = "borrowed"
    write_whole(t, op, view, tensor)
    return view


@tensor_meaning("bufferization.to_buffer")
def _to_buffer(op: Op, t: Threads, tensor: Data) -> View:
    return buffer_with(t, op, op.result, tensor)


@tensor_meaning("bufferization.to_tensor")
def _to_tensor(op: Op, t: Threads, view: View) -> Data:
    return checked_result(t, op, moved(read_whole(t, op, view), np.array))


@tensor_meaning("bufferization.alloc_tensor")
def _alloc_tensor(op: bufferization.AllocTensor, t: Threads, *operands: object) -> Data:
    return t.data(op.copy) if op.copy else empty(op, t, *t.arrays(op.dynamic_sizes))


@tensor_meaning("bufferization.dealloc_tensor")
def _dealloc_tensor(op: Op, t: Threads, tensor: object) -> None:
    """A tensor has no memory to give back."""


@tensor_meaning("bufferization.materialize_in_destination")
def _materialize(op: bufferization.MaterializeInDestination, t: Threads, source: Data, dest: Data | View) -> Data:
    check_memrefs(t, op, dest)
    if isinstance(dest, View):
        write_whole(t, op, dest, source)
    else:
        check_shape(t, op, sizes_of(source, op.source.type), sizes_of(dest, op.dest.type))
    return source


@meanings.of("bufferization.clone")
def _clone(op: Op, t: Threads, source: View) -> View:
    target = _new_view(t, op.result, common(t, source.sizes), own_place(t), "heap")
    copy(t, op, source, target)
    return target


@meanings.of("bufferization.dealloc")
def _dealloc(op: bufferization.Dealloc, t: Threads, *operands: object) -> list[Array]:
    """A buffer is freed once if any of its views has a true condition, unless it is retained."""
    retained = [t.view(value).buffer for value in op.retained]
    owned, nowhere = dict[Buffer, Array](), np.zeros(1, bool)
    for view, condition in zip(map(t.view, op.memrefs), t.arrays(op.conditions), strict=True):
        owned[view.buffer] = condition | owned.get(view.buffer, nowhere)
    for buffer, condition in owned.items():
        if buffer not in retained and (mask := narrow(t.mask, condition)) is not None:
            with t.only(mask):
                free(t, op, buffer, "heap")
    return [owned.get(buffer, nowhere) for buffer in retained]
