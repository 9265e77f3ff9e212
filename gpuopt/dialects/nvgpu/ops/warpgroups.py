"""Hopper's products, which four warps compute together from factors in shared memory."""

from __future__ import annotations

from gpuopt.dialects.memref import ranked
from gpuopt.dialects.nvgpu.ops.transfers import MAP_TYPE, verify_tensor_map
from gpuopt.dialects.nvgpu.types import (
    ACCUMULATOR,
    MATRIX_DESCRIPTOR,
    TENSOR_MAP,
    AccumulatorType,
    MatrixDescriptorType,
)
from gpuopt.ir import (
    READ,
    WRITE,
    FloatType,
    IntegerType,
    Op,
    Result,
    ShapedType,
    Type,
    Value,
    bf16,
    f16,
    f32,
    i32,
    operand,
    prop,
    result,
)
from gpuopt.ir.constraints import MEMREF
from gpuopt.ir.declare.attributes import without_name
from gpuopt.ir.properties import FLAG, I64

ROWS_AT_ONCE = 64
_DESCRIPTOR, _SUMS = without_name(MatrixDescriptorType), without_name(AccumulatorType)
_EIGHT_BIT_FLOATS = FloatType("f8E5M2"), FloatType("f8E4M3FN")


def matrix_of(value: Value) -> ShapedType:
    """The matrix that a descriptor or an accumulator stands for."""
    type = value.type
    assert isinstance(type, (MatrixDescriptorType, AccumulatorType))
    return type.tensor if isinstance(type, MatrixDescriptorType) else type.fragmented


def _can_multiply(sums: Type, a: Type, b: Type) -> bool:
    if a in _EIGHT_BIT_FLOATS and b in _EIGHT_BIT_FLOATS:
        return sums in (f16, f32)
    by_factor = {
        f16: (f16, f32),
        bf16: (f32,),
        FloatType("tf32"): (f32,),
        IntegerType(16): (i32,),
        IntegerType(1): (i32,),
    }
    return a is b and sums in by_factor.get(a, ())


def _is_allowed_width(columns: int, element: Type) -> bool:
    if isinstance(element, IntegerType):
        return element.width in (1, 8) and (columns in (8, 24) or columns in range(16, 257, 16))
    return element in (f16, bf16, f32, FloatType("tf32"), *_EIGHT_BIT_FLOATS) and columns in range(8, 257, 8)


class WarpgroupGenerateDescriptor(Op, name="nvgpu.warpgroup.generate.descriptor"):
    """Describes a factor that `tensor_map` has laid out in shared memory."""

    tensor: Value = operand(MEMREF, effects=READ)
    tensor_map: Value = operand(TENSOR_MAP)
    out: Result = result(MATRIX_DESCRIPTOR)
    syntax = f"$tensor `,` $tensor_map attr-dict `:` type($tensor) `,` {MAP_TYPE} `->` {_DESCRIPTOR}(type($out))"

    def verify(self) -> None:
        if verify_tensor_map(self, self.tensor_map).swizzle != "swizzle_128b":
            raise self.plain_error("supports only swizzle_128b is supported for the time being")


class WarpgroupMma(Op, name="nvgpu.warpgroup.mma"):
    """`C + A * B`, of factors in shared memory and an accumulator in the registers of four warps."""

    descriptor_a: Value = operand(MATRIX_DESCRIPTOR)
    descriptor_b: Value = operand(MATRIX_DESCRIPTOR)
    matrix_c: Value = operand(ACCUMULATOR)
    out: Result = result(ACCUMULATOR)
    wait_group: int = prop(I64, "waitGroup", optional=True, default=1)
    transpose_a: bool = prop(FLAG, "transposeA")
    transpose_b: bool = prop(FLAG, "transposeB")
    syntax = f"""$descriptor_a `,` $descriptor_b `,` $matrix_c attr-dict `:` {_DESCRIPTOR}(type($descriptor_a)) `,`
        {_DESCRIPTOR}(type($descriptor_b)) `,` {_SUMS}(type($matrix_c)) `->` {_SUMS}(type($out))"""

    def verify(self) -> None:
        if self.transpose_a and not self.transpose_b:
            raise self.error("supports non-transpose A (Row Major) and transpose B (Column Major) for the time being ")
        a, b, c = map(matrix_of, self.operands)
        if c is not matrix_of(self.out):
            raise self.error("type of matrix C and matrix D must be the same")
        if {a.rank, b.rank, c.rank} != {2}:
            raise self.error("has matrices A, B, C and D, they must be 2 dimensional")
        if a.shape[1] != b.shape[0]:
            raise self.error(f"2nd dim matrix-A ({a.shape[1]})!= 1st dim matrix-B ({b.shape[0]} )")
        if a.shape[0] != c.shape[0]:
            raise self.error(f"1st dim matrix-A ( {a.shape[0]} )!= 1st dim matrix-C ( {c.shape[0]} )")
        if b.shape[1] != c.shape[1]:
            raise self.error(f"2nd dim matrix-B ( {b.shape[1]} ) != 2nd dim matrix-C ( {c.shape[1]} )")
        product = f"'{c.element}' += '{a.element}' * '{b.element}'"
        if not _can_multiply(c.element, a.element, b.element):
            raise self.error(f"{product}, it is not supported.")
        if not _is_allowed_width(b.shape[1], a.element):
            raise self.error(f"has input type '{b}' n is set to {b.shape[1]}, it is not supported")
        if c.element is not f32 and a.element not in (f16, bf16):
            raise self.error(f"hit a limitation: {product}, it is not supported yet")


class WarpgroupMmaInitAccumulator(Op, name="nvgpu.warpgroup.mma.init.accumulator"):
    """A matrix of zeros."""

    out: Result = result(ACCUMULATOR)
    syntax = f"attr-dict `->` {_SUMS}(type($out))"

    def verify(self) -> None:
        sums = matrix_of(self.out)
        if sums.rank != 2 or sums.shape[0] % ROWS_AT_ONCE or not _is_allowed_width(sums.shape[1], sums.element):
            raise self.error(
                f"has type '{sums}'. It does not fit into warp-group level (wgmma) matrix multiplication instruction "
                "(or not supported yet)"
            )


class WarpgroupMmaStore(Op, name="nvgpu.warpgroup.mma.store"):
    """Stores an accumulator."""

    matrix_d: Value = operand(ACCUMULATOR)
    dst_memref: Value = operand(MEMREF, effects=WRITE)
    syntax = f"$matrix_d `,` $dst_memref attr-dict `:` {_SUMS}(type($matrix_d)) `to` type($dst_memref)"

    def verify(self) -> None:
        sums, target = matrix_of(self.matrix_d), ranked(self.dst_memref)
        if sums.element is not f32:
            raise self.error("hit a limitation: only f32 results for the time being")
        if sums.rank != 2 or target.rank != 2:
            raise self.error("stores only a matrix, in a memref of rank 2")
        if sums.shape != target.shape:
            rows, columns = target.shape
            raise self.error(
                f"results ['{sums}'][{sums.shape[1]}] values. However, destination memref[{rows}][{columns}]  "
                "does not have same size as results"
            )
