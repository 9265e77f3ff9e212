"""The amdgpu dialect's ops."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir import READ, WRITE, MemRefType, Op, Result, Value, i32, operand, operands, optional_operand, prop, result
from gpuopt.ir.constraints import MEMREF
from gpuopt.ir.properties import BOOL, I32

_PLACE = "$memref `[` $indices `]` (`sgprOffset` $sgpr_offset^)?"
_PLACE_TYPES = "type($memref) (`,` type($indices)^)?"


class _BufferAccess(Op):
    bounds_check: bool = prop(BOOL, "boundsCheck", default=True)
    index_offset: int | None = prop(I32, "indexOffset", optional=True)

    def verify_place(self, memref: Value, indices: Sequence[Value]) -> None:
        assert isinstance(memref.type, MemRefType)
        if memref.type.rank != len(indices):
            raise self.error(f"Expected {memref.type.rank} indices to memref")


class RawBufferLoad(_BufferAccess, name="amdgpu.raw_buffer_load"):
    memref: Value = operand(MEMREF, effects=READ)
    indices: Sequence[Value] = operands(i32)
    sgpr_offset: Value | None = optional_operand(i32)
    out: Result = result()
    syntax = f"attr-dict {_PLACE} `:` {_PLACE_TYPES} `->` type($out)"

    def verify(self) -> None:
        self.verify_place(self.memref, self.indices)


class RawBufferStore(_BufferAccess, name="amdgpu.raw_buffer_store"):
    value: Value = operand()
    memref: Value = operand(MEMREF, effects=WRITE)
    indices: Sequence[Value] = operands(i32)
    sgpr_offset: Value | None = optional_operand(i32)
    syntax = f"attr-dict $value `->` {_PLACE} `:` type($value) `->` {_PLACE_TYPES}"

    def verify(self) -> None:
        self.verify_place(self.memref, self.indices)
