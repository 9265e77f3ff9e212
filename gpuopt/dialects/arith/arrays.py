"""The elementwise folds of arith and math on NumPy arrays, for large constants.

The scalar calculation is the definition. A form here gives the same bits, or leaves the element to it: each
NaN, for instance, since processors differ in those, and each element that may have no result.

Floats are computed as doubles and then rounded. For one sum, product, quotient or root that equals rounding
once, because a double has more than twice the digits of each narrower format, and two more.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from gpuopt.dialects import arith
from gpuopt.dialects.arith.columns import Array, Column, is_supported, nearest, storage
from gpuopt.ir import Attribute, DenseAttr, FloatAttr, FloatType, Op, ShapedType, Type, element_of, f32, f64
from gpuopt.ir.builtin.types import element_width
from gpuopt.semantics.integers import RELATIONS, extremes

# Integers or bits, which are then wrapped, or doubles, which are rounded; and perhaps which to leave alone.
Outcome = Array | tuple[Array, Array | bool]
Form = Callable[..., Outcome]  # from a column for each operand

_CHUNK = 1 << 14  # elements at a time, so that the arrays in between stay in the cache
_HALF, _LOW_HALF = np.uint64(32), np.uint64(2**32 - 1)
_ONES_IN_BYTE = np.array([byte.bit_count() for byte in range(256)], np.uint8)


def _unsigned(function: Callable[..., Array]) -> Form:
    return lambda *columns: function(*[each.unsigned for each in columns])


def _signed(function: Callable[..., Array]) -> Form:
    return lambda *columns: function(*[each.signed for each in columns])


def _real(function: Callable[..., Array]) -> Form:
    return lambda *columns: function(*[each.real for each in columns])


def _division(divide: Form) -> Form:
    return lambda a, b: (np.asarray(divide(a, b)), b.unsigned == 0)


def _signed_division(divide: Callable[[Array, Array], Array]) -> Form:
    def form(a: Column, b: Column) -> Outcome:
        x, y = a.signed, b.signed
        least, _ = extremes(a.width, is_signed=True)
        left = (y == 0) | (x == least) | (y == least)
        return divide(x, np.where(left, 1, y)), left

    return form


def _ceiling_quotient(a: Array, b: Array) -> Array:
    return np.where(a % b == 0, a // b, a // b + 1)


def _shift(shift: Callable[[Column, Array], Array]) -> Form:
    return lambda a, b: (shift(a, b.unsigned.astype(np.uint8) & 63), b.unsigned >= a.width)


def _high_half(a: Column, b: Column) -> Array:
    """Of the unsigned product."""
    x, y = a.unsigned << np.uint64(64 - a.width), b.unsigned
    x_high, x_low, y_high, y_low = x >> _HALF, x & _LOW_HALF, y >> _HALF, y & _LOW_HALF
    first = x_high * y_low + (x_low * y_low >> _HALF)
    second = x_low * y_high + (first & _LOW_HALF)
    return np.asarray(x_high * y_high + (first >> _HALF) + (second >> _HALF))


def _signed_high_half(a: Column, b: Column) -> Array:
    """Read as unsigned, a negative factor is too large by `2**width`, which adds the other factor to the high half."""
    zero = np.uint64(0)
    excess = np.where(a.sign, b.unsigned, zero) + np.where(b.sign, a.unsigned, zero)
    return np.asarray(_high_half(a, b) - excess)


def _count_ones(bits: Array) -> Array:
    return np.asarray(_ONES_IN_BYTE[bits.view(np.uint8)].reshape(-1, 8).sum(axis=1))


def _leading_zeros(x: Column) -> Array:
    smeared = x.unsigned
    for distance in (1, 2, 4, 8, 16, 32):
        smeared = smeared | smeared >> np.uint64(distance)
    return x.width - _count_ones(smeared)


def _trailing_zeros(x: Column) -> Array:
    below_lowest_one = ~x.unsigned & (x.unsigned - np.uint64(1))
    return _count_ones(Column(below_lowest_one, x.type).unsigned)


def _extreme(choose: Callable[[Array, Array], Array]) -> Form:
    """NumPy does not order the two zeros."""
    return lambda a, b: (choose(a.real, b.real), (a.real == b.real) & (a.sign != b.sign))


def _round_half_away(x: Array) -> Array:
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.copysign(1.0, x), whole)


def _as_c_library(function: Callable[[Array], Array]) -> Form:
    return lambda x: (function(x.real), x.type not in (f32, f64))


def _convert_exactly(x: Column, to: FloatType) -> Outcome:
    bits, left = nearest(x.real, to)
    return bits, left | (Column(bits, to).real != x.real)


def _to_float(numbers: Array) -> Outcome:
    doubles = numbers.astype(np.float64)
    return doubles, np.abs(doubles) >= 2.0**53  # those would be rounded twice


def _to_integer(x: Column, width: int, is_signed: bool) -> Outcome:
    whole = np.trunc(x.real)
    least, _ = extremes(width, is_signed)
    fits = (whole >= float(least)) & (whole < float(least + (1 << width)))
    return np.where(fits, whole, 0).astype(np.int64 if is_signed else np.uint64), ~fits


_FORMS: dict[str, Form] = {
    "arith.addi": _unsigned(np.add),
    "arith.subi": _unsigned(np.subtract),
    "arith.muli": _unsigned(np.multiply),
    "arith.addui_extended": _unsigned(np.add),
    "arith.mului_extended": _unsigned(np.multiply),
    "arith.mulsi_extended": _unsigned(np.multiply),
    "arith.divui": _division(_unsigned(np.floor_divide)),
    "arith.ceildivui": _division(_unsigned(_ceiling_quotient)),
    "arith.remui": _division(_unsigned(np.remainder)),
    "arith.divsi": _signed_division(lambda a, b: (a - np.fmod(a, b)) // b),
    "arith.ceildivsi": _signed_division(_ceiling_quotient),
    "arith.floordivsi": _signed_division(np.floor_divide),
    "arith.remsi": _signed_division(np.fmod),
    "arith.andi": _unsigned(operator.and_),
    "arith.ori": _unsigned(operator.or_),
    "arith.xori": _unsigned(operator.xor),
    "arith.shli": _shift(lambda a, by: a.unsigned << by),
    "arith.shrui": _shift(lambda a, by: a.unsigned >> by),
    "arith.shrsi": _shift(lambda a, by: a.signed >> by),
    "arith.maxsi": _signed(np.maximum),
    "arith.maxui": _unsigned(np.maximum),
    "arith.minsi": _signed(np.minimum),
    "arith.minui": _unsigned(np.minimum),
    "arith.select": _unsigned(np.where),
    "arith.negf": lambda x: x.unsigned ^ np.uint64(x.type.format.sign_bit),
    "arith.addf": _real(np.add),
    "arith.subf": _real(np.subtract),
    "arith.mulf": _real(np.multiply),
    "arith.divf": _real(np.divide),
    "arith.remf": _real(np.fmod),
    "arith.maximumf": _extreme(np.maximum),
    "arith.minimumf": _extreme(np.minimum),
    "arith.maxnumf": _extreme(np.maximum),
    "arith.minnumf": _extreme(np.minimum),
    "math.absf": lambda x: x.unsigned ^ x.sign,
    "math.copysign": lambda x, y: x.unsigned ^ x.sign | y.sign,
    "math.ceil": _real(np.ceil),
    "math.floor": _real(np.floor),
    "math.roundeven": _real(np.rint),
    "math.round": _as_c_library(_round_half_away),
    "math.trunc": _as_c_library(np.trunc),
    "math.sqrt": _as_c_library(lambda x: np.where(np.signbit(x), np.nan, np.sqrt(x))),
    "math.absi": _signed(np.abs),
    "math.ctlz": _leading_zeros,
    "math.cttz": _trailing_zeros,
    "math.ctpop": _unsigned(_count_ones),
}
_SECOND_RESULTS: dict[str, Form] = {
    "arith.addui_extended": lambda a, b: Column(a.unsigned + b.unsigned, a.type).unsigned < a.unsigned,
    "arith.mului_extended": _high_half,
    "arith.mulsi_extended": _signed_high_half,
}
# From a column and the type that it is cast to.
_CASTS: dict[str, Form] = {
    "arith.extui": lambda x, to: x.unsigned,
    "arith.extsi": lambda x, to: x.signed,
    "arith.trunci": lambda x, to: x.unsigned,
    "arith.index_cast": lambda x, to: x.signed,
    "arith.index_castui": lambda x, to: x.unsigned,
    "arith.bitcast": lambda x, to: x.unsigned,
    "arith.extf": _convert_exactly,
    "arith.truncf": _convert_exactly,
    "arith.uitofp": lambda x, to: _to_float(x.unsigned),
    "arith.sitofp": lambda x, to: _to_float(x.signed),
    "arith.fptoui": lambda x, to: _to_integer(x, to.width, is_signed=False),
    "arith.fptosi": lambda x, to: _to_integer(x, to.width, is_signed=True),
}


def form_of(op: Op, result: int) -> Form | None:
    """How to compute a result of `op` on arrays, if there is a way for its types."""
    if not all([is_supported(element_of(value.type)) for value in (*op.operands, *op.results)]):
        return None
    if isinstance(op, arith.CmpI):
        relation = RELATIONS[op.predicate[-2:]]
        return _unsigned(relation) if op.predicate.startswith("u") else _signed(relation)
    if op.name in _CASTS:
        return partial(_CASTS[op.name], to=element_of(op.result.type))
    return (_SECOND_RESULTS if result else _FORMS).get(op.name)


def _apply(form: Form, columns: list[Column], to: Type) -> tuple[Array, Array]:
    """The bits of the results, and the positions of those that are left to the scalar calculation."""
    with np.errstate(all="ignore"):
        outcome = form(*columns)
        values, left = outcome if isinstance(outcome, tuple) else (outcome, False)
        if values.dtype == np.float64:
            assert isinstance(to, FloatType)
            values, doubtful = nearest(values, to)
            left = left | doubtful
    return Column(values, to).unsigned, np.flatnonzero(np.broadcast_to(left, values.shape))


def _scalar(bits: int, type: Type) -> Attribute:
    return FloatAttr(bits, type) if isinstance(type, FloatType) else arith.number_attr(bits, type)


def evaluate(
    form: Form, calculate: Callable[..., int | None], attrs: Sequence[DenseAttr], type: ShapedType
) -> DenseAttr | None:
    """What `calculate` gives for each element of the operands; None if it has no result for one."""
    to, elements = type.element, [attr.type.element for attr in attrs]
    inputs = [np.broadcast_to(np.frombuffer(attr.data, storage(attr.type.element)), type.size) for attr in attrs]
    output = np.empty(type.size, storage(to))
    known: dict[tuple[int, ...], int] = {}  # what is left is mostly a few values, many times over
    for start in range(0, type.size, _CHUNK):
        columns = [Column(bits[start : start + _CHUNK], each) for bits, each in zip(inputs, elements, strict=True)]
        results, left = _apply(form, columns, to)
        rows = list(zip(*[column.unsigned[left].tolist() for column in columns], strict=True))
        for row in rows:
            if row not in known:
                found = calculate(*map(_scalar, row, elements))
                if found is None:
                    return None
                known[row] = found % (1 << element_width(to))
        results[left] = np.array([known[row] for row in rows], np.uint64)
        output[start : start + _CHUNK] = results
    return DenseAttr(type, output.tobytes())
