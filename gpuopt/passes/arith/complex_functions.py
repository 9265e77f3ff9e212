"""The elementary functions of a complex number, in real arithmetic. Each keeps clear of needless overflow."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.dialects import arith, complex, math
from gpuopt.ir import ComplexType, Op, Value, i1
from gpuopt.passes.arith.complex_division import Parts, choose
from gpuopt.passes.arith.formulas import INFINITY, NAN, Formula

# (cos(y) - 1 + y^2 / 2) / y^4 as a polynomial in y^2, from its highest power down, for y up to pi / 4.
_COSINE_TAIL = (
    4.7377507964246204691685e-14,
    -1.1470284843425359765671e-11,
    2.0876754287081521758361e-9,
    -2.7557319214999787979814e-7,
    2.4801587301570552304991e-5,
    -1.3888888888888872993737e-3,
    4.1666666666666666609054e-2,
)
_QUARTER_PI_SQUARED = 0.61685


def parts_of(f: Formula, number: Value) -> Parts:
    return f.b(complex.Re(number)), f.b(complex.Im(number))


def joined(f: Formula, real: Value, imaginary: Value) -> Value:
    return f.b(complex.Create(real, imaginary, ComplexType(real.type)))


def _scaled(f: Formula, x: Value, y: Value) -> tuple[Value, Value, Value]:
    """The greater and the lesser of the parts' sizes, and `1 + (lesser / greater)^2`."""
    one, sizes, loose = f.number(1), (f.abs(x), f.abs(y)), f.meeting_nans
    greater, lesser = f(arith.MaximumF, *sizes), f(arith.MinimumF, *sizes)
    ratio = loose.div(lesser, greater)
    return greater, lesser, loose.add(loose.mul(ratio, ratio), one)


def _unless_nan(f: Formula, value: Value, otherwise: Value) -> Value:
    return f.select(f.meeting_nans.is_nan(value), otherwise, value)


def modulus(f: Formula, number: Value) -> Value:
    (greater, lesser, factor), loose = _scaled(f, *parts_of(f, number)), f.meeting_nans
    return _unless_nan(f, loose.mul(greater, loose(math.Sqrt, factor)), lesser)


def angle(f: Formula, number: Value) -> Value:
    x, y = parts_of(f, number)
    return f(math.Atan2, y, x)


def _trigonometric(f: Formula, number: Value) -> tuple[Value, Value, Value, Value]:
    """`e^y / 2`, `e^-y / 2`, `sin(x)` and `cos(x)`."""
    (x, y), half = parts_of(f, number), f.number(0.5)
    power = f(math.Exp, y)
    return f.mul(half, power), f.div(half, power), f(math.Sin, x), f(math.Cos, x)


def _cos(f: Formula, number: Value) -> Value:
    rising, falling, sine, cosine = _trigonometric(f, number)
    return joined(f, f.mul(f.add(falling, rising), cosine), f.mul(f.sub(falling, rising), sine))


def _sin(f: Formula, number: Value) -> Value:
    rising, falling, sine, cosine = _trigonometric(f, number)
    return joined(f, f.mul(f.add(rising, falling), sine), f.mul(f.sub(rising, falling), cosine))


def _exp(f: Formula, number: Value) -> Value:
    x, y = parts_of(f, number)
    zero, half, infinity = f.number(0), f.number(0.5), f.number(INFINITY)
    power, root = f(math.Exp, x), f(math.Exp, f.mul(x, half))
    cosine, sine = f(math.Cos, y), f(math.Sin, y)
    overflows, is_real = f.compare("oeq", power, infinity), f.strict.compare("oeq", y, zero)

    def times_power(factor: Value) -> Value:
        at_once = f.mul(power, factor)
        return f.select(overflows, f.mul(f.mul(root, factor), root), at_once)

    return joined(f, times_power(cosine), f.select(is_real, zero, times_power(sine)))


def _cos_minus_one(f: Formula, y: Value) -> Value:
    minus_half, minus_one = f.number(-0.5), f.number(-1)
    if_large = f.add(f(math.Cos, y), minus_one)
    square = f.mul(y, y)
    fourth, tail = f.mul(square, square), f.number(_COSINE_TAIL[0])
    for coefficient in _COSINE_TAIL[1:]:
        tail = f(math.Fma, tail, square, f.number(coefficient))
    if_small = f.strict.add(f.mul(fourth, tail), f.mul(minus_half, square))
    return f.select(f.compare("oge", square, f.number(_QUARTER_PI_SQUARED)), if_large, if_small)


