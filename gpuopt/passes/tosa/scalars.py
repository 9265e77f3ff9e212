"""What each elementwise op of tosa computes of one element, in arith and math."""

from __future__ import annotations

from collections.abc import Callable
from math import inf

from gpuopt.dialects import arith, math, tosa
from gpuopt.dialects.tosa.known import integer_range, splat
from gpuopt.ir import Builder, Decline, FloatAttr, FloatType, IntegerType, Op, Value, f32, i1, i8, i32, i64
from gpuopt.passes.tosa.building import clamp, element, is_nan, resized, saturate, signless

Maker = Callable[..., Op]
# The op for floats, for signless integers, and for unsigned integers.
_DIRECT: dict[type[Op], tuple[Maker | None, Maker | None, Maker | None]] = {
    tosa.Add: (arith.AddF, arith.AddI, arith.AddI),
    tosa.Sub: (arith.SubF, arith.SubI, arith.SubI),
    tosa.IntDiv: (None, arith.DivSI, None),
    tosa.Pow: (math.PowF, None, None),
    tosa.Maximum: (arith.MaximumF, arith.MaxSI, arith.MaxUI),
    tosa.Minimum: (arith.MinimumF, arith.MinSI, arith.MinUI),
    tosa.BitwiseAnd: (None, arith.AndI, arith.AndI),
    tosa.BitwiseOr: (None, arith.OrI, arith.OrI),
    tosa.BitwiseXor: (None, arith.XOrI, arith.XOrI),
    tosa.LogicalAnd: (None, arith.AndI, None),
    tosa.LogicalOr: (None, arith.OrI, None),
    tosa.LogicalXor: (None, arith.XOrI, None),
    tosa.LogicalLeftShift: (None, arith.ShLI, arith.ShLI),
    tosa.LogicalRightShift: (None, arith.ShRUI, arith.ShRUI),
    tosa.ArithmeticRightShift: (None, arith.ShRSI, None),
    tosa.Clz: (None, math.CountLeadingZeros, math.CountLeadingZeros),
    tosa.Select: (None, arith.Select, None),
    tosa.Abs: (math.AbsF, None, None),
    tosa.Ceil: (math.Ceil, None, None),
    tosa.Floor: (math.Floor, None, None),
    tosa.Cos: (math.Cos, None, None),
    tosa.Sin: (math.Sin, None, None),
    tosa.Exp: (math.Exp, None, None),
    tosa.Log: (math.Log, None, None),
    tosa.Rsqrt: (math.Rsqrt, None, None),
    tosa.Erf: (math.Erf, None, None),
    tosa.Tanh: (math.Tanh, None, None),
}
_PREDICATES: dict[type[Op], tuple[str, str, str]] = {
    tosa.Equal: ("oeq", "eq", "eq"),
    tosa.Greater: ("ogt", "sgt", "ugt"),
    tosa.GreaterEqual: ("oge", "sge", "uge"),
}
_FLOATS, _SIGNLESS, _UNSIGNED = range(3)


def _column(op: Op) -> int:
    type = element(op.operands[0])
    if isinstance(type, FloatType):
        return _FLOATS
    return _UNSIGNED if type.sign == "u" else _SIGNLESS


def _undefined(op: Op) -> Decline:
    return Decline(f"it is not defined on elements of type '{element(op.operands[0])}'")


def _direct(b: Builder, op: Op, *values: Value) -> Value:
    if (make := _DIRECT[type(op)][_column(op)]) is None:
        raise _undefined(op)
    return b(make(*values))


def _compare(b: Builder, op: Op, x: Value, y: Value) -> Value:
    column = _column(op)
    return b((arith.CmpF if column == _FLOATS else arith.CmpI)(_PREDICATES[type(op)][column], x, y))


def _extreme(b: Builder, op: tosa.Extreme, x: Value, y: Value) -> Value:
    found = _direct(b, op, x, y)
    if op.nan_mode == "PROPAGATE" or _column(op) != _FLOATS:
        return found
    x_is_nan, y_is_nan = is_nan(b, x), is_nan(b, y)
    return b(arith.Select(y_is_nan, x, b(arith.Select(x_is_nan, y, found))))


def _abs(b: Builder, op: Op, x: Value) -> Value:
    if _column(op) != _SIGNLESS:
        return _direct(b, op, x)
    return b(arith.MaxSI(x, b(arith.SubI(b(arith.constant(0, x.type)), x))))


def _not(b: Builder, op: Op, x: Value) -> Value:
    if _column(op) == _FLOATS:
        raise _undefined(op)
    return b(arith.XOrI(x, b(arith.constant(-1, x.type))))


def _reciprocal(b: Builder, op: Op, x: Value) -> Value:
    if _column(op) != _FLOATS:
        raise _undefined(op)
    one = b(arith.constant(1, x.type))
    if isinstance(op, tosa.Sigmoid):
        x = b(arith.AddF(b(math.Exp(b(arith.NegF(x)))), one))
    return b(arith.DivF(one, x))


