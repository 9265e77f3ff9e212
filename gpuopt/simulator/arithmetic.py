"""What the scalar ops compute, on scalars and vectors alike. Every dialect's arithmetic is one of these rows.

A row takes the type of the operands, and gives the function to apply to them. They may be bare.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable

import numpy as np

from gpuopt.ir import FloatType, Type, element_of
from gpuopt.semantics.integers import RELATIONS
from gpuopt.simulator.rounding import float_converter, fused_multiply_add
from gpuopt.simulator.values import (
    NATIVE_FLOATS,
    Array,
    are_natural,
    as_numbers,
    as_signed,
    as_unsigned,
    bare,
    converter,
    dtype_of,
    is_native,
    width_of,
    wrap,
)

Function = Callable[..., Array]
Row = Callable[[Type], Function]

_F64 = NATIVE_FLOATS["f64"]


def plain(function: Function) -> Row:
    return lambda type: function


def signed(function: Function) -> Row:
    return lambda type: function if is_native(type) else lambda *xs: wrap(function(*map(as_signed, xs)), type)


def unsigned(function: Function) -> Row:
    def row(type: Type) -> Function:
        def apply(a: Array, b: Array) -> Array:
            return (
                function(a, b)
                if are_natural(a, b)
                else wrap(function(as_unsigned(a, type), as_unsigned(b, type)), type)
            )

        return apply

    return row


def exact(function: Callable[..., int], is_signed: bool = False) -> Row:
    """For rare ops: `function` gets the width, and Python's integers."""

    def row(type: Type) -> Function:
        def apply(*xs: Array) -> Array:
            numbers = [np.atleast_1d(as_signed(x) if is_signed else as_unsigned(x, type)).astype(object) for x in xs]
            found: Array = bare(wrap(np.frompyfunc(function, 1 + len(xs), 1)(width_of(type), *numbers), type))
            return found

        return apply

    return row


def _counting(function: Callable[[Array, int], Array], of_wide: Callable[[int, int], int]) -> Row:
    """`function` gets the bits of the value in a `uint64`, and the width."""

    def row(type: Type) -> Function:
        if width_of(type) > 64:
            return exact(of_wide)(type)
        return lambda x: wrap(function(as_unsigned(x, type).astype(np.uint64), width_of(type)), type)

    return row


def rounded(function: Function) -> Row:
    """Computed in `float64` and then rounded, so that the result does not depend on the CPU's short cuts."""

    def row(type: Type) -> Function:
        widen, narrow = converter(_F64), float_converter(dtype_of(type))
        return lambda *xs: narrow(function(*map(widen, xs)))

    return row


def _of_each(function: Callable[[float], float]) -> Function:
    each = np.frompyfunc(function, 1, 1)
    return lambda x: np.asarray(each(x), float)


def _truncating_divide(a: Array, b: Array) -> Array:
    quotient = a // b
    return quotient if are_natural(a, b) else quotient + ((quotient < 0) & (quotient * b != a))


def _truncating_remainder(a: Array, b: Array) -> Array:
    return a % b if are_natural(a, b) else a - _truncating_divide(a, b) * b


def _ceiling_divide(a: Array, b: Array) -> Array:
    rounded_up: Array = a // b + (a % b != 0)
    return rounded_up


def _integer_power(base: Array, exponent: Array) -> Array:
    inverse = np.where(np.abs(base) == 1, base ** (exponent & 1), 0).astype(base.dtype)
    return np.where(exponent < 0, inverse, base ** np.maximum(exponent, 0))


def _bit_length(bits: Array) -> Array:
    for shift in 1, 2, 4, 8, 16, 32:
        bits = bits | bits >> np.uint64(shift)
    return np.bitwise_count(bits)


def _chosen(prefers: Function, general: Function) -> Function:
    """`general`, which on bare numbers is slower than a comparison."""
    return lambda a, b: general(a, b) if a.ndim or b.ndim else a if prefers(a, b) else b


def _extreme(function: Function, prefers: Function) -> Row:
    """IEEE's minimum or maximum, in which -0 is less than 0."""

    def choose(a: Array, b: Array) -> Array:
        if not (a.ndim or b.ndim) and (a < b or a > b):
            return a if prefers(a, b) else b
        return np.where(a == b, np.where(np.signbit(a) == (prefers is operator.lt), a, b), function(a, b))

    return plain(choose)


def smallest_normal(type: Type) -> Array:
    import ml_dtypes

    return as_numbers(ml_dtypes.finfo(dtype_of(type)).smallest_normal)  # type: ignore[no-untyped-call]


def sine_and_cosine(type: Type) -> Callable[[Array], list[Array]]:
    return lambda x: [MATH[name](type)(x) for name in ("sin", "cos")]


def _shift(function: Function) -> Function:
    """Python's integers refuse a negative count, and go on for long with a huge one."""
    return lambda x, count: function(x, count % 65536 if count.dtype.kind == "O" else count)


_LEAST, _GREATEST = _chosen(operator.lt, np.minimum), _chosen(operator.gt, np.maximum)
_AS_IN_NUMPY = "cbrt ceil copysign cos cosh exp exp2 expm1 floor log log10 log1p log2 sin sinh sqrt tan tanh trunc"
_INVERSES = "cos", "cosh", "sin", "sinh", "tan", "tan2", "tanh"

