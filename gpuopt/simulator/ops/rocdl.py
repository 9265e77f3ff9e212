"""ROCDL's registers and wave-wide ops, as AMD's ISA manuals define them. A wave has `--subgroup-size` lanes."""

from __future__ import annotations

import numpy as np

from gpuopt.ir import Op
from gpuopt.simulator.masks import merge
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.subgroups import first_active, from_lane, lane_bits
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Data, bits_of, index_value, wrap

_REGISTERS = {"workitem.id": "thread_id", "workgroup.id": "block_id", "workgroup.dim": "block_dim"}
_REGISTERS |= {"grid.dim": "grid_dim", "cluster.id": "cluster_id"}
_QUAD_MODE = 1 << 15


@meanings.of(*[f"rocdl.{register}.{axis}" for register in _REGISTERS for axis in "xyz"])
def _register(op: Op, t: Threads) -> Array:
    register, _, axis = op.name.removeprefix("rocdl.").rpartition(".")
    return wrap(t.in_kernel(op).indices[_REGISTERS[register]]["xyz".index(axis)], op.result.type)


@meanings.of("rocdl.wavefrontsize")
def _wave_size(op: Op, t: Threads) -> Array:
    return wrap(index_value(t.machine.subgroup_size), op.result.type)


@meanings.of("rocdl.mbcnt.lo", "rocdl.mbcnt.hi", poison="elementwise")
def _count_below(op: Op, t: Threads, mask: Array, start: Array) -> Array:
    below = np.clip(t.in_kernel(op).lane_id - (32 if op.name.endswith("hi") else 0), 0, 32)
    return wrap(start + np.bitwise_count(bits_of(mask) & (1 << below) - 1), op.result.type)


@meanings.of("rocdl.ballot", meets="subgroup", poison="uses")
def _ballot(op: Op, t: Threads, predicate: Array) -> Array:
    return wrap(lane_bits(op, t, predicate & t.mask), op.result.type)


@meanings.of("rocdl.ds_bpermute", meets="subgroup", poison="mixes", keeps=("b",))
def _permute(op: Op, t: Threads, address: Array, value: Data) -> Data:
    return from_lane(op, t, value, index_value(address >> 2) % t.machine.subgroup_size)


@meanings.of("rocdl.ds_swizzle", meets="subgroup", poison="uses", keeps=("a",))
def _swizzle(op: Op, t: Threads, value: Data, pattern: Array) -> Data:
    lane = t.in_kernel(op).lane_id
    by_bits = lane & ~31 | ((lane & pattern | pattern >> 5) ^ pattern >> 10) & 31
    by_quads = lane & ~3 | pattern >> 2 * (lane & 3) & 3
    return from_lane(op, t, value, np.where(pattern & _QUAD_MODE, by_quads, by_bits))


@meanings.of("rocdl.readlane", "rocdl.readfirstlane", meets="subgroup", poison="uses", keeps=("a", "src"))
def _read_lane(op: Op, t: Threads, value: Data, *lane: Array) -> Data:
    return from_lane(op, t, value, index_value(lane[0]) % t.machine.subgroup_size if lane else first_active(op, t))


@meanings.of("rocdl.permlane16.swap", "rocdl.permlane32.swap", meets="subgroup", keeps=("old", "src"))
def _swap_rows(op: Op, t: Threads, first: Data, second: Data) -> tuple[Data, Data]:
    """The odd rows of the first change places with the even rows of the second."""
    row, lane = 16 if "16" in op.name else 32, t.in_kernel(op).lane_id
    is_odd = lane & row != 0
    return merge(is_odd, from_lane(op, t, second, lane ^ row), first), merge(
        is_odd, second, from_lane(op, t, first, lane ^ row)
    )


@meanings.of("rocdl.fmed3", poison="elementwise")
def _median(op: Op, t: Threads, a: Array, b: Array, c: Array) -> Array:
    has_nan = np.isnan(a) | np.isnan(b) | np.isnan(c)
    return np.where(has_nan, np.fmin(np.fmin(a, b), c), np.fmax(np.fmin(a, b), np.fmin(np.fmax(a, b), c)))