def _expm1(f: Formula, number: Value) -> Value:
    (x, y), zero, one = parts_of(f, number), f.number(0), f.number(1)
    growth = f(math.ExpM1, x)
    power, sine, dip = f.add(growth, one), f(math.Sin, y), _cos_minus_one(f, y)
    real = f.add(f.mul(growth, f.add(dip, one)), dip)
    return joined(f, real, f.select(f.compare("oeq", y, zero), zero, f.mul(power, sine)))


def _log(f: Formula, number: Value) -> Value:
    return joined(f, f(math.Log, f(complex.Abs, number)), angle(f, number))


def _log1p(f: Formula, number: Value) -> Value:
    (x, y), half, one, loose = parts_of(f, number), f.number(0.5), f.number(1), f.meeting_nans
    shifted = f.add(x, one)
    sizes = f.abs(shifted), f.abs(y)
    greater, lesser = f(arith.MaximumF, *sizes), f(arith.MinimumF, *sizes)
    x_is_exact = f.compare("ogt", shifted, sizes[1])
    excess = f.select(x_is_exact, x, f.sub(greater, one))
    ratio, main = loose.div(lesser, greater), f(math.Log1p, excess)
    real = loose.add(loose.mul(half, loose(math.Log1p, loose.mul(ratio, ratio))), main)
    return joined(f, _unless_nan(f, real, lesser), f(math.Atan2, y, shifted))


def _is_finite_only(f: Formula) -> bool:
    return f.flags >= {"nnan", "ninf"}


def _sqrt(f: Formula, number: Value) -> Value:
    zero, half, (x, y), loose = f.number(0), f.number(0.5), parts_of(f, number), f.meeting_nans
    greater, lesser, factor = _scaled(f, x, y)
    quarter = f.number(0.25)
    length = _unless_nan(f, loose.mul(loose(math.Sqrt, greater), loose(math.PowF, factor, quarter)), lesser)
    turn = f.mul(f(math.Atan2, y, x), half)
    cosine, sine = f(math.Cos, turn), f(math.Sin, turn)
    is_real = f.compare("oeq", sine, zero)
    real, imaginary = f.mul(length, cosine), f.select(is_real, zero, f.mul(length, sine))
    if not _is_finite_only(f):
        infinity, minus_infinity, nan = f.number(INFINITY), f.number(-INFINITY), f.number(NAN)
        y_size = f.abs(y)
        y_is_infinite = f.compare("oeq", y_size, infinity)
        y_is_finite = f.compare("one", y_size, infinity)
        is_far_right = f.compare("oeq", x, infinity)
        is_far_left = f.compare("oeq", x, minus_infinity)
        real = f.select(f.both(is_far_left, y_is_finite), zero, real)
        real = f.select(f.either(y_is_infinite, is_far_right), infinity, real)
        signed_infinity = f.copysign(infinity, y)
        imaginary = f.select(f.strict.is_nan(length), nan, imaginary)
        imaginary = f.select(f.either(y_is_infinite, is_far_left), signed_infinity, imaginary)
    return joined(f, *choose(f, f.compare("oeq", length, zero), (zero, zero), (real, imaginary)))


def _rsqrt(f: Formula, number: Value) -> Value:
    zero = f.number(0)
    infinity = f.number(INFINITY)
    minus_half = f.number(-0.5)
    nan = f.number(NAN)
    (x, y), loose = parts_of(f, number), f.meeting_nans
    greater, lesser, factor = _scaled(f, x, y)
    inverse_factor, if_degenerate = loose(math.Rsqrt, factor), loose(math.Rsqrt, lesser)
    length = _unless_nan(f, loose.mul(loose(math.Rsqrt, greater), loose(math.Sqrt, inverse_factor)), if_degenerate)
    turn = f.mul(f(math.Atan2, y, x), minus_half)
    cosine, sine = f(math.Cos, turn), f(math.Sin, turn)
    found = f.mul(length, cosine), f.mul(length, sine)
    if not _is_finite_only(f):
        minus_one = f.number(-1)
        vanishing = f.copysign(zero, x), f.mul(minus_one, f.copysign(zero, y))
        x_size, y_size = f.abs(x), f.abs(y)
        y_is_infinite, x_is_nan = f.compare("oeq", y_size, infinity), f.is_nan(x)
        x_is_infinite = f.compare("oeq", x_size, infinity)
        found = choose(f, f.either(f.both(y_is_infinite, x_is_nan), x_is_infinite), vanishing, found)
    is_zero = f.both(f.compare("oeq", x, zero), f.compare("oeq", y, zero))
    return joined(f, *choose(f, is_zero, (infinity, nan), found))


def _sign(f: Formula, number: Value) -> Value:
    (x, y), zero = parts_of(f, number), f.number(0)
    is_zero = f.both(f.strict.compare("oeq", x, zero), f.strict.compare("oeq", y, zero))
    length = f(complex.Abs, number)
    return f.select(is_zero, number, joined(f, f.div(x, length), f.div(y, length)))


