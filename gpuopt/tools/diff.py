"""The `gpuopt-diff` command: compares two files, or two folders, as IR."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, Literal, NamedTuple

import click

from gpuopt import __version__
from gpuopt.api import parse
from gpuopt.driver.command import run_click
from gpuopt.driver.comparison import Hunk, compare, hunk_spans
from gpuopt.driver.files import (
    SPLIT_MARKER,
    STDIO,
    display_name,
    read_input,
    refuse_overwriting,
    split_parts,
    write_output,
)
from gpuopt.driver.messages import Reporter, printable, show_spans
from gpuopt.ir.diagnostics import CompileError, Diagnostic, handling_diagnostics
from gpuopt.ir.locations import file_position
from gpuopt.ir.operation import Op
from gpuopt.ir.plugins import load_plugin
from gpuopt.ir.verify.verifier import verify
from gpuopt.parser import Reader, parse_module, read_module
from gpuopt.passes.manager import PassManager
from gpuopt.passes.pipeline import Pipeline, parse_pipeline
from gpuopt.printer import print_op

_NAME = "gpuopt-diff"
EQUAL, DIFFERENT, TROUBLE = 0, 1, 2
_STATUS = {"equal": EQUAL, "updated": EQUAL, "error": TROUBLE}


class Outcome(NamedTuple):
    a: str
    b: str
    status: Literal["equal", "different", "only-in-a", "only-in-b", "updated", "error"]
    hunks: Sequence[Hunk] = ()
    errors: Sequence[Diagnostic] = ()


class Options(NamedTuple):
    a: str
    b: str
    pass_pipeline: str | None
    update: bool
    format: str
    plugins: Sequence[str]
    split_input_file: bool
    fatal_hints: bool


def _load(path: str, options: Options) -> list[Op]:
    """A module for each part of the file."""
    content, name = read_input(path), display_name(path)
    if isinstance(content, bytes):
        return [parse(content, name, allow_unregistered=True)]
    parts = split_parts(content, name, SPLIT_MARKER if options.split_input_file else "")
    modules = [read_module(Reader(part, allow_unregistered=True), implicit_module=True) for part in parts]
    for module in modules:
        verify(module)
    return modules


def _hunks(old: list[Op], new: list[Op]) -> list[Hunk]:
    """A part that one side lacks counts as empty."""
    return [hunk for pair in zip_longest(old, new, fillvalue=parse_module("")) for hunk in compare(*pair)]


def _file_pairs(a: str, b: str) -> Iterator[tuple[str, str]]:
    """As `diff` does, a file and a folder compare the file with its namesake in the folder."""
    if os.path.isdir(a) and not os.path.isfile(b):
        names = {path.relative_to(top) for top in (a, b) for path in Path(top).rglob("*.mlir") if path.is_file()}
        yield from ((os.path.join(a, name), os.path.join(b, name)) for name in sorted(names))
    elif os.path.isdir(a):
        yield os.path.join(a, os.path.basename(b)), b
    else:
        yield a, os.path.join(b, os.path.basename(a)) if os.path.isdir(b) else b


def _outcome(a: str, b: str, pipeline: Pipeline | None, options: Options, reporter: Reporter) -> Outcome:
    in_folders = os.path.isdir(options.a) and os.path.isdir(options.b)
    if in_folders and not os.path.exists(a):
        return Outcome(a, b, "only-in-b")
    if in_folders and not options.update and not os.path.exists(b):
        return Outcome(a, b, "only-in-a")
    modules = _load(a, options)
    if pipeline:
        for module in modules:
            PassManager().run(pipeline, module)
    if reporter.error:
        return Outcome(a, b, "error", errors=[reporter.error])
    if not options.update:
        hunks = _hunks(modules, _load(b, options))
        if reporter.error:
            return Outcome(a, b, "error", errors=[reporter.error])
        return Outcome(a, b, "different" if hunks else "equal", hunks)
    try:
        with handling_diagnostics(lambda hint: None):  # B is about to be A, which has had its hints
            if not _hunks(modules, _load(b, options)):
                return Outcome(a, b, "equal")  # its comments and names stay
    except CompileError:
        pass  # it is missing or broken, and so is to be written
    write_output(b, f"\n{SPLIT_MARKER}\n".join(map(print_op, modules)), make_folder=True)
    return Outcome(a, b, "updated")


def _line_in(path: str, op: Op) -> int | None:
    position = file_position(op.loc)
    return position.line or None if position and position.file == display_name(path) else None


def _summary(outcome: Outcome) -> str:
    a, b, status = outcome[:3]
    return {"only-in-a": f"Only in A: {a}", "only-in-b": f"Only in B: {b}", "updated": f"Updated {b}"}.get(status, "")


def _show_text(outcome: Outcome) -> None:
    if outcome.hunks:
        head = printable(f"--- {outcome.a}\n+++ {outcome.b}\n"), "bold"
        show_spans([head, *hunk_spans(outcome.hunks)], to_stdout=True)
    elif summary := _summary(outcome):
        show_spans([(printable(summary) + "\n", "bold")], to_stdout=True)


def _annotation(level: str, message: str, **properties: object) -> str:
    """A GitHub Actions workflow command."""

    def escaped(text: object, special: str) -> str:
        return "".join([f"%{ord(char):02X}" if char in special else char for char in str(text)])

    listed = ",".join([f"{key}=" + escaped(value, "%\r\n:,") for key, value in properties.items() if value])
    return f"::{level} {listed}::" + escaped(printable(message), "%\r\n") + "\n"


def _github(outcome: Outcome) -> str:
    if outcome.errors:
        position = file_position(outcome.errors[0].loc)
        place = {"file": position.file, "line": position.line} if position else {"file": outcome.a}
        return _annotation("error", outcome.errors[0].message, **place)
    if summary := _summary(outcome):
        path = outcome.a if outcome.status == "only-in-a" else outcome.b
        return _annotation("notice" if outcome.status == "updated" else "error", summary, file=path)
    annotations = []
    for hunk in outcome.hunks:
        line, title = _line_in(outcome.b, hunk.new), f"IR differs in {hunk.symbol or 'the module'}"
        annotations.append(_annotation("error", "\n".join(hunk.lines), file=outcome.b, line=line, title=title))
    return "".join(annotations)


def _json(outcome: Outcome) -> dict[str, object]:
    a, b, status, hunks, errors = outcome
    listed = [
        {"symbol": hunk.symbol, "line_a": _line_in(a, hunk.old), "line_b": _line_in(b, hunk.new), "lines": hunk.lines}
        for hunk in hunks
    ]
    error = "\n".join([str(each) for error in errors for each in (error, *error.notes)])
    return {"a": a, "b": b, "status": status, "hunks": listed, "error": error or None}


def _pairs_to_compare(options: Options) -> list[tuple[str, str]]:
    a, b, update = options.a, options.b, options.update
    if b == STDIO and (update or a == STDIO):
        raise CompileError("B cannot be standard input here")
    if os.path.isdir(a) and not update and not os.path.exists(b):
        raise CompileError(f"cannot open '{b}': No such file or directory")
    pairs = list(_file_pairs(a, b))
    if not pairs:
        raise CompileError(f"there is nothing to compare: neither '{a}' nor '{b}' has a .mlir file")
    if update:
        refuse_overwriting([*options.plugins, *[old for old, _ in pairs]], [("--update", new) for _, new in pairs])
    return pairs


def _run(options: Options) -> int:
    pairs = _pairs_to_compare(options)
    for plugin in options.plugins:
        load_plugin(plugin)
    pipeline = parse_pipeline(options.pass_pipeline) if options.pass_pipeline else None
    status, listed, format = EQUAL, [], options.format
    for old, new in pairs:
        reporter = Reporter(_NAME, options.fatal_hints)
        try:
            with handling_diagnostics(reporter):
                outcome = _outcome(old, new, pipeline, options, reporter)
        except CompileError as error:
            outcome = Outcome(old, new, "error", errors=error.diagnostics)
            for diagnostic in error.diagnostics:
                reporter(diagnostic)
        status = max(status, _STATUS.get(outcome.status, DIFFERENT))
        if format == "json":
            listed.append(_json(outcome))
        elif format == "github":
            write_output(STDIO, _github(outcome))
        else:
            _show_text(outcome)
    if format == "json":
        write_output(STDIO, json.dumps({"equal": status == EQUAL, "files": listed}, indent=2) + "\n")
    return status


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("a")
@click.argument("b")
@click.option("--pass-pipeline", metavar="PIPELINE", help="Run this pipeline on A first.")
@click.option("--update", is_flag=True, help="Where B differs or is missing, write A's IR to it.")
@click.option("--format", type=click.Choice(["text", "json", "github"]), default="text", show_default=True)
@click.option("--load-plugin", "plugins", metavar="FILE", multiple=True, help="Declare passes or dialects first.")
@click.option(
    "--split-input-file", "-split-input-file", is_flag=True, help="Compare the parts between '// -----' lines in turn."
)
@click.option("--fatal-hints", is_flag=True, help="Make any hint an error.")
@click.version_option(__version__, prog_name=_NAME)
def command(**options: Any) -> int:
    """Compare two MLIR files, or the .mlir files of two folders, as IR.

    Names of values and blocks, aliases, generic or custom spelling, comments, locations and the
    order of attributes do not count. The exit status is 0 if they are equal, 1 if not, 2 on trouble.
    """
    return _run(Options(**options))


def main() -> None:
    run_click(command, _NAME, TROUBLE)
