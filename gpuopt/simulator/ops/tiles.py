"""How tiles get to a warp's registers: asynchronous copies to shared memory, and `ldmatrix` from there."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gpuopt.dialects import nvgpu, nvvm
from gpuopt.dialects.vector.kinds import as_vector
from gpuopt.ir import Op, Type, VectorType, i8, i16, i32
from gpuopt.simulator import pointers
from gpuopt.simulator.access import UNDER_WAY, Access
from gpuopt.simulator.encoding import bitcast
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.masks import narrow
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.memory import Buffer, View
from gpuopt.simulator.profile import Space
from gpuopt.simulator.subgroups import require_whole_warps
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Data, as_data, as_numbers, index_value, moved, width_of

_TILE_ROWS, _ROW_BYTES = 8, 16
_TOKEN = np.zeros(1, np.int32)


def _address(op: Op, t: Threads, view: View, indices: Sequence[Array], is_used: Array | bool = True) -> Array:
    """Of an element of a memref, in the lanes where it is used."""
    if width_of(view.element) < 8:
        raise Unsupported(f"how '{op.name}' finds elements of '{view.element}' in memory")
    if len(indices) != len(view.sizes):
        raise op.error(f"needs {len(view.sizes)} indices")
    for dim, (index, size) in enumerate(zip(indices, view.sizes, strict=True)) if t.machine.checks else ():
        t.forbid(
            ((index < 0) | (index >= size)) & is_used, "out-of-bounds", f"is outside dimension {dim} of its memref", op
        )
    position = view.offset + sum([index * stride for index, stride in zip(indices, view.strides, strict=True)])
    return index_value(t.machine.addresses.of_buffer(view.buffer) + view.shift + position * view.pitch)


def _require_alignment(op: Op, t: Threads, address: Array, size: int, is_used: Array | bool = True) -> None:
    if t.machine.checks:
        t.forbid((address % size != 0) & is_used, "misaligned", f"gives '{op.name}' no multiple of {size} bytes", op)


# Tiles of 8 rows of 16 bytes. Lane `8 * tile + row` has the address of a row.


def _names_a_row(op: Op, t: Threads, tiles: int) -> Array:
    found: Array = t.in_kernel(op).lane_id < _TILE_ROWS * tiles
    return found


def _halves(op: Op, t: Threads, rows: Array, tiles: int, is_transposed: bool) -> Array:
    """The addresses of the two halves of each lane's word of each tile."""
    require_whole_warps(op, t)
    _require_alignment(op, t, rows, _ROW_BYTES, _names_a_row(op, t, tiles))
    batch, tile, half = t.in_kernel(op), np.arange(tiles)[:, None, None], np.arange(2)[:, None]
    group, pair = np.divmod(batch.lane_id, 4)
    row, column = (2 * pair + half, group) if is_transposed else (group, 2 * pair + half)
    found: Array = t.everywhere(rows)[batch.lanes - batch.lane_id + _TILE_ROWS * tile + row] + 2 * column
    return found


def _load_tiles(op: Op, t: Threads, rows: Array, is_transposed: bool, type: VectorType) -> Array:
    tiles = type.shape[0]
    if tiles not in (1, 2, 4):
        raise op.error("loads 1, 2 or 4 tiles")
    halves = t.use(op, pointers.load(t, op, _halves(op, t, rows, tiles, is_transposed), i16))
    return bitcast(as_numbers(halves), VectorType((tiles, 2), i16), type)


@meanings.of("nvgpu.ldmatrix", meets="subgroup")
def _load_from_memref(op: nvgpu.LdMatrix, t: Threads, view: View, *indices: Array) -> Array:
    rows = _address(op, t, view, indices, _names_a_row(op, t, op.num_tiles))
    return _load_tiles(op, t, rows, op.transpose, as_vector(op.out.type))


def _require_plain_tiles(op: nvvm.LdMatrix | nvvm.StMatrix) -> None:
    if op.element != "b16":
        raise Unsupported(f"tiles of '{op.element}'")


@meanings.of("nvvm.ldmatrix", meets="subgroup")
def _load_words(op: nvvm.LdMatrix, t: Threads, rows: Array) -> Array | tuple[Array, ...]:
    _require_plain_tiles(op)
    words = _load_tiles(op, t, rows, op.layout == "col", VectorType((op.num,), i32))
    return tuple(words) if op.num > 1 else words[0]


@meanings.of("nvvm.stmatrix", meets="subgroup")
def _store_words(op: nvvm.StMatrix, t: Threads, rows: Array, *words: Array) -> None:
    _require_plain_tiles(op)
    halves = np.stack([bitcast(t.everywhere(word), i32, VectorType((2,), i16)) for word in words])
    pointers.store(t, op, halves, _halves(op, t, rows, len(words), op.layout == "col"), i16)


