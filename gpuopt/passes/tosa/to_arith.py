"""The pass that lowers tosa's constants, and its scaling of integers, to arith."""

from __future__ import annotations

from gpuopt.dialects import arith, tosa
from gpuopt.ir import Decline, Op, Rules, Value, i32, i64, with_element
from gpuopt.rewrite.conversion import Converter, Target, convert


def _constant(op: tosa.Const, new: Op, rw: Converter) -> Op:
    if op.values.type is not op.output.type:
        raise Decline("arith has no quantized constants")
    return arith.Constant(op.values)


def _doubles(op: tosa.ApplyScale) -> bool:
    if op.rounding_mode == "INEXACT_ROUND":
        raise Decline("INEXACT_ROUND leaves the rounding to the hardware")
    return op.rounding_mode == "DOUBLE_ROUND"


def _scale_in_64_bits(op: tosa.ApplyScale, new: tosa.ApplyScale, b: Converter) -> Op:
    doubles, value = _doubles(op), new.value
    narrow, wide = with_element(op.output.type, i32), with_element(op.output.type, i64)
    zero = b(arith.constant(0, value.type))
    one = b(arith.constant(1, wide))
    widest = b(arith.constant(31, narrow))
    shift = b(arith.ExtUI(new.shift, narrow))
    first, second = (x if x.type is wide else b(arith.ExtSI(x, wide)) for x in (value, new.multiplier))
    product = b(arith.MulI(first, second))
    wide_shift = b(arith.ExtUI(shift, wide))
    product = b(arith.AddI(product, b(arith.ShRUI(b(arith.ShLI(one, wide_shift)), one))))
    if doubles:
        up, down = b(arith.constant(2**30, wide)), b(arith.constant(-(2**30), wide))
        rounded = b(arith.AddI(b(arith.Select(b(arith.CmpI("sge", value, zero)), up, down)), product))
        product = b(arith.Select(b(arith.CmpI("sgt", shift, widest)), rounded, product))
    return arith.TruncI(b(arith.ShRSI(product, wide_shift)), narrow)


def _scale_in_32_bits(op: tosa.ApplyScale, new: tosa.ApplyScale, b: Converter) -> Op:
    """The product is held as a low and a high word."""
    doubles, type = _doubles(op), with_element(op.output.type, i32)
    if new.value.type is not type or new.multiplier.type is not type:
        raise Decline("it is not of 32-bit values")

    def choose(condition: Value, first: Value, second: Value) -> Value:
        return b(arith.Select(condition, first, second))

    shift = b(arith.ExtUI(new.shift, type))
    zero, one, two, thirty, word = (b(arith.constant(number, type)) for number in (0, 1, 2, 30, 32))
    low, high = b.insert(arith.MulSIExtended(new.value, new.multiplier)).results
    drops_low = b(arith.CmpI("sge", shift, word))
    rounds_high = b(arith.CmpI("sgt", shift, word))
    left, right = b(arith.SubI(word, shift)), b(arith.SubI(shift, word))
    left, right = choose(drops_low, zero, left), choose(drops_low, right, zero)
    if doubles:
        minus_one = b(arith.constant(-1, type))
        direction = choose(drops_low, choose(b(arith.CmpI("sge", new.value, zero)), one, minus_one), zero)
        carry = b(arith.ShRSI(b(arith.AddI(b(arith.ShRUI(low, thirty)), direction)), two))
        low = b(arith.AddI(low, b(arith.ShLI(direction, thirty))))
        high = b(arith.AddI(high, carry))
    half = choose(rounds_high, zero, b(arith.ShLI(one, b(arith.SubI(shift, one)))))
    rounded = b(arith.AddI(low, half))
    high = b(arith.AddI(high, b(arith.ExtUI(b(arith.CmpI("ugt", low, rounded)), type))))
    high = b(arith.AddI(high, choose(rounds_high, b(arith.ShLI(one, b(arith.SubI(right, one)))), zero)))
    high = b(arith.ShRSI(b(arith.ShLI(high, left)), right))
    return arith.AddI(choose(drops_low, zero, b(arith.ShRUI(rounded, shift))), high)


def tosa_to_arith(root: Op, *, include_apply_rescale: bool = False, use_32_bit: bool = False) -> None:
    """Turn `tosa.const` into `arith.constant`, and if asked, `tosa.apply_scale` into arithmetic.

        %0 = "tosa.const"() <{values = dense<1.0> : tensor<4xf32>}> : () -> tensor<4xf32>

    becomes

        %0 = arith.constant dense<1.0> : tensor<4xf32>

    include-apply-rescale: also lower `tosa.apply_scale`.
    use-32-bit: scale values of 32 bits without any integer of 64.
    """
    rules, illegal = Rules(), ["tosa.const"]
    rules.add(tosa.Const, _constant)
    if include_apply_rescale:
        illegal.append("tosa.apply_scale")
        rules.add(tosa.ApplyScale, _scale_in_64_bits)
        if use_32_bit:
            rules.add(tosa.ApplyScale, _scale_in_32_bits, benefit=2)
    convert(root, rules, Target(legal=["arith"], illegal=illegal))
