"""The `gpuopt` command: flags in, exit status out."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gpuopt import __version__

if TYPE_CHECKING:
    from gpuopt.driver.flags import Options
    from gpuopt.driver.messages import Span


def _say(spans: list[Span]) -> None:
    from gpuopt.driver.messages import show_spans

    show_spans(spans)


def _check_outputs(options: Options, path: str) -> None:
    from gpuopt.driver.files import STDIO, refuse_overwriting

    outputs = options.side_outputs
    refuse_overwriting([path], outputs)
    # IR may replace the IR that it was made from, as with mlir-opt.
    kept = options.definitions
    if options.generate_checks and options.output != STDIO:
        kept = [*kept, path]
    refuse_overwriting(kept, [("-o", options.output), *outputs])


def _run(arguments: Sequence[str]) -> int:
    from gpuopt.driver.files import STDIO, display_name, read_input, write_output
    from gpuopt.driver.flags import Options
    from gpuopt.driver.job import Job, load_definitions, pipeline_of
    from gpuopt.ir.diagnostics import CompileError

    options = Options(arguments)
    load_definitions(options)
    if options.wants_listing:
        from gpuopt.driver.listings import listing

        write_output(STDIO, listing(options, __version__))
        return 0
    pipeline = pipeline_of(options)
    if options.output_dir:
        from gpuopt.driver.batch import run_batch

        return run_batch(options, pipeline)
    if len(options.inputs) > 1:
        raise CompileError("several input files need --output-dir")
    path = options.inputs[0] if options.inputs else STDIO
    _check_outputs(options, path)
    job = Job(options, pipeline, _say)
    output = job.run(read_input(path), display_name(path))
    if not job.failed or options.output == STDIO:
        write_output(options.output, output)
    return int(job.failed)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run with `arguments` and return the exit status; or with none, be the whole process."""
    gc.disable()  # before the imports, which make only objects that stay
    from gpuopt.driver.command import run_command

    status = run_command("gpuopt", lambda: _run(sys.argv[1:] if arguments is None else arguments))
    if arguments is None:
        os._exit(status)  # freeing the IR object by object would take a tenth of the run
    return status
