"""Lowers memref ops to the LLVM dialect, where a memref is a descriptor."""

from __future__ import annotations

from gpuopt.ir import Op, Rules
from gpuopt.passes.to_llvm.lowering import lower
from gpuopt.passes.to_llvm.memref import access, allocation, metadata, viewing
from gpuopt.passes.to_llvm.memref.allocation import Heap
from gpuopt.passes.to_llvm.types import LLVMTypes


def rules_with(heap: Heap) -> Rules:
    return allocation.rules + access.rules + metadata.rules + viewing.rules + heap.rules()


rules = rules_with(Heap())


def finalize_memref_to_llvm(
    root: Op, *, index_bitwidth: int = 0, use_aligned_alloc: bool = False, use_generic_functions: bool = False
) -> None:
    """Lower memref ops to the LLVM dialect, but for the views that `-expand-strided-metadata` takes apart.

        %x = memref.load %a[%i] : memref<?xf32>
        // becomes
        %0 = llvm.extractvalue %descriptor[1]
        %1 = llvm.getelementptr inbounds|nuw %0[%i]
        %x = llvm.load %1

    index-bitwidth: the width of `index`; 0 takes it from the data layout.
    use-aligned-alloc: allocate with `aligned_alloc`, not `malloc`.
    use-generic-functions: call `_mlir_memref_to_llvm_alloc` and its kin, not the C library.
    """
    heap = Heap(use_aligned_alloc, use_generic_functions)
    lower(root, rules_with(heap), LLVMTypes(index_bitwidth, scope=root))
