"""The intrinsics that only front ends for C and its kin emit: annotations, strict conversions, and a few more."""

from __future__ import annotations

from gpuopt.dialects.llvm.attributes.aliasing import AliasScopeAttr
from gpuopt.dialects.llvm.ops.math_intrinsics import EXCEPTION_BEHAVIOR, ConstrainedRounding
from gpuopt.dialects.llvm.types import INTS, POINTER, POINTERS, VALUE
from gpuopt.interfaces.property_dict import PropertyDict
from gpuopt.ir import PURE, Op, Result, Value, i8, i32, operand, prop, result
from gpuopt.ir.constraints import SIGNLESS_INTEGER
from gpuopt.ir.properties import F64, Number, PropKind

_SAME_STRINGS = "all of {annotation, fileName, attr} have same type"
_SAME_NUMBERS = "all of {val, expected, res} have same type"


class Annotation(Op, name="llvm.intr.annotation"):
    """An integer, marked with a string for tools to find."""

    val: Value = operand(SIGNLESS_INTEGER)
    annotation: Value = operand(POINTER)
    file_name: Value = operand(like="annotation", says="all of {annotation, fileName} have same type")
    line: Value = operand(i32)
    out: Result = result(like="val", says="all of {res, integer} have same type")


class VarAnnotation(Op, name="llvm.intr.var.annotation"):
    """Marks a variable with a string."""

    val: Value = operand(POINTER)
    annotation: Value = operand(POINTER)
    file_name: Value = operand(like="annotation", says=_SAME_STRINGS)
    line: Value = operand(i32)
    arguments: Value = operand(like="annotation", says=_SAME_STRINGS)


class PtrAnnotation(VarAnnotation, name="llvm.intr.ptr.annotation"):
    """A pointer, marked with a string."""

    out: Result = result(like="val", says="all of {res, ptr} have same type")


class ExpectWithProbability(Op, name="llvm.intr.expect.with.probability", traits=PURE):
    """`val`, which is as likely as `prob` to be `expected`."""

    val: Value = operand(SIGNLESS_INTEGER)
    expected: Value = operand(like="val", says=_SAME_NUMBERS)
    prob: float = prop(F64)
    out: Result = result(like="val", says=_SAME_NUMBERS)
    syntax = "$val `,` $expected `,` $prob attr-dict `:` type($val)"


class NoAliasScopeDecl(Op, name="llvm.intr.experimental.noalias.scope.decl"):
    """The scope begins here, so a pass that copies this op must give the copy a scope of its own."""

    scope: AliasScopeAttr = prop(PropKind(AliasScopeAttr, "LLVM dialect alias scope"))
    syntax = "$scope attr-dict"


class PtrMask(Op, name="llvm.intr.ptrmask", traits=PURE):
    """The pointer with only the bits of the mask."""

    ptr: Value = operand(POINTERS)
    mask: Value = operand(INTS)
    out: Result = result(like="ptr", says="all of {ptr, res} have same type")
    syntax = "$ptr `,` $mask attr-dict `:` functional-type(operands, results)"


class ThreadlocalAddress(Op, name="llvm.intr.threadlocal.address", traits=PURE):
    """The address of this thread's copy of a global."""

    variable: Value = operand(POINTER)
    out: Result = result(VALUE)


class UBSanTrap(PropertyDict, name="llvm.intr.ubsantrap"):
    """Traps, and says which of the sanitizer's checks failed."""

    failure_kind: int = prop(Number(i8), "failureKind")
    syntax = "prop-dict attr-dict"


class ConstrainedFPExt(Op, name="llvm.intr.experimental.constrained.fpext", traits=PURE):
    """Widens a float, and keeps to the given handling of exceptions."""

    arg: Value = operand(VALUE)
    exception_behavior: str = prop(EXCEPTION_BEHAVIOR, "fpExceptionBehavior")
    out: Result = result(VALUE)
    syntax = "$arg $exception_behavior attr-dict `:` type($arg) `to` type($out)"


# fmt: off
class ConstrainedSIToFP(ConstrainedRounding, name="llvm.intr.experimental.constrained.sitofp"): ...
class ConstrainedUIToFP(ConstrainedRounding, name="llvm.intr.experimental.constrained.uitofp"): ...
# fmt: on
