"""Matrix products, changes of layout, and matrices in shared memory."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.xegpu.accesses import Storing, accessed_shape, verify_same_element
from gpuopt.dialects.xegpu.attributes import DISTRIBUTION, Distribution
from gpuopt.dialects.xegpu.types import (
    MEMORY_DESCRIPTOR,
    PACKED_BITS,
    SCALAR,
    VALUES,
    MemoryDescriptor,
    fixed_vector_of,
    memref_of_scalars,
)
from gpuopt.interfaces.property_dict import PropertyDict
from gpuopt.interfaces.views import INDEX_LIST, verify_index_list
from gpuopt.ir import (
    PURE,
    READ,
    WRITE,
    EnumAttr,
    IntegerAttr,
    MemRefType,
    Op,
    Result,
    Type,
    Value,
    VectorType,
    element_of,
    index,
    operand,
    operands,
    optional_operand,
    prop,
    result,
)
from gpuopt.ir.builtin.types import bit_width
from gpuopt.ir.constraints import Constraint
from gpuopt.ir.properties import FLAG, I64_ARRAY

_SHARED_SPACE = 3
_SHARED_NAMES = {("xegpu.memory_space", "slm"), ("xevm.addr_space", "shared"), ("gpu.address_space", "workgroup")}


def _static_shared(rank: int) -> Constraint:
    memref = memref_of_scalars(f"reside in share memory and statically {rank}d shaped memref", rank)

    def holds(type: Type) -> object:
        if not (isinstance(type, MemRefType) and memref.holds(type) and type.is_static):
            return False
        if isinstance(type.space, EnumAttr):
            return (type.space.enum.name, type.space.value) in _SHARED_NAMES
        return isinstance(type.space, IntegerAttr) and type.space.value == _SHARED_SPACE

    return Constraint(memref.words + " ", holds)


_FACTOR, _SUM = fixed_vector_of(SCALAR, 1, 2, 3), fixed_vector_of(SCALAR, 1, 2)
_VECTOR = Constraint(
    f"vector of {SCALAR.words} values of ranks 1/2/3/4/5/6",
    lambda type: isinstance(type, VectorType) and 1 <= type.rank <= 6 and SCALAR.holds(type.element),
).among(VectorType)


class Dpas(Op, name="xegpu.dpas", traits=PURE):
    """`lhs @ rhs + acc`. The right factor may be packed; flat vectors are one lane's shares."""

    lhs: Value = operand(_FACTOR)
    rhs: Value = operand(_FACTOR)
    acc: Value | None = optional_operand(_SUM)
    out: Result = result(_SUM)
    layout_a: Distribution | None = prop(DISTRIBUTION, optional=True)
    layout_b: Distribution | None = prop(DISTRIBUTION, optional=True)
    layout_cd: Distribution | None = prop(DISTRIBUTION, optional=True)
    syntax = "$lhs `,` $rhs (`,` $acc^)? attr-dict `:` type($lhs) `,` type($rhs) (`,` type($acc)^)? `->` type($out)"

    def verify(self) -> None:
        verify_same_element(self, "lhs, rhs", self.lhs, self.rhs)
        lhs, rhs, out = (accessed_shape(each.type) for each in (self.lhs, self.rhs, self.out))
        if self.acc is not None and self.acc.type is not self.out.type:
            raise self.error("Expecting the acc type to be the same as result.")
        if len(lhs) == len(rhs) == len(out) == 1:
            if rhs[0] % max(PACKED_BITS // (bit_width(element_of(self.rhs.type)) or 1), 1):
                raise self.error("Expecting B operand to be a multiple of 32 bits.")
            return
        if len(lhs) != 2 or len(rhs) == 1 or len(out) != 2:
            wanted = "lhs and result to be a 2D vector, and rhs to be either 2D or 3D (packed) vector"
            raise self.error(f"expecting {wanted}.")
        depth = rhs[0] * rhs[2] if len(rhs) == 3 else rhs[0]
        for name, first, second in ("K", depth, lhs[1]), ("M", lhs[0], out[0]), ("N", rhs[1], out[1]):
            if first != second:
                raise self.error(f"{name}-dimension mismatch.")


class ConvertLayout(PropertyDict, name="xegpu.convert_layout", traits=PURE):
    """The same vector, spread over the threads in another way."""

    source: Value = operand(_VECTOR)
    input_layout: Distribution = prop(DISTRIBUTION)
    target_layout: Distribution = prop(DISTRIBUTION)
    out: Result = result(like="source")
    syntax = "$source prop-dict attr-dict `:` type($source)"

    def verify(self) -> None:
        if self.input_layout.is_for_workgroup != self.target_layout.is_for_workgroup:
            raise self.error("expected input layout and target layout be WgLayout or SgLayout at the same time.")
        for noun, layout in ("input", self.input_layout), ("target", self.target_layout):
            if not layout.distributes(accessed_shape(self.source.type)):
                raise self.error(f"invalid {noun} layout, data cannot be evenly distributed.")


class CreateMemoryDescriptor(PropertyDict, name="xegpu.create_mem_desc", traits=PURE):
    """Describes a buffer in shared memory as a matrix."""

    source: Value = operand(_static_shared(1) | _static_shared(2))
    out: Result = result(MEMORY_DESCRIPTOR)
    syntax = "$source prop-dict attr-dict `` `:` type($source) `->` type($out)"

    def verify(self) -> None:
        source, matrix = self.source.type, self.out.type
        assert isinstance(source, MemRefType) and isinstance(matrix, MemoryDescriptor)
        if source.size * (bit_width(source.element) or 0) != matrix.size * (bit_width(matrix.element) or 0):
            raise self.error("failed to verify that all of {source, mem_desc} have same size in bits")


class _MatrixAccess(PropertyDict):
    matrix: Value = operand(MEMORY_DESCRIPTOR)
    offsets: Sequence[Value] = operands(index)
    const_offsets: tuple[int, ...] = prop(I64_ARRAY)
    subgroup_block_io: bool = prop(FLAG)
    layout: Distribution | None = prop(DISTRIBUTION, optional=True)

    def verify_access(self, name: str, moved: Value) -> None:
        verify_same_element(self, f"mem_desc, {name}", self.matrix, moved)
        verify_index_list(self, "offset", len(self.const_offsets), self.offsets, self.const_offsets)
        matrix, data = self.matrix.type, moved.type
        assert isinstance(matrix, MemoryDescriptor)
        if not isinstance(data, VectorType):
            if self.subgroup_block_io:
                raise self.plain_error("subgroup_block_io are only allowed when result is a VectorType.")
            return
        if matrix.rank != 2:
            raise self.plain_error("mem_desc must be 2D.")
        if self.subgroup_block_io and self.layout and (fault := _block_fault(matrix, self.layout)):
            raise self.plain_error(f"With subgroup_block_io, {fault}.")
        if data.rank == 2 and any(size > limit for size, limit in zip(data.shape, matrix.shape, strict=True)):
            raise self.plain_error("data shape must not exceed mem_desc shape.")
        if data.rank != 2 and self.subgroup_block_io and matrix.strides[0] == 1:
            raise self.plain_error("mem_desc should be row major when subgroup_block_io is set.")


def _block_fault(matrix: MemoryDescriptor, layout: Distribution) -> str | None:
    data = layout.sizes("lane_data")
    if any(size != 1 for size in data[:-1]):
        return "accessed data must be contiguous and coalesced"
    lanes = layout.sizes("lane_layout") if data else ()
    for count, block, stride in zip(lanes, matrix.block_shape, matrix.strides, strict=False):
        if count != block:
            return "the block shape must match the lane layout"
        if count != 1 and stride != 1:
            return "the distributed dimensions must be contiguous"
    return None


_PLACE = f"$matrix `` {INDEX_LIST}($offsets, $const_offsets) prop-dict attr-dict `` `:` type(operands)"


class LoadMatrix(_MatrixAccess, name="xegpu.load_matrix"):
    """Reads a part of a matrix in shared memory."""

    out: Result = result(VALUES | SCALAR)
    syntax = f"{_PLACE} `->` type(results)"
    global_effects = READ

    def verify(self) -> None:
        self.verify_access("res", self.out)


class StoreMatrix(_MatrixAccess, Storing, name="xegpu.store_matrix"):
    """Writes a part of a matrix in shared memory."""

    syntax = f"$value `,` {_PLACE}"
    global_effects = WRITE

    def verify(self) -> None:
        self.verify_access("data", self.value)
