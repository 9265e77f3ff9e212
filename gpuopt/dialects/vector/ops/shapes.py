"""Ops that slice vectors, or change their shape or element type."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache

from gpuopt.dialects.vector.kinds import RANKED_VECTOR, as_vector, dims_of, require, require_same_element, vector_of
from gpuopt.dialects.vector.maps import permuted
from gpuopt.interfaces.memory import ViewLike
from gpuopt.ir import PURE, Decline, MemRefType, Op, Result, Type, Value, VectorType, element_of, operand, prop, result
from gpuopt.ir.builtin.data_layout import DataLayout
from gpuopt.ir.builtin.types import row_major_strides, vector_shape
from gpuopt.ir.constraints import MEMREF, VECTOR, Constraint
from gpuopt.ir.properties import I64_ARRAY, I64_LIST

_LAYOUT = DataLayout()
_STATIC_MEMREF = Constraint(
    "statically shaped memref of any type values", lambda t: isinstance(t, MemRefType) and t.is_static
)


@cache
def row_bits(type: Type) -> int:
    """Of a vector's innermost row, or of a scalar. An element of unknown size is taken to be like an index."""
    length = math.prod(vector_shape(type)[-1:])
    try:
        return length * _LAYOUT.bits(type.element if isinstance(type, VectorType) else type)
    except Decline:
        return length * _LAYOUT.index_bits


def _confine(op: Op, title: str, values: Sequence[int], low: int, ends: Sequence[int]) -> None:
    for position, (value, end) in enumerate(zip(values, ends, strict=False)):
        if not low <= value < end:
            raise op.error(f"expected {title} dimension {position} to be confined to [{low}, {end})")


def _require_unit_strides(op: InsertStridedSlice | ExtractStridedSlice) -> None:
    if any(stride != 1 for stride in op.strides):
        raise op.error("expected strides to be confined to [1, 2)")


def _require_whole_scalable(op: Op, position: int, size: int, base: int) -> None:
    if size != base:
        wanted = "to match the corresponding base size from the input vector"
        raise op.error(f"expected size at idx={position} {wanted} ({size} vs {base})")


class InsertStridedSlice(Op, name="vector.insert_strided_slice", traits=PURE):
    """A vector with a part replaced, at constant offsets."""

    value_to_store: Value = operand(RANKED_VECTOR)
    dest: Value = operand(RANKED_VECTOR)
    offsets: Sequence[int] = prop(I64_LIST)
    strides: Sequence[int] = prop(I64_LIST)
    out: Result = result(like="dest", checked=False)
    syntax = "$value_to_store `,` $dest attr-dict `:` type($value_to_store) `into` type($dest)"

    @classmethod
    def at(cls, part: Value, dest: Value, offsets: Sequence[int]) -> InsertStridedSlice:
        return cls(part, dest, tuple(offsets), (1,) * len(vector_shape(part.type)))

    def verify(self) -> None:
        require_same_element(self, "operand #0")
        require(self, self.out.type is self.dest.type, "all of {dest, result} have same type")
        part, dest = as_vector(self.value_to_store.type), as_vector(self.dest.type)
        if len(self.offsets) != dest.rank:
            raise self.error("expected offsets of same size as destination vector rank")
        if len(self.strides) != part.rank:
            raise self.error("expected strides of same size as source vector rank")
        if (extra := dest.rank - part.rank) < 0:
            raise self.error("expected source rank to be no greater than destination rank")
        _confine(self, "offsets", self.offsets, 0, dest.shape)
        _require_unit_strides(self)
        ends = [offset + size for offset, size in zip(self.offsets, (0,) * extra + part.shape, strict=True)]
        for position, (end, size) in enumerate(zip(ends, dest.shape, strict=True)):
            if end > size:
                where = f"sum(offsets, source vector shape) dimension {position}"
                raise self.error(f"expected {where} to be confined to [1, {size + 1})")
        for position, (size, scalable) in enumerate(dims_of(part)):
            if scalable != dest.scalable[position + extra]:
                raise self.error(f"mismatching scalable flags (at source vector idx={position})")
            if scalable:
                _require_whole_scalable(self, position, size, dest.shape[position + extra])


def _sliced(source: Type, sizes: Sequence[int]) -> VectorType:
    return as_vector(source).replace(shape=(*sizes, *vector_shape(source)[len(sizes) :]))


