"""The gpuopt-run command: runs a GPU program on the simulator."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from typing import Any

import click

from gpuopt import __version__
from gpuopt.api import parse
from gpuopt.driver.command import run_click
from gpuopt.driver.files import STDIO, display_name, read_input
from gpuopt.driver.messages import Reporter
from gpuopt.interfaces.functions import Function
from gpuopt.ir import CompileError, Op
from gpuopt.ir.diagnostics import handling_diagnostics
from gpuopt.ir.plugins import load_plugin
from gpuopt.ir.symbols import lookup
from gpuopt.passes.pipeline import parse_pipeline
from gpuopt.simulator import Program
from gpuopt.simulator.machine import Device
from gpuopt.simulator.output import vector_text
from gpuopt.tools.run.pipeline_check import check_pipeline
from gpuopt.tools.run.terminal import Terminal

_NAME = "gpuopt-run"


def _device(name: str, module: Op) -> Device | None:
    if name == "simulator":
        return None
    from gpuopt.passes.gpu.kernel_compiler import KernelCompiler
    from gpuopt.simulator.cuda import CudaDevice

    return CudaDevice(KernelCompiler(module))


def _run_entry(module: Op, entry: str, write: Callable[[str], None], settings: dict[str, Any]) -> None:
    """What the entry returns is printed too."""
    function = lookup(module, entry)
    if isinstance(function, Function) and function.function_type.inputs:
        raise function.plain_error(f"@{entry} takes arguments, so it cannot be the entry; call it from Python instead")
    settings = settings | {"device": _device(settings["device"], module)}
    found = Program(module, write=write, **settings).call(entry)
    assert isinstance(function, Function)
    for value, type in zip(
        found if isinstance(found, tuple) else [found], function.function_type.results, strict=False
    ):
        if value is not None:
            write(vector_text(value, type) + "\n")


def _run(
    file: str,
    entry: str,
    pipeline_text: str | None,
    plugins: tuple[str, ...],
    allow_unregistered: bool,
    fatal_hints: bool,
    **settings: Any,
) -> int:
    def write_and_keep(text: str) -> None:
        printed.append(text)
        terminal.write(text)

    def output_of(module: Op) -> str:
        pieces: list[str] = []
        _run_entry(module, entry, pieces.append, settings)
        return "".join(pieces)

    if settings["device"] == "cuda" and settings["subgroup_size"] != 32:
        raise CompileError("a subgroup of NVIDIA's has 32 threads, so --device=cuda takes no other --subgroup-size")
    terminal, entry = Terminal(Reporter(_NAME, fatal_hints)), entry.removeprefix("@")
    printed: list[str] = []
    settings["progress"] = terminal.progress if sys.stderr.isatty() else None
    for plugin in plugins:
        load_plugin(plugin)
    pipeline = None if pipeline_text is None else parse_pipeline(pipeline_text)
    try:
        with handling_diagnostics(terminal.warn):
            module = parse(read_input(file), display_name(file), allow_unregistered=allow_unregistered)
            _run_entry(module, entry, write_and_keep if pipeline else terminal.write, settings)
            if pipeline:
                check_pipeline(module, pipeline, "".join(printed), output_of)
    finally:
        terminal.clear()
        sys.stdout.buffer.flush()
    return 1 if terminal.reporter.error else 0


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
    "--timeout", type=click.FloatRange(0, min_open=True), metavar="SECONDS", help="Stop a run after this long."
)
@click.option(
    "--allow-unregistered-dialect", "allow_unregistered", is_flag=True, help="Accept ops of unknown dialects."
)
@click.option("--load-plugin", "plugins", metavar="FILE", multiple=True, help="Declare passes of your own first.")
@click.option("--fatal-hints", is_flag=True, help="Make any hint an error.")
@click.version_option(__version__, prog_name=_NAME)
def command(**options: Any) -> int:
    """Run the host code and the kernels of an MLIR program without a GPU, and find their bugs.

    The exit status is 0 if it ran to its end, and 1 if not.
    """
    return _run(**options)


def main() -> None:
    run_click(command, _NAME)