def _tanh_of_parts(f: Formula, x: Value, y: Value, minus_one: Value) -> Parts:
    infinity, four, twice = f.number(INFINITY), f.number(4), f.add(x, x)
    negated = f.mul(minus_one, twice)
    rising, falling = f(math.ExpM1, twice), f(math.ExpM1, negated)
    real_top, cosine = f.sub(rising, falling), f(math.Cos, y)
    wave = f.mul(f.mul(cosine, cosine), four)
    imaginary_top = f.mul(four, f.mul(cosine, f(math.Sin, y)))
    growth = f.add(rising, falling)
    bottom = f.add(growth, wave)
    real = f.select(f.compare("oeq", growth, infinity), f.copysign(minus_one, x), f.div(real_top, bottom))
    imaginary = f.div(imaginary_top, bottom)
    if _is_finite_only(f):
        return real, imaginary
    x_size, zero, nan = f.abs(x), f.number(0), f.number(NAN)
    x_is_infinite, is_real = f.compare("oeq", x_size, infinity), f.compare("oeq", y, zero)
    x_is_bounded = f.b(arith.XOrI(x_is_infinite, f.number(1, i1)))
    has_no_angle = f.is_nan(imaginary_top)
    is_undefined = f.both(has_no_angle, x_is_bounded)
    stays_real = f.either(is_real, f.both(x_is_infinite, has_no_angle))
    return f.select(is_undefined, nan, real), f.select(stays_real, zero, imaginary)


def _tanh(f: Formula, number: Value) -> Value:
    return joined(f, *_tanh_of_parts(f, *parts_of(f, number), f.number(-1)))


def _tan(f: Formula, number: Value) -> Value:
    """`-i tanh(iz)`."""
    (x, y), minus_one = parts_of(f, number), f.number(-1)
    real, imaginary = _tanh_of_parts(f, f.mul(y, minus_one), x, minus_one)
    return joined(f, imaginary, f.mul(real, minus_one))


def power(f: Formula, base: Value, exponent: Value) -> Value:
    (c, d), (a, b) = parts_of(f, exponent), parts_of(f, base)
    length = f(complex.Abs, base)
    grown, minus_d, turn = f(math.PowF, length, c), f(arith.NegF, d), f(math.Atan2, b, a)
    size, log_length = f.mul(grown, f(math.Exp, f.mul(minus_d, turn))), f(math.Log, length)
    phase = f.add(f.mul(c, turn), f.mul(d, log_length))
    cosine, sine = f(math.Cos, phase), f(math.Sin, phase)

    infinity, zero, one = f.number(INFINITY), f.number(0), f.number(1)
    unit = joined(f, one, zero)
    nothing = joined(f, zero, zero)
    unbounded = joined(f, infinity, zero)
    base_is_zero, d_is_zero, c_is_zero, b_is_zero = (f.compare("oeq", each, zero) for each in (length, d, c, b))
    c_is_not_negative = f.compare("ole", zero, c)
    parts = f.mul(size, cosine), f.mul(size, sine)
    of_zero, found = f.select(c_is_zero, unit, nothing), joined(f, *parts)
    found = f.select(f.both(f.both(base_is_zero, d_is_zero), c_is_not_negative), of_zero, found)
    found = f.select(f.both(c_is_zero, d_is_zero), unit, found)
    found = f.select(f.both(f.compare("oeq", a, one), b_is_zero), unit, found)
    base_is_infinite = f.both(f.compare("oeq", a, infinity), b_is_zero)
    for relation, limit in ("ogt", unbounded), ("olt", nothing):
        found = f.select(f.both(base_is_infinite, f.both(d_is_zero, f.compare(relation, c, zero))), limit, found)
    return found


def _conj(f: Formula, number: Value) -> Value:
    x, y = parts_of(f, number)
    return joined(f, x, f.strict(arith.NegF, y))


def _neg(f: Formula, number: Value) -> Value:
    return joined(f, *[f.strict(arith.NegF, part) for part in parts_of(f, number)])


FUNCTIONS: dict[type[Op], Callable[[Formula, Value], Value]] = {
    complex.Abs: modulus,
    complex.Angle: angle,
    complex.Conj: _conj,
    complex.Cos: _cos,
    complex.Exp: _exp,
    complex.Expm1: _expm1,
    complex.Log: _log,
    complex.Log1p: _log1p,
    complex.Neg: _neg,
    complex.Rsqrt: _rsqrt,
    complex.Sign: _sign,
    complex.Sin: _sin,
    complex.Sqrt: _sqrt,
    complex.Tan: _tan,
    complex.Tanh: _tanh,
}
