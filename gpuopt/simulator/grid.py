"""The simulated GPU. It runs a launch as batches of whole blocks, each batch in lockstep."""

from __future__ import annotations

import math
from collections.abc import Iterable

from gpuopt.dialects import gpu
from gpuopt.ir import Value, VectorType
from gpuopt.simulator.allocation import allocate
from gpuopt.simulator.batch import Batch
from gpuopt.simulator.launch import Launch, static_type
from gpuopt.simulator.machine import Device, Machine
from gpuopt.simulator.races import RaceDetector
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import held_bytes

# Enough lanes for NumPy's work to outweigh Python's, and few enough for a value to stay in the cache.
_LANES = 2**15
_BATCH_BYTES = 2**28
_CHECK_BYTES = 34  # for a byte of shared memory, at worst: itself, a flag, and two stamps each for reads and writes


def _bytes_for(buffers: Iterable[Value]) -> int:
    return sum([type.size * held_bytes(type.element) for type in map(static_type, buffers)])


def _blocks_at_once(launch: Launch, machine: Machine) -> int:
    ops = list(launch.kernel.body.walk())
    values = 8 * sum(type.size if isinstance(type, VectorType) else 1 for op in ops for type in op.result_types)
    allocated = [op.result for op in ops if op.name in ("memref.alloc", "memref.alloca") and not op.operands]
    private = 2 * _bytes_for([*launch.kernel.private_attributions, *allocated])
    shared = _CHECK_BYTES * (_bytes_for(launch.kernel.workgroup_attributions) + launch.dynamic_shared_bytes)
    threads, room = math.prod(launch.block), min(_BATCH_BYTES, (machine.budget.limit - machine.budget.used) // 4)
    return max(1, min(_LANES // threads, room // (threads * (values + private) + shared + 1)))


class SimulatedDevice(Device):
    def launch(self, launch: Launch, machine: Machine) -> None:
        blocks, at_once = math.prod(launch.grid), _blocks_at_once(launch, machine)
        races = RaceDetector(launch.op, blocks, math.prod(launch.block), machine.budget) if machine.checks else None
        for first in range(0, blocks, at_once):
            machine.launch_state = first, blocks
            machine.tick(launch.op)
            batch = Batch(launch, range(first, min(first + at_once, blocks)), machine.subgroup_size, races)
            try:
                _run(Threads(machine, batch), batch)
            finally:
                machine.write(batch.output)
            if races:
                races.forget_shared()
        machine.launch_state = None
        if machine.progress:
            machine.progress(blocks, blocks)


def _run(t: Threads, batch: Batch) -> None:
    kernel = batch.launch.kernel
    t.values.update(batch.launch.arguments)
    if isinstance(kernel, gpu.Launch):
        names = "block_id", "thread_id", "grid_dim", "block_dim", "cluster_id", "cluster_dim_blocks"
        indices = [index for name in names for index in batch.indices[name]]
        t.values.update(zip(kernel.body.args[: kernel.index_count], indices, strict=False))
    t.values.update({arg: allocate(t, arg, "shared") for arg in kernel.workgroup_attributions})
    t.values.update({arg: allocate(t, arg, "private") for arg in kernel.private_attributions})
    t.run(kernel.body)
