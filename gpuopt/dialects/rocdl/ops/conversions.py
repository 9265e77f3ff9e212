"""Conversions between floats, and the hardware's approximate functions.

A name has the target's format before the source's. `pk8` converts 8 at once, and `sr` rounds as random bits say.
"""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.types import FLOAT
from gpuopt.dialects.rocdl.intrinsics import Intrinsic, family
from gpuopt.ir import PURE, Op, Result, Type, Value, bf16, f16, f32, i16, i32, operand, prop, result
from gpuopt.ir.constraints import Constraint, vector_of_length
from gpuopt.ir.properties import I32


def _packed(count: int, element: Type) -> Constraint | Type:
    return vector_of_length(element, count, fixed=True) if count > 1 else element


def _syntax(arguments: str) -> str:
    return f"attr-dict {arguments} `:` type($out)"


def _names(pattern: str, formats: tuple[str, ...]) -> list[str]:
    """One for each small format, which takes the place of the `*`."""
    return [pattern.replace("*", format) for format in formats]


_WIDE = f32, f16, bf16
_BYTES, _SIX_BITS, _FOUR_BITS = ("fp8", "bf8"), ("fp6", "bf6"), ("fp4",)
_INTO = "`->` $old `[` $part `]`"


class Approximation(Intrinsic, traits=PURE):
    """A function of one float, in one instruction."""

    arg: Value = operand(FLOAT)
    out: Result = result(FLOAT)
    syntax = "$arg type($arg) attr-dict `->` type($out)"
    overloads = ("out",)


class PackTowardZero(Intrinsic, name="rocdl.cvt.pkrtz", traits=PURE):
    """Narrows two f32 to f16, rounding toward zero."""

    src: Value = operand(f32)
    second: Value = operand(f32)
    out: Result = result(llvm.VALUE)
    syntax = _syntax("$src `,` $second")


# The conversions to and from a part of a word. The families below give some of these fields other types.


class WidenPart(Intrinsic, traits=PURE):
    """Widens one byte of a word, or the two of one half."""

    src: Value = operand(i32)
    part: int = prop(I32, "byteSel")
    out: Result = result(llvm.VALUE)
    syntax = _syntax("$src `[` $part `]`")


class NarrowIntoPart(Intrinsic, traits=PURE):
    """`old`, with two floats narrowed into one half; or with one in one byte, rounded as the bits of `second` say."""

    src: Value = operand(f32)
    second: Value = operand(f32)
    old: Value = operand(i32)
    part: int = prop(llvm.I1, "wordSel")
    out: Result = result(llvm.VALUE)
    syntax = _syntax(f"$src `,` $second {_INTO}")


class ScaledWidenPart(Intrinsic, traits=PURE):
    """Widens and scales one small float of a word, or a pair."""

    src: Value = operand(i32)
    scale: Value = operand(f32)
    which: int = prop(I32, "srcSelIndex")
    out: Result = result(f32)
    syntax = _syntax("$src `[` $which `]` `,` $scale")


class ScaledWidenIntoHalf(Intrinsic, traits=PURE):
    """`old`, with one byte of a word widened and scaled into one of its two halves."""

    old: Value = operand(_packed(2, f16))
    src: Value = operand(i32)
    scale: Value = operand(f32)
    which: int = prop(I32, "srcSelIndex")
    part: int = prop(llvm.I1, "dstLoHiSel")
    out: Result = result(_packed(2, f16))
    syntax = _syntax(f"$src `[` $which `]` `,` $scale {_INTO}")


class ScaledNarrowPair(Intrinsic, traits=PURE):
    """`old`, with a pair of 16-bit floats scaled and narrowed into one part."""

    old: Value = operand(i32)
    src: Value = operand(_packed(2, f16))
    scale: Value = operand(f32)
    part: int = prop(I32, "dstSelIndex")
    out: Result = result(i32)
    syntax = _syntax(f"$src `,` $scale {_INTO}")


class ScaledNarrowTwo(Intrinsic, traits=PURE):
    """`old`, with two f32 scaled and narrowed into one part."""

    old: Value = operand(i32)
    src: Value = operand(f32)
    second: Value = operand(f32)
    scale: Value = operand(f32)
    part: int = prop(I32, "dstSelIndex")
    out: Result = result(i32)
    syntax = _syntax(f"$src `,` $second `,` $scale {_INTO}")


class RandomNarrowIntoPart(Intrinsic, traits=PURE):
    """`old`, with a float or a pair scaled and narrowed into one byte, rounded as the bits of `seed` say."""

    old: Value = operand(i32)
    src: Value = operand(f32)
    seed: Value = operand(i32)
    scale: Value = operand(f32)
    part: int = prop(I32, "dstSelIndex")
    out: Result = result(i32)
    syntax = _syntax(f"$src `,` $seed `,` $scale {_INTO}")


