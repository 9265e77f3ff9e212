"""arith, math, index and ub. Their ops work on scalars and vectors alike.

A row takes the type of the operands, and gives the function to apply to their arrays.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from gpuopt.ir import FloatType, Op, Type, element_of
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.meanings import Meanings, Step
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import (
    Array,
    as_signed,
    as_unsigned,
    bits_of,
    constant,
    dtype_of,
    from_bits,
    index_value,
    is_native,
    merge,
    width_of,
    wrap,
    zeros,
)

meanings = Meanings()

Function = Callable[..., Any]
Row = Callable[[Type], Function]


def _plain(function: Function) -> Row:
    return lambda type: function


def _signed(function: Function) -> Row:
    return lambda type: function if is_native(type) else lambda *xs: wrap(function(*map(as_signed, xs)), type)


def _unsigned(function: Function) -> Row:
    return lambda type: lambda *xs: wrap(function(*[as_unsigned(x, type) for x in xs]), type)


def _counting(function: Callable[[Array, int], Array]) -> Row:
    """`function` gets the bits of the value in a `uint64`, and the width."""
    return lambda type: lambda x: wrap(function(as_unsigned(x, type).astype(np.uint64), width_of(type)), type)


def _rounded(function: Function) -> Row:
    """Computed in `float64` and then rounded, so that the result does not depend on the CPU's short cuts."""
    return lambda type: lambda *xs: np.asarray(function(*[x.astype(np.float64) for x in xs]), float).astype(xs[0].dtype)


def _truncating_divide(a: Array, b: Array) -> Any:
    return (a - np.fmod(a, b)) // b


def _ceiling_divide(a: Array, b: Array) -> Any:
    return a // b + (a % b != 0).astype(a.dtype)


def _integer_power(base: Array, exponent: Array) -> Array:
    inverse = np.where(np.abs(base) == 1, base ** (exponent & 1), 0).astype(base.dtype)
    return np.where(exponent < 0, inverse, base ** np.maximum(exponent, 0))


def _ones(bits: Array) -> Any:
    return np.unpackbits(np.ascontiguousarray(bits)[..., None].view(np.uint8), axis=-1).sum(axis=-1)


def _bit_length(bits: Array) -> Any:
    for shift in 1, 2, 4, 8, 16, 32:
        bits = bits | bits >> np.uint64(shift)
    return _ones(bits)


def _extreme(function: Function, prefers_negative_zero: bool) -> Row:
    """IEEE's minimum or maximum, in which -0 is less than 0."""
    return _plain(lambda a, b: np.where(a == b, np.where(np.signbit(a) == prefers_negative_zero, a, b), function(a, b)))


def _halves(x: Array) -> tuple[Array, Array]:
    scaled = x * (2.0**27 + 1)
    high = scaled - (scaled - x)
    return high, x - high


def _fused_multiply_add(a: Array, b: Array, c: Array) -> Any:
    """In `float64`, with the rounding errors of the product (Dekker) and of the sum (Knuth) added back."""
    (a1, a2), (b1, b2), product = _halves(a), _halves(b), a * b
    total = product + c
    part = total - product
    error = (a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2) + ((product - (total - part)) + (c - part))
    return np.where(np.isfinite(error) & (error != 0), total + error, total)


def _is_normal(type: Type) -> Function:
    import ml_dtypes

    smallest = ml_dtypes.finfo(dtype_of(type)).smallest_normal  # type: ignore[no-untyped-call]
    return lambda x: np.isfinite(x) & (np.abs(x) >= smallest)


# The names in arith and in index.
_INTEGER_ROWS = {
    "addi add": _signed(np.add),
    "subi sub": _signed(np.subtract),
    "muli mul": _signed(np.multiply),
    "andi and": _plain(np.bitwise_and),
    "ori or": _plain(np.bitwise_or),
    "xori xor": _plain(np.bitwise_xor),
    "shli shl": _signed(np.left_shift),
    "shrsi shrs": _signed(np.right_shift),
    "shrui shru": _unsigned(np.right_shift),
    "minsi mins": _signed(np.minimum),
    "maxsi maxs": _signed(np.maximum),
    "minui minu": _unsigned(np.minimum),
    "maxui maxu": _unsigned(np.maximum),
}
_DIVISION_ROWS = {
    "divsi divs": _signed(_truncating_divide),
    "divui divu": _unsigned(np.floor_divide),
    "floordivsi floordivs": _signed(np.floor_divide),
    "ceildivsi ceildivs": _signed(_ceiling_divide),
    "ceildivui ceildivu": _unsigned(_ceiling_divide),
    "remsi rems": _signed(np.fmod),
    "remui remu": _unsigned(np.remainder),
}


