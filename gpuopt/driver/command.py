"""How every command runs: errors become messages and an exit status, never a traceback."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from gpuopt.ir.diagnostics import CompileError, Diagnostic
from gpuopt.ir.locations import UNKNOWN

if TYPE_CHECKING:
    import click

# The parser's nesting limit keeps real recursion well below this.
RECURSION_LIMIT = 20_000


def diagnostics_of(error: Exception) -> list[Diagnostic]:
    """What to tell the user of any exception."""
    if isinstance(error, CompileError):
        return error.diagnostics
    if isinstance(error, RecursionError | MemoryError):
        what = "out of memory" if isinstance(error, MemoryError) else "the input is nested too deeply"
        return [Diagnostic("error", UNKNOWN, what)]
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{os.path.basename(frame.filename)}:{frame.lineno}"
    return [Diagnostic("error", UNKNOWN, f"internal error at {place}: {type(error).__name__}: {error}")]


def stack_of(error: BaseException) -> str:
    """The Python stack behind an error; nothing for one that merely reports bad input."""
    import traceback

    cause = error.__cause__ if isinstance(error, CompileError) else error
    return "".join(traceback.format_exception(cause)) if cause else ""


def run_command(program: str, body: Callable[[], int], error_status: int = 1) -> int:
    """The exit status of `body`."""
    gc.disable()  # the IR is one big cycle that lives until the end
    sys.setrecursionlimit(RECURSION_LIMIT)
    try:
        return body()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # so that the last flush is quiet
        return 0
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        from gpuopt.driver.messages import show

        if "--traceback" in sys.argv or "-traceback" in sys.argv:
            sys.stderr.write(stack_of(error))
        for diagnostic in diagnostics_of(error):
            show(diagnostic, program)
        return error_status


def run_click(command: click.Command, program: str) -> None:
    """Run a click command, for which a mistake in the flags is exit status 1, as it is for gpuopt."""
    from click import ClickException

    try:
        command(prog_name=program, standalone_mode=False)
    except ClickException as error:
        error.show()
        sys.exit(1)
