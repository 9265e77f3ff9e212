"""Removes the barriers that order nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from gpuopt.analysis.aliases import Aliases
from gpuopt.analysis.calls import Callers
from gpuopt.dialects import gpu
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.memory import buffer_of
from gpuopt.ir import ALLOCATE, FREE, ISOLATED, READ, RECURSIVE_EFFECTS, WRITE, Op, Rules
from gpuopt.ir.operation import Effect
from gpuopt.rewrite.greedy import apply_greedily

patterns = Rules()
_ANYTHING: list[Effect] = [(READ, None), (WRITE, None), (FREE, None)]


def gpu_eliminate_barriers(root: Op) -> None:
    """Remove each gpu.barrier that has no write on one side and a use of that memory on the other.

    %a = memref.load %m[%i]
    gpu.barrier  // removed: both sides only read
    %b = memref.load %m[%j]
    """
    apply_greedily(root, patterns)


@patterns.on(gpu.Barrier)
def needless_barrier(op: gpu.Barrier, rw: object) -> tuple[()] | None:
    # An allocation is a thread's own, and nothing may follow a free.
    before = {(kind, on and buffer_of(on)) for kind, on in _effects_beside(op, _previous) if kind in (READ, WRITE)}
    after = {(kind, on and buffer_of(on)) for kind, on in _effects_beside(op, _next) if kind != ALLOCATE}
    aliases = Aliases()
    for first, here in before:
        if any((first, second) != (READ, READ) and aliases.may_alias(here, there) for second, there in after):
            return None
    return ()


def _effects(op: Op) -> Iterator[Effect]:
    if isinstance(op, gpu.Barrier):
        return
    own = op.effects()
    yield from _ANYTHING if own is None else own
    if op.traits & RECURSIVE_EFFECTS:
        for inner in op.children:
            yield from _effects(inner)


def _previous(op: Op) -> Op | None:
    return op.prev


def _next(op: Op) -> Op | None:
    return op.next


def _effects_until_barrier(op: Op | None, step: Callable[[Op], Op | None]) -> Iterator[Effect]:
    while op is not None and not isinstance(op, gpu.Barrier):
        yield from _effects(op)
        op = step(op)


def _effects_beside(op: Op, step: Callable[[Op], Op | None]) -> Iterator[Effect]:
    """Those of all that may run just before `op` or just after it, with no barrier between."""
    block, parent = op.parent, op.parent_op
    assert block and block.parent and parent
    if not block.parent.has_one_block:
        yield from _ANYTHING
        return
    yield from _effects_until_barrier(step(op), step)
    # mlir-opt lets any op stand for a kernel, by this attribute.
    if isinstance(parent, (gpu.Launch, gpu.Func)) or "__parallel_region_boundary_for_test" in parent.attrs:
        return
    if not parent.traits & ISOLATED:
        yield from _effects_beside(parent, step)
    if isinstance(parent, LoopLike) and not parent.is_parallel and len(parent.regions) == 1:
        yield from _effects_until_barrier(block.last if step is _previous else block.first, step)
    elif isinstance(parent, Function):
        yield from _ANYTHING if Callers.around(parent).users_of(parent) else ()
    elif not isinstance(parent, RegionBranch) or parent.may_repeat(block.parent):
        yield from _effects(parent)
