"""The sizes of the memrefs that the memref dialect's ops make."""

from __future__ import annotations

from gpuopt.analysis.affine.facts import VALUE_BOUNDS, Facts
from gpuopt.analysis.affine.linear import Linear
from gpuopt.dialects import memref
from gpuopt.interfaces.views import mixed
from gpuopt.ir import MemRefType, Value


@VALUE_BOUNDS.on(memref.Dim)
def _dim(op: memref.Dim, value: Value, dim: int | None, facts: Facts) -> Linear:
    return facts.size(op.source, op.index, value)


@VALUE_BOUNDS.on(memref.Alloc, memref.Alloca)
def _allocation(op: memref.Alloc, value: Value, dim: int, facts: Facts) -> Linear:
    assert isinstance(value.type, MemRefType)
    return facts.of(mixed(op.dynamic_sizes, value.type.shape)[dim])


@VALUE_BOUNDS.on(memref.Cast, memref.MemorySpaceCast)
def _cast(op: memref.Cast, value: Value, dim: int, facts: Facts) -> Linear | None:
    return facts.of(op.source, dim) if isinstance(op.source.type, MemRefType) else None


@VALUE_BOUNDS.on(memref.SubView)
def _subview(op: memref.SubView, value: Value, dim: int, facts: Facts) -> Linear:
    dropped = op.dropped_dims
    return facts.of([size for position, size in enumerate(op.mixed_sizes) if position not in dropped][dim])


@VALUE_BOUNDS.on(memref.ExpandShape)
def _expansion(op: memref.ExpandShape, value: Value, dim: int, facts: Facts) -> Linear:
    return facts.of(op.mixed_output_shape[dim])
