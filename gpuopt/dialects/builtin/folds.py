"""The builtin ops' folds."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.builtin import UnrealizedCast
from gpuopt.ir import Folds, Value

folds = Folds()


@folds.on(UnrealizedCast)
def cast_to_where_it_came_from(op: UnrealizedCast) -> Sequence[Value] | None:
    if op.operand_types == op.result_types:
        return op.inputs
    inner = op.operands[0].op if op.operands else None
    if isinstance(inner, UnrealizedCast) and list(inner.results) == op.operands:
        return inner.inputs if inner.operand_types == op.result_types else None
    return None
