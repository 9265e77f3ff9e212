"""Lowers a warp's products, loads of tiles and asynchronous copies. A row of a vector is one or two registers."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from gpuopt.dialects import llvm, nvgpu, nvvm
from gpuopt.dialects.memref import ranked
from gpuopt.dialects.nvvm.ops.mma import ELEMENT_BITS, HALVES
from gpuopt.dialects.vector.kinds import as_vector
from gpuopt.ir import Decline, IntegerType, Op, Rules, Type, Value, bf16, element_of, f16, f32, f64, i8, i32, i64
from gpuopt.passes.to_llvm.device.lowering import WordLowering

rules = Rules()
_Register = Value | tuple[Value, int]  # or the member of a struct, which is taken out when it is needed

# By the element of a factor: PTX's name for it, and the elements that its products can be added to.
_FACTORS: dict[Type, tuple[str, tuple[Type, ...]]] = {
    f16: ("f16", (f16, f32)),
    bf16: ("bf16", (f32,)),
    f32: ("tf32", (f32,)),
    f64: ("f64", (f64,)),
    i8: ("s8", (i32,)),
    IntegerType(4): ("s4", (i32,)),
}


def _instruction(op: nvgpu.Product) -> tuple[str, tuple[int, int, int]]:
    """PTX's name for the factors, and the shape of the instruction of which the product is one or several."""
    element = element_of(op.matrix_a.type)
    sums = element_of(op.matrix_c.type)
    m, n, k = op.mma_shape
    name, addends = _FACTORS[element]
    if element is f32 and not op.tf32_enabled:
        raise Decline("tensor cores round the factors of 'f32' to 10 bits; allow that with the attribute tf32Enabled")
    if sums not in addends or op.out.type is not op.matrix_c.type:
        raise Decline(f"no instruction adds a product of '{element}' to '{op.matrix_c.type}' and gives '{op.out.type}'")
    depth = 128 // ELEMENT_BITS[name] * op.sparsity
    shapes = [(8, 8, 4)] if element is f64 else [(16, 8, 2 * depth), (16, 8, depth)]
    if sums is i32 and op.sparsity == 1:
        shapes.append((8, 8, depth))
    for shape in shapes:
        if shape == (m, n, k) or (op.sparsity == 1 and not (m % shape[0] or n % shape[1] or k % shape[2])):
            return name, shape
    raise Decline(f"the instructions for '{element}' have the shapes {', '.join([str(list(each)) for each in shapes])}")


def _registers(matrix: Value, rw: WordLowering, is_sum: bool = False) -> list[Value]:
    assert isinstance(matrix.type, llvm.ArrayType)
    row, found = as_vector(matrix.type.element), []
    for position in range(matrix.type.size):
        value = rw(llvm.ExtractValue(matrix, (position,)))
        if row is HALVES:
            found.append(value)
        elif is_sum or row.element is f64:
            found += [rw(llvm.ExtractElement(value, rw.constant(column, i64))) for column in range(row.size)]
        else:
            found.append(rw.bitcast(value, i32))
    return found


def _operands(new: nvgpu.Product, rw: WordLowering) -> list[list[Value]]:
    return [_registers(new.matrix_a, rw), _registers(new.matrix_b, rw), _registers(new.matrix_c, rw, is_sum=True)]


def _read(register: _Register, rw: WordLowering) -> Value:
    return register if isinstance(register, Value) else rw(llvm.ExtractValue(register[0], (register[1],)))


def _matrix(registers: Sequence[_Register], type: Type, rw: WordLowering) -> Value:
    assert isinstance(type, llvm.ArrayType)
    if type.element is HALVES:
        return rw.aggregate(type, [_read(each, rw) for each in registers])
    rows = []
    for start in range(0, len(registers), 2):
        row = rw(llvm.Poison(type.element))
        for column, value in enumerate([_read(each, rw) for each in registers[start : start + 2]]):
            row = rw(llvm.InsertElement(row, value, rw.i32(column)))
        rows.append(row)
    return rw.aggregate(type, rows)


def _struct_of(values: Sequence[Value]) -> Type:
    return llvm.StructType(tuple([value.type for value in values]))


def _tiles(rows: range, columns: range, down: int) -> list[int]:
    """The numbers of some tiles of a matrix that has so many in each column."""
    return [column * down + row for column in columns for row in rows]


def _runs(count: int, length: int) -> list[range]:
    return [range(start, start + length) for start in range(0, count, length)]


