"""How the lanes of a subgroup reach each other."""

from __future__ import annotations

import numpy as np

from gpuopt.ir import Op
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import ALL, Array, Data, Source, moved, poisoned

WARP = 32


def lane_bits(op: Op, t: Threads, holds: Array) -> Array:
    """For each lane, a `uint64` with a bit for each lane of its subgroup where a condition holds."""
    batch = t.in_kernel(op)
    bits = (t.everywhere(holds) != 0).astype(np.uint64) << batch.lane_id.astype(np.uint64)
    found: Array = np.bitwise_or.reduceat(bits, batch.leaders)[batch.subgroups]
    return found


def require_lanes(op: Op, t: Threads, is_needed: Array) -> None:
    """It is a fault if a lane that is needed stays away from an op that others of its subgroup run."""
    batch = t.in_kernel(op)
    if t.mask is ALL or not t.machine.checks:
        return
    missing = is_needed & ~t.mask & np.logical_or.reduceat(t.mask, batch.leaders)[batch.subgroups]
    if missing.any():
        problem = f"does not reach this '{op.name}', but others of its subgroup do, and wait for it"
        raise Fault("divergent-barrier", f"{t.who(int(missing.argmax()))} {problem}", op.loc)


def require_whole_warps(op: Op, t: Threads) -> None:
    """For an op in which all 32 lanes of a warp take part."""
    if t.in_kernel(op).block_size % WARP or t.machine.subgroup_size != WARP:
        raise Fault("divergent-barrier", f"'{op.name}' needs whole warps of {WARP} threads", op.loc)
    require_lanes(op, t, ALL)


def first_active(op: Op, t: Threads) -> Array:
    """For each lane, the number in its subgroup of the first that runs."""
    batch = t.in_kernel(op)
    found: Array = np.minimum.reduceat(np.where(t.mask, batch.lane_id, t.machine.subgroup_size), batch.leaders)
    return found[batch.subgroups]


def from_lane(op: Op, t: Threads, value: Data, source: Array) -> Data:
    """Each lane gets the value of lane `source` of its subgroup, which is poison if that does not run."""
    batch = t.in_kernel(op)
    distance = source - batch.lane_id
    exists = (source >= 0) & (source < t.machine.subgroup_size) & (batch.thread + distance < batch.block_size)
    lanes = batch.lanes + np.where(exists, distance, 0)
    found = moved(value, lambda each: t.everywhere(each)[..., lanes])
    is_absent = ~(exists & t.everywhere(t.mask)[lanes]) & t.mask
    return poisoned(found, is_absent, Source("poison", op, "it is from here, where a lane that does not run was read"))
