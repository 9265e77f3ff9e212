"""Patterns that let a transfer be in bounds: on its buffer if all of it lies there, and otherwise on a copy."""

from __future__ import annotations

from functools import partial
from typing import Literal

from gpuopt.analysis.affine.bounds import is_at_most
from gpuopt.dialects import affine, arith, linalg, memref, scf, vector
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.affine.extremes import maximum
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.memref.shapes import can_cast, is_strided, layout_of, strided
from gpuopt.dialects.tensor.sizes import dim_op, size_of
from gpuopt.dialects.vector.maps import is_minor_identity
from gpuopt.interfaces.views import Index, known
from gpuopt.ir import (
    ALLOCATION_SCOPE,
    DYNAMIC,
    AffineConstant,
    AffineDim,
    AffineMap,
    Builder,
    MemRefType,
    Op,
    Rewriter,
    Rules,
    Value,
    i1,
    index,
)

SplitStrategy = Literal["none", "vector-transfer", "linalg-copy", "force-in-bounds"]
_ALIGNMENT = 32


def _all_inside(b: Builder, op: vector.Transfer) -> Value | None:
    """None if that is certain."""
    whole = None
    for dim, (length, is_inside) in enumerate(zip(op.vector_type.shape, op.in_bounds, strict=True)):
        if is_inside:
            continue
        end = apply(b, AffineDim(0) + length, [op.indices[dim]])
        size = size_of(b, op.base, dim)
        if not (isinstance(end, int) and isinstance(size, int) and end <= size):
            fits = b(arith.CmpI("sle", as_value(b, end), as_value(b, size)))
            whole = b(arith.AndI(whole, fits)) if whole else fits
    return whole


def _common_type(base: MemRefType, room: MemRefType) -> MemRefType:
    if can_cast(base, room):
        return base
    ours, theirs = [(*type.shape, *layout_of(type)[0], layout_of(type)[1]) for type in (base, room)]
    *numbers, offset = [one if one == other else DYNAMIC for one, other in zip(ours, theirs, strict=True)]
    return strided(room, numbers[: room.rank], numbers[room.rank :], offset)


def _cast(b: Builder, buffer: Value, type: MemRefType) -> Value:
    assert isinstance(buffer.type, MemRefType)
    if buffer.type.space is not type.space:
        buffer = b(memref.MemorySpaceCast(buffer, buffer.type.replace(space=type.space)))
    return buffer if buffer.type is type else b(memref.Cast(buffer, type))


def _overlap(b: Builder, op: vector.Transfer, room: Value) -> tuple[Value, Value]:
    """The elements that the transfer has in its buffer, and their places in the copy."""
    sizes: list[Index] = []
    for dim, (start, length) in enumerate(zip(op.indices, op.vector_type.shape, strict=True)):
        extent = b(dim_op(b, op.base, dim))
        least = AffineMap(3, 0, (AffineDim(0) - AffineDim(1), AffineConstant(length)))
        size = b(affine.Min(least, [extent, start, b(dim_op(b, room, dim))]))
        starts_inside = op.in_bounds[dim] or known(start) == 0 or is_at_most(start, extent)
        sizes.append(size if starts_inside else maximum(b, size, 0))
    zeros, ones = [0] * len(sizes), [1] * len(sizes)
    return b(memref.SubView.of(op.base, op.indices, sizes, ones)), b(memref.SubView.of(room, zeros, sizes, ones))


def _as_one_element(b: Builder, op: vector.Transfer, room: Value) -> Value:
    return b(vector.TypeCast(room, MemRefType((), op.vector_type)))


def _fill_copy(b: Builder, op: vector.TransferRead, room: Value, by_transfer: bool) -> None:
    if by_transfer:
        b.insert(memref.Store(b.clone(op).out, _as_one_element(b, op, room), []))
    else:
        insert_whole(b, linalg.Fill.build([op.padding], [room]))
        b.insert(memref.Copy(*_overlap(b, op, room)))


def _write_copy(b: Builder, op: vector.TransferWrite, room: Value, by_transfer: bool) -> None:
    if by_transfer:
        b.clone(op, {op.value_to_store: b(memref.Load(_as_one_element(b, op, room), []))})
    else:
        b.insert(memref.Copy(*reversed(_overlap(b, op, room))))


def _scope_of(op: Op) -> Op | None:
    """The iterations of a sequential loop can share one buffer."""
    scopes = [each for each in op.ancestors() if each.traits & ALLOCATION_SCOPE]
    return next((each for each in scopes if not isinstance(each, (scf.For, affine.For))), None)


def _split(strategy: SplitStrategy, op: vector.Transfer, rw: Rewriter) -> bool:
    type, base = op.vector_type, op.base.type
    # One directly in an `scf.if` may be the slow path that this rule has made.
    is_plain = not op.mask and not op.masked_by and not isinstance(op.parent_op, scf.If)
    if not is_plain or not op.may_be_out_of_bounds or not is_minor_identity(op.permutation_map):
        return False
    if strategy != "force-in-bounds":
        if not isinstance(base, MemRefType) or not is_strided(base) or base.rank != type.rank or type.is_scalable:
            return False
        if base.element is not type.element or (scope := _scope_of(op)) is None:
            return False
        if is_inside := _all_inside(rw, op):
            _redirect(rw, op, is_inside, scope, strategy == "vector-transfer")
    op.in_bounds = [True] * type.rank
    rw.changed(op)
    return True


def _redirect(rw: Rewriter, op: vector.Transfer, is_inside: Value, scope: Op, by_transfer: bool) -> None:
    base, room_type = op.base.type, MemRefType(op.vector_type.shape, op.vector_type.element)
    assert isinstance(base, MemRefType)
    room = rw.move_to_start(scope.regions[0].entry)(memref.Alloca.of(room_type, (), _ALIGNMENT))
    common, zero = _common_type(base, room_type), as_value(rw.move_before(op), 0)
    choice = rw.insert(scf.If.build(is_inside, [common, *[index] * base.rank]))
    rw.move_to_end(choice.then_region.entry).insert(scf.Yield([_cast(rw, op.base, common), *op.indices]))
    rw.move_to_end(choice.else_region.entry)
    if isinstance(op, vector.TransferRead):
        _fill_copy(rw, op, room, by_transfer)
    rw.insert(scf.Yield([_cast(rw, room, common), *[zero] * base.rank]))
    if isinstance(op, vector.TransferWrite):
        rw.move_after(op)
        partly = rw.insert(scf.If.build(rw(arith.XOrI(is_inside, rw(arith.constant(1, i1))))))
        _write_copy(rw.move_to_start(partly.then_region.entry), op, room, by_transfer)
    op.base, op.indices = choice.results[0], choice.results[1:]


def split_patterns(strategy: SplitStrategy) -> Rules:
    """The copy is made by a transfer that checks its bounds, or by a fill and a `memref.copy`.

    With `force-in-bounds` the script vouches that none is needed.
    """
    patterns = Rules()
    if strategy != "none":
        patterns.add(vector.Transfer, partial(_split, strategy))
    return patterns
