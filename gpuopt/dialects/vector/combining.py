"""The arith op that each kind of reduction stands for."""

from __future__ import annotations

from gpuopt.dialects import arith
from gpuopt.ir import FloatType, Op, Value, element_of
from gpuopt.ir.constraints import SIGNLESS_INTEGER_OR_INDEX

_ON_INTEGERS: dict[str, type[arith.IntBinary]] = {
    "add": arith.AddI,
    "mul": arith.MulI,
    "and": arith.AndI,
    "or": arith.OrI,
    "xor": arith.XOrI,
    "minui": arith.MinUI,
    "minsi": arith.MinSI,
    "maxui": arith.MaxUI,
    "maxsi": arith.MaxSI,
}
_ON_FLOATS: dict[str, type[arith.FloatBinary]] = {
    "add": arith.AddF,
    "mul": arith.MulF,
    "minnumf": arith.MinNumF,
    "maxnumf": arith.MaxNumF,
    "minimumf": arith.MinimumF,
    "maximumf": arith.MaximumF,
}


def is_float(value: Value) -> bool:
    return isinstance(element_of(value.type), FloatType)


def has_arithmetic(kind: str, value: Value) -> bool:
    """Whether arith can combine such values: it has no signed or unsigned types."""
    if is_float(value):
        return kind in _ON_FLOATS
    return kind in _ON_INTEGERS and bool(SIGNLESS_INTEGER_OR_INDEX.holds(element_of(value.type)))


def combined(kind: str, lhs: Value, rhs: Value, fastmath: frozenset[str] = frozenset()) -> Op:
    return _ON_FLOATS[kind](lhs, rhs, fastmath=fastmath) if is_float(lhs) else _ON_INTEGERS[kind](lhs, rhs)
