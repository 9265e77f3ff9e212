"""Cuts one loop of an op in two, and finds tile sizes that cover a loop exactly."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gpuopt.dialects import arith, cf, linalg, tensor
from gpuopt.dialects.affine.compose import apply, composed_apply
from gpuopt.dialects.affine.extremes import extreme, known_divisor
from gpuopt.dialects.affine.ops.indices import Min
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.interfaces.tiling import Box, tiling_of
from gpuopt.interfaces.views import Index, known
from gpuopt.ir import AffineDim, AffineExpr, AffineMap, AffineSymbol, Builder, Decline, Op, Rewriter, Value
from gpuopt.passes.linalg.tiling import with_destinations

_D0, _D1, _D2 = map(AffineDim, range(3))
_S0, _S1, _S2, _S3 = map(AffineSymbol, range(4))
# Gives an expression of some symbols: as a number, or as a new op.
Compute = Callable[..., Index]


def split(rw: Rewriter, op: linalg.Structured, loop: int, point: Index) -> tuple[Op, Op | None]:
    """Replace an op by one for the iterations before `point`, and one for the rest unless there can be none."""
    model = tiling_of(op)
    if (known(point) or 0) < 0:
        raise Decline(f"a chunk size cannot be {known(point)}")
    model.check([known_divisor(point) if each == loop else 0 for each in range(len(op.iterator_types))])
    rw.build_at(op)
    offsets, sizes = model.domain(rw)
    middle = extreme(rw, Min, AffineMap(3, 0, (_D0, _D1 + _D2)), [point, offsets[loop], sizes[loop]])
    rest = apply(rw, _D0 + _D1 - _D2, [offsets[loop], sizes[loop], middle])
    if known(rest) == 0:
        return op, None

    def part(offset: Index, size: Index, inits: Sequence[Value]) -> tuple[Op, list[Value]]:
        box = Box([*offsets[:loop], offset, *offsets[loop + 1 :]], [*sizes[:loop], size, *sizes[loop + 1 :]])
        copy = with_destinations(op, inits)
        tile = tiling_of(copy).tile(rw, box)
        updated = [
            rw(tensor.InsertSlice.of(value, init, *tiling_of(copy).result_position(rw, number, box).lists))
            for number, (value, init) in enumerate(zip(tile.values, inits, strict=True))
        ]
        copy.erase()
        return tile.op, updated

    first, results = part(offsets[loop], middle, [op.operands[op.tied_operand(each)] for each in op.results])
    second, results = part(apply(rw, _D0 + _D1, [offsets[loop], middle]), rest, results)
    rw.replace(op, results)
    return first, second


def by_numbers(expr: AffineExpr, *symbols: Index) -> Index:
    return apply(Builder(), expr, symbols=symbols)


def by_ops(b: Builder) -> Callable[..., Value]:
    return lambda expr, *symbols: b(composed_apply(AffineMap(0, len(symbols), (expr,)), symbols))


class TwoSizes(NamedTuple):
    low: Index
    high: Index
    low_count: Index
    covered: Index  # all of the loop, if the divisor divides that


def two_sizes(compute: Compute, extent: Index, target: Index, divisor: Index) -> TwoSizes:
    """Two neighbouring multiples of `divisor`, near `target`, and how many tiles have the smaller."""
    units = compute(_S0 // _S1, extent, divisor)
    units_per_tile = compute((_S0 + _S1 - 1) // _S1, target, divisor)
    tiles = compute((_S0 + _S1 - 1) // _S1, units, units_per_tile)
    low = compute(_S0 // _S1 * _S2, units, tiles, divisor)
    high_count = compute(_S0 % _S1, units, tiles)
    low_count = compute(_S0 - _S1, tiles, high_count)
    high = compute(_S0 + _S1, low, divisor)
    return TwoSizes(low, high, low_count, compute(_S0 * _S1 + _S2 * _S3, low, low_count, high, high_count))


def two_sizes_at_run_time(rw: Rewriter, op: Op, loop: int, target: int, divisor: int) -> TwoSizes:
    wanted = as_value(rw, target), as_value(rw, divisor)
    extent = as_value(rw, tiling_of(op).domain(rw).sizes[loop])
    sizes = two_sizes(by_ops(rw), extent, *wanted)
    is_exact = rw(arith.CmpI("eq", as_value(rw, sizes.covered), extent))
    rw.insert(cf.Assert(is_exact, "could not compute dynamic multi-size tile shapes"))
    return sizes


def _falling(target: int) -> list[int]:
    """The target, and the powers of two below it."""
    return [target, *[1 << bit for bit in reversed(range((target - 1).bit_length()))]]


def falling_sizes(extent: int, target: int) -> list[tuple[int, int]]:
    """Ever smaller tile sizes, each with how much of the loop it covers."""
    found: list[tuple[int, int]] = []
    for size in _falling(target):
        if size <= extent or not found:
            found.append((size, extent - extent % size))
        extent %= size
    return found


def falling_sizes_at_run_time(rw: Rewriter, op: Op, loop: int, target: int) -> list[tuple[Value, Value]]:
    extent, compute = tiling_of(op).domain(rw).sizes[loop], by_ops(rw)
    counts: dict[Value, Value] = {}
    for number in _falling(target):
        size, rest = as_value(rw, number), as_value(rw, extent)
        count = compute(_S0 // _S1, rest, size)
        if not counts:  # mlir-opt has the same ops in another order for the first size
            extent = compute(_S0 % _S1, rest, size)
        is_needed = known(apply(rw, _S0 // _S1, symbols=[rest, size])) != 0
        if counts:
            extent = compute(_S0 % _S1, rest, size)
        if is_needed or not counts:
            counts[size] = count
    return [(size, compute(_S0 * _S1, size, count)) for size, count in counts.items()]
