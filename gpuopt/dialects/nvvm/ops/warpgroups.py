"""Hopper's asynchronous products, which four warps compute together."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.nvvm.attributes.matrices import (
    INT_OVERFLOW,
    MMA_LAYOUT,
    MMA_SHAPE,
    WGMMA_SCALE_IN,
    WGMMA_SCALE_OUT,
    WGMMA_TYPE,
    MMAShapeAttr,
)
from gpuopt.dialects.nvvm.attributes.targets import needs_exactly_sm
from gpuopt.dialects.nvvm.inline import OnlyPtx
from gpuopt.ir import Op, Result, Value, i64, operand, prop, result
from gpuopt.ir.properties import I64

_FLOAT_SUMS, _BYTES, _SMALL_FLOATS = ("f32", "f16"), ("s8", "u8"), ("e4m3", "e5m2")
# By the type of A: the depth of a product, the types of B, and those of the sums.
_PRODUCTS = {
    "f16": (16, ("f16",), _FLOAT_SUMS),
    "bf16": (16, ("bf16",), _FLOAT_SUMS),
    "tf32": (8, ("tf32",), ("f32",)),
    "b1": (256, ("b1",), ("s32",)),
    **dict.fromkeys(_BYTES, (32, _BYTES, ("s32",))),
    **dict.fromkeys(_SMALL_FLOATS, (32, _SMALL_FLOATS, _FLOAT_SUMS)),
}


class _OnHopper(Op):
    syntax = "attr-dict"
    verify_context = needs_exactly_sm(90)


class WgmmaFence(_OnHopper, name="nvvm.wgmma.fence.aligned"):
    """Orders the accesses to registers before the products that follow."""


class WgmmaCommitGroup(_OnHopper, name="nvvm.wgmma.commit.group.sync.aligned"):
    """Makes a group of the products that have been started since the last group."""


class WgmmaWaitGroup(_OnHopper, name="nvvm.wgmma.wait.group.sync.aligned"):
    """Waits for all groups but the newest."""

    group: int = prop(I64)
    syntax = "attr-dict $group"


class WgmmaMmaAsync(OnlyPtx, name="nvvm.wgmma.mma_async"):
    """Starts to add the product of two matrices in shared memory to `sums`."""

    sums: Value = operand(llvm.STRUCT)
    descriptor_a: Value = operand(i64)
    descriptor_b: Value = operand(i64)
    shape: MMAShapeAttr = prop(MMA_SHAPE)
    type_a: str = prop(WGMMA_TYPE, "typeA")
    type_b: str = prop(WGMMA_TYPE, "typeB")
    type_d: str = prop(WGMMA_TYPE, "typeD")
    scale_d: str = prop(WGMMA_SCALE_OUT, "scaleD")
    scale_a: str = prop(WGMMA_SCALE_IN, "scaleA")
    scale_b: str = prop(WGMMA_SCALE_IN, "scaleB")
    layout_a: str = prop(MMA_LAYOUT, "layoutA")
    layout_b: str = prop(MMA_LAYOUT, "layoutB")
    satfinite: str | None = prop(INT_OVERFLOW, optional=True)
    out: Result = result(llvm.STRUCT, like="sums", says="input struct and result struct must be the same type")
    syntax = """$descriptor_a `,` $descriptor_b `,` $sums `,` $shape `,` `D` `[` $type_d `,` $scale_d
        (`,` $satfinite^)? `]` `,` `A` `[` $type_a `,` $scale_a `,` $layout_a `]`
        `,` `B` `[` $type_b `,` $scale_b `,` $layout_b `]`
        attr-dict `:` type($sums) `->` type($out)"""

    def verify(self) -> None:
        assert isinstance(self.out.type, llvm.StructType)
        registers = self.out.type.members
        if odd := [each for each in registers if each is not registers[0]]:
            raise self.error(f"all elements in struct must be same type but there is '{odd[0]}'")
        self._verify_elements()
        self._verify_shape()
        count = self.shape.n // (4 if self.type_d == "f16" else 2)
        if len(registers) != count:
            raise self.error(f"results {count}, however output struct has {len(registers)} elements")
        if self.type_d != "s32" and self.satfinite == "satfinite":
            current = f"however the current accumulator is {self.type_d}"
            raise self.error(f" `satfinite` can be only used with s32 accumulator, {current}")

    def _verify_elements(self) -> None:
        if self.type_d not in ("f32", "f16", "s32"):
            raise self.error(f"does not support the given output type {self.type_d}")
        if self.type_d == "s32" and "neg" in (self.scale_a, self.scale_b):
            raise self.error("has s32 output, scaleA and scaleB cannot be neg")
        _, partners, sums = _PRODUCTS.get(self.type_a, (0, (), ()))
        if self.type_b not in partners or self.type_d not in sums:
            raise self.error(f"{self.type_d} += {self.type_a} * {self.type_b}, it is not supported.")

    def _verify_shape(self) -> None:
        m, n, k = self.shape.sizes
        depth, _, _ = _PRODUCTS[self.type_a]
        if m != 64:
            raise self.error("shape 'm' must be 64")
        if k != depth:
            raise self.error(f"shape 'k' must be {depth} for input type {self.type_a}")
        step = 16 if self.type_d == "s32" and n > 32 else 8
        if n not in range(step, 257, step):
            raise self.error(f"has input type {self.type_a} n is set to {n}, it is not supported.")
        if self.type_a not in ("f16", "bf16") and (self.layout_a, self.layout_b) != ("row", "col"):
            raise self.error(
                f"given layouts layout_a = {self.layout_a} and layout_b = {self.layout_b} for input types "
                f"{self.type_a} and {self.type_b} requires transpose. However, this is only supported for: f16 and bf16"
            )
