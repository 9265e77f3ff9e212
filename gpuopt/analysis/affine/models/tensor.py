"""The sizes of the tensors that the tensor dialect's ops make."""

from __future__ import annotations

from gpuopt.analysis.affine.facts import VALUE_BOUNDS, Facts
from gpuopt.analysis.affine.linear import Linear
from gpuopt.dialects import tensor
from gpuopt.ir import TensorType, Value


@VALUE_BOUNDS.on(tensor.Dim)
def _dim(op: tensor.Dim, value: Value, dim: int | None, facts: Facts) -> Linear:
    return facts.size(op.source, op.index, value)


@VALUE_BOUNDS.on(tensor.Sized)
def _sized(op: tensor.Sized, value: Value, dim: int | None, facts: Facts) -> Linear | None:
    return None if dim is None else facts.of(op.mixed_sizes[dim])


@VALUE_BOUNDS.on(tensor.Cast)
def _cast(op: tensor.Cast, value: Value, dim: int, facts: Facts) -> Linear | None:
    return facts.of(op.source, dim) if isinstance(op.source.type, TensorType) else None


@VALUE_BOUNDS.on(tensor.ExtractSlice)
def _slice(op: tensor.ExtractSlice, value: Value, dim: int, facts: Facts) -> Linear:
    return facts.of(op.part_sizes[dim])


@VALUE_BOUNDS.on(tensor.Pad)
def _pad(op: tensor.Pad, value: Value, dim: int | None, facts: Facts) -> Linear | None:
    if dim is None:
        return None
    return facts.of(op.mixed_low[dim]) + facts.of(op.source, dim) + facts.of(op.mixed_high[dim])


@VALUE_BOUNDS.on(tensor.ExpandShape)
def _expansion(op: tensor.ExpandShape, value: Value, dim: int, facts: Facts) -> Linear:
    return facts.of(op.mixed_output_shape[dim])
