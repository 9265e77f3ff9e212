"""Pads the operands of a structured op, so that its loops have round or static sizes."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from gpuopt.analysis.affine.bounds import constant_bound, constant_difference
from gpuopt.analysis.affine.facts import Facts
from gpuopt.dialects import affine, bufferization, linalg, tensor
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.linalg.building import clone_onto, insert_whole
from gpuopt.dialects.linalg.indexing import indexing_fault, loop_sources, operand_shape, payload_type
from gpuopt.dialects.linalg.sizes import loop_sizes
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.sizes import size_of
from gpuopt.interfaces.shapes import RESULT_SHAPES
from gpuopt.interfaces.tiling import Box
from gpuopt.interfaces.views import Index, known, statics_of, with_constants
from gpuopt.ir import (
    DYNAMIC,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineSymbol,
    Attribute,
    Decline,
    Op,
    Rewriter,
    TensorType,
    Value,
)
from gpuopt.ir.builtin.data_layout import round_up
from gpuopt.ir.builtin.flattening import ONE, linear_form
from gpuopt.passes.linalg.padding_checks import check_padding
from gpuopt.passes.linalg.scalars import constant_of, zero_attr

_D0, _D1, _S0 = AffineDim(0), AffineDim(1), AffineSymbol(0)


class Padded(NamedTuple):
    op: Op
    pads: list[Op]
    copies: list[Op]


def _padding_of(op: linalg.Structured, given: Sequence[Attribute]) -> dict[int, Attribute]:
    """By the number of the operand; zeros if none is given."""
    if not op.is_on_tensors:
        raise Decline("expected operation on tensors")
    if 0 in op.static_loop_ranges:
        raise Decline("an operand has no elements")
    types = op.body.arg_types
    return dict(enumerate(given[: len(types)] or list(map(zero_attr, types))))


def _reusable(source: Value, type: TensorType, padding: Attribute | None) -> Value | None:
    """The tensor of which `source` is the start, if that was computed in place on a like padding."""
    slice = source.op
    if not isinstance(slice, tensor.ExtractSlice) or slice.source.type is not type or slice.dropped_dims:
        return None
    first = slice.source
    while isinstance(first.op, linalg.Structured):
        first = first.op.inits[first.index]
    pad = first.op
    if not isinstance(pad, tensor.Pad) or not isinstance(pad.source.op, tensor.ExtractSlice) or any(pad.static_low):
        return None
    if not slice.has_zero_offsets or not slice.has_unit_strides or pad.constant_padding is None:
        return None
    same = [constant_difference((source, dim), (pad.source, dim)) == 0 for dim in range(type.rank)]
    return slice.source if all(same) and pad.constant_padding.const_attr is padding else None


def _pad_to(
    rw: Rewriter, source: Value, sizes: Sequence[Index | None], padding: Value, nofold: bool, may_reuse: bool
) -> Value:
    """A size of None stays dynamic and as it is."""
    type = TensorType(statics_of([DYNAMIC if size is None else size for size in sizes]), payload_type(source.type))
    if may_reuse and (earlier := _reusable(source, type, padding.const_attr)):
        return earlier
    high = [
        0 if size is None else apply(rw, _D0 - _D1, [size, size_of(rw, source, dim)]) for dim, size in enumerate(sizes)
    ]
    return insert_whole(rw, tensor.Pad.of(source, [0] * type.rank, high, padding, type, nofold)).out


def _finish(rw: Rewriter, op: linalg.Structured, operands: Sequence[Value], copy_back: str) -> Padded:
    reify = RESULT_SHAPES.of(op)
    shapes = reify(op, rw) if reify else None
    assert shapes is not None
    new = clone_onto(rw, op, operands)
    results = [
        cast_to(rw, rw(tensor.ExtractSlice.of(value, *Box.at_origin(sizes).lists)), old.type)
        for value, sizes, old in zip(new.results, shapes, op.results, strict=True)
    ]
    copies: list[Op] = []
    for value, init in zip(results, op.inits, strict=True):
        if copy_back == "linalg.copy":
            copies.append(insert_whole(rw, linalg.Copy.build([value], [init])))
        elif copy_back != "none":
            copies.append(rw.insert(bufferization.MaterializeInDestination(value, init, init.type)))
    rw.replace(op, [copy.result for copy in copies] or results)
    return Padded(new, [value.op for value in operands if isinstance(value.op, tensor.Pad)], copies)


def _multiples_of(op: linalg.Structured, number: int, multiples: Mapping[int, int]) -> dict[int, int]:
    """For each dimension of an operand that a padded loop indexes."""
    results = op.indexing_maps[number].results
    return {
        dim: multiple
        for loop, multiple in multiples.items()
        for dim, expr in enumerate(results)
        if AffineDim(loop) in expr.variables
    }


def _is_start_of_tile(value: Value) -> bool:
    return not isinstance(value.op, affine.Min) and any([isinstance(user, affine.Min) for user in value.users])


def tile_bound(size: Index, dim: int | None = None) -> int | None:
    """An upper bound. That of a tile is the tile size, even if the whole is smaller, since a script counts on that."""
    facts = Facts(stop=_is_start_of_tile)
    subject = facts.of(size, dim)
    bound = facts.system.maximum(subject)
    return constant_bound(size, dim, upper=True) if bound is None else bound


def reached_ranges(op: linalg.Structured) -> list[int]:
    """Like `static_loop_ranges`, and for a dynamic loop the most iterations that it is known to have at some time."""
    ranges = list(op.static_loop_ranges)
    for loop, (number, dim) in enumerate(loop_sources(op.indexing_maps) or ()):
        if ranges[loop] == DYNAMIC:
            facts = Facts()
            size = facts.of(op.operands[number], dim)
            most = facts.system.maximum(size) if facts.is_exact else None
            ranges[loop] = DYNAMIC if most is None else most
    return ranges


def _bounding_shape(value: Value, multiples: Mapping[int, int], keep_dynamic: bool) -> list[int]:
    shape = list(operand_shape(value.type))
    for dim, multiple in multiples.items():
        if shape[dim] == DYNAMIC and keep_dynamic:
            continue
        bound = tile_bound(value, dim)
        if bound is None:
            raise Decline(f"dimension {dim} of an operand has no constant bound")
        shape[dim] = round_up(bound, multiple)
    return shape


def _grown_loops(op: linalg.Structured, shapes: Sequence[Sequence[int]], multiples: Mapping[int, int]) -> set[int]:
    """Those that may have more iterations on operands of these shapes."""
    grown = set()
    for value, map, shape in zip(op.operands, op.indexing_maps, shapes, strict=True):
        for dim, (expr, size) in enumerate(zip(map.results, shape, strict=True)):
            if isinstance(expr, AffineDim) and expr.position in multiples:
                if size == DYNAMIC:
                    is_same = multiples[expr.position] == 1
                else:
                    is_same = constant_bound(value, dim, upper=False) == size
                if not is_same:
                    grown.add(expr.position)
    return grown


def _may_grow(value: Value, shape: Sequence[int], dims: Collection[int]) -> bool:
    """Whether an operand may be smaller than this shape in one of these dimensions."""
    return any([shape[dim] == DYNAMIC or shape[dim] != operand_shape(value.type)[dim] for dim in dims])


def _dynamic_sizes(rw: Rewriter, value: Value) -> dict[int, Index]:
    return {dim: size_of(rw, value, dim) for dim, size in enumerate(operand_shape(value.type)) if size == DYNAMIC}


def pad_to_bounds(
    rw: Rewriter,
    op: linalg.Structured,
    multiples: Mapping[int, int],
    values: Sequence[Attribute] = (),
    nofold: Collection[int] = (),
    copy_back: str = "bufferization.materialize_in_destination",
    keep_dynamic: bool = False,
) -> Padded:
    """Replace an op by one in which each loop of `multiples` has the least such static size that bounds it.

    The operands numbered in `nofold` get a pad even if they need none. With `keep_dynamic`, a dynamic size is only
    rounded up. Raises `Decline` before any change.
    """
    padding = _padding_of(op, values)
    if any([multiple < 1 for multiple in multiples.values()]):
        raise Decline("a size cannot be padded to a multiple of less than 1")
    wanted = [_multiples_of(op, number, multiples) for number in range(len(op.operands))]
    shapes = [_bounding_shape(value, each, keep_dynamic) for value, each in zip(op.operands, wanted, strict=True)]
    padded = [
        number
        for number, value in enumerate(op.operands)
        if isinstance(value.type, TensorType) and (number in nofold or _may_grow(value, shapes[number], wanted[number]))
    ]
    if padded and padded[-1] not in padding:
        raise Decline(f"no padding value is given for operand #{padded[-1]}")
    types = tuple(map(TensorType, map(tuple, shapes), op.body.arg_types))
    if fault := indexing_fault(op.indexing_maps, types, len(op.iterator_types)):
        raise Decline(f"the padded operands would not fit together: {fault}")
    grown = _grown_loops(op, shapes, multiples)
    check_padding(op, grown, padding)
    rw.build_at(op)
    dynamic = [_dynamic_sizes(rw, value) if keep_dynamic else {} for value in op.operands]
    operands = list(op.operands)
    sums_padding = not grown.isdisjoint(op.loops_of("reduction"))
    for number in padded:
        sizes: list[Index | None] = [None if size == DYNAMIC else size for size in shapes[number]]
        element = rw(constant_of(padding[number], payload_type(operands[number].type)))
        for dim, size in dynamic[number].items():
            multiple = wanted[number].get(dim)
            sizes[dim] = size if multiple is None else apply(rw, _S0.ceildiv(multiple) * multiple, symbols=[size])
        may_reuse = number in op.init_span() or not sums_padding
        operands[number] = _pad_to(rw, operands[number], sizes, element, number in nofold, may_reuse)
    return _finish(rw, op, operands, copy_back)


def _is_tile_extent(extent: Index, size: Index) -> bool:
    """Whether a loop's extent is that of a tile of this size, which may be the last."""
    if not isinstance(extent, Value) or not isinstance(extent.op, affine.Min) or (length := known(size)) is None:
        return False
    return AffineConstant(length) in extent.op.map.results and (constant_bound(extent, upper=False) or 0) > 0


