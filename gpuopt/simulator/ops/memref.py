"""The memref dialect, and affine's loads and stores."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from gpuopt.dialects import affine, memref
from gpuopt.ir import DYNAMIC, AffineDim, DenseAttr, MemRefType, Op, Value
from gpuopt.ir.symbols import lookup
from gpuopt.simulator import access
from gpuopt.simulator.access import Access, host_array, host_cell
from gpuopt.simulator.allocation import allocate, free, is_workgroup_memory, mixed
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.meanings import Meanings
from gpuopt.simulator.memory import Buffer, Index, View, row_major
from gpuopt.simulator.ops.control import apply_map, values_of
from gpuopt.simulator.ops.scalar import combiner
from gpuopt.simulator.ops.scans import Groups
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import GPU_LAYOUT, Array, elements_of, index_value, merge, narrow

meanings = Meanings()

# Allocation.


def _once_for_each_block(t: Threads, key: Op, origin: Value, sizes: Sequence[Array] = ()) -> View:
    shared = t.in_kernel(key).shared
    return shared.get(key) or shared.setdefault(key, allocate(t, origin, "shared", sizes))


@meanings.of("memref.alloc", "memref.alloca")
def _alloc(op: Any, t: Threads, *sizes: Array) -> View:
    if t.batch and is_workgroup_memory(op.result.type):
        return _once_for_each_block(t, op, op.result, sizes)
    return allocate(t, op.result, "private" if t.batch else "host", sizes)


@meanings.of("memref.dealloc")
def _dealloc(op: Op, t: Threads, view: View) -> None:
    free(t, op, view.buffer)


@meanings.of("memref.realloc")
def _realloc(op: Op, t: Threads, old: View, *size: Array) -> View:
    new = _alloc(op, t, *size)
    kept: list[Index] = [np.minimum(index_value(old.sizes[0]), new.sizes[0])]
    copy(op, t, *[view.restrided(kept, view.strides, view.offset) for view in (old, new)])
    free(t, op, old.buffer)
    return new


@meanings.of("memref.get_global")
def _get_global(op: memref.GetGlobal, t: Threads) -> View:
    definition: Any = lookup(op, op.symbol)
    if t.batch and is_workgroup_memory(definition.type):
        return _once_for_each_block(t, definition, op.result)
    known, initial = t.machine.globals, definition.initial_value
    if (definition, False) not in known:
        if initial is None:
            raise Unsupported(f"the value of @{op.symbol}, which is defined elsewhere")
        view = allocate(t, op.result, "host")
        if isinstance(initial, DenseAttr):
            view.whole()[...], view.buffer.written = elements_of(initial), None
        elif hasattr(initial, "type"):
            raise Unsupported("initial values other than dense elements")
        # A kernel that names a global reaches it wherever it is; one that is handed it gets host memory.
        twin = Buffer(op.result, "unified", view.buffer.data, view.buffer.size)
        twin.written = view.buffer.written
        twin.is_constant = view.buffer.is_constant = definition.is_constant
        known[definition, False] = view
        known[definition, True] = View(twin, view.element, view.sizes, view.strides, view.offset)
    return known[definition, t.batch is not None]


# Access.


@meanings.of("memref.load")
def _load(op: Op, t: Threads, view: View, *indices: Array) -> Array:
    cell = host_cell(t, view, indices)
    return access.load(t, op, view, indices) if cell is None else view.buffer.data[cell : cell + 1].copy()


@meanings.of("memref.store")
def _store(op: Op, t: Threads, value: Array, view: View, *indices: Array) -> None:
    cell, buffer = host_cell(t, view, indices), view.buffer
    if cell is None or buffer.is_constant:
        access.store(t, op, value, view, indices)
        return
    buffer.data[cell] = value[0]
    if buffer.written is not None:
        buffer.written[cell] = True


@meanings.of("affine.load")
def _affine_load(op: affine.Load, t: Threads, view: View, *operands: Array) -> Array:
    return _load(op, t, view, *apply_map(op.map, operands))


@meanings.of("affine.store")
def _affine_store(op: affine.Store, t: Threads, value: Array, view: View, *operands: Array) -> None:
    _store(op, t, value, view, *apply_map(op.map, operands))


@meanings.of("memref.prefetch", "affine.prefetch")
def _prefetch(op: Op, t: Threads, *operands: Any) -> None:
    """Only a hint."""


@meanings.of("memref.copy")
def copy(op: Op, t: Threads, source: View, target: View) -> None:
    """What has not been written stays so in a copy that the host makes."""
    for a, b in zip(source.sizes, target.sizes, strict=False):
        t.forbid(
            np.atleast_1d(a != b), "out-of-bounds", f"copies {source.buffer} to {target.buffer}, of another shape", op
        )
    if len(source.sizes) != len(target.sizes):
        raise Fault("out-of-bounds", f"{source.buffer} is copied to {target.buffer}, of another rank", op.loc)
    if t.batch:
        shape = [int(t.pick(index_value(size)).max()) for size in source.sizes]
        indices = [index[..., None] for index in np.indices(shape, sparse=True)]
        enabled = np.ones([*shape, 1], bool)
        for index, size in zip(indices, source.sizes, strict=True):
            enabled = enabled & (index < size)
        access.store(t, op, access.load(t, op, source, indices, None, enabled), target, indices, None, enabled)
        return
    values, written = host_array(op, source, "reads"), source.buffer.written
    flags = None if written is None else source.whole(written).all(axis=-1, keepdims=True)
    host_array(op, target, "writes")[...] = values
    if flags is not None and target.buffer.written is not None:
        target.whole(target.buffer.written)[...] = flags


@meanings.of("memref.atomic_rmw")
def _atomic(op: memref.AtomicRMW, t: Threads, value: Array, view: View, *indices: Array) -> Array:
    """The threads that update one element do so in the order of their lanes."""
    update = Access(t, op, "atomically updates", view, indices)
    groups, combine = Groups(update.addresses), combiner(op.kind, op.result.type)
    before, values = update.read()[..., groups.order], t.each(value)[..., groups.order]
    after = groups.scan(np.where(groups.rank == 0, combine(before, values), values), combine)
    final = after[..., groups.last]
    if op.kind in ("addf", "mulf") and values.ndim == 1:
        # A tree would round less than any order that a GPU can take.
        final = before.copy()
        combine.at(final, groups.first, values)  # type: ignore[attr-defined]
        final = final[groups.first]
    update.write(groups.restore(final))
    return t.spread(groups.restore(np.where(groups.rank == 0, before, np.roll(after, 1, axis=-1))))


@meanings.of("memref.generic_atomic_rmw")
def _generic_atomic(op: Op, t: Threads, view: View, *indices: Array) -> Any:
    """In each round, one thread for each element runs the body."""
    groups = Groups(Access(t, op, "atomically updates", view, indices).addresses)
    turns, outer, found = t.spread(groups.restore(groups.rank)), t.mask, None
    for turn in range(int(groups.rank.max()) + 1):
        t.machine.tick(op)
        mask = narrow(outer, turns == turn)
        assert mask is not None
        t.mask = mask
        update = Access(t, op, "atomically updates", view, indices)
        old = t.spread(update.read())
        update.write(t.pick(t.run(op.regions[0], [old])[0]))
        found = merge(mask, old, found)
    t.mask = outer
    return found


# Shapes and views.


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


def _offsets_sizes_strides(op: Any, t: Threads) -> list[list[Index]]:
    names = "offsets", "sizes", "strides"
    return [mixed(getattr(op, f"static_{name}"), values_of(t, getattr(op, name))) for name in names]


@meanings.of("memref.subview")
def _subview(op: memref.SubView, t: Threads, view: View, *operands: Array) -> View:
    offsets, sizes, steps = _offsets_sizes_strides(op, t)
    offset = view.offset + sum(start * stride for start, stride in zip(offsets, view.strides, strict=True))
    # Which unit dimension is dropped makes no difference: its only index is 0.
    wanted, kept = list(getattr(op.result.type, "shape", ())), []
    for axis, size in enumerate(op.static_sizes):
        if wanted and wanted[0] == size:
            kept.append(axis)
            del wanted[0]
    return view.restrided([sizes[axis] for axis in kept], [view.strides[axis] * steps[axis] for axis in kept], offset)


@meanings.of("memref.reinterpret_cast")
def _reinterpret(op: Op, t: Threads, view: View, *operands: Array) -> View:
    (offset,), sizes, strides = _offsets_sizes_strides(op, t)
    return view.restrided(sizes, strides, offset)


@meanings.of("memref.extract_strided_metadata")
def _metadata(op: Op, t: Threads, view: View) -> list[Any]:
    return [view.restrided((), (), 0), *map(index_value, (view.offset, *view.sizes, *view.strides))]


@meanings.of("memref.view")
def _view(op: Any, t: Threads, view: View, shift: Array, *sizes: Array) -> View:
    type = op.result.type
    if view.buffer.data.itemsize != 1:
        raise Unsupported("views of a buffer that is not of bytes")
    start, pitch = view.shift + view.offset + shift, GPU_LAYOUT.stride(type.element)
    return View(view.buffer, type.element, mixed(type.shape, sizes), shift=start, pitch=pitch)


@meanings.of("memref.transpose")
def _transpose(op: memref.Transpose, t: Threads, view: View) -> View:
    axes = [expr.position for expr in op.permutation.results if isinstance(expr, AffineDim)]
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
    sizes = [index_value(_load(op, t, shape, index_value(axis))) for axis in range(rank)]
    return view.restrided(sizes, None, view.offset)
