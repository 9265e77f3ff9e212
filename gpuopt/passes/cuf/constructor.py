"""Adds the function that registers a CUDA Fortran program's kernels and variables when it starts."""

from __future__ import annotations

from gpuopt.dialects import builtin, cuf, fir, gpu, llvm
from gpuopt.ir import Block, Builder, Region, SymbolRef, Value
from gpuopt.ir.symbols import lookup
from gpuopt.passes.cuf.layout import used_size
from gpuopt.passes.cuf.runtime_calls import FirBuilder, blaming
from gpuopt.passes.cuf.sides import DEVICE_MODULE, REGISTERED_DATA, find_device_module

_CONSTRUCTOR, _REGISTER_ALLOCATOR = "__cudaFortranConstructor", "_FortranACUFRegisterAllocator"


def cuf_add_constructor(root: builtin.Module) -> None:
    """Add a constructor that registers the allocators, the `gpu.module`, its kernels and the device's variables.

    The module gains

        llvm.func internal @__cudaFortranConstructor() {
          llvm.call @_FortranACUFRegisterAllocator() : () -> ()
          %0 = cuf.register_module @cuda_device_mod -> !llvm.ptr
          cuf.register_kernel @cuda_device_mod::@k(%0 : !llvm.ptr)
          llvm.return
        }
        llvm.mlir.global_ctors ctors = [@__cudaFortranConstructor], priorities = [0 : i32], data = [#llvm.zero]
    """
    if taken := lookup(root, _CONSTRUCTOR) or lookup(root, _REGISTER_ALLOCATOR):
        raise taken.plain_error("the module has its constructor already")
    variables = [op for op in root.body.entry.ops if isinstance(op, fir.Global) and op.data_attr in REGISTERED_DATA]
    outer = Builder(root.loc).move_to_end(root.body.entry)
    signature = llvm.FuncType(llvm.void, ())
    allocator = outer.insert(llvm.Func(_REGISTER_ALLOCATOR, signature, sym_visibility="private"))
    constructor = outer.insert(llvm.Func(_CONSTRUCTOR, signature, Region(Block()), linkage="internal"))
    b = FirBuilder(Builder(root.loc).move_to_end(constructor.body.entry).insert(llvm.Return()))
    b.insert(llvm.call(allocator))
    if module := find_device_module(root):
        handle = b(cuf.RegisterModule(SymbolRef(DEVICE_MODULE), llvm.ptr))
        for function in module.find(gpu.Func):
            if function.is_kernel:
                b.insert(cuf.RegisterKernel(SymbolRef(DEVICE_MODULE, (function.sym_name,)), handle))
        for variable in variables:
            with blaming(variable):
                _register(variable, handle, b)
    outer.insert(llvm.GlobalCtors([_CONSTRUCTOR], [0], [llvm.ZeroAttr()]))


def _register(variable: fir.Global, handle: Value, b: FirBuilder) -> None:
    function = b.runtime("CUFRegisterVariable")
    name, size = b.string(variable.sym_name), b.number(used_size(variable.type))
    b.call(function, handle, b(fir.AddrOf(variable.symref, fir.ReferenceType(variable.type))), name, size)
