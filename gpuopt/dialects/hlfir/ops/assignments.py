"""WHERE, FORALL and user-defined assignment. Each expression is a region, so that it can be evaluated when needed."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.fir.attributes import SIGNATURE
from gpuopt.dialects.fir.constraints import INTEGER
from gpuopt.dialects.hlfir.ops.expressions import ELEMENTWISE_SYNTAX, ElementWise
from gpuopt.dialects.hlfir.types import VARIABLE
from gpuopt.ir import (
    PURE,
    RECURSIVE_EFFECTS,
    TERMINATOR,
    Argument,
    Directive,
    Op,
    Parser,
    Printer,
    Region,
    Result,
    Value,
    operand,
    prop,
    region,
    result,
)
from gpuopt.ir.properties import STRING


def _parse_statements(p: Parser, args: Sequence[Argument] = ()) -> Region:
    body = p.region(args)
    p.end_with_terminator(body, "fir.end")
    return body


def _print_statements(p: Printer, op: Op, body: Region) -> None:
    last = body.entry.last
    p.region(body, entry_args=False, terminators=last is not None and last.name != "fir.end")


def _print_cleanup(p: Printer, op: Op, cleanup: Region) -> None:
    if not cleanup.is_empty:
        p.write("cleanup ")
        _print_statements(p, op, cleanup)


def _parse_argument(p: Parser) -> Argument:
    p.expect("(")
    argument = p.argument(typed=True)
    p.expect(")")
    return argument


def _print_indexed(p: Printer, op: Op, body: Region) -> None:
    p.write(f" ({p.argument(body.args[0])}) ")
    _print_statements(p, op, body)


def _parse_user_defined(p: Parser) -> Region:
    rhs = _parse_argument(p)
    p.expect("to")
    return _parse_statements(p, [rhs, _parse_argument(p)])


def _print_user_defined(p: Printer, op: Op, body: Region) -> None:
    rhs, lhs = map(p.argument, body.args)
    p.write(f" ({rhs}) to ({lhs}) ")
    _print_statements(p, op, body)


_STATEMENTS = Directive(_parse_statements, _print_statements)
_CLEANUP = Directive(lambda p: _parse_statements(p) if p.accept("cleanup") else None, _print_cleanup)
_INDEXED = Directive(lambda p: _parse_statements(p, [_parse_argument(p)]), _print_indexed)
_USER_DEFINED = Directive(_parse_user_defined, _print_user_defined)


class RegionAssign(Op, name="hlfir.region_assign"):
    """An assignment whose two sides are regions."""

    rhs: Region = region(1, 1)
    lhs: Region = region(1, 1)
    user_defined: Region = region(0, 1)
    syntax = f"$rhs `to` $lhs (`user_defined_assign` {_USER_DEFINED}($user_defined)^)? attr-dict"

    def verify(self) -> None:
        if not self.user_defined.is_empty and len(self.user_defined.args) != 2:
            raise self.error("user-defined assignment must have two arguments")


class Yield(Op, name="hlfir.yield", traits=TERMINATOR | RECURSIVE_EFFECTS):
    """Ends a region with its value or variable, and says how to clean up after it."""

    entity: Value = operand()
    cleanup: Region = region(0, 1)
    implicit_terminator = "fir.end"
    syntax = f"$entity attr-dict `:` type($entity) {_CLEANUP}($cleanup)"


class ElementalAddr(ElementWise, name="hlfir.elemental_addr", traits=TERMINATOR | RECURSIVE_EFFECTS):
    """A left-hand side with vector subscripts."""

    cleanup: Region = region(0, 1)
    syntax = f"{ELEMENTWISE_SYNTAX} attr-dict `:` type(operands) $body {_CLEANUP}($cleanup)"
    parents = ("hlfir.region_assign",)


class ExactlyOnce(Op, name="hlfir.exactly_once", traits=RECURSIVE_EFFECTS):
    """A value in a masked expression that is evaluated once, not for each element."""

    out: Result = result()
    body: Region = region(1, 1)
    syntax = "attr-dict `:` type($out) $body"


class _Masked(Op):
    """Assignments that are made only where a mask holds."""

    mask: Region = region(1, 1)
    body: Region = region(1, 1)
    syntax = f"$mask attr-dict `do` {_STATEMENTS}($body)"


class Where(_Masked, name="hlfir.where"): ...


class ForallMask(_Masked, name="hlfir.forall_mask"): ...


class ElseWhere(_Masked, name="hlfir.elsewhere", traits=TERMINATOR):
    """The assignments for the elements that the masks before it have left."""

    mask: Region = region(0, 1)
    syntax = f"(`mask` $mask^)? attr-dict `do` {_STATEMENTS}($body)"
    parents = ("hlfir.where", "hlfir.elsewhere")


class Forall(Op, name="hlfir.forall"):
    """One index of a FORALL, with its bounds and its assignments."""

    lb: Region = region(1, 1)
    ub: Region = region(1, 1)
    step: Region = region(0, 1)
    body: Region = region(1, 1)
    syntax = f"attr-dict `lb` $lb `ub` $ub (`step` $step^)? {_INDEXED}($body)"

    def verify(self) -> None:
        if len(self.body.args) != 1:
            raise self.error("body must have one argument, the index")


class ForallIndex(Op, name="hlfir.forall_index", traits=PURE):
    """A variable that holds the index of a FORALL."""

    variable: str = prop(STRING, "name")
    value: Value = operand(INTEGER)
    out: Result = result(VARIABLE)
    syntax = f"$variable $value {SIGNATURE}"
