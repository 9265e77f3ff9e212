"""The affine dialect: loops, conditions and memory accesses whose indices are affine maps.

`compose.py` builds `affine.apply`, `min` and `max` in their simplest form.
"""

from gpuopt.dialects.affine.control import For, If, Parallel, Yield
from gpuopt.dialects.affine.indices import Apply, DelinearizeIndex, LinearizeIndex, Max, Min, MinMax
from gpuopt.dialects.affine.memory import Access, DmaStart, DmaWait, Load, Prefetch, Store, VectorLoad, VectorStore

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
