"""Tiles a reduction into partial results, one more dimension for each loop that is cut, and then combines those."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from gpuopt.dialects import arith, linalg, tensor
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.linalg.building import clone_onto, insert_whole
from gpuopt.dialects.linalg.tiling import offset_indices, operand_slices
from gpuopt.dialects.vector.maps import is_projected_permutation, picked_dims
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.tiling import Box, Tile
from gpuopt.interfaces.views import Index, known
from gpuopt.ir import AffineDim, AffineSymbol, Attribute, Decline, Op, Rewriter, Value
from gpuopt.passes.linalg.combiners import combiners_of
from gpuopt.passes.linalg.tiling import Cut, Tiler, for_nest, forall_over

_S0, _S1 = AffineSymbol(0), AffineSymbol(1)


class PartialReduction(NamedTuple):
    fills: Sequence[Op]
    partial: Op
    merges: Sequence[Op]
    loop: LoopLike


class _Reducer:
    def __init__(
        self, rw: Rewriter, op: linalg.Structured, sizes: Sequence[int], is_count: bool, loops: Sequence[int]
    ) -> None:
        self.rw, self.op, self.tiler = rw, op, Tiler(rw, op, sizes, is_count, ())
        cut = [loop for loop, size in enumerate(sizes) if size]
        self.loops = [loop for loop in dict.fromkeys(loops or op.loops_of("reduction")) if loop in cut]
        self.other_cuts = [loop for loop in cut if loop not in self.loops]
        self.maps = op.init_maps
        self.combiners = combiners_of(op)
        if not op.is_on_tensors:
            raise Decline("expected operation to have tensor semantics")
        if any([op.iterator_types[loop] != "reduction" for loop in cut]):
            raise Decline("tiling parallel dimensions is not supported with partial reduction tiling strategies")
        if not self.loops:
            raise Decline("no reduction is given a size")
        if len(self.combiners) != len(op.inits):
            raise Decline("its body does not just join a term to each init, by an op that has a neutral element")
        if not all([is_projected_permutation(map) and set(cut).isdisjoint(picked_dims(map)) for map in self.maps]):
            raise Decline("an init is not indexed by a permutation of parallel loops")

    def start(self, cuts: Sequence[Cut], extents: Sequence[Index]) -> list[Op]:
        """Neutral partial results, with these further dimensions."""
        rw = self.rw
        fills: list[Op] = []
        for map, combiner in zip(self.maps, self.combiners, strict=True):
            room = rw(tensor.Empty.of([*[cuts[loop].end for loop in picked_dims(map)], *extents], combiner.term.type))
            fills.append(insert_whole(rw, linalg.Fill.build([rw(arith.Constant(combiner.neutral))], [room])))
        return fills

    def places(self, box: Box, further: Box) -> list[Box]:
        kept = [[box.sizes[loop] for loop in picked_dims(map)] for map in self.maps]
        return [Box([*[0] * len(sizes), *further.offsets], [*sizes, *further.sizes]) for sizes in kept]

    def inputs(self, box: Box) -> list[Value]:
        slices = operand_slices(self.rw, self.op, box, self.op.num_inputs)
        return [slices[n].result if n in slices else value for n, value in enumerate(self.op.inputs)]

    def elementwise_tile(self, box: Box, inits: Sequence[Value]) -> tuple[Tile, list[Box]]:
        """Each iteration of a tile has its own partial result."""
        rw, op, inputs = self.rw, self.op, self.inputs(box)
        places = self.places(box, Box.at_origin([box.sizes[loop] for loop in self.loops]))
        parts = [rw(tensor.ExtractSlice.of(init, *place.lists)) for init, place in zip(inits, places, strict=True)]
        maps = [map.with_results([*map.results, *[AffineDim(loop) for loop in self.loops]]) for map in self.maps]
        kinds = ["parallel" if loop in self.loops else kind for loop, kind in enumerate(op.iterator_types)]
        all_maps = [*op.indexing_maps[: len(inputs)], *maps]
        new = insert_whole(rw, linalg.Generic.build(inputs, parts, all_maps, kinds, op.regions[0].clone()))
        offset_indices(rw, new, box.offsets)
        return Tile(new, new.results, ()), places

    def whole_tile(
        self, cuts: Sequence[Cut], variables: Sequence[Value], inits: Sequence[Value]
    ) -> tuple[Tile, list[Box]]:
        """Each tile has its own partial result."""
        rw, box = self.rw, self.tiler.box(cuts, variables)
        variable_of = dict(zip(sorted(self.loops), variables, strict=True))

        def places() -> list[Box]:
            numbers: list[Index] = [variable_of[loop] for loop in self.loops]
            if not self.tiler.is_count:
                numbers = [apply(rw, _S0 // _S1, symbols=[variable_of[loop], cuts[loop].step]) for loop in self.loops]
            return self.places(box, Box(numbers, [1] * len(numbers)))

        own, operands = places(), self.inputs(box)
        for init, place in zip(inits, own, strict=True):
            further = range(len(place.sizes) - len(self.loops), len(place.sizes))
            operands.append(rw(tensor.ExtractSlice.of(init, *place.lists, dropped=further)))
        new = clone_onto(rw, self.op, operands)
        assert isinstance(new, linalg.Structured)
        offset_indices(rw, new, box.offsets)
        return Tile(new, new.results, ()), places()

    def finish(self, fills: Sequence[Op], tile: Tile, loop: LoopLike) -> PartialReduction:
        rw = self.rw
        merges: list[Op] = []
        for partial, init, map, combiner in zip(loop.results, self.op.inits, self.maps, self.combiners, strict=True):
            rank = len(map.results)
            merge = linalg.Reduce.build([partial], [init], range(rank, rank + len(self.loops)))
            merges.append(rw.move_after(merges[-1] if merges else loop).insert(merge))
            total = rw.move_to_end(merge.body)(combiner.joining(*merge.body.args))
            rw.insert(linalg.Yield([total]))
        rw.replace(self.op, [merge.result for merge in merges])
        return PartialReduction(fills, tile.op, merges, loop)


def tile_reduction_with_for(
    rw: Rewriter, op: linalg.Structured, sizes: Sequence[int], loops: Sequence[int] = ()
) -> PartialReduction:
    """The `loops`, or all reductions that have a size, become parallel within a tile. Raises `Decline`."""
    reducer = _Reducer(rw, op, sizes, False, loops)
    cuts = reducer.tiler.cuts()
    fills = reducer.start(cuts, [cuts[loop].step for loop in reducer.loops])
    nest, tile = for_nest(
        rw,
        cuts,
        [fill.result for fill in fills],
        lambda cuts, variables, inits: reducer.elementwise_tile(reducer.tiler.box(cuts, variables), inits),
    )
    return reducer.finish(fills, tile, nest[0])


def tile_reduction_with_forall(
    rw: Rewriter,
    op: linalg.Structured,
    sizes: Sequence[int],
    threads: Sequence[int],
    loops: Sequence[int] = (),
    mapping: Sequence[Attribute] | None = None,
) -> PartialReduction:
    """The tiles, of these sizes or this many, are reduced in parallel. Raises `Decline`."""
    reducer = _Reducer(rw, op, threads or sizes, bool(threads), loops)
    if reducer.other_cuts:
        raise Decline(f"tiling is not thread safe at axis #{reducer.other_cuts[0]}, which is not in reduction_dims")
    if threads and not reducer.tiler.model.allows_empty_tiles():
        raise Decline("a thread that has no work would slice past the end of an operand; give tile_sizes instead")
    cuts = reducer.tiler.cuts()
    counts = [
        known(cut.threads or 0) or apply(rw, _S0.ceildiv(_S1), symbols=[cut.end, cut.step])
        for cut in [cuts[loop] for loop in reducer.loops]
    ]
    fills = reducer.start(cuts, counts)
    loop, tile = forall_over(rw, cuts, [fill.result for fill in fills], reducer.whole_tile, mapping)
    return reducer.finish(fills, tile, loop)
