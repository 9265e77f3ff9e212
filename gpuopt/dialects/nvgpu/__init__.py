"""The nvgpu dialect: NVIDIA's tensor cores and the copies that feed them, on memrefs and vectors."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "nvgpu", __name__, ops=["ops.warps", "ops.transfers", "ops.warpgroups"], types=["types"], attributes=["attributes"]
)

if TYPE_CHECKING:
    from gpuopt.dialects.nvgpu.ops.transfers import (
        MBarrierArrive as MBarrierArrive,
        MBarrierArriveExpectTx as MBarrierArriveExpectTx,
        MBarrierArriveNoComplete as MBarrierArriveNoComplete,
        MBarrierCreate as MBarrierCreate,
        MBarrierGet as MBarrierGet,
        MBarrierInit as MBarrierInit,
        MBarrierTestWait as MBarrierTestWait,
        MBarrierTryWaitParity as MBarrierTryWaitParity,
        TmaAsyncLoad as TmaAsyncLoad,
        TmaAsyncStore as TmaAsyncStore,
        TmaCreateDescriptor as TmaCreateDescriptor,
        TmaFenceDescriptor as TmaFenceDescriptor,
        TmaPrefetchDescriptor as TmaPrefetchDescriptor,
    )
    from gpuopt.dialects.nvgpu.ops.warpgroups import (
        WarpgroupGenerateDescriptor as WarpgroupGenerateDescriptor,
        WarpgroupMma as WarpgroupMma,
        WarpgroupMmaInitAccumulator as WarpgroupMmaInitAccumulator,
        WarpgroupMmaStore as WarpgroupMmaStore,
    )
    from gpuopt.dialects.nvgpu.ops.warps import (
        DeviceAsyncCopy as DeviceAsyncCopy,
        DeviceAsyncCreateGroup as DeviceAsyncCreateGroup,
        DeviceAsyncWait as DeviceAsyncWait,
        LdMatrix as LdMatrix,
        MmaSparseSync as MmaSparseSync,
        MmaSync as MmaSync,
        Product as Product,
        Rcp as Rcp,
    )
    from gpuopt.dialects.nvgpu.types import (
        AccumulatorType as AccumulatorType,
        AsyncTokenType as AsyncTokenType,
        MatrixDescriptorType as MatrixDescriptorType,
        MBarrierGroupType as MBarrierGroupType,
        MBarrierTokenType as MBarrierTokenType,
        TensorMapType as TensorMapType,
    )
else:
    __getattr__ = DIALECT.member
