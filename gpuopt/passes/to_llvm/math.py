"""Lowers the math dialect to LLVM's intrinsics. Functions that have none, such as `erf`, are left."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.dialects import arith, llvm, math
from gpuopt.ir import Decline, DictAttr, Op, Replacement, Rules, Type, Value, VectorType
from gpuopt.passes.to_llvm.arith import float_attrs, llvm_number, require_llvm_floats, require_one_dimension
from gpuopt.passes.to_llvm.lowering import Lowering, lower_reachable, one_to_one
from gpuopt.passes.to_llvm.types import LLVMTypes

_without_log1p, _log1p = Rules(), Rules()


def convert_math_to_llvm(root: Op, *, approximate_log1p: bool = True) -> None:
    """Lower math ops to LLVM intrinsics.

        %0 = math.sqrt %x : f32

    becomes

        %0 = llvm.intr.sqrt(%x) : (f32) -> f32

    approximate-log1p: lower `log1p(x)` to `log(1 + x)`; if false, leave it.
    """
    lower_reachable(root, rules if approximate_log1p else _without_log1p, LLVMTypes())


def _power_attrs(op: Op) -> DictAttr:
    if isinstance(op.operands[1].type, VectorType):
        raise Decline("LLVM's powi takes one exponent, not a vector of them")
    return float_attrs(op)


one_to_one(
    _without_log1p,
    {
        math.AbsF: llvm.FAbs,
        math.Acos: llvm.ACos,
        math.Asin: llvm.ASin,
        math.Atan: llvm.ATan,
        math.Atan2: llvm.ATan2,
        math.Ceil: llvm.FCeil,
        math.CopySign: llvm.CopySign,
        math.Cos: llvm.Cos,
        math.Cosh: llvm.Cosh,
        math.Exp: llvm.Exp,
        math.Exp2: llvm.Exp2,
        math.Floor: llvm.FFloor,
        math.Fma: llvm.FMA,
        math.Log: llvm.Log,
        math.Log10: llvm.Log10,
        math.Log2: llvm.Log2,
        math.PowF: llvm.Pow,
        math.Round: llvm.Round,
        math.RoundEven: llvm.RoundEven,
        math.Sin: llvm.Sin,
        math.Sinh: llvm.Sinh,
        math.Sqrt: llvm.Sqrt,
        math.Tan: llvm.Tan,
        math.Tanh: llvm.Tanh,
        math.Trunc: llvm.FTrunc,
    },
    float_attrs,
)
one_to_one(_without_log1p, {math.FPowI: llvm.PowI}, _power_attrs)
one_to_one(_without_log1p, {math.CtPop: llvm.CtPop})

_NEVER_POISON: dict[type[Op], Callable[[Value, bool], Op]] = {
    math.AbsI: llvm.Abs,
    math.CountLeadingZeros: llvm.CountLeadingZeros,
    math.CountTrailingZeros: llvm.CountTrailingZeros,
}


@_without_log1p.on(*_NEVER_POISON)
def defined_everywhere(op: math.IntUnary, new: math.IntUnary, rw: Lowering) -> Op:
    require_one_dimension(op)
    return _NEVER_POISON[type(op)](new.operand, False)


@_log1p.on(math.Log1p)
@_without_log1p.on(math.ExpM1, math.Rsqrt)
def formula_with_one(op: arith.FloatUnary, new: arith.FloatUnary, rw: Lowering) -> Value:
    attrs = float_attrs(op)

    def build(type: Type, values: list[Value]) -> Value:
        def apply(kind: Callable[..., Op], *operands: Value) -> Value:
            return rw(kind(*operands).set_attrs(dict(attrs.items)))

        x, one = values[0], llvm_number(rw, 1, type)
        if isinstance(op, math.ExpM1):
            return apply(llvm.FSub, apply(llvm.Exp, x), one)
        if isinstance(op, math.Rsqrt):
            return apply(llvm.FDiv, one, apply(llvm.Sqrt, x))
        return apply(llvm.Log, apply(llvm.FAdd, one, x))

    return rw.row_by_row(rw.types(op.out.type), new.operands, build)


# The bits of `llvm.is.fpclass`: both kinds of NaN; all but those and the infinities.
_CLASSES: dict[type[Op], int] = {math.IsNaN: 0b0000000011, math.IsFinite: 0b0111111000}


@_without_log1p.on(*_CLASSES)
def classify(op: math.Classification, new: math.Classification, rw: Lowering) -> Value:
    require_llvm_floats(op)
    bits = _CLASSES[type(op)]
    return rw.row_by_row(rw.types(op.out.type), new.operands, lambda _, values: rw(llvm.IsFPClass(values[0], bits)))


@_without_log1p.on(math.Sincos)
def sine_and_cosine(op: math.Sincos, new: math.Sincos, rw: Lowering) -> Replacement:
    require_one_dimension(op)
    attrs = dict(float_attrs(op).items)
    return rw.members(rw(llvm.Sincos(new.operand).set_attrs(attrs)), 2)


rules = _without_log1p + _log1p
