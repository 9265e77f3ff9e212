"""Buffers on the heap, on the stack and in globals."""

from __future__ import annotations

import math
from collections.abc import Sequence

from gpuopt.dialects import llvm, memref
from gpuopt.dialects.memref import ranked
from gpuopt.ir import (
    DYNAMIC,
    UNIT,
    ArrayAttr,
    Block,
    Decline,
    DenseAttr,
    FloatType,
    IntegerType,
    MemRefType,
    Op,
    Rules,
    Type,
    Value,
)
from gpuopt.ir.builtin.data_layout import DataLayout, Footprint, power_of_two_from
from gpuopt.ir.builtin.types import MEMREFS
from gpuopt.ir.constraints import SIGNLESS_INTEGER_OR_INDEX
from gpuopt.ir.symbols import visibility
from gpuopt.passes.to_llvm.addressing import buffer_pointers, byte_size, sizes_and_strides
from gpuopt.passes.to_llvm.descriptors import Descriptor, advance
from gpuopt.passes.to_llvm.lowering import Lowering
from gpuopt.passes.to_llvm.types import layout_index_bitwidth

rules = Rules()

ALIGNED_ALLOC = "gpuopt.aligned_alloc"  # on a `memref.alloc` whose elements must start where its block does
_MIN_ALIGNMENT = 16  # what `malloc` gives
_NEVER_FREED = 0xDEADBEEF  # the allocated pointer of a global, which makes freeing it easy to spot


def _new_buffer(op: Op, rw: Lowering) -> tuple[MemRefType, Type]:
    """The type of the buffer that `op` makes, and of its descriptor."""
    type = ranked(op.result)
    if not type.has_identity_layout:
        raise Decline("only a buffer with the identity layout can be allocated")
    return type, rw.types(type)


class _MLIRLayout(DataLayout):
    """Unlike LLVM, MLIR gives each element of a vector whole bytes."""

    def row(self, element: Type, length: int) -> Footprint:
        return Footprint(power_of_two_from(length) * self.size(element), alignment=1)  # only sizes are asked for


def _size_in_mlir(element: Type, op: Op, rw: Lowering) -> int:
    """The size from which mlir-opt chooses an alignment. It takes no notice of the option `index-bitwidth`."""
    if isinstance(element, MEMREFS):
        return sum(map(rw.types.layout.size, rw.types.fields(element)))
    return _MLIRLayout(layout_index_bitwidth(op)).size(element)


def _rounded_up(rw: Lowering, number: Value, multiple: Value) -> Value:
    bumped = rw(llvm.Add(number, rw(llvm.Sub(multiple, rw(llvm.index_constant(1, multiple.type))))))
    return rw(llvm.Sub(bumped, rw(llvm.URem(bumped, multiple))))


def is_aligned_by_hand(op: memref.Alloc) -> bool:
    """Whether a block from `malloc`, which aligns well enough for scalars, needs room in which to align."""
    element = ranked(op.result).element
    return bool(op.alignment) or not (SIGNLESS_INTEGER_OR_INDEX.holds(element) or isinstance(element, FloatType))


class Heap:
    """Which functions allocate and free."""

    def __init__(self, aligned: bool = False, generic: bool = False) -> None:
        self.aligned = aligned
        self.prefix = "_mlir_memref_to_llvm_" if generic else ""

    def rules(self) -> Rules:
        made = Rules()
        made.add(memref.Alloc, self.alloc)
        made.add(memref.Dealloc, self.dealloc)
        return made

    def alloc(self, op: memref.Alloc, new: memref.Alloc, rw: Lowering) -> Value:
        type, struct = _new_buffer(op, rw)
        sizes, strides, count = sizes_and_strides(rw, type, new.dynamic_sizes)
        allocate = self._with_aligned_alloc if self.aligned or op.get_attr(ALIGNED_ALLOC) else self._with_malloc
        allocated, aligned = allocate(op, rw, type, byte_size(rw, type.element, count))
        return Descriptor.of_buffer(rw, struct, allocated, aligned, sizes, strides).value

    def _with_malloc(self, op: memref.Alloc, rw: Lowering, type: MemRefType, size: Value) -> tuple[Value, Value]:
        """Takes enough extra to align within the block."""
        alignment = None
        if is_aligned_by_hand(op):
            alignment = rw.index_constant(op.alignment) if op.alignment else byte_size(rw, type.element)
            size = rw(llvm.Add(size, alignment))
        block = rw.call(self.prefix + "alloc" if self.prefix else "malloc", [size], llvm.ptr).result
        block = rw.in_address_space(block, rw.types.address_space(type))
        if not alignment:
            return block, block
        whole_address = IntegerType(max(rw.types.layout.bits(block.type), rw.types.index.width))
        alignment = rw.resize(alignment, whole_address, signed=False)
        address = _rounded_up(rw, rw(llvm.PtrToInt(block, whole_address)), alignment)
        return block, rw(llvm.IntToPtr(address, block.type))

    def _with_aligned_alloc(self, op: memref.Alloc, rw: Lowering, type: MemRefType, size: Value) -> tuple[Value, Value]:
        """`aligned_alloc` needs a size that is a multiple of the alignment."""
        nominal = _size_in_mlir(type.element, op, rw)
        actual = rw.types.layout.stride(rw.types(type.element))
        wanted = op.alignment or max(_MIN_ALIGNMENT, power_of_two_from(nominal))
        alignment = rw.index_constant(wanted)
        count = math.prod([each for each in type.shape if each != DYNAMIC])
        if count * nominal % wanted or count * actual % wanted:  # mlir-opt looks at the first only
            size = _rounded_up(rw, size, alignment)
        block = rw.call(self.prefix + "aligned_alloc", [alignment, size], llvm.ptr).result
        block = rw.in_address_space(block, rw.types.address_space(type))
        return block, block

    def dealloc(self, op: memref.Dealloc, new: memref.Dealloc, rw: Lowering) -> Sequence[Value]:
        block = next(buffer_pointers(rw, op.memref, new.memref))
        rw.call(self.prefix + "free", [rw.in_address_space(block, 0)])
        return ()


