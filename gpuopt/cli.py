"""The `gpuopt` command: flags in, exit status out."""

from __future__ import annotations

import gc

gc.disable()  # before the imports, which make only objects that stay

import os  # noqa: E402
import sys  # noqa: E402
from collections.abc import Sequence  # noqa: E402

from gpuopt import __version__  # noqa: E402
from gpuopt.ir.diagnostics import CompileError, Diagnostic  # noqa: E402
from gpuopt.tools.command import run_command  # noqa: E402
from gpuopt.tools.files import STDIO, display_name, read_text, write_output  # noqa: E402
from gpuopt.tools.flags import Options  # noqa: E402
from gpuopt.tools.job import Job, pipeline_of  # noqa: E402


def _show(diagnostic: Diagnostic) -> None:
    from gpuopt.tools.messages import show

    show(diagnostic)


def _listing(options: Options) -> str:
    if options.version:
        return f"gpuopt {__version__} (follows mlir-opt 22)\n"
    from gpuopt.tools import listings

    return (
        listings.help_text()
        if options.help
        else listings.passes_text()
        if options.list_passes
        else listings.dialects_text()
    )


def _run(arguments: Sequence[str]) -> int:
    options = Options(arguments)
    if options.help or options.version or options.list_passes or options.show_dialects:
        write_output(STDIO, _listing(options))
        return 0
    job = Job(options, pipeline_of(options), _show)
    if len(options.inputs) > 1:
        raise CompileError("several input files need --output-dir")
    path = options.inputs[0] if options.inputs else STDIO
    output = job.run(read_text(path), display_name(path))
    if not job.failed or options.output == STDIO:
        write_output(options.output, output)
    return int(job.failed)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run with `arguments` and return the exit status; or with none, be the process."""
    status = run_command("gpuopt", lambda: _run(sys.argv[1:] if arguments is None else arguments))
    if arguments is None:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)  # freeing the IR object by object would take a tenth of the run
    return status
