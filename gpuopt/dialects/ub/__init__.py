"""The ub dialect: undefined behaviour, deferred or immediate."""

from __future__ import annotations

from gpuopt.ir import CONSTANT, PURE, TERMINATOR, Attribute, DialectAttr, Op, Result, prop, result
from gpuopt.ir.properties import PropKind


class PoisonAttr(DialectAttr, name="ub.poison"):
    """The value of all that is poison."""


POISON = PoisonAttr()


class Poison(Op, name="ub.poison", traits=PURE | CONSTANT):
    """A value that spoils what is computed from it."""

    out: Result = result()
    value: Attribute = prop(PropKind((PoisonAttr,), "PoisonAttrInterface instance"), default=POISON)
    syntax = "attr-dict (`<` $value^ `>`)? `:` type($out)"


class Unreachable(Op, name="ub.unreachable", traits=TERMINATOR):
    syntax = "attr-dict"
