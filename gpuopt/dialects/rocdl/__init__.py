"""The rocdl dialect: the instructions of AMD's GPUs that LLVM has no general ones for."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "rocdl",
    __name__,
    ops=["ops.wavefronts", "ops.scheduling", "ops.memory", "ops.matrices", "ops.conversions"],
    attributes=["attributes"],
    verify_attribute="checks.verify_attribute",
)

if TYPE_CHECKING:
    from gpuopt.dialects.rocdl.attributes import TargetAttr as TargetAttr
    from gpuopt.dialects.rocdl.ops.memory import LoadToLds as LoadToLds, MakeBufferRsrc as MakeBufferRsrc
    from gpuopt.dialects.rocdl.ops.scheduling import (
        BarrierSignal as BarrierSignal,
        BarrierWait as BarrierWait,
        SchedBarrier as SchedBarrier,
        SWaitcnt as SWaitcnt,
    )
    from gpuopt.dialects.rocdl.ops.wavefronts import (
        Ballot as Ballot,
        Barrier as Barrier,
        BlockDimX as BlockDimX,
        BlockDimY as BlockDimY,
        BlockDimZ as BlockDimZ,
        BlockIdX as BlockIdX,
        BlockIdY as BlockIdY,
        BlockIdZ as BlockIdZ,
        ClusterIdX as ClusterIdX,
        ClusterIdY as ClusterIdY,
        ClusterIdZ as ClusterIdZ,
        DsBpermute as DsBpermute,
        DsSwizzle as DsSwizzle,
        FMed3 as FMed3,
        GridDimX as GridDimX,
        GridDimY as GridDimY,
        GridDimZ as GridDimZ,
        MbcntHi as MbcntHi,
        MbcntLo as MbcntLo,
        Permlane16Swap as Permlane16Swap,
        Permlane32Swap as Permlane32Swap,
        PermlaneSwap as PermlaneSwap,
        Readfirstlane as Readfirstlane,
        Readlane as Readlane,
        SBarrier as SBarrier,
        Size as Size,
        ThreadIdX as ThreadIdX,
        ThreadIdY as ThreadIdY,
        ThreadIdZ as ThreadIdZ,
        UpdateDPP as UpdateDPP,
        WavefrontSize as WavefrontSize,
        WordBinary as WordBinary,
    )
else:
    __getattr__ = DIALECT.member
