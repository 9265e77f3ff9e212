"""The shape ops that check something, and that run code once it has been checked."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.shape.ops.arithmetic import SHAPE
from gpuopt.dialects.shape.types import WitnessType
from gpuopt.interfaces.flow import arrow_text, last_op, parse_body, print_body
from gpuopt.ir import (
    COMMUTATIVE,
    CONSTANT,
    PURE,
    RECURSIVE_EFFECTS,
    RETURN_LIKE,
    SINGLE_BLOCK,
    TERMINATOR,
    Attribute,
    IntegerAttr,
    Op,
    Parser,
    Printer,
    Region,
    Result,
    Results,
    Value,
    i1,
    operand,
    operands,
    prop,
    region,
    result,
    results,
)
from gpuopt.ir.properties import BOOL, STRING


class OfShapes(Op, traits=COMMUTATIVE):
    shapes: Sequence[Value] = operands(SHAPE)
    out: Result = result(WitnessType())
    syntax = "$shapes attr-dict `:` type($shapes)"


class CstrBroadcastable(OfShapes, name="shape.cstr_broadcastable"):
    """The shapes must broadcast to one."""

    def verify(self) -> None:
        if len(self.shapes) < 2:
            raise self.error("required at least 2 input shapes")


class CstrEq(OfShapes, name="shape.cstr_eq"):
    """The shapes must be equal."""


class CstrRequire(Op, name="shape.cstr_require"):
    """The condition must hold."""

    pred: Value = operand(i1)
    msg: str = prop(STRING)
    out: Result = result(WitnessType())
    syntax = "$pred `,` $msg attr-dict"


class ConstWitness(Op, name="shape.const_witness", traits=PURE | CONSTANT):
    """A check whose outcome is known."""

    passing: bool = prop(BOOL)
    out: Result = result(WitnessType())
    syntax = "$passing attr-dict"

    def constant(self) -> Attribute:
        return IntegerAttr(self.passing, i1)


class AssumingAll(Op, name="shape.assuming_all", traits=PURE | COMMUTATIVE):
    """All of some checks."""

    inputs: Sequence[Value] = operands(WitnessType())
    out: Result = result(WitnessType())
    syntax = "$inputs attr-dict"

    def verify(self) -> None:
        if not self.inputs:
            raise self.error("no operands specified")


class Assuming(Op, name="shape.assuming", traits=RECURSIVE_EFFECTS | SINGLE_BLOCK):
    """Runs its region, which may rely on what was checked."""

    witness: Value = operand(WitnessType())
    outs: Results = results()
    region: Region = region(1, 1)
    implicit_terminator = "shape.assuming_yield"

    @classmethod
    def parse(cls, p: Parser) -> Op:
        witness = p.resolve(p.operand(), WitnessType())
        types = p.arrow_types()
        body = parse_body(p, (), (), "shape.assuming_yield")
        return cls.create([witness], types, p.attr_dict(), [body])

    def print(self, p: Printer) -> None:
        p.write(f" {p.name(self.witness)}{arrow_text(self)}")
        print_body(p, self, self.region)
        p.attr_dict(self)

    def verify_regions(self) -> None:
        if last_op(self.region).operand_types != self.result_types:
            raise self.error("must yield a value of the type of each of its results")


class AssumingYield(Op, name="shape.assuming_yield", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Ends `shape.assuming` with its results."""

    values: Sequence[Value] = operands()
    parents = ("shape.assuming",)
    syntax = "attr-dict ($values^ `:` type($values))?"
