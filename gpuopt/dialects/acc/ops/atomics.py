"""The acc ops that access a variable atomically."""

from __future__ import annotations

from gpuopt.dialects.acc.clauses import IF
from gpuopt.dialects.acc.types import POINTER, variable_type
from gpuopt.ir import (
    READ,
    RECURSIVE_EFFECTS,
    SINGLE_BLOCK,
    WRITE,
    Op,
    Region,
    Type,
    Value,
    i1,
    operand,
    optional_operand,
    prop,
    region,
)
from gpuopt.ir.properties import TYPE


class AtomicRead(Op, name="acc.atomic.read"):
    """Copies from `x` to `v`."""

    x: Value = operand(POINTER)
    v: Value = operand(POINTER)
    condition: Value | None = optional_operand(i1)
    element_type: Type = prop(TYPE)
    syntax = f"oilist({IF}) $v `=` $x `:` type($v) `,` type($x) `,` $element_type attr-dict"

    def verify(self) -> None:
        if self.x is self.v:
            raise self.plain_error("read and write must not be to the same location for atomic reads")


class AtomicWrite(Op, name="acc.atomic.write"):
    """Stores to `x`."""

    x: Value = operand(POINTER)
    expr: Value = operand()
    condition: Value | None = optional_operand(i1)
    syntax = f"oilist({IF}) $x `=` $expr `:` type($x) `,` type($expr) attr-dict"

    def verify(self) -> None:
        if variable_type(self.x.type) not in (None, self.expr.type):
            raise self.plain_error("address must dereference to value type")


class AtomicUpdate(Op, name="acc.atomic.update", traits=RECURSIVE_EFFECTS | SINGLE_BLOCK):
    """The region goes from the old value to the new."""

    x: Value = operand(POINTER, effects=READ | WRITE)
    condition: Value | None = optional_operand(i1)
    region: Region = region(1, 1)
    implicit_terminator = "acc.yield"
    syntax = f"oilist({IF}) $x `:` type($x) $region attr-dict"

    def verify_regions(self) -> None:
        body = self.region.entry
        if len(body.args) != 1:
            raise self.plain_error("the region must accept exactly one argument")
        if not body.terminator or body.terminator.operand_types != body.arg_types:
            raise self.plain_error("input and yielded value must have the same type")


class AtomicCapture(Op, name="acc.atomic.capture", traits=RECURSIVE_EFFECTS | SINGLE_BLOCK):
    """A read and a change of one variable, as one step."""

    condition: Value | None = optional_operand(i1)
    region: Region = region(1, 1)
    implicit_terminator = "acc.terminator"
    syntax = f"oilist({IF}) $region attr-dict"

    def verify_regions(self) -> None:
        steps = self.region.entry.ops[:-1]
        if len(steps) != 2:
            raise self.plain_error(
                "expected three operations in atomic.capture region (one terminator, and two atomic ops)"
            )
        allowed = (AtomicUpdate, AtomicRead), (AtomicRead, AtomicUpdate), (AtomicRead, AtomicWrite)
        if tuple(map(type, steps)) not in allowed:
            raise steps[0].plain_error("invalid sequence of operations in the capture region")
