"""The iterations of one nest that an iteration of another needs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gpuopt.analysis.affine.accesses import Access
from gpuopt.analysis.affine.dependences import Meeting
from gpuopt.analysis.affine.expressions import as_expression
from gpuopt.analysis.affine.facts import Facts, Unknown
from gpuopt.analysis.affine.linear import Linear, Quotient, Variable
from gpuopt.analysis.affine.systems import Selection, System
from gpuopt.dialects import affine
from gpuopt.dialects.affine.compose import Applied, Inputs, canonicalize
from gpuopt.interfaces.flow import last_op
from gpuopt.ir import AffineConstant, AffineExpr, Op, Rewriter, ValueMap
from gpuopt.ir.builtin.flattening import simplify_expr, simplify_map
from gpuopt.passes.loops.affine_bounds import promote_single_iteration, set_bounds
from gpuopt.passes.loops.footprint import is_affine_leaf
from gpuopt.passes.loops.nests import loops_around


class Range(NamedTuple):
    """From `first` up to but without `end`. `size` is their difference, if that is a constant."""

    first: Applied
    end: Applied
    size: int | None


class Slice:
    """A copy of `source` in the body of the last of the `hosts`, in which some loops have other ranges."""

    def __init__(self, source: affine.For, hosts: Sequence[affine.For], ranges: dict[affine.For, Range]) -> None:
        self.source, self.hosts, self.ranges = source, hosts, ranges
        self.goes_first = source.is_before(hosts[0])
        self.place = last_op(hosts[-1].region)  # an op that runs as often as the slice

    def counters(self, host: Facts) -> list[Linear]:
        return [host.of(loop.body.args[0]) for loop in self.hosts]

    def margins(self, op: Op, run: Facts, host: Facts) -> list[Linear]:
        """What is zero or more if a run of an op of the source is in the slice of an iteration of the hosts."""
        found = []
        for loop in loops_around(op, affine.For, self.source):
            if loop in self.ranges:
                (first,), (end,) = [host.results(*bound) for bound in self.ranges[loop][:2]]
                found += [run.of(loop.body.args[0]) - first, end - run.of(loop.body.args[0]) - 1]
        return found

    def _instances(self) -> tuple[Facts, Facts, Facts]:
        shared = Facts()
        host = shared.within(self.hosts[0])
        host.reach(self.place)
        return shared, shared.within(self.source), host

    def is_valid(self) -> bool:
        """Whether it has only iterations that the source has."""
        for loop in self.ranges:
            shared, run, host = self._instances()
            for each in loops_around(last_op(loop.region), affine.For, self.source):
                if each in self.ranges:
                    first, end = [host.results(*bound) for bound in self.ranges[each][:2]]
                    run.bind(each.body.args[0], run.counter(each.body.args[0], first, end, each.step))
            variable = run.of(loop.body.args[0])
            lower = run.results(*loop.lower)
            upper = run.results(*loop.upper)
            margins = [*[variable - each for each in lower], *[each - variable - 1 for each in upper]]
            misalignment = [(variable - each) % max(1, loop.step) for each in lower]
            if not (shared.system & run.system & host.system).implies(*margins, zero=misalignment):
                return False
        return True

    def is_maximal(self) -> bool:
        """Whether each iteration of the source is in some slice."""
        outer = {loop.enclosing(affine.For) for loop in self.ranges}
        for loop in [each for each in self.ranges if each not in outer] or [self.source]:
            # The statements beside an inner loop also run when that has no iteration.
            for op in [last_op(loop.region), *self._imperfect(loop)]:
                shared, run, host = self._instances()
                run.reach(op)
                wanted = host.system.where(*self.margins(op, run, host))
                if not host.is_exact or not wanted.covers(shared.system & run.system, host.owns):
                    return False
        return True

    def _imperfect(self, loop: affine.For) -> list[Op]:
        """The loops of the source, from `loop` outwards, that are not alone in their blocks."""
        path = loops_around(last_op(loop.region), affine.For, self.source)[1:]
        return [each for each in path if each.parent and (each.prev is not None or each.next is not each.parent.last)]

    def insert(self, rw: Rewriter) -> None:
        body = self.hosts[-1].body
        copies: ValueMap = {}
        (rw.move_to_start(body) if self.goes_first else rw.move_before(self.place)).clone(self.source, copies)
        loops = [copies[loop.body].parent_op for loop in self.ranges]
        for loop, (first, end, _) in zip(loops, self.ranges.values(), strict=True):
            set_bounds(loop, first, end)
        for loop in loops:
            promote_single_iteration(rw, loop)


class _Reach(NamedTuple):
    """The range of a loop's variable in one meeting."""

    first: AffineExpr
    last: AffineExpr
    variable: Linear
    system: System


