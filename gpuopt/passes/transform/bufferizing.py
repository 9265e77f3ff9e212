"""The meanings of the ops that bufferize."""

from __future__ import annotations

from gpuopt.dialects import builtin, tensor
from gpuopt.dialects.transform.ops import buffers
from gpuopt.interfaces.bufferization import Layout, Options
from gpuopt.interfaces.functions import Function
from gpuopt.ir import ISOLATED, CompileError, Op
from gpuopt.passes.bufferize.empty_tensors import allocate, eliminate
from gpuopt.passes.bufferize.one_shot import bufferize
from gpuopt.passes.bufferize.placement import buffer_loop_hoisting
from gpuopt.passes.transform.meanings import Outcome, State, failure, meaning_for_each

_LAYOUTS: dict[str | None, Layout] = {
    "IdentityLayoutMap": "identity-layout-map",
    "FullyDynamicLayoutMap": "fully-dynamic-layout-map",
}


@meaning_for_each(buffers.OneShotBufferize)
def one_shot_bufferize(op: buffers.OneShotBufferize, target: Op, state: State) -> Outcome:
    if not isinstance(target, (builtin.Module, Function)):
        raise failure(op, "expected module or function target", target)
    if not isinstance(target, builtin.Module) and op.bufferize_function_boundaries:
        raise failure(op, "expected module target", target)
    options = Options(
        allow_return_allocs_from_loops=op.allow_return_allocs_from_loops,
        allow_unknown_ops=op.allow_unknown_ops,
        bufferize_function_boundaries=op.bufferize_function_boundaries,
        check_parallel_regions=op.check_parallel_regions,
        dump_alias_sets=op.dump_alias_sets,
        function_boundary_type_conversion=_LAYOUTS.get(op.layout, "infer-layout-map"),
        print_conflicts=op.print_conflicts,
        test_analysis_only=op.test_analysis_only,
        copy_op=op.memcpy_op,
    )
    try:
        bufferize(target, options, state.listener)
    except CompileError as cause:
        raise cause.followed_by(op.plain_error("bufferization failed")) from cause.__cause__
    return target


@meaning_for_each(buffers.BufferLoopHoisting)
def hoist_buffers(op: Op, target: Op, state: State) -> None:
    buffer_loop_hoisting(target)


@meaning_for_each(buffers.EliminateEmptyTensorsBySubsets)
def eliminate_empty_tensors(op: Op, target: Op, state: State) -> None:
    if not target.traits & ISOLATED:
        raise failure(op, "expected module or function target", target)
    eliminate(target, state.listener)


@meaning_for_each(buffers.EmptyTensorToAllocTensor, tensor.Empty)
def empty_tensor_to_alloc_tensor(op: Op, target: tensor.Empty, state: State) -> Outcome:
    allocation = allocate(target, state.rw)
    state.rw.replace(target, allocation)
    return allocation
