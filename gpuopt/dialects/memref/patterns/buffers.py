"""The memref dialect's canonical patterns. Those of `expand_shape` and `collapse_shape` are in `regrouping`."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, memref
from gpuopt.dialects.memref import ranked
from gpuopt.dialects.memref.folds import before_forgetting, best_known, takes_from_start
from gpuopt.interfaces.memory import Allocation
from gpuopt.interfaces.slices import out_of_bounds
from gpuopt.interfaces.views import Index, known, mixed, split, statics_of, with_constants
from gpuopt.ir import ALLOCATION_SCOPE, RECURSIVE_EFFECTS, MemRefType, Op, Rewriter, Rules, Value, index

patterns = Rules()


def _with_constant_sizes(type: MemRefType, sizes: Sequence[Value]) -> tuple[list[Value], MemRefType]:
    """The sizes that stay dynamic, and the type that has the others."""
    dynamic, shape = split(with_constants(mixed(sizes, type.shape), at_least=0))
    return dynamic, type.replace(shape=shape)


# Allocation.


@patterns.on(memref.AllocLike)
def allocate_constant_sizes(op: memref.AllocLike, rw: Rewriter) -> Op | None:
    if not op.dynamic_sizes:
        return None
    sizes, type = _with_constant_sizes(ranked(op.out), op.dynamic_sizes)
    if type is op.out.type:
        return None
    return memref.Cast(rw(op.__class__(sizes, op.symbol_operands, type, op.alignment)), op.out.type)


@patterns.on(memref.AllocLike, memref.Realloc)
def drop_buffer_never_read(op: Op, rw: Rewriter) -> bool | None:
    buffer = op.result
    for user in buffer.users:
        if not (isinstance(user, memref.Dealloc) or (isinstance(user, memref.Store) and user.value is not buffer)):
            return None
    for dead in *buffer.users, op:
        rw.erase(dead)
    return True


def _ends_its_region(op: Op) -> bool:
    """Whether only the terminator follows, so that a scope around the region ends with `op`."""
    block = op.parent
    return bool(block and block.parent and block.parent.has_one_block and op.next and op.next is block.terminator)


def _may_use_stack(parent: Op) -> bool:
    """Whether an op in `parent`, but not in a scope of its own, may allocate on the stack."""
    for op in parent.children:
        is_unknown = not op.traits & RECURSIVE_EFFECTS and op.effects() is None
        if is_unknown or (isinstance(op, Allocation) and op.is_on_stack):
            return True
        if not op.traits & ALLOCATION_SCOPE and _may_use_stack(op):
            return True
    return False


@patterns.on(memref.AllocaScope)
def inline_needless_scope(op: memref.AllocaScope, rw: Rewriter) -> bool | None:
    parent, body = op.parent_op, op.body_region.entry
    assert parent and op.parent and body.last
    if _may_use_stack(op) and not (parent.traits & ALLOCATION_SCOPE and _ends_its_region(op)):
        return None
    end = body.last
    rw.inline_block(body, op.parent, op)
    rw.replace(op, list(end.operands))
    rw.erase(end)
    return True


@patterns.on(memref.AllocaScope)
def hoist_to_outer_scope(op: memref.AllocaScope, rw: Rewriter) -> bool | None:
    """Where both scopes end together, a buffer may as well be made outside the ops between them."""
    chain: list[Op] = [op]
    for ancestor in op.ancestors():
        if ancestor.traits & ALLOCATION_SCOPE:
            break
        chain.append(ancestor)
    else:
        return None
    if len(chain) == 1 or not all(map(_ends_its_region, chain)):
        return None
    inside = chain[-1].regions
    movable = [
        alloca
        for alloca in op.find(memref.Alloca)
        if not any(region.contains(value.block) for region in inside for value in alloca.operands)
    ]
    rw.move_before(chain[-1])
    for alloca in movable:
        rw.replace(alloca, rw.clone(alloca))
    return bool(movable)


# Access.


@patterns.on(memref.Copy)
def drop_idle_copy(op: memref.Copy, rw: Rewriter) -> Sequence[Value] | None:
    is_empty = any(isinstance(type, MemRefType) and 0 in type.shape for type in op.operand_types)
    return () if is_empty or op.source is op.target else None


@patterns.on(memref.Dim)
def dim_of_reshape(op: memref.Dim, rw: Rewriter) -> Value | None:
    """The size is read right after the reshape, before the shape can change; the index must be known by then."""
    reshape, block = op.source.op, op.index.block
    if not isinstance(reshape, memref.Reshape) or not (block and block.parent and reshape.parent):
        return None
    if block is reshape.parent:
        if op.index.op and reshape.is_before(op.index.op):
            return None
    elif op.parent is not reshape.parent:
        is_from_outside = block.parent is not reshape.parent.parent and block.parent.contains(reshape.parent)
        if not is_from_outside:
            return None
    size = rw.move_after(reshape)(memref.Load(reshape.shape, [op.index]))
    return size if size.type is index else rw(arith.IndexCast(size, index))


# Views.


def _as_type(value: Value, op: Op) -> Value | Op:
    return value if value.type is op.result.type else memref.Cast(value, op.result.type)


def _known_layout(op: memref.ReinterpretCast) -> list[Index]:
    return best_known(ranked(op.out), op.mixed_offsets[0], op.mixed_sizes, op.mixed_strides)


@patterns.on(memref.ReinterpretCast)
def reinterpret_base_buffer(op: memref.ReinterpretCast, rw: Rewriter) -> Value | Op | bool | None:
    parts = op.source.op
    if not isinstance(parts, memref.ExtractStridedMetadata):
        return None
    if _known_layout(op) == best_known(ranked(parts.source), parts.offset, parts.sizes, parts.strides):
        return _as_type(parts.source, op)
    op.source = parts.source
    rw.changed(op)
    return True


@patterns.on(memref.ReinterpretCast)
def reinterpret_with_constants(op: memref.ReinterpretCast, rw: Rewriter) -> Op | None:
    layout, rank = _known_layout(op), ranked(op.out).rank
    offset, sizes, strides = layout[0], layout[1 : rank + 1], layout[rank + 1 :]
    still_dynamic, _ = split(layout)
    if len(still_dynamic) == len(op.offsets) + len(op.sizes) + len(op.strides):
        return None
    if any(isinstance(each, int) and each < 0 for each in (offset, *sizes)):
        return None
    made = memref.ReinterpretCast.of(op.source, offset, sizes, strides)
    return memref.Cast(rw(made), op.out.type)


def _resliced(op: memref.SubView, rw: Rewriter, source: Value, lists: Sequence[Sequence[Index]]) -> Op | None:
    """The same slice from more precise operands, unless they show that it has no stride or is out of bounds."""
    offsets, sizes, strides = lists
    if 0 in strides or out_of_bounds(ranked(source).shape, *map(statics_of, lists)):
        return None
    return memref.Cast(rw(memref.SubView.of(source, offsets, sizes, strides, dropped=op.dropped_dims)), op.out.type)


@patterns.on(memref.SubView)
def slice_with_constants(op: memref.SubView, rw: Rewriter) -> Op | None:
    """One list at a time, as in mlir-opt. Only strides may be negative."""
    if not any([value.const is not None for value in op.operands]):
        return None
    offsets, sizes, strides = op.lists
    for lists in (
        (with_constants(offsets, at_least=0), sizes, strides),
        (offsets, with_constants(sizes, at_least=0), strides),
        (offsets, sizes, with_constants(strides)),
    ):
        if lists != (offsets, sizes, strides):
            return _resliced(op, rw, op.source, lists)
    return None


@patterns.on(memref.SubView)
def slice_before_cast(op: memref.SubView, rw: Rewriter) -> Op | None:
    source = before_forgetting(op.source)
    if source is None or any(value.const is not None for value in op.operands):
        return None
    return _resliced(op, rw, source, op.lists)


@patterns.on(memref.SubView)
def slice_of_everything(op: memref.SubView, rw: Rewriter) -> Value | Op | None:
    source = ranked(op.source)
    is_whole = source.rank == ranked(op.out).rank and tuple(map(known, op.mixed_sizes)) == source.shape
    return _as_type(op.source, op) if is_whole and takes_from_start(op) else None


@patterns.on(memref.View)
def view_constant_sizes(op: memref.View, rw: Rewriter) -> Op | None:
    sizes, type = _with_constant_sizes(ranked(op.out), op.sizes)
    if type is op.out.type:
        return None
    return memref.Cast(rw(memref.View(op.source, op.byte_shift, sizes, type)), op.out.type)


@patterns.on(memref.View)
def view_allocation_before_cast(op: memref.View, rw: Rewriter) -> Op | None:
    match op.source.op:
        case memref.Cast(Value(op=memref.Alloc()) as buffer) if ranked(buffer).has_identity_layout:
            return memref.View(buffer, op.byte_shift, op.sizes, op.out.type)
    return None
