"""Lowers the amdgpu dialect to the instructions of one chip."""

from __future__ import annotations

from gpuopt.dialects import amdgpu
from gpuopt.ir import Op, Type, VectorType, i32
from gpuopt.passes.tensor_cores.amdgpu_to_rocdl import buffers, lanes, matrices, packing, tensors
from gpuopt.passes.to_llvm.device.amd_chips import ChipLowering, address_space, read_chipset
from gpuopt.passes.to_llvm.lowering import LEGAL
from gpuopt.passes.to_llvm.types import Extension, LLVMTypes
from gpuopt.rewrite.conversion import Target


def convert_amdgpu_to_rocdl(root: Op, *, chipset: str = "gfx000") -> None:
    """Lower the amdgpu dialect to the rocdl and llvm dialects.

        %0 = amdgpu.mfma 16x16x16 %a * %b + %c blgp = none : vector<4xf16>, vector<4xf16>, vector<4xf32>
        // becomes
        %0 = rocdl.mfma.f32.16x16x16f16 %a, %b, %c, %zero, %zero, %zero : (...) -> vector<4xf32>

    An op for which the chip has no instruction is an error.

    chipset: the GPU, such as gfx942.
    """
    types = LLVMTypes(address_spaces=address_space, extension=AMDGPU)
    lowering = ChipLowering(AMDGPU.rules, types, Target(legal=(*LEGAL, "rocdl"), illegal=("amdgpu",)))
    lowering.chip = read_chipset(chipset, root)
    lowering.lower(root)


def _convert(type: Type, types: LLVMTypes) -> Type | None:
    if isinstance(type, (amdgpu.TDMBaseType, amdgpu.TDMGatherBaseType)):
        return VectorType((4,), i32)
    return type if isinstance(type, amdgpu.TDMDescriptorType) else None  # its rules take it apart into four values


AMDGPU = Extension(buffers.rules + lanes.rules + matrices.rules + packing.rules + tensors.rules, _convert)
