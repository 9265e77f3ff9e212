"""Fuses producers into loops over tiles: where a loop takes a slice of a result, it computes just that slice."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from gpuopt.dialects import linalg, scf, tensor
from gpuopt.dialects.affine.ops.indices import MapOp
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.sizes import sizes_of
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.effects import is_dead_if_unused, is_effect_free, is_trivially_dead
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.reshapes import shape_of
from gpuopt.interfaces.tiling import Box, Tile, tiling_of
from gpuopt.interfaces.views import Index, are_known_equal, known
from gpuopt.ir import DYNAMIC, Decline, Op, Region, Rewriter, Value
from gpuopt.ir.verify.dominance import Dominance
from gpuopt.passes.linalg.tiling import Tiled


class Fused(NamedTuple):
    producer: Op
    tile: Tile


@contextmanager
def _copy_at(point: Op, producer: Op, inits: dict[int, Value]) -> Iterator[Op]:
    """A copy with some other operands, which stands before `point` for as long as it is being tiled."""
    copy = producer.clone()
    for number, value in inits.items():
        copy.set_operand(number, value)
    copy.move_before(point)
    try:
        yield copy
    finally:
        copy.erase()


def _tile_for(rw: Rewriter, slice: tensor.ExtractSlice, result: Value, inits: dict[int, Value]) -> Tile:
    """What computes the slice of a result, just before it, with all its dimensions."""
    assert result.op is not None
    if not slice.has_unit_strides:
        raise Decline("the slice has strides")
    if not is_effect_free(result.op):
        raise Decline(f"'{result.op.name}' has effects, which would be repeated")
    rw.move_before(slice)
    rw.loc = result.loc
    with _copy_at(slice, result.op, inits) as copy:
        return tiling_of(copy).result_tile(rw, result.index, Box(slice.mixed_offsets, slice.mixed_sizes))


def _as_slice(rw: Rewriter, value: Value, slice: tensor.ExtractSlice, sizes: Sequence[Index] | None = None) -> Value:
    """A tile with the type of the slice, which may lack dimensions of size 1."""
    if slice.dropped_dims:
        whole = Box.at_origin(sizes_of(rw, value) if sizes is None else sizes)
        value = rw(tensor.ExtractSlice.of(value, *whole.lists, dropped=slice.dropped_dims))
    return cast_to(rw, value, slice.out.type)


def _before_loops(value: Value, loops: Sequence[LoopLike]) -> tuple[Value, int | None]:
    """What a value carried by the loops starts as, and if all of them carry it, its number among those of the first."""
    position = None
    for loop in reversed(loops):
        if value not in loop.carried_args:
            return value, None
        position = loop.carried_args.index(value)
        value = loop.initial_values[position]
    return value, position


def fuse_producer_of_slice(rw: Rewriter, slice: tensor.ExtractSlice, tiled: Tiled) -> Fused:
    """Give the users of a slice within the loops a tile of its producer. The slice is left, unused.

    A slice of what the loops carry counts as one of its first value. Raises `Decline` before any change.
    """
    result, position = _before_loops(slice.source, tiled.loops)
    producer = result.op
    if producer is None:
        raise Decline("the source of the slice has no producer")
    if result is not slice.source and tiled.revisits:
        raise Decline("a reduction is tiled, so each of its steps would start again from the init")
    inits = {}
    if position is not None and isinstance(producer, DestinationStyle):
        inits[producer.tied_operand(result)] = slice.source
    tile = _tile_for(rw, slice, result, inits)
    rw.replace_uses(slice.out, _as_slice(rw, tile.values[0], slice, slice.mixed_sizes))
    if position is not None and inits:  # the loops now start from the producer's init
        (number,) = inits
        outermost = tiled.loops[0]
        first_carried = len(outermost.operands) - len(outermost.results)
        outermost.set_operand(first_carried + position, producer.operands[number])
        rw.changed(outermost)
    return Fused(producer, tile)


def _leave_unused_copies(rw: Rewriter, slice: tensor.ExtractSlice, tiled: Tiled) -> None:
    """mlir-opt copies the producer and the slice before it finds that it cannot fuse them. They are dead code."""
    result, _ = _before_loops(slice.source, tiled.loops)
    is_fused_there = result is not slice.source and tiled.revisits
    if result.op is not None and is_dead_if_unused(result.op) and not is_fused_there:
        copy = rw.move_before(slice).clone(result.op)
        rw.clone(slice, {slice.source: copy.results[result.index]})


def fuse_producers(
    rw: Rewriter, tiled: Tiled, tidy: Callable[[Sequence[Op]], Sequence[Op]] = lambda slices: slices
) -> list[Fused]:
    """Fuse into a tiled op its producers, theirs, and so on, as far as they can be.

    `tidy` may rewrite each batch of new slices, and gives those to go on from. Producers left unused are erased.
    """
    fused: list[Fused] = []
    pending = deque(tidy(tiled.tile.slices) if tiled.loops else ())
    while pending:
        slice = pending.popleft()
        if isinstance(slice, tensor.ExtractSlice) and not slice.is_erased:
            try:
                fused.append(fuse_producer_of_slice(rw, slice, tiled))
            except Decline:
                _leave_unused_copies(rw, slice, tiled)
            else:
                pending += tidy(fused[-1].tile.slices)
    for producer in dict.fromkeys([each.producer for each in fused]):
        if producer.is_unused and not producer.is_erased:
            rw.erase(producer)
    return fused


def _are_same(first: Index, second: Index) -> bool:
    """Whether they are one value, or are computed in the same way."""
    if are_known_equal(first, second):
        return True
    if not isinstance(first, Value) or not isinstance(second, Value):
        return False
    ours, theirs = first.op, second.op
    if not isinstance(ours, MapOp) or not isinstance(theirs, MapOp):
        return False
    return ours.name == theirs.name and ours.map is theirs.map and all(map(_are_same, ours.operands, theirs.operands))


def _insertions(loop: scf.Forall) -> list[tensor.ParallelInsertSlice]:
    assert loop.body.last is not None
    return loop.body.last.find(tensor.ParallelInsertSlice)


def _is_own_part(slice: tensor.ExtractSlice, loop: scf.Forall, shared: Value) -> bool:
    """Whether the slice starts where this iteration puts its part of a shared output, which no other one writes."""
    parts = [each for each in _insertions(loop) if each.dest is shared]
    return bool(parts) and all([all(map(_are_same, each.mixed_offsets, slice.mixed_offsets)) for each in parts])


def _carried_inits(slice: tensor.ExtractSlice, producer: Op) -> dict[int, Value]:
    """For the inits that the loop around the slice also starts from, what it carries: they can share a buffer."""
    loop, found = slice.parent_op, {}
    if not isinstance(loop, LoopLike) or not isinstance(producer, DestinationStyle):
        return {}
    around = [each for each in loop.ancestors() if isinstance(each, LoopLike)]
    for number in producer.init_span():
        is_read = not isinstance(producer, linalg.Structured) or producer.reads(number)
        for carried, first in zip(loop.carried_args, loop.initial_values, strict=True):
            origins = [_before_loops(first, around[:depth][::-1])[0] for depth in range(len(around) + 1)]
            is_fresh = isinstance(loop, scf.Forall) and _is_own_part(slice, loop, carried)
            if producer.operands[number] in origins and (is_fresh or not (is_read or loop.is_parallel)):
                found[number] = carried
    return found


def _covers(slice: tensor.ExtractSlice, loop: scf.Forall) -> bool:
    """Whether the slices of all iterations make up their source: each range is whole, or is one that cuts an output."""
    shape = shape_of(slice.source)
    ranges = {
        (offset, size, extent): None
        for part in _insertions(loop)
        for offset, size, extent in zip(part.mixed_offsets, part.mixed_sizes, shape_of(part.dest), strict=True)
    }
    for offset, size, extent in zip(slice.mixed_offsets, slice.mixed_sizes, shape, strict=True):
        if known(offset) == 0 and known(size) == extent != DYNAMIC:
            continue
        same = [
            each for each in ranges if _are_same(each[0], offset) and _are_same(each[1], size) and each[2] == extent
        ]
        if not same:
            return False
        del ranges[same[0]]
    return True


def _also_yielding(rw: Rewriter, loop: scf.Forall, result: Value, tile: Value, part: Box) -> scf.Forall:
    """Replace the loop by one that also puts together the tiles of a result, if ops after it use that."""
    dominance, producer = Dominance(), result.op
    later = {user for user in result.users if not loop.contains(user) and dominance.dominates(loop.results[0], user)}
    if not later or not isinstance(producer, linalg.Generic):
        return loop
    init, body = producer.inits[result.index], loop.body
    shared = body.add_arg(init.type, init.loc)
    new = scf.Forall.build(loop.bounds, [*loop.outputs, init], Region(body))
    new.mapping = loop.mapping
    rw.move_before(loop).insert(new)
    assert tile.op is not None
    destination = tile.op.operands[producer.tied_operand(result)].op
    if destination is not None:
        askers = {user for user in init.users if isinstance(user, tensor.Dim) and new.contains(user)}
        rw.replace_uses(init, shared, {destination, *askers}.__contains__)
    rw.move_before(_insertions(new)[0]).insert(tensor.ParallelInsertSlice.of(tile, shared, *part.lists))
    rw.replace(loop, new.results[:-1])
    rw.replace_uses(result, new.results[-1], later.__contains__)
    return new


def _fuse_into_slice(rw: Rewriter, producer: Op, container: Op) -> tuple[Op, Op]:
    slices = [user for value in producer.results for user in value.users if isinstance(user, tensor.ExtractSlice)]
    slice = next((each for each in slices if container.contains(each)), None)
    if slice is None:
        raise Decline("no slice of it is taken")
    result, part = slice.source, Box(slice.mixed_offsets, slice.mixed_sizes)
    is_direct = slice.parent_op is container and bool(container.results)
    can_yield = is_direct and isinstance(container, scf.Forall) and _covers(slice, container)
    is_deeper = isinstance(container, LoopLike) and not isinstance(slice.parent_op, LoopLike)
    tile = _tile_for(rw, slice, result, _carried_inits(slice, producer))
    rw.replace(slice, _as_slice(rw, tile.values[0], slice))
    if is_deeper and producer.is_unused:  # only then does mlir-opt erase it
        rw.erase(producer)
    if can_yield and isinstance(container, scf.Forall):
        container = _also_yielding(rw, container, result, tile.values[0], part)
    return tile.op, container


def _fuse_into_output(rw: Rewriter, producer: Op, loop: Op) -> tuple[Op, Op]:
    """The loop starts from the producer's init instead, and each iteration produces its own part."""
    if not isinstance(loop, scf.Forall) or not isinstance(producer, DestinationStyle):
        raise Decline("it is no shared output")
    for number, shared in zip(loop.init_span(), loop.carried_args, strict=True):
        result = loop.operands[number]
        readers = [user for user in shared.users if user not in _insertions(loop) and not is_trivially_dead(user)]
        slice = readers[0] if len(readers) == 1 else None
        if result.op is producer and isinstance(slice, tensor.ExtractSlice) and _is_own_part(slice, loop, shared):
            init = producer.tied_operand(result)
            tile = _tile_for(rw, slice, result, {init: shared})
            rw.replace(slice, _as_slice(rw, tile.values[0], slice))
            loop.set_operand(number, producer.operands[init])
            rw.changed(loop)
            return tile.op, loop
    raise Decline("no iteration takes just its own part of it")


def fuse_into(rw: Rewriter, producer: Op, container: Op) -> tuple[Op, Op]:
    """Compute a producer at one of its uses within `container`: just the slice taken if it can be tiled, else whole.

    Gives the new op, and the container, which has been replaced if it is an `scf.forall` that got another result.
    The producer mostly stays, even if unused. Raises `Decline` before any change.
    """
    for way in _fuse_into_slice, _fuse_into_output:
        with suppress(Decline):
            return way(rw, producer, container)
    uses = [use for value in producer.results for use in reversed(value.uses) if container.contains(use.op)]
    if not uses or any([use.op is container for use in uses]) or not is_effect_free(producer):
        raise Decline("could not fuse it into the containing op")
    user, number = uses[0].op, uses[0].index
    copy = rw.move_before(user).clone(producer)
    user.set_operand(number, copy.results[user.operands[number].index])
    rw.changed(user)
    return copy, container
