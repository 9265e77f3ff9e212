"""The memref dialect's folds."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from gpuopt.dialects import arith, memref
from gpuopt.dialects.memref import ranked, shapes
from gpuopt.interfaces.reshapes import unchanged_source
from gpuopt.interfaces.slices import without
from gpuopt.interfaces.views import Index, mixed, with_constants
from gpuopt.ir import DYNAMIC, Attribute, Builder, Folds, IntegerAttr, MemRefType, Op, Type, Value, index
from gpuopt.ir.folding import materialize_constant

folds = Folds()


def materialize(value: Attribute, type: Type) -> Op | None:
    return materialize_constant("arith", value, type)


def before_forgetting(value: Value) -> Value | None:
    """The source of a cast that only forgets what is static."""
    cast = value.op
    return cast.source if isinstance(cast, memref.Cast) and shapes.knows_as_much(cast.source.type, value.type) else None


def _before_cast(value: Value) -> Value | None:
    cast = value.op
    return cast.source if isinstance(cast, memref.Cast) and isinstance(cast.source.type, MemRefType) else None


def skip_casts(op: Op, source_of: Callable[[Value], Value | None] = _before_cast) -> Op | None:
    """Let the operands bypass casts of ranked memrefs. Returns `op` if any did."""
    changed = None
    for position, value in enumerate(op.operands):
        if type(value.op) is memref.Cast and (source := source_of(value)):
            op.set_operand(position, source)
            changed = op
    return changed


folds.on(memref.AtomicRMW, memref.Dealloc, memref.Prefetch, memref.DmaStart, memref.DmaWait)(skip_casts)


@folds.on(memref.Load, memref.Store)
def access_before_cast(op: memref.Load | memref.Store) -> Op | None:
    """A memref that is stored keeps its cast."""
    source = _before_cast(op.memref)
    if source is None:
        return None
    op.set_operand(op.field_span("memref").start, source)
    return op


@folds.on(memref.Copy)
def copy_before_casts(op: memref.Copy) -> Op | None:
    return skip_casts(op, source_of=before_forgetting)


@folds.on(memref.Cast)
def cast(op: memref.Cast) -> Op | Value | None:
    first, type = _before_cast(op.source), op.out.type
    if first and shapes.can_cast(first.type, type):
        op.source = first
        return first if first.type is type else op
    return op.source if op.source.type is type else None


@folds.on(memref.MemorySpaceCast)
def memory_space_cast(op: memref.MemorySpaceCast) -> Op | Value | None:
    first, changed = op.source.op, None
    if isinstance(first, memref.MemorySpaceCast):
        op.source = first.source
        changed = op
    return op.source if op.source.type is op.out.type else changed


@folds.on(memref.AssumeAlignment)
def assumed_already(op: memref.AssumeAlignment) -> Value | None:
    first = op.memref.op
    return op.memref if isinstance(first, memref.AssumeAlignment) and first.alignment == op.alignment else None


@folds.on(memref.Rank)
def rank(op: memref.Rank) -> Attribute | None:
    return IntegerAttr(op.memref.type.rank, index) if isinstance(op.memref.type, MemRefType) else None


@folds.on(memref.Dim)
def dim(op: memref.Dim) -> Attribute | Value | Op | None:
    type, position, maker = op.source.type, op.index.const, op.source.op
    if not isinstance(type, MemRefType) or position is None or not 0 <= position < type.rank:
        return None
    size: Index = type.shape[position]
    if size == DYNAMIC:
        if isinstance(maker, memref.AllocLike):
            size = mixed(maker.dynamic_sizes, type.shape)[position]
        elif isinstance(maker, memref.View):
            size = mixed(maker.sizes, type.shape)[position]
        elif isinstance(maker, memref.SubView):
            size = without(maker.mixed_sizes, maker.dropped_dims)[position]
        else:
            return skip_casts(op)
    return size if isinstance(size, Value) else IntegerAttr(size, index)


def best_known(type: MemRefType, offset: Index, sizes: Sequence[Index], strides: Sequence[Index]) -> list[Index]:
    """The offset, sizes and strides in one list, as numbers where the type or a constant gives them."""
    static_strides, static_offset = shapes.layout_of(type)
    pairs = zip((static_offset, *type.shape, *static_strides), with_constants([offset, *sizes, *strides]), strict=True)
    return [given if static == DYNAMIC else static for static, given in pairs]


@folds.on(memref.ExtractStridedMetadata)
def static_metadata(op: memref.ExtractStridedMetadata) -> Op | None:
    """Only some results are known, which a fold cannot return; so this one inserts their constants itself."""
    changed, numbers = None, best_known(ranked(op.source), op.offset, op.sizes, op.strides)
    for value, number in zip(op.results[1:], numbers, strict=True):
        if isinstance(number, int) and value.is_used:
            value.replace_uses(Builder(op.loc).move_before(op)(arith.index_constant(number)))
            changed = op
    return skip_casts(op) or changed


def takes_from_start(op: memref.SubView) -> bool:
    """Whether a slice begins at the origin, and skips no element."""
    return op.has_zero_offsets and op.has_unit_strides


@folds.on(memref.ReinterpretCast)
def reinterpret_cast(op: memref.ReinterpretCast) -> Op | Value | None:
    first, type = op.source.op, ranked(op.out)
    is_slice_at_origin = isinstance(first, memref.SubView) and first.has_zero_offsets
    if first is not None and (is_slice_at_origin or isinstance(first, (memref.ReinterpretCast, memref.Cast))):
        op.source = first.operands[0]
        return op
    return op.source if op.source.type is type and shapes.is_all_static(type) and op.static_offsets == (0,) else None


@folds.on(memref.SubView)
def whole_subview(op: memref.SubView) -> Value | None:
    type, first = ranked(op.out), op.source.op
    if type is not op.source.type:
        return None
    if shapes.is_all_static(type):
        return op.source
    repeats = isinstance(first, memref.SubView) and first.mixed_sizes == op.mixed_sizes and takes_from_start(op)
    return op.source if repeats else None


folds.on(memref.ExpandShape, memref.CollapseShape)(unchanged_source)


@folds.on(memref.Transpose)
def transpose(op: memref.Transpose) -> Op | Value | None:
    if op.permutation.is_identity and op.source.type is op.out.type:
        return op.source
    if not isinstance(first := op.source.op, memref.Transpose):
        return None
    op.permutation = first.permutation.replace(results=tuple([first.permutation.results[dim] for dim in op.order]))
    op.source = first.source
    return op


@folds.on(memref.View)
def whole_view(op: memref.View) -> Value | None:
    is_whole = op.source.type is op.out.type and ranked(op.out).is_static and op.byte_shift.const == 0
    return op.source if is_whole else None