def _shift_right(b: Builder, op: tosa.ArithmeticRightShift, x: Value, count: Value) -> Value:
    shifted = _direct(b, op, x, count)
    if not op.round:
        return shifted
    one, zero = b(arith.constant(1, x.type)), b(arith.constant(0, x.type))
    false, true = b(arith.constant(0, i1)), b(arith.constant(1, i1))
    is_shifted = b(arith.CmpI("sgt", count, zero))
    last_out = b(arith.AndI(resized(b, b(arith.ShRSI(x, b(arith.SubI(count, one)))), i1), true))
    return b(arith.AddI(shifted, resized(b, b(arith.Select(is_shifted, last_out, false)), x.type, unsigned=True)))


def _mul(b: Builder, op: tosa.Mul, x: Value, y: Value, shift: Value | None = None) -> Value:
    if _column(op) == _FLOATS:
        return b(arith.MulF(x, y))
    type, unsigned = signless(element(op.output)), _column(op) == _UNSIGNED
    if (known := splat(op.shift)) and known.value:
        shift = b(arith.constant(known.value, i8))
    if shift is None:
        return b(arith.MulI(resized(b, x, type, unsigned), resized(b, y, type, unsigned)))
    x, y = resized(b, x, i32, unsigned), resized(b, y, i32, unsigned)
    return resized(b, b(tosa.ApplyScale(x, y, shift, "SINGLE_ROUND", i32)), type)


def _negate(b: Builder, op: tosa.Negate, x: Value, *points: Value) -> Value:
    type = element(op.input1)
    if isinstance(type, FloatType):
        return b(arith.NegF(x))
    if type.sign:
        raise _undefined(op)
    wide = i64
    if points:
        offset = b(arith.AddI(resized(b, points[0], i64), resized(b, points[1], i64)))
    else:
        total = sum(int(attr.value) for point in op.operands[1:] if (attr := splat(point)))
        largest = 2 ** (type.width - 1) + abs(total)
        wide = IntegerType(next((width for width in (16, 32) if largest < 2 ** (width - 1)), 64))
        offset = b(arith.constant(total, wide))
    return saturate(b, b(arith.SubI(offset, resized(b, x, wide))), type)


def _clamp(b: Builder, op: tosa.Clamp, x: Value) -> Value:
    low = b(arith.constant(op.min_val.value, x.type))
    high = b(arith.constant(op.max_val.value, x.type))
    clamped = clamp(b, x, low, high, _column(op) == _UNSIGNED)
    if op.nan_mode == "PROPAGATE" or _column(op) != _FLOATS:
        return clamped
    return b(arith.Select(is_nan(b, x), low, clamped))


def _float_to_integer(b: Builder, x: Value, source: FloatType, goal: IntegerType) -> Value:
    """Saturates, by a way that depends on which of the integer's bounds the float can hold."""
    (low, high), type = integer_range(goal), signless(goal)
    convert = arith.FPToUI if goal.sign else arith.FPToSI
    rounded = b(math.RoundEven(x))
    if FloatAttr(source.format.largest, source).value < high and not goal.sign:
        converted = b(convert(rounded, type))
        ends = [b(arith.constant(end, source)) for end in (inf, -inf)]
        too_high, too_low = (b(arith.CmpF("ueq", rounded, end)) for end in ends)
        least, greatest = b(arith.constant(low, type)), b(arith.constant(high, type))
        return b(arith.Select(too_low, least, b(arith.Select(too_high, greatest, converted))))
    least = b(arith.constant(low, source))
    if high.bit_length() <= source.format.precision:
        return b(convert(clamp(b, rounded, least, b(arith.constant(high, source))), type))
    beyond, greatest = b(arith.constant(high + 1, source)), b(arith.constant(high, type))
    converted = b(convert(b(arith.MaximumF(rounded, least)), type))
    return b(arith.Select(b(arith.CmpF("uge", rounded, beyond)), greatest, converted))


def _cast(b: Builder, op: tosa.Cast, x: Value) -> Value:
    source, goal = element(op.input), element(op.output)
    if goal is i1 and source is not i1:
        zero = b(arith.constant(0, x.type))
        return b(arith.CmpF("une", x, zero) if isinstance(source, FloatType) else arith.CmpI("ne", x, zero))
    if isinstance(source, IntegerType):
        unsigned = source is i1 or source.sign == "u"
        if isinstance(goal, FloatType):
            return b((arith.UIToFP if unsigned else arith.SIToFP)(x, goal))
        return resized(b, x, signless(goal), unsigned)
    if isinstance(goal, IntegerType):
        return _float_to_integer(b, x, source, goal)
    is_sideways = source.width == goal.width and source is not goal
    return resized(b, resized(b, x, f32) if is_sideways else x, goal)


SCALARS: dict[type[Op], Callable[..., Value]] = {
    **dict.fromkeys(_DIRECT, _direct),
    **dict.fromkeys(_PREDICATES, _compare),
    tosa.Maximum: _extreme,
    tosa.Minimum: _extreme,
    tosa.Abs: _abs,
    tosa.BitwiseNot: _not,
    tosa.LogicalNot: _not,
    tosa.Reciprocal: _reciprocal,
    tosa.Sigmoid: _reciprocal,
    tosa.ArithmeticRightShift: _shift_right,
    tosa.Mul: _mul,
    tosa.Negate: _negate,
    tosa.Clamp: _clamp,
    tosa.Cast: _cast,
}
