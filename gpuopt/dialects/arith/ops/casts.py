"""Conversions between integers, floats and indices."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from gpuopt.dialects.arith.attributes import FASTMATH, FASTMATH_SYNTAX, OVERFLOW, OVERFLOW_SYNTAX, ROUNDING_MODE
from gpuopt.ir import (
    ELEMENTWISE,
    PURE,
    SAME_SHAPE,
    MemRefType,
    Op,
    Result,
    TensorType,
    Type,
    Value,
    element_of,
    index,
    operand,
    prop,
    result,
)
from gpuopt.ir.builtin.types import element_width
from gpuopt.ir.constraints import (
    FLOAT,
    FLOAT_LIKE,
    INT_LIKE,
    SIGNLESS_INTEGER,
    SIGNLESS_INTEGER_OR_INDEX,
    container_of,
    like,
)

_FIXED_WIDTH = like(SIGNLESS_INTEGER, "signless-fixed-width-integer-like")
_INDEX_CASTABLE = (INT_LIKE | container_of(MemRefType, "memref", SIGNLESS_INTEGER_OR_INDEX)).called(
    "signless-integer-like or memref of signless-integer"
)
_BITS = SIGNLESS_INTEGER | FLOAT
_BIT_CASTABLE = (like(_BITS, "") | container_of(MemRefType, "memref", _BITS)).called(
    "signless-integer-or-float-like or memref of signless-integer or float"
)


def _tensor_shape(given: Type) -> tuple[int, ...]:
    return given.shape if type(given) is TensorType else ()


class _Conversion(Op, traits=PURE | ELEMENTWISE):
    @staticmethod
    def is_compatible(source: Type, target: Type) -> bool:
        """Whether the op converts between these, given that each meets its constraint."""
        return True

    def verify_types(self) -> None:
        source, target = self.operands[0].type, self.result.type
        if TensorType in (type(source), type(target)) and _tensor_shape(source) != _tensor_shape(target):
            raise self.error("failed to verify that input and output have the same tensor dimensions")

    def verify(self) -> None:
        source, target = self.operands[0].type, self.result.type
        if not _converts(self.is_compatible, source, target):
            types = ", ".join([f"'{each}'" for each in self.operand_types])
            operands = f"operand type{'s' if len(self.operands) > 1 else ''} {types}"
            raise self.error(f"{operands} and result type '{target}' are cast incompatible")


@cache
def _converts(is_compatible: Callable[[Type, Type], bool], source: Type, target: Type) -> bool:
    same_encoding = getattr(source, "encoding", None) is getattr(target, "encoding", None)
    return same_encoding and is_compatible(source, target)


class _Widening(_Conversion):
    @staticmethod
    def is_compatible(source: Type, target: Type) -> bool:
        return element_width(source) < element_width(target)


class _Narrowing(_Conversion):
    @staticmethod
    def is_compatible(source: Type, target: Type) -> bool:
        return element_width(source) > element_width(target)


class Cast(_Conversion, traits=SAME_SHAPE):
    input: Value = operand()
    out: Result = result()
    syntax = "$input attr-dict `:` type($input) `to` type($out)"


class IntExtension(Cast, _Widening):
    input: Value = operand(_FIXED_WIDTH)
    out: Result = result(_FIXED_WIDTH)


class ExtUI(IntExtension, name="arith.extui"):
    """Widens with zeros."""


class ExtSI(IntExtension, name="arith.extsi"):
    """Widens with the sign."""


class TruncI(Cast, _Narrowing, name="arith.trunci"):
    """The low bits of an integer."""

    input: Value = operand(_FIXED_WIDTH)
    out: Result = result(_FIXED_WIDTH)
    overflow_flags: frozenset[str] = prop(OVERFLOW, "overflowFlags", default="none")
    syntax = f"$input {OVERFLOW_SYNTAX} attr-dict `:` type($input) `to` type($out)"


class ExtF(Cast, _Widening, name="arith.extf"):
    """The same number, as a wider float."""

    input: Value = operand(FLOAT_LIKE)
    out: Result = result(FLOAT_LIKE)
    fastmath: frozenset[str] | None = prop(FASTMATH, optional=True)
    syntax = f"$input {FASTMATH_SYNTAX} attr-dict `:` type($input) `to` type($out)"


class TruncF(Cast, _Narrowing, name="arith.truncf"):
    """Rounds to a narrower float."""

    input: Value = operand(FLOAT_LIKE)
    out: Result = result(FLOAT_LIKE)
    roundingmode: str | None = prop(ROUNDING_MODE, optional=True)
    fastmath: frozenset[str] | None = prop(FASTMATH, optional=True)
    syntax = f"$input ($roundingmode^)? {FASTMATH_SYNTAX} attr-dict `:` type($input) `to` type($out)"


class _Scaling(_Conversion):
    input: Value = operand(FLOAT_LIKE)
    scale: Value = operand(FLOAT_LIKE)
    out: Result = result(FLOAT_LIKE)
    fastmath: frozenset[str] | None = prop(FASTMATH, optional=True)


_SCALING_TAIL = f"{FASTMATH_SYNTAX} attr-dict `:` type($input) `,` type($scale) `to` type($out)"


class ScalingExtF(_Scaling, _Widening, name="arith.scaling_extf"):
    """Widens, and multiplies by a power of two."""

    syntax = f"$input `,` $scale {_SCALING_TAIL}"


class ScalingTruncF(_Scaling, _Narrowing, name="arith.scaling_truncf"):
    """Divides by a power of two, and narrows."""

    roundingmode: str | None = prop(ROUNDING_MODE, optional=True)
    syntax = f"$input `,` $scale ($roundingmode^)? {_SCALING_TAIL}"


class IntToFloat(Cast):
    input: Value = operand(_FIXED_WIDTH)
    out: Result = result(FLOAT_LIKE)


class UIToFP(IntToFloat, name="arith.uitofp"):
    """The float nearest to an unsigned integer."""


class SIToFP(IntToFloat, name="arith.sitofp"):
    """The float nearest to a signed integer."""


class FloatToInt(Cast):
    input: Value = operand(FLOAT_LIKE)
    out: Result = result(_FIXED_WIDTH)


class FPToUI(FloatToInt, name="arith.fptoui"):
    """Rounds towards zero, to an unsigned integer."""


class FPToSI(FloatToInt, name="arith.fptosi"):
    """Rounds towards zero, to a signed integer."""


class IndexConversion(Cast):
    input: Value = operand(_INDEX_CASTABLE)
    out: Result = result(_INDEX_CASTABLE)

    @staticmethod
    def is_compatible(source: Type, target: Type) -> bool:
        return (element_of(source) is index) != (element_of(target) is index)


class IndexCast(IndexConversion, name="arith.index_cast"):
    """To or from `index`, widening with the sign."""


class IndexCastUI(IndexConversion, name="arith.index_castui"):
    """To or from `index`, widening with zeros."""


class Bitcast(Cast, name="arith.bitcast"):
    """The same bits, as another type of the same width."""

    input: Value = operand(_BIT_CASTABLE)
    out: Result = result(_BIT_CASTABLE)

    @staticmethod
    def is_compatible(source: Type, target: Type) -> bool:
        return element_width(source) == element_width(target)
