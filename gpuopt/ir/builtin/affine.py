"""Affine expressions, maps and sets.

Python's operators build expressions, and simplify locally just as MLIR does when it builds or
reads one: `//` is floordiv and `%` is mod. `AffineBinary(...)` itself does not simplify.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

from gpuopt.ir.builtin.types import DYNAMIC, Layout
from gpuopt.ir.interned import Attribute, Interned
from gpuopt.ir.lazy import lazy


class AffineExpr(Interned):
    def __add__(self, other: AffineExpr | int) -> AffineExpr:
        return _add(self, affine_expr(other))

    def __mul__(self, other: AffineExpr | int) -> AffineExpr:
        return _multiply(self, affine_expr(other))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> AffineExpr:
        return self * -1

    def __sub__(self, other: AffineExpr | int) -> AffineExpr:
        return self + -affine_expr(other)

    def __floordiv__(self, other: AffineExpr | int) -> AffineExpr:
        return _divide("floordiv", self, affine_expr(other))

    def ceildiv(self, other: AffineExpr | int) -> AffineExpr:
        return _divide("ceildiv", self, affine_expr(other))

    def __mod__(self, other: AffineExpr | int) -> AffineExpr:
        return _modulo(self, affine_expr(other))

    def walk(self) -> Iterator[AffineExpr]:
        """Every sub-expression, operands first."""
        if isinstance(self, AffineBinary):
            yield from self.lhs.walk()
            yield from self.rhs.walk()
        yield self

    @lazy
    def is_symbolic(self) -> bool:
        """Whether no dimension occurs in it."""
        if isinstance(self, AffineBinary):
            return self.lhs.is_symbolic and self.rhs.is_symbolic
        return not isinstance(self, AffineDim)

    @lazy
    def divisor(self) -> int:
        """The largest number that is known to divide it."""
        match self:
            case AffineConstant(value):
                return abs(value)
            case AffineBinary("*", lhs, rhs):
                return lhs.divisor * rhs.divisor
            case AffineBinary("+" | "mod", lhs, rhs):
                return math.gcd(lhs.divisor, rhs.divisor)
            case AffineBinary(_, lhs, AffineConstant(value)) if value and lhs.divisor % value == 0:
                return abs(lhs.divisor // value)
        return 1

    def substitute(self, dims: Sequence[AffineExpr | int], symbols: Sequence[AffineExpr | int] = ()) -> AffineExpr:
        """This expression with the leading dimensions and symbols replaced."""
        match self:
            case AffineDim(position) if position < len(dims):
                return affine_expr(dims[position])
            case AffineSymbol(position) if position < len(symbols):
                return affine_expr(symbols[position])
            case AffineBinary(kind, lhs, rhs):
                new = lhs.substitute(dims, symbols), rhs.substitute(dims, symbols)
                return self if new == (lhs, rhs) else AFFINE_OPERATORS[kind](*new)
        return self

    def replaced(self, changes: Mapping[AffineExpr, AffineExpr]) -> AffineExpr:
        """This expression with each outermost part that is a key of `changes` replaced."""
        if self in changes or not isinstance(self, AffineBinary):
            return changes.get(self, self)
        new = self.lhs.replaced(changes), self.rhs.replaced(changes)
        return self if new == (self.lhs, self.rhs) else AFFINE_OPERATORS[self.kind](*new)

    @lazy
    def variables(self) -> frozenset[AffineExpr]:
        """The dimensions and symbols that occur in it."""
        if isinstance(self, AffineBinary):
            return self.lhs.variables | self.rhs.variables
        return frozenset(() if isinstance(self, AffineConstant) else [self])

    def spell(self, name: Callable[[AffineExpr], str] = str, tight: bool = False) -> str:
        """`name` spells dimensions and symbols; `tight` puts a compound in parentheses."""
        if isinstance(self, AffineBinary):
            return f"({_spell_binary(self, name)})" if tight else _spell_binary(self, name)
        return str(self.value) if isinstance(self, AffineConstant) else name(self)

    def __str__(self) -> str:
        if isinstance(self, (AffineDim, AffineSymbol)):
            return f"{'d' if isinstance(self, AffineDim) else 's'}{self.position}"
        return self.spell()

    __repr__ = __str__


class AffineDim(AffineExpr):
    position: int


class AffineSymbol(AffineExpr):
    position: int


class AffineConstant(AffineExpr):
    value: int


class AffineBinary(AffineExpr):
    kind: str  # a key of AFFINE_OPERATORS
    lhs: AffineExpr
    rhs: AffineExpr


AFFINE_OPERATORS: dict[str, Callable[[AffineExpr, AffineExpr], AffineExpr]] = {
    "+": AffineExpr.__add__,
    "*": AffineExpr.__mul__,
    "floordiv": AffineExpr.__floordiv__,
    "ceildiv": AffineExpr.ceildiv,
    "mod": AffineExpr.__mod__,
}


def affine_expr(value: AffineExpr | int) -> AffineExpr:
    return value if isinstance(value, AffineExpr) else AffineConstant(value)


def _spell_binary(expr: AffineBinary, name: Callable[[AffineExpr], str]) -> str:
    match expr:
        case AffineBinary("*", lhs, AffineConstant(-1)):
            return "-" + lhs.spell(name, True)
        case AffineBinary("+", lhs, AffineBinary("*", term, AffineConstant(-1))):
            is_sum = isinstance(term, AffineBinary) and term.kind == "+"
            return f"{lhs.spell(name)} - {term.spell(name, is_sum)}"
        case AffineBinary("+", lhs, AffineBinary("*", term, AffineConstant(factor))) if factor < 0:
            return f"{lhs.spell(name)} - {term.spell(name, True)} * {-factor}"
        case AffineBinary("+", lhs, AffineConstant(value)) if value < 0:
            return f"{lhs.spell(name)} - {-value}"
    tight = expr.kind != "+"
    return f"{expr.lhs.spell(name, tight)} {expr.kind} {expr.rhs.spell(name, tight)}"


def _folded(value: int, kind: str, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    """A constant, unless it overflows 64 bits."""
    return AffineConstant(value) if -(2**63) <= value < 2**63 else AffineBinary(kind, lhs, rhs)


def _in_order(lhs: AffineExpr, rhs: AffineExpr) -> tuple[AffineExpr, AffineExpr]:
    """The operands of a sum or product, with plain dimensions and symbols sorted."""
    if isinstance(lhs, (AffineDim, AffineSymbol)) and type(rhs) is type(lhs):
        return (lhs, rhs) if lhs.position < rhs.position else (rhs, lhs)
    return (rhs, lhs) if isinstance(lhs, AffineSymbol) and isinstance(rhs, AffineDim) else (lhs, rhs)


def _scaled(expr: AffineExpr) -> tuple[AffineExpr, int]:
    match expr:
        case AffineBinary("*", term, AffineConstant(factor)):
            return term, factor
    return expr, 1


@cache
def _add(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    return _simpler_sum(lhs, rhs) or AffineBinary("+", *_in_order(lhs, rhs))


def _simpler_sum(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    if isinstance(lhs, AffineConstant) and isinstance(rhs, AffineConstant):
        return _folded(lhs.value + rhs.value, "+", lhs, rhs)
    if isinstance(lhs, AffineConstant) or (lhs.is_symbolic and not rhs.is_symbolic):
        return rhs + lhs
    match lhs, rhs:
        case _, AffineConstant(0):
            return lhs
        case AffineBinary("+", term, AffineConstant(a)), AffineConstant(b):
            return term + (a + b)
    (left, a), (right, b) = _scaled(lhs), _scaled(rhs)
    if left is right:
        return left * (a + b)
    match lhs:
        case AffineBinary("+", term, AffineConstant() as constant):
            return term + rhs + constant
    return _as_remainder(lhs, rhs)


def _as_remainder(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    """`x - (x floordiv q) * q` is `x mod q`."""
    match rhs:
        case AffineBinary("*", AffineBinary("*", AffineBinary("floordiv", x, q), by), AffineConstant(-1)) if (
            x is lhs and q is by
        ):
            return lhs % q
        case AffineBinary("*", AffineBinary("floordiv", x, q), by):
            if x is lhs and q is -by:
                return lhs % q
            if isinstance(lhs, AffineBinary) and lhs.kind == "+" and (tail := _simpler_sum(lhs.rhs, rhs)):
                return lhs.lhs + tail
    return None


@cache
def _multiply(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if isinstance(lhs, AffineConstant) and isinstance(rhs, AffineConstant):
        return _folded(lhs.value * rhs.value, "*", lhs, rhs)
    if lhs.is_symbolic or rhs.is_symbolic:
        if not rhs.is_symbolic or isinstance(lhs, AffineConstant):
            return rhs * lhs
        match lhs, rhs:
            case _, AffineConstant(1):
                return lhs
            case _, AffineConstant(0):
                return rhs
            case AffineBinary("*", term, AffineConstant(a)), AffineConstant(b):
                return term * (a * b)
            case AffineBinary("*", term, AffineConstant() as constant), _:
                return term * rhs * constant
    return AffineBinary("*", *_in_order(lhs, rhs))


@cache
def _divide(kind: str, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if isinstance(rhs, AffineConstant) and (by := rhs.value):
        match lhs:
            case AffineConstant(value):
                return _folded(value // by if kind == "floordiv" else -(-value // by), kind, lhs, rhs)
            case _ if by == 1:
                return lhs
            case AffineBinary("*", term, AffineConstant(factor)) if factor % by == 0:
                return term * (factor // by)
            case AffineBinary("+", a, b) if kind == "floordiv":
                if a.divisor % by == 0 or b.divisor % by == 0:
                    return a // by + b // by
    return AffineBinary(kind, lhs, rhs)


@cache
def _modulo(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if isinstance(rhs, AffineConstant) and (by := rhs.value) >= 1:
        match lhs:
            case AffineConstant(value):
                return AffineConstant(value % by)
            case _ if lhs.divisor % by == 0:
                return AffineConstant(0)
            case AffineBinary("+", a, b) if a.divisor % by == 0:
                return b % by
            case AffineBinary("+", a, b) if b.divisor % by == 0:
                return a % by
            case AffineBinary("mod", a, AffineConstant(inner)) if inner >= 1 and inner % by == 0:
                return a % by
    return AffineBinary("mod", lhs, rhs)


def _variables_text(dims: int, symbols: int) -> str:
    text = f"({', '.join([f'd{i}' for i in range(dims)])})"
    return text + (f"[{', '.join([f's{i}' for i in range(symbols)])}]" if symbols else "")


class AffineMap(Layout):
    num_dims: int
    num_symbols: int
    results: tuple[AffineExpr, ...]

    @staticmethod
    @cache
    def identity(rank: int) -> AffineMap:
        return AffineMap(rank, 0, tuple([AffineDim(i) for i in range(rank)]))

    @staticmethod
    def constant(value: int) -> AffineMap:
        return AffineMap(0, 0, (AffineConstant(value),))

    @lazy
    def num_inputs(self) -> int:
        return self.num_dims + self.num_symbols

    @lazy
    def inputs(self) -> tuple[AffineExpr, ...]:
        """The dimensions, then the symbols."""
        return (*map(AffineDim, range(self.num_dims)), *map(AffineSymbol, range(self.num_symbols)))

    @lazy
    def constant_value(self) -> int | None:
        """The only result, if that is a constant."""
        only = self.results[0] if len(self.results) == 1 else None
        return only.value if isinstance(only, AffineConstant) else None

    def with_results(self, results: Iterable[AffineExpr]) -> AffineMap:
        return AffineMap(self.num_dims, self.num_symbols, tuple(results))

    @lazy
    def is_identity(self) -> bool:
        return self.results == AffineMap.identity(self.num_dims).results

    @property
    def alias(self) -> str:
        return "map"

    def strides_and_offset(self, shape: tuple[int, ...]) -> tuple[tuple[int, ...], int] | None:
        if len(self.results) != 1:
            return None
        # One total for each dimension, then the offset.
        totals = [affine_expr(0)] * (self.num_dims + 1)
        pending = [(self.results[0], affine_expr(1))]
        while pending:
            expr, factor = pending.pop()
            match expr:
                case AffineBinary("+", lhs, rhs):
                    pending += [(rhs, factor), (lhs, factor)]
                case AffineBinary("*", lhs, rhs):
                    pending.append((rhs, factor * lhs) if lhs.is_symbolic else (lhs, factor * rhs))
                case AffineBinary():
                    return None
                case AffineDim(position):
                    totals[position] += factor
                case _:
                    totals[-1] += expr * factor
        *strides, offset = [each.value if isinstance(each, AffineConstant) else DYNAMIC for each in totals]
        return tuple(strides), offset

    def body(self) -> str:
        """`(d0)[s0] -> (d0 + s0)`."""
        results = ", ".join(map(str, self.results))
        return f"{_variables_text(self.num_dims, self.num_symbols)} -> ({results})"

    def spell(self) -> str:
        return f"affine_map<{self.body()}>"


class IntegerSet(Attribute):
    """The points where each constraint is zero (an equality) or at least zero."""

    num_dims: int
    num_symbols: int
    constraints: tuple[AffineExpr, ...]
    equalities: tuple[bool, ...]

    @property
    def num_inputs(self) -> int:
        return self.num_dims + self.num_symbols

    @property
    def as_map(self) -> AffineMap:
        """A map to the constraints' left sides."""
        return AffineMap(self.num_dims, self.num_symbols, self.constraints)

    @property
    def alias(self) -> str:
        return "set"

    def spell(self) -> str:
        pairs = zip(self.constraints, self.equalities, strict=True)
        constraints = ", ".join([f"{expr} {'==' if equal else '>='} 0" for expr, equal in pairs])
        return f"affine_set<{_variables_text(self.num_dims, self.num_symbols)} : ({constraints})>"
