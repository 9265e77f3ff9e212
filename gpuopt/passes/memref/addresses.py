"""Patterns that give each access a view that starts at its element, so that the address can be computed apart."""

from __future__ import annotations

from gpuopt.dialects import memref, nvgpu, vector
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.memref.shapes import is_strided
from gpuopt.interfaces.views import Index, with_constants
from gpuopt.ir import DYNAMIC, AffineSymbol, MemRefType, Op, Rewriter, Rules, Value

address_patterns = Rules()


def _sizes_from(rw: Rewriter, buffer: Value, starts: list[Value]) -> list[Index]:
    assert isinstance(buffer.type, MemRefType)
    sizes = zip(buffer.type.shape, rw.insert(memref.ExtractStridedMetadata.of(buffer)).sizes, starts, strict=True)
    left = AffineSymbol(0) - AffineSymbol(1)
    return [apply(rw, left, symbols=[size if static == DYNAMIC else static, start]) for static, size, start in sizes]


@address_patterns.on(memref.Load, memref.Store, nvgpu.LdMatrix, vector.Transfer)
def access_at_origin(op: Op, rw: Rewriter) -> bool:
    span = op.field_span("indices")
    buffer, starts = op.operands[span.start - 1], list(op.operands[span.start : span.stop])
    if not is_strided(buffer.type) or all([start.const == 0 for start in starts]):
        return False
    mask = op.masked_by if isinstance(op, vector.Transfer) else None
    rw.move_before(mask or op)
    ones = [1] * len(starts)
    sizes = ones if isinstance(op, (memref.Load, memref.Store)) else _sizes_from(rw, buffer, starts)
    offsets = with_constants(starts)
    op.set_operand(span.start - 1, rw(memref.SubView.of(buffer, offsets, sizes, ones)))
    zero = as_value(rw, 0)
    for number in span:
        op.set_operand(number, zero)
    rw.changed(op)
    return True
