"""The intrinsics for conversions to and from narrow floats."""

from __future__ import annotations

from gpuopt.dialects.nvvm.ops import conversions
from gpuopt.dialects.nvvm.ops.conversions import EXPONENT_ONLY
from gpuopt.ir import Type, element_of, i8, i16
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.nvvm.calls import call, dotted, plain_calls
from gpuopt.targets.llvm_ir.operands import Operand


def _format(small: Type) -> str:
    """`e4m3` for `f8E4M3FN`."""
    return "ue8m0" if small is EXPONENT_ONLY else small.text[2:6].lower()


def _relu(op: conversions.Conversion) -> str:
    return "relu" if isinstance(op, conversions.Rectified) and op.relu else ""


def _modes(op: conversions.Rounded) -> str:
    return dotted(op.rnd, _relu(op), op.sat != "none" and op.sat)


rules = plain_calls(
    {
        conversions.FloatToTF32: lambda op: f"f2tf32.{_modes(op)}",
        conversions.ToHalves: lambda op: f"ff2{element_of(op.out.type)}x2.{_modes(op)}",
        conversions.FromFourFloats: lambda op: dotted(f"f32x4.to.{_format(op.small)}x4.rs", _relu(op), "satfinite"),
    }
)


@rules.on(conversions.Narrowing, benefit=0)
def narrow_pair(op: conversions.Narrowing, w: BodyWriter) -> Operand:
    source = "ff" if len(op.operands) == 2 else f"{element_of(op.operands[0].type)}x2"
    if isinstance(op, conversions.Rounded) and op.small is EXPONENT_ONLY:
        modes = _modes(op)
    else:  # all saturate, but the names of those to 8 bits do not say so
        modes = dotted("rn", _relu(op), not op.small.text.startswith("f8") and "satfinite")
    packed = call(w, f"{source}.to.{_format(op.small)}x2.{modes}", *op.operands, type=i16)
    return w.cast("trunc" if op.out.type is i8 else "bitcast", packed, op.out.type)


@rules.on(conversions.Widening)
def widen_pair(op: conversions.Widening, w: BodyWriter) -> Operand:
    name = f"{_format(op.small)}x2.to.{element_of(op.out.type)}x2"
    packed = w.cast("zext" if op.src.type is i8 else "bitcast", w[op.src], i16)
    return call(w, dotted(name, op.small is not EXPONENT_ONLY and "rn", _relu(op)), packed)
