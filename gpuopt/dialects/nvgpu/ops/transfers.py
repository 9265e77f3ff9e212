"""Hopper's barriers in memory, and the copies of its tensor memory accelerator."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.gpu.attributes.enums import is_workgroup_space
from gpuopt.dialects.memref import ranked
from gpuopt.dialects.nvgpu.types import MBARRIER_GROUP, MBARRIER_TOKEN, TENSOR_MAP, MBarrierGroupType, TensorMapType
from gpuopt.ir import (
    READ,
    WRITE,
    MemRefType,
    Op,
    Result,
    Value,
    i1,
    i16,
    i32,
    i64,
    index,
    operand,
    operands,
    optional_operand,
    result,
)
from gpuopt.ir.builtin.types import bit_width
from gpuopt.ir.constraints import MEMREF, UNRANKED_MEMREF, one_of
from gpuopt.ir.declare.attributes import without_name

_MAX_RANK, _MAX_SIZE = 5, 256
_PREDICATED = "(`,` `predicate` `=` $predicate^)?"
_BARRIER = "$barriers `[` $mbar_id `]`"
_GROUP_TYPE = f"{without_name(MBarrierGroupType)}(type($barriers))"
MAP_TYPE = f"{without_name(TensorMapType)}(type($tensor_map))"


class MBarrierCreate(Op, name="nvgpu.mbarrier.create"):
    """Sets memory aside for barriers."""

    barriers: Result = result(MBARRIER_GROUP)
    syntax = f"attr-dict `->` {_GROUP_TYPE}"


class _OnBarrier(Op):
    barriers: Value = operand(MBARRIER_GROUP)


class MBarrierGet(_OnBarrier, name="nvgpu.mbarrier.get"):
    """The address of a barrier."""

    mbar_id: Value = operand(index)
    out: Result = result(one_of(i32, i64))
    syntax = f"{_BARRIER} attr-dict `:` {_GROUP_TYPE} `->` type($out)"


class _Counting(_OnBarrier):
    count: Value = operand(index)
    mbar_id: Value = operand(index)
    predicate: Value | None = optional_operand(i1)
    syntax = f"{_BARRIER} `,` $count {_PREDICATED} attr-dict `:` {_GROUP_TYPE}"


class MBarrierInit(_Counting, name="nvgpu.mbarrier.init"):
    """Says how many arrivals end a phase."""


class MBarrierArriveExpectTx(_Counting, name="nvgpu.mbarrier.arrive.expect_tx"):
    """Arrives, and says how many more bytes must have been copied for the phase to end."""


class MBarrierArrive(_OnBarrier, name="nvgpu.mbarrier.arrive"):
    """Arrives without waiting."""

    mbar_id: Value = operand(index)
    token: Result = result(MBARRIER_TOKEN)
    syntax = f"{_BARRIER} attr-dict `:` {_GROUP_TYPE} `->` type($token)"


class MBarrierArriveNoComplete(_OnBarrier, name="nvgpu.mbarrier.arrive.nocomplete"):
    """Arrives `count` times, which must not end the phase."""

    mbar_id: Value = operand(index)
    count: Value = operand(index)
    token: Result = result(MBARRIER_TOKEN)
    syntax = f"{_BARRIER} `,` $count attr-dict `:` {_GROUP_TYPE} `->` type($token)"


class MBarrierTestWait(_OnBarrier, name="nvgpu.mbarrier.test.wait"):
    """Whether the phase of `token` has ended."""

    token: Value = operand(MBARRIER_TOKEN)
    mbar_id: Value = operand(index)
    out: Result = result(i1)
    syntax = f"{_BARRIER} `,` $token attr-dict `:` {_GROUP_TYPE} `,` type($token)"


class MBarrierTryWaitParity(_OnBarrier, name="nvgpu.mbarrier.try_wait.parity"):
    """Waits for the end of an even or an odd phase."""

    phase_parity: Value = operand(i1)
    ticks: Value = operand(index)
    mbar_id: Value = operand(index)
    syntax = f"{_BARRIER} `,` $phase_parity `,` $ticks attr-dict `:` {_GROUP_TYPE}"


def verify_tensor_map(op: Op, tensor_map: Value) -> TensorMapType:
    type = tensor_map.type
    assert isinstance(type, TensorMapType)
    box, subject = type.tensor, "the tensor map descriptor"
    if type.interleave != "none":
        raise op.plain_error("Interleave options are not supported yet.")
    _verify_box(op, subject, box)
    for size in box.shape:
        if not 1 <= size <= _MAX_SIZE:
            raise op.plain_error(f"{subject} must have dimensions between 1 and {_MAX_SIZE} but it is {size}")
    if box.rank > 1 and type.swizzle_bytes not in (0, _row_bytes(box)):
        sizes = f"{type.swizzle_bytes} bytes but it is {_row_bytes(box)} bytes"
        raise op.plain_error(f"the tensormap descriptor must have last dimension of {sizes}")
    return type


def _verify_box(op: Op, subject: str, box: MemRefType) -> None:
    if not is_workgroup_space(box.space):
        raise op.plain_error(f"{subject} has incorrect address space, it must be shared memory address space.")
    if not box.is_static:
        raise op.plain_error(f"{subject} must be static shaped")


def _row_bytes(box: MemRefType) -> int:
    return (box.shape or (1,))[-1] * (bit_width(box.element) or 0) // 8


def _verify_coordinates(op: Op, coordinates: Sequence[Value]) -> None:
    if len(coordinates) > _MAX_RANK:
        raise op.plain_error(f"Maximum {_MAX_RANK} coordinates are supported.")


def _verify_copy(op: TmaAsyncLoad | TmaAsyncStore, buffer: MemRefType) -> None:
    box = verify_tensor_map(op, op.tensor_map).tensor
    if box.element is not buffer.element:
        raise op.plain_error("the element type of tensor map descriptor and memref must be same")
    _verify_box(op, "the destination memref", buffer)
    if box.rank != buffer.rank:
        raise op.plain_error("the shape of tensor map descriptor and memref must have same rank")
    if box.shape != buffer.shape:
        raise op.plain_error(f"memref and tensor map shapes mismatch '{box}' != '{buffer}'")
    if _row_bytes(box) % 16:
        raise op.plain_error("the bytes in the last dimension of the tensor map must be a multiple of 16")
    _verify_coordinates(op, op.coordinates)
    if len(op.coordinates) != box.rank:
        raise op.plain_error("number of coordinates do not match with the rank of tensor descriptor map.")


class TmaAsyncLoad(Op, name="nvgpu.tma.async.load"):
    """Starts to copy a box to shared memory, and tells a barrier of the bytes that have come."""

    dst: Value = operand(MEMREF, effects=WRITE)
    barriers: Value = operand(MBARRIER_GROUP)
    tensor_map: Value = operand(TENSOR_MAP)
    coordinates: Sequence[Value] = operands(index)
    mbar_id: Value = operand(index)
    multicast_mask: Value | None = optional_operand(i16)
    predicate: Value | None = optional_operand(i1)
    syntax = f"""$tensor_map `[` $coordinates `]` `,` {_BARRIER} `to` $dst (`multicast_mask` `=` $multicast_mask^)?
        {_PREDICATED} attr-dict `:` {MAP_TYPE} `,` {_GROUP_TYPE} `->` type($dst)"""

    def verify(self) -> None:
        _verify_copy(self, ranked(self.dst))


class TmaAsyncStore(Op, name="nvgpu.tma.async.store"):
    """Starts to copy a box from shared memory."""

    src: Value = operand(MEMREF, effects=READ)
    tensor_map: Value = operand(TENSOR_MAP, effects=WRITE)
    coordinates: Sequence[Value] = operands(index)
    predicate: Value | None = optional_operand(i1)
    syntax = f"$src `to` $tensor_map `[` $coordinates `]` {_PREDICATED} attr-dict `:` type($src) `->` {MAP_TYPE}"

    def verify(self) -> None:
        _verify_copy(self, ranked(self.src))


class TmaCreateDescriptor(Op, name="nvgpu.tma.create.descriptor"):
    """On the host, describes the boxes of a buffer."""

    tensor: Value = operand(UNRANKED_MEMREF)
    box_dimensions: Sequence[Value] = operands(index)
    tensor_map: Result = result(TENSOR_MAP)
    syntax = f"$tensor `box` `[` $box_dimensions `]` attr-dict `:` type($tensor) `->` {MAP_TYPE}"

    def verify(self) -> None:
        _verify_coordinates(self, self.box_dimensions)
        verify_tensor_map(self, self.tensor_map)


class TmaFenceDescriptor(Op, name="nvgpu.tma.fence.descriptor"):
    """Lets the accelerator see what has been written to a descriptor."""

    tensor_map: Value = operand(TENSOR_MAP)
    syntax = f"$tensor_map attr-dict `:` {MAP_TYPE}"


class TmaPrefetchDescriptor(Op, name="nvgpu.tma.prefetch.descriptor"):
    """Brings a descriptor into the cache."""

    tensor_map: Value = operand(TENSOR_MAP)
    predicate: Value | None = optional_operand(i1)
    syntax = f"$tensor_map {_PREDICATED} attr-dict `:` {MAP_TYPE}"
