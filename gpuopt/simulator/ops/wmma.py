"""Matrices that a subgroup holds together, in the gpu dialect and in NVVM.

The first lane of a subgroup does its work, and is the one that a fault names. NVIDIA does not say which thread has
which element; here they go row by row through the lanes' registers, and round again if there is room.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from gpuopt.dialects import gpu, nvvm
from gpuopt.dialects.nvvm.ops.wmma import fragment_registers
from gpuopt.ir import IntegerType, Op, Type, Value, f16, f32, f64, i32
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.simulator.access import Access, ViewAccess
from gpuopt.simulator.arithmetic import ROWS
from gpuopt.simulator.encoding import footprint
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.memory import Index, Kind, View
from gpuopt.simulator.pointers import accesses
from gpuopt.simulator.rounding import to_float
from gpuopt.simulator.subgroups import WARP, require_lanes, require_whole_warps
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import (
    ALL,
    Array,
    DType,
    Matrix,
    as_unsigned,
    dtype_of,
    index_value,
    is_integer,
    members_of,
    positions,
)

_MatrixAccess = gpu.SubgroupMmaLoadMatrix | gpu.SubgroupMmaStoreMatrix
_FragmentAccess = nvvm.WMMALoad | nvvm.WMMAStore


class _TileAccess(Access):
    is_by_subgroup = True


class _ViewTileAccess(ViewAccess):
    is_by_subgroup = True


@contextmanager
def _leaders_only(op: Op, t: Threads) -> Iterator[Array]:
    """Gives, for each subgroup, whether it runs."""
    batch = t.in_kernel(op)
    require_lanes(op, t, ALL)
    leading = t.mask & (batch.lane_id == 0)
    if not leading.any():
        raise Fault("divergent-barrier", f"{t.who()} is not together with the first of its subgroup here", op.loc)
    with t.only(leading):
        yield leading[batch.leaders]


def _places(shape: Sequence[int], lead: Index, is_transposed: bool) -> Array:
    rows, columns = positions(shape)
    places: Array = columns * lead + rows if is_transposed else rows * lead + columns
    return places


def _product(a: Array, b: Array, c: Array) -> Array:
    """Products are summed without rounding in between."""
    x, y, z = (np.moveaxis(each, -1, 0).astype(np.int64 if is_integer(c) else np.float64) for each in (a, b, c))
    found = np.moveaxis(x @ y + z, 0, -1)
    return found.astype(c.dtype) if is_integer(c) else to_float(found, c.dtype)


# The gpu dialect.


def _tile(
    op: _MatrixAccess, t: Threads, kind: Kind, view: View, indices: Sequence[Array], type: gpu.MMAMatrixType
) -> Access:
    if element := getattr(view.element, "element", None):  # a matrix may lie in a memref of vectors
        count = view.pitch // view.encoding.dtype.itemsize
        strides = [stride * count for stride in view.strides]
        view = View(view.buffer, element, view.sizes, strides, view.offset * count, view.shift)
    return _ViewTileAccess(t, op, kind, view, indices, _places(type.shape, op.lead_dimension, op.transpose))


@meanings.of("gpu.subgroup_mma_load_matrix", meets="subgroup")
def _load_matrix(op: gpu.SubgroupMmaLoadMatrix, t: Threads, view: View, *indices: Array) -> Matrix:
    type = gpu.matrix_type(op.result)
    with _leaders_only(op, t) as running:
        data = np.zeros((*type.shape, running.size), dtype_of(type.element))
        data[..., running] = _whole(t, _tile(op, t, "reads", view, indices, type)).astype(data.dtype)
    return Matrix(data, t.in_kernel(op).leaders)


def _whole(t: Threads, access: Access) -> Array:
    found: Array = t.pick(t.use(access.op, access.load()))
    return found


@meanings.of("gpu.subgroup_mma_store_matrix", meets="subgroup")
def _store_matrix(op: gpu.SubgroupMmaStoreMatrix, t: Threads, matrix: Matrix, view: View, *indices: Array) -> None:
    with _leaders_only(op, t) as running:
        _tile(op, t, "writes", view, indices, gpu.matrix_type(op.src)).write(matrix.data[..., running])


@meanings.of("gpu.subgroup_mma_constant_matrix", poison="uses")
def _constant_matrix(op: Op, t: Threads, value: Array) -> Matrix:
    leaders = t.in_kernel(op).leaders
    shape = *gpu.matrix_type(op.result).shape, leaders.size
    return Matrix(np.broadcast_to(t.everywhere(value)[leaders], shape), leaders)


@meanings.of("gpu.subgroup_mma_compute", meets="subgroup")
def _multiply_matrices(op: Op, t: Threads, *matrices: Matrix) -> Matrix:
    """The transpose flags only repeat how A and B were loaded."""

    def numbers(matrix: Matrix, operand: Value) -> Array:
        element = gpu.matrix_type(operand).element
        is_unsigned = isinstance(element, IntegerType) and element.sign == "u"
        return as_unsigned(matrix.data, element) if is_unsigned else matrix.data

    require_lanes(op, t, ALL)
    return Matrix(_product(*map(numbers, matrices, op.operands)), matrices[2].leaders)


_ARITH_NAMES = {"maxf": "maximumf", "minf": "minimumf", "divs": "divsi", "divu": "divui"}


@meanings.of("gpu.subgroup_mma_elementwise")
def _elementwise(op: gpu.SubgroupMmaElementwise, t: Threads, *matrices: Matrix) -> Matrix:
    kind = op.op_type
    element = gpu.matrix_type(op.result).element
    data = [matrix.data for matrix in matrices]
    if len(data) != (1 if kind in ("extf", "negatef", "negates") else 2):
        raise op.error(f"has the wrong number of operands for '{kind}'")
    if len(data) == 1:
        found = data[0].astype(dtype_of(element)) if kind == "extf" else -data[0]
    else:
        found = ROWS[_ARITH_NAMES.get(kind, kind)](element)(*data)
    return Matrix(found, matrices[0].leaders)


# NVVM.

_ELEMENTS: dict[str, Type] = {"f16": f16, "f32": f32, "tf32": f32, "f64": f64, "s32": i32}
_ELEMENTS |= dict.fromkeys(("s8", "u8"), IntegerType(8))
# In bytes: what the address of a tile and the distance between its rows are multiples of, at most.
_TILE_ALIGNMENT, _ROW_ALIGNMENT = 32, 16


def fragment_of(t: Threads, op: Op, matrix: Array, type: Type) -> Array | tuple[Array, ...]:
    """The registers of all lanes. The last axis of `matrix` is the warps."""
    require_whole_warps(op, t)
    registers = members_of(type) or [type]
    slots = WARP * footprint(type).size // matrix.itemsize
    elements = matrix.reshape(-1, matrix.shape[-1]).T[:, np.arange(slots) % math.prod(matrix.shape[:-1])]
    words = np.ascontiguousarray(elements).view(dtype_of(registers[0]))
    found = tuple(np.moveaxis(words.reshape(t.count, len(registers), *vector_shape(registers[0])), 0, -1))
    return found if members_of(type) else found[0]


def matrix_of(t: Threads, op: Op, registers: Sequence[Array], shape: Sequence[int], dtype: DType) -> Array:
    require_whole_warps(op, t)
    words = np.moveaxis(np.stack([t.everywhere(np.atleast_1d(each)) for each in registers]), -1, 0)
    elements = np.ascontiguousarray(words).view(dtype).reshape(t.count // WARP, -1)[:, : math.prod(shape)]
    return elements.T.reshape(*shape, -1)


def _shape(op: _FragmentAccess | nvvm.WMMAMma, part: str) -> tuple[int, int]:
    return {"a": (op.m, op.k), "b": (op.k, op.n), "c": (op.m, op.n)}[part]


def _tiles(
    op: _FragmentAccess, t: Threads, kind: Kind, pointer: Array, lead: Array, part: str, size: int
) -> Iterator[Access]:
    """`size` is the bytes of a thread's registers."""
    element = _ELEMENTS[op.eltype]
    width = dtype_of(element).itemsize
    if t.machine.checks:
        of_tile, of_rows = min(size, _TILE_ALIGNMENT), min(size, _ROW_ALIGNMENT)
        t.forbid(pointer % of_tile != 0, "misaligned", f"takes a tile at no multiple of {of_tile} bytes", op)
        t.forbid(
            lead * width % of_rows != 0, "misaligned", f"takes rows that are no multiple of {of_rows} bytes apart", op
        )
    places = pointer + width * _places(_shape(op, part), index_value(lead), op.layout == "col")
    return accesses(t, op, kind, places, element, access=_TileAccess)


