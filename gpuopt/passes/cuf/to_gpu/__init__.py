"""Lowers CUDA Fortran, as FIR, to the gpu, llvm, arith, scf and func dialects."""

from __future__ import annotations

from gpuopt.dialects import builtin, func
from gpuopt.ir import Op
from gpuopt.passes.cuf.device_functions import cuf_transform_device_func
from gpuopt.passes.cuf.host_ops import cuf_convert
from gpuopt.passes.cuf.predefined_vars import cuf_predefined_var_to_gpu
from gpuopt.passes.cuf.sides import find_device_module, is_fortran
from gpuopt.passes.cuf.to_gpu.functions import lower_sides
from gpuopt.passes.cuf.to_gpu.loop_kernels import outline_loop_kernels
from gpuopt.passes.cuf.to_gpu.preparation import prepare


def convert_cuf_to_gpu(root: builtin.Module, *, host: bool = True) -> None:
    """Make a `gpu.module` of CUDA Fortran's device procedures and `!$cuf kernel do` loops, and leave no FIR.

        func.func @_QPk(%a: !fir.ref<!fir.array<?xf32>>) attributes {cuf.proc_attr = #cuf.cuda_proc<global>} {
          ... fir.array_coor ... fir.store ...
        }

    becomes

        gpu.module @cuda_device_mod {
          gpu.func @_QPk(%a: !llvm.ptr) kernel { ... llvm.getelementptr ... llvm.store ... }
        }

    A reference becomes a pointer, and a descriptor a struct in Flang's layout, which is passed by value.

    host: lower the host code too, to launches and calls of Flang's runtime. Otherwise it is dropped.
    """
    lower_fortran(root, host=host, is_for_simulator=False)


def lower_fortran(root: Op, *, host: bool, is_for_simulator: bool) -> None:
    """For the simulator, the result has the ops of `markers.py`."""
    assert isinstance(root, builtin.Module)
    if not is_fortran(root):
        return
    _refuse_hlfir(root)
    prepare(root)
    outline_loop_kernels(root)
    for function in root.find(func.Func):
        cuf_predefined_var_to_gpu(function)
    if not find_device_module(root):
        cuf_transform_device_func(root)
    cuf_convert(root)
    lower_sides(root, host, is_for_simulator)


def _refuse_hlfir(root: Op) -> None:
    for op in root.walk():
        if op.dialect == "hlfir":
            raise op.error("is HLFIR, which cannot be lowered or run; make FIR with `bbc -fcuda -emit-fir`")
