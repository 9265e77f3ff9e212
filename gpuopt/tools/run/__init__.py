"""The gpuopt-run command: runs a GPU program on the simulator."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import click
import numpy as np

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
from gpuopt.simulator.values import Returned, members_of
from gpuopt.tools.run.terminal import Terminal

_NAME = "gpuopt-run"
_UNCHECKED_STATUS = 2


class Options(NamedTuple):
    file: str
    entry: str
    device: str
    checks: bool
    leaks: bool
    profile: bool
    profile_json: str | None
    html_report: str | None
    pipeline: str | None
    subgroup_size: int
    max_memory: int
    timeout: float | None
    allow_unregistered: bool
    plugins: Sequence[str]
    fatal_hints: bool

    @property
    def wants_counts(self) -> bool:
        return bool(self.profile or self.profile_json or self.html_report)


def _device(name: str, module: Op) -> Device | None:
    if name == "simulator":
        return None
    if is_fortran(module):
        raise module.plain_error("only the simulator runs CUDA Fortran; gpuopt-translate --emit=ptx compiles it")
    from gpuopt.passes.gpu.kernel_compiler import KernelCompiler
    from gpuopt.simulator.cuda import CudaDevice

    return CudaDevice(KernelCompiler(module))


def _result_lines(value: Returned, type: Type) -> Iterator[str]:
    if isinstance(value, tuple):  # a lowered function returns several results as a struct
        for member in zip(value, members_of(type) or (), strict=True):
            yield from _result_lines(*member)
    elif value is not None:
        yield vector_text(np.asarray(value), type) + "\n"


class _Runner:
    """Runs the entry of a file: once for the user to see, and then silently after each pass that is checked."""

    def __init__(self, options: Options, terminal: Terminal) -> None:
        self.options, self.terminal = options, terminal
        self.entry = options.entry.removeprefix("@")
        self.source = read_input(options.file)

    def _program(self, module: Op, write: Callable[[str], object], profile: bool) -> Program:
        options = self.options
        program = Program(
            module,
            checks=options.checks,
            leaks=options.leaks,
            profile=profile,
            subgroup_size=options.subgroup_size,
            max_memory=options.max_memory,
            timeout=options.timeout,
            write=write,
            progress=self.terminal.progress if sys.stderr.isatty() else None,
            device=_device(options.device, module),
        )
        function = lookup(program.code, self.entry)
        if isinstance(function, Function) and function.function_type.inputs:
            problem = f"@{self.entry} takes arguments, so it cannot be the entry"
            raise function.plain_error(f"{problem}; call it from Python instead")
        return program

    def run_aloud(self, module: Op) -> Outcome:
        def write(text: str) -> None:
            if self.options.pipeline is not None:
                printed.append(text)
            self.terminal.write(text)

        printed: list[str] = []
        program = self._program(module, write, self.options.wants_counts)
        found = program.call(self.entry)
        function = lookup(module, self.entry)
        types = function.function_type.results if isinstance(function, Function) else ()
        for value, type in zip(found if len(types) > 1 else [found], types, strict=False):
            self.terminal.write("".join(_result_lines(value, type)))
        self.terminal.clear()
        sys.stdout.buffer.flush()
        if program.profile:
            self._write_profile(program.profile)
        return Outcome("".join(printed), found)

    def _run_silently(self, module: Op) -> Outcome:
        printed: list[str] = []
        found = self._program(module, printed.append, profile=False).call(self.entry)
        return Outcome("".join(printed), found)

    def _write_profile(self, profile: Profile) -> None:
        from gpuopt.tools.run.profile_report import profile_json, profile_page, profile_text

        options, text = self.options, self.source if isinstance(self.source, str) else ""
        if options.profile:
            sys.stderr.write(profile_text(profile))
        if options.profile_json:
            write_output(options.profile_json, profile_json(profile))
        if options.html_report:
            write_output(options.html_report, profile_page(profile, display_name(options.file), text))

    def check(self, module: Op, pipeline: Pipeline) -> int:
        """Gives the exit status."""
        try:
            expected = first_run(module, self.run_aloud)
            count = check_passes(module, pipeline, self._run_silently, expected, timeout=self.options.timeout)
        except Unchecked as error:
            for diagnostic in error.diagnostics:
                show(diagnostic, _NAME)
            return _UNCHECKED_STATUS
        report(Diagnostic("remark", UNKNOWN, f"checked {count} of {count} passes: none changes the output"))
        return 0


def _check_flags(options: Options) -> None:
    if options.device == "cuda" and options.subgroup_size != 32:
        raise CompileError("a subgroup of NVIDIA's has 32 threads, so --device=cuda takes no other --subgroup-size")
    if options.device == "cuda" and options.wants_counts:
        raise CompileError("only the simulator counts, so --device=cuda gives no profile")
    outputs = ("--profile-json", options.profile_json), ("--html-report", options.html_report)
    refuse_overwriting([options.file, *options.plugins], [(role, path) for role, path in outputs if path])


def _run(options: Options) -> int:
    _check_flags(options)
    for plugin in options.plugins:
        load_plugin(plugin)
    pipeline = None if options.pipeline is None else parse_pipeline(options.pipeline)
    terminal, status = Terminal(Reporter(_NAME, options.fatal_hints)), 0
    try:
        with handling_diagnostics(terminal.warn):
            runner = _Runner(options, terminal)
            module = parse(runner.source, display_name(options.file), allow_unregistered=options.allow_unregistered)
            if pipeline:
                status = runner.check(module, pipeline)
            else:
                runner.run_aloud(module)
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
@click.option("--check-pipeline", "pipeline", metavar="PIPELINE", help="Run again after each of these passes.")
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
def command(**options: Any) -> int:
    """Run the host code and the kernels of an MLIR program without a GPU, and find their bugs.

    The exit status is 0 if it ran to its end, 1 if not, and 2 if --check-pipeline could not check a pass.
    Fortran's STOP gives its code.
    """
    return _run(Options(**options))


def main() -> None:
    run_click(command, _NAME)
