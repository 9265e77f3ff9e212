"""Ops that pass control and values to their regions and back, as loops and conditionals do."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir.builtin.attributes import IntegerAttr
from gpuopt.ir.builtin.types import types_text
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.operation import AnyOp, Op, Region, Value
from gpuopt.ir.rewriter import Rewriter
from gpuopt.ir.syntax import Argument, Parser, Printer, Use
from gpuopt.ir.traits import RECURSIVE_EFFECTS, RETURN_LIKE


class Edge:
    """The operands of `source` from `start` on become `inputs`: arguments of `target`, or else results."""

    def __init__(self, source: Op, start: int, target: Region | None, inputs: Sequence[Value]) -> None:
        self.source, self.start, self.target, self.inputs = source, start, target, inputs

    @property
    def passed(self) -> Sequence[Value]:
        return self.source.operands[self.start :]


Constants = Sequence[Attribute | None] | None  # for each operand of an op, its value if that is known


class RegionBranch(Op, traits=RECURSIVE_EFFECTS):
    """The base of such ops. By default one region runs, once, and yields the results."""

    def edges(self) -> list[Edge]:
        """The ways that values flow. The regions must be well formed.

        An argument or a result that no edge feeds, such as an induction variable, is computed by the op.
        """
        ends = [end for region in self.regions for end in exits_of(region)]
        yields = [end for end in ends if end.traits & RETURN_LIKE and end.dialect == self.dialect]
        return [Edge(end, 0, None, self.results) for end in yields]

    def next_regions(self, source: Op, constants: Constants = None) -> Sequence[Region | None]:
        """Where control may go from `source`: this op, as it starts, or the terminator of one of its regions.

        None stands for the op's end. `constants` are those among the operands of `source`.
        """
        if source is not self:
            return (None,)
        return [None if region.is_empty else region for region in self.regions]

    def may_repeat(self, region: Region) -> bool:
        """Whether one run of the op may run the region more than once."""
        return False

    def invocation_bounds(self, region: Region) -> tuple[int, int | None]:
        """The least and the most times that one run of the op runs the region. None is no limit."""
        entered = self.next_regions(self, [value.const_attr for value in self.operands])
        least = 1 if set(entered) == {region} else 0
        if self.may_repeat(region):
            return least, None
        return least, 1 if region in entered else 0

    def verify_regions(self) -> None:
        for edge in self.edges():
            passed, inputs = edge.passed, edge.inputs
            if len(passed) != len(inputs):
                counts = f"{len(passed)} operands, but region successor needs {len(inputs)} inputs"
                self._refuse(edge, f"region branch point has {counts}")
            for number in range(len(passed)):
                given, wanted = passed[number], inputs[number]
                if given.type is not wanted.type:
                    wrong = f"successor operand type #{number} '{given.type}'"
                    self._refuse(edge, f"{wrong} should match successor input type #{number} '{wanted.type}'")

    def _refuse(self, edge: Edge, problem: str) -> None:
        source = "parent" if edge.source is self else f"Operation {edge.source.name}"
        target = f"Region #{self.regions.index(edge.target)}" if edge.target else "parent"
        error = self.error(f"along control flow edge from {source} to {target}: {problem}")
        raise error.note(edge.source.loc, "region branch point")


class Conditional(RegionBranch):
    """Its first operand picks the one region that runs."""

    def region_for(self, selector: IntegerAttr) -> Region:
        raise NotImplementedError

    def next_regions(self, source: Op, constants: Constants = None) -> Sequence[Region | None]:
        if source is self and constants and isinstance(constants[0], IntegerAttr):
            chosen = self.region_for(constants[0])
            return (None if chosen.is_empty else chosen,)
        return super().next_regions(source)


def exits_of(region: Region) -> list[Op]:
    """The terminators that do not branch within the region."""
    return [block.last for block in region.blocks if block.last is not None and not block.last.successors]


def last_op(region: Region) -> Op:
    """The terminator of a region that has one block."""
    assert region.first and region.first.last
    return region.first.last


def loop_edges(loop: Op, body: Region, carried: int, variables: int = 1) -> list[Edge]:
    """The edges of a loop whose last `carried` operands start the arguments after its induction variables."""
    start, end, args = len(loop.operands) - carried, last_op(body), body.args[variables:]
    entering = [Edge(loop, start, body, args), Edge(loop, start, None, loop.results)]
    return [*entering, Edge(end, 0, body, args), Edge(end, 0, None, loop.results)]


def verify_carried(
    loop: Op, inits: Sequence[Value], args: Sequence[Value], yielded: Sequence[Value] | None, results: bool = True
) -> None:
    """The values that a loop carries agree in number and type: at first, in the body and after it."""
    if len(inits) != len(args):
        raise loop.error(f"different number of inits and region iter_args: {len(inits)} != {len(args)}")
    if yielded is not None and len(args) != len(yielded):
        raise loop.error(f"different number of region iter_args and yielded values: {len(args)} != {len(yielded)}")
    if results and len(loop.results) != len(args):
        counts = f"{len(loop.results)} != {len(args)}"
        raise loop.error(f"different number of loop results and region iter_args: {counts}")

    for n, arg in enumerate(args):
        _compare(loop, n, "init", inits[n], "region iter_arg", arg)
        if yielded is not None:
            _compare(loop, n, "region iter_arg", arg, "yielded value", yielded[n])
    for n, result in enumerate(loop.results if results else ()):
        _compare(loop, n, "region iter_arg", args[n], "loop result", result)


def _compare(loop: Op, n: int, one: str, first: Value, other: str, second: Value) -> None:
    if first.type is not second.type:
        raise loop.error(f"{n}-th {one} and {n}-th {other} have different type: '{first.type}' != '{second.type}'")


def parse_assignments(p: Parser) -> tuple[list[Argument], list[Use]]:
    """`(%argument = %initial, ...)`."""

    def assignment() -> tuple[Argument, Use]:
        argument = p.argument()
        p.expect("=")
        return argument, p.operand()

    if p.token != "(":
        raise p.error("expected '('")
    pairs = p.delimited("(", assignment, ")")
    return [argument for argument, _ in pairs], [use for _, use in pairs]


def assignments_text(p: Printer, args: Sequence[Value], inits: Sequence[Value]) -> str:
    return f"({', '.join([f'{p.name(arg)} = {p.name(init)}' for arg, init in zip(args, inits, strict=True)])})"


def required_arrow_types(p: Parser) -> list[Type]:
    if p.token != "->":
        p.expect("->")
    return p.arrow_types()


def parse_body(p: Parser, args: Sequence[Argument], types: Sequence[Type], terminator: str) -> Region:
    """A region with arguments of these types, whose terminator may be left out."""
    if len(args) != len(types):
        raise ValueError(f"there are {len(types)} types for {len(args)} arguments")
    for position in range(len(args)):
        args[position].type = types[position]
    region = p.region(args)
    p.end_with_terminator(region, terminator)
    return region


def parse_branches(p: Parser, terminator: str) -> list[Region]:
    """`{ ... }`, and perhaps `else { ... }`."""
    return [parse_body(p, (), (), terminator), parse_body(p, (), (), terminator) if p.accept("else") else Region()]


def arrow_text(op: Op) -> str:
    """` -> (types)`, if the op has results."""
    return f" -> ({types_text(op.result_types)})" if op.results else ""


def print_body(p: Printer, op: Op, region: Region) -> None:
    """A space and the region, whose terminator shows only if the op has results."""
    p.write(" ")
    p.region(region, entry_args=False, terminators=bool(op.results))


def print_branches(p: Printer, op: Op) -> None:
    print_body(p, op, op.regions[0])
    if not op.regions[1].is_empty:
        p.write(" else")
        print_body(p, op, op.regions[1])


def inline_body(rw: Rewriter, region: Region, before: Op, args: Sequence[Value] = ()) -> list[Value]:
    """Move a region's one block before an op, without its terminator. Returns what that yielded."""
    assert before.parent
    end = last_op(region)
    rw.inline_block(region.entry, before.parent, before, args)
    rw.erase(end)
    return end.operands


def with_result_types(rw: Rewriter, op: AnyOp, types: Sequence[Type]) -> AnyOp:
    """Insert an op like `op` but for its results, and give it the blocks of `op`."""
    regions = [Region(*region.blocks) for region in op.regions]
    return rw.insert(op.create(op.operands, types, op.attrs, regions, loc=op.loc))
