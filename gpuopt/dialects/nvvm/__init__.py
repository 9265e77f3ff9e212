"""The nvvm dialect: the instructions of NVIDIA's GPUs that LLVM has no general ones for."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "nvvm",
    __name__,
    ops=[
        "ops.warps",
        "ops.synchronization",
        "ops.wmma",
        "ops.mma",
        "ops.tiles",
        "ops.copies",
        "ops.mbarriers",
        "ops.control",
        "ops.warpgroups",
        "ops.arithmetic",
        "ops.tensor_memory",
    ],
    attributes=["attributes"],
    verify_attribute="checks.verify_attribute",
)

if TYPE_CHECKING:
    from gpuopt.dialects.nvvm.attributes import (
        MMAShapeAttr as MMAShapeAttr,
        TargetAttr as TargetAttr,
        TileShapeAttr as TileShapeAttr,
    )
    from gpuopt.dialects.nvvm.ops.control import BarrierArrive as BarrierArrive, FenceProxyAcquire as FenceProxyAcquire
    from gpuopt.dialects.nvvm.ops.copies import (
        CpAsync as CpAsync,
        CpAsyncBulkTensorLoad as CpAsyncBulkTensorLoad,
        CpAsyncBulkTensorStore as CpAsyncBulkTensorStore,
        CpAsyncCommitGroup as CpAsyncCommitGroup,
        CpAsyncWaitGroup as CpAsyncWaitGroup,
        Prefetch as Prefetch,
    )
    from gpuopt.dialects.nvvm.ops.mbarriers import (
        MBarrierArrive as MBarrierArrive,
        MBarrierArriveExpectTx as MBarrierArriveExpectTx,
        MBarrierArriveNoComplete as MBarrierArriveNoComplete,
        MBarrierInit as MBarrierInit,
        MBarrierTestWait as MBarrierTestWait,
        MBarrierTryWaitParity as MBarrierTryWaitParity,
    )
    from gpuopt.dialects.nvvm.ops.mma import MmaSync as MmaSync
    from gpuopt.dialects.nvvm.ops.synchronization import (
        Barrier as Barrier,
        InlinePtx as InlinePtx,
        MatchSync as MatchSync,
    )
    from gpuopt.dialects.nvvm.ops.tiles import LdMatrix as LdMatrix, StMatrix as StMatrix
    from gpuopt.dialects.nvvm.ops.warpgroups import (
        WgmmaCommitGroup as WgmmaCommitGroup,
        WgmmaFence as WgmmaFence,
        WgmmaMmaAsync as WgmmaMmaAsync,
        WgmmaWaitGroup as WgmmaWaitGroup,
    )
    from gpuopt.dialects.nvvm.ops.warps import (
        Barrier0 as Barrier0,
        BlockDimX as BlockDimX,
        BlockDimY as BlockDimY,
        BlockDimZ as BlockDimZ,
        BlockIdX as BlockIdX,
        BlockIdY as BlockIdY,
        BlockIdZ as BlockIdZ,
        BlockInClusterIdX as BlockInClusterIdX,
        BlockInClusterIdY as BlockInClusterIdY,
        BlockInClusterIdZ as BlockInClusterIdZ,
        ClusterBarrier as ClusterBarrier,
        ClusterDimBlocksX as ClusterDimBlocksX,
        ClusterDimBlocksY as ClusterDimBlocksY,
        ClusterDimBlocksZ as ClusterDimBlocksZ,
        ClusterDimX as ClusterDimX,
        ClusterDimY as ClusterDimY,
        ClusterDimZ as ClusterDimZ,
        ClusterIdX as ClusterIdX,
        ClusterIdY as ClusterIdY,
        ClusterIdZ as ClusterIdZ,
        GridDimX as GridDimX,
        GridDimY as GridDimY,
        GridDimZ as GridDimZ,
        LaneId as LaneId,
        MBarrierInval as MBarrierInval,
        Membar as Membar,
        RangedRegister as RangedRegister,
        RcpApproxFtzF32 as RcpApproxFtzF32,
        Redux as Redux,
        Register as Register,
        Shfl as Shfl,
        SyncWarp as SyncWarp,
        ThreadIdX as ThreadIdX,
        ThreadIdY as ThreadIdY,
        ThreadIdZ as ThreadIdZ,
        VoteSync as VoteSync,
    )
    from gpuopt.dialects.nvvm.ops.wmma import (
        PRODUCTS as PRODUCTS,
        WMMALoad as WMMALoad,
        WMMAMma as WMMAMma,
        WMMAStore as WMMAStore,
        fragment_registers as fragment_registers,
        fragment_shapes as fragment_shapes,
    )
else:
    __getattr__ = DIALECT.member
