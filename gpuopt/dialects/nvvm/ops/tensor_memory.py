"""Blackwell's tensor memory, and the products that are added up in it."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.attributes.matrices import BLOCK_SCALE_KIND
from gpuopt.dialects.nvvm.attributes.modifiers import BLOCKS_IN_GROUP, CTA_GROUP
from gpuopt.dialects.nvvm.attributes.targets import needs_exactly_sm
from gpuopt.dialects.nvvm.attributes.tensor_memory import (
    TC_ACCESS_SHAPE,
    TC_BLOCK_SCALE,
    TC_COLLECTOR,
    TC_COLLECTOR_BUFFER,
    TC_COPY_FORMAT,
    TC_COPY_SHAPE,
    TC_FENCE,
    TC_KIND,
    TC_MULTICAST,
    TC_WAIT,
)
from gpuopt.ir import Op, Result, Value, VectorType, i1, i8, i16, i32, i64, operand, optional_operand, prop, result
from gpuopt.ir.builtin.types import vector_size
from gpuopt.ir.constraints import one_of, vector_of_length
from gpuopt.ir.properties import FLAG

_TENSOR = llvm.pointer_in(6)
_ANYWHERE = llvm.POINTER | llvm.pointer_in(3)
_WORDS = one_of(i32, vector_of_length(i32, 2, 4, 8, 16, 32, 64, 128))


class _OnBlackwell(Op):
    verify_context = needs_exactly_sm(100, 101)


class Grouped(_OnBlackwell):
    """For one block, or for a pair of them."""

    group: str = prop(CTA_GROUP, default="cta_1")


class Alloc(Grouped, name="nvvm.tcgen05.alloc"):
    """Takes columns of tensor memory, and stores their address."""

    addr: Value = operand(_ANYWHERE)
    columns: Value = operand(i32)
    syntax = "$addr `,` $columns attr-dict `:` type(operands)"


class Dealloc(Grouped, name="nvvm.tcgen05.dealloc"):
    """Gives columns of tensor memory back."""

    addr: Value = operand(_TENSOR)
    columns: Value = operand(i32)
    syntax = Alloc.syntax


class RelinquishAllocPermit(Grouped, name="nvvm.tcgen05.relinquish_alloc_permit"):
    """Promises to take no more tensor memory."""

    syntax = "attr-dict"


class Commit(Grouped, name="nvvm.tcgen05.commit"):
    """Arrives at a barrier once the thread's asynchronous work on tensor memory is done."""

    addr: Value = operand(_ANYWHERE)
    multicast_mask: Value | None = optional_operand(i16)
    syntax = "$addr (`,` `multicast_mask` `=` $multicast_mask^)? attr-dict `:` type(operands)"


class Shift(Grouped, name="nvvm.tcgen05.shift"):
    """Moves the rows of a matrix down by one."""

    addr: Value = operand(_TENSOR)
    syntax = "$addr attr-dict `:` type(operands)"
    verify_context = needs_exactly_sm(100, 101, 103)


class Copy(Grouped, name="nvvm.tcgen05.cp"):
    """Starts a copy from shared memory to tensor memory."""

    addr: Value = operand(_TENSOR)
    descriptor: Value = operand(i64)
    shape: str = prop(TC_COPY_SHAPE)
    multicast: str = prop(TC_MULTICAST, default="none")
    source_format: str | None = prop(TC_COPY_FORMAT, "srcFormat", optional=True)
    syntax = "$addr `,` $descriptor attr-dict"

    def verify(self) -> None:
        allowed = {"shape_64x128b": ("warpx2_01_23", "warpx2_02_13"), "shape_32x128b": ("warpx4",)}.get(self.shape)
        if allowed is None and self.multicast != "none":
            raise self.plain_error("Invalid multicast type for tcgen05.cp Op")
        if allowed and self.multicast not in allowed:
            shape = self.shape.removeprefix("shape_")
            raise self.plain_error(f"Shape {shape} requires multicast {' or '.join(allowed)} for tcgen05.cp Op")


class Fence(_OnBlackwell, name="nvvm.tcgen05.fence"):
    """Orders the work on tensor memory before or after a barrier."""

    kind: str = prop(TC_FENCE)
    syntax = "$kind attr-dict"


class Wait(_OnBlackwell, name="nvvm.tcgen05.wait"):
    """Waits for the thread's loads from tensor memory, or for its stores."""

    kind: str = prop(TC_WAIT)
    syntax = "$kind attr-dict"


class Access(_OnBlackwell):
    addr: Value = operand(_TENSOR)
    shape: str = prop(TC_ACCESS_SHAPE)

    @property
    def words(self) -> int:
        moved = (self.results[0] if self.results else self.operands[1]).type
        return vector_size(moved)

    @property
    def repeats(self) -> int:
        """How many times the shape is moved."""
        return self.words // {"shape_16x128b": 2, "shape_16x256b": 4}.get(self.shape, 1)


class Load(Access, name="nvvm.tcgen05.ld"):
    """Starts to load registers from tensor memory."""

    offset: Value | None = optional_operand(i64)
    out: Result = result(_WORDS)
    pack: bool = prop(FLAG)
    syntax = "$addr (`,` $offset^)? (`pack` $pack^)? attr-dict `:` type($out)"

    def verify(self) -> None:
        _verify_access(self, "result type")


class Store(Access, name="nvvm.tcgen05.st"):
    """Starts to store registers in tensor memory."""

    val: Value = operand(_WORDS)
    offset: Value | None = optional_operand(i64)
    unpack: bool = prop(FLAG)
    syntax = "$addr `,` $val (`,` $offset^)? (`unpack` $unpack^)? attr-dict `:` type($val)"

    def verify(self) -> None:
        _verify_access(self, "input")


