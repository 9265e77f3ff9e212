"""The amdgpu dialect's folds."""

from __future__ import annotations

from gpuopt.dialects.amdgpu.ops.tensors import DmaDescriptor
from gpuopt.interfaces.views import split, with_constants
from gpuopt.ir import Folds, Op

folds = Folds()


@folds.on_constant(DmaDescriptor)
def constant_extents(op: DmaDescriptor) -> Op | None:
    lists = [op.global_sizes, op.global_strides, op.shared_sizes]
    folded = [with_constants(each, at_least=1) for each in lists]
    if folded == lists:
        return None
    op.global_dynamic_sizes, op.global_static_sizes = split(folded[0])
    op.global_dynamic_strides, op.global_static_strides = split(folded[1])
    op.shared_dynamic_sizes, op.shared_static_sizes = split(folded[2])
    return op
