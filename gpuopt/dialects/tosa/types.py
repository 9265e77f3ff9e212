"""The types of the tosa dialect, and the tensors that its ops take."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.ir import (
    DialectType,
    FloatType,
    IntegerType,
    OpaqueType,
    TensorType,
    Type,
    UnrankedTensorType,
    i1,
    i8,
    i16,
    i32,
    i64,
    parameter,
)
from gpuopt.ir.constraints import Constraint, instance_of
from gpuopt.ir.declare.parameters import INTEGER


class ShapeType(DialectType, name="tosa.shape"):
    """So many indices, known when the program is compiled."""

    rank: int = parameter(INTEGER)
    syntax = "`<` $rank `>`"

    def fault(self) -> str | None:
        return f"invalid rank (must be >= 0): {self.rank}" if self.rank < 0 else None


class MxInt8(DialectType, name="tosa.mxint8"):
    """The 8-bit element of a block-scaled tensor."""


def is_quantized(element: Type) -> bool:
    return isinstance(element, OpaqueType) and element.dialect == "quant"


def _is_number(element: Type) -> bool:
    if isinstance(element, IntegerType):
        return element.sign != "s"
    return isinstance(element, (FloatType, MxInt8)) or is_quantized(element)


def _tensors(
    words: str, element: Callable[[Type], bool] = _is_number, shape: Callable[[tuple[int, ...]], bool] = lambda _: True
) -> Constraint:
    """They may be unranked, but never empty."""

    def holds(type: Type) -> bool:
        if isinstance(type, TensorType):
            return 0 not in type.shape and shape(type.shape) and element(type.element)
        return isinstance(type, UnrankedTensorType) and element(type.element)

    return Constraint(words, holds)


def _of_rank(rank: int) -> Constraint:
    return _tensors(f"{rank}-d tosa-conformant tensor", shape=lambda shape: len(shape) == rank)


def _scalars(unranked: str, ranked: str, element: Callable[[Type], bool]) -> Constraint:
    words = f"tosa-conformant unranked tensor of {unranked} values or tosa-conformant scalar tensor of {ranked} values"
    return _tensors(words, element, lambda shape: shape == (1,))


def shape_of_rank(rank: int) -> Constraint:
    return Constraint(f"Tosa shape type of rank {rank}", lambda type: type is ShapeType(rank))


_PLAIN = "unsigned integer or signless integer or floating-point"
_I8, _I16, _I32, _I64 = (f"{width}-bit signless integer" for width in (8, 16, 32, 64))

SHAPE = instance_of(ShapeType, "Shape with static rank and Index element type")
NUMBERS = _tensors("tosa-conformant tensor of number values")
FLOATS = _tensors("tosa-conformant tensor of floating-point values", lambda element: isinstance(element, FloatType))
BOOLS = _tensors("tosa-conformant tensor of 1-bit signless integer values", lambda element: element is i1)
WIDE_INTEGERS = _tensors(f"tosa-conformant tensor of {_I32} or {_I64} values", lambda element: element in (i32, i64))
WITH_AXES = _tensors("tosa-conformant tensor of at least rank 1", shape=bool)
RANK_1, RANK_3, RANK_4, RANK_5 = map(_of_rank, (1, 3, 4, 5))
INDICES = _tensors(
    f"tosa-conformant unranked tensor of number values or 2D tensor of {_I32} or {_I64} values",
    lambda element: element in (i32, i64),
    lambda shape: len(shape) == 2,
)
MULTIPLIERS = _tensors(
    f"1D tensor of {_I16} or {_I32} values", lambda element: element in (i16, i32), lambda shape: len(shape) == 1
)
SHIFTS = _tensors(f"1D tensor of {_I8} values", lambda element: element is i8, lambda shape: len(shape) == 1)
SCALAR = _scalars(_PLAIN, "number", _is_number)
SCALAR_I8 = _scalars(_I8, _I8, lambda element: element is i8)
SCALAR_I32 = _scalars(_I32, _I32, lambda element: element is i32)
ZERO_POINT = _scalars(_PLAIN, _PLAIN, lambda element: isinstance(element, (IntegerType, FloatType)))