def _verify_access(op: Load | Store, noun: str) -> None:
    if op.shape == "shape_16x32bx2" and not op.offset:
        raise op.plain_error("shape 16x32bx2 requires offset argument")
    if op.shape != "shape_16x32bx2" and op.offset and isinstance(op, Load):
        raise op.plain_error("offset argument is only supported for shape 16x32bx2")
    if not op.repeats:
        name = op.name.removeprefix("nvvm.")
        raise op.plain_error(f"invalid {noun} length {op.words} for shape {op.shape} in {name} Op")


class SharedDescriptor(Op, name="nvvm.tcgen05.mma_smem_desc"):
    """Packs the description of a factor in shared memory into a number."""

    start: Value = operand(i32)
    leading_offset: Value = operand(i32)
    stride_offset: Value = operand(i32)
    base_offset: Value = operand(i8)
    leading_mode: Value = operand(i1)
    swizzle: Value = operand(i8)
    out: Result = result(i64)
    syntax = "`(` operands `)` attr-dict `:` `(` type(operands) `)` `->` type($out)"


class Product(Op):
    """Starts `D = A * B`, or `D += A * B`. A is in tensor memory, or in shared memory like B."""

    matrix_d: Value = operand(_TENSOR)
    matrix_a: Value = operand(_TENSOR | i64)
    matrix_b: Value = operand(i64)
    instruction: Value = operand(i32)
    adds: Value = operand(i1)
    collector: str = prop(TC_COLLECTOR, "collectorOp", default="discard")
    verify_context = needs_exactly_sm(100, 110)


class Sparse(Product):
    """A is half zeros."""

    metadata: Value = operand(_TENSOR)


def _syntax(is_sparse: bool, rest: str) -> str:
    metadata = "`,` $metadata" if is_sparse else ""
    return f"""$matrix_d `,` $matrix_a `,` $matrix_b `,` $instruction `,` $adds {metadata} {rest}
        attr-dict `:` `(` type(operands) `)`"""


class Plain(Op):
    scale: Value | None = optional_operand(i64)
    disabled_lanes: Value | None = optional_operand(vector_of_length(i32, 4, 8, fixed=True))
    kind: str = prop(TC_KIND)
    group: str = prop(CTA_GROUP, "ctaGroup")
    shifts_a: bool = prop(FLAG, "aShift")

    def verify(self) -> None:
        assert isinstance(self, Product)
        mask = self.disabled_lanes.type if self.disabled_lanes else None
        if isinstance(mask, VectorType) and mask.size != 4 * BLOCKS_IN_GROUP[self.group]:
            raise self.plain_error(f"Disable Output Lane of length {mask.size} is incompatible with CtaGroupAttr")
        if self.shifts_a and self.matrix_a.type is i64:
            raise self.plain_error("A-shift can be applied only when matrix A is in tensor memory")
        if self.shifts_a and self.collector in ("fill", "use"):
            raise self.plain_error("Cannot use collector buffer operation fill or use with ashift")


class BlockScaled(Op):
    """Each block of a factor has a scale."""

    scale_a: Value = operand(_TENSOR)
    scale_b: Value = operand(_TENSOR)
    kind: str = prop(BLOCK_SCALE_KIND)
    group: str = prop(CTA_GROUP, "ctaGroup")
    block_scale: str = prop(TC_BLOCK_SCALE, "blockScale", default="default")

    def verify(self) -> None:
        if self.kind == "mxf4nvf4" and self.block_scale == "default":
            raise self.plain_error("mxf4nvf4 requires block scale attribute")
        if self.kind != "mxf4nvf4" and self.block_scale == "block16":
            raise self.plain_error(f"{self.kind} kind does not support block16 attribute")


class WeightStationary(Op):
    """B stays in a buffer from one product to the next."""

    zero_columns: Value | None = optional_operand(i64)
    kind: str = prop(TC_KIND)
    buffer: str = prop(TC_COLLECTOR_BUFFER, "collectorBBuffer", default="b0")


_PLAIN = "(`scale` `=` $scale^)? (`mask` `=` $disabled_lanes^)?"
_SCALED, _STATIONARY = "`,` $scale_a `,` $scale_b", "(`,` $zero_columns^)?"


class Mma(Plain, Product, name="nvvm.tcgen05.mma"):
    """Multiplies two matrices into tensor memory, asynchronously."""

    syntax = _syntax(False, _PLAIN)


class SparseMma(Plain, Sparse, name="nvvm.tcgen05.mma.sp"):
    """A `tcgen05.mma` whose left factor is sparse."""

    syntax = _syntax(True, _PLAIN)


class ScaledMma(BlockScaled, Product, name="nvvm.tcgen05.mma.block_scale"):
    """A `tcgen05.mma` in which each block of the factors has a scale."""

    syntax = _syntax(False, _SCALED)


class SparseScaledMma(BlockScaled, Sparse, name="nvvm.tcgen05.mma.sp.block_scale"):
    """A `tcgen05.mma` with a sparse left factor, and a scale for each block."""

    syntax = _syntax(True, _SCALED)


class StationaryMma(WeightStationary, Product, name="nvvm.tcgen05.mma.ws"):
    """A `tcgen05.mma` that can keep its right factor for the next one."""

    syntax = _syntax(False, _STATIONARY)


class SparseStationaryMma(WeightStationary, Sparse, name="nvvm.tcgen05.mma.ws.sp"):
    """A `tcgen05.mma.ws` whose left factor is sparse."""

    syntax = _syntax(True, _STATIONARY)
