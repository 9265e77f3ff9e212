"""The ops that run one of their regions once, and `scf.yield`."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.interfaces.flow import (
    Conditional,
    RegionBranch,
    arrow_text,
    last_op,
    parse_body,
    parse_branches,
    print_branches,
)
from gpuopt.interfaces.speculation import AlwaysSafe
from gpuopt.ir import (
    NO_REGION_ARGUMENTS,
    PURE,
    RETURN_LIKE,
    TERMINATOR,
    UNIT,
    Block,
    IntegerAttr,
    Op,
    Parser,
    Printer,
    Region,
    Results,
    Type,
    Value,
    i1,
    index,
    operand,
    operands,
    prop,
    region,
    regions,
    results,
    results_text,
    types_text,
)
from gpuopt.ir.properties import FLAG, I64_ARRAY


class Yield(Op, name="scf.yield", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Ends the region of an scf op, and passes values on."""

    values: Sequence[Value] = operands()
    syntax = "attr-dict ($values^ `:` type($values))?"
    parents = ("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while")


def ending_in_yield(block: Block) -> Block:
    block.insert(Yield(()))
    return block


class If(Conditional, AlwaysSafe, name="scf.if", traits=NO_REGION_ARGUMENTS):
    """Runs one of two regions, and gives what that yields."""

    condition: Value = operand(i1)
    outs: Results = results()
    then_region: Region = region(1, 1)
    else_region: Region = region(0, 1)
    implicit_terminator = "scf.yield"

    @classmethod
    def build(cls, condition: Value, types: Sequence[Type] = (), with_else: bool = False) -> If:
        """With results both branches are empty blocks; without, each holds just its `scf.yield`."""
        if types:
            return cls(condition, types, Region(Block()), Region(Block()))
        otherwise = Region(ending_in_yield(Block())) if with_else else Region()
        return cls(condition, types, Region(ending_in_yield(Block())), otherwise)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        condition, types = p.resolve(p.operand(), i1), p.arrow_types()
        branches = parse_branches(p, "scf.yield")
        return cls.create([condition], types, p.attr_dict(), branches)

    def print(self, p: Printer) -> None:
        p.write(f" {p.name(self.condition)}{arrow_text(self)}")
        print_branches(p, self)
        p.attr_dict(self)

    def region_for(self, selector: IntegerAttr) -> Region:
        return self.then_region if selector.value else self.else_region

    def verify(self) -> None:
        if self.results and self.else_region.is_empty:
            raise self.error("must have an else block if defining values")


class ExecuteRegion(RegionBranch, name="scf.execute_region"):
    """Runs its region, which may have many blocks, exactly once."""

    outs: Results = results()
    region: Region = region()
    no_inline: bool = prop(FLAG)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        types, no_inline = p.arrow_types(), p.accept("no_inline")
        body = p.region()
        return cls.create((), types, {"no_inline": UNIT if no_inline else None, **p.attr_dict()}, [body])

    def print(self, p: Printer) -> None:
        if self.results:
            p.write(f" -> {results_text(self.result_types)}")
        p.write(" no_inline " if self.no_inline else " ")
        p.region(self.region, entry_args=False)
        p.attr_dict(self, ["no_inline"])

    def verify(self) -> None:
        if self.region.is_empty:
            raise self.error("region needs to have at least one block")
        if self.region.args:
            raise self.error("region cannot have any arguments")


class IndexSwitch(Conditional, name="scf.index_switch"):
    """Runs the region of the case that equals an index, or else the default."""

    arg: Value = operand(index)
    cases: Sequence[int] = prop(I64_ARRAY)
    outs: Results = results()
    default_region: Region = region(1, 1)
    case_regions: Sequence[Region] = regions(1, 1)
    implicit_terminator = "scf.yield"

    @classmethod
    def parse(cls, p: Parser) -> Op:
        arg, attrs = p.operand(), p.attr_dict()
        types = p.types() if p.accept("->") else []
        cases: list[int] = []
        bodies = []
        while p.accept("case"):
            cases.append(p.integer())
            bodies.append(p.region())
        p.expect("default")
        default = parse_body(p, (), (), "scf.yield")
        return cls(p.resolve(arg, index), cases, types, default, bodies).set_attrs(attrs)

    def print(self, p: Printer) -> None:
        p.write(f" {p.name(self.arg)}")
        p.attr_dict(self, ["cases"])
        p.write(f" -> {types_text(self.result_types)} " if self.results else " ")
        for value, body in zip(self.cases, self.case_regions, strict=True):
            p.newline()
            p.write(f"case {value} ")
            p.region(body, entry_args=False)
        p.newline()
        p.write("default ")
        p.region(self.default_region, terminators=bool(self.results or last_op(self.default_region).attrs.items))

    def region_for(self, selector: IntegerAttr) -> Region:
        cases = self.cases
        return self.case_regions[cases.index(selector.signed)] if selector.signed in cases else self.default_region

    def verify(self) -> None:
        cases, bodies = self.cases, self.case_regions
        if len(cases) != len(bodies):
            raise self.error(f"has {len(bodies)} case regions but {len(cases)} case values")
        seen = set()
        for value in cases:
            if value in seen:
                raise self.error(f"has duplicate case value: {value}")
            seen.add(value)
        self._verify_yield(self.default_region, "default region")
        for number, body in enumerate(bodies):
            self._verify_yield(body, f"case region #{number}")

    def _verify_yield(self, body: Region, title: str) -> None:
        end = last_op(body)
        if not isinstance(end, Yield):
            raise self.error(f"expected region to end with scf.yield, but got {end.name}")
        if len(end.operands) != len(self.results):
            counts = f"{len(self.results)} values, but {title} returns {len(end.operands)}"
            raise self.error(f"expected each region to return {counts}").note(end.loc, "see yield operation here")
        for number, (given, wanted) in enumerate(zip(end.operand_types, self.result_types, strict=True)):
            if given is not wanted:
                error = self.error(f"expected result #{number} of each region to be '{wanted}'")
                raise error.note(end.loc, f"{title} returns '{given}' here")
        if body.args:
            raise self.error(f"{title} should have no arguments")
