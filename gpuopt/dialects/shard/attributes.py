"""The shard dialect's attributes."""

from __future__ import annotations

from gpuopt.ir import DialectAttr, Enum, i16, parameter
from gpuopt.ir.declare.parameters import INTEGER, list_of
from gpuopt.ir.properties import DenseArray

GRID_AXES = DenseArray(i16)
_KINDS = "sum max min product average bitwise_and bitwise_or bitwise_xor"
REDUCTION = Enum(
    {kind: number for number, kind in enumerate(_KINDS.split(), 1)} | {"generic": 100},
    name="shard.partial",
    bracketed=False,
)


class SplitAxes(DialectAttr, name="shard.axisarray"):
    """For each dimension of a tensor, the axes of the grid along which it is split."""

    axes: tuple[tuple[int, ...], ...] = parameter(list_of(list_of(INTEGER, "[]"), "[]"))
    syntax = "$axes"
