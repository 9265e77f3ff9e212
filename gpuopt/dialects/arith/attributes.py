"""The enums of the arith dialect, some of which other dialects share."""

from __future__ import annotations

from gpuopt.ir import Enum, Flags, i32

FASTMATH = Flags(
    {"none": 0, "reassoc": 1, "nnan": 2, "ninf": 4, "nsz": 8, "arcp": 16, "contract": 32, "afn": 64, "fast": 127},
    name="arith.fastmath",
    separator=",",
    words="Floating point fast math flags",
    title="::mlir::arith::FastMathFlags",
)
OVERFLOW = Flags(
    "nsw nuw", name="arith.overflow", words="Integer overflow arith flags", title="::mlir::arith::IntegerOverflowFlags"
)
ROUNDING_MODE = Enum(
    "to_nearest_even downward upward toward_zero to_nearest_away",
    type=i32,
    words="Floating point rounding mode",
    title="roundingmode",
)
INT_PREDICATE = Enum("eq ne slt sle sgt sge ult ule ugt uge", title="predicate")
FLOAT_PREDICATE = Enum("false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true", title="predicate")
ATOMIC_RMW_KIND = Enum(
    "addf addi andi assign maximumf maxnumf maxs maxu minimumf minnumf mins minu mulf muli ori xori", title="kind"
)

FASTMATH_SYNTAX = "(`fastmath` `` $fastmath^)?"
OVERFLOW_SYNTAX = "(`overflow` `` $overflow_flags^)?"