def _in_arith_and_index(rows: dict[str, Row]) -> dict[str, Row]:
    return {
        f"{dialect}.{name}": row
        for names, row in rows.items()
        for dialect, name in zip(("arith", "index"), names.split(), strict=True)
    }


_NAMED_AS_IN_NUMPY = (
    "cbrt ceil copysign cos cosh exp exp2 expm1 floor log log10 log1p log2 sin sinh sqrt tan tanh trunc"
)
ROWS: dict[str, Row] = {
    **_in_arith_and_index(_INTEGER_ROWS | _DIVISION_ROWS),
    "arith.addf": _plain(np.add),
    "arith.subf": _plain(np.subtract),
    "arith.mulf": _plain(np.multiply),
    "arith.divf": _plain(np.divide),
    "arith.remf": _plain(np.fmod),
    "arith.negf": _plain(np.negative),
    "arith.minimumf": _extreme(np.minimum, True),
    "arith.maximumf": _extreme(np.maximum, False),
    "arith.minnumf": _extreme(np.fmin, True),
    "arith.maxnumf": _extreme(np.fmax, False),
    **{f"math.{name}": _rounded(getattr(np, name)) for name in _NAMED_AS_IN_NUMPY.split()},
    **{
        f"math.a{name}": _rounded(getattr(np, f"arc{name}"))
        for name in ("cos", "cosh", "sin", "sinh", "tan", "tan2", "tanh")
    },
    **{f"math.{name}": _plain(getattr(np, name)) for name in ("isfinite", "isinf", "isnan")},
    "math.isnormal": _is_normal,
    "math.absf": _plain(np.abs),
    "math.clampf": _rounded(np.clip),
    "math.erf": _rounded(np.frompyfunc(math.erf, 1, 1)),
    "math.erfc": _rounded(np.frompyfunc(math.erfc, 1, 1)),
    "math.fma": _rounded(_fused_multiply_add),
    "vector.fma": _rounded(_fused_multiply_add),
    "math.powf": _rounded(np.power),
    "math.fpowi": _rounded(np.power),
    "math.round": _rounded(lambda x: np.trunc(x + np.copysign(np.nextafter(0.5, 0), x))),
    "math.roundeven": _rounded(np.rint),
    "math.rsqrt": _rounded(lambda x: 1 / np.sqrt(x)),
    "math.sincos": lambda type: lambda x: [ROWS[name](type)(x) for name in ("math.sin", "math.cos")],
    "math.absi": _signed(np.abs),
    "math.ipowi": _signed(_integer_power),
    "math.ctpop": _counting(lambda bits, width: _ones(bits)),
    "math.ctlz": _counting(lambda bits, width: width - _bit_length(bits)),
    "math.cttz": _counting(lambda bits, width: np.minimum(_ones(~bits & bits - np.uint64(1)), width)),
}


def _apply_row(op: Op) -> Step:
    function = ROWS[op.name](op.operands[0].type)
    return lambda t, *operands: function(*operands)


def _divide(op: Op) -> Step:
    function = ROWS[op.name](op.operands[0].type)

    def step(t: Threads, a: Array, b: Array) -> Any:
        if t.machine.checks and np.count_nonzero(b) < b.size:
            t.forbid(b == 0, "division-by-zero", "divides by zero", op)
        return function(a, b)

    return step


meanings.update(dict.fromkeys(ROWS, _apply_row) | dict.fromkeys(_in_arith_and_index(_DIVISION_ROWS), _divide))

# The names that reductions and atomics have for arith's ops, where they are not arith's own.
_FOR_INTEGERS = {"add": "addi", "mul": "muli", "and": "andi", "or": "ori", "xor": "xori"}
_FOR_INTEGERS |= {"mins": "minsi", "maxs": "maxsi", "minu": "minui", "maxu": "maxui"}
_FOR_FLOATS = {"add": "addf", "mul": "mulf"}


def combiner(kind: str, type: Type) -> Function:
    """The function of two values that a reduction or an atomic of this kind applies."""
    if kind == "assign":
        return lambda old, new: new
    names = _FOR_FLOATS if isinstance(element_of(type), FloatType) else _FOR_INTEGERS
    return ROWS["arith." + names.get(kind, kind)](type)


