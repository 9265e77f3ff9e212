"""A quicker division of `f16` for NVIDIA's GPUs."""

from __future__ import annotations

from gpuopt.dialects import llvm, nvvm
from gpuopt.ir import IntegerAttr, IntegerType, Op, Rewriter, Rules, f16, f32, i32
from gpuopt.rewrite.greedy import apply_greedily

_EXPONENT_BITS = 0x7F800000
_patterns = Rules()


def llvm_optimize_for_nvvm_target(root: Op) -> None:
    """Divide `f16` by an approximate reciprocal and one step of Newton's method, in `f32`.

        %0 = llvm.fdiv %a, %b : f16
        // becomes, with more steps
        %inverse = nvvm.rcp.approx.ftz.f %wide_b : f32
        %guess = llvm.fmul %wide_a, %inverse : f32

    That is exact enough for `f16`, and much quicker than the division of `f32` that LLVM would use.
    """
    apply_greedily(root, _patterns)


@_patterns.on(llvm.FDiv)
def divide_halves(op: llvm.FDiv, rw: Rewriter) -> Op | None:
    if op.out.type is not f16:
        return None
    dividend, divisor = [rw(llvm.FPExt(value, f32)) for value in op.operands]
    inverse = rw(nvvm.RcpApproxFtzF32(divisor))
    guess = rw(llvm.FMul(dividend, inverse))
    remainder = rw(llvm.FMA(guess, rw(llvm.FNeg(divisor)), dividend))
    refined = rw(llvm.FMA(remainder, inverse, guess))

    # A step from zero, an infinity or a NaN would only spoil the guess.
    unsigned = IntegerType(32, "u")
    mask = rw(llvm.Constant(IntegerAttr(_EXPONENT_BITS, unsigned), i32))
    exponent = rw(llvm.And(rw(llvm.Bitcast(guess, i32)), mask))
    zero = rw(llvm.Constant(IntegerAttr(0, unsigned), i32))
    is_special = rw(llvm.Or(rw(llvm.ICmp("eq", exponent, zero)), rw(llvm.ICmp("eq", exponent, mask))))
    return llvm.FPTrunc(rw(llvm.Select(is_special, guess, refined)), f16)
