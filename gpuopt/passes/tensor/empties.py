"""Rules that make a `tensor.empty` of what only slices, reshapes or joins such tensors."""

from __future__ import annotations

from gpuopt.dialects import tensor
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.interfaces.shapes import result_sizes
from gpuopt.ir import Op, Rewriter, Rules, Value


def _empty_instead(op: Op, rw: Rewriter) -> Value | None:
    type, sizes = ranked(op.result), result_sizes(rw, op.result)
    encoding = type.encoding if isinstance(op, tensor.ExtractSlice) else None  # mlir-opt casts to it
    return None if sizes is None else cast_to(rw, rw(tensor.Empty.of(sizes, type.element, encoding)), type)


def fold_tensor_empty(*, fold_single_use_only: bool = False) -> Rules:
    patterns = Rules()

    @patterns.on(tensor.ExtractSlice, tensor.ExpandShape, tensor.CollapseShape)
    def view_of_empty(op: Op, rw: Rewriter) -> Value | None:
        source = op.operands[0]
        if not isinstance(source.op, tensor.Empty) or (fold_single_use_only and source.use_count != 1):
            return None
        return _empty_instead(op, rw)

    @patterns.on(tensor.Concat)
    def concat_of_empties(op: tensor.Concat, rw: Rewriter) -> Value | None:
        return _empty_instead(op, rw) if all(isinstance(each.op, tensor.Empty) for each in op.inputs) else None

    return patterns
