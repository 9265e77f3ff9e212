"""The intrinsics for conversions, products of packed integers, and permutations of bytes."""

from __future__ import annotations

from gpuopt.dialects.nvvm.ops import arithmetic
from gpuopt.dialects.nvvm.ops.arithmetic import EXPONENT_ONLY
from gpuopt.ir import Type, element_of, i8, i16, i32
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.nvvm.calls import call, cast, dotted, flag, plain_calls
from gpuopt.targets.llvm_ir.operands import Operand


def _format(small: Type) -> str:
    """`e4m3` for `f8E4M3FN`."""
    return "ue8m0" if small is EXPONENT_ONLY else small.text[2:6].lower()


def _relu(op: arithmetic.Conversion) -> str:
    return "relu" if isinstance(op, arithmetic.Rectified) and op.relu else ""


def _modes(op: arithmetic.Rounded) -> str:
    return dotted(op.rnd, _relu(op), op.sat != "none" and op.sat)


rules = plain_calls(
    {
        arithmetic.FloatToTF32: lambda op: f"f2tf32.{_modes(op)}",
        arithmetic.ToHalves: lambda op: f"ff2{element_of(op.out.type)}x2.{_modes(op)}",
        arithmetic.FromFourFloats: lambda op: dotted(f"f32x4.to.{_format(op.small)}x4.rs", _relu(op), "satfinite"),
        arithmetic.Permute: lambda op: dotted("prmt", op.mode != "default" and op.mode),
    }
)


@rules.on(arithmetic.Narrowing, benefit=0)
def narrow_pair(op: arithmetic.Narrowing, w: BodyWriter) -> Operand:
    source = "ff" if len(op.operands) == 2 else f"{element_of(op.operands[0].type)}x2"
    if isinstance(op, arithmetic.Rounded) and op.small is EXPONENT_ONLY:
        modes = _modes(op)
    else:  # all saturate, but the names of those to 8 bits do not say so
        modes = dotted("rn", _relu(op), not op.small.text.startswith("f8") and "satfinite")
    packed = call(w, f"{source}.to.{_format(op.small)}x2.{modes}", *op.operands, type=i16)
    return cast(w, "trunc" if op.out.type is i8 else "bitcast", packed, op.out.type)


@rules.on(arithmetic.Widening)
def widen_pair(op: arithmetic.Widening, w: BodyWriter) -> Operand:
    name = f"{_format(op.small)}x2.to.{element_of(op.out.type)}x2"
    packed = cast(w, "zext" if op.src.type is i8 else "bitcast", w[op.src], i16)
    return call(w, dotted(name, op.small is not EXPONENT_ONLY and "rn", _relu(op)), packed)


@rules.on(arithmetic.DotAccumulate4Way)
def dot(op: arithmetic.DotAccumulate4Way, w: BodyWriter) -> Operand:
    half = flag(op.b_hi) if isinstance(op, arithmetic.DotAccumulate2Way) else None
    words = [cast(w, "bitcast", w[each], i32) for each in (op.a, op.b)]
    return call(w, f"idp{2 if half else 4}a.{op.a_type[0]}.{op.b_type[0]}", *words, half, op.c)