# Constants and comparisons.


def _constant(op: Op) -> Step:
    attr = op.constant()
    assert attr
    value = constant(attr)
    return lambda t: value


meanings.update(dict.fromkeys(("arith.constant", "index.constant", "index.bool.constant"), _constant))
meanings["index.sizeof"] = lambda op: lambda t: index_value(64)
meanings["ub.poison"] = lambda op: lambda t: zeros(op.result.type)

_ORDERS = {
    "eq": np.equal,
    "ne": np.not_equal,
    "lt": np.less,
    "le": np.less_equal,
    "gt": np.greater,
    "ge": np.greater_equal,
}


def _compare_integers(predicate: str, type: Type) -> Step:
    compare = _ORDERS[predicate[-2:]]
    if predicate[0] == "u":
        return lambda t, a, b: compare(as_unsigned(a, type), as_unsigned(b, type))
    return lambda t, a, b: compare(as_signed(a), as_signed(b))


meanings["arith.cmpi"] = lambda op: _compare_integers(op.predicate, op.lhs.type)
meanings["index.cmp"] = lambda op: _compare_integers(op.pred, op.lhs.type)


@meanings.of("arith.cmpf")
def _compare_floats(op: Any, t: Threads, a: Array, b: Array) -> Any:
    predicate, unordered = op.predicate, np.isnan(a) | np.isnan(b)
    if predicate in ("true", "false"):
        return np.full_like(unordered, predicate == "true")
    holds = _ORDERS[predicate[1:]](a, b) if predicate[1:] in _ORDERS else predicate == "ord"
    return holds | unordered if predicate[0] == "u" else holds & ~unordered


@meanings.of("arith.select")
def _select(op: Op, t: Threads, condition: Array, a: Any, b: Any) -> Any:
    return np.where(condition, a, b) if isinstance(a, np.ndarray) else merge(condition, a, b)


@meanings.of("arith.addui_extended")
def _add_with_carry(op: Op, t: Threads, a: Array, b: Array) -> list[Array]:
    type = op.operands[0].type
    total = ROWS["arith.addi"](type)(a, b)
    return [total, as_unsigned(total, type) < as_unsigned(a, type)]


@meanings.of("arith.mulsi_extended", "arith.mului_extended")
def _multiply_wide(op: Op, t: Threads, *factors: Array) -> list[Array]:
    type, is_signed = op.operands[0].type, op.name == "arith.mulsi_extended"
    a, b = ((as_signed(x) if is_signed else as_unsigned(x, type)).astype(object) for x in factors)
    return [wrap((half % 2**64).astype(np.uint64), type) for half in (a * b, a * b >> width_of(type))]


# Casts. A row takes the array, its type, and the type of the result.


def _to_float(x: Array, source: Type, target: Type) -> Array:
    return (x if x.dtype.kind in "iuf" else x.astype(np.float64)).astype(dtype_of(target))


_CASTS: dict[str, Callable[[Array, Type, Type], Array]] = {
    "arith.extsi arith.trunci arith.index_cast index.casts": lambda x, source, target: wrap(as_signed(x), target),
    "arith.extui arith.index_castui index.castu": lambda x, source, target: wrap(as_unsigned(x, source), target),
    "arith.sitofp": lambda x, source, target: _to_float(as_signed(x), source, target),
    "arith.uitofp": lambda x, source, target: _to_float(as_unsigned(x, source), source, target),
    "arith.fptosi": lambda x, source, target: wrap(x.astype(np.float64).astype(np.int64), target),
    "arith.fptoui": lambda x, source, target: wrap(x.astype(np.float64).astype(np.uint64), target),
    "arith.extf arith.truncf": _to_float,
    "arith.bitcast": lambda x, source, target: from_bits(bits_of(x), target),
}
_CAST_ROWS = {name: row for names, row in _CASTS.items() for name in names.split()}


def _cast(op: Op) -> Step:
    row, source, target = _CAST_ROWS[op.name], op.operands[0].type, op.result.type
    dtype_of(source)  # refuses the casts of memrefs
    if getattr(op, "roundingmode", None) not in (None, "to_nearest_even"):
        raise Unsupported("rounding modes other than to_nearest_even")
    return lambda t, x: row(x, source, target)


meanings.update(dict.fromkeys(_CAST_ROWS, _cast))