def _needed_size(
    rw: Rewriter, expr: AffineExpr, loops: Sequence[Index], sizes: Sequence[Index], to_multiples: bool
) -> Index:
    """One more than the greatest value of an index, when the loops have been padded."""
    factors = linear_form(expr) or {}
    terms = []
    for loop, (extent, size) in enumerate(zip(loops, sizes, strict=True)):
        if factor := factors.get(AffineDim(loop)):
            if to_multiples and not _is_tile_extent(extent, size):
                span = apply(rw, _D0.ceildiv(_S0) * _S0 * factor, [extent], [size])
            else:
                span = apply(rw, _D0 * factor, [size])
            terms.append(apply(rw, _D0 - factor, [span]))
    total = sum(map(AffineDim, range(1, len(terms))), start=_D0)
    return apply(rw, total + 1 + factors.get(ONE, 0), terms)


def _is_padded_already(extent: int, size: int | None, to_multiples: bool) -> bool:
    if size is None or not to_multiples:
        return extent == size
    return size == 1 or (extent != DYNAMIC and extent % size == 0)


def pad_loops(
    rw: Rewriter,
    op: linalg.Structured,
    sizes: Sequence[Index],
    values: Sequence[Attribute] = (),
    to_multiples: bool = False,
) -> Padded:
    """Replace an op by one whose loops have these sizes, or are padded `to_multiples` of them.

    A 0 leaves a loop alone. Raises `Decline` before any change.
    """
    padding, ranges = _padding_of(op, values), op.static_loop_ranges
    if len(padding) < len(op.operands):
        raise Decline(f"no padding value is given for operand #{len(padding)}")
    for expr in [expr for map in op.indexing_maps for expr in map.results]:
        factors = linear_form(expr)
        if factors is None or min(factors.values(), default=0) < 0:
            raise Decline(f"an operand that is indexed by '{expr}' cannot be padded")
    reached = reached_ranges(op)
    given = {loop: size for loop, size in enumerate(sizes[: len(ranges)]) if known(size) != 0}
    grown = set()
    for loop, size in given.items():
        number = known(size)
        least = 1 if to_multiples else max(reached[loop], 1)
        if number is not None and number < least:
            raise Decline(f"loop #{loop} cannot be padded to {number}")
        if not _is_padded_already(ranges[loop], number, to_multiples):
            grown.add(loop)
    check_padding(op, grown, padding)
    rw.build_at(op)
    loops, operands = loop_sizes(rw, op), list(op.operands)
    targets = [given.get(loop, 1 if to_multiples else extent) for loop, extent in enumerate(loops)]
    for number, (value, map) in enumerate(zip(op.operands, op.indexing_maps, strict=True)):
        if not isinstance(value.type, TensorType):
            continue
        needed = [
            _needed_size(rw, expr, loops, targets, to_multiples) if expr.variables else size_of(rw, value, dim)
            for dim, expr in enumerate(map.results)
        ]
        # An image may be larger than its windows need.
        shape = [
            max(size, have) if isinstance(size, int) else size
            for size, have in zip(with_constants(needed), value.type.shape, strict=True)
        ]
        element = rw(constant_of(padding[number], value.type.element))
        operands[number] = _pad_to(rw, value, shape, element, False, number in op.init_span())
    return _finish(rw, op, operands, "none")
