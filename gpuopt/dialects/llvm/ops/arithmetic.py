"""Arithmetic, comparisons and casts."""

from __future__ import annotations

from typing import Any

from gpuopt.dialects.llvm.attributes.enums import FASTMATH, FCMP_PREDICATE, ICMP_PREDICATE, OVERFLOW
from gpuopt.dialects.llvm.attributes.facts import DEREFERENCEABLE, DereferenceableAttr
from gpuopt.dialects.llvm.types import (
    BOOLS,
    FLOATS,
    INTS,
    NON_AGGREGATE,
    POINTERS,
    VALUE,
    PointerType,
    bools_like,
    is_compatible,
    primitive_bits,
    scalar_of,
)
from gpuopt.interfaces.memory import ExposesAddress, SelectLike, ViewLike
from gpuopt.interfaces.speculation import Division, SignedDivision
from gpuopt.ir import (
    COMMUTATIVE,
    PURE,
    SAME_OPERAND_TYPES,
    SAME_TYPE,
    Directive,
    Op,
    Parser,
    Result,
    Type,
    Value,
    VectorType,
    operand,
    prop,
    result,
)
from gpuopt.ir.properties import FLAG

_BINARY = "$lhs `,` $rhs attr-dict `:` type($out)"
_CAST = "attr-dict `:` type($arg) `to` type($out)"


def fastmath() -> Any:
    return prop(FASTMATH, "fastmathFlags", default="none")


def _overflow() -> Any:
    return prop(OVERFLOW, "overflowFlags", default="none")


class IntBinary(Op, traits=PURE | SAME_TYPE):
    """Combines two integers, or two vectors of them element by element."""

    lhs: Value = operand(INTS)
    rhs: Value = operand(like="lhs")
    out: Result = result(like="lhs")
    syntax = _BINARY


class Overflowing(IntBinary):
    """Integer arithmetic that wraps, unless a flag makes overflow poison."""

    overflow_flags: frozenset[str] = _overflow()
    syntax = "$lhs `,` $rhs ($overflow_flags^)? attr-dict `:` type($out)"


class Exact(IntBinary):
    """A division or a right shift. With `exact`, a remainder makes the result poison."""

    is_exact: bool = prop(FLAG, "isExact")
    syntax = "(`exact` $is_exact^)? " + _BINARY


class Remainder(IntBinary, Division):
    """What an integer division leaves; `srem` has the sign of the dividend."""

    moves_if_reached = True


class Or(IntBinary, name="llvm.or"):
    """The bits that either operand has. With `disjoint`, a bit in both makes the result poison."""

    is_disjoint: bool = prop(FLAG, "isDisjoint")
    syntax = "(`disjoint` $is_disjoint^)? " + _BINARY


class FloatBinary(Op, traits=PURE | SAME_TYPE):
    """Arithmetic on two floats, or on two vectors of them element by element."""

    lhs: Value = operand(FLOATS)
    rhs: Value = operand(like="lhs")
    out: Result = result(like="lhs")
    fastmath_flags: frozenset[str] = fastmath()
    syntax = _BINARY


# fmt: off
class Add(Overflowing, name="llvm.add", traits=COMMUTATIVE): ...
class Sub(Overflowing, name="llvm.sub"): ...
class Mul(Overflowing, name="llvm.mul", traits=COMMUTATIVE): ...
class Shl(Overflowing, name="llvm.shl"): ...
class UDiv(Exact, Division, name="llvm.udiv"): ...
class SDiv(Exact, SignedDivision, name="llvm.sdiv"): ...
class LShr(Exact, name="llvm.lshr"): ...
class AShr(Exact, name="llvm.ashr"): ...
class URem(Remainder, name="llvm.urem"): ...
class SRem(Remainder, SignedDivision, name="llvm.srem"): ...
class And(IntBinary, name="llvm.and"): ...
class XOr(IntBinary, name="llvm.xor"): ...
class FAdd(FloatBinary, name="llvm.fadd"): ...
class FSub(FloatBinary, name="llvm.fsub"): ...
class FMul(FloatBinary, name="llvm.fmul"): ...
class FDiv(FloatBinary, name="llvm.fdiv"): ...
class FRem(FloatBinary, name="llvm.frem"): ...
# fmt: on


class FNeg(Op, name="llvm.fneg", traits=PURE | SAME_TYPE):
    """Flips the sign of a float."""

    arg: Value = operand(FLOATS)
    out: Result = result(like="arg")
    fastmath_flags: frozenset[str] = fastmath()
    syntax = "$arg attr-dict `:` type($out)"


def _read_compared_type(p: Parser) -> tuple[Type, Type]:
    """It and the result's. Any other fault of the type is left for the verifier."""
    start, type = p.pos, p.type()
    if not is_compatible(type):
        raise p.error("expected LLVM dialect-compatible type", start)
    return type, bools_like(type)


_COMPARED_TYPE = Directive(_read_compared_type, lambda p, op, type, out: p.write(type.text))


class Comparison(Op, traits=PURE | SAME_OPERAND_TYPES):
    """Compares two integers or pointers."""

    predicate: str = prop(ICMP_PREDICATE)
    lhs: Value = operand(INTS | POINTERS)
    rhs: Value = operand(like="lhs")
    out: Result = result(
        BOOLS, like="lhs", via=bools_like, says="result type has i1 element type and same shape as operands"
    )
    syntax = f"$predicate $lhs `,` $rhs attr-dict `:` {_COMPARED_TYPE}(type($lhs), type($out))"


