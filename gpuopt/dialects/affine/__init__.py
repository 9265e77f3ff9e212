"""The affine dialect: loops, conditions and memory accesses whose indices are affine maps.

`compose.py` builds `affine.apply` in its simplest form.
"""

from typing import TYPE_CHECKING

from gpuopt.dialects.affine.control import For, If, Yield
from gpuopt.dialects.affine.indices import Apply, Max, Min, MinMax
from gpuopt.dialects.affine.memory import Access, Load, Store, VectorLoad, VectorStore
from gpuopt.ir.registry import on_demand

if TYPE_CHECKING:
    from gpuopt.dialects.affine.dma import DmaStart, DmaWait, Prefetch
    from gpuopt.dialects.affine.linearization import DelinearizeIndex, LinearizeIndex
    from gpuopt.dialects.affine.parallel import Parallel
else:
    __getattr__ = on_demand(__name__, "parallel", "linearization", "dma")

__all__ = [
    "Access",
    "Apply",
    "DelinearizeIndex",
    "DmaStart",
    "DmaWait",
    "For",
    "If",
    "LinearizeIndex",
    "Load",
    "Max",
    "Min",
    "MinMax",
    "Parallel",
    "Prefetch",
    "Store",
    "VectorLoad",
    "VectorStore",
    "Yield",
]