@rules.on(nvgpu.MmaSync)
def product(op: nvgpu.MmaSync, new: nvgpu.MmaSync, rw: WordLowering) -> Value:
    (name, shape), (a, b, c) = _instruction(op), _operands(new, rw)
    down, across = op.mma_shape[0] // 8, op.mma_shape[1] // 8
    deep, in_tile = len(b) // across, len(c) // (down * across)
    overflow = "satfinite" if c[0].type is i32 else None
    sums: list[_Register] = [*c]
    steps = _runs(down, shape[0] // 8), _runs(across, 1), _runs(deep, deep * shape[2] // op.mma_shape[2])
    for rows, columns, depths in itertools.product(*steps):
        places = [in_tile * tile + each for tile in _tiles(rows, columns, down) for each in range(in_tile)]
        factors = (
            [a[tile] for tile in _tiles(rows, depths, down)],
            [b[tile] for tile in _tiles(columns, depths, across)],
        )
        addend, attr = [_read(sums[place], rw) for place in places], nvvm.MMAShapeAttr(*shape)
        made = rw(nvvm.MmaSync(attr, *factors, addend, _struct_of(addend), name, name, "row", "col", overflow))
        for member, place in enumerate(places):
            sums[place] = made, member
    return _matrix(sums, new.matrix_c.type, rw)


@rules.on(nvgpu.MmaSparseSync)
def sparse_product(op: nvgpu.MmaSparseSync, new: nvgpu.MmaSparseSync, rw: WordLowering) -> Value:
    (name, _), (a, b, c) = _instruction(op), _operands(new, rw)
    sums, numbers = element_of(op.matrix_c.type).text.replace("i", "s"), itertools.count()
    lists = ["{" + ",".join([f"${next(numbers)}" for _ in registers]) + "}" for registers in (c, a, b, c)]
    shape = "m{}n{}k{}".format(*op.mma_shape)
    saturation = "satfinite." if sums == "s32" else ""
    code = f"mma.sp.sync.aligned.{shape}.row.col.{saturation}{sums}.{name}.{name}.{sums}"
    code += f" {','.join(lists)},${next(numbers)},0x{op.sparsity_selector};"
    args = [*a, *b, *c, rw.bitcast(new.metadata, i32)]
    constraints = ",".join(["=r"] * len(c) + ["r"] * len(args))
    made = rw(llvm.InlineAsm(code, constraints, args, _struct_of(c), has_side_effects=True, asm_dialect="att"))
    return _matrix([(made, member) for member in range(len(c))], new.matrix_c.type, rw)


@rules.on(nvgpu.LdMatrix)
def load_tiles(op: nvgpu.LdMatrix, new: nvgpu.LdMatrix, rw: WordLowering) -> Value:
    type, count = rw.types(op.out.type), op.num_tiles
    assert isinstance(type, llvm.ArrayType)
    if count not in (1, 2, 4):
        raise Decline(f"an instruction loads 1, 2 or 4 tiles, not {count}")
    address = rw.address_in(op.src_memref, new.src_memref, new.indices)
    layout = "col" if op.transpose else "row"
    words = llvm.StructType((i32,) * count) if count > 1 else i32
    loaded = rw(nvvm.LdMatrix(address, layout, nvvm.TileShapeAttr(8, 8), "b16", count, words))
    parts = (rw(llvm.ExtractValue(loaded, (position,))) if count > 1 else loaded for position in range(count))
    return rw.aggregate(type, (rw.bitcast(word, type.element) for word in parts))


@rules.on(nvgpu.DeviceAsyncCopy)
def start_copy(op: nvgpu.DeviceAsyncCopy, new: nvgpu.DeviceAsyncCopy, rw: WordLowering) -> Value:
    target = rw.address_in(op.dst, new.dst, new.dst_indices)
    source = rw.in_address_space(rw.address_in(op.src, new.src, new.src_indices), 1)
    bits, read = llvm.primitive_bits(rw.types(ranked(op.dst).element)), None
    if new.src_elements:
        to_bytes, width = rw.i32(3), rw.i32(bits)
        read = rw(llvm.LShr(rw(llvm.Mul(width, rw.resize(new.src_elements, i32))), to_bytes))
    rw.insert(nvvm.CpAsync(target, source, bits * op.dst_elements // 8, "cg" if op.bypass_l1 else "ca", read))
    return rw.i32(0)


@rules.on(nvgpu.DeviceAsyncCreateGroup)
def make_group(op: Op, new: Op, rw: WordLowering) -> Value:
    rw.insert(nvvm.CpAsyncCommitGroup())
    return rw.i32(0)


rules.add(nvgpu.DeviceAsyncWait, lambda op, new, rw: nvvm.CpAsyncWaitGroup(op.num_groups or 0))


@rules.on(nvgpu.Rcp)
def reciprocal(op: nvgpu.Rcp, new: nvgpu.Rcp, rw: WordLowering) -> Value:
    def of_row(type: Type, rows: list[Value]) -> Value:
        whole = rw(llvm.Poison(type))
        for number in range(as_vector(type).size):
            position = rw.constant(number, i64)
            inverse = rw(nvvm.RcpApproxFtzF32(rw(llvm.ExtractElement(rows[0], position))))
            whole = rw(llvm.InsertElement(whole, inverse, position))
        return whole

    return rw.row_by_row(new.source.type, [new.source], of_row)
