"""Tiles any op that has a `Tiling` model: it becomes loops over tiles, around the same op on one tile."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from gpuopt.dialects import arith, scf, tensor, vector
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.affine.extremes import extreme, maximum, minimum
from gpuopt.dialects.affine.ops.indices import Max, Min
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.building import slice_of
from gpuopt.dialects.vector.maps import inverse, permuted
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.reshapes import shape_of
from gpuopt.interfaces.shapes import result_sizes
from gpuopt.interfaces.tiling import Box, Tile, Tiling, tiling_of
from gpuopt.interfaces.views import Index, known
from gpuopt.ir import (
    DYNAMIC,
    AffineDim,
    AffineMap,
    AffineSymbol,
    Attribute,
    Block,
    Builder,
    Decline,
    Op,
    Region,
    Rewriter,
    Value,
    element_of,
    index,
)
from gpuopt.ir.operation import AnyOp
from gpuopt.semantics.integers import ceiling_quotient

_D0, _D1, _S0, _S1, _S2 = AffineDim(0), AffineDim(1), AffineSymbol(0), AffineSymbol(1), AffineSymbol(2)


class Tiled(NamedTuple):
    """What has replaced an op."""

    loops: Sequence[LoopLike]  # outermost first; none if no loop was cut
    tile: Tile
    results: Sequence[Value]
    revisits: bool  # whether several iterations write the same part of a result, as when a reduction is cut


class Cut(NamedTuple):
    """How one loop of an op is divided."""

    start: Index
    end: Index
    step: Index  # 0 if it is not
    threads: Index | None = None

    @property
    def is_cut(self) -> bool:
        return known(self.step if self.threads is None else self.threads) != 0

    def range_at(self, b: Builder, variable: Value) -> tuple[Index, Index]:
        """The offset and size of a tile, from the induction variable."""
        if self.threads is not None:
            return self._share_of(b, variable, self.threads)
        end, step = known(self.end), known(self.step)
        if step == 1 or (end is not None and step and end % step == 0):
            return variable, self.step
        rest_or_step = AffineMap(1, 2, (_S0 - _D0, _S1))
        return variable, extreme(b, Min, rest_or_step, [variable, as_value(b, self.end), self.step])

    def _share_of(self, b: Builder, thread: Value, threads: Index) -> tuple[Index, Index]:
        offset, size = apply(b, _D0 + _D1 * _S0, [self.start, thread], [self.step]), self.step
        if known(apply(b, _S1 - (_D0 + _D1 * _S0), [self.start, threads], [self.step, self.end])) != 0:
            size = minimum(b, apply(b, _S0 - _D0, [offset], [self.end]), self.step)
        end, step, count = known(self.end), known(self.step), known(threads)
        all_have_work = end is not None and step is not None and count is not None and step * (count - 1) < end
        return offset, size if all_have_work else maximum(b, 0, size)


def _multiple(size: Index, extent: int, is_count: bool) -> int:
    """A number of which all offsets of tiles are multiples; 0 if there is just one tile."""
    number = known(size)
    if number is not None and number < 0:
        raise Decline(f"a {'number of threads' if is_count else 'tile size'} cannot be {number}")
    if number is None:
        return 1
    if number == 0:
        return 0
    if is_count:
        if number == 1 or extent == 1:
            return 0
        return 1 if extent == DYNAMIC else ceiling_quotient(extent, number)
    return 0 if 0 <= extent <= number else number


def _padded(given: Sequence[Index], count: int) -> list[Index]:
    if any([known(each) != 0 for each in given[count:]]):
        raise Decline(f"too many tiles provided, expected at most {count} found {len(given)}")
    return [*given[:count], *[0] * (count - len(given))]


def _destinations(rw: Rewriter, op: Op) -> list[Value]:
    """What the loops start from: the inits, or new tensors for an op that has none."""
    if isinstance(op, DestinationStyle):
        return [op.operands[op.tied_operand(result)] for result in op.results]
    with rw.excursion():
        rw.move_before(op)
        return [
            rw(tensor.Empty.of(result_sizes(rw, result) or shape_of(result), element_of(result.type)))
            for result in op.results
        ]


def with_destinations(op: AnyOp, destinations: Sequence[Value]) -> AnyOp:
    """A detached copy that writes into other tensors. It is to be erased once it has been tiled."""
    copy = op.clone()
    if isinstance(copy, DestinationStyle):
        for result, value in zip(copy.results, destinations, strict=True):
            copy.set_operand(copy.tied_operand(result), value)
    return copy


def _tile_unless_idle(
    rw: Rewriter, model: Tiling[Op], box: Box, shares: Sequence[Value], inits: Sequence[Value]
) -> Tile:
    """The last threads may have a share of 0, and give back their empty parts of the inits."""
    has_work = rw(arith.CmpI("sgt", as_value(rw, minimum(rw, *shares)), as_value(rw, 0)))
    idle = [slice_of(rw, init, model.result_position(rw, number, box)).result for number, init in enumerate(inits)]
    branch = rw.insert(scf.If.build(has_work, [each.type for each in idle]))
    with rw.excursion():
        tile = model.tile(rw.move_to_start(branch.then_region.entry), box)
        if idle:
            rw.insert(scf.Yield(tile.values))
            rw.move_to_end(branch.else_region.entry).insert(scf.Yield(idle))
    return tile._replace(values=branch.results)


class Tiler:
    """Checks that an op can be cut by these sizes, or numbers of threads, and makes its tiles."""

    def __init__(
        self, rw: Rewriter, op: Op, sizes: Sequence[Index], is_count: bool, interchange: Sequence[int]
    ) -> None:
        self.rw, self.op, self.is_count = rw, op, is_count
        self.model: Tiling[Op] = tiling_of(op)
        kinds = self.model.iterator_types()
        self.sizes = _padded(sizes, len(kinds))
        self.order = [*interchange, *range(len(interchange), len(kinds))]
        if sorted(self.order) != list(range(len(kinds))):
            raise Decline("invalid interchange vector, not a permutation of the entire iteration space")
        multiples = [_multiple(*each, is_count) for each in zip(self.sizes, self.model.static_sizes(), strict=True)]
        self.model.check(multiples)
        self.cut_reductions = [loop for loop, kind in enumerate(kinds) if kind == "reduction" and multiples[loop]]

    def cuts(self, scalable: Collection[int] = ()) -> list[Cut]:
        """In the order of the new loops, which are to stand where the builder then is."""
        rw = self.rw.move_after(self.op)
        rw.loc = self.op.loc
        cuts: list[Cut] = []
        for start, end, size in zip(*self.model.domain(rw), self.sizes, strict=True):
            if len(cuts) in scalable:
                cuts.append(Cut(start, end, rw(arith.MulI(as_value(rw, size), rw(vector.VectorScale())))))
            elif self.is_count and known(size) != 0:
                cuts.append(Cut(start, end, apply(rw, (_S1 - _S0).ceildiv(_S2), symbols=[start, end, size]), size))
            else:
                cuts.append(Cut(start, end, size))
        return permuted(cuts, self.order)

    def box(self, cuts: Sequence[Cut], variables: Sequence[Value]) -> Box:
        """The iterations of one tile."""
        remaining = iter(variables)
        ranges = [cut.range_at(self.rw, next(remaining)) if cut.is_cut else (cut.start, cut.end) for cut in cuts]
        ranges = permuted(ranges, inverse(self.order))
        return Box([offset for offset, _ in ranges], [size for _, size in ranges])

    def body(self, cuts: Sequence[Cut], variables: Sequence[Value], inits: Sequence[Value]) -> tuple[Tile, list[Box]]:
        rw, box, copy = self.rw, self.box(cuts, variables), with_destinations(self.op, inits)
        model = tiling_of(copy)
        shares = [size for size in box.sizes if isinstance(size, Value) and isinstance(size.op, Max)]
        if shares and self.is_count and not model.allows_empty_tiles():
            tile = _tile_unless_idle(rw, model, box, shares, inits)
        else:
            tile = model.tile(rw, box)
        copy.erase()
        return tile, [self.model.result_position(rw, number, box) for number in range(len(tile.values))]

    def finish(self, loops: Sequence[LoopLike], tile: Tile) -> Tiled:
        results = loops[0].results if loops else tile.values
        self.rw.replace(self.op, results)
        return Tiled(loops, tile, results, bool(self.cut_reductions))

    def untiled(self) -> Tiled:
        copy = self.rw.clone(self.op)
        return self.finish((), Tile(copy, copy.results, ()))


# From the induction variables and what the loops carry: one tile, and where its values belong.
Body = Callable[[Sequence[Cut], Sequence[Value], Sequence[Value]], tuple[Tile, list[Box]]]


def for_nest(rw: Rewriter, cuts: Sequence[Cut], inits: Sequence[Value], body: Body) -> tuple[list[scf.For], Tile]:
    chosen = [cut for cut in cuts if cut.is_cut]
    lowers = [as_value(rw, cut.start) for cut in chosen]
    uppers = [as_value(rw, cut.end) for cut in chosen]
    steps = [as_value(rw, cut.step) for cut in chosen]
    loops: list[scf.For] = []
    for lower, upper, step in zip(lowers, uppers, steps, strict=True):
        loop = rw.insert(scf.For.build(lower, upper, step, inits, rw.loc))
        if loops and inits:
            rw.insert(scf.Yield(loop.results))
        loops.append(loop)
        rw.move_to_start(loop.body)
        inits = loop.iter_args
    tile, places = body(cuts, [loop.induction_var for loop in loops], inits)
    updated = [
        rw(tensor.InsertSlice.of(value, init, *box.lists))
        for value, init, box in zip(tile.values, inits, places, strict=True)
    ]
    if updated:
        rw.insert(scf.Yield(updated))
    return loops, tile


def forall_over(
    rw: Rewriter, cuts: Sequence[Cut], inits: Sequence[Value], body: Body, mapping: Sequence[Attribute] | None
) -> tuple[scf.Forall, Tile]:
    chosen = [cut for cut in cuts if cut.is_cut]
    ranges = [(cut.start, cut.end, cut.step) if cut.threads is None else (0, cut.threads, 1) for cut in chosen]
    block = Block([index] * len(chosen) + [init.type for init in inits], rw.loc)
    loop = scf.Forall.build(list(zip(*ranges, strict=True)), inits, Region(block))
    loop.mapping = mapping
    rw.insert(loop)
    end = rw.move_to_end(block).insert(scf.InParallel(Region(Block())))
    rw.move_before(end)
    tile, places = body(cuts, block.args[: len(chosen)], block.args[len(chosen) :])
    rw.move_to_end(end.region.entry)
    for value, shared, box in zip(tile.values, block.args[len(chosen) :], places, strict=True):
        rw.insert(tensor.ParallelInsertSlice.of(value, shared, *box.lists))
    return loop, tile


def tile_with_for(
    rw: Rewriter, op: Op, sizes: Sequence[Index], interchange: Sequence[int] = (), scalable: Collection[int] = ()
) -> Tiled:
    """Replace an op by an `scf.for` for each size that is not 0, nested in the order of `interchange`.

    The sizes of the `scalable` loops count `vector.vscale` times.
    Raises `Decline`, before any change, if the op cannot be tiled so.
    """
    tiler = Tiler(rw, op, sizes, False, interchange)
    cuts = tiler.cuts(scalable)
    inits = _destinations(rw, op)
    if not any([cut.is_cut for cut in cuts]):
        return tiler.untiled()
    return tiler.finish(*for_nest(rw, cuts, inits, tiler.body))


def tile_with_forall(
    rw: Rewriter,
    op: Op,
    sizes: Sequence[Index] = (),
    *,
    threads: Sequence[Index] = (),
    mapping: Sequence[Attribute] | None = None,
    interchange: Sequence[int] = (),
    normalize: bool = True,
) -> Tiled:
    """Replace an op by one `scf.forall` over tiles of these `sizes`, or over this many `threads` in each loop.

    With `normalize` it counts tiles, and else elements. Raises `Decline` as `tile_with_for` does.
    """
    tiler = Tiler(rw, op, threads or sizes, bool(threads), interchange)
    if tiler.cut_reductions:
        raise Decline(f"tiling is not thread safe at axis #{tiler.cut_reductions[0]}, which is a reduction")
    cuts = tiler.cuts()
    inits = _destinations(rw, op)
    if not any([cut.is_cut for cut in cuts]):
        return tiler.untiled()
    loop, tile = forall_over(rw, cuts, inits, tiler.body, mapping)
    tiled = tiler.finish([loop], tile)
    if normalize and not threads:
        loop = normalize_forall(rw, loop)
    return tiled._replace(loops=[loop], results=loop.results)


def normalize_forall(rw: Rewriter, loop: scf.Forall) -> scf.Forall:
    """Replace a loop by one that counts from 0 by 1, unless it does."""
    lower, upper, steps = loop.bounds
    if set(map(known, lower)) <= {0} and set(map(known, steps)) <= {1}:
        return loop
    rw.move_before(loop)
    counts = [apply(rw, (_S1 - _S0).ceildiv(_S2), symbols=each) for each in zip(lower, upper, steps, strict=True)]
    new = scf.Forall.build([[0] * loop.rank, counts, [1] * loop.rank], loop.outputs, Region(loop.body))
    new.mapping = loop.mapping
    rw.insert(new)
    rw.move_to_start(new.body)
    for variable, start, step in zip(new.body.args, lower, steps, strict=False):
        users = set(variable.users)
        scaled = as_value(rw, apply(rw, _S0 + _D0 * _S1, [variable], [start, step]))
        rw.replace_uses(variable, scaled, users.__contains__)
    rw.replace(loop, new)
    return new
