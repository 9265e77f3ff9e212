"""Takes views apart into a base buffer and arithmetic on its offset, sizes and strides."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from gpuopt.dialects import memref
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.memref import ExtractStridedMetadata, ranked, shapes
from gpuopt.interfaces.slices import without
from gpuopt.interfaces.views import Index, mixed
from gpuopt.ir import DYNAMIC, AffineSymbol, Builder, Op, Rewriter, Rules, Value, affine_expr
from gpuopt.rewrite.greedy import apply_greedily

patterns = Rules()
s0, s1 = AffineSymbol(0), AffineSymbol(1)
_View = memref.SubView | memref.ExpandShape | memref.CollapseShape


def expand_strided_metadata(root: Op) -> None:
    """Turn subviews and reshapes into reinterpret casts with explicit offsets, sizes and strides.

    %row = memref.subview %a[%i, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32, strided<[1], offset: ?>>
    // becomes
    %base, ... = memref.extract_strided_metadata %a
    %offset = affine.apply affine_map<()[s0] -> (s0 * 8)>()[%i]
    %row = memref.reinterpret_cast %base to offset: [%offset], sizes: [8], strides: [1]
    """
    apply_greedily(root, patterns)


class Parts(NamedTuple):
    base: Value
    offset: Index
    sizes: Sequence[Index]
    strides: Sequence[Index]

    def values(self, b: Builder) -> list[Value]:
        """As the results of an `extract_strided_metadata`."""
        numbers = self.offset, *self.sizes, *self.strides
        return [self.base, *[as_value(b, each) for each in numbers]]


def parts_of(b: Builder, source: Value) -> Parts:
    """With numbers for what the type knows."""
    op, type = b.insert(ExtractStridedMetadata.of(source)), ranked(source)
    strides, offset = shapes.layout_of(type)

    def known(statics: Sequence[int], values: Sequence[Value]) -> list[Index]:
        return [value if static == DYNAMIC else static for static, value in zip(statics, values, strict=True)]

    start = op.offset if offset == DYNAMIC else offset
    return Parts(op.base_buffer, start, known(type.shape, op.sizes), known(strides, op.strides))


def _product(b: Builder, factors: Sequence[Index]) -> Index:
    return apply(b, math.prod(map(AffineSymbol, range(len(factors))), start=affine_expr(1)), symbols=factors)


def offset_at(b: Builder, source: Parts, indices: Sequence[Index]) -> Index:
    """Where the element at `indices` lies in the base buffer."""
    terms = [each for pair in zip(indices, source.strides, strict=True) for each in pair]
    total = sum([AffineSymbol(n) * AffineSymbol(n + 1) for n in range(1, len(terms), 2)], s0)
    return apply(b, total, symbols=[source.offset, *terms])


def subview_parts(b: Builder, op: memref.SubView, source: Parts | None = None) -> Parts:
    source = source or parts_of(b, op.source)
    strides = [_product(b, pair) for pair in zip(op.mixed_strides, source.strides, strict=True)]
    offset, dropped = offset_at(b, source, op.mixed_offsets), op.dropped_dims
    return Parts(source.base, offset, without(op.mixed_sizes, dropped), without(strides, dropped))


def _split_dimension(b: Builder, size: Index, stride: Index, shape: Sequence[int]) -> tuple[list[Index], list[Index]]:
    """The sizes and strides of the dimensions that one is split into, of which at most one is dynamic."""
    statics = [1 if each == DYNAMIC else each for each in shape]
    whole = math.prod(statics)
    sizes = [apply(b, s0 // whole, symbols=[size]) if each == DYNAMIC else each for each in shape]
    strides = []
    for dim in range(len(shape)):
        inner = s0 * math.prod(statics[dim + 1 :])
        if DYNAMIC in shape[dim + 1 :]:
            strides.append(apply(b, inner // whole * s1, symbols=[size, stride]))
        else:
            strides.append(apply(b, inner, symbols=[stride]))
    return sizes, strides


def _expanded_parts(b: Builder, op: memref.ExpandShape) -> Parts:
    source = parts_of(b, op.src)
    given = op.mixed_output_shape
    sizes = list[Index]()
    strides = list[Index]()
    for group, size, stride in zip(op.reassociation, source.sizes, source.strides, strict=True):
        shape = [ranked(op.out).shape[dim] for dim in group]
        if DYNAMIC not in shape or (shape.count(DYNAMIC) == 1 and 0 not in shape):
            new_sizes, new_strides = _split_dimension(b, size, stride, shape)
        else:  # the old size does not tell the new ones
            new_sizes = [given[dim] for dim in group]
            new_strides = [_product(b, [stride, *new_sizes[dim + 1 :]]) for dim in range(len(group))]
        sizes += new_sizes
        strides += new_strides
    ones = [1] * (len(given) - len(sizes))  # all of them, for a source of rank 0
    return Parts(source.base, source.offset, sizes + ones, strides + ones)


def _collapsed_parts(b: Builder, op: memref.CollapseShape) -> Parts:
    source, type = parts_of(b, op.src), ranked(op.out)
    sizes, strides = list[Index](), list[Index]()
    for group, size, stride in zip(op.reassociation, type.shape, shapes.layout_of(type)[0], strict=True):
        sizes.append(_product(b, [source.sizes[dim] for dim in group]) if size == DYNAMIC else size)
        # The stride of a dimension of size 1 means nothing, so it is used only to fit the result's type.
        candidates = [source.strides[dim] for dim in reversed(group) if source.sizes[dim] != 1]
        if stride == DYNAMIC:
            candidates += [source.strides[dim] for dim in group if isinstance(source.strides[dim], Value)]
        strides.append(candidates[0] if candidates else stride)
    return Parts(source.base, source.offset, sizes, strides)


def _view_parts(b: Builder, op: _View) -> Parts:
    if isinstance(op, memref.SubView):
        return subview_parts(b, op)
    return _expanded_parts(b, op) if isinstance(op, memref.ExpandShape) else _collapsed_parts(b, op)


@patterns.on(memref.SubView, memref.ExpandShape, memref.CollapseShape)
def view_as_reinterpret_cast(op: _View, rw: Rewriter) -> Op:
    return memref.ReinterpretCast.of(*_view_parts(rw, op), ranked(op.result))


def _fresh_buffer_parts(b: Builder, op: ExtractStridedMetadata, dynamic_sizes: Sequence[Value]) -> Parts:
    sizes, base = mixed(dynamic_sizes, ranked(op.source).shape), op.source
    strides = [_product(b, sizes[dim + 1 :]) for dim in reversed(range(len(sizes)))][::-1]
    if base.type is not op.base_buffer.type and op.base_buffer.is_used:
        base = b(memref.ReinterpretCast.of(base, 0, (), (), ranked(op.base_buffer)))
    return Parts(base, 0, sizes, strides)


@patterns.on(ExtractStridedMetadata)
def metadata_from_its_maker(op: ExtractStridedMetadata, rw: Rewriter) -> Sequence[Value] | Op | None:
    maker, is_plain = op.source.op, ranked(op.source).has_identity_layout
    match maker:
        case memref.SubView() | memref.ExpandShape() | memref.CollapseShape():
            return _view_parts(rw, maker).values(rw)
        case memref.AllocLike() | memref.GetGlobal() if is_plain:
            return _fresh_buffer_parts(rw, op, maker.operands).values(rw)
        case memref.ReinterpretCast() if shapes.is_strided(maker.source.type):
            base = parts_of(rw, maker.source).base
            return Parts(base, maker.mixed_offsets[0], maker.mixed_sizes, maker.mixed_strides).values(rw)
        case memref.MemorySpaceCast():
            base, *numbers = rw.insert(ExtractStridedMetadata.of(maker.source)).results
            return [rw(memref.MemorySpaceCast(base, op.base_buffer.type)) if op.base_buffer.is_used else base, *numbers]
        case memref.AssumeAlignment():
            return ExtractStridedMetadata.of(maker.memref)
        case ExtractStridedMetadata():
            return Parts(op.source, 0, (), ()).values(rw)
    return None


@patterns.on(memref.ExtractAlignedPointerAsIndex)
def pointer_of_viewed_buffer(op: memref.ExtractAlignedPointerAsIndex, rw: Rewriter) -> bool | None:
    view = op.source.op
    if not isinstance(view, (memref.SubView, memref.ReinterpretCast)):
        return None
    op.source = view.operands[0]
    rw.changed(op)
    return True
