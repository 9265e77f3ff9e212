"""The cells that the vector dialect's transfers and masked accesses may touch."""

from __future__ import annotations

from gpuopt.analysis.affine.accesses import BOXES, Box
from gpuopt.dialects import vector
from gpuopt.dialects.vector.ops.transfers import Transfer
from gpuopt.ir import AffineDim, MemRefType, VectorType


@BOXES.on(Transfer)
def _transfer(op: Transfer) -> Box | None:
    moved, extent = op.vector_type, [1] * len(op.indices)
    if moved.is_scalable or moved.element is not op.base_type.element:
        return None
    for expr, size in zip(op.permutation_map.results, moved.shape, strict=True):
        if isinstance(expr, AffineDim):
            extent[expr.position] = size
    return op.indices, extent


@BOXES.on(vector.MaskedLoad, vector.MaskedStore, vector.ExpandLoad, vector.CompressStore)
def _masked(op: vector.MaskedLoad) -> Box | None:
    mask, buffer = op.mask.type, op.base.type
    assert isinstance(mask, VectorType) and isinstance(buffer, MemRefType)
    if mask.is_scalable or mask.rank > buffer.rank:
        return None
    return op.indices, (1,) * (buffer.rank - mask.rank) + mask.shape
