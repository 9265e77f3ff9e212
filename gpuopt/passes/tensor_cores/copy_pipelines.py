"""Starts a loop's copies to workgroup memory some iterations before they are needed."""

from __future__ import annotations

from itertools import takewhile

from gpuopt.dialects import gpu, nvgpu, scf, vector
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.ir import Decline, Op, Rewriter
from gpuopt.passes.loops.pipelining import Pipeliner, Stages, check_memory_order
from gpuopt.passes.tensor_cores.async_copies import in_workgroup_memory

_SYNCHRONIZING = gpu.Barrier, nvgpu.DeviceAsyncCreateGroup, nvgpu.DeviceAsyncWait


def _is_staged_read(op: Op) -> bool:
    if not isinstance(op, vector.TransferRead) or in_workgroup_memory(op.base) or op.out.use_count != 1:
        return False
    return isinstance(write := op.out.users[0], vector.TransferWrite) and in_workgroup_memory(write.base)


def _early_ops(loop: scf.For) -> set[Op]:
    """The copies, the barriers before them, and what they need."""
    early: set[Op] = set()
    has_copy = False
    for op in reversed(loop.body.ops[:-1]):
        is_async = isinstance(op, (nvgpu.DeviceAsyncCopy, nvgpu.DeviceAsyncCreateGroup))
        has_copy |= is_async
        is_needed = any([user in early for value in op.results for user in value.users])
        if is_async or is_needed or _is_staged_read(op) or (has_copy and isinstance(op, gpu.Barrier)):
            early.update(op.walk())
    return early


def _is_fenced(stages: Stages) -> bool:
    """Whether a barrier keeps the copies of the new body from its last use of memory."""
    before = takewhile(lambda op: not isinstance(op, nvgpu.DeviceAsyncCopy), stages)
    with_effects = [op for op in before if not is_effect_free(op)]
    return bool(with_effects) and isinstance(with_effects[-1], gpu.Barrier)


def pipeline_copies(rw: Rewriter, loop: scf.For, depth: int) -> scf.For:
    """Raises `Decline` unless the buffers have room for the copies that are then in flight."""
    ops, early = loop.body.ops[:-1], _early_ops(loop)
    if not early:
        raise Decline("no shared memory copy")
    groups, waits = loop.find(nvgpu.DeviceAsyncCreateGroup), loop.find(nvgpu.DeviceAsyncWait)
    is_nested = any(each.parent is not loop.body for each in (*groups, *waits))
    leaves_groups_in_flight = any(wait.num_groups for wait in waits)
    waits_first = not is_nested and any(wait.is_before(group) for wait in waits for group in groups)
    if len(groups) > 1 or is_nested or leaves_groups_in_flight or waits_first:
        raise Decline("each iteration must make one group of copies, and then wait for it")
    stages = {op: depth for op in ops if op not in early} | {op: 0 for op in ops if op in early}

    def count_groups(copy: Op, time: int) -> None:
        if isinstance(copy, nvgpu.DeviceAsyncWait):
            copy.num_groups = depth - 1 - time

    pipeliner = Pipeliner(rw, loop, stages, count_groups)
    # Without a barrier, one thread's new copy may come before another's last read.
    ordered = stages if _is_fenced(stages) or not groups else dict(sorted(stages.items(), key=lambda each: each[1]))
    check_memory_order(loop, ordered, ignored=_SYNCHRONIZING)
    return pipeliner.run()
