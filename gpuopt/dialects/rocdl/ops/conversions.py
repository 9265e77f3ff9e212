"""Conversions between floats, and the hardware's approximate functions.

A name has the target's format before the source's. `pk8` converts 8 at once, and `sr` rounds as random bits say.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.types import FLOAT
from gpuopt.dialects.rocdl.intrinsics import Intrinsic, family
from gpuopt.ir import PURE, Op, Result, Type, Value, bf16, f16, f32, i16, i32, operand, prop, result
from gpuopt.ir.constraints import Constraint, vector_of_length
from gpuopt.ir.properties import I32

_Kind = Constraint | Type
_WIDE = f32, f16, bf16
_BYTES, _SIX_BITS = ("fp8", "bf8"), ("fp6", "bf6")


class Approximation(Intrinsic, traits=PURE):
    """A function of one float, in one instruction."""

    arg: Value = operand(FLOAT)
    out: Result = result(FLOAT)
    syntax = "$arg type($arg) attr-dict `->` type($out)"
    overloads = ("out",)


class Conversion(Intrinsic, traits=PURE):
    """A selector picks the part of a word that is read or written. The rest of the result is that of `old`."""


def _packed(count: int, element: Type) -> _Kind:
    return vector_of_length(element, count, fixed=True) if count > 1 else element


def _conversions(names: list[str], text: str, out: _Kind, **arguments: Any) -> list[type[Op]]:
    """An argument is an operand's type, or the key of a selector. One that picks a half is a bool."""
    fields = {
        name: prop(llvm.I1 if kind.endswith(("HiSel", "wordSel")) else I32, kind)
        if isinstance(kind, str)
        else operand(kind)
        for name, kind in arguments.items()
    }
    syntax = f"attr-dict {text} `:` type($out)"
    return family(Conversion, [f"cvt.{name}" for name in names], **fields, out=result(out), syntax=syntax)


_INTO = "`->` $old `[` $part `]`"


def _unscaled() -> Iterator[list[type[Op]]]:
    out, pair = llvm.VALUE, "$src `,` $second"
    yield _conversions(["pkrtz"], pair, out, src=f32, second=f32)
    yield _conversions([f"f32.{each}" for each in _BYTES], "$src `[` $part `]`", out, src=i32, part="byteSel")
    yield _conversions([f"pk.f32.{each}" for each in _BYTES], "$src `[` $part `]`", out, src=i32, part="wordSel")
    for prefix, second, part in ("pk", f32, "wordSel"), ("sr", i32, "byteSel"):
        names = [f"{prefix}.{each}.f32" for each in _BYTES]
        yield _conversions(names, f"{pair} {_INTO}", out, src=f32, second=second, old=i32, part=part)


def _within_a_word() -> Iterator[list[type[Op]]]:
    """To and from one or two small floats, which are a part of a word."""
    picked, rounded = "$src `[` $which `]` `,` $scale", f"$src `,` $seed `,` $scale {_INTO}"
    halves, one = _packed(2, f16), {"src": i32, "scale": f32, "which": "srcSelIndex"}
    yield _conversions([f"scalef32.f32.{each}" for each in _BYTES], picked, f32, **one)
    names = [f"scalef32.f16.{each}" for each in _BYTES]
    yield _conversions(names, f"{picked} {_INTO}", halves, old=halves, **one, part="dstLoHiSel")
    for wide in _WIDE:
        pair = _packed(2, wide)
        sources = {"src": f32, "second": f32} if wide is f32 else {"src": pair}
        packing = " `,` ".join([f"${name}" for name in (*sources, "scale")]) + _INTO
        for formats, word, side in (_BYTES, _packed(2, i16), "LoHiSel"), (("fp4",), i32, "SelIndex"):
            names = [f"scalef32.pk.{wide}.{each}" for each in formats]
            yield _conversions(names, picked, pair, src=i32, scale=f32, which=f"src{side}")
            names = [f"scalef32.pk.{each}.{wide}" for each in formats]
            yield _conversions(names, packing, word, old=word, **sources, scale=f32, part=f"dst{side}")
        for formats, source in (_BYTES, wide), (("pk.fp4",), pair):
            names = [f"scalef32.sr.{each}.{wide}" for each in formats]
            yield _conversions(names, rounded, i32, old=i32, src=source, seed=i32, scale=f32, part="dstSelIndex")


def _of_whole_words() -> Iterator[list[type[Op]]]:
    scaled = "$src `,` $scale"
    for count, formats, bits in (8, ("fp4",), 4), (8, _BYTES, 8), (16, _SIX_BITS, 6), (32, _SIX_BITS, 6):
        words = _packed(count * bits // 32, i32)
        for wide in _WIDE:
            floats = _packed(count, wide)
            to_wide = [f"pk{count}.{wide}.{each}" for each in formats]
            to_small = [f"pk{count}.{each}.{wide}" for each in formats]
            if count == 32:
                yield _conversions([f"scalef32.{name}" for name in to_wide], scaled, floats, src=words, scale=f32)
            else:
                names = [f"scale.{name}" for name in to_wide]
                yield _conversions(names, f"{scaled} `[` $which `]`", floats, src=words, scale=i32, which="scaleSel")
            if count == 32 and wide is f32:
                names = [f"scalef32.2xpk16.{each}.f32" for each in formats]
                half = _packed(16, f32)
                yield _conversions(names, "$src `,` $second `,` $scale", words, src=half, second=half, scale=f32)
            else:
                yield _conversions([f"scalef32.{name}" for name in to_small], scaled, words, src=floats, scale=f32)
            names = [f"scalef32.sr.{name}" for name in to_small]
            yield _conversions(names, "$src `,` $seed `,` $scale", words, src=floats, seed=i32, scale=f32)


DECLARED = [
    *family(Approximation, "sin cos tanh exp exp2 log rcp sqrt"),
    *[kind for kinds in (*_unscaled(), *_within_a_word(), *_of_whole_words()) for kind in kinds],
]
