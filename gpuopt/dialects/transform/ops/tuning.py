"""The ops that leave a choice to a tuner."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.transform.interfaces import Query, Transform
from gpuopt.dialects.transform.ops.control import verify_alternatives
from gpuopt.dialects.transform.types import ANY_HANDLE, PARAMS
from gpuopt.ir import (
    NO_REGION_ARGUMENTS,
    SINGLE_BLOCK,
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
    Use,
    Value,
    index,
    optional_operand,
    prop,
    regions,
    result,
    results,
)
from gpuopt.ir.properties import ANY_ATTR, STRING, PropKind


class Knob(Query, name="transform.tune.knob"):
    """A parameter for a tuner to choose among some options."""

    title: str = prop(STRING, "name")
    options: Attribute = prop(ANY_ATTR)
    out: Result = result(PARAMS)
    selected: Attribute | None = prop(ANY_ATTR, optional=True)
    syntax = "`<` $title `>` (`=` $selected^ `from`)? `options` `=` $options attr-dict `->` type($out)"

    def verify(self) -> None:
        if isinstance(self.options, ArrayAttr) and self.selected not in (None, *self.options.items):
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
