"""Sums of integer variables with constant factors. Dividing one by a constant makes a variable of the quotient."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

Variable = Hashable  # anything that can be a key


class Linear:
    """Immutable. Python's operators build one; `//` and `%` take a positive constant, and round down."""

    __slots__ = ("constant", "terms")

    def __init__(self, constant: int = 0, terms: Mapping[Variable, int] | None = None) -> None:
        self.constant = constant
        self.terms = terms or {}  # no factor is zero

    @staticmethod
    def of(variable: Variable) -> Linear:
        return Linear(0, {variable: 1})

    @property
    def number(self) -> int | None:
        """Its value, if it has no variable."""
        return None if self.terms else self.constant

    def __add__(self, other: Linear | int) -> Linear:
        return self._plus(other, 1)

    __radd__ = __add__

    def __sub__(self, other: Linear | int) -> Linear:
        return self._plus(other, -1)

    def __neg__(self) -> Linear:
        return self * -1

    def __mul__(self, scale: int) -> Linear:
        terms = {variable: factor * scale for variable, factor in self.terms.items()} if scale else None
        return Linear(self.constant * scale, terms)

    def _plus(self, other: Linear | int, sign: int) -> Linear:
        if isinstance(other, int):
            return Linear(self.constant + sign * other, self.terms)
        terms = dict(self.terms)
        for variable, factor in other.terms.items():
            terms[variable] = terms.get(variable, 0) + sign * factor
            if not terms[variable]:
                del terms[variable]
        return Linear(self.constant + sign * other.constant, terms)

    def __floordiv__(self, divisor: int) -> Linear:
        common = math.gcd(divisor, *self.terms.values())
        reduced = Linear(self.constant // common, {each: factor // common for each, factor in self.terms.items()})
        return reduced if common == divisor else Linear.of(Quotient(reduced, divisor // common))

    def __mod__(self, divisor: int) -> Linear:
        return self - self // divisor * divisor

    def ceildiv(self, divisor: int) -> Linear:
        return (self + (divisor - 1)) // divisor

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Linear) and self.constant == other.constant and self.terms == other.terms

    def __hash__(self) -> int:
        return hash((self.constant, frozenset(self.terms.items())))

    def variables(self) -> Iterator[Variable]:
        """Those that it depends on, within its quotients too, but not the quotients themselves."""
        for variable in self.terms:
            yield from variable.dividend.variables() if isinstance(variable, Quotient) else (variable,)

    def __repr__(self) -> str:
        return " + ".join([*[f"{factor} * {variable}" for variable, factor in self.terms.items()], str(self.constant)])


class Quotient(NamedTuple):
    """The variable `dividend floordiv divisor`."""

    dividend: Linear
    divisor: int
