"""What FIR's ops fold to."""

from __future__ import annotations

from gpuopt.dialects.fir.ops.boxes import BoxAddr, BoxCharLen, Embox, EmboxChar
from gpuopt.dialects.fir.ops.values import Convert
from gpuopt.dialects.fir.types.simple import LogicalType
from gpuopt.ir import IntegerType, Value, i1
from gpuopt.ir.rules import Folds

folds = Folds()


@folds.on(Convert)
def _no_change(op: Convert) -> Value | None:
    """Also to a logical and back, or from one and back."""
    type, inner = op.out.type, op.value.op
    if op.value.type is type:
        return op.value
    if not isinstance(inner, Convert) or inner.value.type is not type:
        return None
    if isinstance(type, LogicalType) and isinstance(op.value.type, IntegerType):
        return inner.value
    return inner.value if type is i1 and isinstance(op.value.type, LogicalType) else None


@folds.on(BoxAddr)
def _boxed_address(op: BoxAddr) -> Value | None:
    box = op.val.op
    if isinstance(box, EmboxChar) or (isinstance(box, Embox) and not box.slice):
        return box.memref if box.memref.type is op.out.type else None
    return None


@folds.on(BoxCharLen)
def _boxed_length(op: BoxCharLen) -> Value | None:
    box = op.val.op
    return box.length if isinstance(box, EmboxChar) and box.length.type is op.out.type else None
