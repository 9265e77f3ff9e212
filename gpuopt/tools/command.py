"""How every command runs: errors become messages and an exit status, never a traceback."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable

from gpuopt.ir.diagnostics import CompileError, Diagnostic
from gpuopt.ir.locations import UNKNOWN

# The parser's nesting limit keeps real recursion well below this.
_RECURSION_LIMIT = 20_000


def run_command(program: str, body: Callable[[], int], error_status: int = 1) -> int:
    """The exit status of `body`."""
    gc.disable()  # the IR is one big cycle that lives until the end
    sys.setrecursionlimit(_RECURSION_LIMIT)
    try:
        return body()
    except CompileError as error:
        diagnostics = error.diagnostics
    except (RecursionError, MemoryError) as error:
        what = "out of memory" if isinstance(error, MemoryError) else "the input is nested too deeply"
        diagnostics = [Diagnostic("error", UNKNOWN, what)]
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # so that the last flush is quiet
        return 0
    except KeyboardInterrupt:
        return 130
    from gpuopt.tools.messages import show

    for diagnostic in diagnostics:
        show(diagnostic, program)
    return error_status
