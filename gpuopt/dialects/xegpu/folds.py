"""The xegpu dialect's folds."""

from __future__ import annotations

from gpuopt.dialects.xegpu.ops.matrices import ConvertLayout
from gpuopt.ir import Folds, Value

folds = Folds()


@folds.on(ConvertLayout)
def same_layout(op: ConvertLayout) -> Value | None:
    return op.source if op.input_layout is op.target_layout else None