class ICmp(Comparison, name="llvm.icmp"): ...


class FCmp(Comparison, name="llvm.fcmp"):
    """Compares two floats."""

    predicate: str = prop(FCMP_PREDICATE)
    lhs: Value = operand(FLOATS)
    fastmath_flags: frozenset[str] = fastmath()


class Select(SelectLike, name="llvm.select", traits=PURE):
    """One of two values, as a condition says."""

    condition: Value = operand(BOOLS)
    true_value: Value = operand(VALUE)
    false_value: Value = operand(like="true_value", says="all of {trueValue, falseValue, res} have same type")
    out: Result = result(like="true_value", says="all of {trueValue, falseValue, res} have same type")
    fastmath_flags: frozenset[str] = fastmath()
    syntax = "$condition `,` $true_value `,` $false_value attr-dict `:` type($condition) `,` type($out)"


class Freeze(Op, name="llvm.freeze", traits=PURE | SAME_TYPE):
    """Its operand; or some fixed value, if that is poison or undefined."""

    val: Value = operand(VALUE)
    out: Result = result(like="val")
    syntax = "$val attr-dict `:` type($val)"


class Cast(Op, traits=PURE):
    """Converts a value to another type: between integers, unless a subclass says otherwise."""

    arg: Value = operand(INTS)
    out: Result = result(INTS)
    syntax = "$arg " + _CAST


class SExt(Cast, name="llvm.sext"):
    """Widens an integer with copies of its sign."""

    def verify(self) -> None:
        _verify_extension(self)


class ZExt(Cast, name="llvm.zext"):
    """Widens an integer with zeros."""

    non_neg: bool = prop(FLAG, "nonNeg")
    syntax = "(`nneg` $non_neg^)? $arg " + _CAST

    def verify(self) -> None:
        _verify_extension(self)


def _verify_extension(op: Cast) -> None:
    source, target = op.arg.type, op.out.type
    if isinstance(source, VectorType):
        if not isinstance(target, VectorType):
            raise op.plain_error("input type is a vector but output type is an integer")
        if (source.shape, source.scalable) != (target.shape, target.scalable):
            raise op.plain_error("input and output vectors are of incompatible shape")
    elif isinstance(target, VectorType):
        raise op.plain_error("input type is an integer but output type is a vector")
    if primitive_bits(target) <= primitive_bits(source):
        raise op.plain_error(
            "integer width of the output type is smaller or equal to the integer width of the input type"
        )


class Trunc(Cast, name="llvm.trunc"):
    """The low bits of an integer."""

    overflow_flags: frozenset[str] = _overflow()
    syntax = "$arg ($overflow_flags^)? " + _CAST


class SIToFP(Cast, name="llvm.sitofp"):
    """The float that is nearest to a signed integer."""

    out: Result = result(FLOATS)


class UIToFP(Cast, name="llvm.uitofp"):
    """The float that is nearest to an unsigned integer."""

    out: Result = result(FLOATS)
    non_neg: bool = prop(FLAG, "nonNeg")
    syntax = ZExt.syntax


class FPToSI(Cast, name="llvm.fptosi"):
    """A float as a signed integer, rounded toward zero."""

    arg: Value = operand(FLOATS)


class FPToUI(Cast, name="llvm.fptoui"):
    """A float as an unsigned integer, rounded toward zero."""

    arg: Value = operand(FLOATS)


class FloatCast(Cast):
    """To a wider or a narrower float type."""

    arg: Value = operand(FLOATS)
    out: Result = result(FLOATS)


class FPExt(FloatCast, name="llvm.fpext"): ...


class FPTrunc(FloatCast, name="llvm.fptrunc"): ...


class PtrToInt(Cast, ExposesAddress, name="llvm.ptrtoint"):
    """The address in a pointer."""

    arg: Value = operand(POINTERS)


class IntToPtr(Cast, name="llvm.inttoptr"):
    """The pointer to an address."""

    out: Result = result(POINTERS)
    dereferenceable: DereferenceableAttr | None = prop(DEREFERENCEABLE, optional=True)
    syntax = "$arg (`dereferenceable` `` $dereferenceable^)? " + _CAST


class AddrSpaceCast(Cast, ViewLike, name="llvm.addrspacecast"):
    """The same place, as a pointer into another address space."""

    arg: Value = operand(POINTERS)
    out: Result = result(POINTERS)


class Bitcast(Cast, name="llvm.bitcast"):
    """The same bits, as another type."""

    arg: Value = operand(NON_AGGREGATE)
    out: Result = result(NON_AGGREGATE)

    def verify(self) -> None:
        source, target = scalar_of(self.arg.type), scalar_of(self.out.type)
        if isinstance(source, PointerType) != isinstance(target, PointerType):
            raise self.error("can only cast pointers from and to pointers")
        if not isinstance(source, PointerType):
            return
        from_vector, to_vector = source is not self.arg.type, target is not self.out.type
        if from_vector != to_vector:
            ends = "vector of pointers to pointer" if from_vector else "pointer to vector of pointers"
            raise self.error(f"cannot cast {ends}")
        if source is not target:
            raise self.error("cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead")
