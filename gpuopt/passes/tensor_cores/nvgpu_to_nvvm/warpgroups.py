"""Lowers a warpgroup's products. An accumulator is a struct of bands of 64 rows, each a struct of registers."""

from __future__ import annotations

from gpuopt.dialects import arith, llvm, memref, nvgpu, nvvm
from gpuopt.dialects.memref import ranked
from gpuopt.dialects.nvgpu.ops.warpgroups import ROWS_AT_ONCE, matrix_of
from gpuopt.ir import Decline, Op, Rules, Type, Value, VectorType, f16, f32, i32, i64, index
from gpuopt.ir.builtin.types import bit_width
from gpuopt.passes.tensor_cores.nvgpu_to_nvvm.transfers import wide_constant
from gpuopt.passes.to_llvm.addressing import buffer_pointer
from gpuopt.passes.to_llvm.device.lowering import WordLowering

rules = Rules()

_UNIT = 16  # descriptors count bytes in sixteens
_DEPTH_IN_BYTES = 32  # of one instruction
_PTX_NAMES = {"f16": "f16", "bf16": "bf16", "f32": "f32", "f8E4M3FN": "e4m3", "f8E5M2": "e5m2", "tf32": "tf32"}


def registers_of(type: nvgpu.AccumulatorType) -> Type | None:
    sums = type.fragmented
    if sums.rank != 2 or sums.element not in (f32, i32, f16):
        return None
    count = sums.shape[1] // 2  # of a thread's elements
    band: tuple[Type, ...] = (VectorType((2,), f16),) * (count // 2) if sums.element is f16 else (sums.element,) * count
    return llvm.StructType((llvm.StructType(band),) * (sums.shape[0] // ROWS_AT_ONCE))


def _members(struct: Type) -> tuple[Type, ...]:
    assert isinstance(struct, llvm.StructType)
    return struct.members


@rules.on(nvgpu.WarpgroupGenerateDescriptor)
def describe(op: nvgpu.WarpgroupGenerateDescriptor, new: nvgpu.WarpgroupGenerateDescriptor, rw: WordLowering) -> Value:
    def number(value: int) -> Value:
        return rw.constant(value, i64)

    map = op.tensor_map.type
    assert isinstance(map, nvgpu.TensorMapType)
    stride, leading = [number(rows * map.swizzle_bytes // _UNIT) for rows in (8, (*map.tensor.shape, 1)[0])]
    address = rw(llvm.PtrToInt(buffer_pointer(rw, ranked(op.tensor), new.tensor), i64))
    start = rw(llvm.LShr(rw(llvm.Shl(address, number(46))), number(50)))  # bits 4 to 17
    packed = number(0)
    # The first two are the kind of swizzle, and the offset into its pattern.
    for field, bit in (1, 62), (0, 49), (stride, 32), (leading, 16), (start, 0):
        value = field if isinstance(field, Value) else number(field)
        packed = rw(llvm.Or(packed, rw(llvm.Shl(value, number(bit)))))
    return packed


@rules.on(nvgpu.WarpgroupMmaInitAccumulator)
def zeros(op: Op, new: Op, rw: WordLowering) -> Value:
    type = rw.types(op.result.type)
    register = _members(_members(type)[0])[0]
    zero = rw(llvm.Zero(register)) if isinstance(register, VectorType) else rw.constant(0, register)
    whole, bands = rw(llvm.Poison(type)), []
    for position in range(len(_members(type))):
        band = rw(llvm.ExtractValue(whole, (position,)))
        for number in range(len(_members(band.type))):
            band = rw(llvm.InsertValue(band, zero, (number,)))
        bands.append(band)
    return rw.aggregate(whole, bands)


@rules.on(nvgpu.WarpgroupMma)
def product(op: nvgpu.WarpgroupMma, new: nvgpu.WarpgroupMma, rw: WordLowering) -> Value:
    a, b, c = map(matrix_of, op.operands)
    rows, depth = a.shape
    size = 4 if a.element.text == "tf32" else (bit_width(a.element) or 0) // 8
    if a.element.text not in _PTX_NAMES or rows % ROWS_AT_ONCE or depth * size % _DEPTH_IN_BYTES:
        raise Decline(f"no instructions make up a product of '{a}'")
    step = _DEPTH_IN_BYTES // size
    shape = nvvm.MMAShapeAttr(ROWS_AT_ONCE, b.shape[1], step)
    type_a, type_b, type_d = [_PTX_NAMES[each.element.text] for each in (a, b, c)]
    types, unscaled = (type_a, type_b, type_d), ("one", "one", "one")
    layouts = "col" if op.transpose_a else "row", "row" if op.transpose_b else "col"

    def advanced(descriptor: Value, elements: int) -> Value:
        return rw(llvm.Add(descriptor, wide_constant(elements * size // _UNIT, rw))) if elements else descriptor

    rw.insert(nvvm.WgmmaFence())
    whole, bands = rw(llvm.Poison(new.matrix_c.type)), []
    for row in range(0, rows, ROWS_AT_ONCE):
        band = rw(llvm.ExtractValue(new.matrix_c, (row // ROWS_AT_ONCE,)))
        for done in range(0, depth, step):
            factors = advanced(new.descriptor_a, row * depth + done), advanced(new.descriptor_b, depth * done)
            band = rw(nvvm.WgmmaMmaAsync(band, *factors, shape, *types, *unscaled, *layouts, "wrapped"))
        bands.append(band)
    whole = rw.aggregate(whole, bands)
    rw.insert(nvvm.WgmmaCommitGroup())
    rw.insert(nvvm.WgmmaWaitGroup(op.wait_group))
    return whole


def _store_band(band: Value, first_row: int, target: Value, rw: WordLowering) -> None:
    """A warp has 16 rows of it. Of each tile of 8 by 8, a lane has two neighbouring elements."""

    def add(a: Value, b: Value) -> Value:
        return rw(llvm.Add(a, b))

    one, two, four, eight, sixteen, warp_size = map(rw.i32, (1, 2, 4, 8, 16, 32))
    thread = rw(nvvm.ThreadIdX(i32))
    lane, warp = rw(llvm.URem(thread, warp_size)), rw(llvm.UDiv(thread, warp_size))
    lane_row, pair = rw(llvm.UDiv(lane, four)), rw(llvm.URem(lane, four))
    left, top = rw(llvm.Mul(pair, two)), add(lane_row, rw(llvm.Mul(warp, sixteen)))
    top = add(top, rw.i32(first_row)) if first_row else top
    for half in range(2):
        row = add(top, rw(llvm.Mul(rw.i32(half), eight)))
        for tile in range(len(_members(band.type)) // 4):
            column = add(left, rw(llvm.Mul(rw.i32(tile), eight)))
            row_index = rw(arith.IndexCast(row, index))
            first = rw(arith.IndexCast(column, index))
            columns = first, rw(arith.IndexCast(add(column, one), index))
            values = [rw(llvm.ExtractValue(band, (4 * tile + 2 * half + each,))) for each in (0, 1)]
            for value, column_index in zip(values, columns, strict=True):
                rw.insert(memref.Store(value, target, [row_index, column_index]))


@rules.on(nvgpu.WarpgroupMmaStore)
def store(op: nvgpu.WarpgroupMmaStore, new: nvgpu.WarpgroupMmaStore, rw: WordLowering) -> tuple[()]:
    if ranked(op.dst_memref).element is not f32:
        raise Decline("it stores only in a memref of 'f32'")
    for position in range(len(_members(new.matrix_d.type))):
        _store_band(rw(llvm.ExtractValue(new.matrix_d, (position,))), position * ROWS_AT_ONCE, op.dst_memref, rw)
    return ()
