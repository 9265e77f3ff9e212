"""The canonical patterns that use what is known of a mask, which `-convert-vector-to-llvm` also runs."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import vector
from gpuopt.dialects.vector.kinds import UNIT_DIM, dims_of
from gpuopt.dialects.vector.known import uniform_mask, vscale_multiple
from gpuopt.dialects.vector.maps import permuted
from gpuopt.dialects.vector.ops.memory import has_unit_inner_stride
from gpuopt.ir import MemRefType, Op, Rewriter, Rules, Type, Value
from gpuopt.ir.builtin.types import vector_shape

patterns = Rules()


def _constant_mask(sizes: Sequence[int], type: Type) -> Op:
    clamped = [min(max(size, 0), bound) for size, bound in zip(sizes, vector_shape(type) or (1,), strict=True)]
    return vector.ConstantMask(clamped if all(clamped) else [0] * len(clamped), type)


@patterns.on(vector.CreateMask)
def mask_of_constants(op: vector.CreateMask, rw: Rewriter) -> Op | None:
    sizes = []
    for value, (bound, scalable) in zip(op.sizes, dims_of(op.out.type) or [UNIT_DIM], strict=True):
        if value.const is not None and not (scalable and value.const >= 0):
            sizes.append(value.const)
        elif (vscale_multiple(value) or 0) >= bound:
            sizes.append(bound)
        else:
            return None
    return _constant_mask(sizes, op.out.type)


@patterns.on(vector.ExtractStridedSlice)
def slice_of_constant_mask(op: vector.ExtractStridedSlice, rw: Rewriter) -> Op | None:
    mask = op.source.op
    if not isinstance(mask, vector.ConstantMask):
        return None
    offsets = (*op.offsets, *[0] * len(mask.mask_dim_sizes))
    return _constant_mask([size - by for size, by in zip(mask.mask_dim_sizes, offsets, strict=False)], op.out.type)


def _can_be_whole(base: Value, type: Type) -> bool:
    memref = base.type
    return isinstance(memref, MemRefType) and has_unit_inner_stride(memref) and memref.rank >= len(vector_shape(type))


@patterns.on(vector.MaskedLoad, vector.ExpandLoad)
def load_all_or_none(op: vector.MaskedLoad | vector.ExpandLoad, rw: Rewriter) -> Op | Value | None:
    lanes = uniform_mask(op.mask)
    if lanes and _can_be_whole(op.base, op.out.type):
        return vector.Load(op.base, op.indices, op.out.type)
    return op.pass_thru if lanes is False else None


@patterns.on(vector.MaskedStore, vector.CompressStore)
def store_all_or_none(op: vector.MaskedStore | vector.CompressStore, rw: Rewriter) -> Op | tuple[()] | None:
    lanes = uniform_mask(op.mask)
    if lanes and _can_be_whole(op.base, op.value_to_store.type):
        return vector.Store(op.value_to_store, op.base, op.indices)
    return () if lanes is False else None


@patterns.on(vector.Gather)
def gather_none(op: vector.Gather, rw: Rewriter) -> Value | None:
    return op.pass_thru if uniform_mask(op.mask) is False and not op.masked_by else None


@patterns.on(vector.Scatter)
def scatter_none(op: vector.Scatter, rw: Rewriter) -> Sequence[Value] | None:
    if uniform_mask(op.mask) is False and op.result_types in ((), (op.base.type,)):
        return [op.base] * len(op.results)
    return None


@patterns.on(vector.Transpose)
def transpose_twice(op: vector.Transpose, rw: Rewriter) -> Op | None:
    inner = op.vector.op
    if not isinstance(inner, vector.Transpose):
        return None
    return vector.Transpose(inner.vector, permuted(inner.permutation, op.permutation), op.out.type)
