"""The `gpu.subgroup_mma_*` ops as instructions on cooperative matrices."""

from __future__ import annotations

from gpuopt.dialects import gpu, spirv
from gpuopt.ir import Decline, IntegerType, Op, Rules, Value, i32
from gpuopt.passes.to_spirv.lowering import Lowering
from gpuopt.passes.to_spirv.memref import Element

rules = Rules()


def _place(
    op: gpu.SubgroupMmaLoadMatrix | gpu.SubgroupMmaStoreMatrix, element: Element, rw: Lowering
) -> tuple[Value, str, Value]:
    """The first element, the layout and the stride."""
    element.require_whole()
    return element.pointer(), "ColumnMajor" if op.transpose else "RowMajor", rw.constant(op.lead_dimension, i32)


@rules.on(gpu.SubgroupMmaLoadMatrix)
def load(op: gpu.SubgroupMmaLoadMatrix, new: gpu.SubgroupMmaLoadMatrix, rw: Lowering) -> Op:
    type = rw.types(op.out.type)
    return spirv.MatrixLoad(*_place(op, Element(rw, op.src_memref, new.src_memref, new.indices), rw), type)


@rules.on(gpu.SubgroupMmaStoreMatrix)
def store(op: gpu.SubgroupMmaStoreMatrix, new: gpu.SubgroupMmaStoreMatrix, rw: Lowering) -> Op:
    pointer, layout, stride = _place(op, Element(rw, op.dst_memref, new.dst_memref, new.indices), rw)
    return spirv.MatrixStore(pointer, new.src, layout, stride)


def _is_signed(matrix: Value) -> bool:
    element = gpu.matrix_type(matrix).element
    return isinstance(element, IntegerType) and element.sign != "u"


@rules.on(gpu.SubgroupMmaCompute)
def multiply_add(op: gpu.SubgroupMmaCompute, new: gpu.SubgroupMmaCompute, rw: Lowering) -> Op:
    """The instruction does not look at the signs of its types. That of the sum makes no difference, as it wraps."""
    signs = [flag for flag, factor in (("ASigned", op.op_a), ("BSigned", op.op_b)) if _is_signed(factor)]
    return spirv.MatrixMulAdd(new.op_a, new.op_b, new.op_c, matrix_operands=signs or None)


@rules.on(gpu.SubgroupMmaConstantMatrix)
def splat(op: Op, new: Op, rw: Lowering) -> Op:
    rw.require_native(op.operands[0].type)
    return spirv.CompositeConstruct(new.operands, rw.types(op.result.type))


def _position(op: gpu.SubgroupMmaExtractThreadLocal | gpu.SubgroupMmaInsertThreadLocal) -> int:
    position: int | None = op.indices[0].const if len(op.indices) == 1 else None
    if position is None or not 0 <= position < 2**31:
        raise Decline("SPIR-V takes one constant index into a matrix")
    return position


@rules.on(gpu.SubgroupMmaExtractThreadLocal)
def extract(op: gpu.SubgroupMmaExtractThreadLocal, new: gpu.SubgroupMmaExtractThreadLocal, rw: Lowering) -> Op:
    rw.require_native(op.out.type)
    return spirv.CompositeExtract.of(new.matrix, _position(op))


@rules.on(gpu.SubgroupMmaInsertThreadLocal)
def insert(op: gpu.SubgroupMmaInsertThreadLocal, new: gpu.SubgroupMmaInsertThreadLocal, rw: Lowering) -> Op:
    rw.require_native(op.value.type)
    if op.out.type is not op.matrix.type:
        raise Decline("the result must be of the matrix's type")
    return spirv.CompositeInsert(new.value, new.matrix, [_position(op)])


_BINARY = {"addf": "FAdd", "subf": "FSub", "mulf": "FMul", "divf": "FDiv", "addi": "IAdd", "subi": "ISub"}
_BINARY |= {"muli": "IMul", "divs": "SDiv", "divu": "UDiv"}
_UNARY = {"negatef": "FNegate", "negates": "SNegate", "extf": "FConvert"}


@rules.on(gpu.SubgroupMmaElementwise)
def elementwise(op: gpu.SubgroupMmaElementwise, new: gpu.SubgroupMmaElementwise, rw: Lowering) -> Value:
    kind, type = op.op_type, rw.types(op.out.type)
    name = {1: _UNARY, 2: _BINARY}.get(len(op.args), {}).get(kind)
    if name is None or (kind != "extf" and set(new.operand_types) != {type}):
        raise Decline(f"SPIR-V has no '{kind}' of these matrices")
    if kind == "mulf":
        for matrix, factor in (new.args[::-1], new.args):
            if isinstance(factor.op, spirv.CompositeConstruct):
                return rw(spirv.MatrixTimesScalar(matrix, factor.op.constituents[0]))
    return rw.emit(name, new.args, type)
