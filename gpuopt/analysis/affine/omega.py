"""Eliminating integer variables from linear constraints, by Pugh's Omega test.

A row maps the numbers of variables to their factors, and `CONSTANT` to its constant. An equality says that its row sums
to zero, and an inequality to zero or more. Rows are never changed in place.
"""

from __future__ import annotations

import math
from collections.abc import Container

CONSTANT = -1
Row = dict[int, int]
_MAX_WORK = 20_000  # rows that one question may look at


class TooHard(Exception):
    """The work limit is reached."""


class _Contradiction(Exception):
    pass


def _combined(first: Row, first_scale: int, second: Row, second_scale: int) -> Row:
    total = dict(first) if first_scale == 1 else {key: factor * first_scale for key, factor in first.items()}
    for key, factor in second.items():
        if new := total.get(key, 0) + factor * second_scale:
            total[key] = new
        else:
            total.pop(key, None)
    return total


def _shifted(row: Row, offset: int) -> Row:
    return _combined(row, 1, {CONSTANT: offset}, 1)


class Problem:
    """Equalities and inequalities, from which variables are taken out one by one."""

    def __init__(self, equalities: list[Row], inequalities: list[Row], work: list[int] | None = None) -> None:
        self.equalities = equalities
        self.inequalities = inequalities
        self._work = work or [0]  # shared with the problems that this one is split into
        self._slabs: list[tuple[int, Row]] = []  # inequalities whose sums have only so many values

    def is_solvable(self) -> bool:
        """Whether integers satisfy it. This takes the problem apart."""
        try:
            while True:
                while self.equalities:
                    self._solve_equality()
                self._tidy()
                if self.equalities:
                    continue
                variable, is_exact = self._cheapest(())
                if variable is None:
                    return True
                if not is_exact:
                    return self._is_solvable_by_cases(variable)
                self.inequalities = self._shadow(variable, dark=False)
        except _Contradiction:
            return False

    def project(self, kept: Container[int], dark: bool = False) -> list[tuple[Row, int]] | None:
        """Eliminate all but the `kept` variables. Returns rows with a number that divides each; None if unsolvable.

        What is left holds at every solution. If `dark`, it is the other way round: a point that satisfies what is
        left, and the divisions, is part of a solution.
        """
        multiples: list[tuple[Row, int]] = []
        try:
            while True:
                self._tidy()
                pivots = [
                    (abs(factor), position, key)
                    for position, row in enumerate(self.equalities)
                    for key, factor in row.items()
                    if key != CONSTANT and key not in kept
                ]
                if pivots:
                    size, position, key = min(pivots)
                    row = self.equalities.pop(position)
                    self._substitute(key, row)
                    if size > 1:
                        multiples.append(({each: factor for each, factor in row.items() if each != key}, size))
                    continue
                variable, _ = self._cheapest(kept)
                if variable is None:
                    return multiples
                self.inequalities = self._shadow(variable, dark)
        except _Contradiction:
            return None

    def _spend(self, rows: int) -> None:
        self._work[0] += rows
        if self._work[0] > _MAX_WORK:
            raise TooHard

    def _substitute(self, variable: int, equality: Row) -> None:
        factor = equality[variable]
        size, sign = abs(factor), 1 if factor > 0 else -1
        self.equalities, self.inequalities = (
            [_combined(row, size, equality, -sign * row[variable]) if variable in row else row for row in rows]
            for rows in (self.equalities, self.inequalities)
        )

    def _solve_equality(self) -> None:
        self._spend(len(self.equalities))
        row = _reduced_equality(self.equalities.pop())
        if not row:
            return
        size, variable = min([(abs(factor), key) for key, factor in row.items() if key != CONSTANT])
        if size == 1:
            self._substitute(variable, row)
            return
        # A step of Euclid's algorithm: a change of variables that leaves only remainders as the other factors.
        shift = {key: factor // row[variable] for key, factor in row.items() if key != variable}
        self.equalities, self.inequalities = (
            [_combined(each, 1, shift, -each[variable]) if variable in each else each for each in rows]
            for rows in ([*self.equalities, row], self.inequalities)
        )

    def _tidy(self) -> None:
        """Divide out common factors, keep the tightest of parallel rows, and make equalities of those that meet."""
        self._spend(len(self.inequalities))
        self.equalities = [row for row in map(_reduced_equality, self.equalities) if row]
        tightest: dict[tuple[tuple[int, int], ...], int] = {}
        for row in self.inequalities:
            terms, constant = sorted(row.items()), row.get(CONSTANT, 0)
            if constant:
                del terms[0]
            if not terms:
                if constant < 0:
                    raise _Contradiction
                continue
            common = math.gcd(*[factor for _, factor in terms])
            if common > 1:
                terms = [(key, factor // common) for key, factor in terms]
                constant = constant // common
            direction = tuple(terms)
            tightest[direction] = min(constant, tightest.get(direction, constant))
        self.inequalities, self._slabs = [], []
        for direction, constant in tightest.items():
            row = dict(direction)
            if constant:
                row[CONSTANT] = constant
            opposite = tightest.get(tuple([(key, -factor) for key, factor in direction]))
            if opposite is None or constant + opposite > 0:
                self.inequalities.append(row)
                if opposite is not None:
                    self._slabs.append((constant + opposite + 1, row))
            elif constant + opposite < 0:
                raise _Contradiction
            elif direction[0][1] > 0:
                self.equalities.append(row)

    def _cheapest(self, kept: Container[int]) -> tuple[int | None, bool]:
        """The variable to eliminate next, and whether that loses nothing."""
        sides: dict[int, tuple[list[int], list[int]]] = {}
        for row in self.inequalities:
            for key, factor in row.items():
                if key != CONSTANT and key not in kept:
                    positive, negative = sides.setdefault(key, ([], []))
                    (negative if factor < 0 else positive).append(abs(factor))
        if not sides:
            return None, True
        steepness, _, variable = min(
            [
                (min(max(lower, default=1), max(upper, default=1)), len(lower) * len(upper), key)
                for key, (lower, upper) in sides.items()
            ]
        )
        return variable, steepness == 1

    def _shadow(self, variable: int, dark: bool) -> list[Row]:
        """Each lower bound is below each upper bound; if `dark`, so far below that an integer lies between."""
        lower = [row for row in self.inequalities if row.get(variable, 0) > 0]
        upper = [row for row in self.inequalities if row.get(variable, 0) < 0]
        self._spend(len(lower) * len(upper))
        rows = [row for row in self.inequalities if variable not in row]
        for low in lower:
            for high in upper:
                low_factor, high_factor = low[variable], -high[variable]
                row = _combined(low, high_factor, high, low_factor)
                rows.append(_shifted(row, -(low_factor - 1) * (high_factor - 1)) if dark else row)
        return rows

    def _is_solvable_by_cases(self, variable: int) -> bool:
        if not Problem([], self._shadow(variable, dark=False), self._work).is_solvable():
            return False
        if Problem([], self._shadow(variable, dark=True), self._work).is_solvable():
            return True
        ways = [self._splinters(variable), *[[slab] for slab in self._slabs]]
        fewest = min(ways, key=lambda way: sum([count for count, _ in way]))
        cases = (_shifted(row, -distance) for count, row in fewest for distance in range(count))
        return any(Problem([case], self.inequalities, self._work).is_solvable() for case in cases)

    def _splinters(self, variable: int) -> list[tuple[int, Row]]:
        """A solution outside the dark shadow is close to a lower bound: one of these sums is below its number."""
        steepest = max([-row.get(variable, 0) for row in self.inequalities])
        lower = [row for row in self.inequalities if row.get(variable, 0) > 0]
        return [((steepest * row[variable] - steepest - row[variable]) // steepest + 1, row) for row in lower]


def _reduced_equality(row: Row) -> Row:
    common = math.gcd(*[factor for key, factor in row.items() if key != CONSTANT])
    constant = row.get(CONSTANT, 0)
    remainder = constant % common if common else constant
    if remainder:
        raise _Contradiction
    return row if common <= 1 else {key: factor // common for key, factor in row.items()}