# Asynchronous copies. The bytes land at once, but nothing may touch them until their thread has waited for them.
# For races, they are written both when the copy starts and when it is waited for.


class _Copy(NamedTuple):
    op: Op
    lanes: Array  # those that have not yet waited for it, as a mask
    groups: Array  # the number of its group in each lane
    unit: Type
    targets: Array  # the address of each unit
    data: Data


class _Copies:
    """Those that are under way in one batch."""

    def __init__(self, count: int) -> None:
        self.under_way: list[_Copy] = []
        self.closed_groups = np.zeros(count, np.int64)


def _copies(op: Op, t: Threads) -> _Copies:
    return t.in_kernel(op).state.of(_Copies, t.count)


def _mark(buffer: Buffer, cells: Array, is_under_way: bool, op: Op) -> None:
    if UNDER_WAY not in buffer.shadows:
        buffer.shadows[UNDER_WAY] = buffer.shadow(bool, op.loc)
    buffer.shadows[UNDER_WAY][cells] = is_under_way


class _Landing(Access):
    """The end of a copy, which alone may touch its cells."""

    def check_copies(self) -> None:
        _mark(self.buffer, self.cells, False, self.op)

    def _count(self, space: Space) -> None:
        """The profile has counted its start."""


def _start(op: Op, t: Threads, target: Array, source: Array, size: int, read: Array | None) -> None:
    """Of the `size` bytes, those after the first `read` become zero."""
    offsets = np.arange(0, size, 4 if read is None else 1)[:, None]
    unit, is_read = (i32, None) if read is None else (i8, offsets < t.everywhere(read))
    _require_alignment(op, t, target, size)
    _require_alignment(op, t, source, size, True if read is None else read > 0)
    if read is not None and t.machine.checks:
        t.forbid((read < 0) | (read > size), "out-of-bounds", f"reads more than the {size} bytes that it copies", op)
    data = as_data(pointers.load(t, op, source + offsets, unit, enabled=is_read, is_copy=True))
    data = moved(data, lambda each: np.broadcast_to(each, (len(offsets), t.count)))
    targets = target + offsets
    for access in pointers.accesses(t, op, "writes", targets, unit):
        access.store(data, is_copy=True)
        if t.machine.checks:
            _mark(access.buffer, access.cells, True, op)
    if t.machine.checks:
        copies = _copies(op, t)
        copies.under_way.append(_Copy(op, t.everywhere(t.mask), copies.closed_groups, unit, targets, data))


@meanings.of("nvgpu.device_async_copy")
def _copy_elements(op: nvgpu.DeviceAsyncCopy, t: Threads, *operands: object) -> Array:
    target, source = t.view(op.dst), t.view(op.src)
    width = width_of(target.element) // 8
    read = t.array(op.src_elements) * width if op.src_elements else None
    start = _address(op, t, source, t.arrays(op.src_indices), True if read is None else read > 0)
    _start(op, t, _address(op, t, target, t.arrays(op.dst_indices)), start, op.dst_elements * width, read)
    return _TOKEN


@meanings.of("nvvm.cp.async.shared.global")
def _copy_bytes(op: nvvm.CpAsync, t: Threads, target: Array, source: Array, read: Array | None = None) -> None:
    _start(op, t, target, source, op.size, read)


@meanings.of("nvgpu.device_async_create_group", "nvvm.cp.async.commit.group")
def _close_group(op: Op, t: Threads, *tokens: Array) -> Array:
    copies = _copies(op, t)
    copies.closed_groups = copies.closed_groups + t.mask
    return _TOKEN


@meanings.of("nvgpu.device_async_wait", "nvvm.cp.async.wait.group")
def _wait(op: nvgpu.DeviceAsyncWait | nvvm.CpAsyncWaitGroup, t: Threads, *token: Array) -> None:
    copies, left = _copies(op, t), []
    newest = (op.num_groups or 0) if isinstance(op, nvgpu.DeviceAsyncWait) else op.n
    for copy in copies.under_way:
        done = narrow(t.mask, copy.lanes & (copy.groups < copies.closed_groups - newest))
        if done is not None:
            with t.only(done):
                for access in pointers.accesses(t, copy.op, "writes", copy.targets, copy.unit, access=_Landing):
                    access.store(copy.data, is_copy=True)
            copy = copy._replace(lanes=copy.lanes & ~done)
        if copy.lanes.any():
            left.append(copy)
    copies.under_way = left
