"""The scf dialect's folds."""

from __future__ import annotations

from gpuopt.dialects import arith
from gpuopt.dialects.scf import If
from gpuopt.ir import Folds, Op, Value

folds = Folds()


@folds.on(If)
def swap_branches_of_negation(op: If) -> Op | None:
    match op.condition.op:
        case arith.XOrI(condition, Value(const=1)) if not op.else_region.is_empty:
            op.condition = condition
            op.set_regions(op.regions[::-1])
            return op
    return None
