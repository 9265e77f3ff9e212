"""Affine loops and conditions."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.affine.operands import applied_text, parse_operands_of, verify_map_operands
from gpuopt.dialects.affine.ops.indices import divides_by_variable
from gpuopt.interfaces.flow import (
    Constants,
    Edge,
    RegionBranch,
    arrow_text,
    assignments_text,
    last_op,
    loop_edges,
    parse_assignments,
    parse_body,
    parse_branches,
    print_body,
    print_branches,
    required_arrow_types,
    verify_carried,
)
from gpuopt.interfaces.loops import Counter, LoopLike
from gpuopt.interfaces.speculation import AlwaysSafe, ConditionallySpeculatable
from gpuopt.interfaces.views import Index
from gpuopt.ir import (
    ALLOCATION_SCOPE,
    NO_REGION_ARGUMENTS,
    PURE,
    RETURN_LIKE,
    TERMINATOR,
    AffineMap,
    AffineSymbol,
    Argument,
    Block,
    IntegerAttr,
    IntegerSet,
    Op,
    Parser,
    Printer,
    Region,
    Results,
    Type,
    Use,
    Value,
    index,
    operands,
    prop,
    region,
    results,
    results_text,
)
from gpuopt.ir.properties import AFFINE_MAP, INDEX, INTEGER_SET

SYMBOL_IDENTITY = AffineMap(0, 1, (AffineSymbol(0),))
Bound = tuple[AffineMap, Sequence[Value]]


class Yield(Op, name="affine.yield", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Ends the region of an affine op, and passes values on."""

    values: Sequence[Value] = operands()
    syntax = "attr-dict ($values^ `:` type($values))?"

    def verify_context(self) -> None:
        parent = self.parent_op
        if parent is None or parent.name not in ("affine.for", "affine.if", "affine.parallel"):
            raise self.error("only terminates affine.if/for/parallel regions")
        if len(parent.results) != len(self.operands):
            raise self.error("parent of yield must have same number of results as the yield operands")
        if parent.result_types != self.operand_types:
            raise self.error("types mismatch between yield op and its parent")


def plain_bound(bound: Bound) -> Index | None:
    """The number or the value that a bound is, if it is no more than that."""
    map, values = bound
    if len(map.results) == 1 and map.results[0] in map.inputs:
        return values[map.inputs.index(map.results[0])]
    return map.constant_value


def _parse_bound(p: Parser, side: str, keyword: str) -> Bound:
    has_keyword = p.accept(keyword)
    if uses := p.operands():
        if len(uses) > 1:
            raise p.error("expected only one loop bound operand", p.op_start)
        return SYMBOL_IDENTITY, p.resolve_all(uses, index)
    start, found = p.pos, p.attribute(index)
    if isinstance(found, IntegerAttr):
        return AffineMap.constant(found.value), []
    if not isinstance(found, AffineMap):
        raise p.error("expected valid affine map representation for loop bounds", p.op_start)
    values = parse_operands_of(p, found)
    if len(found.results) > 1 and not has_keyword:
        raise p.error(f"{side} loop bound affine map with multiple results requires '{keyword}' prefix", start)
    return found, values


def _bound_text(p: Printer, map: AffineMap, values: Sequence[Value], keyword: str) -> str:
    if not values and map.constant_value is not None:
        return str(map.constant_value)
    if map is SYMBOL_IDENTITY:
        return p.name(values[0])
    text = applied_text(p, map, values)
    return text if len(map.results) == 1 else f"{keyword} {text}"


