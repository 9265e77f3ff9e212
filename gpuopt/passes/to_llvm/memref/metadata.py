"""Questions about a memref, which its descriptor answers, and promises, which become assumptions."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from gpuopt.dialects import llvm, memref
from gpuopt.dialects.memref import ranked
from gpuopt.ir import DYNAMIC, MemRefType, Op, Rules, UnrankedMemRefType, Value, i1
from gpuopt.passes.to_llvm.addressing import buffer_pointer
from gpuopt.passes.to_llvm.descriptors import ALIGNED, OFFSET, SIZES, Descriptor, UnrankedDescriptor, advance
from gpuopt.passes.to_llvm.lowering import Lowering

rules = Rules()


@rules.on(memref.Rank)
def rank(op: memref.Rank, new: memref.Rank, rw: Lowering) -> Value:
    type = op.memref.type
    return rw.index_constant(type.rank) if isinstance(type, MemRefType) else UnrankedDescriptor(rw, new.memref).rank()


@rules.on(memref.Dim)
def dim(op: memref.Dim, new: memref.Dim, rw: Lowering) -> Value:
    type, known, index = op.source.type, op.index.const, rw.types.index
    if isinstance(type, UnrankedMemRefType):
        head = rw.types(MemRefType((), type.element, None, type.space))
        offset = advance(rw, UnrankedDescriptor(rw, new.source).ranked(), head, 0, OFFSET)
        return rw(llvm.Load(advance(rw, offset, index, rw(llvm.Add(rw.index_constant(1), new.index))), index))
    descriptor, shape = Descriptor(rw, new.source), ranked(op.source).shape
    if known is not None and 0 <= known < len(shape):
        return descriptor.size(known) if shape[known] == DYNAMIC else rw.index_constant(shape[known])
    # Only an array in memory can be indexed at run time.
    one, sizes = rw.index_constant(1), descriptor.get(SIZES)
    slot = rw.alloca(sizes.type, one)
    rw.insert(llvm.Store(sizes, slot))
    return rw(llvm.Load(advance(rw, slot, sizes.type, 0, new.index), index))


@rules.on(memref.ExtractAlignedPointerAsIndex)
def aligned_pointer(op: Op, new: Op, rw: Lowering) -> Op:
    (type,), (value,) = op.operand_types, new.operands
    if isinstance(type, UnrankedMemRefType):
        pointer = rw.types.pointer_to(type)
        aligned = rw(llvm.Load(advance(rw, UnrankedDescriptor(rw, value).ranked(), pointer, ALIGNED), pointer))
    else:
        aligned = Descriptor(rw, value).aligned()
    return llvm.PtrToInt(aligned, rw.types.index)


@rules.on(memref.ExtractStridedMetadata)
def strided_metadata(
    op: memref.ExtractStridedMetadata, new: memref.ExtractStridedMetadata, rw: Lowering
) -> list[Value]:
    source, type = Descriptor(rw, new.source), ranked(op.base_buffer)
    base = Descriptor.of_static_shape(rw, rw.types(type), type, source.allocated(), source.aligned())
    dims = range(len(op.sizes))
    return [base.value, source.offset(), *map(source.size, dims), *map(source.stride, dims)]


@rules.on(memref.AssumeAlignment)
def assume_alignment(op: memref.AssumeAlignment, new: memref.AssumeAlignment, rw: Lowering) -> Value:
    pointer = buffer_pointer(rw, ranked(op.memref), new.memref)
    rw.insert(llvm.assume(rw.constant(True, i1), "align", [pointer, rw.index_constant(op.alignment)]))
    return new.memref


@rules.on(memref.DistinctObjects)
def distinct_objects(op: Op, new: Op, rw: Lowering) -> Sequence[Value]:
    if len(op.operands) > 1:
        pointers = [
            buffer_pointer(rw, ranked(old), value) for old, value in zip(op.operands, new.operands, strict=True)
        ]
        true = rw.constant(True, i1)
        for pair in itertools.combinations(pointers, 2):
            rw.insert(llvm.assume(true, "separate_storage", pair))
    return new.operands
