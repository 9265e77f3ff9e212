"""The ops that run the transforms in their regions."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.transform.attributes import FAILURES
from gpuopt.dialects.transform.interfaces import Transform, consuming_uses, is_consumed, verify_children
from gpuopt.dialects.transform.types import ANY_HANDLE, OPS, sort_of
from gpuopt.interfaces.flow import last_op
from gpuopt.ir import (
    ISOLATED,
    SINGLE_BLOCK,
    CompileError,
    Directive,
    Op,
    Parser,
    Printer,
    Region,
    Results,
    Type,
    Use,
    Value,
    operands,
    optional_operand,
    prop,
    region,
    regions,
    results,
)
from gpuopt.ir.properties import FLAG


class Enclosing(Transform):
    """Does what the ops in it do. The arguments of its first region stand for its operands."""

    def consumed(self) -> Sequence[int]:
        arguments = self.regions[0].args[: len(self.operands)]
        return [number for number, argument in enumerate(arguments) if is_consumed(argument)]

    def modifies_payload(self) -> bool:
        children = [op for block in self.regions[0].blocks for op in block.ops[:-1]]
        return any(not isinstance(op, Transform) or op.consumed() or op.modifies_payload() for op in children)


class TopLevel(Transform):
    """May go without operands, and then starts from the whole payload."""

    def verify(self) -> None:
        if not self.regions:
            raise self.error("expects at least one region")
        arguments = self.regions[0].args
        if not arguments:
            raise self.error("expects the entry block to have at least one argument")
        if sort_of(arguments[0].type) != "ops":
            wanted = "to be of type implementing TransformHandleTypeInterface"
            raise self.error(f"expects the first entry block argument {wanted}")
        if self.operands and self.operands[0].type is not arguments[0].type:
            raise self.error("expects the type of the block argument to match the type of the operand")
        sorts = [sort_of(argument.type) for argument in arguments]
        if None in sorts:
            raise self.error(
                "expects trailing entry block arguments to be of type implementing TransformHandleTypeInterface, "
                "TransformValueHandleTypeInterface or TransformParamTypeInterface"
            ).note(self.loc, f"argument #{sorts.index(None)} does not")
        outer = self.enclosing(TopLevel)
        if outer is not None and len(self.operands) != len(arguments):
            error = self.error("expects operands to be provided for a nested op")
            raise error.note(outer.loc, "nested in another possible top-level op")


def _parse_bindings(p: Parser) -> tuple[Use | None, Type | None, list[Use], list[Type]]:
    if p.kind != "PERCENT_ID":
        return None, None, [], []
    root, *others = p.operands()
    p.expect(":")
    first, *types = p.delimited("(", p.type, ")") if p.token == "(" else p.types()
    return root, first, others, types


def _print_bindings(p: Printer, op: Op, *fields: object) -> None:
    types = ", ".join([each.text for each in op.operand_types])
    if op.operands:
        p.write(f"{p.names(op.operands)} : " + (f"({types})" if len(op.operands) > 1 else types))


def _verify_one_consumer(handle: Value, error: CompileError) -> None:
    uses = consuming_uses(handle)
    if len(uses) > 1:
        for use in uses[-2:]:
            error.note(use.op.loc, f"used here as operand #{use.index}")
        raise error


class AnonymousSequence(Enclosing, TopLevel, name="transform.sequence", traits=SINGLE_BLOCK):
    """Runs its ops in order. A silenceable failure ends it, or is passed over."""

    failures: str = prop(FAILURES, "failure_propagation_mode")
    root: Value | None = optional_operand(OPS)
    extra_bindings: Sequence[Value] = operands(ANY_HANDLE)
    outs: Results = results(OPS)
    body: Region = region(1, 1)
    is_matcher = True
    implicit_terminator = "transform.yield"
    default_dialect = "transform"
    syntax = f"""{Directive(_parse_bindings, _print_bindings)}($root, type($root), $extra_bindings,
        type($extra_bindings)) (`->` type($outs)^)? `failures` `(` $failures `)` attr-dict-with-keyword regions"""

    def verify_regions(self) -> None:
        if self.root is None and self.extra_bindings:
            raise self.error("does not expect extra operands when used as top-level")
        *children, end = self.body.entry.ops
        several = "has more than one potential consumer"
        for number, argument in enumerate(self.body.args):
            _verify_one_consumer(argument, self.error(f"block argument #{number} {several}"))
        verify_children(self, children, Transform, "children ops to implement TransformOpInterface")
        for child in children:
            for number, handle in enumerate(child.results):
                _verify_one_consumer(handle, child.plain_error(f"result #{number} {several}"))
        if end.operand_types != self.result_types:
            error = self.error("expects the types of the terminator operands to match the types of the result")
            raise error.note(end.loc, "terminator")


class Alternatives(TopLevel, name="transform.alternatives", traits=ISOLATED | SINGLE_BLOCK):
    """Tries each region on a copy of the scope, and keeps the work of the first that succeeds."""

    scope: Value | None = optional_operand(OPS)
    outs: Results = results(OPS)
    alternatives: Sequence[Region] = regions(1, 1)
    consumes = ("scope",)
    implicit_terminator = "transform.yield"
    syntax = "($scope^ `:` type($scope))? (`->` type($outs)^)? attr-dict-with-keyword regions"

    def verify_regions(self) -> None:
        verify_alternatives(self)


def verify_alternatives(op: Op) -> None:
    for end in map(last_op, op.regions):
        if end.operand_types != op.result_types:
            error = op.error("expects terminator operands to have the same type as results of the operation")
            raise error.note(end.loc, "terminator")


class Foreach(Enclosing, name="transform.foreach", traits=SINGLE_BLOCK):
    """Runs its body for each item of its handles, taken side by side, and joins what it yields."""

    targets: Sequence[Value] = operands(ANY_HANDLE)
    outs: Results = results(ANY_HANDLE)
    body: Region = region(1, 1)
    with_zip_shortest: bool = prop(FLAG)
    implicit_terminator = "transform.yield"
    syntax = """$targets oilist(`with_zip_shortest` $with_zip_shortest) `:` type($targets) (`->` type($outs)^)?
        $body attr-dict"""

    def verify_regions(self) -> None:
        arguments, yielded = self.body.entry.arg_types, last_op(self.body).operand_types
        same = "to have the same op/value/param type"
        if len(arguments) != len(self.operands):
            raise self.error("expects the same number of targets as the body has block arguments")
        if arguments != self.operand_types:
            raise self.error(f"expects co-indexed targets and the body's block arguments {same}")
        if len(yielded) != len(self.results):
            raise self.error("expects the same number of results as the yield terminator has operands")
        if yielded != self.result_types:
            raise self.error(f"expects co-indexed results and yield operands {same}")
