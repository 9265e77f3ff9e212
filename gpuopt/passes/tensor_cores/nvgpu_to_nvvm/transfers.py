"""Lowers Hopper's barriers in memory, and the copies of its tensor memory accelerator."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm, memref, nvgpu, nvvm
from gpuopt.dialects.gpu.attributes.enums import WORKGROUP_NUMBER, is_workgroup_space
from gpuopt.dialects.memref import ranked
from gpuopt.dialects.nvgpu.attributes import INTERLEAVE, L2_PROMOTION, OUT_OF_BOUNDS, SWIZZLE
from gpuopt.ir import Decline, IntegerAttr, MemRefType, Op, Rules, Type, Value, element_of, i32, i64
from gpuopt.passes.to_llvm.addressing import buffer_pointer, element_pointer
from gpuopt.passes.to_llvm.descriptors import UnrankedDescriptor
from gpuopt.passes.to_llvm.device.lowering import WordLowering
from gpuopt.passes.to_llvm.lowering import Lowering

rules, host_rules = Rules(), Rules()

_CLUSTER_SPACE, _TENSOR_MAP_BYTES, _MAX_RANK = 7, 128, 5
# CUDA's `CUtensorMapDataType`. A copy does not care about signs.
_DATA_TYPES = {"ui8": 0, "ui16": 1, "ui32": 2, "i32": 3, "ui64": 4, "i64": 5, "f16": 6, "f32": 7, "f64": 8, "bf16": 9}
_DATA_TYPES |= {"i8": 0, "i16": 1}


def storage_of(group: Type) -> MemRefType:
    assert isinstance(group, nvgpu.MBarrierGroupType)
    space = IntegerAttr(WORKGROUP_NUMBER, i64) if is_workgroup_space(group.memory_space) else None
    return MemRefType((group.num_barriers,), i64, None, space)


@rules.on(nvgpu.MBarrierCreate)
def create_barriers(op: nvgpu.MBarrierCreate, new: Op, rw: WordLowering) -> Op:
    type = storage_of(op.barriers.type)
    name = rw.fresh_name("__mbarrier")
    body = rw.symbol_table.regions[0].entry
    with rw.excursion():
        rw.move_to_start(body).insert(memref.Global(name, type, None, "private", alignment=8))
    return memref.GetGlobal(name, type)


def _barrier(op: Op, new: Op, rw: WordLowering) -> Value:
    """The address of the one that an op names by its operands `barriers` and `mbar_id`."""
    (group,), (number,) = op.field_span("barriers"), op.field_span("mbar_id")
    return element_pointer(rw, storage_of(op.operands[group].type), new.operands[group], [new.operands[number]])


@rules.on(nvgpu.MBarrierGet)
def barrier_address(op: nvgpu.MBarrierGet, new: nvgpu.MBarrierGet, rw: WordLowering) -> Op:
    return llvm.PtrToInt(_barrier(op, new, rw), op.out.type)


@rules.on(nvgpu.MBarrierInit)
def initialize(op: Op, new: nvgpu.MBarrierInit, rw: WordLowering) -> Op:
    return nvvm.MBarrierInit(_barrier(op, new, rw), rw.resize(new.count, i32), new.predicate)


@rules.on(nvgpu.MBarrierArrive)
def arrive(op: Op, new: Op, rw: WordLowering) -> Op:
    return nvvm.MBarrierArrive(_barrier(op, new, rw), i64)


@rules.on(nvgpu.MBarrierArriveNoComplete)
def arrive_without_completing(op: Op, new: nvgpu.MBarrierArriveNoComplete, rw: WordLowering) -> Op:
    return nvvm.MBarrierArriveNoComplete(_barrier(op, new, rw), rw.resize(new.count, i32))


@rules.on(nvgpu.MBarrierArriveExpectTx)
def arrive_and_expect(op: Op, new: nvgpu.MBarrierArriveExpectTx, rw: WordLowering) -> Op:
    barrier = _barrier(op, new, rw)
    return nvvm.MBarrierArriveExpectTx(addr=barrier, txcount=rw.resize(new.count, i32), predicate=new.predicate)


@rules.on(nvgpu.MBarrierTestWait)
def poll(op: Op, new: nvgpu.MBarrierTestWait, rw: WordLowering) -> Op:
    return nvvm.MBarrierTestWait(_barrier(op, new, rw), new.token)


@rules.on(nvgpu.MBarrierTryWaitParity)
def wait_for_phase(op: Op, new: nvgpu.MBarrierTryWaitParity, rw: WordLowering) -> Op:
    barrier, ticks = _barrier(op, new, rw), rw.resize(new.ticks, i32)
    return nvvm.MBarrierTryWaitParity(barrier, ticks=ticks, phase=rw(llvm.ZExt(new.phase_parity, i32)))


@rules.on(nvgpu.TmaPrefetchDescriptor)
def prefetch(op: Op, new: nvgpu.TmaPrefetchDescriptor, rw: WordLowering) -> Op:
    return nvvm.Prefetch(new.tensor_map, new.predicate, tensormap=True)


@rules.on(nvgpu.TmaFenceDescriptor)
def fence(op: Op, new: nvgpu.TmaFenceDescriptor, rw: WordLowering) -> Op:
    return nvvm.FenceProxyAcquire("sys", addr=new.tensor_map, size=rw.i32(_TENSOR_MAP_BYTES))


def _words(coordinates: Sequence[Value], rw: WordLowering) -> list[Value]:
    return [rw.resize(each, i32) for each in coordinates]


@rules.on(nvgpu.TmaAsyncLoad)
def load_box(op: nvgpu.TmaAsyncLoad, new: nvgpu.TmaAsyncLoad, rw: WordLowering) -> Op:
    if storage_of(op.barriers.type).space is None:
        raise Decline("its barrier must be in shared memory")
    target = rw.in_address_space(buffer_pointer(rw, ranked(op.dst), new.dst), _CLUSTER_SPACE)
    barrier, box = _barrier(op, new, rw), _words(new.coordinates, rw)
    return nvvm.CpAsyncBulkTensorLoad(target, new.tensor_map, box, barrier, (), new.multicast_mask, None, new.predicate)


@rules.on(nvgpu.TmaAsyncStore)
def store_box(op: nvgpu.TmaAsyncStore, new: nvgpu.TmaAsyncStore, rw: WordLowering) -> Op:
    source, box = buffer_pointer(rw, ranked(op.src), new.src), _words(new.coordinates, rw)
    return nvvm.CpAsyncBulkTensorStore(descriptor=new.tensor_map, src=source, coordinates=box, predicate=new.predicate)


def wide_constant(number: int, rw: Lowering) -> Value:
    """mlir-opt spells these `(4 : i32) : i64`."""
    return rw(llvm.Constant(IntegerAttr(number, i32), i64))


@host_rules.on(nvgpu.TmaCreateDescriptor)
def create_descriptor(op: nvgpu.TmaCreateDescriptor, new: nvgpu.TmaCreateDescriptor, rw: Lowering) -> Op:
    element, map = element_of(op.tensor.type), op.tensor_map.type
    assert isinstance(map, nvgpu.TensorMapType)
    if element.text not in _DATA_TYPES:
        raise Decline(f"CUDA has no tensor maps of '{element}'")
    data_type = wide_constant(_DATA_TYPES[element.text], rw)
    tensor = UnrankedDescriptor(rw, new.tensor).unpack()
    box = rw.alloca(i64, wide_constant(_MAX_RANK, rw))
    for dim, size in enumerate(new.box_dimensions):
        rw.insert(llvm.Store(size, rw(llvm.gep(box, [wide_constant(dim, rw)], llvm.ptr))))
    modes = INTERLEAVE.numbers[map.interleave], SWIZZLE.numbers[map.swizzle], L2_PROMOTION.numbers[map.l2promo]
    numbers = [wide_constant(number, rw) for number in (*modes, OUT_OF_BOUNDS.numbers[map.oob])]
    return rw.call("mgpuTensorMapEncodeTiledMemref", [*tensor, data_type, *numbers, box], llvm.ptr, at_end=True)
