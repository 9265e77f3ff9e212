"""Lowers the ops on a subgroup's matrices to NVIDIA's WMMA ops. A matrix is a struct of a thread's registers."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from gpuopt.dialects import gpu, llvm, memref, nvvm
from gpuopt.ir import (
    DYNAMIC,
    Decline,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    MemRefType,
    Op,
    Rules,
    Type,
    Value,
    VectorType,
    f16,
    f32,
    f64,
    i32,
    index,
)
from gpuopt.ir.builtin.data_layout import DataLayout
from gpuopt.passes.to_llvm.addressing import element_pointer
from gpuopt.passes.to_llvm.device.lowering import DeviceLowering
from gpuopt.passes.to_llvm.types import LLVMTypes

rules = Rules()

_Access = gpu.SubgroupMmaLoadMatrix | gpu.SubgroupMmaStoreMatrix
_ELEMENTS: dict[Type, str] = {
    f16: "f16",
    f32: "f32",
    f64: "f64",
    i32: "s32",
    IntegerType(8, "s"): "s8",
    IntegerType(8, "u"): "u8",
}
_AXES = {"a": (0, 2), "b": (2, 1), "c": (0, 1)}  # which of m, n and k are the rows and the columns
# In bytes: what the address of a tile and the distance between its rows are multiples of.
_TILE_ALIGNMENT, _ROW_ALIGNMENT = 32, 16


class _Fragment:
    """A matrix type in NVIDIA's terms."""

    def __init__(self, type: Type) -> None:
        assert isinstance(type, gpu.MMAMatrixType)
        self.type = type
        self.role = type.operand[0].lower()
        element = _ELEMENTS.get(type.element, "")
        self.element = "tf32" if element == "f32" and self.role != "c" else element
        rows, columns = _AXES[self.role]
        products = nvvm.fragment_shapes(self.element, self.role)
        self.shapes = [shape for shape in products if (shape[rows], shape[columns]) == type.shape]

    @property
    def shape(self) -> tuple[int, int, int]:
        if not self.shapes:
            raise Decline(f"NVIDIA's GPUs have no WMMA instruction for '{self.type}'")
        return self.shapes[0]


class MatrixTypes(LLVMTypes):
    def convert_once(self, type: Type) -> Type | None:
        if not isinstance(type, gpu.MMAMatrixType):
            return super().convert_once(type)
        fragment = _Fragment(type)
        if not fragment.shapes:
            return None
        registers = nvvm.fragment_registers(fragment.element, fragment.role, *fragment.shape[:2])
        return f64 if registers == [f64] else llvm.StructType(tuple(registers))

    def why_not(self, type: Type) -> str:
        if isinstance(type, gpu.MMAMatrixType):
            return f"NVIDIA's GPUs have no WMMA instruction for '{type}'"
        return super().why_not(type)


def _members(type: Type) -> Sequence[Type]:
    return type.members if isinstance(type, llvm.StructType) else (type,)


def _register(rw: DeviceLowering, matrix: Value, position: int) -> Value:
    return rw(llvm.ExtractValue(matrix, (position,))) if isinstance(matrix.type, llvm.StructType) else matrix


def _registers(rw: DeviceLowering, matrix: Value) -> list[Value]:
    return [_register(rw, matrix, position) for position in range(len(_members(matrix.type)))]


def _matrix(rw: DeviceLowering, type: Type, register: Callable[[int], Value]) -> Value:
    if not isinstance(type, llvm.StructType):
        return register(0)
    return rw.aggregate(type, map(register, range(len(type.members))))


def _layout(transposed: bool) -> str:
    return "col" if transposed else "row"


def _known_start(buffer: Value, indices: Sequence[Value], layout: DataLayout) -> int | None:
    """How many bytes into its allocation an element lies, if that is a constant."""
    type, view = buffer.type, buffer.op
    assert isinstance(type, MemRefType) and type.strides_and_offset
    strides, offset = type.strides_and_offset
    shift = view.byte_shift.const if isinstance(view, memref.View) else 0
    steps = [(each.const, stride) for each, stride in zip(indices, strides, strict=True) if each.const != 0]
    if shift is None or offset == DYNAMIC or any(count is None or stride == DYNAMIC for count, stride in steps):
        return None
    return int(shift + layout.stride(type.element) * (offset + sum(count * stride for count, stride in steps)))


def _check_alignment(op: _Access, buffer: Value, fragment: _Fragment, rw: DeviceLowering) -> None:
    """PTX asks for no more than the size of a thread's registers, and CUDA for no more than its two constants."""
    layout = rw.types.layout
    registers = layout.size(rw.types(fragment.type))
    of_tile, of_rows = min(registers, _TILE_ALIGNMENT), min(registers, _ROW_ALIGNMENT)
    if (pitch := op.lead_dimension * layout.size(fragment.type.element)) % of_rows:
        raise op.error(f"has rows {pitch} bytes apart; NVIDIA's GPUs need a multiple of {of_rows}")
    if (start := _known_start(buffer, op.indices, layout)) and start % of_tile:
        raise op.error(f"starts {start} bytes into its buffer; NVIDIA's GPUs need a multiple of {of_tile}")


def _address(rw: DeviceLowering, type: Type, buffer: Value, indices: Sequence[Value], lead: int) -> tuple[Value, Value]:
    """Of the first element, and the distance between rows."""
    assert isinstance(type, MemRefType)
    return element_pointer(rw, type, buffer, indices), rw(llvm.Constant(IntegerAttr(lead, index), i32))