# By the names that arith and math have for them.
DIVISIONS: dict[str, Row] = {
    "divsi": signed(_truncating_divide),
    "divui": unsigned(operator.floordiv),
    "floordivsi": signed(operator.floordiv),
    "ceildivsi": signed(_ceiling_divide),
    "ceildivui": unsigned(_ceiling_divide),
    "remsi": signed(_truncating_remainder),
    "remui": unsigned(operator.mod),
}
ARITH: dict[str, Row] = {
    "addi": signed(operator.add),
    "subi": signed(operator.sub),
    "muli": signed(operator.mul),
    "andi": plain(operator.and_),
    "ori": plain(operator.or_),
    "xori": plain(operator.xor),
    "shli": signed(_shift(operator.lshift)),
    "shrsi": signed(_shift(operator.rshift)),
    "shrui": unsigned(_shift(operator.rshift)),
    "minsi": signed(_LEAST),
    "maxsi": signed(_GREATEST),
    "minui": unsigned(_LEAST),
    "maxui": unsigned(_GREATEST),
    "addf": plain(operator.add),
    "subf": plain(operator.sub),
    "mulf": plain(operator.mul),
    "divf": plain(operator.truediv),
    "remf": plain(np.fmod),
    "negf": plain(operator.neg),
    "minimumf": _extreme(np.minimum, operator.lt),
    "maximumf": _extreme(np.maximum, operator.gt),
    "minnumf": _extreme(np.fmin, operator.lt),
    "maxnumf": _extreme(np.fmax, operator.gt),
}
MATH: dict[str, Row] = {
    **{name: rounded(getattr(np, name)) for name in _AS_IN_NUMPY.split()},
    **{f"a{name}": rounded(getattr(np, f"arc{name}")) for name in _INVERSES},
    **{name: plain(getattr(np, name)) for name in ("isfinite", "isinf", "isnan")},
    "isnormal": lambda type: lambda x: np.isfinite(x) & (np.abs(x) >= smallest_normal(type)),
    "absf": plain(abs),
    "clampf": rounded(np.clip),
    "erf": rounded(_of_each(math.erf)),
    "erfc": rounded(_of_each(math.erfc)),
    "fma": plain(fused_multiply_add),
    "powf": rounded(np.power),
    "fpowi": rounded(np.power),
    "round": rounded(lambda x: np.trunc(x + np.copysign(np.nextafter(0.5, 0), x))),
    "roundeven": rounded(np.rint),
    "rsqrt": rounded(lambda x: 1 / np.sqrt(x)),
    "absi": signed(abs),
    "ipowi": signed(_integer_power),
    "ctpop": _counting(lambda bits, width: np.bitwise_count(bits), lambda width, x: x.bit_count()),
    "ctlz": _counting(lambda bits, width: width - _bit_length(bits), lambda width, x: width - x.bit_length()),
    "cttz": _counting(
        lambda bits, width: np.minimum(np.bitwise_count(~bits & bits - np.uint64(1)), width),
        lambda width, x: (x & -x).bit_length() - 1 if x else width,
    ),
}
ROWS = ARITH | DIVISIONS | MATH | {"exp10": rounded(lambda x: 10**x)}

# The names that reductions and atomics have for arith's ops, where they are not arith's own.
_FOR_INTEGERS = {"add": "addi", "mul": "muli", "and": "andi", "or": "ori", "xor": "xori"}
_FOR_INTEGERS |= {"mins": "minsi", "maxs": "maxsi", "minu": "minui", "maxu": "maxui"}
_FOR_FLOATS = {"add": "addf", "mul": "mulf"}


def _row_name(kind: str, type: Type) -> str:
    return (_FOR_FLOATS if isinstance(element_of(type), FloatType) else _FOR_INTEGERS).get(kind, kind)


def combiner(kind: str, type: Type) -> Function:
    """The function of two values that a reduction or an atomic of this kind applies."""
    if kind == "assign":
        return lambda old, new: new
    name = _row_name(kind, type)
    return {"addf": np.add, "mulf": np.multiply}.get(name) or ROWS[name](type)


def neutral(kind: str, type: Type) -> Array:
    """What a reduction of nothing gives."""
    name = _row_name(kind, type)
    if name.endswith("f"):
        floats = {"mulf": 1, "maximumf": -np.inf, "minimumf": np.inf, "maxnumf": np.nan, "minnumf": np.nan}
        return np.array([floats.get(name, 0.0)]).astype(dtype_of(type))
    lowest = -(2 ** (width_of(type) - 1))
    integers = {"muli": 1, "andi": -1, "minui": -1, "maxsi": lowest, "minsi": ~lowest}
    return wrap(np.array([integers.get(name, 0)], object), type)


def integer_comparison(predicate: str, type: Type) -> Function:
    compare: Function = RELATIONS[predicate[-2:]]
    if predicate[0] == "u":
        return lambda a, b: compare(a, b) if are_natural(a, b) else compare(as_unsigned(a, type), as_unsigned(b, type))
    return (lambda a, b: compare(as_signed(a), as_signed(b))) if width_of(type) == 1 else compare


def float_comparison(predicate: str) -> Function:
    if predicate in ("oeq", "une", "olt", "ole", "ogt", "oge"):
        found: Function = RELATIONS[predicate[1:]]
        return found

    def compare(a: Array, b: Array) -> Array:
        unordered: Array = (a != a) | (b != b)
        if predicate in ("true", "false"):
            return unordered & False | (predicate == "true")
        holds: Array | bool = RELATIONS[predicate[1:]](a, b) if predicate[1:] in RELATIONS else predicate == "ord"
        return holds | unordered if predicate[0] == "u" else holds & ~unordered

    return compare
