"""Lowers the host's ops on device memory."""

from __future__ import annotations

from gpuopt.dialects import gpu, llvm
from gpuopt.ir import DYNAMIC, Block, Decline, IntegerType, MemRefType, Op, Rules, Type, Value, element_of, i8, i64
from gpuopt.ir.builtin.types import bit_width, row_major_strides
from gpuopt.passes.to_llvm.addressing import buffer_pointer, byte_size, sizes_and_strides
from gpuopt.passes.to_llvm.descriptors import Descriptor, UnrankedDescriptor, advance
from gpuopt.passes.to_llvm.host.runtime import HostLowering
from gpuopt.passes.to_llvm.types import function_type

rules = Rules()


@rules.on(gpu.HostRegistration)
def register(op: gpu.HostRegistration, new: gpu.HostRegistration, rw: HostLowering) -> Op:
    if rw.types.index is not i64:
        raise Decline("the runtime reads descriptors with a 64-bit index; use gpu.alloc, or the default index-bitwidth")
    size = byte_size(rw, element_of(op.value.type))
    name = "MemHostRegisterMemRef" if isinstance(op, gpu.HostRegister) else "MemHostUnregisterMemRef"
    return rw.runtime(name, [*UnrankedDescriptor(rw, new.value).unpack(), size])


def dense_type(buffer: Value, rw: HostLowering, may_have_layout: bool = True) -> MemRefType:
    """The type of a buffer whose elements follow each other in memory."""
    type = buffer.type
    assert isinstance(type, MemRefType)
    rw.types(type)
    if type.layout is not None:
        assert type.strides_and_offset
        dims = zip(type.shape, type.strides_and_offset[0], row_major_strides(type.shape), strict=True)
        if not all(size == 1 or stride == dense != DYNAMIC for size, stride, dense in dims):
            raise Decline(f"'{type}' may have gaps between its elements; go through a buffer with the default layout")
        if not may_have_layout:
            raise Decline(f"'{type}' has a layout; use -convert-gpu-to-llvm")
    return type


def _count(type: MemRefType, descriptor: Value, rw: HostLowering) -> Value:
    if type.is_static:
        return rw.index_constant(type.size)
    count = Descriptor(rw, descriptor).size(0)
    for dim in range(1, type.rank):
        count = rw(llvm.Mul(count, Descriptor(rw, descriptor).size(dim)))
    return count


def start_of(type: MemRefType, descriptor: Value, rw: HostLowering) -> Value:
    return rw.as_generic(buffer_pointer(rw, type, descriptor))


@rules.on(gpu.Alloc)
def alloc(op: gpu.Alloc, new: gpu.Alloc, rw: HostLowering) -> list[Value]:
    type = op.memref.type
    assert isinstance(type, MemRefType)
    struct, space = rw.types(type), rw.types.address_space(type)
    if type.layout is not None:
        raise Decline(f"'{type}' has a layout; allocate with the default one, and take a view")
    if not op.host_shared:
        rw.require_queued(op)
    elif op.async_token and not rw.thorough:
        raise Decline("a host_shared buffer cannot be allocated asynchronously; use -convert-gpu-to-llvm")
    sizes, strides, count = sizes_and_strides(rw, type, new.dynamic_sizes)
    size = byte_size(rw, type.element, count, space)
    null = rw(llvm.Zero(llvm.ptr))
    stream = rw.stream_or_wait(op)
    args = [rw.as_size(size), stream or null, rw.constant(op.host_shared, i8)]
    pointer = rw.in_address_space(rw.runtime("MemAlloc", args, llvm.ptr).result, space)
    return rw.outcome(op, stream, Descriptor.of_buffer(rw, struct, pointer, pointer, sizes, strides).value)