@meanings.of("nvvm.wmma.load", meets="subgroup")
def _load_fragment(op: nvvm.WMMALoad, t: Threads, pointer: Array, lead: Array) -> Array | tuple[Array, ...]:
    with _leaders_only(op, t) as running:
        data = np.zeros((*_shape(op, op.frag), running.size), dtype_of(_ELEMENTS[op.eltype]))
        for tile in _tiles(op, t, "reads", pointer, lead, op.frag, footprint(op.result.type).size):
            data[..., running] = np.where(
                True if tile.enabled is None else tile.enabled, _whole(t, tile), data[..., running]
            )
    return fragment_of(t, op, data, op.result.type)


@meanings.of("nvvm.wmma.store", meets="subgroup")
def _store_fragment(op: nvvm.WMMAStore, t: Threads, pointer: Array, *operands: Array) -> None:
    data = matrix_of(t, op, operands[:-1], _shape(op, "c"), dtype_of(_ELEMENTS[op.eltype]))
    size = sum([footprint(value.type).size for value in op.args])
    with _leaders_only(op, t) as running:
        for tile in _tiles(op, t, "writes", pointer, operands[-1], "c", size):
            tile.write(data[..., running])


@meanings.of("nvvm.wmma.mma", meets="subgroup")
def _multiply_fragments(op: nvvm.WMMAMma, t: Threads, *registers: Array) -> Array | tuple[Array, ...]:
    require_lanes(op, t, ALL)
    matrices, start = [], 0
    for part, element in ("a", op.eltype_a), ("b", op.eltype_a), ("c", op.eltype_b):
        count = len(fragment_registers(element, part, op.m, op.n))
        dtype = np.dtype(np.uint8) if element == "u8" else dtype_of(_ELEMENTS[element])
        matrices.append(matrix_of(t, op, registers[start : start + count], _shape(op, part), dtype))
        start += count
    return fragment_of(t, op, _product(*matrices), op.result.type)
