"""The `gpuopt-reduce` command: shrinks a file while it still shows a failure."""

from __future__ import annotations

import os
import re
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import click

from gpuopt import __version__
from gpuopt.driver.command import run_click
from gpuopt.driver.files import STDIO, refuse_overwriting, write_output
from gpuopt.driver.job import read_file
from gpuopt.driver.messages import show
from gpuopt.ir import UNKNOWN, CompileError, Diagnostic, Op, handling_diagnostics
from gpuopt.ir.plugins import load_plugin
from gpuopt.passes.pipeline import parse_pipeline
from gpuopt.printer import print_op
from gpuopt.tools.reduce.failures import Command, Failure, Miscompilation, NoFailure
from gpuopt.tools.reduce.search import Search

_NAME = "gpuopt-reduce"
_PATIENCE = 10  # a trial may take this many times as long as the first, and this many seconds at least

Trial = Callable[[str, float | None], Failure]  # from a text and a timeout; it raises `NoFailure`


class Options(NamedTuple):
    file: str
    words: Sequence[str]
    output: str
    pattern: re.Pattern[str] | None
    pipeline: str | None
    entry: str
    timeout: float | None
    plugins: Sequence[str]
    generic: bool
    debug_info: bool


def _remark(message: str) -> None:
    show(Diagnostic("remark", UNKNOWN, message), _NAME)


def _progress(text: str) -> None:
    if sys.stderr.isatty():
        sys.stderr.write(f"\r\x1b[K{text}")
        sys.stderr.flush()


def _lines(text: str) -> int:
    return text.count("\n")


def _trial(options: Options, folder: str) -> Trial:
    if options.pipeline is None:
        return Command(options.words, os.path.join(folder, "candidate.mlir"), options.pattern)
    return Miscompilation(parse_pipeline(options.pipeline), options.entry.removeprefix("@"), "candidate.mlir")


def _reduce(module: Op, text_of: Callable[[Op], str], trial: Trial, options: Options) -> None:
    def fails(text: str) -> bool:
        try:
            return trial(text, timeout).kind == wanted.kind
        except NoFailure:
            return False

    def found(text: str) -> None:
        _progress(f"{_lines(text):,} lines after {len(search.tried):,} trials")
        if not is_stream:
            write_output(options.output, text)

    search = Search(module, text_of, fails, found)
    lines, began = _lines(search.text), time.monotonic()
    wanted = trial(search.text, options.timeout)
    timeout = options.timeout or _PATIENCE * max(time.monotonic() - began, 1)
    if fails("module {\n}\n"):
        raise CompileError(f"the input is not the cause: an empty module also gives {wanted.description}")
    is_stream = options.output == STDIO or (os.path.exists(options.output) and not os.path.isfile(options.output))
    try:
        _remark(f"keeping this failure: {wanted.description}")
        search.run()
    finally:
        _progress("")
        write_output(options.output, search.text)
    _remark(f"reduced {lines:,} lines to {_lines(search.text):,} in {len(search.tried):,} trials")


def _run(options: Options) -> int:
    if bool(options.words) == (options.pipeline is not None):
        raise CompileError("give either a command, after '--', or --check-pipeline")
    if options.pattern and not options.words:
        raise CompileError("--match goes with a command")
    refuse_overwriting([options.file, *options.plugins], [("-o", options.output)])
    for plugin in options.plugins:
        load_plugin(plugin)
    with handling_diagnostics(lambda diagnostic: None):
        module, resources = read_file(options.file, allow_unregistered=True)

    def text_of(op: Op) -> str:
        return print_op(op, generic=options.generic, debug_info=options.debug_info, external_resources=resources)

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with tempfile.TemporaryDirectory(prefix=f"{_NAME}-") as folder:
        _reduce(module, text_of, _trial(options, folder), options)
    return 0


def _read_pattern(context: click.Context, parameter: click.Parameter, text: str | None) -> re.Pattern[str] | None:
    try:
        return None if text is None else re.compile(text, re.MULTILINE)
    except re.error as error:
        raise click.BadParameter(str(error)) from None


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("file")
@click.argument("words", nargs=-1, metavar="[-- COMMAND...]")
@click.option("-o", "output", default=STDIO, metavar="FILE", help="Keep the smallest so far here.")
@click.option("--match", "pattern", metavar="REGEX", callback=_read_pattern, help="What the command must still print.")
@click.option("--check-pipeline", "pipeline", metavar="PIPELINE", help="Passes that must still change the result.")
@click.option("--entry", default="main", show_default=True, metavar="NAME", help="The function to run for that.")
@click.option(
    "--timeout", type=click.FloatRange(0, 1e6, min_open=True), metavar="SECONDS", help="For each run or pass."
)
@click.option("--load-plugin", "plugins", metavar="FILE", multiple=True, help="Declare passes or dialects first.")
@click.option("--mlir-print-op-generic", "generic", is_flag=True, help="Write the candidates in generic form.")
@click.option("--mlir-print-debuginfo", "debug_info", is_flag=True, help="Write them with their locations.")
@click.version_option(__version__, prog_name=_NAME)
def command(**options: Any) -> int:
    """Shrink FILE while COMMAND still fails in the same way, or a pipeline still changes what the program does.

    COMMAND gets each candidate's path in place of {}, or else as its last argument. Every candidate is valid IR.
    """
    return _run(Options(**options))


def main() -> None:
    run_click(command, _NAME)
