"""The nvgpu dialect's types."""

from __future__ import annotations

from gpuopt.dialects.nvgpu.attributes import INTERLEAVE, L2_PROMOTION, OUT_OF_BOUNDS, SWIZZLE
from gpuopt.ir import Attribute, DialectType, MemRefType, VectorType, parameter
from gpuopt.ir.constraints import exactly, instance_of
from gpuopt.ir.declare.parameters import ATTRIBUTE, UINT32, attribute_of


class AsyncTokenType(DialectType, name="nvgpu.device.async.token"):
    """Stands for asynchronous copies, or for a group of them."""


class MBarrierTokenType(DialectType, name="nvgpu.mbarrier.token"):
    """The state of a barrier when a thread arrived at it."""


class MBarrierGroupType(DialectType, name="nvgpu.mbarrier.group"):
    """Barriers that are kept in memory."""

    memory_space: Attribute = parameter(ATTRIBUTE, key="memorySpace")
    num_barriers: int = parameter(UINT32, default=1)
    syntax = "`<` struct($memory_space, $num_barriers) `>`"


class TensorMapType(DialectType, name="nvgpu.tensormap.descriptor"):
    """Tells the tensor memory accelerator how to copy boxes like `tensor` to and from global memory."""

    tensor: MemRefType = parameter(attribute_of(MemRefType, stripped=False))
    swizzle: str = parameter(SWIZZLE)
    l2promo: str = parameter(L2_PROMOTION)
    oob: str = parameter(OUT_OF_BOUNDS)
    interleave: str = parameter(INTERLEAVE)
    syntax = "`<` struct($tensor, $swizzle, $l2promo, $oob, $interleave) `>`"

    @property
    def swizzle_bytes(self) -> int:
        return {"none": 0, "swizzle_32b": 32, "swizzle_64b": 64, "swizzle_128b": 128}[self.swizzle]


class MatrixDescriptorType(DialectType, name="nvgpu.warpgroup.descriptor"):
    """Where a factor of a warpgroup's product lies in shared memory."""

    tensor: MemRefType = parameter(attribute_of(MemRefType, stripped=False))
    syntax = "`<` struct($tensor) `>`"


class AccumulatorType(DialectType, name="nvgpu.warpgroup.accumulator"):
    """A matrix spread over the registers of a warpgroup."""

    fragmented: VectorType = parameter(attribute_of(VectorType, stripped=False))
    syntax = "`<` struct($fragmented) `>`"


ASYNC_TOKEN = exactly(AsyncTokenType(), "device async token type")
MBARRIER_TOKEN = exactly(MBarrierTokenType()).called("")
MBARRIER_GROUP = instance_of(MBarrierGroupType, "mbarrier barrier type")
TENSOR_MAP = instance_of(TensorMapType, "TensorMap descriptor")
MATRIX_DESCRIPTOR = instance_of(MatrixDescriptorType, "Warpgroup matrix descriptor type")
ACCUMULATOR = instance_of(AccumulatorType, "")
