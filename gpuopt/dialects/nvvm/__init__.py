"""The nvvm dialect: the instructions of NVIDIA's GPUs that LLVM has no general ones for."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

_RARE_ATTRIBUTES = ["attributes.matrices", "attributes.modifiers", "attributes.tensor_memory"]

DIALECT = Dialect(
    "nvvm",
    __name__,
    ops=[
        "ops.registers",
        "ops.barriers",
        "ops.warps",
        "ops.arithmetic",
        "ops.wmma",
        "ops.mma",
        "ops.tiles",
        "ops.copies",
        "ops.mbarriers",
        "ops.fences",
        "ops.control",
        "ops.status_registers",
        "ops.warpgroups",
        "ops.conversions",
        "ops.tensor_memory",
    ],
    attributes=["attributes.targets", "attributes.enums", *_RARE_ATTRIBUTES],
    verify_attribute="checks.verify_attribute",
    rare=_RARE_ATTRIBUTES,
)

if TYPE_CHECKING:
    from gpuopt.dialects.nvvm.attributes.matrices import MMAShapeAttr as MMAShapeAttr, TileShapeAttr as TileShapeAttr
    from gpuopt.dialects.nvvm.attributes.targets import TargetAttr as TargetAttr
    from gpuopt.dialects.nvvm.ops.arithmetic import RcpApproxFtzF32 as RcpApproxFtzF32
    from gpuopt.dialects.nvvm.ops.barriers import (
        Barrier as Barrier,
        Barrier0 as Barrier0,
        BarrierArrive as BarrierArrive,
        ClusterBarrier as ClusterBarrier,
        Membar as Membar,
        SyncWarp as SyncWarp,
    )
    from gpuopt.dialects.nvvm.ops.control import InlinePtx as InlinePtx
    from gpuopt.dialects.nvvm.ops.copies import (
        CpAsync as CpAsync,
        CpAsyncBulkTensorLoad as CpAsyncBulkTensorLoad,
        CpAsyncBulkTensorStore as CpAsyncBulkTensorStore,
        CpAsyncCommitGroup as CpAsyncCommitGroup,
        CpAsyncWaitGroup as CpAsyncWaitGroup,
        Prefetch as Prefetch,
    )
    from gpuopt.dialects.nvvm.ops.fences import FenceProxyAcquire as FenceProxyAcquire
    from gpuopt.dialects.nvvm.ops.mbarriers import (
        MBarrierArrive as MBarrierArrive,
        MBarrierArriveExpectTx as MBarrierArriveExpectTx,
        MBarrierArriveNoComplete as MBarrierArriveNoComplete,
        MBarrierInit as MBarrierInit,
        MBarrierInval as MBarrierInval,
        MBarrierTestWait as MBarrierTestWait,
        MBarrierTryWaitParity as MBarrierTryWaitParity,
    )
    from gpuopt.dialects.nvvm.ops.mma import MmaSync as MmaSync
    from gpuopt.dialects.nvvm.ops.registers import (
        BlockDimX as BlockDimX,
        BlockDimY as BlockDimY,
        BlockDimZ as BlockDimZ,
        BlockIdX as BlockIdX,
        BlockIdY as BlockIdY,
        BlockIdZ as BlockIdZ,
        BlockInClusterIdX as BlockInClusterIdX,
        BlockInClusterIdY as BlockInClusterIdY,
        BlockInClusterIdZ as BlockInClusterIdZ,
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
        RangedRegister as RangedRegister,
        Register as Register,
        ThreadIdX as ThreadIdX,
        ThreadIdY as ThreadIdY,
        ThreadIdZ as ThreadIdZ,
    )
    from gpuopt.dialects.nvvm.ops.tiles import LdMatrix as LdMatrix, StMatrix as StMatrix
    from gpuopt.dialects.nvvm.ops.warpgroups import (
        WgmmaCommitGroup as WgmmaCommitGroup,
        WgmmaFence as WgmmaFence,
        WgmmaMmaAsync as WgmmaMmaAsync,
        WgmmaWaitGroup as WgmmaWaitGroup,
    )
    from gpuopt.dialects.nvvm.ops.warps import (
        MatchSync as MatchSync,
        Redux as Redux,
        Shfl as Shfl,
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
