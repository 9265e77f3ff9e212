"""The scf dialect: structured loops and conditionals."""

from typing import TYPE_CHECKING

from gpuopt.dialects.scf.branches import ExecuteRegion, If, IndexSwitch, Yield
from gpuopt.dialects.scf.loops import For
from gpuopt.ir.registry import on_demand

if TYPE_CHECKING:
    from gpuopt.dialects.scf.parallel import Forall, InParallel, Parallel, Reduce, ReduceReturn
    from gpuopt.dialects.scf.while_loop import Condition, While
else:
    __getattr__ = on_demand(__name__, "while_loop", "parallel")

__all__ = [
    "Condition",
    "ExecuteRegion",
    "For",
    "Forall",
    "If",
    "InParallel",
    "IndexSwitch",
    "Parallel",
    "Reduce",
    "ReduceReturn",
    "While",
    "Yield",
]
