"""The meanings of the ops that bring in the nvgpu dialect."""

from __future__ import annotations

from gpuopt.dialects import linalg, scf
from gpuopt.dialects.transform.ops import devices
from gpuopt.ir import Op
from gpuopt.passes.tensor_cores.async_copies import create_async_groups
from gpuopt.passes.tensor_cores.copy_pipelines import pipeline_copies
from gpuopt.passes.tensor_cores.matmul_to_mma import rewrite_as_mma_sync
from gpuopt.passes.transform.meanings import Outcome, State, meaning_for_each


@meaning_for_each(devices.RewriteMatmulAsMmaSync, linalg.Matmul)
def matmul_as_mma_sync(op: Op, target: linalg.Matmul, state: State) -> None:
    rewrite_as_mma_sync(state.rw, target)


@meaning_for_each(devices.CreateAsyncGroups)
def async_groups(op: devices.CreateAsyncGroups, target: Op, state: State) -> Outcome:
    create_async_groups(state.rw, target, op.bypass_l1)
    return target


@meaning_for_each(devices.PipelineSharedMemoryCopies, scf.For)
def pipeline(op: devices.PipelineSharedMemoryCopies, target: scf.For, state: State) -> Outcome:
    if op.depth < 1:
        raise op.plain_error("depth must be positive")
    return pipeline_copies(state.rw, target, op.depth)
