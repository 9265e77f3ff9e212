"""`mma.sync`, in the nvgpu dialect and in NVVM. Each lane holds the elements that the PTX ISA gives it.

A *fragment* is an array of a lane's elements in order, with lanes last. A *layout* gives each its row and column.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gpuopt.dialects import nvgpu, nvvm
from gpuopt.dialects.nvvm.ops.mma import ELEMENT_BITS, HALVES
from gpuopt.ir import IntegerType, Op, Type, VectorType, bf16, element_of, f32, i32
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.simulator.encoding import bitcast
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.rounding import to_float
from gpuopt.simulator.subgroups import WARP, require_whole_warps
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, DType, as_unsigned, dtype_of, members_of, width_of

Layout = tuple[Array, Array]
_LANE = np.arange(WARP)
_GROUP, _IN_GROUP = np.divmod(_LANE, 4)
_TF32_BITS = np.uint32(0xFFFFE000)


def _in_tiles(count: int, rows: int, neighbours: int) -> Layout:
    """In tiles of 8 rows, down the matrix and then across. A group of four lanes has a row, and each some neighbours.

    That holds for A and C, and for the transpose of B.
    """
    tile, within = np.divmod(np.arange(count)[:, None], neighbours)
    across, down = np.divmod(tile, rows // 8)
    return 8 * down + _GROUP, (4 * across + _IN_GROUP) * neighbours + within


# In m8n8k4 on `f16`, each quad of lanes and the quad 16 further on compute a product of their own. These layouts
# stack the four matrices, each 8 rows below the last.
_QUAD_ROWS = 8 * (_GROUP % 4) + 4 * (_LANE // 16)


def _in_quads(count: int, is_along_rows: bool) -> Layout:
    """A lane has a row of the matrix, or else half a column."""
    element = np.arange(count)[:, None]
    return (_QUAD_ROWS + _IN_GROUP, element) if is_along_rows else (_QUAD_ROWS + element, _IN_GROUP)


def _sums_in_quads(dtype: DType) -> Layout:
    if dtype.itemsize == 2:
        return _in_quads(8, is_along_rows=True)
    element = np.arange(8)[:, None]
    return _QUAD_ROWS + (_LANE & 1) + (element & 2), (element & 5) + (_LANE & 2)


def _matrices(t: Threads, fragment: Array, layout: Layout) -> Array:
    """One for each warp, in a type in which sums are exact or nearly so."""
    wide = t.everywhere(fragment).astype(np.int64 if fragment.dtype.kind in "iub" else np.float64)
    by_warp = np.moveaxis(wide.reshape(len(fragment), -1, WARP), 1, 0)
    matrices = np.zeros((len(by_warp), layout[0].max() + 1, layout[1].max() + 1), wide.dtype)
    matrices[:, layout[0], layout[1]] = by_warp
    return matrices


def _fragment(matrices: Array, layout: Layout, dtype: DType, saturates: bool = False) -> Array:
    exact = np.moveaxis(matrices[:, layout[0], layout[1]], 0, 1).reshape(-1, len(matrices) * WARP)
    if dtype.kind != "i":
        return np.asarray(to_float(exact, dtype))
    bounded: Array = exact.clip(-(2**31), 2**31 - 1) if saturates else exact
    return bounded.astype(dtype)


def _as_factor(fragment: Array) -> Array:
    """Of an `f32`, a tensor core reads 10 bits of the fraction."""
    return (fragment.view(np.uint32) & _TF32_BITS).view(np.float32) if fragment.dtype == np.float32 else fragment


def _multiply_tiles(
    t: Threads,
    shape: Sequence[int],
    fragments: Sequence[Array],
    bits: int,
    saturates: bool,
    counts_differences: bool = False,
) -> Array:
    (a, b, c), (m, n, _), in_register = fragments, shape, max(32 // bits, 1)
    left = _matrices(t, _as_factor(a), _in_tiles(len(a), m, in_register))
    right = _matrices(t, _as_factor(b), _in_tiles(len(b), n, in_register)).swapaxes(1, 2)
    product = left @ (1 - right) + (1 - left) @ right if counts_differences else left @ right
    sums = _in_tiles(len(c), m, 2)
    return _fragment(product + _matrices(t, c, sums), sums, c.dtype, saturates)


@meanings.of("nvgpu.mma.sync", meets="subgroup", poison="uses")
def _product(op: nvgpu.MmaSync, t: Threads, *vectors: Array) -> Array:
    require_whole_warps(op, t)
    if op.out.type is not op.matrix_c.type:
        raise op.error("must give a vector like the one that it adds to")
    fragments = [each.reshape(-1, each.shape[-1]) for each in vectors]
    found = _multiply_tiles(t, op.mma_shape, fragments, width_of(op.matrix_a.type), saturates=True)
    return found.reshape(*vector_shape(op.out.type), -1)


@meanings.of("nvgpu.rcp", poison="elementwise")
def _reciprocal(op: Op, t: Threads, x: Array) -> Array:
    """Numbers too small to be normal count as zero, going in and coming out."""

    def flushed(numbers: Array) -> Array:
        return np.where(abs(numbers) < np.finfo(np.float32).tiny, np.copysign(np.float32(0), numbers), numbers)

    return flushed(1 / flushed(x))


def _unpacked(t: Threads, registers: Sequence[Array], name: str | None = None) -> Array:
    """`name` is PTX's for the elements of a factor, which may be packed in words."""
    parts = [t.everywhere(each) for each in registers]
    if name and registers[0].dtype == np.int32:
        element: Type = {"tf32": f32, "bf16": bf16}.get(name) or IntegerType(ELEMENT_BITS[name])
        parts = [bitcast(each, i32, VectorType((32 // ELEMENT_BITS[name],), element)) for each in parts]
        parts = [as_unsigned(each, element) if name[0] == "u" else each for each in parts]
    return np.concatenate([each.reshape(-1, t.count) for each in parts])


def _multiply_in_quads(op: nvvm.MmaSync, t: Threads, a: Array, b: Array, c: Array, dtype: DType) -> Array:
    left = _matrices(t, a, _in_quads(4, op.layout_a == "row")).reshape(-1, 8, 4)
    right = _matrices(t, b, _in_quads(4, op.layout_b == "col")).reshape(-1, 8, 4).swapaxes(1, 2)
    sums = (left @ right).reshape(-1, 32, 8) + _matrices(t, c, _sums_in_quads(c.dtype))
    return _fragment(sums, _sums_in_quads(dtype), dtype)


@meanings.of("nvvm.mma.sync", meets="subgroup", poison="uses")
def _product_of_registers(op: nvvm.MmaSync, t: Threads, *registers: Array) -> tuple[Array, ...]:
    require_whole_warps(op, t)
    assert op.type_a and op.type_b  # the verifier has seen to that
    if ELEMENT_BITS.get(op.type_b) != ELEMENT_BITS[op.type_a] or (op.b1_op == "none" and op.type_a == "b1"):
        raise op.error(f"is no instruction for '{op.type_a}' and '{op.type_b}'")
    names = {"operand_a": op.type_a, "operand_b": op.type_b, "operand_c": None}
    a, b, c = [_unpacked(t, [registers[at] for at in op.field_span(field)], name) for field, name in names.items()]
    register = (members_of(op.out.type) or ())[0]
    if (op.shape.m, op.type_a) == (8, "f16"):
        found = _multiply_in_quads(op, t, a, b, c, dtype_of(element_of(register)))
    else:
        is_xor = op.type_a == "b1" and op.b1_op == "xor_popc"
        saturates = op.overflow == "satfinite"
        found = _multiply_tiles(t, op.shape.sizes, (a, b, c), ELEMENT_BITS[op.type_a], saturates, is_xor)
    return tuple(found.reshape(-1, 2, t.count) if register is HALVES else found)
