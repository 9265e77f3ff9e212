"""Casts and views: each builds a new descriptor of the same memory."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm, memref
from gpuopt.dialects.builtin import UnrealizedCast
from gpuopt.dialects.memref import ranked
from gpuopt.dialects.memref.ops.allocation import ranked_or_not
from gpuopt.dialects.memref.shapes import layout_of
from gpuopt.interfaces.views import mixed
from gpuopt.ir import DYNAMIC, Block, Decline, IndexType, MemRefType, Op, Rules, Type, UnrankedMemRefType, Value, i8
from gpuopt.passes.to_llvm.addressing import buffer_pointer, buffer_pointers, element_pointer
from gpuopt.passes.to_llvm.calling import on_stack, ranked_descriptor_size
from gpuopt.passes.to_llvm.descriptors import ALIGNED, ALLOCATED, OFFSET, SIZES, Descriptor, UnrankedDescriptor, advance
from gpuopt.passes.to_llvm.lowering import Lowering

rules = Rules()


@rules.on(memref.SubView, memref.ExpandShape, memref.CollapseShape)
def needs_expanding(op: Op, new: Op, rw: Lowering) -> None:
    raise Decline("run -expand-strided-metadata and -lower-affine first")


@rules.on(memref.Cast)
def cast(op: memref.Cast, new: memref.Cast, rw: Lowering) -> Value:
    source, struct = op.source.type, rw.types(op.out.type)
    if not isinstance(source, MemRefType):
        return rw(llvm.Load(UnrankedDescriptor(rw, new.source).ranked(), struct))
    if isinstance(op.out.type, MemRefType):
        return new.source
    pointer = on_stack(rw, new.source)
    return UnrankedDescriptor.pack(rw, struct, [rw.index_constant(source.rank), pointer]).value


def _new_unranked(rw: Lowering, type: UnrankedMemRefType, rank: Value) -> tuple[Value, Value, Value]:
    """A descriptor, the room on the stack for the ranked one behind it, and the size of that."""
    made = UnrankedDescriptor.poison(rw, rw.types(type)).set(rank, 0)
    size = ranked_descriptor_size(rw, made, rw.types.address_space(type))
    room = rw.alloca(i8, size)
    return made.set(room, 1).value, room, size


def _store_head(rw: Lowering, room: Value, fields: Sequence[Value]) -> None:
    """Write the two pointers of a ranked descriptor in memory, and perhaps its offset."""
    for position, value in enumerate(fields):
        rw.insert(llvm.Store(value, advance(rw, room, fields[0].type, position) if position else room))


@rules.on(memref.MemorySpaceCast)
def memory_space_cast(op: memref.MemorySpaceCast, new: memref.MemorySpaceCast, rw: Lowering) -> Value:
    source = ranked_or_not(op.source)
    type = ranked_or_not(op.out)
    struct = rw.types(type)
    old = rw.types.pointer_to(source)
    pointer = rw.types.pointer_to(type)
    if isinstance(type, MemRefType):
        fields = Descriptor(rw, new.source).unpack()
        fields[:OFFSET] = [rw(llvm.AddrSpaceCast(each, pointer)) for each in fields[:OFFSET]]
        return Descriptor.pack(rw, struct, fields).value
    rank, given = UnrankedDescriptor(rw, new.source).unpack()
    made, room, size = _new_unranked(rw, type, rank)
    pointers = [rw(llvm.Load(given, old)), rw(llvm.Load(advance(rw, given, old, ALIGNED), old))]
    _store_head(rw, room, [rw(llvm.AddrSpaceCast(each, pointer)) for each in pointers])
    numbers, target = advance(rw, given, old, OFFSET), advance(rw, room, pointer, OFFSET)
    skipped = rw.index_constant(2 * rw.types.layout.size(rw.types.pointer_to(type)))
    rw.insert(llvm.Memcpy(target, numbers, rw(llvm.Sub(size, skipped)), False))
    return made


def _same_memory(op: Op, new: Op, rw: Lowering) -> Descriptor:
    """The start of a descriptor for the result, with the pointers of the first operand."""
    made = Descriptor.poison(rw, rw.types(op.result.type))
    pointers = buffer_pointers(rw, op.operands[0], new.operands[0])
    return made.set_pointers(next(pointers), next(pointers))


@rules.on(memref.ReinterpretCast)
def reinterpret_cast(op: memref.ReinterpretCast, new: memref.ReinterpretCast, rw: Lowering) -> Value:
    made = _same_memory(op, new, rw).set_offset(new.mixed_offsets[0])
    for dim, (size, stride) in enumerate(zip(new.mixed_sizes, new.mixed_strides, strict=True)):
        made.set_size(dim, size).set_stride(dim, stride)
    return made.value


def _load_size(rw: Lowering, address: Value, element: Type) -> Value:
    """An element of a shape, as an index."""
    return rw.resize(rw(llvm.Load(address, rw.types(element))), rw.types.index)


@rules.on(memref.Reshape)
def reshape(op: memref.Reshape, new: memref.Reshape, rw: Lowering) -> Value:
    type, shape = op.out.type, ranked(op.shape)
    if not isinstance(type, MemRefType):
        return _reshape_to_unranked(op, new, rw)
    made, running = _same_memory(op, new, rw).set_offset(0), None
    for dim, (static, stride) in reversed(list(enumerate(zip(type.shape, layout_of(type)[0], strict=True)))):
        running = running if running and stride == DYNAMIC else rw.index_constant(stride)
        size = rw.index_constant(dim if static == DYNAMIC else static)
        if static == DYNAMIC:
            size = _load_size(rw, element_pointer(rw, shape, new.shape, [size], in_bounds=True), shape.element)
            if isinstance(shape.element, IndexType):  # mlir-opt leaves a pair of casts here
                size = rw(UnrealizedCast([rw(UnrealizedCast([size], [shape.element]))], [size.type]))
        made.set_size(dim, size).set_stride(dim, running)
        running = rw(llvm.Mul(running, size))
    return made.value


def _reshape_to_unranked(op: memref.Reshape, new: memref.Reshape, rw: Lowering) -> Value:
    """A loop over the shape, from its end, fills in the sizes and strides."""
    type = op.out.type
    assert isinstance(type, UnrankedMemRefType)
    pointer, index, shape = rw.types.pointer_to(type), rw.types.index, ranked(op.shape)
    region, before, rest = rw.split_here()
    rank = Descriptor(rw.move_to_end(before), new.shape).size(0)
    made, room, _ = _new_unranked(rw, type, rank)
    _store_head(rw, room, list(buffer_pointers(rw, op.source, new.source)))
    sizes = advance(rw, room, llvm.StructType((pointer, pointer, index, index)), 0, SIZES)
    strides = advance(rw, sizes, index, rank)
    given = buffer_pointer(rw, shape, new.shape)
    one = rw.index_constant(1)
    test = region.insert(Block([index, index], op.loc), rest)
    body = region.insert(Block(), rest)
    rw.insert(llvm.Br(test, [rw(llvm.Sub(rank, one)), one]))

    dim, stride = test.args
    goes_on = rw.move_to_end(test)(llvm.ICmp("sge", dim, rw.index_constant(0)))
    rw.insert(llvm.CondBr(goes_on, body, (), rest, ()))

    rw.move_to_end(body)
    position = dim if layout_of(shape)[0][0] == 1 else rw(llvm.Mul(dim, Descriptor(rw, new.shape).stride(0)))
    size = _load_size(rw, advance(rw, given, rw.types(shape.element), position), shape.element)
    rw.insert(llvm.Store(size, advance(rw, sizes, index, dim)))
    rw.insert(llvm.Store(stride, advance(rw, strides, index, dim)))
    following = rw(llvm.Mul(stride, size))
    rw.insert(llvm.Br(test, [rw(llvm.Sub(dim, one)), following]))
    return made


@rules.on(memref.Transpose)
def transpose(op: memref.Transpose, new: memref.Transpose, rw: Lowering) -> Value:
    if op.permutation.is_identity:
        return new.source
    source, made = Descriptor(rw, new.source), Descriptor.poison(rw, rw.types(op.out.type))
    for member in ALLOCATED, ALIGNED, OFFSET:
        made.set(source.get(member), member)
    for dim, old in enumerate(op.order):
        made.set_size(dim, source.size(old)).set_stride(dim, source.stride(old))
    return made.value


@rules.on(memref.View)
def view(op: memref.View, new: memref.View, rw: Lowering) -> Value:
    type, source = ranked(op.out), Descriptor(rw, new.source)
    made = Descriptor.poison(rw, rw.types(type)).set(source.allocated(), ALLOCATED)
    made.set(advance(rw, source.aligned(), i8, new.byte_shift), ALIGNED).set_offset(0)
    sizes, inner = mixed(new.sizes, type.shape), list[Value]()
    for dim, static in reversed(list(enumerate(layout_of(type)[0]))):
        size = given if isinstance(given := sizes[dim], Value) else rw.index_constant(given)
        made.set_size(dim, size)
        stride = rw(llvm.Mul(inner[0], inner[1])) if static == DYNAMIC else rw.index_constant(static)
        made.set_stride(dim, stride)
        inner = [stride, size]
    return made.value
