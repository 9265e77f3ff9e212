"""Allocates and copies buffers in device code, where the rules for the host would mean something else."""

from __future__ import annotations

from gpuopt.dialects import llvm, memref
from gpuopt.dialects.memref import ranked
from gpuopt.ir import Block, Decline, MemRefType, Op, Rules, Value
from gpuopt.passes.to_llvm.addressing import element_pointer
from gpuopt.passes.to_llvm.descriptors import Descriptor
from gpuopt.passes.to_llvm.device.lowering import DeviceLowering
from gpuopt.passes.to_llvm.memref.access import is_one_block_of_memory

# What these decline is left to the rules for the host.
rules = Rules()


def _is_shared(buffer: Value, rw: DeviceLowering) -> bool:
    type = buffer.type
    return isinstance(type, MemRefType) and rw.types.address_space(type) == rw.address_spaces["workgroup"]


@rules.on(memref.Alloc, memref.Alloca)
def shared_buffer(op: memref.Alloc | memref.Alloca, new: Op, rw: DeviceLowering) -> Value:
    """The threads of a block get one buffer between them, which is a global."""
    type, function = ranked(op.result), rw.function
    space = rw.types.address_space(type)
    if isinstance(op, memref.Alloc) and space in rw.spaces_without_heap:
        raise op.error(f"cannot take '{type}' from the heap, which is in global memory; use 'memref.alloca'")
    if not _is_shared(op.result, rw) or not type.has_identity_layout or function is None:
        raise Decline("")
    if op.operands:
        raise op.error("needs a static shape in workgroup memory; gpu.dynamic_shared_memory has a size set at launch")
    struct, contents = rw.types(type), llvm.ArrayType(type.size, rw.types(type.element))
    name = rw.names.numbered(f"__wg_{function.symbol_name}_alloc_")
    array = llvm.Global(name, contents, "internal", alignment=op.alignment or None, addr_space=space)
    array.loc = rw.symbol_loc
    body = rw.module.regions[0].entry
    body.insert(array, body.first)
    return Descriptor.of_static_shape(rw, struct, type, rw.first_element(array)).value


@rules.on(memref.Dealloc)
def free_shared_buffer(op: memref.Dealloc, new: Op, rw: DeviceLowering) -> tuple[()]:
    """It lasts as long as its block."""
    if not _is_shared(op.memref, rw):
        raise Decline("")
    return ()


@rules.on(memref.Copy)
def strided_copy(op: memref.Copy, new: memref.Copy, rw: DeviceLowering) -> tuple[()]:
    """One loop over all elements, since a GPU has no `memrefCopy` to call."""
    source, target = op.operand_types
    if not isinstance(source, MemRefType) or not isinstance(target, MemRefType):
        raise Decline("")
    if is_one_block_of_memory(source) and is_one_block_of_memory(target):
        raise Decline("")
    element = rw.types(source.element)
    region, before, rest = rw.split_here()
    header = region.insert(Block([rw.types.index], op.loc), rest)
    body, position = region.insert(Block(), rest), header.args[0]

    rw.move_to_end(before)
    sizes = [Descriptor(rw, new.source).size(dim) for dim in range(source.rank)]
    count = one = rw.index_constant(1)
    for size in sizes:
        count = rw(llvm.Mul(count, size))
    rw.insert(llvm.Br(header, [rw.index_constant(0)]))

    rw.move_to_end(header).insert(llvm.CondBr(rw(llvm.ICmp("ult", position, count)), body, (), rest, ()))

    rw.move_to_end(body)
    outer: Value = position
    indices: list[Value] = []
    for size in reversed(sizes[1:]):
        indices.insert(0, rw(llvm.URem(outer, size)))
        outer = rw(llvm.UDiv(outer, size))
    if sizes:
        indices.insert(0, outer)
    value = rw(llvm.Load(element_pointer(rw, source, new.source, indices), element))
    rw.insert(llvm.Store(value, element_pointer(rw, target, new.target, indices)))
    rw.insert(llvm.Br(header, [rw(llvm.Add(position, one))]))
    return ()
