"""The amdgpu dialect's kinds of property, and which memory a memref is in."""

from __future__ import annotations

from gpuopt.dialects.gpu.attributes.enums import address_space_of
from gpuopt.ir import Attribute, Enum, EnumAttr, Flags, IntegerAttr
from gpuopt.ir.properties import I32, PropKind

ADDRESS_SPACE = Enum(
    "fat_raw_buffer buffer_rsrc fat_structured_buffer",
    name="amdgpu.address_space",
    title="::mlir::amdgpu::AddressSpace",
)
DPP_PERMUTATION = Enum(
    """quad_perm row_shl row_shr row_ror wave_shl wave_shr wave_ror wave_rol row_mirror row_half_mirror row_bcast_15
    row_bcast_31""",
    name="amdgpu.dpp_perm",
    bracketed=False,
    words="The possible permutations for a DPP operation",
    title="::mlir::amdgpu::DPPPerm",
)
B_PERMUTATION = Enum(
    "none bcast_first_32 bcast_second_32 rotate_16_right bcast_first_16 bcast_second_16 bcast_third_16 bcast_fourth_16",
    name="amdgpu.mfma_perm_b",
    bracketed=False,
    words="The possible permutations of the lanes storing B available in an MFMA",
    title="::mlir::amdgpu::MFMAPermB",
)
MAY_CROSS = Flags(
    "non_mem_non_sideffect valu salu mfma_wmma all_vmem vmem_read vmem_write all_ds ds_read ds_write transcendental",
    name="amdgpu.sched_barrier_opt",
    separator="|",
    words="The possible options for scheduling barriers",
    title="::mlir::amdgpu::sched_barrier_opt_enum",
)

_NUMBERED = {0: "global", 1: "global", 3: "workgroup", 7: "fat_raw_buffer"}


def memory_of(space: Attribute | None) -> str | None:
    """The name of a memory space, whether it is a number, the gpu dialect's or this dialect's."""
    if space is None or isinstance(space, IntegerAttr):
        return _NUMBERED.get(space.value if space else 0)
    return space.value if isinstance(space, EnumAttr) and space.enum is ADDRESS_SPACE else address_space_of(space)


def one_of_numbers(*allowed: int) -> PropKind:
    return I32.where(f"whose value is one of {{{', '.join(map(str, allowed))}}}", allowed.__contains__)


def from_zero_to(most: int) -> PropKind:
    return I32.where(f"whose value is non-negative whose maximum value is {most}", lambda number: 0 <= number <= most)
