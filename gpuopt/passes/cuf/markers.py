"""The ops and attributes by which lowered Fortran tells the simulator what the source said. They are never printed."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir import (
    PURE,
    TERMINATOR,
    Op,
    OptionalResult,
    Region,
    Result,
    StringAttr,
    Value,
    operand,
    operands,
    optional_operand,
    optional_result,
    prop,
    region,
    result,
)
from gpuopt.ir.properties import STRING

NAME = "fortran.name"  # of a procedure, or of the variable that an op allocates or accesses
SIGNATURE = "fortran.signature"  # a procedure's type in FIR
PARAMETERS = "fortran.parameters"  # the names of its dummy arguments
ENQUEUE = "fortran.enqueue"  # a function that is called with the stream of each launch, to order it with the others


def name_on(op: Op | None) -> str:
    name = op and op.get_attr(NAME)
    return name.value if isinstance(name, StringAttr) else ""


class Element(Op, name="fortran.element"):
    """The address of an array's element, whose subscripts must be within bounds. A negative extent is not known.

    `dimensions` has a subscript, a lower bound, an extent and a stride in bytes for each.
    """

    base: Value = operand()
    dimensions: Sequence[Value] = operands()
    variable: str = prop(STRING)
    verb: str = prop(STRING)
    out: Result = result(like="base")


class Undefined(Op, name="fortran.undefined", traits=PURE):
    """What a variable holds until it is given a value."""

    variable: str = prop(STRING)
    out: Result = result()


class Refusal(Op, name="fortran.refusal"):
    """Stands for the body of a procedure that could not be lowered, which is an error only if it is called."""

    message: str = prop(STRING)


class AtOnce(Op, name="fortran.at_once"):
    """Runs its body for 0, 1... below `count`, in any order.

    By `kind`, it gives nothing (`each`), adds what the body yields to `start` (`sum`), or gives the number of the first
    iteration that yields the most (`max`) or the least (`min`).
    """

    kind: str = prop(STRING)
    count: Value = operand()
    start: Value | None = optional_operand()
    out: OptionalResult = optional_result()
    body: Region = region(1, 1)


class Yield(Op, name="fortran.yield", traits=PURE | TERMINATOR):
    values: Sequence[Value] = operands()
