"""Sets of integer points, given by linear constraints: whether one is empty, its projections and its bounds.

Answers are exact up to a work limit. Past it they err on the side of a larger set, so "empty" and "implies" are proofs.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence

from gpuopt.analysis.affine.linear import Linear, Quotient, Variable
from gpuopt.analysis.affine.omega import CONSTANT, Problem, Row, TooHard

Selection = Callable[[Variable], bool]
_MAX_CASES = 16


class System:
    """The points at which each equality is zero, each inequality is zero or more, and so is one of each choice."""

    def __init__(self, equalities: Iterable[Linear] = (), inequalities: Iterable[Linear] = ()) -> None:
        self.equalities = list(equalities)
        self.inequalities = list(inequalities)
        self.choices: list[Sequence[Linear]] = []

    def __and__(self, other: System) -> System:
        both = System(self.equalities + other.equalities, self.inequalities + other.inequalities)
        both.choices = self.choices + other.choices
        return both

    def where(self, *inequalities: Linear, zero: Iterable[Linear] = ()) -> System:
        """The part in which these are zero or more, and those in `zero` are zero."""
        return self & System(zero, inequalities)

    def _cases(self) -> Iterator[System]:
        """Systems without choices that together hold all of this one."""
        choices: list[Sequence[Linear]] = []
        for choice in self.choices:
            if math.prod(map(len, [*choices, choice])) <= _MAX_CASES:
                choices.append(choice)
        for chosen in itertools.product(*choices):
            yield System(self.equalities, [*self.inequalities, *chosen])

    def is_empty(self) -> bool:
        try:
            if not _Numbering(self).problem.is_solvable():
                return True
        except TooHard:
            return False
        return bool(self.choices) and all(case.is_empty() for case in self._cases())

    def implies(self, *inequalities: Linear, zero: Iterable[Linear] = ()) -> bool:
        """Whether at each point these are zero or more, and those in `zero` are zero."""
        wanted = [*inequalities, *[side for each in zero for side in (each, -each)]]
        return all((not each.terms and each.constant >= 0) or self.where(-each - 1).is_empty() for each in wanted)

    def minimum(self, objective: Linear) -> int | None:
        """None if there is no least value, or no point."""
        if not objective.terms:
            return objective.constant
        found = [case._minimum(objective) for case in self._cases() if not case.is_empty()]
        numbers = [number for number in found if number is not None]
        return min(numbers) if numbers and len(numbers) == len(found) else None

    def maximum(self, objective: Linear) -> int | None:
        found = self.minimum(-objective)
        return None if found is None else -found

    def _minimum(self, objective: Linear) -> int | None:
        limits = self.limits(objective, lambda variable: False)[0]
        if not limits:
            return None
        # The projection gives a number that is not too high. Gallop from there, and halve the last stride.
        low, stride = max([each.constant for each in limits]), 1
        while self.implies(objective - (low + stride)):
            low, stride = low + stride, stride * 2
        while stride := stride // 2:
            if self.implies(objective - (low + stride)):
                low += stride
        return low

    def project(self, is_kept: Selection) -> System:
        """What follows for the kept variables, and their quotients. It may hold points that no solution lies over."""
        numbering = _Numbering(self)
        try:
            multiples = numbering.problem.project(numbering.selected(is_kept))
        except TooHard:
            return System()
        return System([Linear(1)]) if multiples is None else numbering.system()

    def limits(self, objective: Linear, is_kept: Selection) -> tuple[list[Linear], list[Linear]]:
        """Lower and upper bounds, both inclusive, in terms of the kept variables."""
        name = object()
        shadow = self.where(zero=[objective - Linear.of(name)]).project(lambda each: each is name or is_kept(each))
        lower: list[Linear] = []
        upper: list[Linear] = []
        for row in [*shadow.equalities, *[-each for each in shadow.equalities], *shadow.inequalities]:
            factor = row.terms.get(name, 0)
            rest = row - Linear.of(name) * factor
            if factor > 0:
                lower.append((-rest).ceildiv(factor))
            elif factor < 0:
                upper.append(rest // -factor)
        return lower, upper

    def covers(self, other: System, is_hidden: Selection) -> bool:
        """Whether at each point of `other`, some values of the hidden variables satisfy this system."""
        numbering = _Numbering(self)
        kept = numbering.selected(lambda variable: not is_hidden(variable))
        try:
            multiples = None if self.choices else numbering.problem.project(kept, dark=True)
        except TooHard:
            return False
        if multiples is None or any(key != CONSTANT and key not in kept for row, _ in multiples for key in row):
            return other.is_empty()
        needed = numbering.system()
        remainders = [numbering.linear(row) % divisor for row, divisor in multiples]
        return other.implies(*needed.inequalities, zero=needed.equalities + remainders)


class _Numbering:
    """A system as a problem for the solver, in which two inequalities define each quotient."""

    def __init__(self, system: System) -> None:
        self.numbers: dict[Variable, int] = {}
        self.problem = Problem([], [])
        self.problem.equalities += [self._row(each) for each in system.equalities]
        self.problem.inequalities += [self._row(each) for each in system.inequalities]

    def _row(self, linear: Linear) -> Row:
        row = {CONSTANT: linear.constant} if linear.constant else {}
        for variable, factor in linear.terms.items():
            number = self.numbers.get(variable)
            if number is None:
                number = self.numbers[variable] = len(self.numbers)
                if isinstance(variable, Quotient):
                    remainder = variable.dividend - Linear.of(variable) * variable.divisor
                    rows = [self._row(remainder), self._row(-remainder + (variable.divisor - 1))]
                    self.problem.inequalities.extend(rows)
            row[number] = factor
        return row

    def selected(self, is_kept: Selection) -> set[int]:
        return {number for each, number in self.numbers.items() if all(map(is_kept, Linear.of(each).variables()))}

    def linear(self, row: Row) -> Linear:
        variables = list(self.numbers)
        return Linear(row.get(CONSTANT, 0), {variables[key]: factor for key, factor in row.items() if key != CONSTANT})

    def system(self) -> System:
        return System(map(self.linear, self.problem.equalities), map(self.linear, self.problem.inequalities))
