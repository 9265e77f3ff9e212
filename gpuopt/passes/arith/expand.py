"""Expands the arith ops that some targets lack into those that all have."""

from __future__ import annotations

from gpuopt.dialects import arith
from gpuopt.dialects.arith.operations import LHS_WINS_IF
from gpuopt.ir import Builder, Decline, Op, Rules, Value, element_of
from gpuopt.ir.builtin.types import element_width
from gpuopt.passes.arith import small_floats
from gpuopt.passes.arith.divisions import expand_division
from gpuopt.passes.arith.formulas import Formula
from gpuopt.rewrite.conversion import Target, convert

_rules = Rules()


def arith_expand(
    root: Op, *, include_bf16: bool = False, include_f8e8m0: bool = False, include_f4e2m1: bool = False
) -> None:
    """Expand rounding divisions, minima, maxima and scaling casts into simpler arith ops.

        %0 = arith.maxsi %a, %b : i32

    becomes

        %1 = arith.cmpi sgt, %a, %b : i32
        %0 = arith.select %1, %a, %b : i32

    include-bf16: also do casts between `bf16` and `f32` with integer ops.
    include-f8e8m0: likewise the casts to and from `f8E8M0FNU`.
    include-f4e2m1: likewise the casts to and from `f4E2M1FN`.
    """
    wanted = {"bf16": include_bf16, "f8E8M0FNU": include_f8e8m0, "f4E2M1FN": include_f4e2m1}

    def stays(cast: arith.Cast) -> bool:
        return not wanted.get(small_floats.expandable_format(cast) or "")

    illegal = [kind.name for kind, _, _ in _rules.entries]
    target = Target(("arith", "vector"), illegal, dict.fromkeys([arith.ExtF.name, arith.TruncF.name], stays))
    convert(root, _rules + small_floats.rules, target)


@_rules.on(arith.CeilDivUI, arith.CeilDivSI, arith.FloorDivSI)
def rounding_division(op: arith.IntBinary, new: arith.IntBinary, rw: Builder) -> Value:
    return expand_division(new, rw)


@_rules.on(*LHS_WINS_IF)
def integer_extreme(op: arith.IntBinary, new: arith.IntBinary, rw: Builder) -> Op:
    return arith.Select(rw(arith.CmpI(LHS_WINS_IF[type(op)], new.lhs, new.rhs)), new.lhs, new.rhs)


@_rules.on(arith.MaximumF, arith.MinimumF, arith.MaxNumF, arith.MinNumF)
def float_extreme(op: arith.FloatBinary, new: arith.FloatBinary, rw: Builder) -> Value:
    """An unordered comparison chooses `lhs` if either is NaN, which is then put right."""
    f = Formula(rw, op.out.type)
    predicate = "ugt" if isinstance(op, (arith.MaximumF, arith.MaxNumF)) else "ult"
    chosen = f.select(f.compare(predicate, new.lhs, new.rhs), new.lhs, new.rhs)
    passes_nans = isinstance(op, (arith.MaximumF, arith.MinimumF))
    return f.select(f.is_nan(new.rhs if passes_nans else new.lhs), new.rhs, chosen)


def _power_of_two(op: arith.ScalingExtF | arith.ScalingTruncF, wide: Value, rw: Builder) -> Value:
    """The scale's exponent alone, in the type of `wide`."""
    scale, exponents = op.scale, small_floats.EXPONENTS
    if element_width(scale.type) >= 16:
        scale = small_floats.resized(rw, scale, exponents, op.fastmath)
    if element_of(scale.type) is not exponents:
        raise Decline(f"its scale must be of type '{exponents}', or of 16 bits or more")
    return small_floats.resized(rw, scale, element_of(wide.type), op.fastmath)


@_rules.on(arith.ScalingExtF)
def widen_and_scale(op: arith.ScalingExtF, new: arith.ScalingExtF, rw: Builder) -> Value:
    scale = _power_of_two(new, op.out, rw)
    wide = rw(arith.ExtF(new.input, op.out.type, op.fastmath))
    return Formula(rw, wide.type, op.fastmath).mul(wide, scale)


@_rules.on(arith.ScalingTruncF)
def scale_and_narrow(op: arith.ScalingTruncF, new: arith.ScalingTruncF, rw: Builder) -> Op:
    scaled = Formula(rw, op.input.type, op.fastmath).div(new.input, _power_of_two(new, op.input, rw))
    return arith.TruncF(scaled, op.out.type, op.roundingmode, op.fastmath)