def find_slice(
    source: affine.For, hosts: Sequence[affine.For], pairs: Iterable[tuple[Access, Access]], whole: set[affine.For]
) -> Slice | None:
    """The least box of iterations in which the first of each pair meets the second. Loops in `whole` are not cut."""
    inputs = Inputs()
    for loop in hosts:
        inputs.add(loop.body.args[0], as_symbol=False)
    reaches: dict[affine.For, list[_Reach | None]] = defaultdict(list)
    count = 0
    for pair in pairs:
        meeting = Meeting(pair, (source, hosts[0]), is_affine_leaf)
        if meeting.is_possible():
            if not hosts[-1].contains(pair[1].op):
                return None
            count += 1
            for loop, reach in _reaches(meeting, hosts, inputs).items():
                reaches[loop].append(None if loop in whole or loop.results else reach)
    if not reaches:
        return None
    ranges = {}
    for loop, found in reaches.items():
        if len(found) == count and (bounds := _union(found)):
            first, end = [canonicalize(*inputs.applied([simplify_expr(each)])) for each in bounds]
            ranges[loop] = Range(first, end, simplify_map(inputs.applied([bounds[1] - bounds[0]])[0]).constant_value)
    candidate = Slice(source, hosts, ranges)
    return candidate if candidate.is_valid() else None


def _reaches(meeting: Meeting, hosts: Sequence[affine.For], inputs: Inputs) -> dict[affine.For, _Reach | None]:
    def is_given(variable: Variable) -> bool:
        return Linear.of(variable) in counters or meeting.shared.names(variable)

    def expression(linear: Linear) -> AffineExpr:
        return as_expression(linear, name)

    def name(variable: Unknown) -> AffineExpr:
        assert variable.value is not None
        return inputs.add(variable.value, as_symbol=False, merge=True)

    counters = [meeting.second.of(loop.body.args[0]) for loop in hosts]
    loops = loops_around(meeting.accesses[0].op, affine.For, meeting.roots[0])
    variables = {loop: meeting.first.of(loop.body.args[0]) for loop in loops}
    system = meeting.system()
    bounds: dict[affine.For, tuple[Linear | None, Linear | None]] = {}
    # One digit of an index may follow only once another is known.
    known = -1
    while known < len(bounds) < len(loops):
        known = len(bounds)
        for loop, variable in variables.items():
            if loop not in bounds and (point := _only_value(system, variable, is_given)) is not None:
                bounds[loop], system = (point, point), system.where(zero=[variable - point])
    found: dict[affine.For, _Reach | None] = dict.fromkeys(variables)
    for loop, variable in variables.items():
        first, last = bounds.get(loop) or _range(system, variable, is_given)
        if first is not None and last is not None:
            found[loop] = _Reach(expression(first), expression(last), variable, system)
    return found


def _only_value(system: System, variable: Linear, is_given: Selection) -> Linear | None:
    lower, upper = system.limits(variable, lambda each: False)
    if fixed := [each for each in lower if each in upper]:
        return fixed[0]
    lower, upper = system.limits(variable, is_given)
    for limit in sorted(upper, key=lambda each: each not in lower):
        for candidate in dict.fromkeys([_without_remainders(limit), limit]):
            if candidate.terms and system.implies(zero=[variable - candidate]):
                return candidate
    return None


def _without_remainders(linear: Linear) -> Linear:
    """With `i` for `(i * 8 + j) floordiv 8`, which it is if `j` is small."""
    total = Linear(linear.constant)
    for variable, factor in linear.terms.items():
        term = Linear.of(variable)
        if isinstance(variable, Quotient):
            dividend, divisor = variable
            multiples = {each: scale for each, scale in dividend.terms.items() if scale % divisor == 0}
            term = Linear(dividend.constant, multiples) // divisor
        total += term * factor
    return total


def _range(system: System, variable: Linear, is_given: Selection) -> tuple[Linear | None, Linear | None]:
    """On each side the one limit that is always tightest, or else a constant."""
    context, found = system.project(is_given), list[Linear | None]()
    for sign, limits in zip((1, -1), system.limits(variable, is_given), strict=True):
        plain = [each for each in limits if not any(isinstance(term, Quotient) for term in each.terms)]
        tightest = (each for each in plain if context.implies(*[(each - other) * sign for other in limits]))
        limit = next(tightest, None)
        if limit is None and (number := system.minimum(variable * sign)) is not None:
            limit = Linear(number * sign)
        found.append(limit)
    return found[0], found[1]


def _union(found: list[_Reach | None]) -> tuple[AffineExpr, AffineExpr] | None:
    """The first and the end of a range that holds all."""
    reaches = [each for each in found if each is not None]
    if len(reaches) < len(found):
        return None
    bounds = []
    for sign, exprs in (1, [each.first for each in reaches]), (-1, [each.last for each in reaches]):
        offsets = [simplify_expr(expr - exprs[0]) for expr in exprs]
        numbers: list[int | None] = [each.value * sign for each in offsets if isinstance(each, AffineConstant)]
        origin = exprs[0]
        if len(numbers) < len(offsets):
            origin = AffineConstant(0)
            numbers = [each.system.minimum(each.variable * sign) for each in reaches]
        if None in numbers:
            return None
        bounds.append(origin + min([number for number in numbers if number is not None]) * sign)
    return bounds[0], bounds[1] + 1
