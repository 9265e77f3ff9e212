"""The whole way from a program that frees nothing to one that frees all its buffers."""

from __future__ import annotations

from functools import partial

from gpuopt.ir import Op
from gpuopt.passes.bufferize.deallocation.lowering import bufferization_lower_deallocations
from gpuopt.passes.bufferize.deallocation.ownership import ownership_based_buffer_deallocation
from gpuopt.passes.bufferize.deallocation.simplification import buffer_deallocation_simplification
from gpuopt.passes.general.canonicalize import canonicalize
from gpuopt.passes.general.cse import cse
from gpuopt.passes.manager import run_stage
from gpuopt.passes.memref.expand import expand_realloc


def buffer_deallocation_pipeline(root: Op, *, private_function_dynamic_ownership: bool = False) -> None:
    """Free every buffer that is allocated and not returned.

        %new = memref.alloc() : memref<4xf32>
        func.call @use(%new) : (memref<4xf32>) -> ()

    gains, at the end of its block,

        memref.dealloc %new : memref<4xf32>

    It is `expand-realloc`, `ownership-based-buffer-deallocation`, `buffer-deallocation-simplification` and
    `bufferization-lower-deallocations`, with `canonicalize` and `cse`. It may leave `bufferization.clone` ops, which
    `convert-bufferization-to-memref` lowers.

    private-function-dynamic-ownership: a private function returns an `i1` with each buffer, and clones nothing.
    """
    deallocate = partial(
        ownership_based_buffer_deallocation, private_function_dynamic_ownership=private_function_dynamic_ownership
    )
    run_stage("expand-realloc", [root], partial(expand_realloc, emit_deallocs=False))
    run_stage("canonicalize", [root], canonicalize)
    run_stage("ownership-based-buffer-deallocation", [root], deallocate)
    run_stage("canonicalize", [root], canonicalize)
    run_stage("buffer-deallocation-simplification", [root], buffer_deallocation_simplification)
    run_stage("bufferization-lower-deallocations", [root], bufferization_lower_deallocations)
    run_stage("cse", [root], cse)
    run_stage("canonicalize", [root], canonicalize)
