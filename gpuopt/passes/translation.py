"""From a program at any level to what drivers and other compilers take. Each translation takes its input apart."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from gpuopt.ir.diagnostics import CompileError, did_you_mean
from gpuopt.ir.operation import Op
from gpuopt.ir.verify.verifier import verify

if TYPE_CHECKING:
    from gpuopt.dialects import spirv
    from gpuopt.passes.gpu.assembly import CodeOptions


class Options(NamedTuple):
    module: str | None = None
    chip: str | None = None
    opt_level: int | None = None
    index_bitwidth: int | None = None
    bare_pointers: bool = False
    line_info: bool = False

    def code(self) -> CodeOptions:
        from gpuopt.passes.gpu.assembly import CodeOptions

        return CodeOptions(self.opt_level, self.index_bitwidth or 0, self.bare_pointers, self.line_info)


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


def serialize_spirv(root: Op, options: Options) -> bytes:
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


def to_llvm_ir(root: Op, options: Options) -> str:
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
    return to_llvm_ir(root, options)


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


def emit_as(kind: str, root: Op, options: Options) -> str | bytes:
    """`kind` is a key of `EMITTERS`."""
    _lower_fortran(root, kind)
    if kind != "spirv":
        _map_linalg(root)
    return EMITTERS[kind](root, options)
