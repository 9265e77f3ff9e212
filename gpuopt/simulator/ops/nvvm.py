"""NVVM's registers, barriers and warp-wide ops, as the PTX ISA defines them."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from gpuopt.dialects import nvvm
from gpuopt.ir import Op, f32
from gpuopt.simulator import atomics
from gpuopt.simulator.arithmetic import combiner, smallest_normal
from gpuopt.simulator.batch import Batch
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.ordering import Sync
from gpuopt.simulator.scans import reduce_groups
from gpuopt.simulator.subgroups import WARP, from_lane, lane_bits, require_lanes
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import ALL, Array, Data, bits_of, index_value, wrap

# The special registers that have an x, a y and a z, and the gpu ops that mean the same.
_TRIPLES = {"tid": "thread_id", "ntid": "block_dim", "ctaid": "block_id", "nctaid": "grid_dim"}
_TRIPLES |= {"clusterid": "cluster_id", "nclusterid": "cluster_dim"}
_TRIPLES |= {"cluster.ctaid": "cluster_block_id", "cluster.nctaid": "cluster_dim_blocks"}


def _rank_in_cluster(batch: Batch) -> Array:
    (x, y, z), (width, height, _) = batch.indices["cluster_block_id"], batch.launch.cluster
    rank: Array = x + width * (y + height * z)
    return rank


_REGISTERS: dict[str, Callable[[Batch], int | Array]] = {
    **{
        f"{register}.{axis}": lambda batch, name=name, number=number: batch.indices[name][number]
        for register, name in _TRIPLES.items()
        for number, axis in enumerate("xyz")
    },
    "laneid": lambda batch: batch.thread % WARP,
    "warpid": lambda batch: batch.thread // WARP,
    "warpsize": lambda batch: WARP,
    "nwarpid": lambda batch: 64,
    "lanemask.eq": lambda batch: 1 << batch.thread % WARP,
    "lanemask.lt": lambda batch: (1 << batch.thread % WARP) - 1,
    "lanemask.le": lambda batch: (2 << batch.thread % WARP) - 1,
    "lanemask.ge": lambda batch: -(1 << batch.thread % WARP),
    "lanemask.gt": lambda batch: -(2 << batch.thread % WARP),
    "cluster.ctarank": _rank_in_cluster,
    "cluster.nctarank": lambda batch: math.prod(batch.launch.cluster),
    "dynamic.smem.size": lambda batch: batch.launch.dynamic_shared_bytes,
}
_PREFIX = "nvvm.read.ptx.sreg."


@meanings.of(*[_PREFIX + name for name in _REGISTERS])
def _register(op: Op, t: Threads) -> Array:
    return wrap(index_value(_REGISTERS[op.name.removeprefix(_PREFIX)](t.in_kernel(op))), op.result.type)


@meanings.of(*[_PREFIX + name for name in ("clock", "clock64", "globaltimer")])
def _clock(op: Op, t: Threads) -> Array:
    """Time passes by a thousand ticks whenever it is looked at."""
    t.machine.changes += 1
    return wrap(index_value(1000 * t.machine.changes), op.result.type)


@meanings.of("nvvm.barrier", meets="block")
def _barrier(op: nvvm.Barrier, t: Threads, *operands: Array) -> Array | None:
    batch = t.in_kernel(op)
    if op.threads and (t.pick(t.array(op.threads)) < batch.block_size).any():
        raise Unsupported("barriers for part of a block")
    batch.synchronize(t.mask, op)
    if not (op.predicate and op.reduction):
        return None
    count = reduce_groups(batch.slot, t.everywhere(operands[-1] != 0).astype(np.int32), np.add)
    found: Array = {"popc": count, "and": count == batch.block_size, "or": count > 0}[op.reduction]
    return found.astype(np.int32)


@meanings.of("nvvm.memory.barrier")
def _memory_barrier(op: nvvm.Membar, t: Threads) -> None:
    atomics.fence(t, Sync(acquires=True, releases=True, is_within_block=op.scope == "cta"))


def members(op: Op, t: Threads, mask: Array) -> Array:
    """The lanes that a `membermask` names and that the block has, as bits. All of them must be here."""
    batch = t.in_kernel(op)
    if t.machine.subgroup_size != WARP:
        raise op.error(f"is for warps of {WARP} threads, so it takes no other subgroup size")
    named = t.everywhere(bits_of(mask)).astype(np.uint64)
    wanted = np.bitwise_or.reduceat(np.where(t.mask, named, 0), batch.leaders)[batch.subgroups]
    require_lanes(op, t, wanted >> batch.lane_id.astype(np.uint64) & 1 != 0)
    found: Array = named & lane_bits(op, t, t.mask)
    return found


@meanings.of("nvvm.bar.warp.sync", meets="subgroup")
def _warp_barrier(op: Op, t: Threads, mask: Array) -> None:
    """All release to a cell of the warp's own, and then all acquire from it."""
    batch = t.in_kernel(op)
    cells = t.pick((batch.subgroups + batch.blocks.start * WARP) << WARP | members(op, t, mask).astype(np.int64))
    for sync in Sync(reads=True, writes=True, releases=True), Sync(reads=True, acquires=True):
        batch.order(op, sync._replace(is_within_block=True), "warps", cells, t.active)


