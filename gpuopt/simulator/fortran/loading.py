"""Makes FIR into what the simulator runs."""

from __future__ import annotations

from gpuopt.dialects import func, gpu
from gpuopt.ir import Op
from gpuopt.passes.cuf.to_gpu import lower_fortran
from gpuopt.passes.general.mem2reg import mem2reg
from gpuopt.passes.to_llvm.scf import convert_scf_to_cf


def runnable(module: Op) -> Op:
    """A lowered copy. Scalars whose address is not needed become values, which spares them the checks on memory."""
    copy = module.clone()
    lower_fortran(copy, host=True, is_for_simulator=True)
    convert_scf_to_cf(copy)
    for function in [op for op in copy.walk() if isinstance(op, (func.Func, gpu.Func))]:
        mem2reg(function, region_simplify=False)
    return copy
