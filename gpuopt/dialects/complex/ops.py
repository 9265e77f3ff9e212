"""The complex dialect's ops."""

from __future__ import annotations

from gpuopt.dialects.arith.attributes import FASTMATH, FASTMATH_SYNTAX
from gpuopt.ir import (
    CONSTANT,
    ELEMENTWISE,
    PURE,
    SAME_SHAPE,
    SAME_TYPE,
    ArrayAttr,
    Attribute,
    ComplexType,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    Op,
    Result,
    Type,
    Value,
    i1,
    operand,
    prop,
    result,
)
from gpuopt.ir.constraints import FLOAT, SIGNLESS_INTEGER, Constraint, instance_of
from gpuopt.ir.properties import PropKind

_COMPLEX = Constraint(
    "complex type with floating-point elements",
    lambda type: isinstance(type, ComplexType) and isinstance(type.element, FloatType),
).among(ComplexType)


def part_type(type: Type) -> Type:
    """The type of the real and of the imaginary part."""
    assert isinstance(type, ComplexType), type
    return type.element


class Constant(Op, name="complex.constant", traits=PURE | CONSTANT):
    """A number, given as its real and imaginary parts."""

    value: ArrayAttr = prop(PropKind(ArrayAttr, "array attribute"))
    out: Result = result(instance_of(ComplexType, "complex-type").among(ComplexType), title="complex", hint="cst")
    syntax = "$value attr-dict `:` type($out)"

    def verify(self) -> None:
        parts, element = self.value.items, part_type(self.out.type)
        if len(parts) != 2:
            raise self.error("requires 'value' to be a complex constant, represented as array of two values")
        real, imaginary = parts
        if not isinstance(real, (FloatAttr, IntegerAttr)) or not isinstance(imaginary, (FloatAttr, IntegerAttr)):
            raise self.error("requires attribute's elements to be float or integer attributes")
        if not real.type is imaginary.type is element:
            raise self.error(
                f"requires attribute's element types ('{real.type}', '{imaginary.type}') "
                f"to match the element type of the op's return type ('{element}')"
            )


def is_constant_of(value: Attribute, type: Type) -> bool:
    """Whether a `complex.constant` of this type can hold `value`."""
    if not isinstance(value, ArrayAttr) or not isinstance(type, ComplexType) or len(value.items) != 2:
        return False
    return all(isinstance(part, (FloatAttr, IntegerAttr)) and part.type is type.element for part in value.items)


class Create(Op, name="complex.create", traits=PURE):
    """Joins a real and an imaginary part."""

    real: Value = operand(FLOAT, like="out", via=part_type, says="complex element type matches real operand type")
    imaginary: Value = operand(like="real", says="all of {real, imaginary} have same type")
    out: Result = result(_COMPLEX, title="complex")
    syntax = "$real `,` $imaginary attr-dict `:` type($out)"


class Bitcast(Op, name="complex.bitcast", traits=PURE):
    """The bits of a complex number as an integer or a float, or the other way round."""

    operand: Value = operand()
    out: Result = result()
    syntax = "$operand attr-dict `:` type($operand) `to` type($out)"

    def verify(self) -> None:
        source, target = self.operand.type, self.out.type
        if source is target:
            return
        for role, type in ("operand", source), ("result", target):
            if not isinstance(type, (IntegerType, FloatType, ComplexType)):
                raise self.error(f"{role} must be int/float/complex")
        if isinstance(source, ComplexType) == isinstance(target, ComplexType):
            raise self.error("requires that either input or output has a complex type")
        if _width(source) != _width(target):
            raise self.error("casting bitwidths do not match")


def _width(type: Type) -> int:
    return type.width if isinstance(type, (IntegerType, FloatType)) else 2 * _width(part_type(type))


class Unary(Op, traits=PURE | ELEMENTWISE):
    value: Value = operand(_COMPLEX, title="complex")
    out: Result = result(like="value")
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = f"$value {FASTMATH_SYNTAX} attr-dict `:` type($value)"


class _ToReal(Unary):
    out: Result = result(FLOAT, like="value", via=part_type, says="complex element type matches result type")


class Re(_ToReal, name="complex.re"):
    """The real part."""


class Im(_ToReal, name="complex.im"):
    """The imaginary part."""


class Abs(_ToReal, name="complex.abs"):
    """The distance from zero."""


class Angle(_ToReal, name="complex.angle"):
    """The angle to the positive real axis, from -pi to pi."""


class _Function(Unary, traits=SAME_TYPE):
    pass


class Conj(_Function, name="complex.conj"):
    """Flips the sign of the imaginary part."""


class Cos(_Function, name="complex.cos"):
    """Cosine."""


class Exp(_Function, name="complex.exp"):
    """`e ** z`."""


class Expm1(_Function, name="complex.expm1"):
    """`e ** z - 1`."""


class Log(_Function, name="complex.log"):
    """The natural logarithm whose imaginary part is from -pi to pi."""


class Log1p(_Function, name="complex.log1p"):
    """`log(1 + z)`."""


class Neg(_Function, name="complex.neg"):
    """Flips the signs of both parts."""


class Rsqrt(_Function, name="complex.rsqrt"):
    """`1 / sqrt(z)`."""


class Sign(_Function, name="complex.sign"):
    """`z / abs(z)`, or zero."""


class Sin(_Function, name="complex.sin"):
    """Sine."""


class Sqrt(_Function, name="complex.sqrt"):
    """The square root whose real part is not negative."""


class Tan(_Function, name="complex.tan"):
    """Tangent."""


class Tanh(_Function, name="complex.tanh"):
    """Hyperbolic tangent."""


class Binary(Op, traits=PURE | ELEMENTWISE | SAME_TYPE):
    lhs: Value = operand(_COMPLEX)
    rhs: Value = operand(like="lhs")
    out: Result = result(_COMPLEX, like="lhs")
    fastmath: frozenset[str] = prop(FASTMATH, default="none")
    syntax = f"$lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($out)"


class Add(Binary, name="complex.add"):
    """Addition."""


class Sub(Binary, name="complex.sub"):
    """Subtraction."""


class Mul(Binary, name="complex.mul"):
    """Multiplication."""


class Div(Binary, name="complex.div"):
    """Division."""


class Pow(Binary, name="complex.pow"):
    """`lhs ** rhs`."""


class Atan2(Binary, name="complex.atan2"):
    """`-i * log((rhs + i * lhs) / sqrt(lhs ** 2 + rhs ** 2))`."""


class Powi(Op, name="complex.powi", traits=PURE | ELEMENTWISE | SAME_SHAPE):
    """A number to the power of a signed integer."""

    lhs: Value = operand(_COMPLEX)
    rhs: Value = operand(SIGNLESS_INTEGER)
    out: Result = result(like="lhs")
    fastmath: frozenset[str] | None = prop(FASTMATH, optional=True)
    syntax = f"$lhs `,` $rhs {FASTMATH_SYNTAX} attr-dict `:` type($out) `,` type($rhs)"


class Comparison(Op, traits=PURE | ELEMENTWISE):
    lhs: Value = operand(_COMPLEX)
    rhs: Value = operand(like="lhs")
    out: Result = result(i1)
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"


class Equal(Comparison, name="complex.eq"):
    """Whether both parts are equal."""


class NotEqual(Comparison, name="complex.neq"):
    """Whether either part differs or is NaN."""
