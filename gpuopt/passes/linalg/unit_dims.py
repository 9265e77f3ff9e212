"""Drops the loops of one iteration from a `linalg.generic`, and the dimensions of size 1 from its operands."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Sequence

from gpuopt.dialects import arith, linalg, memref, tensor
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.linalg.indexing import loop_sources, operand_shape
from gpuopt.dialects.linalg.patterns import fills
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.patterns.values import cast_of_empty, dim_of_empty
from gpuopt.dialects.tensor.sizes import empty_like, sizes_of
from gpuopt.interfaces.reshapes import Groups, groups_of
from gpuopt.interfaces.slices import without
from gpuopt.interfaces.tiling import Box
from gpuopt.interfaces.views import Index
from gpuopt.ir import (
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineMap,
    Builder,
    MemRefType,
    Op,
    Region,
    Rewriter,
    Rules,
    TensorType,
    Type,
    Value,
)
from gpuopt.passes.linalg.operands import overwrites
from gpuopt.passes.linalg.rule_sets import canonical_of
from gpuopt.passes.tensor import result_dims
from gpuopt.passes.tensor.empties import fold_tensor_empty
from gpuopt.rewrite.greedy import apply_greedily

inits_as_inputs, rank_reducing_slices = Rules(), Rules()


def _groups_starting_at(starts: Sequence[int], rank: int) -> Groups:
    """`starts` are those of the groups after the first."""
    return groups_of([end - start for start, end in itertools.pairwise([0, *starts, rank])])


def _groups_without(rank: int, dropped: Collection[int]) -> Groups:
    """Each dropped dimension joins the kept one before it, or else the first."""
    kept = [dim for dim in range(rank) if dim not in dropped]
    return _groups_starting_at(kept[1:], rank) if kept else ()


def _whole_box(b: Builder, value: Value) -> Box:
    return Box.at_origin(sizes_of(b, value))


def _squeezed(b: Builder, value: Value, dropped: Collection[int], by_slices: bool) -> Value:
    type = value.type
    if not dropped or not isinstance(type, (TensorType, MemRefType)):
        return value
    if by_slices:
        kind = tensor.ExtractSlice if isinstance(type, TensorType) else memref.SubView
        return b.fold(kind.of(value, *_whole_box(b, value).lists, dropped=dropped))
    collapse = tensor.CollapseShape if isinstance(type, TensorType) else memref.CollapseShape
    return b(collapse(value, _groups_without(type.rank, dropped), type.replace(shape=without(type.shape, dropped))))


def _unsqueezed(b: Builder, value: Value, type: TensorType, groups: Groups) -> Op:
    """A detached op that puts dimensions of size 1 back."""
    sizes: list[Index] = list(type.shape)
    for size, group in zip(sizes_of(b, value), groups, strict=True):
        if isinstance(size, Value):
            sizes[min(group, key=type.shape.__getitem__)] = size  # DYNAMIC is less than any size
    return tensor.ExpandShape.of(value, groups, sizes, type)


def _is_collapsible(type: Type) -> bool:
    if isinstance(type, MemRefType):
        return type.has_identity_layout
    return isinstance(type, TensorType) and type.encoding is None


def drop_unit_dims(rw: Rewriter, op: linalg.Generic, by_slices: bool = False) -> linalg.Generic | None:
    """Replace an op by one of lower rank, between reshapes or slices. None if it has nothing to drop."""
    units = [loop for loop, size in enumerate(op.static_loop_ranges) if size == 1]
    kept = without(range(len(op.iterator_types)), units)
    zero = AffineConstant(0)
    loops: list[AffineExpr] = [
        zero if loop in units else AffineDim(kept.index(loop)) for loop in range(len(op.iterator_types))
    ]
    maps, dropped = [], []
    for type, map in zip(op.operand_types, op.indexing_maps, strict=True):
        exprs = [expr.substitute(loops) for expr in map.results]
        pairs = zip(exprs, operand_shape(type), strict=True)
        dropped.append([dim for dim, (expr, size) in enumerate(pairs) if expr is zero and size == 1])
        if dropped[-1] and not _is_collapsible(type):
            return None
        maps.append(AffineMap(len(kept), 0, without(exprs, dropped[-1])))
    if not loops or tuple(maps) == op.indexing_maps or loop_sources(tuple(maps)) is None:
        return None
    rw.build_at(op)
    start = op.num_inputs
    operands = [_squeezed(rw, value, dims, by_slices) for value, dims in zip(op.operands, dropped, strict=True)]
    iterators = without(op.iterator_types, units)
    new = linalg.Generic.build(operands[:start], operands[start:], maps, iterators, Region(op.body))
    results = []
    for value, init, dims in zip(insert_whole(rw, new).results, op.inits, dropped[start:], strict=False):
        if dims and by_slices:
            value = rw.fold(tensor.InsertSlice.of(value, init, *_whole_box(rw, init).lists))
        elif dims:
            value = rw(_unsqueezed(rw, value, ranked(init), _groups_without(ranked(init).rank, dims)))
        results.append(value)
    _renumber_indices(rw, new, kept)
    rw.replace(op, results)
    return new


def _renumber_indices(rw: Rewriter, op: linalg.Generic, kept: Sequence[int]) -> None:
    for old in op.index_ops():
        if old.dim not in kept:
            rw.move_before(old).replace(old, arith.index_constant(0))
        elif kept.index(old.dim) != old.dim:
            rw.move_before(old).replace(old, linalg.Index(kept.index(old.dim)))


def drop_unit_dims_of_pad(rw: Rewriter, op: tensor.Pad, by_slices: bool = False) -> tensor.Pad | None:
    source, type = ranked(op.source), ranked(op.out)
    dropped = [
        dim for dim, size in enumerate(source.shape) if size == type.shape[dim] == 1 and dim not in op.padded_dims
    ]
    if source.encoding or op.constant_padding is None or not dropped:
        return None
    rw.build_at(op)
    squeezed = _squeezed(rw, op.source, dropped, by_slices)
    padding = op.padding_at(rw)
    low = without(op.mixed_low, dropped)
    high = without(op.mixed_high, dropped)
    shape = without(type.shape, dropped)
    new = rw.insert(tensor.Pad.of(squeezed, low, high, padding, type.replace(shape=shape), op.nofold))
    if by_slices:
        sizes = iter(sizes_of(rw, new.out))
        room = rw(tensor.Empty.of([1 if dim in dropped else next(sizes) for dim in range(type.rank)], type.element))
        rw.replace(op, rw.fold(tensor.InsertSlice.of(new.out, room, *_whole_box(rw, room).lists)))
    else:
        rw.replace(op, _unsqueezed(rw, new.out, type, _groups_without(type.rank, dropped)))
    return new


def _leading_unit_groups(shape: Sequence[int]) -> Groups:
    """Each dimension of size 1 joins the next larger one, or else the last."""
    ends = [dim + 1 for dim, size in enumerate(shape) if size != 1]
    return _groups_starting_at(ends[:-1], len(shape)) if ends else ()


@rank_reducing_slices.on(tensor.ExtractSlice)
def extract_without_units(op: tensor.ExtractSlice, rw: Rewriter) -> Op | None:
    type = ranked(op.out)
    if 1 not in type.shape:
        return None
    units = [dim for dim, size in enumerate(op.static_sizes) if size == 1]
    squeezed = rw(tensor.ExtractSlice.of(op.source, *op.lists, dropped=units))
    return _unsqueezed(rw, squeezed, type, _leading_unit_groups(type.shape))


@rank_reducing_slices.on(tensor.Insertion)
def insert_without_units(op: tensor.Insertion, rw: Rewriter) -> Op | None:
    shape = operand_shape(op.source.type)
    if 1 not in shape:
        return None
    with rw.excursion():
        rw.move_before(op.outer_op)
        squeezed = rw(tensor.CollapseShape.of(op.source, _leading_unit_groups(shape)))
    return op.of(squeezed, op.dest, *op.lists)


@inits_as_inputs.on(linalg.Generic)
def read_inits_as_inputs(op: linalg.Generic, rw: Rewriter) -> Op | None:
    """Once its reductions are gone, an op that still reads an init is elementwise, and can be fused."""
    if not op.is_on_tensors or not op.is_all_parallel:
        return None
    read = [number for number in op.init_span() if op.reads(number) and overwrites(op, number)]
    if not read:
        return None
    operands = list(op.operands)
    maps = op.indexing_maps
    body = op.body
    start = op.num_inputs
    args = list(body.args)
    for number in read:
        with rw.excursion():
            operands[number] = empty_like(rw.move_after_definition(operands[number]), operands[number])
        args[number] = body.add_arg(args[number].type, args[number].loc)
    body.args = [*args[:start], *[body.args[number] for number in read], *args[start:]]
    inputs = [*op.inputs, *[op.operands[number] for number in read]]
    new_maps = [*maps[:start], *[maps[number] for number in read], *maps[start:]]
    new = linalg.Generic.build(inputs, operands[start:], new_maps, op.iterator_types, Region(body))
    return insert_whole(rw, new.set_attrs(op.annotations))


def unit_dim_rules(by_slices: bool = False) -> Rules:
    """What the pass does in its first step, as rules."""
    rules = Rules()
    rules.add(linalg.Generic, lambda op, rw: bool(drop_unit_dims(rw, op, by_slices)))
    rules.add(tensor.Pad, lambda op, rw: bool(drop_unit_dims_of_pad(rw, op, by_slices)))
    return rules


def fill_and_empty_rules() -> Rules:
    """The canonical patterns that look for a `linalg.fill` or a `tensor.empty`, whichever op they start from."""
    rules = fills.patterns + canonical_of(tensor.Empty)
    rules.add(tensor.Cast, cast_of_empty)
    rules.add(tensor.Dim, dim_of_empty)
    return rules


def tidying_rules(by_slices: bool = False) -> Rules:
    """What cancels the reshapes or slices afterwards."""
    rules = Rules() if by_slices else rank_reducing_slices + canonical_of(tensor.CollapseShape, tensor.ExpandShape)
    return rules + fill_and_empty_rules() + fold_tensor_empty() + result_dims.patterns


def linalg_fold_unit_extent_dims(root: Op, *, use_rank_reducing_slices: bool = False) -> None:
    """Drop the dimensions of size 1 from each `linalg.generic`, `tensor.pad` and slice.

        %r = linalg.generic {...} ins(%a : tensor<1x8xf32>) outs(%b : tensor<1x8xf32>) ...

    becomes

        %0 = tensor.collapse_shape %a [[0, 1]] : tensor<1x8xf32> into tensor<8xf32>
        %1 = tensor.collapse_shape %b [[0, 1]] : tensor<1x8xf32> into tensor<8xf32>
        %2 = linalg.generic {...} ins(%0 : tensor<8xf32>) outs(%1 : tensor<8xf32>) ...
        %r = tensor.expand_shape %2 [[0, 1]] output_shape [1, 8] : tensor<8xf32> into tensor<1x8xf32>

    use-rank-reducing-slices: change the rank by slices, not by reshapes.
    """
    rw = Rewriter()
    for op in root.walk_post():
        if isinstance(op, linalg.Generic):
            drop_unit_dims(rw, op, use_rank_reducing_slices)
        elif isinstance(op, tensor.Pad):
            drop_unit_dims_of_pad(rw, op, use_rank_reducing_slices)
    apply_greedily(root, inits_as_inputs + tidying_rules(use_rank_reducing_slices))
