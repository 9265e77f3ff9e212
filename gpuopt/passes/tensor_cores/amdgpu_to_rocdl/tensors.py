"""Packs the descriptors of gfx1250's tensor data mover: four groups of words, whose fields lie at fixed bits."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import amdgpu, builtin, llvm
from gpuopt.dialects.vector.kinds import as_vector
from gpuopt.interfaces.views import Index
from gpuopt.ir import Op, Rules, Type, Value, VectorType, i16, i32, i64
from gpuopt.passes.tensor_cores.amdgpu_to_rocdl.instructions import instruction
from gpuopt.passes.to_llvm.device.amd_chips import GFX1250, ChipLowering

rules = Rules()

_FOUR_WORDS, _EIGHT_WORDS = VectorType((4,), i32), VectorType((8,), i32)
_GROUPS = _FOUR_WORDS, _EIGHT_WORDS, _FOUR_WORDS, _FOUR_WORDS


class _Group:
    """Words that start as zero. `small` has the constants from 0 up."""

    def __init__(self, type: VectorType, small: Sequence[Value], rw: ChipLowering) -> None:
        self.type, self.small, self.rw = type, small, rw
        self.words = [small[0]] * type.size

    def put(self, value: Value, bit: int) -> None:
        """A word, or as much of it as fits in the word where it starts."""
        rw, (position, shift) = self.rw, divmod(bit, 32)
        shifted = rw(llvm.Shl(value, rw.i32(shift))) if shift else value
        word = self.words[position]
        self.words[position] = shifted if word is self.small[0] else rw(llvm.Or(word, shifted, is_disjoint=True))

    def number(self, number: Index, type: Type) -> Value:
        return self.rw.resize(number, type) if isinstance(number, Value) else self.rw.constant(number, type)

    def put_across(self, value: Value, bit: int) -> None:
        """A field that runs on into the next word."""
        rw, first_bits = self.rw, 32 - bit % 32
        self.put(rw.resize(value, i32), bit)
        self.put(rw.resize(rw(llvm.LShr(value, rw.constant(first_bits, value.type))), i32), bit + first_bits)

    def put_size(self, sizes: Sequence[Index], dim: int, bit: int, runs_on: bool = False) -> None:
        """Dimensions count from the innermost. One that the tensor lacks stays zero."""
        if dim < len(sizes):
            (self.put_across if runs_on else self.put)(self.number(sizes[-1 - dim], i32), bit)

    def put_stride(self, strides: Sequence[Index], dim: int, bit: int) -> None:
        """The distance between two elements of the next dimension, in 48 bits."""
        if dim + 1 < len(strides):
            stride = self.number(strides[-2 - dim], i64)
            self.put_across(self.rw(llvm.And(self.rw.constant(2**48 - 1, i64), stride)), bit)

    def vector(self, words: Sequence[Value] | None = None) -> Value:
        whole = self.rw(llvm.Poison(self.type))
        for word, position in zip(self.words if words is None else words, self.small, strict=False):
            whole = self.rw(llvm.InsertElement(whole, word, position))
        return whole


def _require_chip(op: Op, name: str, rw: ChipLowering) -> None:
    if rw.chip < GFX1250:
        raise op.error(f"{name}is only supported on gfx1250")


@rules.on(amdgpu.DmaBase)
def base(op: amdgpu.DmaBase, new: amdgpu.DmaBase, rw: ChipLowering) -> Value:
    _require_chip(op, "make_dma_base ", rw)
    small = [rw.i32(number) for number in range(4)]
    group = _Group(_FOUR_WORDS, small, rw)
    group.put(small[1], 0)  # it is valid
    if isinstance(op.out.type, amdgpu.TDMGatherBaseType):
        group.put(small[1], 30)
        if op.out.type.index_type is i32:
            group.put(small[1], 31)
    pointers = [
        rw.address_in(op.lds, new.lds, new.lds_indices),
        rw.address_in(op.global_memref, new.global_memref, new.global_indices),
    ]
    group.put(rw(llvm.PtrToInt(pointers[0], i32)), 32)
    group.put_across(rw(llvm.PtrToInt(pointers[1], i64)), 64)
    group.words[3] = rw(llvm.And(group.words[3], rw.i32(2**25 - 1)))  # an address has 57 bits
    group.put(small[2], 126)  # the kind of descriptor
    return group.vector()


def _put_modes(group: _Group, op: amdgpu.DmaDescriptor, new: amdgpu.DmaDescriptor) -> None:
    rw, one = group.rw, group.small[1]
    if new.workgroup_mask:
        group.put(rw.resize(rw.bitcast(new.workgroup_mask, i16), i32, signed=False), 0)
    group.put(group.small[op.element_bits.bit_length() - 4], 16)
    for bit, wanted in enumerate((op.barrier, op.global_increment, op.pad_amount), start=18):
        if wanted:
            group.put(one, bit)
    if new.early_timeout:
        group.put(one if op.early_timeout and op.early_timeout.const else rw(llvm.ZExt(new.early_timeout, i32)), 21)
    if new.pad_amount and new.pad_interval:
        group.put(rw(llvm.Sub(rw(llvm.CountTrailingZeros(new.pad_interval, False)), one)), 22)
        group.put(rw(llvm.Sub(new.pad_amount, one)), 25)
    if op.barrier and new.barrier:
        address = rw(llvm.PtrToInt(rw.address_in(op.barrier, new.barrier, new.barrier_indices), i32))
        group.put(rw(llvm.And(rw(llvm.LShr(address, group.small[3])), rw.i32(0xFFFF))), 32)


def _first_dimensions(op: amdgpu.DmaDescriptor, new: amdgpu.DmaDescriptor, group: _Group) -> Value:
    _put_modes(group, op, new)
    for dim, bit in enumerate((48, 80)):
        group.put_size(new.global_sizes, dim, bit, runs_on=True)
    tile = new.shared_sizes
    if isinstance(op, amdgpu.MakeGatherDmaDescriptor):
        tile = [as_vector(op.indices.type).size, tile[-1]]
    for dim, bit in enumerate((112, 128, 144)):
        group.put_size(tile, dim, bit)
    for dim, bit in enumerate((160, 208)):
        group.put_stride(new.global_strides, dim, bit)
    return group.vector()


def _more_dimensions(new: amdgpu.DmaDescriptor, small: Sequence[Value], rw: ChipLowering) -> list[Value]:
    """An iteration takes the place of the fourth dimension."""
    sizes, strides, tile = new.global_sizes, new.global_strides, new.shared_sizes
    if len(sizes) <= 2 and not new.lds_increment:
        return [rw(llvm.Zero(_FOUR_WORDS)) for _ in range(2)]
    third, fourth = _Group(_FOUR_WORDS, small, rw), _Group(_FOUR_WORDS, small, rw)
    third.put_size(sizes, 2, 0)
    if new.lds_increment and new.global_increment and new.iteration_count:
        third.put(new.lds_increment, 32)
        third.put_across(rw.resize(new.global_increment, i64), 64)
        third.words[3] = rw(llvm.And(third.words[3], rw.i32(0xFFFF)))
        third.put(rw(llvm.Sub(rw.resize(new.iteration_count, i32), small[1])), 112)
    else:
        third.put_size(sizes, 3, 32)
        third.put_stride(strides, 2, 64)
        third.put_size(tile, 3, 112)
    packed = third.vector()
    fourth.put_stride(strides, 3, 0)
    fourth.put_size(sizes, 4, 48, runs_on=True)
    fourth.put_size(tile, 4, 80)
    return [packed, fourth.vector()]


def _row_numbers(indices: Value, numbers: range, small: Sequence[Value], rw: ChipLowering) -> Value:
    """Those of `numbers` that there are, as one group."""
    type, group = as_vector(indices.type), _Group(_FOUR_WORDS, small, rw)
    positions = [small[number] if number < len(small) else rw.i32(number) for number in numbers if number < type.size]
    rows = [rw(llvm.ExtractElement(indices, position)) for position in positions]
    if type.element is i32:
        return group.vector(rows)
    halves = [rw(llvm.ZExt(row, i32)) for row in rows] + [small[0]] * (len(rows) % 2)
    for number, half in enumerate(halves):
        group.put(half, 16 * number)
    return group.vector(group.words[: len(halves) // 2])


@rules.on(amdgpu.DmaDescriptor)
def descriptor(op: amdgpu.DmaDescriptor, new: amdgpu.DmaDescriptor, rw: ChipLowering) -> None:
    _require_chip(op, "make_dma_descriptor ", rw)
    small = [rw.i32(number) for number in range(8)]
    groups = [new.operands[0], _first_dimensions(op, new, _Group(_EIGHT_WORDS, small, rw))]
    if isinstance(new, amdgpu.MakeGatherDmaDescriptor):
        count = 4 if as_vector(new.indices.type).element is i32 else 8
        groups += [_row_numbers(new.indices, range(start, start + count), small, rw) for start in (0, count)]
    else:
        groups += _more_dimensions(new, small, rw)
    rw.replace_value(op.out, groups)
    rw.erase(op)


@rules.on(amdgpu.TensorCopy)
def copy(op: amdgpu.TensorCopy, new: amdgpu.TensorCopy, rw: ChipLowering) -> Op:
    _require_chip(op, "", rw)
    known = rw.latest(op.descriptor)
    groups = known if isinstance(known, tuple) else rw.insert(builtin.UnrealizedCast([known], _GROUPS)).results
    return instruction(op.name.removeprefix("amdgpu.").replace("_", "."), groups, None, 0)
