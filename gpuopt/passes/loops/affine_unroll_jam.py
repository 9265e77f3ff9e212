"""Unrolls an outer loop, and joins the copies of each loop in it."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.analysis.affine.accesses import accesses_in
from gpuopt.analysis.affine.dependences import MAX_PAIRS, Case, Dependences, Meeting, lexically_positive, path_to
from gpuopt.analysis.affine.linear import Linear
from gpuopt.dialects import affine, arith, scf
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.interfaces.flow import last_op
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.loops import LoopLike
from gpuopt.ir import Decline, Op, Region, Rewriter, Value, ValueMap, hint
from gpuopt.passes.loops import scf_unroll
from gpuopt.passes.loops.affine_bounds import constant_trip_count, promote_single_iteration
from gpuopt.passes.loops.affine_unroll import advanced, split_off_rest
from gpuopt.passes.loops.nests import AnyLoop, check_unrolled_size, fits_type, is_empty
from gpuopt.passes.loops.reductions import Reduction, reductions_of

# What the other copies of a reduction start from, where the initial value may count only once.
_NEUTRAL = {"addf": 0, "addi": 0, "mulf": 1, "muli": 1}


def affine_loop_unroll_jam(root: Function, *, unroll_jam_factor: int = 4) -> None:
    """Unroll the affine.for that a function starts with, and join the copies of each loop in it.

        affine.for %i = 0 to 8 {            affine.for %i = 0 to 8 step 2 {
          affine.for %j = 0 to 9 {    =>      affine.for %j = 0 to 9 {
            work(%i, %j)                        work(%i, %j)
                                                work(%i + 1, %j)

    unroll-jam-factor: how many iterations to make one.
    """
    if unroll_jam_factor < 1:
        raise root.plain_error("unroll-jam-factor must be positive")
    for loop in [] if root.is_declaration else root.body.entry.ops:
        if isinstance(loop, affine.For):
            try:
                if loop.prev is not None:
                    raise Decline("only the first op of a function is")
                unroll_and_jam(Rewriter(), loop, unroll_jam_factor)
            except Decline as reason:
                hint(loop.loc, f"this loop is not unrolled: {reason}")


def unroll_and_jam(rw: Rewriter, loop: affine.For, factor: int) -> None:
    """Raises `Decline` if that cannot be done."""
    count, step = constant_trip_count(loop), loop.step
    if factor == 1:
        promote_single_iteration(rw, loop)
    if factor == 1 or is_empty(loop):
        return
    if count is not None and count < factor:
        raise Decline(f"it has only {count} trips")
    reductions = _check(loop, factor, step)
    if not split_off_rest(rw, loop, factor):
        raise Decline("it has several lower or upper bounds")
    loop.step = step * factor
    loop = _jam(rw, loop, factor, lambda loop, number: advanced(rw, loop, number * step))
    _combine_results(rw, loop, reductions)
    promote_single_iteration(rw, loop)


def unroll_and_jam_scf(rw: Rewriter, loop: scf.For, factor: int) -> None:
    """Raises `Decline` unless the factor divides the number of trips, or exceeds it."""
    count, step, type = loop.trip_count, loop.step.const, loop.step.type
    if factor == 1 or is_empty(loop):
        return
    factor = min(factor, count or factor)
    if not count or loop.results or count % factor:
        raise Decline("it must carry nothing, and have a constant number of trips that the factor divides")
    if not fits_type(step * factor, type):
        raise Decline(f"the longer step does not fit in '{type}'")
    _check(loop, factor, step)
    rw.build_at(loop)
    loop.step = rw.fold(arith.MulI(loop.step, as_value(rw, factor, type)))
    _jam(rw, loop, factor, lambda loop, n: rw(arith.AddI(loop.induction_var, as_value(rw, n * step, type))))
    scf_unroll.promote_single_iteration(rw, loop)


def _jam(rw: Rewriter, loop: AnyLoop, factor: int, advance: Callable[[AnyLoop, int], Value]) -> AnyLoop:
    """`advance(loop, n)` builds the induction variable of `n` iterations later."""
    runs, loops = _runs_and_loops(loop)
    copies: list[ValueMap] = [{} for _ in range(factor - 1)]
    widened = [_widen(rw, each, copies) for each in loops if each.results]
    loop = widened[-1] if loop.results else loop
    (variable,) = loop.induction_vars
    for number, mapping in reversed(list(enumerate(copies, 1))):
        for run in runs:
            rw.move_after(run[-1])
            rw.loc = loop.loc
            if variable.is_used:
                mapping[variable] = advance(loop, number)
            for op in run:
                rw.clone(op, mapping)
        for each in widened:
            width = len(each.results) // factor
            for op in each, last_op(each.regions[0]):
                start = len(op.operands) - len(each.results)
                for position, value in enumerate(op.operands[start : start + width], start + number * width):
                    op.set_operand(position, mapping.get(value, value))
    return loop


def _check(loop: LoopLike, factor: int, step: int) -> list[Reduction]:
    check_unrolled_size(loop, factor)
    loops = _runs_and_loops(loop)[1]
    for inner in loops[:-1]:
        if not all(map(loop.defined_outside, inner.operands[: len(inner.operands) - len(inner.results)])):
            raise Decline("the bounds of a loop in it vary")
    reductions = reductions_of(loop)
    if reductions is None:
        raise Decline("it carries a value that is no reduction")
    accesses = accesses_in(loop) if len(loops) > 1 else []
    for number, pair in enumerate(Dependences().conflicts(accesses, accesses)):
        if number > MAX_PAIRS:
            raise Decline("it has too many accesses to compare")
        if _is_reversed(Meeting(pair, (loop, loop)), loop, factor * step):
            raise Decline(f"that may change the order of '{pair[0].op.name}' and '{pair[1].op.name}'")
    return reductions


def _is_reversed(meeting: Meeting, loop: LoopLike, long_step: int) -> bool:
    """Whether the first access, in an earlier iteration, could come to run after the second."""
    ahead, kind = meeting.distance(loop.induction_vars[0]), type(loop)
    in_one_group = Case((), [ahead, -ahead + long_step])
    behind, cases = list[Linear](), list[Case]()
    for one, other in zip(*[path_to(each.op, loop)[1:] for each in meeting.accesses], strict=False):
        if one is not other or not isinstance(one, kind):
            if other.is_before(one) and _has_loop_between(other, one, kind):
                cases.append(Case(behind))
            break
        behind.append(-meeting.distance(one.induction_vars[0]))
    return any(meeting.is_possible(in_one_group, case) for case in cases + lexically_positive(behind))


def _has_loop_between(first: Op | None, last: Op, kind: type[LoopLike]) -> bool:
    """Counting both."""
    while first is not None and first is not last and not isinstance(first, kind):
        first = first.next
    return isinstance(first, kind)


def _runs_and_loops(loop: AnyLoop) -> tuple[list[list[Op]], list[AnyLoop]]:
    """The stretches of ops between the loops, which are copied; and the loops, which are not, inner ones first."""
    runs: list[list[Op]] = []
    loops: list[AnyLoop] = []
    for op in loop.body_ops()[:-1]:
        if isinstance(op, type(loop)):
            inner_runs, inner_loops = _runs_and_loops(op)
            runs += inner_runs
            loops += inner_loops
        elif op.prev is None or isinstance(op.prev, type(loop)):
            runs.append([op])
        else:
            runs[-1].append(op)
    return runs, [*loops, loop]


def _widen(rw: Rewriter, loop: AnyLoop, copies: list[ValueMap]) -> AnyLoop:
    """Make a loop carry its values once more for each copy."""
    body, end, times = loop.regions[0].entry, last_op(loop.regions[0]), len(copies) + 1
    carried = body.args[1:]
    for init in [*loop.initial_values] * len(copies):
        loop.add_initial_value(init)
    rw.build_at(loop)
    wide = rw.insert(loop.create(loop.operands, loop.result_types * times, loop.attrs, [Region(body)]))
    end.set_operands(end.operands * times)
    for number, mapping in enumerate(copies, 1):
        mapping.update({argument: body.add_arg(argument.type, argument.loc) for argument in carried})
        mapping.update(zip(wide.results[: len(carried)], wide.results[number * len(carried) :], strict=False))
    rw.replace(loop, wide.results[: len(carried)])
    return wide


def _combine_results(rw: Rewriter, loop: affine.For, reductions: list[Reduction]) -> None:
    for position, reduction in enumerate(reductions):
        inits, neutral = list(loop.inits), _NEUTRAL.get(reduction.kind)
        if neutral is not None and inits[position].const != neutral:
            start = rw.move_before(loop)(arith.constant(neutral, inits[position].type))
            for later in range(position + len(reductions), len(inits), len(reductions)):
                inits[later] = start
            loop.inits = inits
    rw.move_after(loop)
    for position, reduction in enumerate(reductions):
        first, *others = loop.results[position :: len(reductions)]
        total, users = first, set(first.users)
        for other in reversed(others):
            total = rw(reduction.combiner.create([total, other], [total.type]))
        rw.replace_uses(first, total, users.__contains__)
