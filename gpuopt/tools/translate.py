"""The gpuopt-translate command: from MLIR to what drivers and other compilers take."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from gpuopt import __version__
from gpuopt.api import parse
from gpuopt.driver.command import run_click
from gpuopt.driver.files import STDIO, display_name, read_input, refuse_overwriting, write_output
from gpuopt.driver.messages import Reporter
from gpuopt.ir.diagnostics import CompileError, did_you_mean, handling_diagnostics
from gpuopt.ir.operation import Op
from gpuopt.ir.verify.verifier import verify

if TYPE_CHECKING:
    from gpuopt.dialects import spirv
    from gpuopt.passes.gpu.assembly import CodeOptions


class Options(NamedTuple):
    input: str
    output: str
    module: str | None
    chip: str | None
    allow_unregistered_dialect: bool
    line_info: bool
    opt_level: int | None
    index_bitwidth: str | None
    bare_pointers: bool

    def code(self) -> CodeOptions:
        from gpuopt.passes.gpu.assembly import CodeOptions

        return CodeOptions(self.opt_level, int(self.index_bitwidth or 0), self.bare_pointers, self.line_info)


def _one_of(root: Op, modules: list[spirv.Module], wanted: str | None, cure: str) -> spirv.Module:
    names = [(module.sym_name or "").removeprefix("__spv__") for module in modules]
    chosen = [module for module, name in zip(modules, names, strict=True) if wanted in (None, name, module.sym_name)]
    if not modules:
        raise root.plain_error(f"found no 'spirv.module' op; {cure}")
    if wanted is not None and not chosen:
        raise root.plain_error(f"there is no module '{wanted}'{did_you_mean(wanted, names)}")
    if len(chosen) > 1:
        raise chosen[1].plain_error(f"a binary holds one module; pick one of {', '.join(names)} with --module")
    return chosen[0]


def _serialize_spirv(root: Op, options: Options) -> bytes:
    from gpuopt.dialects import spirv
    from gpuopt.passes.to_spirv.whole_program import finish_module
    from gpuopt.targets.spirv import serialize

    module = _one_of(root, root.find(spirv.Module), options.module, "--emit=spirv lowers kernels first")
    if module.vce_triple:  # the serializer refuses any other, and says which passes must run
        finish_module(module)
    return serialize(module)


def _emit_spirv(root: Op, options: Options) -> bytes:
    from gpuopt.passes.to_spirv.whole_program import lower_to_spirv
    from gpuopt.targets.spirv import serialize

    cure = "the input has no kernel, and loops must be mapped to the GPU first"
    return serialize(_one_of(root, lower_to_spirv(root), options.module, cure))


def _to_llvm_ir(root: Op, options: Options) -> str:
    from gpuopt.targets.llvm_ir import translate

    if options.line_info:
        from gpuopt.passes.to_llvm.debug_scopes import add_debug_scopes

        add_debug_scopes(root, "LineTablesOnly")
    if options.module is None:
        return translate(root)
    from gpuopt.passes.gpu.assembly import device_modules

    module = device_modules(root, options.module)[0]
    if not module.regions:
        raise module.error("is compiled already")
    return translate(module)


def _assembly(is_nvidia: bool) -> Translation:
    def emit(root: Op, options: Options) -> str:
        from gpuopt.passes.gpu.assembly import emit_assembly

        return emit_assembly(root, is_nvidia, options.chip, options.module, options.code())

    return emit


def _emit_host(root: Op, options: Options) -> str:
    from gpuopt.dialects import builtin, gpu
    from gpuopt.passes.gpu.assembly import refuse_options
    from gpuopt.passes.gpu.pipelines import gpu_lower_to_nvvm_pipeline
    from gpuopt.passes.to_llvm.debug_scopes import add_debug_scopes
    from gpuopt.passes.to_llvm.whole_program import convert_gpu_to_llvm
    from gpuopt.targets.binary.chips import DEFAULT_NVIDIA

    assert isinstance(root, builtin.Module)
    if options.module is not None:
        raise CompileError("--emit=llvm writes the whole program, so it takes no --module")
    code, chip = options.code(), options.chip or DEFAULT_NVIDIA
    bits, is_bare = code.index_bitwidth or 64, code.bare_pointers
    refuse_options([root], code)
    if code.line_info:  # the pipeline has no step between lowering and compiling
        convert_gpu_to_llvm(root, chipset=chip, index_bitwidth=bits, use_bare_ptr_memref_call_conv=is_bare)
        for module in root.find(gpu.Module):
            add_debug_scopes(module, "DebugDirectivesOnly")
    gpu_lower_to_nvvm_pipeline(
        root,
        cubin_chip=chip,
        cubin_format="isa",
        opt_level=2 if code.opt_level is None else code.opt_level,
        index_bitwidth=bits,
        kernel_bare_ptr_calling_convention=is_bare,
    )
    verify(root)
    return _to_llvm_ir(root, options)


def _lower_fortran(root: Op, emit: str) -> None:
    """The kernels of CUDA Fortran. Its host code needs Flang's runtime."""
    from gpuopt.passes.cuf.sides import is_fortran

    if is_fortran(root):
        from gpuopt.passes.cuf.to_gpu import lower_fortran

        if emit != "ptx":
            raise root.plain_error(f"CUDA Fortran compiles only with --emit=ptx, not with --emit={emit}")
        lower_fortran(root, host=False, is_for_simulator=False)
        if not root.regions[0].entry.first:
            raise root.plain_error("the input has no device procedure, and no `!$cuf kernel do` loop")


