"""Lowers the nvgpu dialect."""

from __future__ import annotations

from gpuopt.dialects import llvm, nvgpu
from gpuopt.ir import Op, Type, i32, i64
from gpuopt.passes.tensor_cores.nvgpu_to_nvvm import transfers, warpgroups, warps
from gpuopt.passes.to_llvm import scf_types
from gpuopt.passes.to_llvm.device.lowering import WordLowering, nvidia_address_space
from gpuopt.passes.to_llvm.lowering import LEGAL
from gpuopt.passes.to_llvm.types import Extension, LLVMTypes
from gpuopt.rewrite.conversion import Target


def convert_nvgpu_to_nvvm(root: Op) -> None:
    """Lower the nvgpu dialect to the nvvm and llvm dialects.

        %token = nvgpu.device_async_copy %from[%i], %to[%j], 4 : memref<64xf32> to memref<64xf32, 3>
        // becomes
        nvvm.cp.async.shared.global %target, %source, 16, cache = ca : !llvm.ptr<3>, !llvm.ptr<1>

    The values that loops and branches of the scf dialect pass on take LLVM's types too.
    """
    types = LLVMTypes(address_spaces=nvidia_address_space, extension=NVGPU)
    target = Target(legal=(*LEGAL, "nvvm", "arith", "memref"), dynamic=scf_types.legality(types))
    WordLowering(NVGPU.rules + NVGPU_ON_HOST.rules + scf_types.rules, types, target).lower(root)


def _convert(type: Type, types: LLVMTypes) -> Type | None:
    match type:
        case nvgpu.AsyncTokenType():
            return i32  # nothing reads it: groups are waited for in the order in which they were made
        case nvgpu.MBarrierTokenType() | nvgpu.MatrixDescriptorType():
            return i64
        case nvgpu.TensorMapType():
            return llvm.ptr
        case nvgpu.MBarrierGroupType():
            return types.convert(transfers.storage_of(type))
        case nvgpu.AccumulatorType():
            return warpgroups.registers_of(type)
    return None


NVGPU = Extension(warps.rules + transfers.rules + warpgroups.rules, _convert)
NVGPU_ON_HOST = Extension(transfers.host_rules, _convert)
