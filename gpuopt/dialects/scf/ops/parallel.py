"""The parallel loops: `scf.parallel` with its reductions, and `scf.forall`."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.flow import (
    arrow_text,
    assignments_text,
    last_op,
    parse_assignments,
    parse_body,
    print_body,
    verify_carried,
)
from gpuopt.interfaces.loops import Counter, LoopLike
from gpuopt.interfaces.views import Index, index_list_text, known, mixed, parse_index_list, split, verify_index_list
from gpuopt.ir import (
    ALLOCATION_SCOPE,
    GRAPH_REGIONS,
    NO_TERMINATOR,
    PURE,
    RECURSIVE_EFFECTS,
    SINGLE_BLOCK,
    TERMINATOR,
    Argument,
    Attribute,
    Block,
    DialectAttr,
    EnumAttr,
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
    regions,
    results,
    results_text,
)
from gpuopt.ir.constraints import TENSOR
from gpuopt.ir.properties import I64_ARRAY, ArrayOf, PropKind


class ParallelLoop(LoopLike, traits=ALLOCATION_SCOPE):
    """The base of loops with several induction variables, which are their body's first arguments."""

    is_parallel = True

    @property
    def body(self) -> Block:
        return self.regions[0].entry


class Parallel(ParallelLoop, name="scf.parallel"):
    """A loop of any rank whose iterations may run in any order, or at once. It may reduce values."""

    lower_bound: Sequence[Value] = operands(index)
    upper_bound: Sequence[Value] = operands(index)
    step: Sequence[Value] = operands(index)
    init_vals: Sequence[Value] = operands()
    outs: Results = results()
    region: Region = region(1, 1)
    implicit_terminator = "scf.reduce"

    @property
    def reduce_op(self) -> Reduce:
        end = last_op(self.region)
        assert isinstance(end, Reduce)
        return end

    @property
    def initial_values(self) -> Sequence[Value]:
        return self.init_vals

    def counters(self) -> Sequence[Counter]:
        return list(map(Counter, self.body.args, self.lower_bound, self.upper_bound, self.step))

    @classmethod
    def parse(cls, p: Parser) -> Op:
        variables = p.delimited("(", p.argument, ")", " in argument list")
        bounds = []
        for word in ("=", "to", "step"):
            p.expect(word)
            start, uses = p.pos, p.operands("()")
            if len(uses) != len(variables):
                raise p.error(f"expected {len(variables)} operands", start)
            bounds.append(p.resolve_all(uses, index))
        inits = p.operands("()") if p.accept("init") else []
        types = p.arrow_types()
        body = parse_body(p, variables, [index] * len(variables), "scf.reduce")
        attrs = p.attr_dict()
        lower, upper, step = bounds
        return cls(lower, upper, step, p.resolve_all(inits, types), types, body).set_attrs(attrs)

    def print(self, p: Printer) -> None:
        lower, upper, step = map(p.names, (self.lower_bound, self.upper_bound, self.step))
        p.write(f" ({p.names(self.body.args)}) = ({lower}) to ({upper}) step ({step})")
        if self.results:
            p.write(f" init ({p.names(self.init_vals)}) -> {results_text(self.result_types)}")
        p.write(" ")
        p.region(self.region, entry_args=False)
        p.attr_dict(self, ["operandSegmentSizes"])

    def verify(self) -> None:
        steps, variables, end = self.step, self.body.args, last_op(self.region)
        if not steps:
            raise self.error("needs at least one tuple element for lowerBound, upperBound and step")
        for step in set(steps):
            if step.const is not None and step.const <= 0:
                raise self.error("constant step operand must be positive")
        for given in steps, self.lower_bound, self.upper_bound:
            if len(variables) != len(given):
                counts = f"{len(variables)} as bound and step values: {len(given)}"
                raise self.error(f"expects the same number of induction variables: {counts}")
        if self.body.arg_types.count(index) != len(variables):
            raise self.error("expects arguments for the induction variable to be of index type")
        if not isinstance(end, Reduce):
            raise self.error("expects body to terminate with 'scf.reduce'").note(end.loc, "terminator here")
        for noun, count in ("reductions", len(end.regions)), ("initial values", len(self.init_vals)):
            if len(self.results) != count:
                counts = f"{len(self.results)} to be the same as number of {noun}: {count}"
                raise self.error(f"expects number of results: {counts}")
        if self.results and len(end.operands) == len(self.results):
            for number, (given_type, wanted) in enumerate(zip(end.operand_types, self.result_types, strict=True)):
                if given_type is not wanted:
                    wrong = f"{number}-th reduction operand: '{given_type}'"
                    right = f"{number}-th result type: '{wanted}'"
                    raise end.error(f"expects type of {wrong} to be the same as the {right}")

    def verify_regions(self) -> None:
        verify_carried(self, self.init_vals, self.results, None)