def _map_linalg(root: Op) -> None:
    from gpuopt.dialects import builtin

    if isinstance(root, builtin.Module) and any(op.dialect in ("linalg", "tensor") for op in root.walk()):
        from gpuopt.passes.linalg_to_gpu.pipeline import convert_linalg_to_gpu

        convert_linalg_to_gpu(root)
        verify(root)


Translation = Callable[[Op, Options], str | bytes]

# `--emit=NAME` lowers as far as it must, and then translates.
EMITTERS: dict[str, Translation] = {
    "ptx": _assembly(is_nvidia=True),
    "amdgcn": _assembly(is_nvidia=False),
    "llvm": _emit_host,
    "spirv": _emit_spirv,
}
# mlir-translate's flags, which take input that is lowered already, each with its help.
TRANSLATIONS: dict[str, tuple[Translation, str]] = {
    "mlir-to-llvmir": (_to_llvm_ir, "Write the LLVM IR of the llvm, nvvm and rocdl dialects."),
    "serialize-spirv": (_serialize_spirv, "Write the binary of a spirv.module."),
}


def _run(emit: str | None, fatal_hints: bool, given: dict[str, Any]) -> int:
    chosen = [translate for flag, (translate, _) in TRANSLATIONS.items() if given.pop(flag.replace("-", "_"))]
    chosen += [EMITTERS[emit]] if emit else []
    if len(chosen) != 1:
        raise CompileError(f"give one of --emit={'|'.join(EMITTERS)}, --{', --'.join(TRANSLATIONS)}")
    options = Options(**given)
    of_compilers = {"--chip": options.chip, "-O": options.opt_level, "--index-bitwidth": options.index_bitwidth}
    for flag, value in (of_compilers | {"--bare-pointers": options.bare_pointers or None}).items():
        if value is not None and emit in (None, "spirv"):
            raise CompileError(f"{flag} goes with --emit=ptx, amdgcn or llvm")
    if options.line_info and chosen[0] in (_emit_spirv, _serialize_spirv):
        raise CompileError("-g goes with --emit=ptx, amdgcn or llvm, and with --mlir-to-llvmir")
    refuse_overwriting([options.input], [("-o", options.output)])
    reporter = Reporter("gpuopt-translate", fatal_hints)
    with handling_diagnostics(reporter):
        text, name = read_input(options.input), display_name(options.input)
        root = parse(text, name, allow_unregistered=options.allow_unregistered_dialect)
        if emit:
            _lower_fortran(root, emit)
        if emit in ("ptx", "amdgcn", "llvm"):
            _map_linalg(root)
        content = chosen[0](root, options)
    if reporter.error:
        return 1
    write_output(options.output, content)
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
@click.option("--index-bitwidth", type=click.Choice(["32", "64"]), help="The width of `index` in kernels.")
@click.option("--bare-pointers", is_flag=True, help="Pass each memref, whose shape must be static, as one pointer.")
@click.option("--module", metavar="NAME", help="The device module to translate, if there are several.")
@click.option("--allow-unregistered-dialect", "-allow-unregistered-dialect", is_flag=True, help="Accept unknown ops.")
@click.option("--fatal-hints", is_flag=True, help="Make any hint an error.")
@click.version_option(__version__, prog_name="gpuopt-translate")
def command(emit: str | None, fatal_hints: bool, **given: Any) -> int:
    """Translate the MLIR file INPUT, or standard input."""
    return _run(emit, fatal_hints, given)


def main() -> None:
    run_click(command, "gpuopt-translate")
