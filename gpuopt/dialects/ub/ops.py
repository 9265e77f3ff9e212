"""The ub dialect's ops."""

from __future__ import annotations

from gpuopt.dialects.ub.attributes import POISON, PoisonAttr
from gpuopt.ir import CONSTANT, PURE, TERMINATOR, Attribute, Op, Result, prop, result
from gpuopt.ir.properties import PropKind


class Poison(Op, name="ub.poison", traits=PURE | CONSTANT):
    """A value that spoils what is computed from it."""

    out: Result = result()
    value: Attribute = prop(PropKind((PoisonAttr,), "PoisonAttrInterface instance"), default=POISON)
    syntax = "attr-dict (`<` $value^ `>`)? `:` type($out)"


class Unreachable(Op, name="ub.unreachable", traits=TERMINATOR):
    """Control never gets here."""

    syntax = "attr-dict"
