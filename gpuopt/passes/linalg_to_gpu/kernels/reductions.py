"""The kernel in which the threads of a block share each reduction."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith
from gpuopt.interfaces.views import Index
from gpuopt.ir import Value
from gpuopt.passes.linalg_to_gpu.kernels.code import BLOCK, WARP, Code, power_of_two_for
from gpuopt.passes.linalg_to_gpu.kernels.nest import Nest
from gpuopt.passes.linalg_to_gpu.kernels.partials import Part, Partials

# With this many results that are neighbours in memory, a thread for each keeps a GPU busy.
_MANY_RESULTS = 1 << 16


def _largest_input(nest: Nest) -> int:
    return max(nest.read_inputs, key=lambda number: len(nest.loops_of(number)), default=nest.inits.start)


def _is_along_rows(nest: Nest) -> bool:
    """Whether the terms of one result are neighbours in memory, rather than those of neighbouring results."""
    return nest.contiguous(_largest_input(nest)).isdisjoint(nest.parallel)


def is_long_reduction(nest: Nest) -> bool:
    if _is_along_rows(nest):
        return nest.has_at_least(nest.ordered, WARP)
    return nest.has_at_least(nest.ordered, 2 * WARP) and (nest.static_count(nest.parallel) or 0) < _MANY_RESULTS


def emit_reduction(code: Code, nest: Nest, partials: Partials) -> None:
    """A *team* of threads takes turns at the terms of one result, and then combines what they have in a tree."""
    loops = partials.loops(nest.in_order_of(_largest_input(nest), nest.ordered))
    outer = nest.in_order_of(_largest_input(nest), nest.parallel)
    terms = nest.count(code, loops)
    results = nest.count(code, outer)
    is_along_rows = _is_along_rows(nest)
    if is_along_rows:
        team = power_of_two_for(terms, BLOCK)
        teams = power_of_two_for(results, BLOCK // team)
    else:
        teams = power_of_two_for(results, WARP)
        team = power_of_two_for(terms, BLOCK // teams)

    def load(member: Index) -> list[Value]:
        return [code.load(each, *place(member)) for each in shared]

    def store(part: Part) -> None:
        for each, value in zip(shared, part, strict=True):
            code.store(value, each, *place(member))

    def place(member: Index) -> tuple[Index, Index]:
        return (own_team, member) if is_along_rows else (member, own_team)

    def take_term(term: Index, part: Part) -> Part:
        return partials.add(code, part, {**point, **nest.point(code, loops, term)}, term)

    def halve(level: Index, nothing: Sequence[Value]) -> Sequence[Value]:
        half = code(arith.ShRUI(code.value(team // 2), code.value(level)))
        with code.when(code.compare("ult", member, half)):
            store(partials.combined(code, load(member), load(code.add(member, half))))
        code.barrier()
        return nothing

    height, width = (teams, team) if is_along_rows else (team, teams)
    with code.launch(code.tiles(results, teams), width, height):
        empty = partials.empty(code, terms)
        shared = [code.shared((height, width), value.type) for value in empty]
        own_team, member = (code.thread_y, code.thread_x) if is_along_rows else (code.thread_x, code.thread_y)
        result = code.position(code.block_id, teams, own_team)
        point = nest.point(code, outer, code.clamped(result, results, teams))
        store(code.repeat((member, terms, team), empty, take_term))
        code.barrier()
        code.repeat((0, team.bit_length() - 1, 1), (), halve)
        with code.when(code.compare("eq", member, 0), code.is_inside(result, results, teams)):
            nest.store(code, partials.results(code, load(0), point, terms), point)
