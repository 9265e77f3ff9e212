"""The index dialect's ops."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.index.attributes import PREDICATE
from gpuopt.interfaces.speculation import ConditionallySpeculatable
from gpuopt.ir import COMMUTATIVE, CONSTANT, PURE, Op, Result, Value, i1, index, operand, prop, result
from gpuopt.ir.constraints import INTEGER
from gpuopt.ir.properties import BOOL, INDEX


class Constant(Op, name="index.constant", traits=PURE | CONSTANT):
    """A constant index."""

    value: int = prop(INDEX)
    out: Result = result(index)
    syntax = "attr-dict $value"

    def name_hints(self) -> Sequence[str | None]:
        return (f"idx{self.value}",)


class BoolConstant(Op, name="index.bool.constant", traits=PURE | CONSTANT):
    """True or false."""

    value: bool = prop(BOOL)
    out: Result = result(i1)
    syntax = "attr-dict $value"

    def name_hints(self) -> Sequence[str | None]:
        return ("true" if self.value else "false",)


class SizeOf(Op, name="index.sizeof", traits=PURE):
    """The width of `index` in bits."""

    out: Result = result(index)
    syntax = "attr-dict"


class Binary(Op, traits=PURE):
    lhs: Value = operand(index)
    rhs: Value = operand(index)
    out: Result = result(index)
    syntax = "$lhs `,` $rhs attr-dict"


class Dividing(Binary, ConditionallySpeculatable):
    """It may trap. mlir-opt never speculates one, whatever its divisor."""


class Add(Binary, name="index.add", traits=COMMUTATIVE):
    """Addition."""


class Sub(Binary, name="index.sub"):
    """Subtraction."""


class Mul(Binary, name="index.mul", traits=COMMUTATIVE):
    """Multiplication."""


class DivS(Dividing, name="index.divs"):
    """Signed division, rounding towards zero."""


class DivU(Dividing, name="index.divu"):
    """Unsigned division, rounding down."""


class CeilDivS(Dividing, name="index.ceildivs"):
    """Signed division, rounding up."""


class CeilDivU(Dividing, name="index.ceildivu"):
    """Unsigned division, rounding up."""


class FloorDivS(Dividing, name="index.floordivs"):
    """Signed division, rounding down."""


class RemS(Dividing, name="index.rems"):
    """Signed remainder, with the sign of `lhs`."""


class RemU(Dividing, name="index.remu"):
    """Unsigned remainder."""


class MaxS(Binary, name="index.maxs", traits=COMMUTATIVE):
    """Signed maximum."""


class MaxU(Binary, name="index.maxu", traits=COMMUTATIVE):
    """Unsigned maximum."""


class MinS(Binary, name="index.mins", traits=COMMUTATIVE):
    """Signed minimum."""


class MinU(Binary, name="index.minu", traits=COMMUTATIVE):
    """Unsigned minimum."""


class Shl(Binary, name="index.shl"):
    """Shift to the left."""


class ShrS(Binary, name="index.shrs"):
    """Shift to the right, filling with the sign."""


class ShrU(Binary, name="index.shru"):
    """Shift to the right, filling with zeros."""


class And(Binary, name="index.and", traits=COMMUTATIVE):
    """Bitwise and."""


class Or(Binary, name="index.or", traits=COMMUTATIVE):
    """Bitwise or."""


class XOr(Binary, name="index.xor", traits=COMMUTATIVE):
    """Bitwise exclusive or."""


class Cmp(Op, name="index.cmp", traits=PURE):
    """Compares indices, as signed for an `s` predicate and as unsigned for a `u` one."""

    pred: str = prop(PREDICATE)
    lhs: Value = operand(index)
    rhs: Value = operand(index)
    out: Result = result(i1)
    syntax = "`` $pred `(` $lhs `,` $rhs `)` attr-dict"


class Cast(Op, traits=PURE):
    input: Value = operand(INTEGER | index)
    out: Result = result(INTEGER | index)
    syntax = "$input attr-dict `:` type($input) `to` type($out)"

    def verify(self) -> None:
        source, target = self.input.type, self.out.type
        if (source is index) == (target is index):
            raise self.error(f"operand type '{source}' and result type '{target}' are cast incompatible")


class CastS(Cast, name="index.casts"):
    """To or from `index`, widening with the sign."""


class CastU(Cast, name="index.castu"):
    """To or from `index`, widening with zeros."""
