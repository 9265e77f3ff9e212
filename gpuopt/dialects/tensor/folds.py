"""The tensor dialect's folds."""

from __future__ import annotations

from gpuopt.dialects import tensor
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, Attribute, Folds, IntegerAttr, Op, TensorType, Type, Value, index
from gpuopt.ir.folding import materialize_constant

folds = Folds()


def materialize(value: Attribute, type: Type) -> Op | None:
    return materialize_constant("arith", value, type)


@folds.on(tensor.Dim)
def dim(op: tensor.Dim) -> Attribute | Value | Op | None:
    type, position, maker = op.source.type, op.index.const, op.source.op
    if not isinstance(type, TensorType) or position is None or not 0 <= position < type.rank:
        return None
    size: Index = type.shape[position]
    if size == DYNAMIC:
        if isinstance(maker, tensor.Generate) or (isinstance(maker, tensor.ExtractSlice) and not maker.dropped_dims):
            size = maker.mixed_sizes[position]
        elif isinstance(maker, tensor.Cast) and isinstance(maker.source.type, TensorType):
            op.source = maker.source
            return op
        else:
            return None
    return size if isinstance(size, Value) else IntegerAttr(size, index)
