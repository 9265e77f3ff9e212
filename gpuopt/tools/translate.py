"""The gpuopt-translate command: from MLIR to what drivers and other compilers take."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from gpuopt import __version__
from gpuopt.api import parse
from gpuopt.driver.command import run_click
from gpuopt.driver.files import STDIO, display_name, read_input, refuse_overwriting, write_output
from gpuopt.driver.messages import Reporter
from gpuopt.ir.diagnostics import CompileError, handling_diagnostics
from gpuopt.ir.plugins import load_plugin
from gpuopt.passes.translation import EMITTERS, Options, Translation, emit_as, serialize_spirv, to_llvm_ir

# mlir-translate's flags, which take input that is lowered already, each with its help.
TRANSLATIONS: dict[str, tuple[Translation, str]] = {
    "mlir-to-llvmir": (to_llvm_ir, "Write the LLVM IR of the llvm, nvvm and rocdl dialects."),
    "serialize-spirv": (serialize_spirv, "Write the binary of a spirv.module."),
}


def _run(
    input: str,
    output: str,
    emit: str | None,
    plugins: tuple[str, ...],
    allow_unregistered_dialect: bool,
    fatal_hints: bool,
    **given: Any,
) -> int:
    chosen = [translate for flag, (translate, _) in TRANSLATIONS.items() if given.pop(flag.replace("-", "_"))]
    if emit:
        chosen.append(partial(emit_as, emit))
    if len(chosen) != 1:
        raise CompileError(f"give one of --emit={'|'.join(EMITTERS)}, --{', --'.join(TRANSLATIONS)}")
    options = Options(**given)
    of_compilers = {"--chip": options.chip, "-O": options.opt_level, "--index-bitwidth": options.index_bitwidth}
    for flag, value in (of_compilers | {"--bare-pointers": options.bare_pointers or None}).items():
        if value is not None and emit in (None, "spirv"):
            raise CompileError(f"{flag} goes with --emit=ptx, amdgcn or llvm")
    if options.line_info and (emit == "spirv" or chosen[0] is serialize_spirv):
        raise CompileError("-g goes with --emit=ptx, amdgcn or llvm, and with --mlir-to-llvmir")
    refuse_overwriting([input, *plugins], [("-o", output)])
    for plugin in plugins:
        load_plugin(plugin)
    reporter = Reporter("gpuopt-translate", fatal_hints)
    with handling_diagnostics(reporter):
        root = parse(read_input(input), display_name(input), allow_unregistered=allow_unregistered_dialect)
        content = chosen[0](root, options)
    if reporter.error:
        return 1
    write_output(output, content)
    return 0


def _with_translation_flags(command: Callable[..., int]) -> Callable[..., int]:
    for flag, (_, help) in TRANSLATIONS.items():
        command = click.option(f"--{flag}", f"-{flag}", is_flag=True, help=help)(command)
    return command


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("input", default=STDIO)
@click.option("-o", "output", default=STDIO, metavar="FILE", help="Write here, not to standard output.")
@click.option("--emit", type=click.Choice(list(EMITTERS)), help="Lower input at any level, and write this.")
@_with_translation_flags
@click.option("--chip", metavar="NAME", help="The GPU to compile for, such as sm_90 or gfx90a.")
@click.option("-g", "line_info", is_flag=True, help="Keep the line and column that each instruction comes from.")
@click.option(
    "-O", "opt_level", type=click.IntRange(0, 3), metavar="LEVEL", help="Optimize kernels: 0 to 3; 2 by default."
)
@click.option(
    "--index-bitwidth",
    type=click.Choice(["32", "64"]),
    callback=lambda context, parameter, text: text and int(text),
    help="The width of `index` in kernels.",
)
@click.option("--bare-pointers", is_flag=True, help="Pass each memref, whose shape must be static, as one pointer.")
@click.option("--module", metavar="NAME", help="The device module to translate, if there are several.")
@click.option("--allow-unregistered-dialect", "-allow-unregistered-dialect", is_flag=True, help="Accept unknown ops.")
@click.option("--load-plugin", "plugins", metavar="FILE", multiple=True, help="Declare dialects and lowerings first.")
@click.option("--fatal-hints", is_flag=True, help="Make any hint an error.")
@click.version_option(__version__, prog_name="gpuopt-translate")
def command(**given: Any) -> int:
    """Translate the MLIR file INPUT, or standard input."""
    return _run(**given)


def main() -> None:
    run_click(command, "gpuopt-translate")
