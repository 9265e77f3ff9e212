"""What a thread of a kernel knows of itself."""

from __future__ import annotations

from gpuopt.dialects import gpu
from gpuopt.ir import Op, i8
from gpuopt.simulator.allocation import dynamic_shared_memory
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.memory import View
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, index_value


@meanings.of("gpu.thread_id", "gpu.block_id", "gpu.block_dim", "gpu.grid_dim", "gpu.global_id")
@meanings.of("gpu.cluster_id", "gpu.cluster_dim", "gpu.cluster_dim_blocks", "gpu.cluster_block_id")
def _index(op: gpu.DimensionIndex, t: Threads) -> Array:
    return t.in_kernel(op).indices[op.name.removeprefix("gpu.")]["xyz".index(op.dimension)]


@meanings.of("gpu.lane_id")
def _lane_id(op: Op, t: Threads) -> Array:
    return t.in_kernel(op).lane_id


@meanings.of("gpu.subgroup_id")
def _subgroup_id(op: Op, t: Threads) -> Array:
    return t.in_kernel(op).thread // t.machine.subgroup_size


@meanings.of("gpu.subgroup_size")
def _subgroup_size(op: Op, t: Threads) -> Array:
    return index_value(t.machine.subgroup_size)


@meanings.of("gpu.num_subgroups")
def _num_subgroups(op: Op, t: Threads) -> Array:
    return index_value(-(-t.in_kernel(op).block_size // t.machine.subgroup_size))


@meanings.of("gpu.dynamic_shared_memory")
def _dynamic_shared_memory(op: Op, t: Threads) -> View:
    buffer = dynamic_shared_memory(t, op)
    return View(buffer, i8, [buffer.size])
