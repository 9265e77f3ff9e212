"""The sequential loops: `scf.for` and `scf.while`."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.scf.branches import Yield, ending_in_yield
from gpuopt.ir import (
    ALLOCATION_SCOPE,
    PURE,
    SINGLE_BLOCK,
    TERMINATOR,
    UNIT,
    UNKNOWN,
    Argument,
    Block,
    FunctionType,
    Location,
    Op,
    Parser,
    Printer,
    Region,
    Results,
    Type,
    Use,
    Value,
    i1,
    index,
    operand,
    operands,
    prop,
    region,
    results,
)
from gpuopt.ir.constraints import SIGNLESS_INTEGER_OR_INDEX, wrong_kind
from gpuopt.ir.flow import (
    Edge,
    RegionBranch,
    arrow_text,
    assignments_text,
    last_op,
    loop_edges,
    parse_assignments,
    parse_body,
    print_body,
    required_arrow_types,
    verify_carried,
)
from gpuopt.ir.properties import FLAG

_SAME_BOUNDS = "all of {lowerBound, upperBound, step} have same type"


class For(RegionBranch, name="scf.for", traits=ALLOCATION_SCOPE):
    lower_bound: Value = operand(SIGNLESS_INTEGER_OR_INDEX)
    upper_bound: Value = operand(like="lower_bound", says=_SAME_BOUNDS)
    step: Value = operand(like="lower_bound", says=_SAME_BOUNDS)
    init_args: Sequence[Value] = operands()
    outs: Results = results()
    region: Region = region(1, 1)
    unsigned_cmp: bool = prop(FLAG, "unsignedCmp")
    implicit_terminator = "scf.yield"

    @classmethod
    def build(
        cls, lower: Value, upper: Value, step: Value, inits: Sequence[Value] = (), loc: Location = UNKNOWN
    ) -> For:
        """The body holds its `scf.yield` if nothing is carried, and is otherwise empty."""
        types = [value.type for value in inits]
        body = Block([lower.type], loc)
        for value in inits:
            body.add_arg(value.type, value.loc)
        return cls(lower, upper, step, inits, types, Region(body if inits else ending_in_yield(body)))

    @property
    def body(self) -> Block:
        return self.regions[0].entry

    @property
    def induction_var(self) -> Value:
        return self.body.args[0]

    @property
    def iter_args(self) -> Sequence[Value]:
        return self.body.args[1:]

    @classmethod
    def parse(cls, p: Parser) -> Op:
        unsigned, (name, *bounds) = p.accept("unsigned"), p.operands_in("% = % to % step %")
        args: list[Argument] = []
        inits: list[Use] = []
        types: list[Type] = []
        if p.accept("iter_args"):
            args, inits = parse_assignments(p)
            types = required_arrow_types(p)
        if len(args) != len(types):
            raise p.error("mismatch in number of loop-carried values and defined values", p.op_start)
        type = p.type() if p.accept(":") else index
        body = parse_body(p, [Argument(name), *args], [type, *types], "scf.yield")
        values = p.resolve_all(bounds, type) + p.resolve_all(inits, types)
        return cls.create(values, types, {"unsignedCmp": UNIT if unsigned else None, **p.attr_dict()}, [body])

    def print(self, p: Printer) -> None:
        (lower, upper, step, *inits), (variable, *args) = self.operands, self.body.args
        text = f" {p.name(variable)} = {p.name(lower)} to {p.name(upper)} step {p.name(step)}"
        if inits:
            text += f" iter_args{assignments_text(p, args, inits)}{arrow_text(self)}"
        if variable.type is not index:
            text += f"  : {variable.type.text}"  # mlir-opt prints two spaces here
        p.write(" unsigned" + text if self.unsigned_cmp else text)
        print_body(p, self, self.regions[0])
        p.attr_dict(self, ["unsignedCmp"])

    def edges(self) -> list[Edge]:
        return loop_edges(self, self.regions[0], len(self.results))

    def verify(self) -> None:
        if len(self.operands) - 3 != len(self.results):
            raise self.error("mismatch in number of loop-carried values and defined values")

    def verify_regions(self) -> None:
        args, yielded = self.body.args, last_op(self.regions[0]).operands
        if self.results or yielded or len(args) > 1:
            verify_carried(self, self.init_args, args[1:], yielded or None)
            super().verify_regions()
        if not args or args[0].type is not self.operands[0].type:
            raise self.error("expected induction variable to be same type as bounds and step")


class Condition(Op, name="scf.condition", traits=PURE | TERMINATOR):
    """Ends the first region of `scf.while`: goes on to the second, or leaves the loop."""

    condition: Value = operand(i1)
    args: Sequence[Value] = operands()
    syntax = "`(` $condition `)` attr-dict ($args^ `:` type($args))?"
    parents = ("scf.while",)


class While(RegionBranch, name="scf.while", traits=SINGLE_BLOCK):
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

    def verify(self) -> None:
        for title, body, kind in ("before", self.before, Condition), ("after", self.after, Yield):
            if not isinstance(end := last_op(body), kind):
                error = self.error(f"expects the '{title}' region to terminate with '{kind.name}'")
                raise error.note(end.loc, "terminator here")
