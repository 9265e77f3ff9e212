"""What a warp does for Ampere's tensor cores: asynchronous copies, loads of tiles, and products."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from gpuopt.dialects.gpu.attributes.enums import is_workgroup_space
from gpuopt.dialects.memref import ranked
from gpuopt.dialects.nvgpu.attributes import ROUNDING
from gpuopt.dialects.nvgpu.types import ASYNC_TOKEN
from gpuopt.dialects.vector.kinds import RANKED_VECTOR, as_vector, require
from gpuopt.interfaces.speculation import Convergent
from gpuopt.ir import (
    PURE,
    READ,
    SAME_TYPE,
    WRITE,
    IntegerType,
    Op,
    Result,
    Value,
    VectorType,
    bf16,
    element_of,
    f16,
    f32,
    f64,
    i8,
    i16,
    index,
    operand,
    operands,
    optional_operand,
    prop,
    result,
)
from gpuopt.ir.builtin.types import bit_width
from gpuopt.ir.constraints import MEMREF, container_of, vector_of_length
from gpuopt.ir.properties import BOOL, FLAG, I32, I64_LIST, INDEX

WARP_SIZE = 32
_MUST_BE_SHARED = "must have a memory space attribute of IntegerAttr(3) or gpu::AddressSpaceAttr(Workgroup)"


class DeviceAsyncCopy(Op, name="nvgpu.device_async_copy"):
    """Starts to copy neighbouring elements to shared memory. Those past `src_elements` become zero."""

    dst: Value = operand(MEMREF, effects=WRITE)
    dst_indices: Sequence[Value] = operands(index)
    src: Value = operand(MEMREF, effects=READ)
    src_indices: Sequence[Value] = operands(index)
    dst_elements: int = prop(INDEX, "dstElements")
    src_elements: Value | None = optional_operand(index)
    bypass_l1: bool = prop(FLAG, "bypassL1")
    token: Result = result(ASYNC_TOKEN)
    syntax = """$src `[` $src_indices `]` `,` $dst `[` $dst_indices `]` `,` $dst_elements (`,` $src_elements^)?
        attr-dict `:` type($src) `to` type($dst)"""

    def verify(self) -> None:
        source, target = ranked(self.src), ranked(self.dst)
        for noun, type in ("source", source), ("destination", target):
            if type.strides_and_offset is None or type.strides_and_offset[0][-1:] not in ((), (1,)):
                raise self.plain_error(f"{noun} memref most minor dim must have unit stride")
        if not is_workgroup_space(target.space):
            raise self.plain_error(f"destination memref {_MUST_BE_SHARED}")
        if source.element is not target.element:
            raise self.plain_error("source and destination must have the same element type")
        for noun, type, indices in ("source", source, self.src_indices), ("destination", target, self.dst_indices):
            if type.rank != len(indices):
                raise self.error(f"expected {type.rank} {noun} indices, got {len(indices)}")
        count, width = self.dst_elements, bit_width(target.element)
        if not width:
            raise self.error(f"copies only integers and floats, not '{target.element}'")
        if count * width // 8 not in (4, 8, 16):
            allowed = ", ".join([str(bits // width) for bits in (32, 64, 128) if bits >= width])
            raise self.plain_error(
                f"Requested copy elements is {count} with width {width}. But copy elements could be one of {allowed}."
            )
        if self.bypass_l1 and count * width // 8 != 16:
            raise self.error(
                f"bypassL1 does not satify alignment for '{target}' with destination element {count}. "
                f"Unset bypassL1, or set destination element to {128 // width}"
            )


class DeviceAsyncCreateGroup(Op, name="nvgpu.device_async_create_group"):
    """Makes a group of all the copies that the thread has started since its last group."""

    tokens: Sequence[Value] = operands(ASYNC_TOKEN)
    token: Result = result(ASYNC_TOKEN)
    syntax = "$tokens attr-dict"


class DeviceAsyncWait(Op, name="nvgpu.device_async_wait"):
    """Waits for all of the thread's groups of copies but the newest `num_groups`."""

    token: Value = operand(ASYNC_TOKEN)
    num_groups: int | None = prop(I32, "numGroups", optional=True)
    syntax = "$token attr-dict"


class LdMatrix(Op, name="nvgpu.ldmatrix"):
    """Loads tiles of 8 rows of 16 bytes. Each lane names a row, and gets a word of each tile."""

    src_memref: Value = operand(MEMREF, effects=READ)
    indices: Sequence[Value] = operands(index)
    transpose: bool = prop(BOOL)
    num_tiles: int = prop(I32, "numTiles")
    out: Result = result(RANKED_VECTOR)
    syntax = "$src_memref `[` $indices `]` attr-dict `:` type($src_memref) `->` type($out)"
    global_effects = READ

    def verify(self) -> None:
        source, vector = ranked(self.src_memref), as_vector(self.out.type)
        require(self, source.element is vector.element, "srcMemref and res have same element type")
        width = bit_width(vector.element)
        if not is_workgroup_space(source.space):
            raise self.plain_error(f"expected nvgpu.ldmatrix srcMemref {_MUST_BE_SHARED}")
        if not width or width > 32:
            raise self.plain_error("nvgpu.ldmatrix works for 32b or lower")
        if self.transpose and width != 16:
            raise self.plain_error("nvgpu.ldmatrix transpose works only at 16b granularity")
        if vector.rank != 2:
            raise self.plain_error("results must be 2 dimensional vector")
        if vector.shape[1] != 32 // width:
            raise self.plain_error(f"expected vector register shape[1] = {32 // width}")
        if vector.shape[0] != self.num_tiles:
            raise self.plain_error("expected vector register shape[0] and numTiles to match")


