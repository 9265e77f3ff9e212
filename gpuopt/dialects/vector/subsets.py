"""The boxes of tensors that transfers read and replace."""

from __future__ import annotations

from gpuopt.dialects import vector
from gpuopt.dialects.vector.maps import picks_of
from gpuopt.interfaces.subsets import SUBSETS, Subset
from gpuopt.ir import TensorType


@SUBSETS.on(vector.Transfer)
def transferred(op: vector.Transfer) -> Subset | None:
    return box_of(op) if isinstance(op.base.type, TensorType) else None


def box_of(op: vector.Transfer) -> Subset | None:
    """In a tensor or a buffer."""
    if op.vector_type.is_scalable:
        return None
    extents = dict(zip(picks_of(op.permutation_map), op.vector_type.shape, strict=False))
    sizes = [extents.get(dim, 1) for dim in range(op.base_type.rank)]
    whole, part = (0, None) if isinstance(op, vector.TransferRead) else (1, 0)
    is_partial = op.may_be_out_of_bounds or op.mask is not None
    return Subset(whole, part, op.indices, sizes, [1] * len(sizes), (op.permutation_map, op.mask), is_partial)
