"""The memref dialect: buffers, their elements, and views of them."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "memref",
    __name__,
    ops=["ops.access", "ops.allocation", "ops.globals", "ops.metadata", "ops.viewing", "ops.atomics", "ops.dma"],
    folds=["folds"],
    patterns=["patterns.regrouping", "patterns.buffers", "patterns.tensors"],
    materialize="folds.materialize",
)

if TYPE_CHECKING:
    from gpuopt.dialects.memref.ops.access import Copy as Copy, Load as Load, Store as Store
    from gpuopt.dialects.memref.ops.allocation import (
        Alloc as Alloc,
        Alloca as Alloca,
        AllocaScope as AllocaScope,
        AllocaScopeReturn as AllocaScopeReturn,
        AllocLike as AllocLike,
        Dealloc as Dealloc,
        Realloc as Realloc,
        layout_symbols as layout_symbols,
        ranked as ranked,
    )
    from gpuopt.dialects.memref.ops.atomics import (
        AtomicRMW as AtomicRMW,
        AtomicYield as AtomicYield,
        GenericAtomicRMW as GenericAtomicRMW,
    )
    from gpuopt.dialects.memref.ops.dma import DmaStart as DmaStart, DmaWait as DmaWait, Prefetch as Prefetch
    from gpuopt.dialects.memref.ops.globals import GetGlobal as GetGlobal, Global as Global
    from gpuopt.dialects.memref.ops.metadata import (
        AssumeAlignment as AssumeAlignment,
        Dim as Dim,
        DistinctObjects as DistinctObjects,
        ExtractAlignedPointerAsIndex as ExtractAlignedPointerAsIndex,
        ExtractStridedMetadata as ExtractStridedMetadata,
        Rank as Rank,
    )
    from gpuopt.dialects.memref.ops.viewing import (
        Cast as Cast,
        CollapseShape as CollapseShape,
        ExpandShape as ExpandShape,
        MemorySpaceCast as MemorySpaceCast,
        ReinterpretCast as ReinterpretCast,
        Reshape as Reshape,
        SubView as SubView,
        Transpose as Transpose,
        View as View,
    )
else:
    __getattr__ = DIALECT.member
