"""Builds the arith ops that compute affine expressions, and that split and join indices."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, reduce
from itertools import pairwise, takewhile

from gpuopt.dialects import arith
from gpuopt.dialects.affine.ops.linearization import DelinearizeIndex, LinearizeIndex
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.views import Index
from gpuopt.ir import AffineBinary, AffineConstant, AffineExpr, AffineMap, Builder, CompileError, Op, Value


def _constants(b: Builder, *numbers: int) -> list[Value]:
    return [b(arith.index_constant(number)) for number in numbers]


def positive_remainder(b: Builder, remainder: Value, by: Value, zero: Value, flags: str = "none") -> Value:
    """The `mod` that goes with a remainder that has the dividend's sign."""
    negative = b(arith.CmpI("slt", remainder, zero))
    return b(arith.Select(negative, b(arith.AddI(remainder, by, overflow_flags=frozenset([flags]))), remainder))


def _modulo(b: Builder, lhs: Value, rhs: Value) -> Value:
    return positive_remainder(b, b(arith.RemSI(lhs, rhs)), rhs, b(arith.index_constant(0)))


def _floor_quotient(b: Builder, lhs: Value, rhs: Value) -> Value:
    """`-1 - (-1 - lhs) / rhs` if `lhs` is negative."""
    zero, minus_one = _constants(b, 0, -1)
    negative = b(arith.CmpI("slt", lhs, zero))
    quotient = b(arith.DivSI(b(arith.Select(negative, b(arith.SubI(minus_one, lhs)), lhs)), rhs))
    return b(arith.Select(negative, b(arith.SubI(minus_one, quotient)), quotient))


def _ceiling_quotient(b: Builder, lhs: Value, rhs: Value) -> Value:
    """`(lhs - 1) / rhs + 1` if `lhs` is positive, else `-(-lhs / rhs)`."""
    zero, one = _constants(b, 0, 1)
    not_positive = b(arith.CmpI("sle", lhs, zero))
    dividend = b(arith.Select(not_positive, b(arith.SubI(zero, lhs)), b(arith.SubI(lhs, one))))
    quotient = b(arith.DivSI(dividend, rhs))
    return b(arith.Select(not_positive, b(arith.SubI(zero, quotient)), b(arith.AddI(quotient, one))))


NSW = frozenset(["nsw"])
_OPERATORS = {
    "+": lambda b, lhs, rhs: b(arith.AddI(lhs, rhs)),
    "*": lambda b, lhs, rhs: b(arith.MulI(lhs, rhs, overflow_flags=NSW)),
    "mod": _modulo,
    "floordiv": _floor_quotient,
    "ceildiv": _ceiling_quotient,
}


@cache
def bad_division(map: AffineMap) -> str | None:
    """Why the map cannot be expanded, if it cannot."""
    for expr in [each for result in map.results for each in result.walk()]:
        match expr:
            case AffineBinary("mod" | "floordiv" | "ceildiv" as kind, _, AffineConstant(by)) if by <= 0:
                return f"{'modulo' if kind == 'mod' else 'division'} by non-positive value is not supported"
    return None


def expand(b: Builder, map: AffineMap, values: Sequence[Value]) -> list[Value]:
    """A value for each result of `map`."""

    def value_of(expr: AffineExpr) -> Value:
        if isinstance(expr, AffineConstant):
            return b(arith.index_constant(expr.value))
        if not isinstance(expr, AffineBinary):
            return values[map.inputs.index(expr)]
        found: Value = _OPERATORS[expr.kind](b, value_of(expr.lhs), value_of(expr.rhs))
        return found

    if problem := bad_division(map):
        raise CompileError(problem, b.loc)
    return [value_of(expr) for expr in map.results]


def expand_extreme(b: Builder, map: AffineMap, values: Sequence[Value], is_max: bool) -> Value:
    """The greatest or the least result of `map`."""
    kind = arith.MaxSI if is_max else arith.MinSI
    return reduce(lambda lhs, rhs: b(kind(lhs, rhs)), expand(b, map, values))


def _strides(b: Builder, basis: Sequence[Index | None], flags: frozenset[str]) -> list[Value]:
    """The stride of each digit but the last."""
    strides: list[Value] = []
    dynamic, static = None, 1
    for size in reversed(basis[1:]):
        if isinstance(size, Value):
            dynamic = b(arith.MulI(dynamic, size, overflow_flags=flags)) if dynamic else size
        elif size is not None:
            static *= size
        if dynamic and static == 1:
            strides.append(dynamic)
        else:
            constant = b(arith.index_constant(static))
            strides.append(b(arith.MulI(dynamic, constant, overflow_flags=flags)) if dynamic else constant)
    return strides[::-1]


def expand_digits(b: Builder, op: DelinearizeIndex) -> list[Value]:
    if not op.results:
        return []
    linear, strides = op.linear_index, _strides(b, op.basis, NSW | {"nuw"})
    zero = b(arith.index_constant(0))

    def modulo(stride: Value) -> Value:
        return positive_remainder(b, b(arith.RemSI(linear, stride)), stride, zero, "nsw")

    first = b(arith.FloorDivSI(linear, strides[0]))
    middle = [b(arith.DivSI(modulo(outer), inner)) for outer, inner in pairwise(strides)]
    return [first, *middle, modulo(strides[-1])]


def _invariance(value: Value, user: Op) -> int:
    """In how many of the loops around `user` the value does not change."""
    loops = [op for op in user.ancestors() if isinstance(op, LoopLike)]
    return len([*takewhile(lambda loop: loop.defined_outside(value), loops)])


def expand_linear_index(b: Builder, op: LinearizeIndex, new: LinearizeIndex) -> Value:
    """`new` is the op with the operands to use."""
    digits = new.multi_index
    strides = _strides(b, new.basis, NSW | {"nuw"} if op.disjoint else NSW)
    terms = [b(arith.MulI(digit, stride, overflow_flags=NSW)) for digit, stride in zip(digits, strides, strict=False)]
    # The terms that change least are added first, so that their sum can be hoisted.
    terms.append(digits[-1])
    order = sorted(range(len(terms)), key=lambda position: -_invariance(op.multi_index[position], op))
    return reduce(lambda lhs, rhs: b(arith.AddI(lhs, rhs, overflow_flags=NSW)), [terms[each] for each in order])
