"""The simulated GPU. It runs a launch as batches of whole blocks, each batch in lockstep.

A batch runs to its end before the next starts, unless its threads wait for those of other blocks.
"""

from __future__ import annotations

import math

from gpuopt.dialects import gpu
from gpuopt.ir import Op
from gpuopt.ir.builtin.types import vector_size
from gpuopt.simulator.allocation import allocate, release
from gpuopt.simulator.batch import Batch
from gpuopt.simulator.encoding import footprint
from gpuopt.simulator.launch import Launch, bytes_of
from gpuopt.simulator.machine import Device, Machine
from gpuopt.simulator.races import RaceDetector
from gpuopt.simulator.streams import Agent
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Values, bare

# Enough lanes for NumPy's work to outweigh Python's, and few enough for a value to stay in the cache.
_LANES = 2**15
_BATCH_BYTES = 2**28
_CHECK_BYTES = 34  # for a byte of shared memory, at worst: itself, a flag, and two stamps each for reads and writes
_RESIDENT_THREADS = 132 * 2048  # as many as an H100 holds at once


def _stack_bytes(op: Op) -> int:
    """What an op takes for each thread, if that is known."""
    if op.name == "llvm.alloca":
        return int(op.operands[0].const or 0) * footprint(getattr(op, "elem_type")).stride  # noqa: B009
    return bytes_of(op.results) if op.name in ("memref.alloc", "memref.alloca") and not op.operands else 0


def _blocks_at_once(launch: Launch, machine: Machine) -> int:
    ops = list(launch.kernel.body.walk())
    values = 8 * sum(vector_size(type) for op in ops for type in op.result_types)
    private = 2 * (bytes_of(launch.attributions()[1]) + sum(map(_stack_bytes, ops)))
    shared = _CHECK_BYTES * (launch.static_shared_bytes + launch.dynamic_shared_bytes)
    threads = math.prod(launch.block)
    room = min(_BATCH_BYTES, (machine.budget.limit - machine.budget.used) // 4)
    return max(1, min(_LANES // threads, room // (threads * (values + private) + shared + 1)))


def _start(t: Threads, batch: Batch) -> None:
    kernel, values = batch.launch.kernel, Values(batch.launch.arguments.items())
    if isinstance(kernel, gpu.Launch):
        names = "block_id", "thread_id", "grid_dim", "block_dim", "cluster_id", "cluster_dim_blocks"
        indices = [bare(index) for name in names for index in batch.indices[name]]
        values.update(zip(kernel.body.args[: kernel.index_count], indices, strict=False))
    workgroup, private = batch.launch.attributions()
    values.update({arg: allocate(t, arg, "shared", "static") for arg in workgroup})
    values.update({arg: allocate(t, arg, "private", "stack") for arg in private})
    t.start(kernel.body, values)


def _retire(t: Threads) -> None:
    batch = t.batch
    assert batch
    for buffer in *batch.shared.values(), *batch.private.values(), *t.stack:
        if batch.races:
            batch.races.forget(buffer)
        release(t.machine, batch.launch.op, buffer)
    t.machine.write(batch.output)


def _take_turns(running: list[Threads], machine: Machine, most: int) -> None:
    """Give each batch a turn, and more turns until at most `most` of them have not ended."""
    while True:
        changes = machine.changes
        for t in list(running):
            t.resume()
            if t.groups.are_done:
                running.remove(t)
                _retire(t)
        if len(running) <= most:
            return
        is_stuck = changes == machine.changes and all(t.groups.are_stuck for t in running)
        if is_stuck and not any(t.groups.stop_waiting() for t in running):
            raise running[0].deadlock()


class SimulatedDevice(Device):
    def launch(self, launch: Launch, machine: Machine, agent: Agent) -> None:
        blocks = math.prod(launch.grid)
        threads = math.prod(launch.block)
        at_once = _blocks_at_once(launch, machine)
        races = RaceDetector(launch.op, blocks, threads, machine.subgroup_size) if machine.checks else None
        running: list[Threads] = []
        try:
            for first in range(0, blocks, at_once):
                machine.launch_state = first, blocks
                machine.tick(launch.op)
                batch = Batch(launch, range(first, min(first + at_once, blocks)), machine.subgroup_size, races)
                running.append(Threads(machine, agent, batch))
                _start(running[-1], batch)
                _take_turns(running, machine, _RESIDENT_THREADS // (at_once * threads))
            _take_turns(running, machine, 0)
        finally:
            for t in running:
                _retire(t)
            if races:
                races.close()
        machine.launch_state = None
        if machine.progress:
            machine.progress(blocks, blocks)
