"""The gpuopt-run command: runs a GPU program on the simulator."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import click

from gpuopt import __version__
from gpuopt.api import parse
from gpuopt.driver.command import run_click
from gpuopt.driver.files import STDIO, display_name, read_input, refuse_overwriting, write_output
from gpuopt.driver.messages import Reporter, show
from gpuopt.interfaces.functions import Function
from gpuopt.ir import UNKNOWN, CompileError, Diagnostic, Op, Type, report
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.ir.plugins import load_plugin
from gpuopt.ir.symbols import lookup
from gpuopt.passes.cuf.sides import is_fortran
from gpuopt.passes.pipeline import Pipeline, parse_pipeline
from gpuopt.simulator import Program, Stop, Unchecked
from gpuopt.simulator.comparison import Outcome, check_passes, first_run
from gpuopt.simulator.machine import Device
from gpuopt.simulator.output import vector_text
from gpuopt.simulator.profile import Profile
from gpuopt.simulator.values import members_of
from gpuopt.tools.run.terminal import Terminal

_NAME = "gpuopt-run"
_UNCHECKED_STATUS = 2


class _Reports(NamedTuple):
    """The forms in which the profile is wanted."""

    table: bool
    json: str | None
    html: str | None


def _device(name: str, module: Op) -> Device | None:
    if name == "simulator":
        return None
    if is_fortran(module):
        raise module.plain_error("only the simulator runs CUDA Fortran; gpuopt-translate --emit=ptx compiles it")
    from gpuopt.passes.gpu.kernel_compiler import KernelCompiler
    from gpuopt.simulator.cuda import CudaDevice

    return CudaDevice(KernelCompiler(module))


def _program(module: Op, entry: str, write: Callable[[str], object], settings: dict[str, Any]) -> Program:
    settings = {**settings, "device": _device(settings["device"], module)}
    program = Program(module, write=write, **settings)
    function = lookup(program.code, entry)
    if isinstance(function, Function) and function.function_type.inputs:
        raise function.plain_error(f"@{entry} takes arguments, so it cannot be the entry; call it from Python instead")
    return program


def _result_lines(value: Any, type: Type) -> Iterator[str]:
    if isinstance(value, tuple):  # a lowered function returns several results as a struct
        for member in zip(value, members_of(type) or (), strict=True):
            yield from _result_lines(*member)
    elif value is not None:
        yield vector_text(value, type) + "\n"


def _write_results(module: Op, entry: str, found: Any, write: Callable[[str], object]) -> None:
    function = lookup(module, entry)
    types = function.function_type.results if isinstance(function, Function) else ()
    for value, type in zip(found if len(types) > 1 else [found], types, strict=False):
        write("".join(_result_lines(value, type)))


def _write_profile(profile: Profile, reports: _Reports, file: str, source: str | bytes) -> None:
    from gpuopt.tools.run.profile_report import profile_json, profile_page, profile_text

    if reports.table:
        sys.stdout.buffer.flush()
        sys.stderr.write(profile_text(profile))
    if reports.json:
        write_output(reports.json, profile_json(profile))
    if reports.html:
        write_output(reports.html, profile_page(profile, display_name(file), source if isinstance(source, str) else ""))


def _check(
    module: Op, pipeline: Pipeline, entry: str, run_first: Callable[[Op], Outcome], settings: dict[str, Any]
) -> int:
    def run_again(module: Op) -> Outcome:
        pieces: list[str] = []
        found = _program(module, entry, pieces.append, settings).call(entry)
        return Outcome("".join(pieces), found)

    try:
        count = check_passes(module, pipeline, run_again, first_run(module, run_first), timeout=settings["timeout"])
    except Unchecked as error:
        for diagnostic in error.diagnostics:
            show(diagnostic, _NAME)
        return _UNCHECKED_STATUS
    report(Diagnostic("remark", UNKNOWN, f"checked {count} of {count} passes: none changes the output"))
    return 0


def _run(
    file: str,
    entry: str,
    pipeline_text: str | None,
    plugins: tuple[str, ...],
    allow_unregistered: bool,
    fatal_hints: bool,
    reports: _Reports,
    **settings: Any,
) -> int:
    def write(text: str) -> None:
        if pipeline:
            printed.append(text)
        terminal.write(text)

    def run(module: Op) -> Outcome:
        program = _program(module, entry, write, settings | {"profile": any(reports)})
        found = program.call(entry)
        _write_results(module, entry, found, terminal.write)
        terminal.clear()
        if program.profile:
            _write_profile(program.profile, reports, file, source)
        sys.stdout.buffer.flush()
        return Outcome("".join(printed), found)

    if settings["device"] == "cuda" and settings["subgroup_size"] != 32:
        raise CompileError("a subgroup of NVIDIA's has 32 threads, so --device=cuda takes no other --subgroup-size")
    if settings["device"] == "cuda" and any(reports):
        raise CompileError("only the simulator counts, so --device=cuda gives no profile")
    outputs = ("--profile-json", reports.json), ("--html-report", reports.html)
    refuse_overwriting([file, *plugins], [(role, path) for role, path in outputs if path])
    terminal, entry = Terminal(Reporter(_NAME, fatal_hints)), entry.removeprefix("@")
    printed: list[str] = []
    settings["progress"] = terminal.progress if sys.stderr.isatty() else None
    for plugin in plugins:
        load_plugin(plugin)
    pipeline, status = None if pipeline_text is None else parse_pipeline(pipeline_text), 0
    try:
        with handling_diagnostics(terminal.warn):
            source = read_input(file)
            module = parse(source, display_name(file), allow_unregistered=allow_unregistered)
            if pipeline:
                status = _check(module, pipeline, entry, run, settings)
            else:
                run(module)
    except Stop as stop:
        terminal.warn(stop.diagnostics[0])
        return stop.status
    finally:
        terminal.clear()
        sys.stdout.buffer.flush()
    return 1 if terminal.reporter.error else status


def _read_size(context: click.Context, parameter: click.Parameter, text: str) -> int:
    match = re.fullmatch(r"(\d{1,18}(?:\.\d+)?) ?(?:([KMGT])i?)?B?", text, re.IGNORECASE | re.ASCII)
    if match is None:
        raise click.BadParameter("give a number of bytes, such as 1000000, 512M or 2GiB")
    return int(float(match[1]) * 1024 ** " KMGT".index((match[2] or " ").upper()))


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("file", default=STDIO)
@click.option("--entry", default="main", show_default=True, metavar="NAME", help="The function to run.")
@click.option(
    "--device",
    type=click.Choice(["simulator", "cuda"]),
    default="simulator",
    show_default=True,
    help="What runs the kernels: the CPU, or an NVIDIA GPU.",
)
@click.option("--checks/--no-checks", default=True, show_default=True, help="Look for races and other bugs.")
@click.option("--leaks", is_flag=True, help="Warn of buffers that are never freed.")
@click.option("--profile", is_flag=True, help="Count each access's transactions, and each branch's divergence.")
@click.option("--profile-json", metavar="FILE", help="Write the counts of the accesses to a file.")
@click.option("--html-report", metavar="FILE", help="Write a page that shades the source by those counts.")
@click.option("--check-pipeline", "pipeline_text", metavar="PIPELINE", help="Run again after each of these passes.")
@click.option(
    "--subgroup-size",
    type=click.Choice([str(2**power) for power in range(8)]),
    callback=lambda context, parameter, text: int(text),
    default="32",
    show_default=True,
    help="Threads in a subgroup (warp).",
)
@click.option(
    "--max-memory",
    default="4GiB",
    show_default=True,
    callback=_read_size,
    metavar="SIZE",
    help="For buffers and checks.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="Stop a run, or a pass, after this long.",
)
@click.option(
    "--allow-unregistered-dialect", "allow_unregistered", is_flag=True, help="Accept ops of unknown dialects."
)
@click.option("--load-plugin", "plugins", metavar="FILE", multiple=True, help="Declare passes of your own first.")
@click.option("--fatal-hints", is_flag=True, help="Make any hint an error.")
@click.version_option(__version__, prog_name=_NAME)
def command(profile: bool, profile_json: str | None, html_report: str | None, **options: Any) -> int:
    """Run the host code and the kernels of an MLIR program without a GPU, and find their bugs.

    The exit status is 0 if it ran to its end, 1 if not, and 2 if --check-pipeline could not check a pass.
    Fortran's STOP gives its code.
    """
    return _run(reports=_Reports(profile, profile_json, html_report), **options)


def main() -> None:
    run_click(command, _NAME)
