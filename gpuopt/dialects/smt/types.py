"""The sorts of the smt dialect."""

from __future__ import annotations

from gpuopt.ir import DialectType, Type, parameter
from gpuopt.ir.constraints import Constraint, instance_of
from gpuopt.ir.declare.parameters import INTEGER, STRING, TYPE, list_of


class Sort(DialectType):
    """The base of these types."""


class BoolType(Sort, name="smt.bool"):
    """True or false."""


class IntType(Sort, name="smt.int"):
    """An integer of any size."""


class BitVectorType(Sort, name="smt.bv"):
    """So many bits."""

    width: int = parameter(INTEGER)
    syntax = "`<` $width `>`"

    def fault(self) -> str | None:
        return "bit-vector must have at least a width of one" if self.width < 1 else None


class ArrayType(Sort, name="smt.array"):
    """A value for each value of the domain."""

    domain: Type = parameter(TYPE)
    range: Type = parameter(TYPE)
    syntax = "`<` `[` $domain `->` $range `]` `>`"

    def fault(self) -> str | None:
        parts = ("domain", self.domain), ("range", self.range)
        return next((f"{name} must be any SMT value type" for name, type in parts if not isinstance(type, Sort)), None)


class FuncType(Sort, name="smt.func"):
    """A function of which only the formulas say anything."""

    domains: tuple[Type, ...] = parameter(list_of(TYPE))
    range: Type = parameter(TYPE)
    syntax = "`<` `(` $domains `)` $range `>`"

    def fault(self) -> str | None:
        if not all(map(PLAIN_SORT.holds, self.domains)):
            return "domain types must be any non-function SMT type"
        return None if PLAIN_SORT.holds(self.range) else "range type must be any non-function SMT type"


class NamedSort(Sort, name="smt.sort"):
    """A sort of which only the formulas say anything."""

    identifier: str = parameter(STRING)
    parameters: tuple[Type, ...] = parameter(list_of(TYPE), default=())
    syntax = "`<` $identifier (`[` $parameters^ `]`)? `>`"


ANY_SORT = instance_of(Sort, "any SMT value type")
PLAIN_SORT = Constraint(
    "any non-function SMT value type", lambda type: isinstance(type, Sort) and not isinstance(type, FuncType)
)
NO_SORT = Constraint("any non-smt type", lambda type: not isinstance(type, Sort))
