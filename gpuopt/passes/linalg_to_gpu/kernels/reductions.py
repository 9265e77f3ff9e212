"""The kernel in which the threads of a block share each reduction."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from gpuopt.dialects import arith
from gpuopt.dialects.linalg.reductions import Fold
from gpuopt.interfaces.views import Index
from gpuopt.ir import IntegerType, Value, bf16, f16, f32, f64
from gpuopt.passes.linalg_to_gpu.kernels.code import BLOCK, WARP, Code, power_of_two_for
from gpuopt.passes.linalg_to_gpu.kernels.nest import Nest

# With this many results that are neighbours in memory, a thread for each keeps a GPU busy.
_MANY_RESULTS = 1 << 16
_MOST_INITS = 16  # of 8 bytes for each thread, which then fit any GPU's shared memory

# For each op whose terms may be regrouped, the number that changes nothing, by the width of its type.
_NEUTRAL: dict[str, Callable[[int], float]] = {
    **dict.fromkeys(("arith.addi", "arith.ori", "arith.xori", "arith.maxui"), lambda width: 0),
    **dict.fromkeys(("arith.andi", "arith.minui"), lambda width: -1),
    **dict.fromkeys(("arith.muli", "arith.mulf"), lambda width: 1),
    **dict.fromkeys(("arith.maxnumf", "arith.minnumf"), lambda width: math.nan),
    "arith.maxsi": lambda width: -(1 << width - 1),
    "arith.minsi": lambda width: (1 << width - 1) - 1,
    "arith.addf": lambda width: -0.0,
    "arith.maximumf": lambda width: -math.inf,
    "arith.minimumf": lambda width: math.inf,
}


def _neutral(fold: Fold) -> arith.Constant:
    type = fold.term.type
    return arith.constant(_NEUTRAL[fold.op.name](getattr(type, "width", 0)), type)


def can_regroup(nest: Nest) -> bool:
    """Whether it is a reduction whose terms may be combined in any order."""
    return 0 < len(nest.folds) <= _MOST_INITS and all(
        op.name in _NEUTRAL
        and not getattr(op, "overflow_flags", None)
        and (term.type in (f16, bf16, f32, f64) or (isinstance(term.type, IntegerType) and term.type.width <= 64))
        for op, term in nest.folds
    )


def _largest_input(nest: Nest) -> int:
    return max(nest.read_inputs, key=lambda number: len(nest.loops_of(number)), default=nest.inits.start)


def _is_along_rows(nest: Nest) -> bool:
    """Whether the terms of one result are neighbours in memory, rather than those of neighbouring results."""
    return nest.contiguous(_largest_input(nest)).isdisjoint(nest.parallel)


def is_long_reduction(nest: Nest) -> bool:
    if not can_regroup(nest):
        return False
    if _is_along_rows(nest):
        return nest.has_at_least(nest.ordered, WARP)
    return nest.has_at_least(nest.ordered, 2 * WARP) and (nest.static_count(nest.parallel) or 0) < _MANY_RESULTS


def emit_reduction(code: Code, nest: Nest) -> None:
    """A *team* of threads takes turns at the terms of one result, and then combines what they have in a tree."""
    loops = nest.in_order_of(_largest_input(nest), nest.ordered)
    outer = nest.in_order_of(_largest_input(nest), nest.parallel)
    terms, results, is_along_rows = nest.count(code, loops), nest.count(code, outer), _is_along_rows(nest)
    if is_along_rows:
        team = power_of_two_for(terms, BLOCK)
        teams = power_of_two_for(results, BLOCK // team)
    else:
        teams = power_of_two_for(results, WARP)
        team = power_of_two_for(terms, BLOCK // teams)

    def combined(firsts: Sequence[Value], seconds: Sequence[Value]) -> list[Value]:
        parts = zip(nest.folds, firsts, seconds, strict=True)
        return [code(fold.op.create([a, b], [a.type], fold.op.attrs)) for fold, a, b in parts]

    def load(member: Index) -> list[Value]:
        return [code.load(each, *place(member)) for each in shared]

    def store(totals: Sequence[Value]) -> None:
        for each, total in zip(shared, totals, strict=True):
            code.store(total, each, *place(member))

    def place(member: Index) -> tuple[Index, Index]:
        return (own_team, member) if is_along_rows else (member, own_team)

    def take_term(term: Index, totals: Sequence[Value]) -> Sequence[Value]:
        return nest.accumulate(code, {**point, **nest.point(code, loops, term)}, totals)

    def halve(level: Index, nothing: Sequence[Value]) -> Sequence[Value]:
        half = code(arith.ShRUI(code.value(team // 2), code.value(level)))
        with code.when(code.compare("ult", member, half)):
            store(combined(load(member), load(code.add(member, half))))
        code.barrier()
        return nothing

    height, width = (teams, team) if is_along_rows else (team, teams)
    with code.launch(code.tiles(results, teams), width, height):
        shared = [code.shared((height, width), fold.term.type) for fold in nest.folds]
        own_team, member = (code.thread_y, code.thread_x) if is_along_rows else (code.thread_x, code.thread_y)
        result = code.position(code.block_id, teams, own_team)
        point = nest.point(code, outer, code.clamped(result, results, teams))
        store(code.repeat((member, terms, team), [code(_neutral(fold)) for fold in nest.folds], take_term))
        code.barrier()
        code.repeat((0, team.bit_length() - 1, 1), (), halve)
        with code.when(code.compare("eq", member, 0), code.is_inside(result, results, teams)):
            nest.store(code, combined(nest.load_inits(code, point), load(0)), point)
