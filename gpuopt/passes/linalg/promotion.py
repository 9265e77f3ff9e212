"""Gives a structured op copies of its operands, in buffers of their own and perhaps in faster memory."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from gpuopt.analysis.affine.bounds import constant_bound
from gpuopt.dialects import arith, bufferization, complex, gpu, linalg, memref
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.linalg.indexing import payload_type
from gpuopt.dialects.tensor.sizes import dynamic_sizes_of, size_value
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.slices import without
from gpuopt.interfaces.tiling import Box
from gpuopt.interfaces.views import Index
from gpuopt.ir import (
    DYNAMIC,
    AffineDim,
    Attribute,
    Builder,
    ComplexType,
    Decline,
    MemRefType,
    Rewriter,
    TensorType,
    Type,
    Value,
    i8,
)
from gpuopt.ir.builtin.data_layout import DataLayout
from gpuopt.passes.linalg.operands import overwrites
from gpuopt.passes.linalg.padding import tile_bound
from gpuopt.passes.linalg.padding_checks import check_padding
from gpuopt.passes.linalg.scalars import zero_attr


class Promotion(NamedTuple):
    """Where the copies go."""

    space: Attribute | None = None
    alignment: int | None = None
    on_stack: bool = False
    exact_sizes: bool = False  # instead of their constant bounds
    # `workgroup` or `private`: typed buffers at the start of the function, filled by `memref.copy`.
    gpu_space: str | None = None


def _sizes(view: memref.SubView) -> Sequence[Index]:
    return without(view.mixed_sizes, view.dropped_dims)


def _bounds(view: memref.SubView, how: Promotion) -> list[int | None]:
    return [None if how.exact_sizes else tile_bound(size) for size in _sizes(view)]


def _bytes_buffer(b: Builder, sizes: Sequence[Value], element: Type, how: Promotion) -> tuple[Value, Value]:
    """An allocation, and a view of it with these sizes."""
    kind, width = memref.Alloca if how.on_stack else memref.Alloc, DataLayout().size(element)
    start, count = as_value(b, 0), as_value(b, 1)
    for size in sizes:
        count = b.fold(arith.MulI(count, size))
    if count.const is None:
        length = b.fold(arith.MulI(as_value(b, width), count))
        whole = b(kind.of(MemRefType((DYNAMIC,), i8, None, how.space), [length], how.alignment))
    else:
        whole = b(kind.of(MemRefType((width * count.const,), i8, None, how.space), (), how.alignment))
    return whole, b(memref.View(whole, start, sizes, MemRefType((DYNAMIC,) * len(sizes), element, None, how.space)))


def _gpu_buffer(b: Builder, view: memref.SubView, sizes: Sequence[Value], space: str) -> Value:
    function, shape = view.enclosing(Function), tuple([size.const for size in sizes])
    assert function is not None
    type = MemRefType(shape, payload_type(view.out.type), None, gpu.ADDRESS_SPACE.encode(space))
    kind = memref.Alloc if space == "workgroup" else memref.Alloca
    with b.excursion():
        b.move_to_start(function.regions[0].entry)
        return b(kind.of(type))


class _Buffer(NamedTuple):
    allocated: Value
    full: Value
    part: Value  # which has the sizes of the original


def _allocate(b: Builder, view: memref.SubView, how: Promotion) -> _Buffer:
    # mlir-opt leaves constants for the offsets and strides behind.
    ranges = [[as_value(b, each) for each in triple] for triple in zip(*view.lists, strict=True)]
    sizes = without([size for _, size, _ in ranges], view.dropped_dims)
    full, exact = [], []
    for dim, bound in enumerate(_bounds(view, how)):
        full.append(sizes[dim] if bound is None else as_value(b, bound))
        exact.append(size_value(b, view.out, dim))
    if how.gpu_space:
        allocated = buffer = _gpu_buffer(b, view, full, how.gpu_space)
    else:
        allocated, buffer = _bytes_buffer(b, full, payload_type(view.out.type), how)
    return _Buffer(allocated, buffer, b.fold(memref.SubView.of(buffer, *Box.at_origin(exact).lists)))


def _zero(b: Builder, type: Type) -> Value:
    if isinstance(type, ComplexType):
        part = _zero(b, type.element)
        return b(complex.Create.create([part, part], [type]))
    return b(arith.constant(0, type))


def _copy(b: Builder, source: Value, target: Value, how: Promotion) -> None:
    is_shared = how.gpu_space == "workgroup"
    if is_shared:
        b.insert(gpu.Barrier())
    insert_whole(b, memref.Copy(source, target) if how.gpu_space else linalg.Copy.build([source], [target]))
    if is_shared:
        b.insert(gpu.Barrier())


def _check_full_tiles(op: linalg.Structured, views: Mapping[int, memref.SubView], how: Promotion) -> None:
    """The op is to work on all of the buffers for these views, which have zeros past the copies."""
    grown: dict[int, int] = {}
    for number, view in views.items():
        for expr, size, bound in zip(op.indexing_maps[number].results, _sizes(view), _bounds(view, how), strict=True):
            if isinstance(expr, AffineDim) and bound is not None and constant_bound(size, upper=False) != bound:
                grown[expr.position] = bound
    for number, map in enumerate(op.indexing_maps):
        bounds = _bounds(views[number], how) if number in views else [None] * len(map.results)
        for expr, bound in zip(map.results, bounds, strict=True):
            moving = [loop for loop in grown if AffineDim(loop) in expr.variables]
            if moving and (bound is None or (isinstance(expr, AffineDim) and bound != grown[expr.position])):
                raise Decline(f"full tiles make loop #{moving[0]} longer than operand #{number}")
    check_padding(op, grown, {number: zero_attr(payload_type(view.out.type)) for number, view in views.items()})


def promote(
    rw: Rewriter, op: linalg.Structured, numbers: Collection[int], full: Collection[int], how: Promotion
) -> None:
    """Let the op work on copies of those of these operands that are subviews.

    For those that are also in `full` it gets the whole buffer. Raises `Decline` before any change.
    """
    makers = {number: value.op for number, value in enumerate(op.operands) if number in numbers}
    views = {number: maker for number, maker in makers.items() if isinstance(maker, memref.SubView)}
    if not op.is_on_buffers or not views:
        raise Decline("none of the operands to promote is a 'memref.subview'")
    if how.gpu_space:
        is_unbounded = any([None in _bounds(view, how) for view in views.values()])
        if is_unbounded or op.enclosing(Function) is None:
            raise Decline("GPU memory needs sizes that have constant bounds")
    for view in views.values():
        DataLayout().size(payload_type(view.out.type))  # which declines if the elements have no size
    _check_full_tiles(op, {number: view for number, view in views.items() if number in full}, how)
    rw.build_at(op)
    buffers = {}
    for number, view in views.items():
        buffers[number] = _allocate(rw, view, how)
        if number in full:
            insert_whole(rw, linalg.Fill.build([_zero(rw, payload_type(view.out.type))], [buffers[number].full]))
    for number, buffer in buffers.items():
        if not (isinstance(op, linalg.Generic) and _is_unread(op, number)):
            _copy(rw, views[number].out, buffer.part, how)
        op.set_operand(number, buffer.full if number in full else buffer.part)
    rw.changed(op)
    rw.move_after(op)
    for number, buffer in buffers.items():
        if number in op.init_span():
            _copy(rw, buffer.part, views[number].out, how)
    if not how.on_stack and not how.gpu_space:
        for buffer in buffers.values():
            rw.insert(memref.Dealloc(buffer.allocated))


def promote_tensor(rw: Rewriter, value: Value, space: Attribute | None) -> Value:
    """Give the users of a tensor a new allocation, with its elements unless they only overwrite them."""
    if not isinstance(value.type, TensorType):
        raise Decline("non-tensor type")
    uses = value.uses
    is_read = not all([isinstance(use.op, linalg.Structured) and _is_unread(use.op, use.index) for use in uses])
    rw.move_after_definition(value)
    rw.loc = value.loc
    new = rw(bufferization.AllocTensor(dynamic_sizes_of(rw, value), None, None, value.type, space))
    if is_read:
        new = rw(bufferization.MaterializeInDestination(value, new, value.type))
    rw.replace_uses(value, new, {use.op for use in uses}.__contains__)
    return new


def _is_unread(op: linalg.Structured, number: int) -> bool:
    return not op.reads(number) and (number not in op.init_span() or overwrites(op, number))
