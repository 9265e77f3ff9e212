"""The memref dialect: buffers, their elements, and views of them."""

from typing import TYPE_CHECKING

from gpuopt.dialects.memref.access import Copy, Load, Store
from gpuopt.dialects.memref.allocation import (
    ALIGNMENT,
    Alloc,
    Alloca,
    AllocaScope,
    AllocaScopeReturn,
    AllocLike,
    Dealloc,
    Realloc,
    ranked,
)
from gpuopt.ir.registry import on_demand

if TYPE_CHECKING:
    from gpuopt.dialects.memref.atomics import ATOMIC_KIND, AtomicRMW, AtomicYield, GenericAtomicRMW
    from gpuopt.dialects.memref.dma import DmaStart, DmaWait, Prefetch
    from gpuopt.dialects.memref.globals import GetGlobal, Global
    from gpuopt.dialects.memref.metadata import (
        AssumeAlignment,
        Dim,
        DistinctObjects,
        ExtractAlignedPointerAsIndex,
        ExtractStridedMetadata,
        Rank,
    )
    from gpuopt.dialects.memref.viewing import (
        Cast,
        CollapseShape,
        ExpandShape,
        MemorySpaceCast,
        ReinterpretCast,
        Reshape,
        SubView,
        Transpose,
        View,
    )
else:
    __getattr__ = on_demand(__name__, "globals", "metadata", "viewing", "atomics", "dma")

__all__ = [
    "ALIGNMENT",
    "ATOMIC_KIND",
    "Alloc",
    "AllocLike",
    "Alloca",
    "AllocaScope",
    "AllocaScopeReturn",
    "AssumeAlignment",
    "AtomicRMW",
    "AtomicYield",
    "Cast",
    "CollapseShape",
    "Copy",
    "Dealloc",
    "Dim",
    "DistinctObjects",
    "DmaStart",
    "DmaWait",
    "ExpandShape",
    "ExtractAlignedPointerAsIndex",
    "ExtractStridedMetadata",
    "GenericAtomicRMW",
    "GetGlobal",
    "Global",
    "Load",
    "MemorySpaceCast",
    "Prefetch",
    "Rank",
    "Realloc",
    "ReinterpretCast",
    "Reshape",
    "Store",
    "SubView",
    "Transpose",
    "View",
    "ranked",
]
