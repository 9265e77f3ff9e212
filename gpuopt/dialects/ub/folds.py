"""The ub dialect's constants."""

from __future__ import annotations

from gpuopt.dialects.ub import POISON, Poison
from gpuopt.ir import Attribute, Op, Type


def materialize(value: Attribute, type: Type) -> Op | None:
    return Poison(type) if value is POISON else None
