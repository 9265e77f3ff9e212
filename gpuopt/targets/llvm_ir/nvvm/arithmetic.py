"""The intrinsics for the quick reciprocal, products of packed integers, and permutations of bytes."""

from __future__ import annotations

from gpuopt.dialects.nvvm.ops import arithmetic
from gpuopt.ir import i32
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.nvvm.calls import call, dotted, flag, own_name, plain_calls
from gpuopt.targets.llvm_ir.operands import Operand

rules = plain_calls(
    {
        arithmetic.RcpApproxFtzF32: own_name,
        arithmetic.Permute: lambda op: dotted("prmt", op.mode != "default" and op.mode),
    }
)


@rules.on(arithmetic.DotAccumulate4Way)
def dot(op: arithmetic.DotAccumulate4Way, w: BodyWriter) -> Operand:
    half = flag(op.b_hi) if isinstance(op, arithmetic.DotAccumulate2Way) else None
    words = [w.cast("bitcast", w[each], i32) for each in (op.a, op.b)]
    return call(w, f"idp{2 if half else 4}a.{op.a_type[0]}.{op.b_type[0]}", *words, half, op.c)
