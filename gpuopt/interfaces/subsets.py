"""Ops that read or replace a box of a tensor, whatever they keep its elements in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from gpuopt.interfaces.models import Models
from gpuopt.interfaces.views import Index


class Subset(NamedTuple):
    """An op that has no `part` gives the elements as its result; one that has gives the new tensor."""

    whole: int  # the number of the operand that is the tensor
    part: int | None  # the number of the operand that has the new elements
    offsets: Sequence[Index]
    sizes: Sequence[Index]
    strides: Sequence[Index]
    # Two ops on the same box hold the same elements in the same places only if this is equal too.
    arrangement: object = None
    is_partial: bool = False  # whether some places of the part may stand for no element


SUBSETS: Models[Callable[[Any], Subset | None]] = Models(
    {name: f"gpuopt.dialects.{name}.subsets" for name in ("tensor", "vector")}
)