class Reduce(Op, name="scf.reduce", traits=TERMINATOR | RECURSIVE_EFFECTS):
    """Ends `scf.parallel`. Each region combines two values of one reduction."""

    values: Sequence[Value] = operands()
    reductions: Sequence[Region] = regions(1, 1)
    syntax = "(`(` $values^ `:` type($values) `)`)? $reductions attr-dict"
    parents = ("scf.parallel",)

    def verify(self) -> None:
        if len(self.regions) != len(self.operands):
            counts = f"{len(self.regions)} to be the same as number of reduction operands: {len(self.operands)}"
            raise self.error(f"expects number of reduction regions: {counts}")

    def verify_regions(self) -> None:
        for number, (type, body) in enumerate(zip(self.operand_types, self.regions, strict=True)):
            if body.entry.arg_types != (type, type):
                raise self.error(f"expected two block arguments with type '{type}' in the {number}-th reduction region")
            if not isinstance(last_op(body), ReduceReturn):
                raise self.error("reduction bodies must be terminated with an 'scf.reduce.return' op")


class ReduceReturn(Op, name="scf.reduce.return", traits=PURE | TERMINATOR):
    """Ends a region of `scf.reduce`, with the combined value."""

    value: Value = operand()
    syntax = "$value attr-dict `:` type($value)"
    parents = ("scf.reduce",)

    def verify_context(self) -> None:
        assert self.parent
        if self.parent.args and (wanted := self.parent.args[0].type) is not self.value.type:
            raise self.error(f"must have type '{wanted}' (the type of the reduction inputs)")


# By name, so that a loop does not load the gpu dialect.
_PROCESSORS = [f"gpu.{unit}" for unit in ("block", "warpgroup", "warp", "thread", "lane", "memory_space")]


def _is_mask(attr: Attribute) -> bool:
    return isinstance(attr, DialectAttr) and attr.mnemonic == "gpu.mask"


def _is_device_mapping(attr: Attribute) -> bool:
    return attr.enum.name in _PROCESSORS if isinstance(attr, EnumAttr) else _is_mask(attr)


_DEVICE_MAPPING = ArrayOf(PropKind(Attribute, "", _is_device_mapping), "Device Mapping array attribute")


