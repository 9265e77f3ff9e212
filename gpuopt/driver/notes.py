"""The notes that `--mlir-print-op-on-diagnostic` and `--mlir-print-stacktrace-on-diagnostic` add."""

from __future__ import annotations

import traceback

from gpuopt.ir.diagnostics import CompileError, Diagnostic
from gpuopt.ir.operation import Op
from gpuopt.printer import op_in_message


def note_op(diagnostic: Diagnostic, root: Op) -> None:
    """A diagnostic has only a place, which several ops may share. Then none of them is shown."""
    placed = [op for op in root.walk() if op.loc == diagnostic.loc]
    found = [op for op in placed if f"'{op.name}'" in diagnostic.message] or placed
    if len(found) == 1:
        text = op_in_message(found[0])
        separator = "\n" if "\n" in text else ""
        diagnostic.note(diagnostic.loc, f"see current operation: {separator}{text}", is_hint=True)


def note_stack(diagnostic: Diagnostic, error: CompileError | None) -> None:
    """The stack from which `error` was raised, or else the present one."""
    frames = traceback.format_tb(error.__traceback__) if error else traceback.format_stack()[:-2]
    diagnostic.note(diagnostic.loc, "diagnostic emitted with trace:\n" + "".join(frames).rstrip(), is_hint=True)
