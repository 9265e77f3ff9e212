"""The amdgpu dialect: AMD's buffer accesses, lane exchanges, small floats and matrix cores, on memrefs and vectors."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "amdgpu",
    __name__,
    ops=["ops.buffers", "ops.lanes", "ops.matrices", "ops.packing", "ops.tensors"],
    types=["types"],
    attributes=["attributes"],
    folds=["folds"],
    patterns=["patterns"],
)

if TYPE_CHECKING:
    from gpuopt.dialects.amdgpu.ops.buffers import (
        BufferAccess as BufferAccess,
        BufferAtomic as BufferAtomic,
        FatRawBufferCast as FatRawBufferCast,
        GatherToLDS as GatherToLDS,
        RawBufferAtomicCmpswap as RawBufferAtomicCmpswap,
        RawBufferAtomicFadd as RawBufferAtomicFadd,
        RawBufferAtomicFmax as RawBufferAtomicFmax,
        RawBufferAtomicSmax as RawBufferAtomicSmax,
        RawBufferAtomicUmin as RawBufferAtomicUmin,
        RawBufferLoad as RawBufferLoad,
        RawBufferStore as RawBufferStore,
        TransposeLoad as TransposeLoad,
    )
    from gpuopt.dialects.amdgpu.ops.lanes import (
        DPP as DPP,
        LDSBarrier as LDSBarrier,
        MemoryCounterWait as MemoryCounterWait,
        PermlaneSwap as PermlaneSwap,
        SchedBarrier as SchedBarrier,
        SwizzleBitMode as SwizzleBitMode,
    )
    from gpuopt.dialects.amdgpu.ops.matrices import (
        MFMA as MFMA,
        WMMA as WMMA,
        MatrixProduct as MatrixProduct,
        ScaledMFMA as ScaledMFMA,
        ScaledWMMA as ScaledWMMA,
        SparseMFMA as SparseMFMA,
    )
    from gpuopt.dialects.amdgpu.ops.packing import (
        ExtPackedFp8 as ExtPackedFp8,
        PackedScaledTrunc as PackedScaledTrunc,
        PackedStochRoundFp8 as PackedStochRoundFp8,
        PackedTrunc2xFp8 as PackedTrunc2xFp8,
        ScaledExtPacked as ScaledExtPacked,
        ScaledExtPackedMatrix as ScaledExtPackedMatrix,
    )
    from gpuopt.dialects.amdgpu.ops.tensors import (
        DmaBase as DmaBase,
        DmaDescriptor as DmaDescriptor,
        MakeDmaBase as MakeDmaBase,
        MakeDmaDescriptor as MakeDmaDescriptor,
        MakeGatherDmaBase as MakeGatherDmaBase,
        MakeGatherDmaDescriptor as MakeGatherDmaDescriptor,
        TensorCopy as TensorCopy,
        TensorLoadToLDS as TensorLoadToLDS,
        TensorStoreFromLDS as TensorStoreFromLDS,
    )
    from gpuopt.dialects.amdgpu.types import (
        TDMBaseType as TDMBaseType,
        TDMDescriptorType as TDMDescriptorType,
        TDMGatherBaseType as TDMGatherBaseType,
    )
else:
    __getattr__ = DIALECT.member
