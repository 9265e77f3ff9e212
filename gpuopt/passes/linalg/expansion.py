"""Fuses a reshape with a structured op by splitting the op's loops, so that it works on the expanded shape."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import linalg, tensor
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.building import clone_onto, insert_whole
from gpuopt.dialects.linalg.indexing import loop_sources, operand_shape
from gpuopt.dialects.linalg.sizes import operand_sizes
from gpuopt.dialects.tensor.ops.reshapes import regrouped_shape
from gpuopt.dialects.tensor.sizes import sizes_of
from gpuopt.dialects.vector.maps import is_projected_permutation, permuted, picked_dims, picking
from gpuopt.interfaces.reshapes import Groups, Regrouping, groups_of
from gpuopt.interfaces.views import Index, statics_of
from gpuopt.ir import AffineDim, AffineMap, AffineSymbol, Op, Rewriter, Rules, TensorType, Value
from gpuopt.passes.linalg.reshape_motion import expand_before_pad, hoist_definitions, pad_before_collapse
from gpuopt.passes.linalg.rule_sets import Control, has_one_use


class _Splitting:
    """Each loop of an op becomes a group of loops, as a reshape of the operand of that number splits its dimensions."""

    def __init__(self, op: linalg.Structured, number: int, groups: Groups) -> None:
        self.op, self.number = op, number
        self.reshaped = dict(zip(picked_dims(op.indexing_maps[number]), groups, strict=True))
        self.loops = groups_of([len(self.reshaped.get(loop, [loop])) for loop in range(len(op.iterator_types))])

    def new_loops(self, map: AffineMap) -> list[int]:
        """Those that index an operand which had this map."""
        return [new for loop in picked_dims(map) for new in self.loops[loop]]

    def groups(self, map: AffineMap) -> Groups:
        return groups_of([len(self.loops[loop]) for loop in picked_dims(map)])

    def loop_sizes(self, old: Sequence[Index], expanded: Sequence[Index]) -> list[Index]:
        """From the sizes of the old loops, and of the expanded operand."""
        sizes: list[Index] = []
        for loop, size in enumerate(old):
            sizes += permuted(expanded, self.reshaped[loop]) if loop in self.reshaped else [size]
        return sizes

    def fits(self, expanded: Sequence[int]) -> bool:
        """Whether each operand can be expanded: a group is dynamic just if the dimension that it splits is."""
        sizes = self.loop_sizes(self.op.static_loop_ranges, expanded)
        for map, type in zip(self.op.indexing_maps, self.op.operand_types, strict=True):
            shape = statics_of([sizes[loop] for loop in self.new_loops(map)])
            if regrouped_shape(shape, self.groups(map)) != operand_shape(type):
                return False
        return True

    def expanded(self, rw: Rewriter, value: Value, map: AffineMap, sizes: Sequence[Index]) -> Value:
        shape = [sizes[loop] for loop in self.new_loops(map)]
        if statics_of(shape) == operand_shape(value.type):
            return value
        return rw(tensor.ExpandShape.of(value, self.groups(map), shape))

    def new_op(self, rw: Rewriter, operands: Sequence[Value], sizes: Sequence[Index]) -> Op:
        op, start = self.op, self.op.num_inputs
        if isinstance(op, (linalg.Fill, linalg.Copy)):
            return clone_onto(rw, op, operands)
        maps = [picking(len(sizes), self.new_loops(map)) for map in op.indexing_maps]
        if isinstance(op, linalg.Transpose):
            permutation = [maps[0].results.index(loop) for loop in maps[1].results]
            return rw.insert(linalg.Transpose.build(operands[0], operands[1], permutation))
        iterators = [kind for kind, group in zip(op.iterator_types, self.loops, strict=True) for _ in group]
        new = linalg.Generic.build(operands[:start], operands[start:], maps, iterators, op.regions[0].clone())
        for old in insert_whole(rw, new).index_ops():
            if self.loops[old.dim] != (old.dim,):
                with rw.excursion():
                    rw.replace(old, _joined_index(rw.move_after(old), self.loops[old.dim], sizes))
        return new


def _joined_index(rw: Rewriter, loops: Sequence[int], sizes: Sequence[Index]) -> Value:
    inner = [rw(linalg.Index(loop)) for loop in loops[1:]]
    total: Index = rw(linalg.Index(loops[0]))
    for loop, position in zip(loops[1:], inner, strict=True):
        total = apply(rw, AffineDim(0) + AffineDim(1) * AffineSymbol(0), [position, total], [sizes[loop]])
    return as_value(rw, total)


def _can_split(op: linalg.Structured, number: int) -> bool:
    maps = op.indexing_maps
    return op.is_on_tensors and bool(maps[number].results) and all(map(is_projected_permutation, maps))


def expand_loops(rw: Rewriter, op: linalg.Structured, number: int, reshape: Regrouping) -> list[Value] | None:
    """What stands for the results of `op`, once it works on the expanded form of its operand of that number.

    `reshape` either collapses that input, or expands the result of that init. None if the types do not allow it.
    """
    splitting = _Splitting(op, number, reshape.reassociation)
    is_input = isinstance(reshape, tensor.CollapseShape)
    expanded: Sequence[Index]
    if isinstance(reshape, tensor.ExpandShape):
        expanded = reshape.mixed_output_shape
        if statics_of(expanded) != operand_shape(reshape.out.type) or not splitting.fits(statics_of(expanded)):
            return None
        if not hoist_definitions(rw, reshape.output_shape, op):
            return None
        rw.move_before(op)
    elif splitting.fits(operand_shape(reshape.src.type)):
        expanded = sizes_of(rw.move_before(op), reshape.src)
    else:
        return None
    rw.loc = op.loc
    known = operand_sizes(rw, op)
    sizes = splitting.loop_sizes([known[each][dim] for each, dim in loop_sources(op.indexing_maps) or ()], expanded)
    operands = []
    for position, (value, map) in enumerate(zip(op.operands, op.indexing_maps, strict=True)):
        if is_input and position == number:
            operands.append(reshape.src)
        else:
            operands.append(splitting.expanded(rw, value, map, sizes) if isinstance(value.type, TensorType) else value)
    new = splitting.new_op(rw, operands, sizes)
    return [
        value if value.type is old.type else rw(tensor.CollapseShape(value, splitting.groups(map), old.type))
        for value, old, map in zip(new.results, op.results, op.init_maps, strict=True)
    ]


def expansion_rules(control: Control = has_one_use) -> Rules:
    """They move an `expand_shape` up through a structured op or a pad, and a `collapse_shape` down."""
    rules = Rules()

    @rules.on(tensor.ExpandShape)
    def expand_before_producer(op: tensor.ExpandShape, rw: Rewriter) -> Op | bool | None:
        producer, value = op.src.op, op.src
        if isinstance(producer, tensor.Pad) and control(op, value):
            return expand_before_pad(rw, op, producer)
        if not isinstance(producer, linalg.Structured) or not control(op, value):
            return None
        number = producer.tied_operand(value)
        results = expand_loops(rw, producer, number, op) if _can_split(producer, number) else None
        if results is None:
            return None
        new = results[value.index]
        rw.replace(op, new.op.src if isinstance(new.op, tensor.CollapseShape) else new)
        rw.replace(producer, results)
        return True

    @rules.on(tensor.Pad)
    def collapse_after_pad(op: tensor.Pad, rw: Rewriter) -> Op | None:
        collapse = op.source.op
        is_allowed = isinstance(collapse, tensor.CollapseShape) and control(op, op.source)
        return pad_before_collapse(rw, op, collapse) if is_allowed and isinstance(collapse, Regrouping) else None

    @rules.on(linalg.Structured)
    def collapse_after_consumer(op: linalg.Structured, rw: Rewriter) -> list[Value] | None:
        for number, value in enumerate(op.inputs):
            if isinstance(value.op, tensor.CollapseShape) and _can_split(op, number) and control(op, value):
                return expand_loops(rw, op, number, value.op)
        return None

    return rules
