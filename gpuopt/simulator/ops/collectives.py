"""What the threads of a block or a subgroup do together: barriers, reductions and shuffles."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from gpuopt.dialects import gpu
from gpuopt.ir import Op, Type
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.simulator.arithmetic import combiner
from gpuopt.simulator.flow import Edge, Flow
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.scans import reduce_groups
from gpuopt.simulator.subgroups import first_active, from_lane, require_lanes
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import (
    ALL,
    Array,
    Data,
    Held,
    Poisoned,
    as_data,
    data_of,
    index_value,
    moved,
    positions,
    with_lanes,
)


@meanings.of("gpu.barrier", "nvvm.barrier0", "rocdl.barrier", "rocdl.s.barrier", meets="block")
def _barrier(op: Op, t: Threads) -> None:
    t.in_kernel(op).synchronize(t.mask, op)


@meanings.of("gpu.all_reduce", meets="block")
def _all_reduce(op: gpu.AllReduce, t: Threads, value: Array) -> Array:
    batch = t.in_kernel(op)
    batch.synchronize(t.mask, op)
    combine = combiner(op.op, op.value.type) if op.op else lambda a, b: t.use(op, as_data(t.run(op.body, [a, b])[0]))
    return reduce_groups(batch.slot, t.everywhere(value), combine)


@meanings.of("gpu.subgroup_reduce", meets="subgroup", poison="uses")
def _subgroup_reduce(op: gpu.SubgroupReduce, t: Threads, value: Array) -> Array:
    batch, stride = t.in_kernel(op), op.cluster_stride
    if op.uniform:
        require_lanes(op, t, ALL)
    reach = (op.cluster_size or t.machine.subgroup_size) * stride
    first_of_cluster = batch.lanes - batch.lane_id % reach // stride * stride
    return t.spread(reduce_groups(t.each(first_of_cluster), t.each(value), combiner(op.op, op.value.type)))


_SOURCE_LANES: dict[str, Callable[[Array, Array], Array]] = {
    "xor": np.bitwise_xor,
    "up": np.subtract,
    "down": np.add,
    "idx": lambda lane, offset: offset,
}


def _exchange(op: Op, t: Threads, value: Data, source: Array, width: Array) -> list[Data]:
    """The first `width` lanes take part. As on a GPU, a lane whose exchange is not valid keeps its own value."""
    lane = t.in_kernel(op).lane_id
    if width.size > 1:  # the lanes that do not run must have it too
        width = data_of(from_lane(op, t, width, first_active(op, t)))
    width = np.minimum(width, t.machine.subgroup_size)
    require_lanes(op, t, lane < width)
    is_valid = (source >= 0) & (source < width) & (lane < width)
    return [from_lane(op, t, value, np.where(is_valid, source, lane)), is_valid]


@meanings.of("gpu.shuffle", meets="subgroup", poison="uses", keeps=("value",))
def _shuffle(op: gpu.Shuffle, t: Threads, value: Data, offset: Array, width: Array) -> list[Data]:
    source = _SOURCE_LANES[op.mode](t.in_kernel(op).lane_id, index_value(offset))
    return _exchange(op, t, value, source, index_value(width))


@meanings.of("gpu.rotate", meets="subgroup", keeps=("value",))
def _rotate(op: gpu.Rotate, t: Threads, value: Data) -> list[Data]:
    return _exchange(op, t, value, (t.in_kernel(op).lane_id + op.offset) % op.width, index_value(op.width))


@meanings.of("gpu.subgroup_broadcast", meets="subgroup", poison="uses", keeps=("src",))
def _broadcast(op: Op, t: Threads, value: Data, *lane: Array) -> Data:
    return from_lane(op, t, value, index_value(lane[0]) if lane else first_active(op, t))


# Outside `gpu.warp_execute_on_lane_0`, each lane has a block of a vector that is whole inside.


def _blocks(whole: Type, part: Type) -> tuple[int, ...]:
    """How many there are along each axis."""
    return tuple([size // piece for size, piece in zip(vector_shape(whole), vector_shape(part), strict=True)])


def _gathered(t: Threads, first: Array, whole: Type, part: Type, value: Array) -> Array:
    """`first` is the lane 0 of each lane."""
    places = [
        np.divmod(index, size) for index, size in zip(positions(vector_shape(whole)), vector_shape(part), strict=True)
    ]
    owner = np.ravel_multi_index([block for block, _ in places], _blocks(whole, part))
    found: Array = t.everywhere(value)[(*[inside for _, inside in places], np.minimum(first + owner, t.count - 1))]
    return found


def _distributed(t: Threads, first: Array, whole: Type, part: Type, value: Array) -> Array:
    if whole is part:
        return t.everywhere(value)[..., first]
    counts = _blocks(whole, part)
    block = np.unravel_index((np.arange(t.count) - first) % np.prod(counts), counts)
    axes = zip(block, vector_shape(part), positions(vector_shape(part)), strict=True)
    found: Array = t.everywhere(value)[(*[number * size + inside for number, size, inside in axes], first)]
    return found


@meanings.flow("gpu.warp_execute_on_lane_0")
def _on_lane_0(op: gpu.WarpExecuteOnLane0, flow: Flow) -> None:
    body, yielded = op.warp_region, op.warp_region.entry.ops[-1].operands

    def first_lanes(t: Threads, lane: Data) -> Array:
        require_lanes(op, t, t.in_kernel(op).lane_id < op.warp_size)
        return np.clip(np.arange(t.count) - t.use(op, lane), 0, t.count - 1)

    def gather(t: Threads, lane: Data, *parts: Held) -> list[Held]:
        first, found = first_lanes(t, lane), []
        for value, inner, outer in zip(parts, body.args, op.args, strict=True):
            if inner.type is not outer.type:
                value = moved(as_data(value), partial(_gathered, t, first, inner.type, outer.type))
            found.append(value)
        return found

    def distribute(t: Threads, lane: Data, *wholes: Held) -> list[Held]:
        first, found = first_lanes(t, lane), []
        for value, inner, outer in zip(map(with_lanes, wholes), yielded, op.results, strict=True):
            if isinstance(value, (np.ndarray, Poisoned)):
                value = moved(value, partial(_distributed, t, first, inner.type, outer.type))
            found.append(value)
        return found

    inside, end, wholes = flow.new_node(), flow.new_node(), [object() for _ in yielded]
    flow.step(op, gather, [op.laneid, *op.args], body.args, meets="subgroup", forwards=True)
    nothing = [flow.compute(op, lambda: None)] * len(wholes)
    flow.branch(op, [flow.compute(op, lambda lane: lane == 0, op.laneid)], [Edge(inside), Edge(end, wholes, nothing)])
    flow.start(inside)
    flow.jump(op, Edge(end, wholes, flow.region(body)))
    flow.start(end)
    flow.step(op, distribute, [op.laneid, *wholes], op.results, meets="subgroup", forwards=True)
