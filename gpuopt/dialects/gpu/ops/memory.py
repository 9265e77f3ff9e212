"""What the host does to device memory."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.gpu.ops.tokens import ASYNC, AsyncOp
from gpuopt.dialects.gpu.types import TOKEN
from gpuopt.interfaces.memory import Allocation
from gpuopt.ir import (
    ALLOCATE,
    DYNAMIC,
    FREE,
    READ,
    WRITE,
    AffineMap,
    MemRefType,
    Op,
    OptionalResult,
    Result,
    StridedLayout,
    Value,
    element_of,
    i32,
    index,
    operand,
    operands,
    optional_result,
    prop,
    result,
)
from gpuopt.ir.builtin.types import shapes_compatible
from gpuopt.ir.constraints import MEMREF, UNRANKED_MEMREF
from gpuopt.ir.properties import FLAG


class Alloc(AsyncOp, Allocation, name="gpu.alloc"):
    """A new buffer in the device's memory; with `host_shared`, one that the host can reach too."""

    dynamic_sizes: Sequence[Value] = operands(index)
    symbol_operands: Sequence[Value] = operands(index)
    memref: Result = result(MEMREF, hint="memref", effects=ALLOCATE)
    async_token: OptionalResult = optional_result(TOKEN, hint="asyncToken")
    host_shared: bool = prop(FLAG, "hostShared")
    syntax = f"""
        {ASYNC} (` ` `host_shared` $host_shared^)? ` ` `(` $dynamic_sizes `)` (`` `[` $symbol_operands^ `]`)?
        attr-dict `:` type($memref)
    """

    def verify(self) -> None:
        type = self.memref.type
        assert isinstance(type, MemRefType)
        if len(self.dynamic_sizes) != (wanted := type.shape.count(DYNAMIC)):
            raise self.error(f"incorrect number of dynamic sizes, has {len(self.dynamic_sizes)}, expected {wanted}")
        layout, symbols = type.layout, 0
        if isinstance(layout, AffineMap):
            symbols = layout.num_symbols
        elif isinstance(layout, StridedLayout):
            symbols = (*layout.strides, layout.offset).count(DYNAMIC)
        if len(self.symbol_operands) != symbols:
            raise self.error("symbol operand count does not equal memref symbol count")


class Dealloc(AsyncOp, name="gpu.dealloc"):
    """Frees what `gpu.alloc` gave."""

    memref: Value = operand(MEMREF, effects=FREE)
    async_token: OptionalResult = optional_result(TOKEN)
    syntax = f"{ASYNC} $memref attr-dict `:` type($memref)"


class Memcpy(AsyncOp, name="gpu.memcpy"):
    """Copies its second memref to its first. Each may be on the host or on the device."""

    dst: Value = operand(MEMREF, effects=WRITE)
    src: Value = operand(MEMREF, effects=READ)
    async_token: OptionalResult = optional_result(TOKEN)
    syntax = f"{ASYNC} $dst `,` $src `:` type($dst) `,` type($src) attr-dict"

    def verify(self) -> None:
        if element_of(self.src.type) is not element_of(self.dst.type):
            raise self.error("arguments have incompatible element type")
        if not shapes_compatible(self.src.type, self.dst.type):
            raise self.error("arguments have incompatible shape")


class Memset(AsyncOp, name="gpu.memset"):
    """Sets every element of a memref to one value."""

    dst: Value = operand(MEMREF, effects=WRITE)
    value: Value = operand()
    async_token: OptionalResult = optional_result(TOKEN)
    syntax = f"{ASYNC} $dst `,` $value `:` type($dst) `,` type($value) attr-dict"

    def verify(self) -> None:
        if element_of(self.dst.type) is not element_of(self.value.type):
            raise self.error("failed to verify that all of {dst, value} have same element type")


class HostRegistration(Op):
    """Changes whether the device can reach a buffer of the host."""

    value: Value = operand(UNRANKED_MEMREF)
    syntax = "$value attr-dict `:` type($value)"


class HostRegister(HostRegistration, name="gpu.host_register"):
    """Lets the device reach a buffer of the host."""


class HostUnregister(HostRegistration, name="gpu.host_unregister"):
    """Undoes `gpu.host_register`."""


class SetDefaultDevice(Op, name="gpu.set_default_device"):
    """Picks the GPU that later ops use."""

    dev_index: Value = operand(i32)
    syntax = "attr-dict $dev_index"
    global_effects = WRITE
