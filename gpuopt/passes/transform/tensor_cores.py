"""The meanings of the ops that bring in the nvgpu dialect."""

from __future__ import annotations

from gpuopt.dialects import linalg
from gpuopt.dialects.transform.ops import devices
from gpuopt.ir import Op
from gpuopt.passes.tensor_cores.async_copies import create_async_groups
from gpuopt.passes.tensor_cores.matmul_to_mma import rewrite_as_mma_sync
from gpuopt.passes.transform.meanings import Outcome, State, meaning_for_each


@meaning_for_each(devices.RewriteMatmulAsMmaSync, linalg.Matmul)
def matmul_as_mma_sync(op: Op, target: linalg.Matmul, state: State) -> None:
    rewrite_as_mma_sync(state.rw, target)


@meaning_for_each(devices.CreateAsyncGroups)
def async_groups(op: devices.CreateAsyncGroups, target: Op, state: State) -> Outcome:
    create_async_groups(state.rw, target, op.bypass_l1)
    return target
