"""The gpu dialect: kernels, their launches, and the memory and threads that they use."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "gpu",
    __name__,
    ops=[
        "ops.launches",
        "ops.kernels",
        "ops.tokens",
        "ops.indices",
        "ops.memory",
        "ops.collectives",
        "ops.binaries",
        "ops.mma",
        "ops.sparse",
    ],
    types=["types"],
    attributes=["attributes.enums", "attributes.mappings", "attributes.objects"],
    folds=["folds"],
    patterns=["patterns"],
    verify_attribute="checks.verify_attribute",
    rare=["attributes.mappings"],
)

if TYPE_CHECKING:
    from gpuopt.dialects.gpu.attributes.enums import (
        ADDRESS_SPACE as ADDRESS_SPACE,
        GLOBAL as GLOBAL,
        WORKGROUP as WORKGROUP,
        address_space_of as address_space_of,
    )
    from gpuopt.dialects.gpu.attributes.objects import Object as Object, SelectObject as SelectObject
    from gpuopt.dialects.gpu.ops.binaries import Binary as Binary
    from gpuopt.dialects.gpu.ops.collectives import (
        AllReduce as AllReduce,
        Rotate as Rotate,
        Shuffle as Shuffle,
        SubgroupBroadcast as SubgroupBroadcast,
        SubgroupReduce as SubgroupReduce,
        WarpExecuteOnLane0 as WarpExecuteOnLane0,
        Yield as Yield,
    )
    from gpuopt.dialects.gpu.ops.indices import (
        BlockDim as BlockDim,
        BlockId as BlockId,
        ClusterBlockId as ClusterBlockId,
        ClusterDim as ClusterDim,
        ClusterDimBlocks as ClusterDimBlocks,
        ClusterId as ClusterId,
        DimensionIndex as DimensionIndex,
        GlobalId as GlobalId,
        GridDim as GridDim,
        LaneId as LaneId,
        NumSubgroups as NumSubgroups,
        SubgroupId as SubgroupId,
        SubgroupIndex as SubgroupIndex,
        SubgroupSize as SubgroupSize,
        ThreadId as ThreadId,
    )
    from gpuopt.dialects.gpu.ops.kernels import (
        KERNEL as KERNEL,
        Barrier as Barrier,
        DynamicSharedMemory as DynamicSharedMemory,
        Func as Func,
        Module as Module,
        Printf as Printf,
        Return as Return,
    )
    from gpuopt.dialects.gpu.ops.launches import (
        CONTAINER_MODULE as CONTAINER_MODULE,
        AnyLaunch as AnyLaunch,
        Launch as Launch,
        LaunchFunc as LaunchFunc,
        Terminator as Terminator,
    )
    from gpuopt.dialects.gpu.ops.memory import (
        Alloc as Alloc,
        Dealloc as Dealloc,
        HostRegister as HostRegister,
        HostRegistration as HostRegistration,
        HostUnregister as HostUnregister,
        Memcpy as Memcpy,
        Memset as Memset,
        SetDefaultDevice as SetDefaultDevice,
    )
    from gpuopt.dialects.gpu.ops.mma import (
        SubgroupMmaCompute as SubgroupMmaCompute,
        SubgroupMmaConstantMatrix as SubgroupMmaConstantMatrix,
        SubgroupMmaElementwise as SubgroupMmaElementwise,
        SubgroupMmaExtractThreadLocal as SubgroupMmaExtractThreadLocal,
        SubgroupMmaInsertThreadLocal as SubgroupMmaInsertThreadLocal,
        SubgroupMmaLoadMatrix as SubgroupMmaLoadMatrix,
        SubgroupMmaStoreMatrix as SubgroupMmaStoreMatrix,
        matrix_type as matrix_type,
    )
    from gpuopt.dialects.gpu.ops.sparse import (
        SDDMM as SDDMM,
        Create2To4SpMat as Create2To4SpMat,
        CreateBsr as CreateBsr,
        CreateCoo as CreateCoo,
        CreateCooAoS as CreateCooAoS,
        CreateCsc as CreateCsc,
        CreateCsr as CreateCsr,
        CreateDnTensor as CreateDnTensor,
        DestroyDnTensor as DestroyDnTensor,
        DestroySpMat as DestroySpMat,
        Product as Product,
        SDDMMBufferSize as SDDMMBufferSize,
        SetCsrPointers as SetCsrPointers,
        SpGEMMCopy as SpGEMMCopy,
        SpGEMMCreateDescr as SpGEMMCreateDescr,
        SpGEMMDestroyDescr as SpGEMMDestroyDescr,
        SpGEMMWorkEstimationOrCompute as SpGEMMWorkEstimationOrCompute,
        SpMatGetSize as SpMatGetSize,
        SpMM as SpMM,
        SpMMBufferSize as SpMMBufferSize,
        SpMV as SpMV,
        SpMVBufferSize as SpMVBufferSize,
    )
    from gpuopt.dialects.gpu.ops.tokens import AsyncOp as AsyncOp, Wait as Wait
    from gpuopt.dialects.gpu.types import (
        AsyncTokenType as AsyncTokenType,
        DnTensorHandleType as DnTensorHandleType,
        MMAMatrixType as MMAMatrixType,
        SpGEMMOpHandleType as SpGEMMOpHandleType,
        SpMatHandleType as SpMatHandleType,
        has_matrices as has_matrices,
        token as token,
    )
else:
    __getattr__ = DIALECT.member