class Forall(ParallelLoop, DestinationStyle, name="scf.forall"):
    """A parallel loop whose iterations may each insert a slice into the shared `outputs`."""

    dynamic_lower_bound: Sequence[Value] = operands(index)
    dynamic_upper_bound: Sequence[Value] = operands(index)
    dynamic_step: Sequence[Value] = operands(index)
    static_lower_bound: Sequence[int] = prop(I64_ARRAY, "staticLowerBound")
    static_upper_bound: Sequence[int] = prop(I64_ARRAY, "staticUpperBound")
    static_step: Sequence[int] = prop(I64_ARRAY, "staticStep")
    outputs: Sequence[Value] = operands(TENSOR)
    outs: Results = results()
    region: Region = region(1, 1)
    mapping: Sequence[Attribute] | None = prop(_DEVICE_MAPPING, optional=True)
    implicit_terminator = "scf.forall.in_parallel"

    @classmethod
    def build(cls, bounds: Sequence[Sequence[Index]], outputs: Sequence[Value], body: Region) -> Forall:
        """`bounds` are the lower bounds, the upper bounds and the steps."""
        (lower, lower_static), (upper, upper_static), (step, step_static) = map(split, bounds)
        types = [value.type for value in outputs]
        return cls(lower, upper, step, lower_static, upper_static, step_static, outputs, types, body)

    @property
    def rank(self) -> int:
        return len(self.static_lower_bound)

    def init_span(self) -> range:
        return self.field_span("outputs")

    def _bound_lists(self) -> list[tuple[Sequence[Value], Sequence[int]]]:
        return [
            (self.dynamic_lower_bound, self.static_lower_bound),
            (self.dynamic_upper_bound, self.static_upper_bound),
            (self.dynamic_step, self.static_step),
        ]

    @property
    def bounds(self) -> list[list[Index]]:
        """The lower bounds, the upper bounds and the steps."""
        return [mixed(*each) for each in self._bound_lists()]

    def counters(self) -> Sequence[Counter]:
        return list(map(Counter, self.body.args, *self.bounds))

    @classmethod
    def parse(cls, p: Parser) -> Op:
        def bound(word: str) -> list[Index]:
            p.expect(word)
            uses, static = parse_index_list(p, "()")
            return mixed(p.resolve_all(uses, index), static)

        variables = p.delimited("(", p.argument, ")", " in argument list")
        count = len(variables)
        bounds: list[list[Index]]
        if p.token == "in":
            bounds = [[0] * count, bound("in"), [1] * count]
        else:
            bounds = [bound("="), bound("to"), bound("step")]
        args: list[Argument] = []
        outputs: list[Use] = []
        types: list[Type] = []
        start = p.pos
        if p.accept("shared_outs"):
            args, outputs = parse_assignments(p)
            types = p.arrow_types()
        values = p.resolve_all(outputs, types, start)
        for argument, type in zip(variables + args, [index] * count + types, strict=True):
            argument.type = type
        body = p.region(variables + args)
        block = body.last or body.insert(Block())
        if block.last is None or not block.last.traits & TERMINATOR:
            block.insert(InParallel(Region(Block())))
        return cls.build(bounds, values, body).set_attrs(p.attr_dict())

    def print(self, p: Printer) -> None:
        lower, upper, step = [index_list_text(p, each, "()") for each in self.bounds]
        starts, _, strides = [set(map(known, each)) for each in self.bounds]
        is_normalized = starts <= {0} and strides <= {1}
        p.write(f" ({p.names(self.body.args[: self.rank])})")
        p.write(f" in {upper}" if is_normalized else f" = {lower} to {upper} step {step}")
        if self.outputs:
            p.write(f" shared_outs{assignments_text(p, self.body.args[self.rank :], self.outputs)}{arrow_text(self)}")
        print_body(p, self, self.region)
        p.attr_dict(self, ["operandSegmentSizes", "staticLowerBound", "staticUpperBound", "staticStep"])

    def verify(self) -> None:
        rank, args, outputs = self.rank, self.body.args, self.outputs
        if len(self.results) != len(outputs):
            raise self.error(f"produces {len(self.results)} results, but has only {len(outputs)} outputs")
        if len(args) != rank + len(outputs):
            raise self.error(f"region expects {rank} arguments")
        for number, arg in enumerate(args[:rank]):
            if arg.type is not index:
                raise self.error(f"expects {number}-th block argument to be an index")
        for number, (arg, output) in enumerate(zip(args[rank:], outputs, strict=True)):
            if arg.type is not output.type:
                raise self.error(f"type mismatch between {number}-th output and corresponding block argument")
        if self.mapping:
            masks = sum(map(_is_mask, self.mapping))
            if len(self.mapping) - masks != rank:
                raise self.error("mapping attribute size must match op rank")
            if masks > 1:
                raise self.error('"mapping" supports at most one device masking attribute')
        for noun, (dynamic, static) in zip(("lower bound", "upper bound", "step"), self._bound_lists(), strict=True):
            verify_index_list(self, noun, rank, dynamic, static)

    def verify_regions(self) -> None:
        verify_carried(self, self.outputs, self.body.args[self.rank :], None)


class InParallel(
    Op, name="scf.forall.in_parallel", traits=PURE | TERMINATOR | GRAPH_REGIONS | NO_TERMINATOR | SINGLE_BLOCK
):
    """Ends `scf.forall`, and holds the ops that insert into its shared outputs."""

    region: Region = region(1, 1)
    parents = ("scf.forall",)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        body = p.region()
        return cls.create(regions=[Region(Block()) if body.is_empty else body], attrs=p.attr_dict())

    def print(self, p: Printer) -> None:
        p.write(" ")
        p.region(self.region, entry_args=False, terminators=False)
        p.attr_dict(self)

    def verify_context(self) -> None:
        loop = self.parent_op
        assert isinstance(loop, Forall)
        for op in self.region.entry.ops:
            if op.name != "tensor.parallel_insert_slice":
                raise self.error("expected only ParallelCombiningOpInterface ops")
            # An op without its segment sizes has no destination.
            destinations = op.operands[1:2] if any(op.segment_sizes) else []
            if not any([output in loop.body.args[loop.rank :] for output in destinations]):
                raise op.error("may only insert into an output block argument")
