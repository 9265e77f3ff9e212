"""The pass that makes loads and stores go through memrefs of one dimension."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import add

from gpuopt.dialects import affine, memref, vector
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.affine.extremes import extreme
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.memref.ops.allocation import ranked
from gpuopt.dialects.vector.ops.memory import has_unit_inner_stride
from gpuopt.interfaces.views import Index
from gpuopt.ir import (
    DYNAMIC,
    AffineDim,
    AffineExpr,
    AffineMap,
    AffineSymbol,
    Builder,
    MemRefType,
    Op,
    Rewriter,
    Rules,
    StridedLayout,
    Type,
    Value,
    VectorType,
)
from gpuopt.rewrite.greedy import apply_greedily

_patterns = Rules()


def _layout(type: Type) -> tuple[tuple[int, ...], int] | None:
    """The strides and the offset of a memref that is to be flattened. With a negative stride, indices would be too."""
    if not isinstance(type, MemRefType) or type.rank < 2 or not isinstance(type.layout, StridedLayout | None):
        return None
    layout = type.strides_and_offset
    return layout if layout and all(stride >= 0 or stride == DYNAMIC for stride in layout[0]) else None


def _products(firsts: Sequence[Index], seconds: Sequence[Index]) -> tuple[list[AffineExpr], list[Index]]:
    """The product of each pair, and the symbols that those take."""
    symbols = [each for pair in zip(firsts, seconds, strict=True) for each in pair]
    return [AffineSymbol(at) * AffineSymbol(at + 1) for at in range(0, len(symbols), 2)], symbols


def _span(b: Builder, strides: Sequence[Index], sizes: Sequence[Index]) -> Index:
    products, symbols = _products(strides, sizes)
    return extreme(b, affine.Max, AffineMap(0, len(symbols), tuple(products)), symbols)


def _known(numbers: Sequence[int], values: Sequence[Value]) -> list[Index]:
    return [value if number == DYNAMIC else number for number, value in zip(numbers, values, strict=True)]


def _moves_neighbours(op: Op, type: MemRefType) -> bool:
    """Whether an access covers one element, or a row of them that is contiguous in memory."""
    if isinstance(op, vector.Transfer):
        runs_along_rows = op.permutation_map.results == (AffineDim(type.rank - 1),)
        if op.may_be_out_of_bounds or not runs_along_rows:
            return False
    if op.results:
        moved = op.result.type
    else:
        moved = op.value_to_store.type if isinstance(op, vector.MaskedStore) else op.operands[0].type
    return moved is type.element or (isinstance(moved, VectorType) and moved.rank <= 1 and has_unit_inner_stride(type))


@_patterns.on(memref.Load, memref.Store, vector.Load, vector.Store, vector.MaskedLoad, vector.MaskedStore)
@_patterns.on(vector.TransferRead, vector.TransferWrite)
def _flatten_access(op: Op, rw: Rewriter) -> Op | None:
    span = op.field_span("indices")
    source, indices = op.operands[span.start - 1], op.operands[span.start : span.stop]
    layout = _layout(source.type)
    if layout is None or not _moves_neighbours(op, ranked(source)):
        return None
    static_strides, static_offset = layout
    metadata = rw.insert(memref.ExtractStridedMetadata.of(source))
    strides, sizes = _known(static_strides, metadata.strides), _known(ranked(source).shape, metadata.sizes)
    offset = metadata.offset if static_offset == DYNAMIC else static_offset
    products, symbols = _products(indices, strides)
    position = apply(rw, reduce(add, products), (), symbols)
    flat = rw(memref.ReinterpretCast.of(source, offset, [_span(rw, strides, sizes)], [1]))
    new = op.clone({source: flat})
    new.splice_operands("indices", span, [as_value(rw, position)])
    if isinstance(new, vector.Transfer):
        new.permutation_map, new.in_bounds = AffineMap.identity(1), (False,)  # as in mlir-opt
    return new


@_patterns.on(memref.Alloc, memref.Alloca)
def _flatten_allocation(op: memref.AllocLike, rw: Rewriter) -> Op | None:
    type = ranked(op.out)
    layout = _layout(type)
    if layout is None:
        return None
    strides, offset = layout
    if not type.is_static or DYNAMIC in strides or offset:
        return None
    span = max(stride * size for stride, size in zip(strides, type.shape, strict=True))
    flat = rw(op.of(MemRefType((span,), type.element, StridedLayout((1,)), type.space), alignment=op.alignment))
    return memref.ReinterpretCast.of(flat, 0, type.shape, strides, type)


def flatten_memref(root: Op) -> None:
    """Make each load and store of a strided memref go through a view that has one dimension.

        %x = memref.load %m[%i, %j] : memref<4x8xf32>

    becomes a load at `%i * 8 + %j` of a `memref.reinterpret_cast` to 32 elements. Static allocations become flat too.
    """
    apply_greedily(root, _patterns)
