"""`scf.while`, and the `scf.condition` that ends its first region."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.scf.ops.branches import Yield
from gpuopt.interfaces.flow import Constants, Edge, assignments_text, last_op, parse_assignments
from gpuopt.interfaces.loops import LoopLike
from gpuopt.ir import (
    PURE,
    SINGLE_BLOCK,
    TERMINATOR,
    FunctionType,
    IntegerAttr,
    Op,
    Parser,
    Printer,
    Region,
    Results,
    Value,
    i1,
    operand,
    operands,
    region,
    results,
)
from gpuopt.ir.constraints import wrong_kind


class Condition(Op, name="scf.condition", traits=PURE | TERMINATOR):
    """Ends the first region of `scf.while`: goes on to the second, or leaves the loop."""

    condition: Value = operand(i1)
    args: Sequence[Value] = operands()
    syntax = "`(` $condition `)` attr-dict ($args^ `:` type($args))?"
    parents = ("scf.while",)


class While(LoopLike, name="scf.while", traits=SINGLE_BLOCK):
    """Runs its first region, and for as long as that one's condition holds, the second and the first again."""

    inits: Sequence[Value] = operands()
    outs: Results = results()
    before: Region = region(1, 1)
    after: Region = region(1, 1)

    @property
    def condition_op(self) -> Condition:
        end = last_op(self.before)
        assert isinstance(end, Condition)
        return end

    @classmethod
    def parse(cls, p: Parser) -> Op:
        args, inits = parse_assignments(p) if p.token == "(" else ([], [])
        start = p.pos
        signature = p.colon_type()
        if not isinstance(signature, FunctionType):
            raise p.error(wrong_kind(signature, FunctionType), start)
        if len(signature.inputs) != len(inits):
            counts = f"(expected {len(inits)} got {len(signature.inputs)})"
            raise p.error(f"expected as many input types as operands {counts}", start)
        values = p.resolve_all(inits, signature.inputs)
        for argument, type in zip(args, signature.inputs, strict=True):
            argument.type = type
        before = p.region(args)
        p.expect("do")
        after = p.region()
        return cls.create(values, signature.results, p.attr_dict(keyword=True), [before, after])

    def print(self, p: Printer) -> None:
        inits = f" {assignments_text(p, self.before.args, self.operands)}" if self.operands else ""
        p.write(f"{inits} : {FunctionType(self.operand_types, self.result_types).text} ")
        p.region(self.before, entry_args=False)
        p.write(" do ")
        p.region(self.after)
        p.attr_dict(self, keyword=True)

    def edges(self) -> list[Edge]:
        before, after = self.regions
        return [
            Edge(self, 0, before, before.args),
            Edge(last_op(before), 1, None, self.results),
            Edge(last_op(before), 1, after, after.args),
            Edge(last_op(after), 0, before, before.args),
        ]

    def next_regions(self, source: Op, constants: Constants = None) -> Sequence[Region | None]:
        if source is not self.condition_op:
            return (self.before,)
        if constants and isinstance(constants[0], IntegerAttr):
            return (self.after if constants[0].value else None,)
        return None, self.after

    def invocation_bounds(self, region: Region) -> tuple[int, int | None]:
        return 1 if region is self.before else 0, None

    def verify(self) -> None:
        for title, body, kind in ("before", self.before, Condition), ("after", self.after, Yield):
            if not isinstance(end := last_op(body), kind):
                error = self.error(f"expects the '{title}' region to terminate with '{kind.name}'")
                raise error.note(end.loc, "terminator here")
