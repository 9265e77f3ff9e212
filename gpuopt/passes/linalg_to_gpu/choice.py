"""Decides which structured ops on buffers become kernels."""

from __future__ import annotations

from itertools import takewhile

from gpuopt.analysis.aliases import Aliases
from gpuopt.dialects import async_, cf, gpu, linalg, memref, scf
from gpuopt.interfaces.effects import all_effects
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.memory import buffer_of
from gpuopt.interfaces.views import known
from gpuopt.ir import READ, MemRefType, Op, Rewriter, Value, element_of, hint
from gpuopt.passes.linalg.loops import lower_to_loops
from gpuopt.passes.linalg_to_gpu.kernels.nest import Nest
from gpuopt.passes.linalg_to_gpu.kernels.partials import partials_of
from gpuopt.passes.loops.scf_conversions import forall_to_for, parallel_to_for

_FILL_DISTANCE = 16  # how many ops back the fill of an init is looked for


def captured_buffers(op: linalg.Structured) -> list[Value]:
    """Those that its body names."""
    used = dict.fromkeys([value for inner in op.regions[0].walk() for value in inner.operands])
    return [value for value in used if isinstance(value.type, MemRefType) and not op.regions[0].contains(value.block)]


def _are_apart(first: Value, second: Value) -> bool:
    """Whether they are different buffers, or slices of one that have no element in common."""
    if buffer_of(first) is not buffer_of(second):
        return True
    ours, theirs = first.op, second.op
    if not (isinstance(ours, memref.SubView) and isinstance(theirs, memref.SubView) and ours.source is theirs.source):
        return False
    for lower, upper in (ours, theirs), (theirs, ours):
        for numbers in zip(*lower.lists, upper.mixed_offsets, upper.mixed_strides, strict=True):
            offset, size, stride, start, step = map(known, numbers)
            if offset is None or size is None or stride is None or start is None or step is None:
                continue
            if min(stride, step) > 0 and offset + (size - 1) * stride < start:
                return True
    return False


def _is_tangled(nest: Nest) -> bool:
    """Whether an iteration may read or write what another writes, through two operands."""
    op = nest.op
    for number, init in zip(nest.inits, op.inits, strict=True):
        others = captured_buffers(op) + [op.operands[other] for other in nest.inits if other != number]
        for other in nest.read_inputs:
            is_in_place = op.operands[other] is init and nest.maps[other] is nest.maps[number] and not nest.ordered
            if not is_in_place:
                others.append(op.operands[other])
        if not all(_are_apart(init, other) for other in others):
            return True
    return False


def _is_on_device(op: Op) -> bool:
    return any(isinstance(outer, (gpu.Launch, gpu.Func, linalg.Structured)) for outer in op.ancestors())


def _serialize_loops(function: Op) -> None:
    """Those around linalg ops: a buffer is copied back whole, so iterations that ran at once would undo each other."""
    for loop in function.walk():
        if not isinstance(loop, (scf.Forall, scf.Parallel)) or loop.results or _is_on_device(loop):
            continue
        if not loop.find(linalg.Structured):
            continue
        if isinstance(loop, scf.Forall):
            forall_to_for(Rewriter(), loop)
        else:
            parallel_to_for(Rewriter(), loop)


def _may_run_at_once(op: Op) -> bool:
    """Whether its regions may run beside other code of the host."""
    is_parallel = isinstance(op, LoopLike) and op.is_parallel
    return is_parallel or isinstance(op, async_.Execute) or not isinstance(op, RegionBranch)


def _obstacle(nest: Nest) -> str | None:
    """Why it cannot run in parallel."""
    op = nest.op
    for outer in takewhile(lambda outer: not isinstance(outer, Function), op.ancestors()):
        if _may_run_at_once(outer):
            return f"it is in '{outer.name}', whose threads could undo each other's copies from the device"
    for inner in op.regions[0].walk():
        effects = [] if isinstance(inner, cf.Assert) or inner.regions else all_effects(inner)
        if effects is None or any(kind != READ for kind, _ in effects):
            return f"its body has '{inner.name}', whose effects have an order"
    if _is_tangled(nest):
        return "it writes a buffer that another operand overlaps; give it a buffer of its own to write"
    if nest.ordered and not nest.parallel and not partials_of(nest):
        return "each iteration needs the one before; only sums, products, extremes, argmax and the like are split up"
    return None


def _take_fills(nest: Nest, aliases: Aliases, nests: dict[Op, Nest]) -> None:
    """Let the kernel start from the scalar with which an init has just been filled."""
    op = nest.op
    read = captured_buffers(op) + [op.operands[number] for number in nest.read_inputs]
    for number, init in zip(nest.inits, op.inits, strict=True):
        if not nest.covers(number) or not all(_are_apart(init, other) for other in read):
            continue
        if not nest.ordered and any(aliases.may_alias(init, other) for other in read):
            continue  # it may work in place
        earlier = op.prev
        for _ in range(_FILL_DISTANCE):
            if earlier is None or aliases.may_touch(earlier, init):
                break
            earlier = earlier.prev
        if isinstance(earlier, linalg.Fill) and earlier.inits[0] is init:
            (scalar,) = earlier.inputs
            if scalar.type is element_of(init.type) and earlier in nests:
                del nests[earlier]
                nest.starts[number] = scalar
                earlier.erase()


def choose_kernels(function: Op, aliases: Aliases) -> dict[Op, Nest]:
    """The other structured ops become loops."""
    _serialize_loops(function)
    nests: dict[Op, Nest] = {}
    for op in function.walk_post():
        if not isinstance(op, linalg.Structured) or not op.is_on_buffers:
            continue
        nest = Nest(op)
        if _is_on_device(op):
            lower_to_loops(Rewriter(), op)
        elif obstacle := _obstacle(nest):
            hint(op.loc, f"'{op.name}' stays on the host, as {obstacle}")
            lower_to_loops(Rewriter(), op)
        else:
            nests[op] = nest
            _take_fills(nest, aliases, nests)
    return nests
