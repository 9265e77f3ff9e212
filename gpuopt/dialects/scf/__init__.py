"""The scf dialect: structured loops and conditionals."""

from gpuopt.dialects.scf.branches import ExecuteRegion, If, IndexSwitch, Yield
from gpuopt.dialects.scf.loops import Condition, For, While
from gpuopt.dialects.scf.parallel import Forall, InParallel, Parallel, Reduce, ReduceReturn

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
