"""The ops that bufferize, and that work on buffers and functions."""

from __future__ import annotations

from gpuopt.dialects.transform.attributes import POSITIVE
from gpuopt.dialects.transform.bases import Consuming, InPlace, Replacing, Transform, TypeConversion, verify_children
from gpuopt.dialects.transform.ops.applying import HOLDS_A_LIST, listed_in
from gpuopt.dialects.transform.syntax import SIGNATURE
from gpuopt.dialects.transform.types import OPS, VALUES, ops_named
from gpuopt.ir import Enum, Region, Result, SymbolRef, Value, i32, operand, optional_operand, prop, region, result
from gpuopt.ir.properties import BOOL, FLAG, I32_ARRAY, STRING, SYMBOL_REF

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


class CastAndCall(Transform, name="transform.func.cast_and_call", traits=HOLDS_A_LIST):
    """Inserts a call on some values, whose results replace others, with casts as its region says."""

    insertion_point: Value = operand(OPS)
    inputs: Value | None = optional_operand(VALUES)
    outputs: Value | None = optional_operand(VALUES)
    function: Value | None = optional_operand(OPS)
    out: Result = result(OPS)
    conversions: Region = region(0, 1)
    insert_after: bool = prop(FLAG)
    function_name: SymbolRef | None = prop(SYMBOL_REF, optional=True)
    must_track = True
    syntax = f"""($function_name^)? ($function^)? (`(` $inputs^ `)`)? (`->` $outputs^)?
        (`after` $insert_after^):(`before`)? $insertion_point ($conversions^)? {SIGNATURE}"""

    def verify(self) -> None:
        expected = "children ops to implement TypeConverterBuilderOpInterface"
        verify_children(self, listed_in(self.conversions), TypeConversion, expected)
        if self.function is None and self.function_name is None:
            raise self.error("expected a function handle or name to call")
        if self.function is not None and self.function_name is not None:
            raise self.error("function handle and name are mutually exclusive")


class ChangeSignature(Consuming):
    function_name: SymbolRef = prop(SYMBOL_REF)
    transformed_module: Result = result(OPS)
    transformed_function: Result = result(OPS)


class ReplaceFuncSignature(ChangeSignature, name="transform.func.replace_func_signature"):
    """Reorders the arguments and results of a function."""

    args_interchange: tuple[int, ...] = prop(I32_ARRAY)
    results_interchange: tuple[int, ...] = prop(I32_ARRAY)
    adjust_func_calls: bool = prop(FLAG)
    syntax = f"""$function_name `args_interchange` `=` $args_interchange
        `results_interchange` `=` $results_interchange `at` $target {SIGNATURE}"""


class DeduplicateFuncArgs(ChangeSignature, name="transform.func.deduplicate_func_args"):
    """Merges the arguments to which a function's one call passes the same value."""

    syntax = f"$function_name `at` $target {SIGNATURE}"
