"""Rewrites complex arithmetic as arithmetic on real and imaginary parts."""

from __future__ import annotations

from functools import partial

from gpuopt.dialects import arith, complex
from gpuopt.ir import Builder, ComplexType, IntegerType, Op, Rules, Type, Value
from gpuopt.ir.builtin.types import element_width
from gpuopt.passes.arith.complex_division import ComplexRange, division_for
from gpuopt.passes.arith.complex_functions import FUNCTIONS, joined, parts_of, power
from gpuopt.passes.arith.formulas import Formula
from gpuopt.rewrite.conversion import Target, convert

_rules = Rules()
_TARGET = Target(legal=("arith", "math", "complex.create", "complex.re", "complex.im"))


def convert_complex_to_standard(root: Op, *, complex_range: ComplexRange = "improved") -> None:
    """Rewrite complex ops as arith and math ops on their parts.

        %0 = complex.conj %z : complex<f32>

    becomes

        %re = complex.re %z : complex<f32>
        %im = complex.im %z : complex<f32>
        %1 = arith.negf %im : f32
        %0 = complex.create %re, %1 : complex<f32>

    complex-range: `improved` divides without needless overflow, and knows infinities; the others use the plain formula.
    """
    convert(root, _with_division(complex_range), _TARGET)


def split_into_parts(root: Op) -> None:
    """Leave only the complex ops that make a number or take one apart."""
    rules = _with_division("improved")
    rules.add(complex.Bitcast, _bitcast)
    convert(root, rules, _TARGET)


def _with_division(complex_range: ComplexRange) -> Rules:
    division = Rules()
    division.add(complex.Div, partial(_divide, complex_range))
    return _rules + division


def _formula(op: Op, b: Builder) -> Formula:
    return Formula(b, complex.part_type(op.operands[0].type), getattr(op, "fastmath", None))


@_rules.on(*FUNCTIONS)
def function(op: complex.Unary, new: complex.Unary, rw: Builder) -> Value:
    return FUNCTIONS[type(op)](_formula(op, rw), new.value)


@_rules.on(complex.Add, complex.Sub)
def part_by_part(op: complex.Binary, new: complex.Binary, rw: Builder) -> Value:
    f, kind = _formula(op, rw), arith.AddF if isinstance(op, complex.Add) else arith.SubF
    return joined(f, *[f(kind, rw(part(new.lhs)), rw(part(new.rhs))) for part in (complex.Re, complex.Im)])


@_rules.on(complex.Mul)
def multiply(op: complex.Mul, new: complex.Mul, rw: Builder) -> Value:
    f = _formula(op, rw)
    (a, b), (c, d) = parts_of(f, new.lhs), parts_of(f, new.rhs)
    return joined(f, f.sub(f.mul(a, c), f.mul(b, d)), f.add(f.mul(b, c), f.mul(a, d)))


def _divide(complex_range: ComplexRange, op: complex.Div, new: complex.Div, rw: Builder) -> Value:
    f = _formula(op, rw)
    return joined(f, *division_for(complex_range)(f, parts_of(f, new.lhs), parts_of(f, new.rhs)))


@_rules.on(complex.Comparison)
def compare(op: complex.Comparison, new: complex.Comparison, rw: Builder) -> Value:
    f = _formula(op, rw)
    (a, b), (c, d) = parts_of(f, new.lhs), parts_of(f, new.rhs)
    predicate, join = ("oeq", f.both) if isinstance(op, complex.Equal) else ("une", f.either)
    return join(f.compare(predicate, a, c), f.compare(predicate, b, d))


@_rules.on(complex.Pow)
def complex_power(op: complex.Pow, new: complex.Pow, rw: Builder) -> Value:
    return power(_formula(op, rw), new.lhs, new.rhs)


@_rules.on(complex.Powi)
def integer_power(op: complex.Powi, new: complex.Powi, rw: Builder) -> Value:
    f = _formula(op, rw)
    return f(complex.Pow, new.lhs, joined(f, rw(arith.SIToFP(new.rhs, f.type)), f.number(0)))


@_rules.on(complex.Atan2)
def atan2(op: complex.Atan2, new: complex.Atan2, rw: Builder) -> Value:
    f, y, x = _formula(op, rw), new.lhs, new.rhs
    length = f(complex.Sqrt, f(complex.Add, f(complex.Mul, x, x), f(complex.Mul, y, y)))
    zero = f.number(0)
    point = f(complex.Add, x, f(complex.Mul, joined(f, zero, f.number(1)), y))
    logarithm = f(complex.Log, f(complex.Div, point, length))
    return f(complex.Mul, joined(f, zero, f.number(-1)), logarithm)


def _bitcast(op: complex.Bitcast, new: complex.Bitcast, rw: Builder) -> Value:
    """The real part is the low half."""

    def as_type(value: Value, type: Type) -> Value:
        return value if value.type is type else rw(arith.Bitcast(value, type))

    source, target = op.operand.type, op.out.type
    part = complex.part_type(source if isinstance(source, ComplexType) else target)
    half, whole = IntegerType(element_width(part)), IntegerType(2 * element_width(part))
    f, shift = Formula(rw, part), rw(arith.constant(half.width, whole))
    if isinstance(source, ComplexType):
        low, high = (rw(arith.ExtUI(as_type(each, half), whole)) for each in parts_of(f, new.operand))
        return as_type(rw(arith.OrI(low, rw(arith.ShLI(high, shift)))), target)
    bits = as_type(new.operand, whole)
    return joined(f, *[as_type(rw(arith.TruncI(each, half)), part) for each in (bits, rw(arith.ShRUI(bits, shift)))])
