"""The ops that bufferize, and that work on buffers."""

from __future__ import annotations

from gpuopt.dialects.transform.attributes import POSITIVE
from gpuopt.dialects.transform.interfaces import Consuming, InPlace, Replacing
from gpuopt.dialects.transform.syntax import SIGNATURE
from gpuopt.dialects.transform.types import OPS, ops_named
from gpuopt.ir import Enum, Result, Value, i32, operand, prop, result
from gpuopt.ir.properties import BOOL, FLAG, STRING

_LAYOUT = Enum(
    "InferLayoutMap IdentityLayoutMap FullyDynamicLayoutMap", type=i32, title="function_boundary_type_conversion"
)


class OneShotBufferize(Replacing, name="transform.bufferization.one_shot_bufferize"):
    """Does what `-one-shot-bufferize` does, to a module or a function."""

    layout: str | None = prop(_LAYOUT, "function_boundary_type_conversion", optional=True)
    allow_return_allocs_from_loops: bool = prop(BOOL, default=False)
    allow_unknown_ops: bool = prop(BOOL, default=False)
    bufferize_function_boundaries: bool = prop(BOOL, default=False)
    dump_alias_sets: bool = prop(BOOL, default=False)
    test_analysis_only: bool = prop(BOOL, default=False)
    print_conflicts: bool = prop(BOOL, default=False)
    check_parallel_regions: bool = prop(BOOL, default=True)
    memcpy_op: str = prop(STRING, default="memref.copy")
    syntax = f"(`layout` `{{` $layout^ `}}`)? $target {SIGNATURE}"

    def verify(self) -> None:
        if self.memcpy_op not in ("memref.copy", "linalg.copy"):
            raise self.error("unsupported memcpy op")
        for key, is_given in ("print_conflicts", self.print_conflicts), ("dump_alias_sets", self.dump_alias_sets):
            if is_given and not self.test_analysis_only:
                raise self.error(f"'{key}' requires 'test_analysis_only'")


class BufferLoopHoisting(InPlace, name="transform.bufferization.buffer_loop_hoisting"):
    """Moves allocations out of loops."""

    must_track = False


class EliminateEmptyTensorsBySubsets(InPlace, name="transform.bufferization.eliminate_empty_tensors"):
    """Computes a slice where it will be inserted, and not in an empty tensor."""

    must_track = False


class EmptyTensorToAllocTensor(Replacing, name="transform.bufferization.empty_tensor_to_alloc_tensor"):
    """Makes an allocation of an empty tensor."""

    target: Value = operand(ops_named("tensor.empty"))
    transformed: Result = result(ops_named("bufferization.alloc_tensor"))


class AllocaToGlobal(Consuming, name="transform.memref.alloca_to_global"):
    """Replaces an alloca by a global of the nearest module."""

    target: Value = operand(ops_named("memref.alloca"))
    get_global: Result = result(OPS, hint="getGlobal")
    variable: Result = result(OPS, hint="global")


class MultiBuffer(Replacing, name="transform.memref.multibuffer"):
    """Lets the iterations of a loop take turns among several copies of a buffer."""

    target: Value = operand(ops_named("memref.alloc"))
    factor: int = prop(POSITIVE)
    skip_analysis: bool = prop(FLAG)


class EraseDeadAllocAndStores(InPlace, name="transform.memref.erase_dead_alloc_and_stores"):
    """Forwards vector writes to reads, and erases the buffers that are never read."""

    syntax = f"$target {SIGNATURE}"
