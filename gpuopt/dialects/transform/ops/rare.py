"""The ops for tuning, for asking about the target, and for other dialects' ways of matching."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.transform.bases import Matcher, Query, Transform
from gpuopt.dialects.transform.ops.control import Enclosing, TopLevel, verify_alternatives
from gpuopt.dialects.transform.syntax import SIGNATURE, TO_RESULT
from gpuopt.dialects.transform.types import ANY_HANDLE, OPS, PARAMS
from gpuopt.ir import (
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    SINGLE_BLOCK,
    SYMBOL_TABLE,
    ArrayAttr,
    Attribute,
    Directive,
    IntegerAttr,
    Op,
    Parser,
    Printer,
    Region,
    Result,
    Results,
    SymbolRef,
    Use,
    Value,
    index,
    operand,
    operands,
    optional_operand,
    prop,
    region,
    regions,
    result,
    results,
)
from gpuopt.ir.properties import ANY_ATTR, ARRAY, STRING, SYMBOL_REF, PropKind


class Knob(Query, name="transform.tune.knob"):
    """A parameter for a tuner to choose among some options."""

    title: str = prop(STRING, "name")
    options: Attribute = prop(ANY_ATTR)
    out: Result = result(PARAMS)
    selected: Attribute | None = prop(ANY_ATTR, optional=True)
    syntax = "`<` $title `>` (`=` $selected^ `from`)? `options` `=` $options attr-dict `->` type($out)"

    def verify(self) -> None:
        if (
            self.selected is not None
            and isinstance(self.options, ArrayAttr)
            and self.selected not in self.options.items
        ):
            raise self.error("provided `selected` attribute is not an element of `options` array of attributes")


def _parse_selection(p: Parser) -> tuple[Attribute | None, Use | None]:
    return (None, p.operand()) if p.kind == "PERCENT_ID" else (IntegerAttr(p.integer(), index), None)


def _print_selection(p: Printer, op: Op, number: IntegerAttr | None, param: Value | None) -> None:
    p.write((str(number.value) if number else "") + (p.name(param) if param else ""))


class TunedAlternatives(Transform, name="transform.tune.alternatives", traits=SINGLE_BLOCK | NO_REGION_ARGUMENTS):
    """Runs the region that a tuner has chosen."""

    title: str = prop(STRING, "name")
    selector: Value | None = optional_operand(PARAMS)
    outs: Results = results(ANY_HANDLE)
    alternatives: Sequence[Region] = regions(1, 1)
    selected: IntegerAttr | None = prop(
        PropKind(IntegerAttr, "arbitrary integer attribute"), "selected_region_attr", optional=True
    )
    implicit_terminator = "transform.yield"
    syntax = f"""`<` $title `>`
        (`selected_region` `=` {Directive(_parse_selection, _print_selection)}($selected, $selector)^)?
        attr-dict-with-keyword (`:` type($selector)^)? (`->` type($outs)^)? regions"""

    def verify_regions(self) -> None:
        verify_alternatives(self)
        if self.selected is not None and not 0 <= self.selected.value < len(self.regions):
            raise self.error(
                f"'selected_region' attribute specifies region at index {self.selected.value} "
                f"while op has only {len(self.regions)} regions"
            )


class QueryTarget(Query, name="transform.dlti.query"):
    """What the data layout and target attributes around each op say under these keys."""

    target: Value = operand(OPS)
    keys: Sequence[Attribute] = prop(ARRAY)
    out: Result = result(PARAMS)
    syntax = f"$keys `at` $target {SIGNATURE}"


class MatchSparse(Matcher, name="transform.sparse_tensor.match.sparse_inout"):
    """Fails unless the op takes or gives a sparse tensor."""

    target: Value = operand(OPS)
    out: Result = result(OPS)
    syntax = f"$target attr-dict `:` {TO_RESULT}(type($target), type($out))"


class PDLMatch(Query, name="transform.pdl_match"):
    """The ops that a PDL pattern matches."""

    root: Value = operand(OPS)
    pattern_name: SymbolRef = prop(SYMBOL_REF)
    matched: Result = result(OPS)
    syntax = f"$pattern_name `in` $root {SIGNATURE}"


class WithPDLPatterns(Enclosing, TopLevel, name="transform.with_pdl_patterns", traits=NO_TERMINATOR | SYMBOL_TABLE):
    """Holds PDL patterns, and one transform that may name them."""

    root: Value | None = optional_operand(OPS)
    body: Region = region(1, 1)
    default_dialect = "transform"
    syntax = "($root^ `:` type($root))? attr-dict-with-keyword regions"

    def modifies_payload(self) -> bool:
        return True

    def verify_regions(self) -> None:
        others = [op for op in self.body.entry.ops if op.name != "pdl.pattern"]
        for op in others:
            if not isinstance(op, TopLevel):
                error = self.error("expects only pattern and top-level transform ops in its body")
                raise error.note(op.loc, "offending op")
        if len(others) > 1:
            error = self.error("expects only one non-pattern op in its body")
            raise error.note(others[0].loc, "first non-pattern op").note(others[1].loc, "second non-pattern op")
        if outer := self.enclosing(WithPDLPatterns):
            raise self.error("cannot be nested").note(outer.loc, "parent operation")
        if not others:
            raise self.error("expects at least one non-pattern op")


class IRDLCollectMatching(Query, name="transform.irdl.collect_matching", traits=NO_TERMINATOR | SYMBOL_TABLE):
    """The ops that meet an IRDL definition."""

    root: Value = operand(OPS)
    matched: Result = result(OPS)
    body: Region = region(1, 1)
    syntax = "`in` $root `:` functional-type(operands, results) attr-dict-with-keyword regions"


class ConstrainParams(Query, name="transform.smt.constrain_params", traits=SINGLE_BLOCK):
    """States constraints on parameters, for a solver."""

    params: Sequence[Value] = operands(PARAMS)
    outs: Results = results(PARAMS)
    body: Region = region(1, 1)
    syntax = f"`(` $params `)` {SIGNATURE} $body"
