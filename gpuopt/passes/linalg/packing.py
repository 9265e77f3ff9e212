"""Gives a structured op inner loops over tiles, which `linalg.pack` lays out side by side."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gpuopt.dialects import linalg, tensor
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.linalg.dimensions import contraction_dims
from gpuopt.dialects.linalg.indexing import operand_shape, payload_type
from gpuopt.dialects.linalg.sizes import loop_sizes
from gpuopt.dialects.tensor.sizes import dim_op
from gpuopt.dialects.vector.maps import permuted
from gpuopt.interfaces.views import Index, known
from gpuopt.ir import DYNAMIC, AffineDim, AffineExpr, AffineMap, AffineSymbol, Builder, Decline, Rewriter, Value
from gpuopt.passes.linalg.forms import generalize
from gpuopt.passes.linalg.padding_checks import check_padding
from gpuopt.passes.linalg.reordering import interchange, renumber_indices
from gpuopt.passes.linalg.scalars import constant_of, zero_attr

_S0 = AffineSymbol(0)


def packed_room(b: Builder, source: Value, dims: Sequence[int], tiles: Sequence[Index], order: Sequence[int]) -> Value:
    """An empty tensor for a pack to write into."""
    sizes: list[Index] = [
        b(dim_op(b, source, dim)) if size == DYNAMIC else size for dim, size in enumerate(operand_shape(source.type))
    ]
    for dim, tile in zip(dims, tiles, strict=True):
        sizes[dim] = apply(b, AffineDim(0).ceildiv(AffineDim(1)), [sizes[dim], tile])
    return b(tensor.Empty.of([*(permuted(sizes, order) or sizes), *tiles], payload_type(source.type)))


def _divides(tile: Index, size: int) -> bool:
    number = known(tile)
    return number is not None and size != DYNAMIC and size % number == 0


def _check_packing(op: linalg.Structured, tiles: Mapping[int, Index]) -> None:
    if not op.is_on_tensors:
        raise Decline("expected operation on tensors")
    for loop, tile in tiles.items():
        if (known(tile) or 0) < 0:
            raise Decline(f"loop #{loop} cannot have tiles of {known(tile)}")
        for indexing in op.indexing_maps:
            if [expr for expr in indexing.results if AffineDim(loop) in expr.variables] not in ([], [AffineDim(loop)]):
                raise Decline(f"loop #{loop} must index at most one dimension of an operand, and that alone")
    ragged = [loop for loop, tile in tiles.items() if not _divides(tile, op.static_loop_ranges[loop])]
    check_padding(op, ragged, dict(enumerate(map(zero_attr, op.body.arg_types))))


def _pack_operand(b: Builder, value: Value, dims: Sequence[int], tiles: Sequence[Index]) -> Value:
    room = packed_room(b, value, dims, tiles, ())
    shape = operand_shape(value.type)
    element = payload_type(value.type)
    fits = DYNAMIC not in shape and all(map(_divides, tiles, permuted(shape, dims)))
    padding = None if fits else b(constant_of(zero_attr(element), element))
    return b(linalg.Pack.build(value, room, dims, tiles, padding=padding))


def pack(rw: Rewriter, op: linalg.Structured, sizes: Sequence[Index]) -> linalg.Generic:
    """Replace an op by one that has an inner loop for each size but 0. Raises `Decline` before any change."""
    tiles = {loop: size for loop, size in enumerate(sizes) if known(size) != 0}
    _check_packing(op, tiles)
    rw.build_at(op)
    inner = {loop: AffineDim(number) for number, loop in enumerate(tiles, len(sizes))}
    count = len(sizes) + len(tiles)
    operands, maps = list(op.operands), []
    for number, map in enumerate(op.indexing_maps):
        loops = [loop for loop in tiles if AffineDim(loop) in map.results]
        maps.append(AffineMap(count, 0, (*map.results, *[inner[loop] for loop in loops])))
        if loops:
            dims = [map.results.index(AffineDim(loop)) for loop in loops]
            operands[number] = _pack_operand(rw, operands[number], dims, [tiles[loop] for loop in loops])
    iterators = [*op.iterator_types, *permuted(op.iterator_types, tiles)]
    first = op.num_inputs
    new = linalg.Generic.build(operands[:first], operands[first:], maps, iterators, op.regions[0].clone())
    _count_across_tiles(rw, insert_whole(rw, new), tiles, inner)
    results: list[Value] = list(new.results)
    for number, (old, packed) in enumerate(zip(op.inits, new.inits, strict=True)):
        if packed is not old and isinstance(made := packed.op, linalg.Pack):
            results[number] = rw(linalg.UnPack.build(results[number], old, made.inner_dims_pos, made.tiles))
    rw.replace(op, results)
    return new


def _count_across_tiles(
    rw: Rewriter, op: linalg.Generic, tiles: Mapping[int, Index], inner: Mapping[int, AffineDim]
) -> None:
    """Let `linalg.index` give the iterations that the loops had before they were cut."""
    count = len(op.iterators)
    symbols: list[Value] = []
    old: list[AffineExpr] = list(map(AffineDim, range(count - len(tiles))))
    for loop, tile in tiles.items():
        if isinstance(tile, Value):
            old[loop] = old[loop] * AffineSymbol(len(symbols)) + inner[loop]
            symbols.append(tile)
        else:
            old[loop] = old[loop] * tile + inner[loop]
    renumber_indices(rw, op, AffineMap(count, len(symbols), tuple(old)), symbols)


def matmul_loops(op: linalg.Structured) -> tuple[int, int, int] | None:
    """The last m, n and k of a contraction."""
    dims = contraction_dims(op)
    return (dims.m[-1], dims.n[-1], dims.k[-1]) if dims and dims.m and dims.n and dims.k else None


def pack_matmul(
    rw: Rewriter, op: linalg.Structured, sizes: Sequence[Index], multiples: Sequence[int], places: Sequence[int]
) -> linalg.Generic:
    """Make the `matmul_loops` the innermost ones, at these places, and pack them.

    A loop that has a multiple becomes one tile. Raises `Decline` before any change.
    """
    multiples = multiples or (0, 0, 0)
    loops, count = matmul_loops(op), len(op.iterator_types)
    assert loops is not None
    steps = {loop: multiple or size for loop, size, multiple in zip(loops, sizes, multiples, strict=True)}
    _check_packing(op, {loop: step for loop, step in steps.items() if known(step) != 0})
    generic = op if isinstance(op, linalg.Generic) else generalize(rw, op)
    last = sorted(range(3), key=places.__getitem__)
    interchange(rw, generic, [loop for loop in range(count) if loop not in loops] + permuted(loops, last))
    rw.move_before(generic)
    tiles: list[Index] = [0] * (count - 3)
    for which, extent in zip(last, loop_sizes(rw, generic)[-3:], strict=True):
        rounded = AffineDim(0).ceildiv(_S0) * _S0
        tiles.append(apply(rw, rounded, [extent], [multiples[which]]) if multiples[which] else sizes[which])
    return pack(rw, generic, tiles)


class Transposed(NamedTuple):
    op: linalg.Generic
    pack: linalg.Pack
    unpack: linalg.UnPack | None


def transpose_pack(
    rw: Rewriter,
    op: linalg.Structured,
    old: linalg.Pack,
    unpack: linalg.UnPack | None,
    outer: Sequence[int],
    inner: Sequence[int],
) -> Transposed:
    """Reorder the dimensions of a pack that only `op` uses, and of the unpack of what `op` writes into it."""
    (use,) = old.out.uses
    number, rank = use.index, len(old.outer_order)
    if number in op.init_span() and op.tied_result(number).users != ([unpack] if unpack else []):
        raise Decline("the packed result has a user other than the unpack that is transposed with it")
    if unpack and (list(unpack.outer_order), unpack.inner_dims_pos) != (list(old.outer_order), old.inner_dims_pos):
        raise Decline("the unpack has another layout than the pack")
    order = permuted(old.outer_order, outer) if outer else list(old.outer_order)
    inner = inner or range(len(old.tiles))
    dims, tiles = permuted(old.inner_dims_pos, inner), permuted(old.tiles, inner)
    rw.move_before(old)
    rw.loc = op.loc
    room = packed_room(rw, old.source, dims, tiles, order)
    new_pack = rw.insert(linalg.Pack.build(old.source, room, dims, tiles, order, old.padding_value))
    operands, maps, first = list(op.operands), list(op.indexing_maps), op.num_inputs
    moved = [*(outer or range(rank)), *[rank + each for each in inner]]
    operands[number] = new_pack.out
    maps[number] = maps[number].with_results(permuted(maps[number].results, moved))
    new = linalg.Generic.build(operands[:first], operands[first:], maps, op.iterator_types, op.regions[0].clone())
    insert_whole(rw.move_before(op), new)
    new_unpack = None
    if unpack:
        its_tiles = permuted(unpack.tiles, inner)
        new_unpack = linalg.UnPack.build(new.tied_result(number), unpack.dest, dims, its_tiles, order)
        rw.move_before(unpack).replace(unpack, new_unpack)
    rw.replace(op, new)
    rw.replace(old, new_pack)
    return Transposed(new, new_pack, new_unpack)
