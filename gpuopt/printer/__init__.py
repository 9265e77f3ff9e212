"""IR to text."""

from __future__ import annotations

from collections.abc import Mapping

from gpuopt.ir.operation import Op
from gpuopt.ir.traits import ISOLATED
from gpuopt.printer.aliases import Output
from gpuopt.printer.writer import Writer

__all__ = ["op_in_message", "print_op", "print_pages"]

ExternalResources = Mapping[str, Mapping[str, str]]  # of a file, by group and key


def naming_scope(op: Op) -> Op:
    """The closest op, from `op` outwards, that defines all the values that it can use."""
    return next(each for each in (op, *op.ancestors()) if each.traits & ISOLATED or each.parent_op is None)


def print_op(
    op: Op,
    *,
    generic: bool = False,
    debug_info: bool = False,
    local_scope: bool = False,
    elide_elements_above: int | None = None,
    external_resources: ExternalResources | None = None,
) -> str:
    """The text of `op`, ending in a newline. Aliases are used only for an op that has no parent."""
    return "".join(print_pages(op, generic, debug_info, local_scope, elide_elements_above, external_resources or {}))


def print_pages(
    op: Op, generic: bool, debug_info: bool, local_scope: bool, elide_above: int | None, resources: ExternalResources
) -> list[str]:
    """The same in parts, so that a large text need not be held twice."""
    use_aliases = not local_scope and op.parent is None
    output = Output(use_aliases, elide_above)
    pages = Writer(generic, debug_info, output).pages_of(op, naming_scope(op))
    return pages + output.metadata(resources) if use_aliases else pages


def op_in_message(op: Op) -> str:
    """`op` in generic form, which does not need it to be valid."""
    return Writer(True, False, Output(False, 16)).text_of(op, naming_scope(op))[:-1]
