"""The ops that ask about a memref, or give another view of its buffer."""

from __future__ import annotations

import math

import numpy as np

from gpuopt.dialects import memref
from gpuopt.dialects.vector.maps import picked_dims
from gpuopt.interfaces.slices import Slice
from gpuopt.ir import DYNAMIC, MemRefType, Op
from gpuopt.simulator.access import load
from gpuopt.simulator.allocation import mixed
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.memory import Index, View, row_major
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, index_value


@meanings.of("memref.rank")
def _rank(op: Op, t: Threads, view: View) -> Array:
    return index_value(len(view.sizes))


@meanings.of("memref.dim")
def _dim(op: Op, t: Threads, view: View, axis: Array) -> Array:
    t.forbid((axis < 0) | (axis >= len(view.sizes)), "out-of-bounds", "asks for a dimension that the memref lacks", op)
    return index_value(sum((axis == number) * size for number, size in enumerate(view.sizes)))


@meanings.of("memref.cast")
def _cast(op: Op, t: Threads, view: View) -> View:
    type = op.result.type
    if isinstance(type, MemRefType):
        wrong = np.array([type.rank != len(view.sizes)])
        for wanted, size in zip(type.shape, view.sizes, strict=False) if t.machine.checks else ():
            wrong = wrong | (wanted != DYNAMIC and size != wanted)
        if wrong.any():
            t.forbid(wrong, "out-of-bounds", f"casts a view of {view.buffer} to '{type}', which is not its shape", op)
    return view


@meanings.of("memref.memory_space_cast", "memref.assume_alignment", "memref.distinct_objects")
def _same(op: Op, t: Threads, *views: View) -> list[View]:
    return list(views)


def _offsets_sizes_strides(op: Slice, t: Threads) -> list[list[Index]]:
    lists = (op.static_offsets, op.offsets), (op.static_sizes, op.sizes), (op.static_strides, op.strides)
    return [mixed(statics, t.arrays(values)) for statics, values in lists]


@meanings.of("memref.subview")
def _subview(op: memref.SubView, t: Threads, view: View, *operands: Array) -> View:
    offsets, sizes, steps = _offsets_sizes_strides(op, t)
    offset = view.offset + sum(start * stride for start, stride in zip(offsets, view.strides, strict=True))
    # Which unit dimension is dropped makes no difference: its only index is 0.
    wanted, kept = list(memref.ranked(op.result).shape), []
    for axis, size in enumerate(op.static_sizes):
        if wanted and wanted[0] == size:
            kept.append(axis)
            del wanted[0]
    return view.restrided([sizes[axis] for axis in kept], [view.strides[axis] * steps[axis] for axis in kept], offset)


@meanings.of("memref.reinterpret_cast")
def _reinterpret(op: memref.ReinterpretCast, t: Threads, view: View, *operands: Array) -> View:
    (offset,), sizes, strides = _offsets_sizes_strides(op, t)
    return view.restrided(sizes, strides, offset)


@meanings.of("memref.extract_strided_metadata")
def _metadata(op: Op, t: Threads, view: View) -> list[View | Array]:
    return [view.restrided((), (), 0), *map(index_value, (view.offset, *view.sizes, *view.strides))]


@meanings.of("memref.view")
def _view(op: Op, t: Threads, view: View, shift: Array, *sizes: Array) -> View:
    type = memref.ranked(op.result)
    return View(view.buffer, type.element, mixed(type.shape, sizes), shift=view.shift + view.offset + shift)


@meanings.of("vector.type_cast")
def _type_cast(op: Op, t: Threads, view: View) -> View:
    type = memref.ranked(op.result)
    return View(view.buffer, type.element, type.shape, shift=view.shift + view.offset * view.pitch)


@meanings.of("memref.extract_aligned_pointer_as_index")
def _address(op: Op, t: Threads, view: View) -> Array:
    return index_value(t.machine.addresses.of_buffer(view.buffer) + view.shift)


@meanings.of("memref.transpose")
def _transpose(op: memref.Transpose, t: Threads, view: View) -> View:
    axes = picked_dims(op.permutation)
    return view.restrided([view.sizes[axis] for axis in axes], [view.strides[axis] for axis in axes], view.offset)


@meanings.of("memref.collapse_shape")
def _collapse(op: memref.CollapseShape, t: Threads, view: View) -> View:
    sizes, strides = [], []
    for group in op.reassociation:
        stride = view.strides[group[0]]
        for axis in group[1:]:
            stride = np.where(index_value(view.sizes[axis]) == 1, stride, view.strides[axis])
        sizes.append(math.prod([index_value(view.sizes[axis]) for axis in group]))
        strides.append(stride)
    return view.restrided(sizes, strides, view.offset)


@meanings.of("memref.expand_shape")
def _expand(op: memref.ExpandShape, t: Threads, view: View, *dynamic_sizes: Array) -> View:
    sizes = mixed(op.static_output_shape, dynamic_sizes)
    groups = zip(op.reassociation, view.strides, strict=True)
    strides = [inner * stride for group, stride in groups for inner in row_major([sizes[axis] for axis in group])]
    return view.restrided(sizes, strides or None, view.offset)


@meanings.of("memref.reshape")
def _reshape(op: Op, t: Threads, view: View, shape: View) -> View:
    rank = int(index_value(shape.sizes[0])[0])
    sizes = [index_value(t.use(op, load(t, op, shape, [index_value(axis)]))) for axis in range(rank)]
    return view.restrided(sizes, None, view.offset)
