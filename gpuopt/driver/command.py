"""How every command runs: errors become messages and an exit status, never a traceback."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, TextIO

from gpuopt.ir.diagnostics import CompileError, Diagnostic
from gpuopt.ir.locations import UNKNOWN

if TYPE_CHECKING:
    import click
    from _typeshed import ReadableBuffer

# The parser's nesting limit keeps real recursion well below this.
RECURSION_LIMIT = 20_000
_STDOUT, _STDERR = 1, 2


def diagnostics_of(error: BaseException) -> list[Diagnostic]:
    """What to tell the user of any exception."""
    if isinstance(error, CompileError):
        return error.diagnostics
    if isinstance(error, (RecursionError, MemoryError)):
        what = "out of memory" if isinstance(error, MemoryError) else "the input is nested too deeply"
        return [Diagnostic("error", UNKNOWN, what)]
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{os.path.basename(frame.filename)}:{frame.lineno}"
    if isinstance(error, SystemExit):
        return [Diagnostic("error", UNKNOWN, f"a plugin called exit({error.code!r}) at {place}, before the run's end")]
    return [Diagnostic("error", UNKNOWN, f"internal error at {place}: {type(error).__name__}: {error}")]


def stack_of(error: BaseException) -> str:
    """The Python stack behind an error; nothing for one that merely reports bad input."""
    import traceback

    cause = error.__cause__ if isinstance(error, CompileError) else error
    return "".join(traceback.format_exception(cause)) if cause else ""


class _Outlet(io.FileIO):
    """Standard output or error. Once a write has failed it drops the rest, and the command keeps its exit status."""

    is_abandoned = False

    def write(self, data: ReadableBuffer) -> int:
        size = memoryview(data).nbytes
        try:
            return size if self.is_abandoned else os.write(self.fileno(), data)
        except OSError as error:
            self.is_abandoned = True
            # The reader of a pipe may leave when it has enough, and a fault of standard error has nowhere to be told.
            if isinstance(error, BrokenPipeError) or self.fileno() == _STDERR:
                return size
            reason = "it is closed" if sys.__stdout__ is None else error.strerror
            raise CompileError(f"cannot write to standard output: {reason}") from None


def _guarded(stream: TextIO | None, number: int) -> TextIO:
    if stream is None:  # it is closed; a file that cannot be written keeps any other from getting its number
        placeholder = os.open(os.devnull, os.O_RDONLY)
        if placeholder != number:
            os.dup2(placeholder, number)
            os.close(placeholder)
    else:
        stream.flush()
    outlet = _Outlet(number, "w", closefd=False)
    is_watched = number == _STDERR or outlet.isatty()
    return io.TextIOWrapper(io.BufferedWriter(outlet), "utf-8", "backslashreplace", line_buffering=is_watched)


def is_output_abandoned() -> bool:
    """Whether standard output is a pipe that has lost its reader."""
    return getattr(getattr(sys.stdout.buffer, "raw", None), "is_abandoned", False)


def run_command(program: str, body: Callable[[], int], error_status: int = 1) -> int:
    """The exit status of `body`, with all that it has printed written out."""
    gc.disable()  # the IR is one big cycle that lives until the end
    sys.setrecursionlimit(RECURSION_LIMIT)
    if sys.stdout is sys.__stdout__:
        sys.stdout = _guarded(sys.stdout, _STDOUT)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _guarded(sys.stderr, _STDERR)
    try:
        try:
            return body()
        finally:
            sys.stderr.flush()
            sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except (Exception, SystemExit) as error:
        from gpuopt.driver.messages import show

        if "--traceback" in sys.argv or "-traceback" in sys.argv:
            sys.stderr.write(stack_of(error))
        for diagnostic in diagnostics_of(error):
            show(diagnostic, program)
        return error_status


def run_click(command: click.Command, program: str, error_status: int = 1) -> None:
    """Be the process of a click command that returns its exit status. A mistake in the flags is an error like any."""
    from click.exceptions import ClickException, Exit

    def body() -> int:
        try:
            with command.make_context(program, sys.argv[1:]) as context:
                return int(command.invoke(context))
        except Exit as done:  # after --help or --version
            return done.exit_code
        except ClickException as error:
            error.show()
            return error_status

    sys.exit(run_command(program, body, error_status))
