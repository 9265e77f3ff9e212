"""Tiles nests of affine loops."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.analysis.affine.dependences import Dependences, Meeting, lexically_positive
from gpuopt.analysis.affine.facts import MAX_DEPTH
from gpuopt.analysis.affine.linear import Linear
from gpuopt.dialects import affine
from gpuopt.dialects.affine.compose import Inputs, canonicalize
from gpuopt.dialects.affine.ops.control import Bound
from gpuopt.interfaces.functions import Function
from gpuopt.ir import AffineDim, AffineMap, Block, Decline, IntegerSet, Region, Rewriter, Value, hint
from gpuopt.ir.builtin.flattening import ZERO, simplify_map
from gpuopt.passes.loops.affine_bounds import constant_trip_count, new_loop, set_bounds, trips_are_multiple_of
from gpuopt.passes.loops.footprint import footprint_bytes
from gpuopt.passes.loops.nests import perfect_nest
from gpuopt.semantics.integers import ceiling_quotient

_DEFAULT_SIZE = 4


def affine_loop_tile(
    root: Function, *, cache_size: int = 512, separate: bool = False, tile_size: int = 0, tile_sizes: Sequence[int] = ()
) -> None:
    """Tile each perfect nest of affine.for that is directly in a function.

    A nest in which that may change the order of two accesses to one cell is left, with a hint.

        affine.for %i = 0 to 100 {          affine.for %tile = 0 to 100 step 32 {
          ...                         =>      affine.for %i = %tile to min (%tile + 32, 100) {

    cache-size: without sizes, choose them so that a tile fits in so many KiB.
    separate: test whether a tile is whole, and then run a copy that has constant trip counts.
    tile-size: the size for every loop.
    tile-sizes: a size for each loop of a nest, outermost first; 4 for the rest.
    """
    if tile_size < 0 or min(tile_sizes, default=1) < 1 or cache_size < 0:
        raise root.plain_error("tile sizes must be positive, and the cache size must not be negative")
    rw, dependences = Rewriter(), Dependences()
    for loop in [op for op in root.children if isinstance(op, affine.For)]:
        nest = perfect_nest(loop)
        if tile_size or tile_sizes:
            sizes = [tile_size] * len(nest) if tile_size else [*tile_sizes, *[_DEFAULT_SIZE] * len(nest)][: len(nest)]
        else:
            sizes = _sizes_for_cache(nest, cache_size * 1024)
        try:
            points = tile(rw, nest, sizes, dependences)[len(nest) :]
        except Decline as reason:
            hint(loop.loc, f"this nest is not tiled: {reason}")
        else:
            if separate:
                _separate_whole_tiles(rw, points)


def _sizes_for_cache(nest: list[affine.For], capacity: int) -> list[int]:
    footprint = footprint_bytes(nest[0])
    if not capacity or (footprint is not None and footprint <= capacity):
        return [1] * len(nest)
    sizes = [_DEFAULT_SIZE] * len(nest)
    if footprint is not None:
        excess = ceiling_quotient(footprint, capacity)
        side = int(excess ** (1 / len(nest)))
        sizes = [*[side] * (len(nest) - 1), max(1, excess // side ** (len(nest) - 1))]
    return [_dividing(size, constant_trip_count(loop)) for loop, size in zip(nest, sizes, strict=True)]


def _dividing(size: int, trips: int | None) -> int:
    """The nearest size below that makes whole tiles, and at least two."""
    if not trips:
        return size
    return next(each for each in range(min(size, max(1, trips // 2)), 0, -1) if trips % each == 0)


def tile(rw: Rewriter, nest: list[affine.For], sizes: Sequence[int], dependences: Dependences) -> list[affine.For]:
    """Returns the loops over tiles, and then those within a tile. Raises `Decline` if that cannot be done."""
    _check(nest, sizes, dependences)
    tiles = [
        new_loop(loop.lower, loop.upper, loop.step * size, nest[0].loc) for loop, size in zip(nest, sizes, strict=True)
    ]
    points = []
    for loop, size, outer in zip(nest, sizes, tiles, strict=True):
        start = outer.body.args[0]
        points.append(new_loop((AffineMap.identity(1), [start]), _tile_end(loop, size, start), loop.step, nest[0].loc))
        rw.replace_uses(loop.body.args[0], points[-1].body.args[0])
    rw.move_before(nest[0])
    for loop in tiles + points:
        rw.move_to_start(rw.insert(loop).body)
    for op in nest[-1].body.ops[:-1]:
        op.move_before(points[-1].body.last or op)
    rw.erase(nest[0])
    return tiles + points


def _tile_end(loop: affine.For, size: int, start: Value) -> Bound:
    trips = constant_trip_count(loop)
    size = size if trips is None else min(size, trips)
    if size == 0 or trips_are_multiple_of(loop, size):
        return AffineMap(1, 0, (AffineDim(0) + size * loop.step,)), [start]
    inputs = Inputs(*loop.upper)
    return inputs.applied([inputs.add(start, as_symbol=False) + size * loop.step, *loop.upper_bound_map.results])


def _check(nest: list[affine.For], sizes: Sequence[int], dependences: Dependences) -> None:
    outer = nest[0]
    if len(nest) > MAX_DEPTH:
        raise Decline(f"it has more than {MAX_DEPTH} loops")
    if any([loop.results for loop in nest]):
        raise Decline("a loop has iter_args")
    if not all([outer.defined_outside(value) for loop in nest for value in loop.operands]):
        raise Decline("the bounds of a loop depend on another")
    if not all([0 < loop.step * size < 2**63 for loop, size in zip(nest, sizes, strict=True)]):
        raise Decline("a step would not be a positive index")
    # Cutting only the innermost loop changes no order.
    for meeting in dependences.meetings(outer) if max(sizes[:-1], default=1) > 1 else ():
        if _is_reversed(meeting, nest, sizes):
            first, second = [access.op.name for access in meeting.accesses]
            raise Decline(f"that may change the order of '{first}' and '{second}', which may touch the same memory")


def _is_reversed(meeting: Meeting, nest: list[affine.For], sizes: Sequence[int]) -> bool:
    """Whether one of the two runs can be in an earlier iteration, but in a later tile."""
    variables = [loop.body.args[0] for loop in nest]
    if len(list(filter(meeting.may_differ, variables))) < 2:
        return False
    distances, tile_distances = list(map(meeting.distance, variables)), list[Linear]()
    if _always_steps_back(meeting, distances):
        return True
    for loop, variable, size in zip(nest, variables, sizes, strict=True):
        origin = meeting.shared.extreme(meeting.shared.results(*loop.lower), is_max=True)
        first, second = [(run.of(variable) - origin) // (size * loop.step) for run in (meeting.first, meeting.second)]
        tile_distances.append(second - first)
    return any(
        meeting.is_possible(earlier, later_tile)
        for sign in (1, -1)
        for earlier in lexically_positive([each * sign for each in distances])
        for later_tile in lexically_positive([each * -sign for each in tile_distances])
    )


def _always_steps_back(meeting: Meeting, distances: list[Linear]) -> bool:
    """mlir-opt's reason to refuse, even where these sizes would do: a dependence runs against an inner loop."""
    for signed in distances, [-each for each in distances]:
        for position, earlier in enumerate(lexically_positive(signed)):
            if meeting.is_possible(earlier):
                system = meeting.system(earlier)
                if any(system.implies(-each - 1) for each in signed[position + 1 :]):
                    return True
    return False


def _separate_whole_tiles(rw: Rewriter, points: list[affine.For]) -> None:
    inputs, margins = Inputs(), []
    for loop in points:
        whole, *limits = inputs.adopt(*loop.upper)
        margins += [limit - whole for limit in limits]
    if any([loop.step != 1 for loop in points]):
        return
    map, operands = canonicalize(*inputs.applied(margins or [ZERO]))
    condition = IntegerSet(map.num_dims, map.num_symbols, simplify_map(map).results, (False,) * len(margins) or (True,))
    branches = [Block(), Block()]
    rw.build_at(points[0])
    rw.insert(affine.If(condition, operands, (), Region(branches[0]), Region(branches[1])))
    copy = rw.move_to_end(branches[0]).clone(points[0])
    for loop in perfect_nest(copy)[: len(points)]:
        upper, values = loop.upper
        set_bounds(loop, upper=canonicalize(upper.with_results(upper.results[:1]), values))
    branches[1].insert(points[0])
    for branch in branches:
        rw.move_to_end(branch).insert(affine.Yield(()))
