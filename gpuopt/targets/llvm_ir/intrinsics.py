"""The rules for the ops that are calls of LLVM's own intrinsics."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.ops import coroutine_intrinsics as coroutines, front_end_intrinsics as front_end
from gpuopt.dialects.llvm.ops.exceptions import EhTypeidFor
from gpuopt.dialects.llvm.ops.predicated_intrinsics import Predicated
from gpuopt.ir import Decline, FloatAttr, IntegerAttr, Op, Rules
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.instructions import bundles_of, flags_of
from gpuopt.targets.llvm_ir.metadata import node_of
from gpuopt.targets.llvm_ir.operands import Operand, constant_of, poison
from gpuopt.targets.llvm_ir.spelling import mangled

rules = Rules()
rules.add(llvm.SSACopy, lambda op, w: w[op.arg])
rules.add(llvm.Assume, lambda op, w: w.call("llvm.assume", [w[op.cond]], suffix=bundles_of(op, w)))

_RENAMED = {"vastart": "va_start", "vaend": "va_end", "vacopy": "va_copy"}


def _name(op: Op) -> str:
    name = op.name.removeprefix("llvm.intr.")
    return "llvm." + _RENAMED.get(name, name)


def _immediate(op: Op, key: str) -> Operand:
    attr = op.get_attr(key)
    assert isinstance(attr, (IntegerAttr, FloatAttr))
    return constant_of(attr, attr.type)


def _family(*kinds: type[Op], overloads: Sequence[Literal["out"] | int] = (), then: Sequence[str] = ()) -> None:
    """Add the rule for ops whose intrinsic takes their operands, and `then` the properties with these keys.

    Its name ends in the types of `overloads`: the result, and the arguments at these positions.
    """

    @rules.on(*kinds)
    def call(op: Op, w: BodyWriter) -> Operand:
        args = w.all(op.operands) + [_immediate(op, key) for key in then]
        types = [op.result.type if each == "out" else args[each].type for each in overloads]
        return w.intrinsic(_name(op), types, args, flags_of(op))


# Numbers.
_family(llvm.FloatUnaryIntrinsic, llvm.FloatBinaryIntrinsic, llvm.FloatTernaryIntrinsic, overloads=["out"])
_family(llvm.IntUnaryIntrinsic, llvm.IntBinaryIntrinsic, llvm.FunnelShift, overloads=["out"])
_family(llvm.Sincos, llvm.WithOverflow, overloads=[0])
_family(llvm.Rounding, llvm.ThreeWayComparison, overloads=["out", 0])
_family(llvm.Scaling, overloads=["out", 1])
_family(llvm.IsFPClass, overloads=[0], then=["bit"])
_family(llvm.Abs, overloads=["out"], then=["is_int_min_poison"])
_family(llvm.CountZeros, overloads=["out"], then=["is_zero_poison"])
# Vectors and matrices.
_family(llvm.VScale, llvm.StepVector, llvm.VectorInterleave2, llvm.MaskedExpandLoad, overloads=["out"])
_family(llvm.IntReduction, llvm.FloatReduction, llvm.VectorDeinterleave2, llvm.MaskedCompressStore, overloads=[0])
_family(llvm.OrderedReduction, llvm.PredicatedIntReduction, overloads=[1])
_family(llvm.GetActiveLaneMask, overloads=["out", 0])
_family(llvm.VectorExtract, overloads=["out", 0], then=["pos"])
_family(llvm.VectorInsert, overloads=["out", 1], then=["pos"])
_family(llvm.MatrixMultiply, overloads=["out", 0, 1], then=["lhs_rows", "lhs_columns", "rhs_columns"])
_family(llvm.MatrixTranspose, overloads=["out"], then=["rows", "columns"])
_family(llvm.MatrixColumnMajorLoad, overloads=["out", 1], then=["isVolatile", "rows", "columns"])
_family(llvm.MatrixColumnMajorStore, overloads=[0, 2], then=["isVolatile", "rows", "columns"])
# Memory. Of two rules for an op, the earlier one counts.
_family(llvm.Memset, overloads=[0, 2], then=["isVolatile"])
_family(llvm.MemsetInline, overloads=[0, 2], then=["len", "isVolatile"])
_family(llvm.MemcpyInline, overloads=[0, 1, 2], then=["len", "isVolatile"])
_family(llvm.BlockWrite, overloads=[0, 1, 2], then=["isVolatile"])
_family(llvm.Prefetch, overloads=[0], then=["rw", "hint", "cache"])
_family(llvm.StackSave, overloads=["out"])
_family(llvm.OnPointer, llvm.VaCopy, front_end.ThreadlocalAddress, overloads=[0])
_family(front_end.PtrMask, overloads=[0, 1])
# Advice and control.
_family(llvm.Expect, overloads=["out"])
_family(front_end.ExpectWithProbability, overloads=[0], then=["prob"])
_family(llvm.IsConstant, EhTypeidFor, overloads=[0])
_family(front_end.Annotation, front_end.VarAnnotation, overloads=[0, 1])
_family(llvm.Trap, llvm.DebugTrap)
_family(front_end.UBSanTrap, then=["failureKind"])
_family(coroutines.CoroId, coroutines.CoroBegin, coroutines.CoroFree, coroutines.CoroPromise)
_family(coroutines.CoroSave, coroutines.CoroSuspend, coroutines.CoroResume)
_family(coroutines.FrameMeasure, overloads=["out"])


@rules.on(llvm.FractionExp, benefit=2)
def split_float(op: llvm.FractionExp, w: BodyWriter) -> Operand:
    members = op.out.type.members if isinstance(op.out.type, llvm.StructType) else ()
    return w.intrinsic(_name(op), members, [w[op.val]], flags_of(op))


@rules.on(llvm.InvariantStart)
def invariant_start(op: llvm.InvariantStart, w: BodyWriter) -> Operand:
    return w.intrinsic(_name(op), [op.ptr.type], [_immediate(op, "size"), w[op.ptr]])


@rules.on(llvm.InvariantEnd)
def invariant_end(op: llvm.InvariantEnd, w: BodyWriter) -> Operand:
    return w.intrinsic(_name(op), [op.ptr.type], [w[op.start], _immediate(op, "size"), w[op.ptr]])


@rules.on(llvm.CallIntrinsic)
def call_by_name(op: llvm.CallIntrinsic, w: BodyWriter) -> Operand:
    return w.call(op.intrin, w.all(op.args), op.out.type if op.out else llvm.void, flags_of(op), bundles_of(op, w))


def _aligned(address: Operand, alignment: int) -> Operand:
    return Operand(address.type, f"align {alignment} {address.text}") if alignment else address


@rules.on(llvm.MaskedLoad, llvm.MaskedGather, llvm.MaskedStore, llvm.MaskedScatter)
def masked_access(
    op: llvm.MaskedLoad | llvm.MaskedGather | llvm.MaskedStore | llvm.MaskedScatter, w: BodyWriter
) -> Operand:
    if op.results:
        data = op.result.type
        address, mask, *given = w.all(op.operands)
        passed_through = given[0] if given else poison(data)
        args = [_aligned(address, op.alignment), mask, passed_through]
    else:
        value, address, mask = w.all(op.operands)
        data = value.type
        args = [value, _aligned(address, op.alignment), mask]
    return w.intrinsic(_name(op), [data, address.type], args)


@rules.on(llvm.ConstrainedRounding, front_end.ConstrainedFPExt)
def constrained_conversion(op: llvm.ConstrainedRounding | front_end.ConstrainedFPExt, w: BodyWriter) -> Operand:
    modes = [f'!"round.{op.roundingmode}"'] if isinstance(op, llvm.ConstrainedRounding) else []
    modes.append(f'!"fpexcept.{op.exception_behavior}"')
    args = [w[op.arg], *[Operand(llvm.MetadataType(), mode) for mode in modes]]
    name = f"{_name(op)}.{mangled(op.out.type)}.{mangled(op.arg.type)}"
    return w.call(name, args, op.out.type, suffix="strictfp")


@rules.on(front_end.NoAliasScopeDecl)
def scope_declaration(op: front_end.NoAliasScopeDecl, w: BodyWriter) -> Operand:
    scopes = w.module.metadata(node_of(op.scope, w.module))
    return w.intrinsic(_name(op), (), [Operand(llvm.MetadataType(), scopes)])


@rules.on(coroutines.CoroEnd)
def coroutine_end(op: coroutines.CoroEnd, w: BodyWriter) -> Operand:
    if op.out.is_used:
        raise Decline("its result is used, and LLVM's intrinsic has none")
    return w.call(_name(op), w.all(op.operands))


@rules.on(Predicated)
def predicated(op: Predicated, w: BodyWriter) -> Operand:
    """A conversion or an access is overloaded on all that it takes and gives, but for the mask and the length."""
    is_mixed = any(field in op.declaration.fields for field in ("src", "ptr"))
    overloads = op.result_types + op.operand_types[:-2] if is_mixed else op.result_types
    return w.intrinsic(_name(op), overloads, w.all(op.operands))
