"""The shape dialect's canonicalization patterns."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import shape, tensor
from gpuopt.dialects.shape.folds import materialize
from gpuopt.dialects.shape.ops.arithmetic import extents_attr
from gpuopt.interfaces.flow import inline_body
from gpuopt.ir import IntegerAttr, Op, Rewriter, Rules, ShapedType, TensorType, Value, index

patterns = Rules()


@patterns.on(shape.Broadcast, shape.IsBroadcastable, shape.CstrBroadcastable, shape.AssumingAll)
def repeated_operands(op: Op, rw: Rewriter) -> Op | None:
    distinct = list(dict.fromkeys(op.operands))
    if isinstance(op, shape.CstrBroadcastable) and len(distinct) == 1:
        return shape.ConstWitness(True)
    return op.create(distinct, op.result_types, op.attrs) if len(distinct) < len(op.operands) else None


@patterns.on(shape.CstrEq)
def equal_to_itself(op: shape.CstrEq, rw: Rewriter) -> Op | None:
    return shape.ConstWitness(True) if len(set(op.shapes)) == 1 else None


@patterns.on(shape.AssumingAll)
def one_check(op: shape.AssumingAll, rw: Rewriter) -> Value | None:
    return op.inputs[0] if len(op.inputs) == 1 else None


@patterns.on(shape.Assuming)
def passed_check(op: shape.Assuming, rw: Rewriter) -> Sequence[Value] | None:
    if not op.witness.const:
        return None
    return inline_body(rw, op.region, op)


@patterns.on(shape.IndexToSize, shape.SizeToIndex)
def there_and_back(op: Op, rw: Rewriter) -> Value | None:
    inner = op.operands[0].op
    if isinstance(inner, (shape.IndexToSize, shape.SizeToIndex)) and inner.arg.type is op.result.type:
        return inner.arg
    return None


@patterns.on(shape.ShapeOf)
def static_shape(op: shape.ShapeOf, rw: Rewriter) -> Op | None:
    type = op.arg.type
    if not isinstance(type, ShapedType) or not type.is_static:
        return None
    attr = extents_attr(type.shape)
    if not isinstance(op.out.type, TensorType) or op.out.type is attr.type:
        return shape.ConstShape(attr, op.out.type)
    return tensor.Cast(rw(shape.ConstShape(attr, attr.type)), op.out.type)


@patterns.on(shape.Rank)
def static_rank(op: shape.Rank, rw: Rewriter) -> Op | None:
    inner = op.shape.op
    if not isinstance(inner, shape.ShapeOf) or not isinstance(inner.arg.type, TensorType):
        return None
    return materialize(IntegerAttr(inner.arg.type.rank, index), op.out.type)