@rules.on(gpu.Dealloc)
def dealloc(op: gpu.Dealloc, new: gpu.Dealloc, rw: HostLowering) -> list[Value]:
    rw.require_queued(op)
    pointer = rw.as_generic(Descriptor(rw, new.memref).allocated())
    stream = rw.stream_or_wait(op)
    rw.runtime("MemFree", [pointer, stream or rw(llvm.Zero(llvm.ptr))])
    return rw.outcome(op, stream)


@rules.on(gpu.Memcpy)
def memcpy(op: gpu.Memcpy, new: gpu.Memcpy, rw: HostLowering) -> list[Value]:
    source, target = dense_type(op.src, rw, rw.thorough), dense_type(op.dst, rw)
    rw.require_queued(op)
    size = byte_size(rw, source.element, _count(source, new.src, rw), rw.types.address_space(source))
    src, dst = start_of(source, new.src, rw), start_of(target, new.dst, rw)
    with rw.queue(op) as stream:
        rw.runtime("Memcpy", [dst, src, rw.as_size(size), stream])
    return rw.outcome(op, stream)


@rules.on(gpu.Memset)
def memset(op: gpu.Memset, new: gpu.Memset, rw: HostLowering) -> list[Value]:
    type, width = dense_type(op.dst, rw, rw.thorough), bit_width(new.value.type)
    rw.require_queued(op)
    if op.value.type is not type.element:
        raise Decline(f"its value is a '{op.value.type}', not one element")
    if width not in (16, 32) and not rw.thorough:
        raise Decline("the runtime fills only with values of 16 or 32 bits; use -convert-gpu-to-llvm")
    count = rw.as_size(_count(type, new.dst, rw))
    value = rw(llvm.Bitcast(new.value, IntegerType(width))) if width in (16, 32) else new.value
    dst = start_of(type, new.dst, rw)
    with rw.queue(op) as stream:
        if width in (16, 32):
            rw.runtime(f"Memset{width}", [dst, value, count, stream])
        else:
            rw.insert(llvm.call(_filler(value.type, rw), [dst, value, count, stream]))
    return rw.outcome(op, stream)


def _filler(element: Type, rw: HostLowering) -> llvm.Func:
    """A function like `mgpuMemset32` for any type. It copies one element over, then doubles what is filled."""
    if element in rw.fillers:
        return rw.fillers[element]
    params = [llvm.ptr, element, i64, llvm.ptr]
    function = llvm.Func(rw.fresh_name("gpu_fill"), function_type(params, None), linkage="private")
    rw.fillers[element] = function
    with rw.excursion():
        rw.move_to_end(rw.symbol_table.regions[0].entry).insert(function)
        entry, start, loop, done = (Block(types, rw.loc) for types in (params, (), [i64], ()))
        dst, value, count, stream = rw.add_block(function.body, entry).args
        one = rw.constant(1, i64)
        slot = rw.alloca(element, one)
        rw.insert(llvm.Store(value, slot))
        stride = rw(llvm.PtrToInt(advance(rw, rw(llvm.Zero(llvm.ptr)), element, 1), i64))
        total = rw(llvm.Mul(count, stride))
        rw.insert(llvm.CondBr(rw(llvm.ICmp("slt", count, one)), done, (), start, ()))

        rw.add_block(function.body, start)
        rw.runtime("Memcpy", [dst, slot, stride, stream])
        rw.runtime("StreamSynchronize", [stream])  # `slot` goes with this frame
        rw.insert(llvm.CondBr(rw(llvm.ICmp("ult", stride, total)), loop, [stride], done, ()))

        (filled,) = rw.add_block(function.body, loop).args
        step = rw(llvm.UMin(filled, rw(llvm.Sub(total, filled))))
        rw.runtime("Memcpy", [advance(rw, dst, i8, filled), dst, step, stream])
        now_filled = rw(llvm.Add(filled, step))
        rw.insert(llvm.CondBr(rw(llvm.ICmp("ult", now_filled, total)), loop, [now_filled], done, ()))

        rw.add_block(function.body, done)
        rw.insert(llvm.Return())
    return function