class Product(Convergent, traits=PURE):
    """`C + A * B`, of which each lane holds a part. A row of a vector is one register."""

    matrix_a: Value = operand(RANKED_VECTOR)
    matrix_b: Value = operand(RANKED_VECTOR)
    matrix_c: Value = operand(RANKED_VECTOR)
    mma_shape: Sequence[int] = prop(I64_LIST, "mmaShape")
    out: Result = result(RANKED_VECTOR, like="matrix_c", checked=False)
    tf32_enabled: bool = prop(FLAG, "tf32Enabled")
    sparsity: ClassVar[int] = 1  # one in so many elements of A is stored

    def verify(self) -> None:
        vectors = dict(zip("ABC", map(as_vector, self.operand_types), strict=False))
        element = vectors["A"].element
        require(self, element is element_of(self.matrix_b.type), "matrixA and matrixB have same element type")
        if self.sparsity > 1 and element is f64:
            raise self.plain_error("f64 is not supported for sparse mode")
        if element not in (f64, f32, bf16, f16, i8, IntegerType(4)):
            raise self.plain_error(f"expected input data type (i4,i8,f16,bf16,tf32,f64) supported by {self.name}")
        for letter, vector in vectors.items():
            if vector.rank != 2:
                raise self.plain_error(f"matrix{letter} must be 2 dimensional vector")
        if len(self.mma_shape) != 3:
            raise self.error("expected mmaShape to have 3 elements")
        m, n, k = self.mma_shape
        for letter, count in zip("ABC", (m * k // self.sparsity, k * n, m * n), strict=True):
            if vectors[letter].size * WARP_SIZE != count:
                raise self.error(f"expected {m * k if letter == 'A' else count} warp-wide matrix {letter} elements")
        if self.tf32_enabled and element is not f32:
            raise self.error("expected tf32 tensor cores only for F32 operands")
        self._verify_registers(vectors, max(32 // (bit_width(element) or 1), 1))

    def _verify_registers(self, vectors: dict[str, VectorType], per_register: int) -> None:
        """A register holds a lane's part of a tile of 8 rows, each of which four lanes share."""
        m, n, k = self.mma_shape
        rows, columns, depth = m // 8, n // 8, k // (4 * per_register)
        wanted = {"A": (rows * depth, per_register), "B": (depth * columns, per_register), "C": (rows * columns, 2)}
        for letter, (registers, size) in wanted.items():
            stored = registers // self.sparsity if letter == "A" else registers
            if vectors[letter].shape != (stored, size):
                raise self.error(f"expected matrix {letter} to be shaped ({registers} x {size})")


_PRODUCT_TYPES = "`(` type($matrix_a) `,` type($matrix_b) `,` type($matrix_c) `)` `->` type($out)"


class MmaSync(Product, name="nvgpu.mma.sync"):
    """The product of dense matrices."""

    syntax = f"`(` $matrix_a `,` $matrix_b `,` $matrix_c `)` attr-dict `:` {_PRODUCT_TYPES}"


_METADATA = vector_of_length(i16, 2, fixed=True)


class MmaSparseSync(Product, name="nvgpu.mma.sp.sync"):
    """The product of an A that is half zeros. `metadata` says where the other elements belong."""

    metadata: Value = operand(_METADATA)
    sparsity_selector: int = prop(I32, "sparsitySelector", default=0)
    syntax = (
        f"`(` $matrix_a `,` $matrix_b `,` $matrix_c `)` `metadata` `(` $metadata `)` attr-dict `:` {_PRODUCT_TYPES}"
    )
    sparsity = 2

    def verify(self) -> None:
        if self.sparsity_selector not in (0, 1):
            raise self.error("sparsity selector should be 0 or 1")
        super().verify()


class Rcp(Op, name="nvgpu.rcp", traits=PURE | SAME_TYPE):
    """An approximate reciprocal."""

    source: Value = operand(container_of(VectorType, "vector", f32))
    rounding: str = prop(ROUNDING, default="approx")
    ftz: bool = prop(FLAG)
    out: Result = result(like="source")
    syntax = "$source `{` `rounding` `=` $rounding (`,` `ftz` $ftz^)? `}` attr-dict `:` type($out)"

    def verify(self) -> None:
        if self.rounding != "approx" or not self.ftz:
            raise self.error(f"has a limitation. {self.get_attr('rounding')} or non-ftz is not supported yet.")
