"""The whole way from a GPU program to host code in the LLVM dialect with its kernels compiled."""

from __future__ import annotations

from functools import partial
from typing import Literal

from gpuopt.dialects import builtin, nvvm
from gpuopt.passes.general.canonicalize import canonicalize
from gpuopt.passes.general.cse import cse
from gpuopt.passes.gpu.attach_target import nvvm_attach_target, rocdl_attach_target
from gpuopt.passes.gpu.outlining import gpu_kernel_outlining
from gpuopt.passes.gpu.to_binary import gpu_module_to_binary
from gpuopt.passes.manager import run_stage
from gpuopt.passes.to_llvm.func import convert_func_to_llvm
from gpuopt.passes.to_llvm.whole_program import convert_gpu_to_llvm
from gpuopt.targets.binary.chips import DEFAULT_AMD, check_chip, checked_features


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
    bare = kernel_bare_ptr_calling_convention
    _lower(root, "nvvm", cubin_chip, index_bitwidth, bare, host_bare_ptr_calling_convention)
    attach_target = partial(
        nvvm_attach_target,
        triple=cubin_triple,
        chip=cubin_chip,
        features=cubin_features,
        O_=opt_level,
        ptxas_cmd_options=ptxas_cmd_options,
    )
    run_stage("nvvm-attach-target", [root], attach_target)
    _compile(root, cubin_format)


def gpu_lower_to_rocdl_pipeline(
    root: builtin.Module,
    *,
    chip: str = DEFAULT_AMD,
    features: str = "",
    binary_format: Literal["isa", "llvm"] = "isa",
    triple: str = "amdgcn-amd-amdhsa",
    abi: str = "600",
    opt_level: int = 2,
    index_bitwidth: int = 64,
    kernel_bare_ptr_calling_convention: bool = False,
    host_bare_ptr_calling_convention: bool = False,
) -> None:
    """Lower a whole program for AMD's GPUs, and compile its kernels.

        gpu.launch blocks(...) in (...) threads(...) in (...) { ... }
        // becomes
        gpu.launch_func @main_kernel::@main_kernel blocks in (...) threads in (...) : i64 args(...)
        gpu.binary @main_kernel [#gpu.object<#rocdl.target<chip = "gfx90a">, assembly = "...">]

    It is `convert-gpu-to-llvm`, `rocdl-attach-target` and `gpu-module-to-binary`, with `canonicalize` and `cse`.

    chip: the architecture, which decides whether a wavefront has 32 lanes or 64.
    features: LLVM's target features.
    binary-format: `isa` for assembly, or `llvm` for bitcode.
    triple: the target triple.
    abi: the version of the code object: 400, 500 or 600.
    opt-level: the optimization level, from 0 to 3.
    index-bitwidth: the width of `index` in kernels. Each launch passes what its kernel takes.
    kernel-bare-ptr-calling-convention: pass each memref, whose shape must be static, to a kernel as one pointer.
    host-bare-ptr-calling-convention: the same for each `func.func`.
    """
    from gpuopt.passes.to_llvm.device.amd_chips import read_chipset

    check_chip(chip, False, root)
    wave64 = read_chipset(chip, root).subgroup_size == 64  # as the lowering takes it to be
    _lower(root, "rocdl", chip, index_bitwidth, kernel_bare_ptr_calling_convention, host_bare_ptr_calling_convention)
    attach_target = partial(
        rocdl_attach_target, triple=triple, chip=chip, features=features, abi=abi, O_=opt_level, wave64=wave64
    )
    run_stage("rocdl-attach-target", [root], attach_target)
    _compile(root, binary_format)


def _lower(
    root: builtin.Module,
    target: Literal["nvvm", "rocdl"],
    chip: str,
    bitwidth: int,
    bare_kernels: bool,
    bare_host: bool,
) -> None:
    run_stage("gpu-kernel-outlining", [root], gpu_kernel_outlining)
    run_stage("canonicalize", [root], canonicalize)
    if bare_host:
        if bitwidth != 64:
            raise root.plain_error("host-bare-ptr-calling-convention needs index-bitwidth=64")
        run_stage("convert-func-to-llvm", [root], partial(convert_func_to_llvm, use_bare_ptr_memref_call_conv=True))
    convert_gpu_to_llvm(
        root, target=target, chipset=chip, index_bitwidth=bitwidth, use_bare_ptr_memref_call_conv=bare_kernels
    )


def _compile(root: builtin.Module, format: str) -> None:
    run_stage("gpu-module-to-binary", [root], partial(gpu_module_to_binary, format=format))
    run_stage("canonicalize", [root], canonicalize)
    run_stage("cse", [root], cse)
