"""How structured ops and softmax are tiled: a tile is the same op on slices of the operands."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import linalg
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.affine.extremes import known_divisor
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.building import clone_onto, slice_of
from gpuopt.dialects.linalg.indexing import operand_shape, value_at
from gpuopt.dialects.linalg.sizes import loop_sizes
from gpuopt.dialects.linalg.tiling_of_packs import PackTiling, UnPackTiling
from gpuopt.dialects.linalg.tiling_of_winograd import FilterTiling, InputTiling, OutputTiling
from gpuopt.dialects.tensor.sizes import dynamic_sizes_of, size_of
from gpuopt.dialects.vector.maps import is_projected_permutation, picked_dims
from gpuopt.interfaces.tiling import TILING, Box, Tile, Tiling
from gpuopt.interfaces.views import Index, mixed
from gpuopt.ir import (
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineMap,
    AffineSymbol,
    Builder,
    Decline,
    Op,
    Rewriter,
    TensorType,
    Value,
)
from gpuopt.ir.builtin.flattening import simplify_expr

TILING.on(linalg.Pack)(PackTiling)
TILING.on(linalg.UnPack)(UnPackTiling)
TILING.on(linalg.WinogradFilterTransform)(FilterTiling)
TILING.on(linalg.WinogradInputTransform)(InputTiling)
TILING.on(linalg.WinogradOutputTransform)(OutputTiling)


def _never_falls(expr: AffineExpr) -> bool:
    """Whether an index grows with each loop, so that a tile's first and last iterations span all that it reads."""
    match expr:
        case AffineBinary("+", lhs, rhs):
            return _never_falls(lhs) and _never_falls(rhs)
        case AffineBinary(kind, lhs, rhs):
            return kind != "mod" and isinstance(rhs, AffineConstant) and rhs.value > 0 and _never_falls(lhs)
    return True


def _can_slice(expr: AffineExpr, multiples: Sequence[int]) -> bool:
    """Whether a tile, whose loops start again at 0, finds its elements by the same index in a slice."""
    moved = [AffineDim(loop) + AffineSymbol(loop) * multiple for loop, multiple in enumerate(multiples)]
    shift = simplify_expr(simplify_expr(expr.substitute(moved)) - expr)
    return shift.is_symbolic if _never_falls(expr) else shift is AffineConstant(0)


def _last_iterations(b: Builder, box: Box) -> list[Index]:
    return [apply(b, AffineDim(0) - 1, [size]) for size in box.sizes]


def _accessed_part(b: Builder, value: Value, map: AffineMap, box: Box, last: Sequence[Index]) -> Box:
    offsets: list[Index] = []
    sizes: list[Index] = []
    for dim, expr in enumerate(map.results):
        if expr.variables and _never_falls(expr):
            offsets.append(apply(b, expr - (value_at(expr, [0] * map.num_dims) or 0), box.offsets))
            sizes.append(apply(b, AffineSymbol(0) + 1, symbols=[apply(b, expr, last)]))
        else:
            offsets.append(0)
            sizes.append(size_of(b, value, dim))
    return Box(offsets, sizes)


def operand_slices(b: Builder, op: linalg.Structured, box: Box, count: int) -> dict[int, Op]:
    """What a tile needs of the first `count` operands, by their numbers. It takes the others whole."""
    last, parts = _last_iterations(b, box), {}
    for number, (value, map) in enumerate(zip(op.operands[:count], op.indexing_maps, strict=False)):
        is_result = number in op.init_span() and isinstance(value.type, TensorType)
        if is_result or any([expr.variables for expr in map.results]):
            parts[number] = _accessed_part(b, value, map, box, last)
    return {number: slice_of(b, op.operands[number], part) for number, part in parts.items()}


def offset_indices(rw: Rewriter, op: linalg.Structured, offsets: Sequence[Index]) -> None:
    """Let the body of a tile see the iterations of the whole."""
    for old in op.index_ops():
        with rw.excursion():
            users = old.out.users
            new = as_value(rw.move_after(old), apply(rw, AffineDim(0) + AffineDim(1), [old.out, offsets[old.dim]]))
            rw.replace_uses(old.out, new, users.__contains__)


@TILING.on(linalg.Structured)
class StructuredTiling(Tiling[linalg.Structured]):
    def iterator_types(self) -> Sequence[str]:
        return self.op.iterator_types

    def static_sizes(self) -> Sequence[int]:
        return self.op.static_loop_ranges

    def domain(self, b: Rewriter) -> Box:
        with b.excursion():
            sizes = loop_sizes(b.move_before(self.op), self.op)
        return Box.at_origin(sizes)

    def check(self, multiples: Sequence[int]) -> None:
        for number, map in enumerate(self.op.indexing_maps):
            for expr in map.results:
                if not isinstance(expr, AffineDim) and not _can_slice(expr, multiples):
                    raise Decline(f"a tile cannot index a slice of operand #{number} by '{expr}', as the whole op does")

    def allows_empty_tiles(self) -> bool:
        return not any([isinstance(expr, AffineBinary) for map in self.op.indexing_maps for expr in map.results])

    def tile(self, rw: Rewriter, box: Box) -> Tile:
        op, slices = self.op, operand_slices(rw, self.op, box, len(self.op.operands))
        new = clone_onto(rw, op, [slices[n].result if n in slices else value for n, value in enumerate(op.operands)])
        assert isinstance(new, linalg.Structured)
        offset_indices(rw, new, box.offsets)
        return Tile(new, new.results, list(slices.values()))

    def result_position(self, b: Builder, result: int, box: Box) -> Box:
        number = self.op.init_span()[result]
        return _accessed_part(b, self.op.operands[number], self.op.indexing_maps[number], box, _last_iterations(b, box))

    def result_tile(self, rw: Rewriter, result: int, part: Box) -> Tile:
        map = self.op.init_maps[result]
        if not is_projected_permutation(map):
            raise Decline("its result is not indexed by a permutation of some of its loops")
        dims = {loop: dim for dim, loop in enumerate(picked_dims(map))}
        self.check([known_divisor(part.offsets[dims[loop]]) if loop in dims else 0 for loop in range(map.num_dims)])
        offsets, sizes = [list(each) for each in self.domain(rw)]
        for loop, dim in dims.items():
            offsets[loop], sizes[loop] = part.offsets[dim], part.sizes[dim]
        tile = self.tile(rw, Box(offsets, sizes))
        return tile._replace(values=[tile.values[result]])


@TILING.on(linalg.Softmax)
class SoftmaxTiling(Tiling[linalg.Softmax]):
    def iterator_types(self) -> Sequence[str]:
        return ["reduction" if dim == self.op.dimension else "parallel" for dim in range(len(self.static_sizes()))]

    def static_sizes(self) -> Sequence[int]:
        return operand_shape(self.op.input.type)

    def domain(self, b: Rewriter) -> Box:
        with b.excursion():
            zero = as_value(b.move_before(self.op), 0)
            as_value(b, 1)  # mlir-opt leaves this behind
            sizes = mixed(dynamic_sizes_of(b, self.op.input), self.static_sizes())
        return Box([zero] * len(sizes), sizes)

    def check(self, multiples: Sequence[int]) -> None:
        if multiples[self.op.dimension]:
            raise Decline(f"each of its results needs all of dimension {self.op.dimension}")

    def allows_empty_tiles(self) -> bool:
        return True

    def tile(self, rw: Rewriter, box: Box) -> Tile:
        slices = [slice_of(rw, value, box) for value in self.op.operands]
        new = clone_onto(rw, self.op, [each.result for each in slices])
        return Tile(new, new.results, slices)
