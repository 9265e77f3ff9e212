"""Makes a launch of each nest of parallel loops, and chooses its blocks and threads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from itertools import takewhile

from gpuopt.analysis.affine.accesses import accesses_in, subscripts_of
from gpuopt.analysis.affine.facts import Facts
from gpuopt.analysis.calls import Callers
from gpuopt.dialects import arith, gpu, memref, scf
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.flow import last_op
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.memory import Allocation
from gpuopt.ir import Builder, Decline, MemRefType, Op, Rewriter, Value, hint
from gpuopt.ir.constraints import FLOAT, SIGNLESS_INTEGER_OR_INDEX
from gpuopt.passes.gpu.combiners import apply_combiner
from gpuopt.passes.gpu.loop_checks import MAX_SIZES, is_on_device, stays_on_host
from gpuopt.passes.gpu.map_loops import MAPPING, mark_loop
from gpuopt.passes.gpu.parallel_loops import convert_nest, convert_tiled_nest
from gpuopt.passes.loops.nests import perfect_nest
from gpuopt.passes.loops.scf_conversions import forall_to_parallel

_WARP = 32
_REDUCING_BLOCKS = 64  # the host combines one value for each of their threads


def gpu_launch_parallel_loops(root: Op, *, block_size: int = 256) -> None:
    """Turn each outermost scf.parallel and scf.forall into a gpu.launch, in tiles of one block each.

    The iterations are numbered so that neighbours touch neighbouring memory, and neighbours go to neighbouring threads
    along x. Each thread steps by the size of the grid, so bounds may be ragged, dynamic or empty. For a reduction, each
    thread leaves a partial result in a buffer, and the host combines those. A nest that has a `mapping`, or whose inner
    loop fills one block, is mapped as it stands. `gpuopt-translate` runs this on input that has no kernel.

        scf.parallel (%i, %j) = (0, 0) to (100, 30) {          gpu.launch blocks(12, 1, 1) threads(256, 1, 1) {
          ...                                            =>      scf.for %n = %id to 3000 step 3072 {
                                                                   %i, %j = %n / 30, %n % 30

    block-size: the most threads in a block.
    """
    if not 1 <= block_size <= MAX_SIZES["thread_x"]:
        raise root.plain_error(f"block-size must be from 1 to {MAX_SIZES['thread_x']}")
    rw, kinds = Rewriter(), (scf.Parallel, scf.Forall)
    loops = [op for op in root.walk() if isinstance(op, kinds) and not is_on_device(op)]
    outermost = [op for op in loops if not any(isinstance(each, kinds) for each in op.ancestors())]
    callers = Callers.around(root)
    nested = {loop for loop in outermost if _may_run_in_a_kernel(loop, callers)}
    for loop in outermost:
        if isinstance(loop, scf.Parallel) and loop.get_attr(MAPPING):
            convert_nest(loop)
        elif loop in nested:
            hint(loop.loc, "this loop is not launched, since its function may run in a kernel")
        elif obstacle := next(filter(_obstacle, _ops_run_by(loop)), None):
            stays_on_host(loop, _obstacle(obstacle) or "", obstacle)
        else:
            try:
                _launch_nest(rw, _as_parallel(rw, loop), block_size)
            except Decline as reason:
                stays_on_host(loop, str(reason))


def _may_run_in_a_kernel(loop: Op, callers: Callers) -> bool:
    """Whether calls lead to it from a kernel, or from a loop that may become one."""
    pending, seen = [loop], set[Function]()
    for op in pending:
        if op is not loop and any(isinstance(each, (scf.Parallel, scf.Forall, gpu.Launch)) for each in op.ancestors()):
            return True
        if (function := op.enclosing(Function)) and function not in seen:
            seen.add(function)
            pending += callers.users_of(function)
    return False


def _ops_run_by(loop: Op) -> list[Op]:
    """Its own, and those of the functions that it calls."""
    ops, seen = loop.walk(), set[Function]()
    for op in ops:
        if isinstance(op, CallLike) and (callee := op.resolve()) and callee not in seen:
            seen.add(callee)
            ops += callee.body.walk()
    return ops


def _obstacle(op: Op) -> str | None:
    if isinstance(op, scf.Forall) and op.outputs:
        return "its shared_outs are tensors; bufferize the program first"
    type = op.results[0].type if isinstance(op, Allocation) and not op.is_on_stack else None
    is_shared = isinstance(type, MemRefType) and type.space is not None
    if is_shared or (op.dialect == "gpu" and not isinstance(op, gpu.Printf)):
        return f"'{op.name}' depends on how the loops are mapped; map them yourself"
    return None


def _as_parallel(rw: Rewriter, outer: Op) -> scf.Parallel:
    for loop in outer.find(scf.Forall):
        if loop.rank or loop is outer:
            parallel = forall_to_parallel(rw, loop).set_attrs({MAPPING: None})
            outer = parallel if loop is outer else outer
    assert isinstance(outer, scf.Parallel)
    return outer


def _by_contiguity(loop: Op, variables: Sequence[Value]) -> list[Value]:
    """First the variable that most often steps from one element in memory to the next; of equals, the last."""
    votes: Counter[Value] = Counter()
    for access in accesses_in(loop):
        type = access.buffer.type if access.buffer else None
        layout = type.strides_and_offset if isinstance(type, MemRefType) else None
        if layout is not None and 1 in layout[0]:
            facts = Facts(stop=lambda value: value in variables)
            subscripts = subscripts_of(access, facts) or ()
            fastest = [each for each, stride in zip(subscripts, layout[0], strict=True) if stride == 1][-1]
            votes.update([each for each in variables if fastest.terms.keys() & facts.of(each).terms.keys()])
    return sorted(variables, key=votes.__getitem__)[::-1]


def _launch_nest(rw: Rewriter, outer: scf.Parallel, block_size: int) -> None:
    if not outer.results and _launch_as_tiled(outer):
        return
    if not all([(SIGNLESS_INTEGER_OR_INDEX | FLOAT).holds(type) for type in outer.result_types]):
        raise Decline("only numbers can be reduced over a grid")
    _launch_flat(rw, _joinable(outer), block_size)


def _joinable(outer: scf.Parallel) -> list[scf.Parallel]:
    """The loop, and those in it whose iterations can be numbered with its own."""

    def fits(loop: scf.Parallel) -> bool:
        return not loop.results and all(map(outer.defined_outside, loop.operands))

    return list(takewhile(fits, perfect_nest(outer))) or [outer]


def _launch_flat(rw: Rewriter, nest: list[scf.Parallel], block_size: int) -> None:
    outer = nest[0]
    counters = {counter.variable: counter for loop in nest for counter in loop.counters()}
    order = [counters[variable] for variable in _by_contiguity(outer, list(counters))]
    rw.build_at(outer)
    zero = as_value(rw, 0)
    ranges = [[as_value(rw, each or 0) for each in (counter.lower, counter.upper, counter.step)] for counter in order]
    spans = [(rw.fold(arith.MaxSI(rw.fold(arith.SubI(end, first)), zero)), step) for first, end, step in ranges]
    counts = [rw.fold(arith.CeilDivUI(span, step)) for span, step in spans]
    total = reduce(lambda lhs, rhs: rw.fold(arith.MulI(lhs, rhs)), counts)
    buffers = [
        rw(gpu.Alloc((), (), (), MemRefType((_REDUCING_BLOCKS * block_size,), type), host_shared=True))
        for type in outer.result_types
    ]
    launch = _launch_for(rw, total, block_size, _REDUCING_BLOCKS if outer.results else MAX_SIZES["block_x"])
    rw.move_to_end(launch.body.entry)
    thread = rw(arith.AddI(rw(arith.MulI(launch.block_ids[0], launch.block_dims[0])), launch.thread_ids[0]))
    stride = rw(arith.MulI(launch.grid_dims[0], launch.block_dims[0]))
    steps = rw.insert(scf.For.build(thread, total, stride, outer.init_vals, outer.loc))
    for partial, buffer in zip(steps.results, buffers, strict=True):
        rw.insert(memref.Store(partial, buffer, [thread]))
    rw.insert(gpu.Terminator())
    end = rw.move_to_end(steps.body).insert(scf.Yield(())) if outer.results else last_op(steps.region)
    digits = _digits(rw.move_before(end), steps.induction_var, counts)
    for counter, digit, (first, _, step) in zip(order, digits, ranges, strict=True):
        rw.replace_uses(counter.variable, rw.fold(arith.AddI(rw.fold(arith.MulI(digit, step)), first)))
    for op in nest[-1].body.ops[:-1]:
        op.move_before(end)
    if outer.results:
        # A reduction need have no neutral element, so each thread starts from its first term.
        terms = outer.reduce_op.operands
        is_first = rw(arith.CmpI("eq", steps.induction_var, thread))
        joined = _combined(rw, outer.reduce_op, steps.iter_args, terms)
        end.set_operands([rw(arith.Select(is_first, term, each)) for term, each in zip(terms, joined, strict=True)])
        rw.move_before(outer)
        busy = rw.fold(arith.MinSI(total, rw.fold(arith.MulI(launch.grid_size_x, launch.block_size_x))))
        outer.replace_uses(_finish(rw, outer, buffers, busy))
    rw.erase(outer)


def _launch_for(b: Builder, total: Value, block_size: int, max_blocks: int) -> gpu.Launch:
    """With a thread for each of `total` iterations, as far as the limits allow, and at least one."""
    one, limit = as_value(b, 1), as_value(b, max_blocks)
    threads = as_value(b, block_size if total.const is None else max(1, min(block_size, total.const)))
    blocks = b.fold(arith.MaxSI(b.fold(arith.MinSI(b.fold(arith.CeilDivUI(total, threads)), limit)), one))
    return b.insert(gpu.Launch.build([blocks, one, one], [threads, one, one], b.loc))


def _digits(b: Builder, number: Value, counts: Sequence[Value]) -> list[Value]:
    """The first varies fastest."""
    digits = []
    for count in counts[:-1]:
        digits.append(b(arith.RemUI(number, count)))
        number = b(arith.DivUI(number, count))
    return [*digits, number]


def _combined(b: Builder, reduction: scf.Reduce, firsts: Sequence[Value], seconds: Sequence[Value]) -> list[Value]:
    return [apply_combiner(b, *each) for each in zip(reduction.regions, firsts, seconds, strict=True)]


def _finish(b: Builder, loop: scf.Parallel, buffers: Sequence[Value], busy: Value) -> Sequence[Value]:
    """Combine the initial values with the partial results of the `busy` first threads."""
    host = b.insert(scf.For.build(as_value(b, 0), busy, as_value(b, 1), loop.init_vals, loop.loc))
    for buffer in buffers:
        b.insert(gpu.Dealloc((), buffer))
    partials = [b.move_to_end(host.body)(memref.Load(buffer, [host.induction_var])) for buffer in buffers]
    b.insert(scf.Yield(_combined(b, loop.reduce_op, host.iter_args, partials)))
    return host.results


def _launch_as_tiled(outer: scf.Parallel) -> bool:
    """If the loop directly in it has a size that suits a block, that goes to threads, and this one to blocks."""
    inner = [op for op in outer.body.ops if isinstance(op, scf.Parallel)]
    if not inner:
        return False
    for depth, loop in [(0, outer), *[(1, each) for each in inner]]:
        mark_loop(loop, depth, [each.index for each in _by_contiguity(loop, loop.body.args)])
    for loop in outer.find(scf.Parallel):
        if not loop.get_attr(MAPPING):
            mark_loop(loop, 2, ())
    if convert_tiled_nest(outer, _WARP):
        return True
    for loop in outer.find(scf.Parallel):
        loop.set_attr(MAPPING, None)
    return False
