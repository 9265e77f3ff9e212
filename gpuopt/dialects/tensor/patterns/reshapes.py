"""The canonical patterns of `expand_shape`, `collapse_shape` and `concat`."""

from __future__ import annotations

from gpuopt.dialects import tensor
from gpuopt.dialects.arith.regrouping import regrouping_patterns
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.casts import before_forgetting, knows_as_much
from gpuopt.dialects.tensor.ops.reshapes import joined_type, regrouped_shape
from gpuopt.interfaces.reshapes import Regrouping
from gpuopt.interfaces.views import statics_of, with_constants
from gpuopt.ir import DYNAMIC, Op, Rewriter, TensorType
from gpuopt.ir.builtin.types import shapes_compatible

patterns = regrouping_patterns(tensor.ExpandShape, tensor.CollapseShape, tensor.Cast)


@patterns.on(tensor.ExpandShape)
def expand_to_constant_sizes(op: tensor.ExpandShape, rw: Rewriter) -> Op | None:
    """Only in the groups whose static size a cast has hidden."""
    source, groups, type = before_forgetting(op.src), op.reassociation, ranked(op.out)
    if source is None:
        return None
    sizes = op.result_sizes
    for size, group in zip(ranked(source).shape, groups, strict=True):
        if size != DYNAMIC:
            sizes[group[0] : group[-1] + 1] = with_constants([sizes[dim] for dim in group], at_least=0)
    shape = statics_of(sizes)
    narrow = ranked(source).replace(shape=regrouped_shape(shape, groups))
    if shape == type.shape or not shapes_compatible(narrow, source.type):
        return None
    expanded = tensor.ExpandShape.of(rw(tensor.Cast(op.src, narrow)), groups, sizes, type.replace(shape=shape))
    return tensor.Cast(rw(expanded), type)


@patterns.on(tensor.ExpandShape, tensor.CollapseShape)
def make_in_final_shape(op: Regrouping, rw: Rewriter) -> Op | None:
    maker, type = op.src.op, ranked(op.result)
    if isinstance(maker, tensor.Splat) and type.is_static:
        return tensor.Splat(maker.input, (), type)
    if isinstance(maker, tensor.FromElements) and type.is_static:
        return tensor.FromElements(maker.elements, type)
    return None


@patterns.on(tensor.CollapseShape)
def collapse_before_cast(op: tensor.CollapseShape, rw: Rewriter) -> Op | bool | None:
    source = before_forgetting(op.src)
    if source is None or (not op.reassociation and set(ranked(source).shape) - {1, DYNAMIC}):
        return None
    type = ranked(op.out).replace(shape=regrouped_shape(ranked(source).shape, op.reassociation))
    if type is not op.out.type:
        return tensor.Cast(rw(tensor.CollapseShape(source, op.reassociation, type)), op.out.type)
    op.src = source
    rw.changed(op)
    return True


@patterns.on(tensor.Concat)
def concat_of_one(op: tensor.Concat, rw: Rewriter) -> Op | None:
    return tensor.Cast(op.inputs[0], op.out.type) if len(op.inputs) == 1 else None


@patterns.on(tensor.Concat)
def share_static_sizes(op: tensor.Concat, rw: Rewriter) -> bool:
    """But for the joined dimension, what one input knows holds for all. As in mlir-opt, encodings are cast away."""
    shape, changed = list(joined_type(op.dim, op.inputs).shape), False
    for position, value in enumerate(op.operands):
        shape[op.dim] = ranked(value).shape[op.dim]
        if (type := TensorType(tuple(shape), ranked(value).element)) is not value.type:
            op.set_operand(position, rw(tensor.Cast(value, type)))
            rw.changed(op)
            changed = True
    return changed


@patterns.on(tensor.Concat)
def infer_joined_sizes(op: tensor.Concat, rw: Rewriter) -> Op | None:
    type = joined_type(op.dim, op.inputs)
    if knows_as_much(op.out.type, type):
        return None
    return tensor.Cast(rw(tensor.Concat(op.dim, op.inputs, type)), op.out.type)
