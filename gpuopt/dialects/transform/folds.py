"""Handles that are other handles."""

from __future__ import annotations

from gpuopt.dialects.transform.ops.handles import Cast, MergeHandles
from gpuopt.ir import Folds, Value

folds = Folds()


@folds.on(Cast)
def cast_to_same_type(op: Cast) -> Value | None:
    return op.input if op.input.type is op.output.type else None


@folds.on(MergeHandles)
def merge_of_one(op: MergeHandles) -> Value | None:
    return op.handles[0] if len(op.handles) == 1 and not op.deduplicate else None
