"""The linalg dialect's folds."""

from __future__ import annotations

from gpuopt.dialects import linalg
from gpuopt.dialects.linalg.indexing import loop_sources, operand_shape
from gpuopt.dialects.memref.folds import skip_casts
from gpuopt.dialects.tensor.constants import splat_element
from gpuopt.ir import Attribute, DenseAttr, Folds, IntegerAttr, Op, TensorType, Type, Value, index
from gpuopt.ir.folding import materialize_constant

folds = Folds()
folds.add(linalg.Variadic, skip_casts)
folds.add(linalg.Softmax, skip_casts)


def materialize(value: Attribute, type: Type) -> Op | None:
    return materialize_constant("arith", value, type)


@folds.on(linalg.Index)
def index_of_single_iteration(op: linalg.Index) -> Attribute | None:
    owner = op.parent_op
    if not isinstance(owner, linalg.Structured):
        return None
    sources = loop_sources(owner.indexing_maps) or ()
    if op.dim >= len(sources):
        return None
    number, dim = sources[op.dim]
    return IntegerAttr(0, index) if operand_shape(owner.operands[number].type)[dim] == 1 else None


@folds.on(linalg.Transpose)
def transpose_by_identity(op: linalg.Transpose) -> Value | None:
    is_identity = list(op.permutation) == sorted(op.permutation)
    return op.input if is_identity and op.result_types == (op.input.type,) else None


def _may_pad(op: linalg.Pack) -> bool:
    source, dest = op.operand_types[:2]
    assert isinstance(source, TensorType) and isinstance(dest, TensorType)
    return not source.is_static or source.size != dest.size


@folds.on_constant(linalg.Relayout)
def relayout_of_splat(op: linalg.Relayout) -> Attribute | None:
    splat, type = op.source.const_attr, op.result.type
    if not isinstance(splat, DenseAttr) or not splat.is_splat or not isinstance(type, TensorType) or not type.is_static:
        return None
    if isinstance(op, linalg.Pack) and (padding := op.padding_value) is not None:
        may_differ = padding.const_attr is not splat_element(op.source)
        if may_differ and (padding.const_attr is not None or _may_pad(op)):
            return None
    return DenseAttr(type, splat.data) if 0 not in operand_shape(type) and type.element is splat.type.element else None