@meanings.of("nvvm.shfl.sync", meets="subgroup", poison="uses", keeps=("val",))
def _shuffle(op: nvvm.Shfl, t: Threads, mask: Array, value: Data, b: Array, c: Array) -> Data | tuple[Data, Array]:
    members(op, t, mask)
    lane, offset, segment = t.in_kernel(op).lane_id, b & 31, c >> 8 & 31
    first = lane & segment
    bound = first | c & 31 & ~segment
    sources = {"up": lane - offset, "down": lane + offset, "bfly": lane ^ offset, "idx": first | offset & ~segment}
    source = sources[op.kind]
    is_valid = source >= bound if op.kind == "up" else source <= bound
    found = from_lane(op, t, value, np.where(is_valid, source, lane))
    return (found, is_valid) if op.return_value_and_is_valid else found


@meanings.of("nvvm.vote.sync", meets="subgroup", poison="uses")
def _vote(op: nvvm.VoteSync, t: Threads, mask: Array, predicate: Array) -> Array:
    voters = members(op, t, mask)
    votes = lane_bits(op, t, predicate) & voters
    found = {"ballot": votes, "any": votes != 0, "all": votes == voters, "uni": (votes == 0) | (votes == voters)}
    return wrap(found[op.kind], op.result.type)


@meanings.of("nvvm.match.sync", meets="subgroup", poison="uses")
def _match(op: nvvm.MatchSync, t: Threads, mask: Array, value: Array) -> Array | tuple[Array, Array]:
    voters, batch = members(op, t, mask), t.in_kernel(op)
    kinds = np.unique(t.everywhere(value), return_inverse=True)[1]
    bits = np.uint64(1) << batch.lane_id.astype(np.uint64)
    alike = reduce_groups(batch.subgroups * t.count + kinds, bits, np.bitwise_or) & voters
    if op.kind == "any":
        return alike.astype(np.int32)
    return np.where(alike == voters, mask, np.int32(0)), alike == voters


_REDUCTIONS = {"min": "minsi", "max": "maxsi", "umin": "minui", "umax": "maxui", "fmin": "minnumf", "fmax": "maxnumf"}


@meanings.of("nvvm.redux.sync", meets="subgroup", poison="uses")
def _reduce(op: nvvm.Redux, t: Threads, value: Array, mask: Array) -> Array:
    keys = t.in_kernel(op).subgroups << WARP | members(op, t, mask).astype(np.int64)
    kind = _REDUCTIONS.get(op.kind, op.kind)
    combine = combiner(kind.replace("numf", "imumf") if op.nan else kind, op.result.type)
    return t.spread(reduce_groups(t.each(keys), t.each(np.abs(value) if op.abs else value), combine))


@meanings.of("nvvm.elect.sync", meets="subgroup", poison="uses")
def _elect(op: Op, t: Threads, mask: Array = -ALL.astype(np.int32)) -> Array:  # noqa: B008
    voters = members(op, t, mask)
    found: Array = voters & -voters == np.uint64(1) << t.in_kernel(op).lane_id.astype(np.uint64)
    return found


@meanings.of("nvvm.rcp.approx.ftz.f", poison="elementwise")
def _reciprocal(op: Op, t: Threads, x: Array) -> Array:
    def flushed(x: Array) -> Array:
        return np.where(np.abs(x) < smallest_normal(f32), x * 0, x)

    return flushed(1 / flushed(x))
