"""The patterns that spread static sizes among the operands of linalg ops, through `tensor.cast`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from gpuopt.dialects import linalg, tensor
from gpuopt.dialects.linalg.building import clone_onto
from gpuopt.dialects.linalg.indexing import operand_shape
from gpuopt.dialects.tensor.casts import absorb_operand_casts, before_forgetting, cast_to, knows_as_much
from gpuopt.dialects.vector.maps import is_projected_permutation
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, AffineExpr, Builder, MemRefType, Op, Rewriter, Rules, TensorType, Type, Value

# Those that mlir-opt counts as the dialect's, and not any one op's.
static_shapes = Rules()


@static_shapes.on(linalg.Structured)
def erase_on_empty_buffer(op: linalg.Structured, rw: Rewriter) -> bool:
    for type in op.operand_types:
        if isinstance(type, MemRefType) and 0 in type.shape:
            rw.erase(op)
            return True
    return False


@static_shapes.on(tensor.Cast)
def cast_init_instead(op: tensor.Cast, rw: Rewriter) -> Value | None:
    """A cast that asserts sizes of a result holds of the init too."""
    value, producer = op.source, op.source.op
    if not isinstance(producer, linalg.Structured) or producer.parent is not op.parent:
        return None
    if not knows_as_much(op.out.type, value.type):
        return None
    rw.build_at(producer)
    operands, number = list(producer.operands), producer.tied_operand(value)
    operands[number] = rw(tensor.Cast(operands[number], op.out.type))
    results = list(clone_onto(rw, producer, operands).results)
    asserted, results[value.index] = results[value.index], rw(tensor.Cast(results[value.index], value.type))
    rw.replace(producer, results)
    return asserted


def _with_static_tiles(op: linalg.Relayout, packed: Value) -> list[Index]:
    tiles, shape = op.tiles, operand_shape(packed.type)
    sizes = shape[len(shape) - len(tiles) :]
    return [tile if size == DYNAMIC else size for tile, size in zip(tiles, sizes, strict=True)]


@static_shapes.on(linalg.Relayout)
def relayout_before_casts(op: linalg.Relayout, rw: Rewriter) -> Value | None:
    source, dest = [before_forgetting(value) or value for value in op.operands[:2]]
    if source is op.source and dest is op.dest:
        return None
    new: linalg.Relayout
    if isinstance(op, linalg.Pack):
        tiles = _with_static_tiles(op, dest)
        new = linalg.Pack.build(source, dest, op.inner_dims_pos, tiles, op.outer_dims_perm, op.padding_value)
    else:
        new = linalg.UnPack.build(source, dest, op.inner_dims_pos, _with_static_tiles(op, source), op.outer_dims_perm)
    return cast_to(rw, rw(new.set_attrs(op.discardable_attrs)), op.result.type)


def with_shape(b: Builder, value: Value, shape: Sequence[int]) -> Value:
    """A tensor cast to this shape, or anything that has it already."""
    if tuple(shape) == operand_shape(value.type):
        return value
    return b(tensor.Cast(value, value.type.replace(shape=tuple(shape))))


def _best_shape(value: Value) -> tuple[int, ...]:
    source = value.op.source.type if isinstance(value.op, tensor.Cast) else None
    return source.shape if isinstance(source, TensorType) and source.is_static else operand_shape(value.type)


@cache
def _has_dynamic_size(types: tuple[Type, ...]) -> bool:
    return any([DYNAMIC in operand_shape(type) for type in types])


@static_shapes.on(linalg.Structured)
def share_loop_sizes(op: linalg.Structured, rw: Rewriter) -> list[Value] | None:
    """What one operand knows of a loop's size holds for all."""
    if not _has_dynamic_size(op.operand_types) or not op.is_on_tensors:
        return None
    maps, shapes = op.indexing_maps, [operand_shape(type) for type in op.operand_types]
    if not all(map(is_projected_permutation, maps)):
        return None
    known: dict[AffineExpr, int] = {}
    for value, shape, indexing in zip(op.operands, shapes, maps, strict=True):
        for loop, size, best in zip(indexing.results, shape, _best_shape(value), strict=True):
            if size != DYNAMIC:
                known.setdefault(loop, best)
    better = []
    for shape, indexing in zip(shapes, maps, strict=True):
        dims = zip(indexing.results, shape, strict=True)
        better.append(tuple([known.get(loop, size) if size == DYNAMIC else size for loop, size in dims]))
    if better == shapes:
        return None
    new: Op = clone_onto(rw, op, [with_shape(rw, *each) for each in zip(op.operands, better, strict=True)])
    return [cast_to(rw, value, old.type) for value, old in zip(new.results, op.results, strict=True)]


patterns = static_shapes + Rules()
patterns.on(linalg.Structured, linalg.Softmax, linalg.Winograd)(absorb_operand_casts)
