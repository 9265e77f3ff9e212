"""The counted loop, `scf.for`."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.scf.ops.branches import ending_in_yield
from gpuopt.interfaces.flow import (
    arrow_text,
    assignments_text,
    last_op,
    parse_assignments,
    parse_body,
    print_body,
    required_arrow_types,
    verify_carried,
)
from gpuopt.interfaces.loops import Counter, LoopLike
from gpuopt.interfaces.speculation import ConditionallySpeculatable
from gpuopt.ir import (
    ALLOCATION_SCOPE,
    UNIT,
    UNKNOWN,
    Argument,
    Block,
    Location,
    Op,
    Parser,
    Printer,
    Region,
    Results,
    Type,
    Use,
    Value,
    index,
    operand,
    operands,
    prop,
    region,
    results,
)
from gpuopt.ir.constraints import SIGNLESS_INTEGER_OR_INDEX
from gpuopt.ir.properties import FLAG

_SAME_BOUNDS = "all of {lowerBound, upperBound, step} have same type"


class For(LoopLike, ConditionallySpeculatable, name="scf.for", traits=ALLOCATION_SCOPE):
    """Runs its body from the lower bound by steps while below the upper one, and may carry values along."""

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
        if not isinstance(lower, Value):
            raise TypeError(f"For.build: 'lower' must be a Value, as b(arith.constant(0, index)) is, but got {lower!r}")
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
        unsigned = p.accept("unsigned")
        name, *bounds = p.operands_in("% = % to % step %")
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
        lower, upper, step, *inits = self.operands
        variable, *args = self.region.args
        text = f" {p.name(variable)} = {p.name(lower)} to {p.name(upper)} step {p.name(step)}"
        if inits:
            text += f" iter_args{assignments_text(p, args, inits)}{arrow_text(self)}"
        if variable.type is not index:
            text += f"  : {variable.type.text}"  # mlir-opt prints two spaces here
        p.write(" unsigned" + text if self.unsigned_cmp else text)
        print_body(p, self, self.regions[0])
        p.attr_dict(self, ["unsignedCmp"])

    def counters(self) -> Sequence[Counter]:
        return (Counter(self.induction_var, self.lower_bound, self.upper_bound, self.step, self.unsigned_cmp),)

    def is_safe(self) -> bool:
        """With another step, the induction variable may wrap around."""
        return bool(self.step.const == 1)

    def verify(self) -> None:
        if len(self.init_args) != len(self.results):
            raise self.error("mismatch in number of loop-carried values and defined values")

    def verify_regions(self) -> None:
        args, yielded = self.region.args, last_op(self.region).operands
        if self.results or yielded or len(args) > 1:
            verify_carried(self, self.init_args, args[1:], yielded or None)
            if not yielded:  # else that has checked every edge
                super().verify_regions()
        if not args or args[0].type is not self.operands[0].type:
            raise self.error("expected induction variable to be same type as bounds and step")
