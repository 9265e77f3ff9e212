"""Turns nests of affine loops into launches."""

from __future__ import annotations

from gpuopt.analysis.affine.accesses import Access, accesses_in
from gpuopt.analysis.affine.dependences import Dependences, Meeting
from gpuopt.dialects import affine, arith, gpu, memref
from gpuopt.dialects.affine.expansion import expand_extreme
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.flow import last_op
from gpuopt.interfaces.memory import Allocation, MemoryAccess, buffer_of
from gpuopt.ir import Builder, Op, Value
from gpuopt.passes.gpu.loop_checks import PROCESSORS, hint_if_empty, is_on_device, stays_on_host, why_too_large


def convert_affine_for_to_gpu(root: Op, *, gpu_block_dims: int = 1, gpu_thread_dims: int = 1) -> None:
    """Turn each top-level nest of affine.for into a gpu.launch, outer loops to blocks and then to threads.

    The loops must be perfectly nested. A nest whose iterations are not proved independent, or that
    is too large to launch, stays on the host, with a hint that says why.

        affine.for %i = 0 to 5 {          gpu.launch blocks(%x, ...) in (%n = %c5, ...)
          affine.for %j = 0 to 7 {    =>             threads(%t, ...) in (%m = %c7, ...) {
            ...                             ...

    gpu-block-dims: how many loops go to blocks, up to 3.
    gpu-thread-dims: how many loops in those go to threads, up to 3.
    """
    dependences = Dependences()
    for loop in [op for op in root.walk() if isinstance(op, (affine.For, affine.Parallel))]:
        if loop.parent_op is root and isinstance(loop, affine.For):
            processors = _processors(loop, gpu_block_dims, gpu_thread_dims)
            nest = dict(zip(processors, _nest(loop, len(processors)), strict=True))
            sizes = {processor: each.trip_count for processor, each in nest.items()}
            if race := _race(nest, dependences):
                stays_on_host(*race)
            elif reason := why_too_large(sizes):
                stays_on_host(loop, reason)
            else:
                hint_if_empty(loop, sizes)
                _launch(nest)
        elif loop.parent and not is_on_device(loop) and not any(op.dialect == "affine" for op in loop.ancestors()):
            why = "only an 'affine.for' directly in the function is mapped"
            cure = "-lower-affine -gpu-map-parallel-loops -convert-parallel-loops-to-gpu maps parallel loops anywhere"
            stays_on_host(loop, f"{why}; {cure}")


def _processors(loop: Op, blocks: int, threads: int) -> list[str]:
    for noun, count in ("block", blocks), ("thread", threads):
        if count > 3:
            raise loop.plain_error(f"cannot map to more than 3 {noun} dimensions")
    if min(blocks, threads) < 0 or not blocks + threads:
        raise loop.plain_error("gpu-block-dims and gpu-thread-dims must not be negative, and one must be positive")
    return [*PROCESSORS[:blocks], *PROCESSORS[3 : 3 + threads]]


def _nest(outer: affine.For, depth: int) -> list[affine.For]:
    nest = [outer]
    while True:
        loop, inner = nest[-1], nest[-1].body.ops
        if loop.results:
            error = loop.plain_error("loops with iter_args cannot be mapped to the GPU")
            raise error.hint(loop.loc, "each iteration needs the one before; map fewer loops, or use 'scf.parallel'")
        if any([outer.region.contains(value.block) for value in loop.operands]):
            raise loop.plain_error("loops with bounds depending on other mapped loops are not supported")
        if len(nest) == depth:
            return nest
        cure = f"{depth} loops are to be mapped, but only {len(nest)} can be; lower gpu-block-dims or gpu-thread-dims"
        if len(inner) != 2:
            raise loop.plain_error("expected perfectly nested loops in the body").hint(loop.loc, cure)
        if not isinstance(inner[0], affine.For):
            raise inner[0].plain_error("expected a nested loop").hint(loop.loc, cure)
        nest.append(inner[0])


def _race(nest: dict[str, affine.For], dependences: Dependences) -> tuple[Op, str, Op] | None:
    """A loop whose iterations may race, how they may, and the op with which."""
    for processor, loop in nest.items():
        for meeting in dependences.carried_by(loop):
            if not _is_harmless(meeting.accesses, loop):
                culprit = max(meeting.accesses, key=lambda access: (access.buffer is None, access.is_write)).op
                return loop, f"mapping it to {processor} {_how(meeting, culprit)}", culprit
    return None


def _is_harmless(pair: tuple[Access, Access], loop: affine.For) -> bool:
    """Whether it makes no difference to memory in which order two accesses run."""
    if any([access.buffer is None and _keeps_to_itself(access.op, set()) for access in pair]):
        return True
    ops = first, second = [access.op for access in pair]
    if isinstance(first, MemoryAccess) and first is second:
        return loop.defined_outside(first.moved)
    return all([isinstance(op, (memref.AtomicRMW, memref.GenericAtomicRMW)) for op in ops])


def _keeps_to_itself(op: Op, callers: set[Op]) -> bool:
    """Whether it only prints or asserts as kernels do, or calls a function that touches no buffer but its own."""
    function = op.resolve() if isinstance(op, CallLike) else None
    if function is None or function.is_declaration:
        return op.name in ("gpu.printf", "cf.assert")
    if function in callers:
        return True
    callers.add(function)
    return all(
        _keeps_to_itself(each, callers) if buffer is None else isinstance(buffer_of(buffer).op, Allocation)
        for block in function.body.blocks
        for inner in block.ops
        for each, buffer, _ in accesses_in(inner)
    )


def _how(meeting: Meeting, culprit: Op) -> str:
    first, second = meeting.accesses
    if first.buffer is None or second.buffer is None:
        return f"may be a data race: it is not known what '{culprit.name}' touches; inline it, or use 'scf.parallel'"
    if not meeting.is_exact:
        return "may be a data race: two iterations may touch one cell; if they never do, use 'scf.parallel'"
    return "is a data race: one iteration writes a cell that another uses; map fewer loops, or use atomics"


def _launch(nest: dict[str, affine.For]) -> None:
    outer, inner = next(iter(nest.values())), next(reversed(nest.values()))
    b = Builder().move_before(outer)
    sizes: dict[str, Value] = {}
    starts_and_steps = []
    for processor, loop in nest.items():
        b.loc = loop.loc
        first = expand_extreme(b, *loop.lower, is_max=True)
        end = expand_extreme(b, *loop.upper, is_max=False)
        span, step = b(arith.SubI(end, first)), b(arith.index_constant(loop.step))
        sizes[processor] = span if loop.step == 1 else b(arith.CeilDivSI(span, step))
        starts_and_steps.append((first, step))
    b.loc = outer.loc
    if len(sizes) < len(PROCESSORS):
        sizes = dict.fromkeys(PROCESSORS, b(arith.index_constant(1))) | sizes
    in_order = [sizes[processor] for processor in PROCESSORS]
    launch = b.insert(gpu.Launch.build(in_order[:3], in_order[3:], outer.loc))
    body = launch.body.entry
    b.move_to_end(body)
    for (processor, loop), (first, step) in zip(nest.items(), starts_and_steps, strict=True):
        number = body.args[PROCESSORS.index(processor)]
        loop.body.args[0].replace_uses(b(arith.AddI(first, number if loop.step == 1 else b(arith.MulI(step, number)))))
    last = last_op(inner.region)
    last.erase()
    body.take_ops(inner.body)
    b.loc = last.loc
    b.insert(gpu.Terminator())
    outer.erase()