@rules.on(memref.Alloca)
def alloca(op: memref.Alloca, new: memref.Alloca, rw: Lowering) -> Value:
    type, struct = _new_buffer(op, rw)
    sizes, strides, count = sizes_and_strides(rw, type, new.dynamic_sizes)
    pointer = rw.alloca(rw.types(type.element), count, op.alignment, rw.types.address_space(type))
    return Descriptor.of_buffer(rw, struct, pointer, pointer, sizes, strides).value


@rules.on(memref.AllocaScope)
def alloca_scope(op: memref.AllocaScope, new: memref.AllocaScope, rw: Lowering) -> Sequence[Value]:
    types = [rw.types(type) for type in op.result_types]
    region, before, rest = rw.split_here()
    body, after = op.body_region.entry, rest
    if types:
        after = rw.add_block(region, Block(types, op.loc), rest)
        rw.insert(llvm.Br(rest))
    region.insert(body, after)
    stack = rw.move_to_end(before)(llvm.StackSave(llvm.ptr))
    rw.insert(llvm.Br(body))
    assert body.last
    values = [rw.converted(value) for value in body.last.operands]
    body.last.erase()
    rw.move_to_end(body).insert(llvm.StackRestore(stack))
    rw.insert(llvm.Br(after, values))
    return after.args


def _nested_array(type: MemRefType, rw: Lowering) -> Type:
    found = rw.types(type.element)
    for size in reversed(type.shape):
        found = llvm.ArrayType(size, found)
    return found


@rules.on(memref.Global)
def global_(op: memref.Global, new: memref.Global, rw: Lowering) -> Op:
    type, value = op.type, op.initial_value
    if not type.has_identity_layout:
        raise Decline("only a global with the identity layout can be lowered")
    array, space = _nested_array(type, rw), rw.types.address_space(type)
    if isinstance(value, DenseAttr) and not type.rank:
        scalars = value.scalars()
        value = scalars[0] if len(scalars) == 1 else ArrayAttr(tuple(scalars))
    linkage = "external" if visibility(op) == "public" else "private"
    made = llvm.Global(
        op.sym_name, array, linkage, is_constant=op.is_constant, alignment=op.alignment, addr_space=space
    )
    if value is UNIT:
        with rw.excursion():
            rw.add_block(made.initializer)
            rw.insert(llvm.Return(rw(llvm.Undef(array))))
    else:
        made.value = value
    return made


@rules.on(memref.GetGlobal)
def get_global(op: memref.GetGlobal, new: memref.GetGlobal, rw: Lowering) -> Value:
    type, struct = _new_buffer(op, rw)
    sizes, strides, count = sizes_and_strides(rw, type, ())
    byte_size(rw, type.element, count)  # mlir-opt emits this, though nothing uses it
    address = rw(llvm.AddressOf(op.symbol, rw.types.pointer_to(type)))
    first = advance(rw, address, _nested_array(type, rw), *[0] * (type.rank + 1))
    as_wide_as_a_pointer = IntegerType(rw.types.layout.bits(rw.types.pointer_to(type)))
    allocated = rw(llvm.IntToPtr(rw(llvm.index_constant(_NEVER_FREED, as_wide_as_a_pointer)), address.type))
    return Descriptor.of_buffer(rw, struct, allocated, first, sizes, strides).value
