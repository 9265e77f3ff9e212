"""The linalg ops that are no single nest of loops: softmax, pack and unpack."""

from __future__ import annotations

import numpy as np

from gpuopt.dialects import linalg
from gpuopt.ir import element_of
from gpuopt.simulator.allocation import mixed
from gpuopt.simulator.arithmetic import ROWS
from gpuopt.simulator.memory import View
from gpuopt.simulator.ops.linalg.arrays import in_order
from gpuopt.simulator.tensors import (
    Draft,
    Shape,
    check_memrefs,
    check_shape,
    common,
    filled,
    read_whole,
    shape_fault,
    sizes_of,
    tensor_meaning,
    tidied,
    unfilled,
    write_whole,
)
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Data, Poisoned, data_of, moved, poisoned


@tensor_meaning("linalg.softmax")
def _softmax(op: linalg.Softmax, t: Threads, given: Data | View, dest: Data | View) -> Data | None:
    check_memrefs(t, op, given, dest)
    source = read_whole(t, op, given) if isinstance(given, View) else given
    rows = np.moveaxis(data_of(source), op.dimension, 0)
    powers = ROWS["exp"](element_of(op.input.type))(rows - np.fmax.reduce(rows, axis=0, initial=np.nan))
    total = in_order(np.add, np.zeros(rows.shape[1:], rows.dtype), powers)
    found: Data = np.moveaxis(powers / total, 0, op.dimension)
    if isinstance(source := moved(source, np.asarray), Poisoned):
        found = poisoned(found, source.bad.any(axis=op.dimension, keepdims=True), source.source)
    if isinstance(dest, View):
        write_whole(t, op, dest, found)
        return None
    check_shape(t, op, sizes_of(dest, op.output.type), sizes_of(found, op.input.type))
    return found


class _Tiling:
    """How a packed tensor holds an unpacked one. In `split` order, each tiled dimension is followed by its tile's."""

    def __init__(self, op: linalg.Relayout, t: Threads, packed: Data, unpacked: Data) -> None:
        sizes = common(t, mixed(op.static_inner_tiles, t.arrays(op.tile_operands)))
        if min(sizes, default=1) < 1:
            raise shape_fault(t, op, f"the tile sizes {list(sizes)}")
        tiles = dict(zip(op.inner_dims_pos, sizes, strict=True))
        self.unpacked = sizes_of(unpacked, op.unpacked.type)
        rank = len(self.unpacked)
        order = list(op.outer_order)
        shape = sizes_of(packed, op.packed.type)
        counts = [shape[order.index(axis)] for axis in range(rank)]
        self.padded: Shape = tuple([count * tiles.get(axis, 1) for axis, count in enumerate(counts)])
        needed = [-(-self.unpacked[axis] // tiles.get(axis, 1)) for axis in order]
        check_shape(t, op, shape, [*needed, *sizes])
        self.inside = tuple(map(slice, self.unpacked))
        self.axes: list[int] = []  # of the packed tensor, in split order
        for axis in range(rank):
            self.axes += [order.index(axis), rank + list(tiles).index(axis)] if axis in tiles else [order.index(axis)]
        self.split = [shape[axis] for axis in self.axes]

    def pack(self, array: Array) -> Array:
        split = array.reshape(*self.split, *array.shape[len(self.padded) :])
        return np.moveaxis(split, range(len(self.axes)), self.axes)

    def unpack(self, array: Array) -> Array:
        split = np.moveaxis(array, self.axes, range(len(self.axes)))
        return split.reshape(*self.padded, *array.shape[len(self.axes) :])[self.inside].copy()


@tensor_meaning("linalg.pack")
def _pack(op: linalg.Pack, t: Threads, source: Data, dest: Data, *operands: Data) -> Data:
    tiling = _Tiling(op, t, dest, source)
    if not op.padding_value and tiling.padded != tiling.unpacked:
        raise shape_fault(t, op, f"the shape {list(tiling.unpacked)}, which ends in part of a tile, and no padding")
    element = element_of(op.source.type)
    draft = Draft(
        t, op, filled(operands[0], tiling.padded) if op.padding_value else unfilled(op, tiling.padded, element)
    )
    draft.assign(tiling.inside, source)
    return moved(tidied(draft.value), tiling.pack)


@tensor_meaning("linalg.unpack")
def _unpack(op: linalg.UnPack, t: Threads, source: Data, dest: Data, *tiles: object) -> Data:
    return tidied(moved(source, _Tiling(op, t, source, dest).unpack))