def _of_parts(wide: Type) -> list[type[Op]]:
    """The scaled conversions between a `wide` type and a part of a word. Two bytes are one half of it."""
    pair, halves = _packed(2, wide), _packed(2, i16)
    from_half = {"which": prop(llvm.I1, "srcLoHiSel")}
    into_half = {"old": operand(halves), "part": prop(llvm.I1, "dstLoHiSel"), "out": result(halves)}
    narrow = ScaledNarrowTwo if wide is f32 else ScaledNarrowPair
    source = f32 if wide is f32 else pair
    return [
        *family(ScaledWidenPart, _names(f"cvt.scalef32.pk.{wide}.*", _BYTES), out=result(pair), **from_half),
        *family(ScaledWidenPart, f"cvt.scalef32.pk.{wide}.fp4", out=result(pair)),
        *family(narrow, _names(f"cvt.scalef32.pk.*.{wide}", _BYTES), src=operand(source), **into_half),
        *family(narrow, f"cvt.scalef32.pk.fp4.{wide}", src=operand(source)),
        *family(RandomNarrowIntoPart, _names(f"cvt.scalef32.sr.*.{wide}", _BYTES), src=operand(wide)),
        *family(RandomNarrowIntoPart, f"cvt.scalef32.sr.pk.fp4.{wide}", src=operand(pair)),
    ]


# The conversions to and from whole words. Each family says what `src` and `out` are.


class ScaledConversion(Intrinsic, traits=PURE):
    """Scales a vector of floats, and narrows them into words or widens them from there."""

    src: Value = operand()
    scale: Value = operand(f32)
    out: Result = result()
    syntax = _syntax("$src `,` $scale")


class SelectedScaleWiden(Intrinsic, traits=PURE):
    """Widens words of small floats, with the scales that `which` picks among the bytes of `scale`."""

    src: Value = operand()
    scale: Value = operand(i32)
    which: int = prop(I32, "scaleSel")
    out: Result = result()
    syntax = _syntax("$src `,` $scale `[` $which `]`")


class ScaledNarrowHalves(Intrinsic, traits=PURE):
    """Scales two vectors of 16 floats, and narrows them into words."""

    src: Value = operand(_packed(16, f32))
    second: Value = operand(_packed(16, f32))
    scale: Value = operand(f32)
    out: Result = result(_packed(6, i32))
    syntax = _syntax("$src `,` $second `,` $scale")


class RandomNarrow(Intrinsic, traits=PURE):
    """Scales a vector of floats and narrows them into words, rounded as the bits of `seed` say."""

    src: Value = operand()
    seed: Value = operand(i32)
    scale: Value = operand(f32)
    out: Result = result()
    syntax = _syntax("$src `,` $seed `,` $scale")


def _of_words(wide: Type, count: int, formats: tuple[str, ...], bits: int) -> list[type[Op]]:
    """Between `count` floats of a `wide` type, and the words that hold as many of `bits` bits."""
    floats, words = _packed(count, wide), _packed(count * bits // 32, i32)
    widening = {"src": operand(words), "out": result(floats)}
    narrowing = {"src": operand(floats), "out": result(words)}
    kinds = family(RandomNarrow, _names(f"cvt.scalef32.sr.pk{count}.*.{wide}", formats), **narrowing)
    if count == 32:
        kinds += family(ScaledConversion, _names(f"cvt.scalef32.pk32.{wide}.*", formats), **widening)
    else:
        kinds += family(SelectedScaleWiden, _names(f"cvt.scale.pk{count}.{wide}.*", formats), **widening)
    if count == 32 and wide is f32:
        kinds += family(ScaledNarrowHalves, _names("cvt.scalef32.2xpk16.*.f32", formats))
    else:
        kinds += family(ScaledConversion, _names(f"cvt.scalef32.pk{count}.*.{wide}", formats), **narrowing)
    return kinds


DECLARED = [
    *family(Approximation, "sin cos tanh exp exp2 log rcp sqrt"),
    *family(WidenPart, _names("cvt.f32.*", _BYTES)),
    *family(WidenPart, _names("cvt.pk.f32.*", _BYTES), part=prop(llvm.I1, "wordSel")),
    *family(NarrowIntoPart, _names("cvt.pk.*.f32", _BYTES)),
    *family(NarrowIntoPart, _names("cvt.sr.*.f32", _BYTES), second=operand(i32), part=prop(I32, "byteSel")),
    *family(ScaledWidenPart, _names("cvt.scalef32.f32.*", _BYTES)),
    *family(ScaledWidenIntoHalf, _names("cvt.scalef32.f16.*", _BYTES)),
]
for _wide in _WIDE:
    DECLARED += _of_parts(_wide)
    DECLARED += _of_words(_wide, 8, _FOUR_BITS, bits=4)
    DECLARED += _of_words(_wide, 8, _BYTES, bits=8)
    DECLARED += _of_words(_wide, 16, _SIX_BITS, bits=6)
    DECLARED += _of_words(_wide, 32, _SIX_BITS, bits=6)
