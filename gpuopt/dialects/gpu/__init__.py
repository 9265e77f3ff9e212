"""The gpu dialect: kernels, their launches, and the memory and threads that they use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gpuopt.dialects.gpu.attributes import (
    ADDRESS_SPACE,
    DIMENSION,
    GLOBAL,
    MAPPINGS,
    PRIVATE,
    WORKGROUP,
    MappingMask,
    ParallelLoopDimMapping,
    SelectObject,
    address_space_of,
    is_target,
)
from gpuopt.dialects.gpu.indices import (
    BlockDim,
    BlockId,
    ClusterBlockId,
    ClusterDim,
    ClusterDimBlocks,
    ClusterId,
    DimensionIndex,
    GlobalId,
    GridDim,
    LaneId,
    NumSubgroups,
    SubgroupId,
    SubgroupIndex,
    SubgroupSize,
    ThreadId,
)
from gpuopt.dialects.gpu.kernels import KERNEL, Barrier, DynamicSharedMemory, Func, Module, Printf, Return
from gpuopt.dialects.gpu.launches import CONTAINER_MODULE, AnyLaunch, Launch, LaunchFunc, Terminator, verify_container
from gpuopt.dialects.gpu.memory import (
    Alloc,
    Dealloc,
    HostRegister,
    HostRegistration,
    HostUnregister,
    Memcpy,
    Memset,
    SetDefaultDevice,
)
from gpuopt.dialects.gpu.tokens import AsyncOp, Wait
from gpuopt.dialects.gpu.types import (
    AsyncTokenType,
    DnTensorHandleType,
    MMAMatrixType,
    SpGEMMOpHandleType,
    SpMatHandleType,
    token,
)
from gpuopt.ir import UNIT, Attribute, DenseArrayAttr, Op, i32
from gpuopt.ir.registry import on_demand

if TYPE_CHECKING:
    from gpuopt.dialects.gpu.binaries import Binary, KernelMetadata, KernelTable, Object
    from gpuopt.dialects.gpu.collectives import (
        AllReduce,
        Rotate,
        Shuffle,
        SubgroupBroadcast,
        SubgroupReduce,
        WarpExecuteOnLane0,
        Yield,
    )
    from gpuopt.dialects.gpu.mma import (
        SubgroupMmaCompute,
        SubgroupMmaConstantMatrix,
        SubgroupMmaElementwise,
        SubgroupMmaExtractThreadLocal,
        SubgroupMmaInsertThreadLocal,
        SubgroupMmaLoadMatrix,
        SubgroupMmaStoreMatrix,
    )
    from gpuopt.dialects.gpu.sparse import (
        SDDMM,
        Create2To4SpMat,
        CreateBsr,
        CreateCoo,
        CreateCooAoS,
        CreateCsc,
        CreateCsr,
        CreateDnTensor,
        DestroyDnTensor,
        DestroySpMat,
        SDDMMBufferSize,
        SetCsrPointers,
        SpGEMMCopy,
        SpGEMMCreateDescr,
        SpGEMMDestroyDescr,
        SpGEMMWorkEstimationOrCompute,
        SpMatGetSize,
        SpMM,
        SpMMBufferSize,
        SpMV,
        SpMVBufferSize,
    )
else:
    __getattr__ = on_demand(__name__, "collectives", "binaries", "mma", "sparse")

__all__ = [
    "ADDRESS_SPACE",
    "AllReduce",
    "Alloc",
    "AnyLaunch",
    "AsyncOp",
    "AsyncTokenType",
    "Barrier",
    "Binary",
    "BlockDim",
    "BlockId",
    "CONTAINER_MODULE",
    "ClusterBlockId",
    "ClusterDim",
    "ClusterDimBlocks",
    "ClusterId",
    "Create2To4SpMat",
    "CreateBsr",
    "CreateCoo",
    "CreateCooAoS",
    "CreateCsc",
    "CreateCsr",
    "CreateDnTensor",
    "DIMENSION",
    "Dealloc",
    "DestroyDnTensor",
    "DestroySpMat",
    "DimensionIndex",
    "DnTensorHandleType",
    "DynamicSharedMemory",
    "Func",
    "GLOBAL",
    "GlobalId",
    "GridDim",
    "HostRegister",
    "HostRegistration",
    "HostUnregister",
    "KERNEL",
    "KernelMetadata",
    "KernelTable",
    "LaneId",
    "Launch",
    "LaunchFunc",
    "MAPPINGS",
    "MMAMatrixType",
    "MappingMask",
    "Memcpy",
    "Memset",
    "Module",
    "NumSubgroups",
    "Object",
    "PRIVATE",
    "ParallelLoopDimMapping",
    "Printf",
    "Return",
    "Rotate",
    "SDDMM",
    "SDDMMBufferSize",
    "SelectObject",
    "SetCsrPointers",
    "SetDefaultDevice",
    "Shuffle",
    "SpGEMMCopy",
    "SpGEMMCreateDescr",
    "SpGEMMDestroyDescr",
    "SpGEMMOpHandleType",
    "SpGEMMWorkEstimationOrCompute",
    "SpMM",
    "SpMMBufferSize",
    "SpMV",
    "SpMVBufferSize",
    "SpMatGetSize",
    "SpMatHandleType",
    "SubgroupBroadcast",
    "SubgroupId",
    "SubgroupIndex",
    "SubgroupMmaCompute",
    "SubgroupMmaConstantMatrix",
    "SubgroupMmaElementwise",
    "SubgroupMmaExtractThreadLocal",
    "SubgroupMmaInsertThreadLocal",
    "SubgroupMmaLoadMatrix",
    "SubgroupMmaStoreMatrix",
    "SubgroupReduce",
    "SubgroupSize",
    "Terminator",
    "ThreadId",
    "WORKGROUP",
    "Wait",
    "WarpExecuteOnLane0",
    "Yield",
    "address_space_of",
    "is_target",
    "token",
    "verify_attribute",
]


def verify_attribute(op: Op, name: str, attr: Attribute) -> None:
    if name in ("gpu.known_block_size", "gpu.known_grid_size", "gpu.known_cluster_size"):
        if not isinstance(attr, DenseArrayAttr) or attr.element is not i32:
            raise op.error(f"{name} must be a dense i32 array")
        if len(attr.values) != 3:
            raise op.error(f"{name} must contain exactly 3 elements")
    elif name == CONTAINER_MODULE and attr is UNIT:
        verify_container(op)