class For(LoopLike, ConditionallySpeculatable, name="affine.for", traits=ALLOCATION_SCOPE):
    """Runs from the greatest result of one map up to the least of another."""

    lower_bound_map: AffineMap = prop(AFFINE_MAP, "lowerBoundMap")
    lower_bound_operands: Sequence[Value] = operands(index)
    upper_bound_map: AffineMap = prop(AFFINE_MAP, "upperBoundMap")
    upper_bound_operands: Sequence[Value] = operands(index)
    step: int = prop(INDEX)
    inits: Sequence[Value] = operands()
    outs: Results = results()
    region: Region = region(1, 1)
    implicit_terminator = "affine.yield"

    @property
    def body(self) -> Block:
        return self.regions[0].entry

    @property
    def lower(self) -> Bound:
        return self.lower_bound_map, self.lower_bound_operands

    @property
    def upper(self) -> Bound:
        return self.upper_bound_map, self.upper_bound_operands

    @property
    def trip_count(self) -> int | None:
        """Known if both bounds are constants."""
        lower, upper = self.lower_bound_map.constant_value, self.upper_bound_map.constant_value
        if lower is None or upper is None or self.step <= 0:
            return None
        return max(0, -((lower - upper) // self.step))

    @classmethod
    def parse(cls, p: Parser) -> Op:
        variable = p.argument()
        p.expect("=")
        lower = _parse_bound(p, "lower", "max")
        if not p.accept("to"):
            raise p.error("expected 'to' between bounds")
        upper = _parse_bound(p, "upper", "min")
        step = 1
        if p.accept("step"):
            start, step = p.pos, INDEX.decode(INDEX.parse(p))
            if step < 0:
                raise p.error("expected step to be representable as a positive signed integer", start)
        args: list[Argument] = []
        inits: list[Use] = []
        types: list[Type] = []
        if p.accept("iter_args"):
            args, inits = parse_assignments(p)
            types = required_arrow_types(p)
        values = list(map(p.resolve, inits, types))
        if len(args) != len(types):
            raise p.error("mismatch between the number of loop-carried values and results", p.op_start)
        body = parse_body(p, [variable, *args], [index, *types], "affine.yield")
        return cls(*lower, *upper, step, values, types, body).set_attrs(p.attr_dict())

    def print(self, p: Printer) -> None:
        variable, *args = self.region.args
        p.write(f" {p.argument(variable, typed=False)} = ")
        lower = _bound_text(p, self.lower_bound_map, self.lower_bound_operands, "max")
        upper = _bound_text(p, self.upper_bound_map, self.upper_bound_operands, "min")
        p.write(f"{lower} to {upper}")
        if self.step != 1:
            p.write(f" step {self.step}")
        if args:
            p.write(f" iter_args{assignments_text(p, args, self.inits)}{arrow_text(self)}")
        print_body(p, self, self.region)
        p.attr_dict(self, self.declaration.property_names)

    def counters(self) -> Sequence[Counter]:
        return (Counter(self.body.args[0], plain_bound(self.lower), plain_bound(self.upper), self.step),)

    def edges(self) -> list[Edge]:
        return loop_edges(self, self.region, len(self.inits))

    def next_regions(self, source: Op, constants: Constants = None) -> Sequence[Region | None]:
        trips = self.trip_count
        if source is self and trips is not None:
            return (self.region if trips else None,)
        return (None,) if trips == 1 else (self.region, None)

    def is_safe(self) -> bool:
        """With another step, the induction variable may wrap around."""
        return self.step == 1 and not divides_by_variable(self.lower_bound_map, self.upper_bound_map)

    def verify_regions(self) -> None:
        args, yielded = self.region.args, last_op(self.region).operands
        if self.inits or self.results or yielded or len(args) > 1:
            verify_carried(self, self.inits, args[1:], yielded or None, results=False)
            super().verify_regions()
        if not args or args[0].type is not index:
            raise self.error("expected body to have a single index argument for the induction variable")
        bounds = (
            ("lower", self.lower_bound_map, self.lower_bound_operands),
            ("upper", self.upper_bound_map, self.upper_bound_operands),
        )
        for _, map, values in bounds:
            if values:
                verify_map_operands(self, values, map.num_dims)
        for side, map, values in bounds:
            if not map.results:
                raise self.error(f"expected {side} bound map to have at least one result")
            if len(values) != map.num_inputs:
                raise self.error(f"expected {side} bound map to have as many inputs as the bound has operands")


class If(RegionBranch, AlwaysSafe, name="affine.if", traits=NO_REGION_ARGUMENTS):
    """Runs its first region if the operands are in the set."""

    condition: IntegerSet = prop(INTEGER_SET)
    args: Sequence[Value] = operands()
    outs: Results = results()
    then_region: Region = region(1, 1)
    else_region: Region = region()
    implicit_terminator = "affine.yield"

    @classmethod
    def parse(cls, p: Parser) -> Op:
        condition = INTEGER_SET.parse(p)
        assert isinstance(condition, IntegerSet)
        values, types = parse_operands_of(p, condition), p.arrow_types()
        branches = parse_branches(p, "affine.yield")
        return cls.create(values, types, {"condition": condition, **p.attr_dict()}, branches)

    def print(self, p: Printer) -> None:
        p.write(" " + applied_text(p, self.condition, self.operands))
        if self.results:
            p.write(f" -> {results_text(self.result_types)}")
        print_branches(p, self)
        p.attr_dict(self, ["condition"])

    def edges(self) -> list[Edge]:
        skipping = [Edge(self, len(self.operands), None, self.results)] if self.else_region.is_empty else []
        return skipping + super().edges()

    def verify(self) -> None:
        if len(self.operands) != self.condition.num_inputs:
            raise self.error("operand count and condition integer set dimension and symbol count must match")

    def verify_context(self) -> None:
        verify_map_operands(self, self.operands, self.condition.num_dims)
