"""Lets a warp compute a matmul on buffers with one `nvgpu.mma.sync`, each lane loading and storing its own elements."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from gpuopt.dialects import gpu, linalg, memref, nvgpu, vector
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.ir import AffineDim, AffineExpr, Builder, Decline, Rewriter, Value, VectorType, element_of, f16, f32

_Cell = tuple[AffineExpr, AffineExpr]  # the row and the column of an element, from the lane
_Fragment = Sequence[Sequence[_Cell]]  # by register

# The layouts of the PTX ISA, in which the lanes form eight groups of four.
_GROUP, _MEMBER = AffineDim(0) // 4, AffineDim(0) % 4
_PAIR = _MEMBER * 2
_SUMS = [[(_GROUP + row, _PAIR + n) for n in (0, 1)] for row in (0, 8)]
_HALVES = (
    [[(_GROUP + row, _PAIR + column + n) for n in (0, 1)] for column in (0, 8) for row in (0, 8)],
    [[(_PAIR + row + n, _GROUP) for n in (0, 1)] for row in (0, 8)],
    _SUMS,
)
_SINGLES = [[(_GROUP + row, _MEMBER)] for row in (0, 8)], [[(_MEMBER, _GROUP)]], _SUMS
_FRAGMENTS: dict[object, Sequence[_Fragment]] = {
    ((16, 8, 16), (f16, f16, f16)): _HALVES,
    ((16, 8, 16), (f16, f16, f32)): _HALVES,
    ((16, 8, 4), (f32, f32, f32)): _SINGLES,
}
_PLAIN_MAPS = [(AffineDim(row), AffineDim(column)) for row, column in ((0, 2), (2, 1), (0, 1))]


def _indices(b: Builder, cell: _Cell, lane: Value) -> list[Value]:
    return [as_value(b, apply(b, expr, [lane])) for expr in cell]


def _positions(fragment: _Fragment) -> list[tuple[int, int]]:
    return list(product(range(len(fragment)), range(len(fragment[0]))))


def _load(b: Builder, buffer: Value, fragment: _Fragment, lane: Value) -> Value:
    elements = [b(memref.Load(buffer, _indices(b, cell, lane))) for register in fragment for cell in register]
    whole = b(vector.Broadcast(elements[0], VectorType((len(fragment), len(fragment[0])), elements[0].type)))
    for element, position in zip(elements, _positions(fragment), strict=True):
        whole = b(vector.Insert.at(element, whole, *position))
    return whole


def rewrite_as_mma_sync(rw: Rewriter, op: linalg.Matmul) -> None:
    """Raises `Decline` unless the op is just what one instruction does. `f32` is multiplied as `tf32`."""
    shape, types = tuple(op.static_loop_ranges), tuple(map(element_of, op.operand_types))
    fragments = _FRAGMENTS.get((shape, types))
    if fragments is None or not op.is_on_buffers or [map.results for map in op.indexing_maps] != _PLAIN_MAPS:
        raise Decline("it must be a plain matmul on buffers, of 16x8x16 in f16 or of 16x8x4 in f32")
    launch = op.enclosing(gpu.Launch)
    lane = rw(gpu.ThreadId("x") if launch and launch.block_size_x.const == 32 else gpu.LaneId())
    a, b, c = [_load(rw, buffer, fragment, lane) for buffer, fragment in zip(op.operands, fragments, strict=True)]
    sums = rw(nvgpu.MmaSync(a, b, c, mma_shape=shape, tf32_enabled=types[0] is f32))
    elements = [rw(vector.Extract.at(sums, *position)) for position in _positions(_SUMS)]
    for element, cell in zip(elements, [cell for register in _SUMS for cell in register], strict=True):
        rw.insert(memref.Store(element, op.operands[2], _indices(rw, cell, lane)))
    rw.erase(op)
