"""`affine.parallel`: a nest of loops whose iterations are independent, and may reduce."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.affine.operands import subscripts_text, verify_map_operands
from gpuopt.dialects.affine.ops.control import Bound, plain_bound
from gpuopt.dialects.arith.attributes import ATOMIC_RMW_KIND
from gpuopt.interfaces.flow import arrow_text, parse_body, print_body
from gpuopt.interfaces.loops import Counter, LoopLike
from gpuopt.interfaces.speculation import AlwaysSafe
from gpuopt.ir import (
    ALLOCATION_SCOPE,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineMap,
    AffineSymbol,
    DenseAttr,
    FloatType,
    IntegerType,
    Op,
    Parser,
    Printer,
    Region,
    Results,
    StringAttr,
    TensorType,
    Type,
    Use,
    Value,
    i32,
    index,
    operands,
    prop,
    quote,
    region,
    results,
)
from gpuopt.ir.properties import AFFINE_MAP, I64_LIST, ArrayOf, PropKind

_GROUPS = PropKind(DenseAttr, "32-bit signless integer elements attribute", lambda attr: attr.type.element is i32)


def can_reduce(kind: str, type: Type) -> bool:
    match kind:
        case "assign":
            return True
        case "addf" | "mulf" | "maximumf" | "minimumf":
            return isinstance(type, FloatType)
        case "addi" | "muli" | "andi" | "ori":
            return isinstance(type, IntegerType)
        case "maxs" | "mins" | "maxu" | "minu":
            return isinstance(type, IntegerType) and type.sign == kind[-1]
    return False


def _parse_bounds(p: Parser, keyword: str) -> tuple[AffineMap, DenseAttr, list[Value]]:
    """`(%a, min(%b, 4))`: one map for all, how many of its results each bound has, and its operands."""

    dims: dict[Value, int] = {}
    symbols: dict[Value, int] = {}

    def positions(uses: list[Use], among: dict[Value, int]) -> list[int]:
        return [among.setdefault(value, len(among)) for value in p.resolve_all(uses, index)]

    def group() -> list[AffineExpr]:
        if p.accept(keyword):
            map, uses = p.affine_map_of_operands("()")
            exprs, dim_uses, symbol_uses = map.results, uses[: map.num_dims], uses[map.num_dims :]
        else:
            expr, dim_uses, symbol_uses = p.affine_expr_of_operands()
            exprs = (expr,)
        new_dims = [AffineDim(position) for position in positions(dim_uses, dims)]
        new_symbols = [AffineSymbol(position) for position in positions(symbol_uses, symbols)]
        return [each.substitute(new_dims, new_symbols) for each in exprs]

    groups = p.delimited("(", group, ")")
    map = AffineMap(len(dims), len(symbols), tuple([expr for each in groups for expr in each]))
    return map, DenseAttr.of(TensorType((len(groups),), i32), [len(each) for each in groups]), [*dims, *symbols]


def _parse_reduction(p: Parser) -> str:
    start, found = p.pos, p.attribute()
    if not isinstance(found, StringAttr):
        raise p.error("invalid kind of attribute specified", start)
    if found.value not in ATOMIC_RMW_KIND.numbers:
        raise p.error(f"invalid reduction value: {found}", start)
    return found.value


class Parallel(LoopLike, AlwaysSafe, name="affine.parallel", traits=ALLOCATION_SCOPE):
    """A band of parallel loops. Each bound is the greatest or least of a group of a map's results."""

    lower_bounds_map: AffineMap = prop(AFFINE_MAP, "lowerBoundsMap")
    lower_bounds_groups: DenseAttr = prop(_GROUPS, "lowerBoundsGroups")
    upper_bounds_map: AffineMap = prop(AFFINE_MAP, "upperBoundsMap")
    upper_bounds_groups: DenseAttr = prop(_GROUPS, "upperBoundsGroups")
    steps: Sequence[int] = prop(I64_LIST)
    reductions: Sequence[str] = prop(ArrayOf(ATOMIC_RMW_KIND, "Reduction ops"))
    map_operands: Sequence[Value] = operands(index)
    outs: Results = results()
    region: Region = region(1, 1)
    implicit_terminator = "affine.yield"
    is_parallel = True

    @property
    def lower(self) -> Bound:
        return self.lower_bounds_map, self.operands[: self.lower_bounds_map.num_inputs]

    @property
    def upper(self) -> Bound:
        return self.upper_bounds_map, self.operands[self.lower_bounds_map.num_inputs :]

    def bounds(self, upper: bool) -> list[Bound]:
        """The lower or upper bound of each loop."""
        map, values = self.upper if upper else self.lower
        exprs = iter(map.results)
        sizes = (self.upper_bounds_groups if upper else self.lower_bounds_groups).values()
        return [(map.with_results([next(exprs) for _ in range(size)]), values) for size in sizes]

    def counters(self) -> Sequence[Counter]:
        lower = map(plain_bound, self.bounds(False))
        upper = map(plain_bound, self.bounds(True))
        return list(map(Counter, self.region.args, lower, upper, self.steps))

    @classmethod
    def parse(cls, p: Parser) -> Op:
        variables = p.delimited("(", p.argument, ")", " in argument list")
        p.expect("=")
        lower, lower_groups, lower_values = _parse_bounds(p, "max")
        p.expect("to")
        upper, upper_groups, upper_values = _parse_bounds(p, "min")
        steps = [1] * len(variables)
        if p.accept("step"):
            map, _ = p.affine_map_of_operands("()")
            steps = [expr.value for expr in map.results if isinstance(expr, AffineConstant)]
            if len(steps) != len(map.results):
                raise p.error("steps must be constant integers", p.op_start)
        reductions = p.delimited("(", lambda: _parse_reduction(p), ")") if p.accept("reduce") else []
        types = p.arrow_types()
        body = parse_body(p, variables, [index] * len(variables), "affine.yield")
        op = cls(lower, lower_groups, upper, upper_groups, steps, reductions, lower_values + upper_values, types, body)
        return op.set_attrs(p.attr_dict())

    def print(self, p: Printer) -> None:
        def bounds_text(upper: bool) -> str:
            keyword, texts = "min" if upper else "max", []
            for map, values in self.bounds(upper):
                text = subscripts_text(p, map, values)
                texts.append(text if len(map.results) == 1 else f"{keyword}({text})")
            return ", ".join(texts)

        p.write(f" ({p.names(self.region.args)}) = ({bounds_text(False)}) to ({bounds_text(True)})")
        if set(self.steps) - {1}:
            p.write(f" step ({', '.join(map(str, self.steps))})")
        if self.results:
            p.write(f" reduce ({', '.join(map(quote, self.reductions))}){arrow_text(self)}")
        print_body(p, self, self.region)
        p.attr_dict(self, self.declaration.property_names)

    def verify(self) -> None:
        lower, upper, args = self.lower_bounds_groups, self.upper_bounds_groups, self.region.args
        if len({len(args), lower.type.size, upper.type.size, len(self.steps)}) > 1:
            raise self.error(
                f"the number of region arguments ({len(args)}) and the number of map groups for lower "
                f"({lower.type.size}) and upper bound ({upper.type.size}), and the number of steps "
                f"({len(self.steps)}) must all match"
            )
        for side, groups, (map, values) in ("lower", lower, self.lower), ("upper", upper, self.upper):
            if min(groups.values(), default=1) <= 0:
                raise self.error(f"expected {side} bound map to have at least one result")
            if sum(groups.values()) != len(map.results):
                raise self.error(f"expected {side} bounds map to have {sum(groups.values())} results")
            if len(values) != map.num_inputs:
                raise self.error(f"expected {side} bounds map to have as many inputs as the bounds have operands")
        if any([arg.type is not index for arg in args]):
            raise self.error("expects arguments for the induction variable to be of index type")
        if len(self.reductions) != len(self.results):
            raise self.error("a reduction must be specified for each output")
        if not all([can_reduce(*pair) for pair in zip(self.reductions, self.result_types, strict=True)]):
            raise self.error("result type cannot match reduction attribute")

    def verify_context(self) -> None:
        for map, values in self.lower, self.upper:
            verify_map_operands(self, values, map.num_dims)
