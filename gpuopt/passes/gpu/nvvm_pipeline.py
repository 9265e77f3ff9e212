"""The whole way from a GPU program to host code in the LLVM dialect with its kernels compiled."""

from __future__ import annotations

from functools import partial

from gpuopt.dialects import builtin, nvvm
from gpuopt.passes.general.canonicalize import canonicalize
from gpuopt.passes.general.cse import cse
from gpuopt.passes.gpu.attach_target import nvvm_attach_target
from gpuopt.passes.gpu.outlining import gpu_kernel_outlining
from gpuopt.passes.gpu.to_binary import gpu_module_to_binary
from gpuopt.passes.manager import run_stage
from gpuopt.passes.to_llvm.func import convert_func_to_llvm
from gpuopt.passes.to_llvm.whole_program import convert_gpu_to_llvm
from gpuopt.targets.binary.chips import checked_features


def gpu_lower_to_nvvm_pipeline(
    root: builtin.Module,
    *,
    cubin_chip: str = "sm_50",
    cubin_features: str = "",
    cubin_format: str = "fatbin",
    cubin_triple: str = "nvptx64-nvidia-cuda",
    opt_level: int = 2,
    ptxas_cmd_options: str = "",
    index_bitwidth: int = 64,
    kernel_bare_ptr_calling_convention: bool = False,
    host_bare_ptr_calling_convention: bool = False,
    allow_pattern_rollback: bool = True,
) -> None:
    """Lower a whole program for NVIDIA's GPUs, and compile its kernels.

        gpu.launch blocks(...) in (...) threads(...) in (...) { ... }
        // becomes
        gpu.launch_func @main_kernel::@main_kernel blocks in (...) threads in (...) : i64 args(...)
        gpu.binary @main_kernel [#gpu.object<#nvvm.target<chip = "sm_90">, "...">]

    It is `convert-gpu-to-llvm`, `nvvm-attach-target` and `gpu-module-to-binary`, with `canonicalize` and `cse`.

    cubin-chip: the architecture.
    cubin-features: LLVM's target features; without a `+ptx`, the version of PTX follows from the chip.
    cubin-format: `isa`, `bin`, `fatbin` or `llvm`.
    cubin-triple: the target triple.
    opt-level: the optimization level, from 0 to 3.
    ptxas-cmd-options: arguments for `ptxas`, quoted as in a shell.
    index-bitwidth: the width of `index` in kernels. Each launch passes what its kernel takes.
    kernel-bare-ptr-calling-convention: pass each memref, whose shape must be static, to a kernel as one pointer.
    host-bare-ptr-calling-convention: the same for each `func.func`.
    allow-pattern-rollback: has no effect.
    """
    checked_features(nvvm.TargetAttr(opt_level, cubin_triple, cubin_chip, cubin_features), root)
    run_stage("gpu-kernel-outlining", [root], gpu_kernel_outlining)
    run_stage("canonicalize", [root], canonicalize)
    if host_bare_ptr_calling_convention:
        if index_bitwidth != 64:
            raise root.plain_error("host-bare-ptr-calling-convention needs index-bitwidth=64")
        run_stage("convert-func-to-llvm", [root], partial(convert_func_to_llvm, use_bare_ptr_memref_call_conv=True))
    bare = kernel_bare_ptr_calling_convention
    convert_gpu_to_llvm(root, chipset=cubin_chip, index_bitwidth=index_bitwidth, use_bare_ptr_memref_call_conv=bare)
    attach_target = partial(
        nvvm_attach_target,
        triple=cubin_triple,
        chip=cubin_chip,
        features=cubin_features,
        O_=opt_level,
        ptxas_cmd_options=ptxas_cmd_options,
    )
    run_stage("nvvm-attach-target", [root], attach_target)
    run_stage("gpu-module-to-binary", [root], partial(gpu_module_to_binary, format=cubin_format))
    run_stage("canonicalize", [root], canonicalize)
    run_stage("cse", [root], cse)
