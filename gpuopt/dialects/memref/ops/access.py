"""The ops that read and write the elements of a buffer."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.memref.ops.allocation import ranked
from gpuopt.interfaces.memory import ALIGNMENT, MemoryAccess
from gpuopt.ir import READ, WRITE, Op, Result, Value, element_of, index, operand, operands, prop, result
from gpuopt.ir.builtin.types import shapes_compatible
from gpuopt.ir.constraints import ANY_MEMREF, MEMREF
from gpuopt.ir.properties import BOOL


class Load(MemoryAccess, name="memref.load"):
    """Reads one element."""

    memref: Value = operand(MEMREF, effects=READ)
    indices: Sequence[Value] = operands(index)
    out: Result = result(like="memref", via=element_of, says="result type matches element type of 'memref'")
    nontemporal: bool = prop(BOOL, optional=True, default=False)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    syntax = "$memref `[` $indices `]` attr-dict `:` type($memref)"

    def verify(self) -> None:
        given, rank = len(self.indices), ranked(self.memref).rank
        if given != rank:
            raise self.error(f"incorrect number of indices for load, expected {rank} but got {given}")


class Store(MemoryAccess, name="memref.store"):
    """Writes one element."""

    value: Value = operand(like="memref", via=element_of, says="type of 'value' matches element type of 'memref'")
    memref: Value = operand(MEMREF, effects=WRITE)
    indices: Sequence[Value] = operands(index)
    nontemporal: bool = prop(BOOL, optional=True, default=False)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    syntax = "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)"
    is_store = True

    def verify(self) -> None:
        if len(self.indices) != ranked(self.memref).rank:
            raise self.error("store index operand count not equal to memref rank")


class Copy(Op, name="memref.copy"):
    """Copies its first memref to its second, which has the same shape."""

    source: Value = operand(ANY_MEMREF, effects=READ)
    target: Value = operand(ANY_MEMREF, effects=WRITE)
    syntax = "$source `,` $target attr-dict `:` type($source) `to` type($target)"

    def verify(self) -> None:
        source, target = self.operand_types
        if element_of(source) is not element_of(target):
            raise self.error("requires the same element type for all operands")
        if not shapes_compatible(source, target):
            raise self.error("requires the same shape for all operands")
