"""Flang's cuf dialect: CUDA Fortran's device memory, transfers and launches."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect("cuf", __name__, ops=["ops"], attributes=["attributes"], partial=True)

if TYPE_CHECKING:
    from gpuopt.dialects.cuf.attributes import (
        PROCEDURE as PROCEDURE,
        PROCEDURE_KEY as PROCEDURE_KEY,
        ClusterDims as ClusterDims,
        LaunchBounds as LaunchBounds,
    )
    from gpuopt.dialects.cuf.ops import (
        Alloc as Alloc,
        Allocate as Allocate,
        DataTransfer as DataTransfer,
        Deallocate as Deallocate,
        DeviceAddress as DeviceAddress,
        Free as Free,
        Kernel as Kernel,
        KernelLaunch as KernelLaunch,
        RegisterKernel as RegisterKernel,
        RegisterModule as RegisterModule,
        SharedMemory as SharedMemory,
        StreamCast as StreamCast,
        SyncDescriptor as SyncDescriptor,
    )
else:
    __getattr__ = DIALECT.member
