"""The patterns that drop structured ops which change nothing."""

from __future__ import annotations

from gpuopt.dialects import linalg
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.ir import Rewriter, Rules, TensorType, Type, Value, element_of
from gpuopt.ir.builtin.types import shapes_compatible

patterns = Rules()


@patterns.on(linalg.Copy)
def copy_onto_itself(op: linalg.Copy, rw: Rewriter) -> list[Value] | None:
    return op.operands[: len(op.results)] if op.operands[0] is op.operands[1] else None


def _is_castable(source: Type, target: Type) -> bool:
    """Between encodings it takes a conversion."""
    if not isinstance(source, TensorType) or not isinstance(target, TensorType):
        return False
    is_sparse = any([getattr(each.encoding, "dialect", "") == "sparse_tensor" for each in (source, target)])
    same_layout = source.encoding is target.encoding or not is_sparse
    return same_layout and element_of(source) is element_of(target) and shapes_compatible(source, target)


@patterns.on(linalg.Generic, linalg.Broadcast)
def yield_of_operands(op: linalg.Structured, rw: Rewriter) -> list[Value] | None:
    body = op.body
    if body.first is not body.last or len(set(op.indexing_maps)) > 1:
        return None
    if not all([value.op is None and value.block is body for value in op.yielded]):
        return None
    if op.is_on_buffers:
        return [] if op.init_span() == range(1, 2) and op.operands[0] is op.operands[1] else None
    pairs = [(op.operands[value.index], result.type) for value, result in zip(op.yielded, op.results, strict=True)]
    if not op.is_on_tensors or not all([_is_castable(value.type, type) for value, type in pairs]):
        return None
    return [cast_to(rw, value, type) for value, type in pairs]
