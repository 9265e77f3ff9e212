"""The ops that read or replace some elements of a tensor."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gpuopt.dialects import tensor
from gpuopt.ir import Op, TensorType
from gpuopt.simulator.allocation import mixed
from gpuopt.simulator.last_uses import is_handed_over
from gpuopt.simulator.meanings import Step, meanings, on_arrays
from gpuopt.simulator.tensors import (
    HOLDERS,
    Draft,
    Shape,
    check_shape,
    new_shape,
    shape_fault,
    sizes_of,
    take,
    tensor_meaning,
    tidied,
)
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Data, as_signed, bare, data_of, index_value, moved, positions, with_lanes

# Elements.


def _is_one_inside(indices: Sequence[Array], shape: Shape) -> bool:
    """Whether the indices are bare, and name an element."""
    return all(not index.ndim and 0 <= index < size for index, size in zip(indices, shape, strict=False))


@meanings.made("tensor.extract", poison="uses", keeps=HOLDERS)
def _extract(op: Op) -> Step:
    def step(t: Threads, source: Data, *indices: Array) -> Data:
        source = with_lanes(source)
        if _is_one_inside(indices, data_of(source).shape):
            return bare(tidied(moved(source, lambda array: array[indices].copy())))
        return bare(take(t, op, source, list(map(with_lanes, indices))))

    return step


@meanings.made("tensor.insert", poison="uses", keeps=HOLDERS)
def _insert(op: tensor.Insert) -> Step:
    is_own = is_handed_over(op.dest, op)

    def step(t: Threads, scalar: Data, dest: Data, *indices: Array) -> Data:
        draft = Draft(t, op, with_lanes(dest), is_own)
        if _is_one_inside(indices, draft.data.shape):
            draft.assign(indices, with_lanes(scalar))
        else:
            draft.put(with_lanes(scalar), list(map(with_lanes, indices)))
        return draft.value

    return step


# Slices.


class _Box:
    """The elements that a slice op names in a tensor."""

    def __init__(self, op: tensor.TensorSlice, t: Threads, whole: Data) -> None:
        self.offsets, sizes, self.strides = (
            mixed(getattr(op, f"static_{name}"), t.arrays(getattr(op, name)))
            for name in ("offsets", "sizes", "strides")
        )
        self.sizes, self.dropped = new_shape(t, op, sizes), tuple(op.dropped_dims)
        self.part_sizes = [size for axis, size in enumerate(self.sizes) if axis not in self.dropped]
        self.key = self._key(op, t, sizes_of(whole, op.whole.type))

    def _key(self, op: Op, t: Threads, shape: Shape) -> tuple[slice, ...] | None:
        """NumPy's way to say it, if it has one."""
        key = []
        for offset, size, stride, end in zip(self.offsets, self.sizes, self.strides, shape, strict=True):
            if not (isinstance(offset, int) and isinstance(stride, int) and stride > 0):
                return None
            reach = (size - 1) * stride + 1 if size else 0
            if offset < 0 or offset + reach > end:
                if not all(self.sizes):  # it names no element
                    return None
                box = f"{self.offsets} {list(self.sizes)} {self.strides}"
                raise shape_fault(t, op, f"the slice {box}, which is not inside a tensor of shape {list(shape)}")
            key.append(slice(offset, offset + reach, stride))
        return tuple(key)

    @property
    def indices(self) -> list[Array]:
        axes = zip(self.offsets, positions(self.sizes), self.strides, strict=True)
        return [offset + position * stride for offset, position, stride in axes]


@tensor_meaning("tensor.extract_slice")
def _extract_slice(op: tensor.ExtractSlice, t: Threads, source: Data, *operands: Array) -> Data:
    box = _Box(op, t, source)
    part = take(t, op, source, box.indices) if box.key is None else moved(source, lambda array: array[box.key].copy())
    return tidied(moved(part, lambda array: array.squeeze(box.dropped)))


def insert_slice(op: tensor.Insertion, t: Threads, source: Data, dest: Data, is_own: bool) -> Data:
    box, draft = _Box(op, t, dest), Draft(t, op, dest, is_own)
    check_shape(t, op, sizes_of(source, op.source.type), box.part_sizes)
    part = moved(source, lambda array: np.expand_dims(array, box.dropped))
    if box.key is None:
        draft.put(part, box.indices)
    else:
        draft.assign(box.key, part)
    return draft.value


@meanings.made("tensor.insert_slice", poison="uses", keeps=HOLDERS)
def _insert_slice(op: tensor.InsertSlice) -> Step:
    is_own = is_handed_over(op.dest, op)
    return on_arrays(lambda op, t, source, dest, *rest: insert_slice(op, t, source, dest, is_own), op)


# Gathers. The slices that they move have all of the dimensions that the coordinates leave out.


def _gathered_places(shape: Shape, axes: Sequence[int], coordinates: Array) -> tuple[list[Array], Shape]:
    """The indices, and the shape of what they name."""
    sizes = [1 if axis in axes else size for axis, size in enumerate(shape)]
    indices, batch = positions(sizes), coordinates.shape[:-2]
    for axis, coordinate in zip(axes, np.moveaxis(index_value(as_signed(coordinates)), -2, 0), strict=True):
        indices[axis] = coordinate.reshape(*batch, *[1] * len(shape), coordinate.shape[-1])
    return indices, (*batch, *sizes)


def _kept_sizes(full: Shape, rank: int, axes: Sequence[int], type: TensorType) -> Shape:
    """The shape of a type that may leave out the gathered dimensions."""
    dropped = {len(full) - rank + axis for axis in axes} if type.rank < len(full) else ()
    return tuple([size for axis, size in enumerate(full) if axis not in dropped])


@tensor_meaning("tensor.gather")
def _gather(op: tensor.Gather, t: Threads, source: Data, coordinates: Array) -> Data:
    shape = sizes_of(source, op.source.type)
    indices, full = _gathered_places(shape, op.gather_dims, coordinates)
    sizes = _kept_sizes(full, len(shape), op.gather_dims, tensor.ranked(op.result))
    return moved(take(t, op, source, indices), lambda array: array.reshape(*sizes, *array.shape[len(full) :]))


@tensor_meaning("tensor.scatter")
def _scatter(op: tensor.Scatter, t: Threads, source: Data, dest: Data, coordinates: Array) -> Data:
    shape, given = sizes_of(dest, op.dest.type), sizes_of(source, op.source.type)
    indices, full = _gathered_places(shape, op.scatter_dims, coordinates)
    check_shape(t, op, given, _kept_sizes(full, len(shape), op.scatter_dims, tensor.ranked(op.source)))
    draft = Draft(t, op, dest)
    draft.put(moved(source, lambda array: array.reshape(*full, *array.shape[len(given) :])), indices)
    return draft.value
