"""The sizes of the tensors that the tensor dialect's ops make."""

from __future__ import annotations

from gpuopt.analysis.affine.facts import VALUE_BOUNDS, Facts
from gpuopt.analysis.affine.linear import Linear
from gpuopt.dialects import tensor
from gpuopt.interfaces.views import mixed
from gpuopt.ir import TensorType, Value


@VALUE_BOUNDS.on(tensor.Dim)
def _dim(op: tensor.Dim, value: Value, dim: int | None, facts: Facts) -> Linear:
    return facts.size(op.source, op.index, value)


@VALUE_BOUNDS.on(tensor.Empty, tensor.Splat, tensor.Generate)
def _sized(op: tensor.Empty, value: Value, dim: int | None, facts: Facts) -> Linear | None:
    if dim is None or not isinstance(value.type, TensorType):
        return None
    return facts.of(mixed(op.dynamic_sizes, value.type.shape)[dim])


@VALUE_BOUNDS.on(tensor.Cast)
def _cast(op: tensor.Cast, value: Value, dim: int, facts: Facts) -> Linear | None:
    return facts.of(op.source, dim) if isinstance(op.source.type, TensorType) else None


@VALUE_BOUNDS.on(tensor.ExtractSlice)
def _slice(op: tensor.ExtractSlice, value: Value, dim: int, facts: Facts) -> Linear:
    dropped = op.dropped_dims
    return facts.of([size for position, size in enumerate(op.mixed_sizes) if position not in dropped][dim])


@VALUE_BOUNDS.on(tensor.Pad)
def _pad(op: tensor.Pad, value: Value, dim: int | None, facts: Facts) -> Linear | None:
    if dim is None:
        return None
    low, high = mixed(op.low, op.static_low), mixed(op.high, op.static_high)
    return facts.of(low[dim]) + facts.of(op.source, dim) + facts.of(high[dim])


@VALUE_BOUNDS.on(tensor.ExpandShape)
def _expansion(op: tensor.ExpandShape, value: Value, dim: int, facts: Facts) -> Linear:
    return facts.of(op.mixed_output_shape[dim])