class ExtractStridedSlice(Op, name="vector.extract_strided_slice", traits=PURE):
    """A part of a vector, at constant offsets."""

    source: Value = operand(RANKED_VECTOR)
    offsets: Sequence[int] = prop(I64_LIST)
    sizes: Sequence[int] = prop(I64_LIST)
    strides: Sequence[int] = prop(I64_LIST)
    out: Result = result(RANKED_VECTOR)
    syntax = "$source attr-dict `:` type($source) `to` type(results)"

    @classmethod
    def at(cls, source: Value, offsets: Sequence[int], sizes: Sequence[int]) -> ExtractStridedSlice:
        return cls(source, tuple(offsets), tuple(sizes), (1,) * len(sizes), _sliced(source.type, sizes))

    def verify(self) -> None:
        require_same_element(self, "operand")
        source, offsets, sizes = as_vector(self.source.type), self.offsets, self.sizes
        if not len(offsets) == len(sizes) == len(self.strides):
            raise self.error("expected offsets, sizes and strides attributes of same size")
        if len(offsets) > source.rank:
            raise self.error("expected offsets attribute of rank no greater than vector rank")
        _confine(self, "offsets", offsets, 0, source.shape)
        limits = [size + 1 for size in source.shape]
        _confine(self, "sizes", sizes, 1, limits)
        _require_unit_strides(self)
        ends = [offset + size for offset, size in zip(offsets, sizes, strict=True)]
        _confine(self, "sum(offsets, sizes)", ends, 1, limits)
        if self.out.type is not (wanted := _sliced(source, sizes)):
            raise self.error(f"expected result type to be '{wanted}'")
        for position, size in enumerate(sizes):
            if source.scalable[position]:
                _require_whole_scalable(self, position, size, source.shape[position])


class _Cast(Op, traits=PURE):
    source: Value = operand(VECTOR)
    out: Result = result(VECTOR)
    syntax = "$source attr-dict `:` type($source) `to` type($out)"


class ShapeCast(_Cast, name="vector.shape_cast"):
    """The same elements, in row-major order, in another shape."""

    def verify(self) -> None:
        source, out = as_vector(self.source.type), as_vector(self.out.type)
        if source.element is not out.element:
            raise self.error("has different source and result element types")
        counts = ("elements", source.size, out.size), ("scalable dims", sum(source.scalable), sum(out.scalable))
        for what, before, after in counts:
            if before != after:
                raise self.error(f"has different number of {what} at source ({before}) and result ({after})")


class BitCast(_Cast, name="vector.bitcast"):
    """The bits of each innermost row, as elements of another type."""

    def verify(self) -> None:
        source, out = as_vector(self.source.type), as_vector(self.out.type)
        require(self, source.rank == out.rank, "all of {source, result} have same rank")
        for position in range(source.rank - 1):
            if source.shape[position] != out.shape[position]:
                raise self.error(f"dimension size mismatch at: {position}")
        if row_bits(source) != row_bits(out):
            what = "minor 1-D vectors" if source.rank else "0-D vector element types"
            raise self.error(f"source/result bitwidth of the {what} must be equal")


def _is_contiguous(type: MemRefType) -> bool:
    layout = type.strides_and_offset
    return type.layout is None or (type.is_static and layout == (row_major_strides(type.shape), 0))


class TypeCast(ViewLike, name="vector.type_cast", traits=PURE):
    """Views a memref's trailing dimensions as a part of its vector elements, or the other way."""

    memref: Value = operand(_STATIC_MEMREF)
    out: Result = result(MEMREF)
    syntax = "$memref attr-dict `:` type($memref) `to` type($out)"

    def verify(self) -> None:
        source, out = self.memref.type, self.out.type
        assert isinstance(source, MemRefType) and isinstance(out, MemRefType)
        if not _is_contiguous(source):
            raise self.error("expects operand to be a memref with identity layout")
        if out.layout is not None:
            raise self.error("expects result to be a memref with identity layout")
        if out.space is not source.space:
            raise self.error("expects result in same memory space")
        if element_of(source.element) is not element_of(out.element):
            raise self.error(f"expects result and operand with same underlying scalar type: '{out}'")
        if source.shape + vector_shape(source.element) != out.shape + vector_shape(out.element):
            raise self.error(f"expects concatenated result and operand shapes to be equal: '{out}'")


class Transpose(Op, name="vector.transpose", traits=PURE):
    """Dimension `i` of the result is dimension `permutation[i]` of the operand."""

    vector: Value = operand(VECTOR)
    permutation: Sequence[int] = prop(I64_ARRAY)
    out: Result = result(VECTOR)
    syntax = "$vector `,` $permutation attr-dict `:` type($vector) `to` type($out)"

    @classmethod
    def of(cls, vector: Value, permutation: Sequence[int]) -> Transpose:
        dims = permuted(dims_of(vector.type), permutation)
        return cls(vector, tuple(permutation), vector_of(dims, element_of(vector.type)))

    def verify(self) -> None:
        require_same_element(self, "operand")
        source = vector_shape(self.vector.type)
        out = vector_shape(self.out.type)
        permutation = self.permutation
        if len(source) != len(out):
            raise self.error(f"vector result rank mismatch: {len(out)}")
        if len(permutation) != len(out):
            raise self.error(f"transposition length mismatch: {len(permutation)}")
        for position, dim in enumerate(permutation):
            if not 0 <= dim < len(out):
                raise self.error(f"transposition index out of range: {dim}")
            if dim in permutation[:position]:
                raise self.error(f"duplicate position index: {dim}")
            if out[position] != source[dim]:
                raise self.error(f"dimension size mismatch at: {dim}")
