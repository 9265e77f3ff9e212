"""Sets the workgroup size with which kernels become SPIR-V entry points."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import gpu, spirv
from gpuopt.ir import Op


def test_spirv_entry_point_abi(
    root: Op, *, workgroup_size: Sequence[int] = (), subgroup_size: int = 0, target_width: int = 0
) -> None:
    """Give `spirv.entry_point_abi` to the kernels that lack it.

        gpu.func @k() kernel  =>  ... attributes {spirv.entry_point_abi = <workgroup_size = [32, 1, 1]>}

    workgroup-size: the sizes along x, y and z; those left out are 1.
    subgroup-size: the size of a subgroup.
    target-width: the width of the floats whose signed zeros, infinities and NaNs must be kept.
    """
    if not all(0 <= number < 2**31 for number in (*workgroup_size, subgroup_size, target_width)):
        raise root.plain_error("the sizes of an entry point must be 32-bit integers, and not negative")
    abi = spirv.EntryPointABI((*workgroup_size, 1, 1, 1)[:3], subgroup_size or None, target_width or None)
    for kernel in root.find(gpu.Func):
        if kernel.is_kernel and spirv.ENTRY_POINT_ABI not in kernel.attrs:
            kernel.set_attr(spirv.ENTRY_POINT_ABI, abi)