@rules.on(gpu.SubgroupMmaLoadMatrix)
def load(op: gpu.SubgroupMmaLoadMatrix, new: gpu.SubgroupMmaLoadMatrix, rw: DeviceLowering) -> Op:
    type, fragment = rw.types(op.out.type), _Fragment(op.out.type)
    _check_alignment(op, op.src_memref, fragment, rw)
    address = _address(rw, op.src_memref.type, new.src_memref, new.indices, op.lead_dimension)
    return nvvm.WMMALoad(*address, *fragment.shape, _layout(op.transpose), fragment.element, fragment.role, type)


@rules.on(gpu.SubgroupMmaStoreMatrix)
def store(op: gpu.SubgroupMmaStoreMatrix, new: gpu.SubgroupMmaStoreMatrix, rw: DeviceLowering) -> Op:
    fragment, registers = _Fragment(op.src.type), _registers(rw, new.src)
    _check_alignment(op, op.dst_memref, fragment, rw)
    pointer, stride = _address(rw, op.dst_memref.type, new.dst_memref, new.indices, op.lead_dimension)
    return nvvm.WMMAStore(pointer, registers, stride, *fragment.shape, _layout(op.transpose), fragment.element)


@rules.on(gpu.SubgroupMmaCompute)
def compute(op: gpu.SubgroupMmaCompute, new: gpu.SubgroupMmaCompute, rw: DeviceLowering) -> Op:
    a, b, c = map(_Fragment, op.operand_types)
    shapes = [shape for shape in a.shapes if shape in b.shapes and shape in c.shapes]
    if not shapes or a.element != b.element or c.element not in nvvm.PRODUCTS[a.element][1]:
        raise Decline(f"NVIDIA's GPUs cannot add the product of '{a.type}' and '{b.type}' to '{c.type}'")
    registers = [register for matrix in new.operands for register in _registers(rw, matrix)]
    layouts = _layout(op.a_transpose), _layout(op.b_transpose)
    return nvvm.WMMAMma(registers, *shapes[0], *layouts, a.element, c.element, new.op_c.type)


@rules.on(gpu.SubgroupMmaConstantMatrix)
def splat(op: gpu.SubgroupMmaConstantMatrix, new: gpu.SubgroupMmaConstantMatrix, rw: DeviceLowering) -> Value:
    type, scalar = rw.types(op.out.type), new.value
    register, value = _members(type)[0], scalar
    count = llvm.primitive_bits(register) // llvm.primitive_bits(scalar.type)
    if count and register is not scalar.type:
        if count > 1:
            value = rw(llvm.Poison(VectorType((count,), scalar.type)))
            for lane in range(count):
                value = rw(llvm.InsertElement(value, scalar, rw.i32(lane)))
        value = rw.bitcast(value, register)
    return _matrix(rw, type, lambda position: value)


def _extremum(predicate: str) -> Callable[[DeviceLowering, Value, Value], Value]:
    def build(rw: DeviceLowering, a: Value, b: Value) -> Value:
        element = llvm.scalar_of(a.type)
        assert isinstance(element, FloatType)
        chosen = rw(llvm.Select(rw(llvm.FCmp(predicate, a, b)), a, b))
        is_nan = rw(llvm.FCmp("uno", a, b))
        return rw(llvm.Select(is_nan, rw(llvm.Constant(FloatAttr.of(math.nan, element), a.type)), chosen))

    return build


def _plain(kind: Callable[..., Op]) -> Callable[..., Value]:
    return lambda rw, *registers: rw(kind(*registers))


# By name: how many matrices it takes, whether of floats, and what it does to their registers.
_ELEMENTWISE: dict[str, tuple[int, bool, Callable[..., Value]]] = {
    "addf": (2, True, _plain(llvm.FAdd)),
    "subf": (2, True, _plain(llvm.FSub)),
    "mulf": (2, True, _plain(llvm.FMul)),
    "divf": (2, True, _plain(llvm.FDiv)),
    "negatef": (1, True, _plain(llvm.FNeg)),
    "maxf": (2, True, _extremum("ogt")),
    "minf": (2, True, _extremum("olt")),
    "addi": (2, False, _plain(llvm.Add)),
    "subi": (2, False, _plain(llvm.Sub)),
    "muli": (2, False, _plain(llvm.Mul)),
    "divs": (2, False, _plain(llvm.SDiv)),
    "divu": (2, False, _plain(llvm.UDiv)),
    "negates": (1, False, lambda rw, register: rw(llvm.Sub(rw.i32(0), register))),
}


@rules.on(gpu.SubgroupMmaElementwise)
def elementwise(op: gpu.SubgroupMmaElementwise, new: gpu.SubgroupMmaElementwise, rw: DeviceLowering) -> Value:
    type, element = rw.types(op.out.type), _Fragment(op.out.type).element
    if op.op_type not in _ELEMENTWISE:
        raise Decline(f"NVIDIA's GPUs do not say how the registers of matrices correspond for '{op.op_type}'")
    count, of_floats, build = _ELEMENTWISE[op.op_type]
    if op.operand_types != (op.out.type,) * count or element not in (("f16", "f32", "f64") if of_floats else ("s32",)):
        raise Decline(f"'{op.op_type}' cannot work on the registers in which NVIDIA's GPUs hold these matrices")
    return _matrix(rw, type, lambda position: build(rw, *[_register(rw, each, position) for each in new.args]))
