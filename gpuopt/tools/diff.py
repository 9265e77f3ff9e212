"""The `gpuopt-diff` command: compares two files, or two folders, as IR."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from gpuopt import __version__
from gpuopt.driver.command import run_command
from gpuopt.driver.comparison import Hunk, compare, hunk_spans
from gpuopt.driver.files import STDIO, display_name, read_text, write_output
from gpuopt.driver.messages import printable, show, show_spans
from gpuopt.ir.diagnostics import CompileError, handling_diagnostics
from gpuopt.ir.locations import file_position
from gpuopt.ir.operation import Op
from gpuopt.ir.plugins import load_plugin
from gpuopt.ir.verify.verifier import verify
from gpuopt.parser import parse_module
from gpuopt.passes.manager import PassManager
from gpuopt.passes.pipeline import Pipeline, parse_pipeline
from gpuopt.printer import print_op

EQUAL, DIFFERENT, TROUBLE = 0, 1, 2
_STATUS = {"equal": EQUAL, "updated": EQUAL, "error": TROUBLE}


class Outcome(NamedTuple):
    a: str
    b: str
    status: str  # equal, different, only-in-a, only-in-b, updated or error
    hunks: Sequence[Hunk] = ()
    error: CompileError | None = None


def _load(path: str) -> Op:
    module = parse_module(read_text(path), display_name(path), allow_unregistered=True)
    verify(module)
    return module


def _file_pairs(a: str, b: str) -> Iterator[tuple[str, str]]:
    """As `diff` does, a file and a folder compare the file with its namesake in the folder."""
    if os.path.isdir(a) and not os.path.isfile(b):
        names = {path.relative_to(top) for top in (a, b) for path in Path(top).rglob("*.mlir") if path.is_file()}
        yield from ((os.path.join(a, name), os.path.join(b, name)) for name in sorted(names))
    elif os.path.isdir(a):
        yield os.path.join(a, os.path.basename(b)), b
    else:
        yield a, os.path.join(b, os.path.basename(a)) if os.path.isdir(b) else b


def _outcome(a: str, b: str, pipeline: Pipeline | None, update: bool, in_folders: bool) -> Outcome:
    if in_folders and not os.path.exists(a):
        return Outcome(a, b, "only-in-b")
    if in_folders and not update and not os.path.exists(b):
        return Outcome(a, b, "only-in-a")
    module = _load(a)
    if pipeline:
        PassManager().run(pipeline, module)
    if not update:
        hunks = compare(module, _load(b))
        return Outcome(a, b, "different" if hunks else "equal", hunks)
    try:
        if not compare(module, _load(b)):
            return Outcome(a, b, "equal")  # its comments and names stay
    except CompileError:
        pass  # it is missing or broken, and so is to be written
    write_output(b, print_op(module), make_folder=True)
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
    if outcome.error:
        position = file_position(outcome.error.diagnostics[0].loc)
        place = {"file": position.file, "line": position.line} if position else {"file": outcome.a}
        return _annotation("error", outcome.error.diagnostics[0].message, **place)
    if summary := _summary(outcome):
        path = outcome.a if outcome.status == "only-in-a" else outcome.b
        return _annotation("notice" if outcome.status == "updated" else "error", summary, file=path)
    return "".join(
        [
            _annotation(
                "error",
                "\n".join(hunk.lines),
                file=outcome.b,
                line=_line_in(outcome.b, hunk.new),
                title=f"IR differs in {hunk.symbol or 'the module'}",
            )
            for hunk in outcome.hunks
        ]
    )


def _json(outcome: Outcome) -> dict[str, Any]:
    a, b, status, hunks, error = outcome
    listed = [
        {"symbol": h.symbol, "line_a": _line_in(a, h.old), "line_b": _line_in(b, h.new), "lines": h.lines}
        for h in hunks
    ]
    return {"a": a, "b": b, "status": status, "hunks": listed, "error": error and str(error)}


def _run(a: str, b: str, pass_pipeline: str | None, update: bool, format: str, plugins: Sequence[str]) -> int:
    if b == STDIO and (update or a == STDIO):
        raise CompileError("B cannot be standard input here")
    if os.path.isdir(a) and not update and not os.path.exists(b):
        raise CompileError(f"cannot open '{b}': No such file or directory")
    for plugin in plugins:
        load_plugin(plugin)
    pipeline = parse_pipeline(pass_pipeline) if pass_pipeline else None
    status, listed = EQUAL, []
    for old, new in _file_pairs(a, b):
        try:
            with handling_diagnostics(show):
                outcome = _outcome(old, new, pipeline, update, os.path.isdir(a) and os.path.isdir(b))
        except CompileError as error:
            outcome = Outcome(old, new, "error", error=error)
            for diagnostic in error.diagnostics:
                show(diagnostic, "gpuopt-diff")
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
@click.version_option(__version__, prog_name="gpuopt-diff")
def main(**options: Any) -> None:
    """Compare two MLIR files, or the .mlir files of two folders, as IR.

    Names of values and blocks, aliases, generic or custom spelling, comments, locations and the
    order of attributes do not count. The exit status is 0 if they are equal, 1 if not, 2 on trouble.
    """
    sys.exit(run_command("gpuopt-diff", lambda: _run(**options), TROUBLE))
