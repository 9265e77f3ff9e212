"""The ub dialect's attributes."""

from __future__ import annotations

from gpuopt.ir import DialectAttr


class PoisonAttr(DialectAttr, name="ub.poison"):
    """The value of all that is poison."""


POISON = PoisonAttr()
