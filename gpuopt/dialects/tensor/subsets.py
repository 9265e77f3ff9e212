"""The boxes that tensor ops read and replace."""

from __future__ import annotations

from gpuopt.dialects import tensor
from gpuopt.interfaces.subsets import SUBSETS, Subset


@SUBSETS.on(tensor.ExtractSlice)
def extracted(op: tensor.ExtractSlice) -> Subset:
    return Subset(0, None, *op.lists)


@SUBSETS.on(tensor.InsertSlice)
def inserted(op: tensor.InsertSlice) -> Subset:
    return Subset(1, 0, *op.lists)
