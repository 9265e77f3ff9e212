"""What the threads of a block or a subgroup do together: barriers, reductions, shuffles and WMMA."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from gpuopt.dialects import gpu
from gpuopt.ir import Op
from gpuopt.simulator.access import Access
from gpuopt.simulator.meanings import Meanings
from gpuopt.simulator.memory import View
from gpuopt.simulator.ops.scalar import ROWS, combiner
from gpuopt.simulator.ops.scans import reduce_groups
from gpuopt.simulator.ops.vector import positions
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Matrix, as_unsigned, dtype_of, index_value

meanings = Meanings()


@meanings.of("gpu.barrier")
def _barrier(op: Op, t: Threads) -> None:
    t.in_kernel(op).synchronize(t.mask, op)


def _in_every_lane(t: Threads, value: Array) -> Array:
    return np.broadcast_to(value, (*value.shape[:-1], t.count))


@meanings.of("gpu.all_reduce")
def _all_reduce(op: gpu.AllReduce, t: Threads, value: Array) -> Array:
    batch = t.in_kernel(op)
    batch.synchronize(t.mask, op)
    combine = combiner(op.op, op.value.type) if op.op else lambda a, b: t.run(op.body, [a, b])[0]
    return reduce_groups(batch.slot, _in_every_lane(t, value), combine)


@meanings.of("gpu.subgroup_reduce")
def _subgroup_reduce(op: gpu.SubgroupReduce, t: Threads, value: Array) -> Array:
    batch, stride = t.in_kernel(op), op.cluster_stride
    reach = (op.cluster_size or t.machine.subgroup_size) * stride
    first_of_cluster = batch.lanes - batch.lane_id % reach // stride * stride
    return t.spread(reduce_groups(t.each(first_of_cluster), t.each(value), combiner(op.op, op.value.type)))


def _from_lane(op: Op, t: Threads, value: Array, source: Array, is_valid: Array) -> Array:
    """Each lane gets the value of lane `source` of its subgroup, or keeps its own if there is no such lane."""
    batch = t.in_kernel(op)
    distance = source - batch.lane_id
    exists = (
        is_valid & (source >= 0) & (source < t.machine.subgroup_size) & (batch.thread + distance < batch.block_size)
    )
    return _in_every_lane(t, value)[..., batch.lanes + np.where(exists, distance, 0)]


_SOURCE_LANES: dict[str, Callable[[Array, Array], Any]] = {
    "xor": np.bitwise_xor,
    "up": np.subtract,
    "down": np.add,
    "idx": lambda lane, offset: offset,
}


@meanings.of("gpu.shuffle")
def _shuffle(op: gpu.Shuffle, t: Threads, value: Array, offset: Array, width: Array) -> list[Array]:
    source = _SOURCE_LANES[op.mode](t.in_kernel(op).lane_id, index_value(offset))
    is_valid = (source >= 0) & (source < np.minimum(width, t.machine.subgroup_size))
    return [_from_lane(op, t, value, source, is_valid), is_valid]


@meanings.of("gpu.rotate")
def _rotate(op: gpu.Rotate, t: Threads, value: Array) -> list[Array]:
    lane = t.in_kernel(op).lane_id
    return [_from_lane(op, t, value, (lane + op.offset) % op.width, lane < op.width), lane < op.width]


@meanings.of("gpu.subgroup_broadcast")
def _broadcast(op: Op, t: Threads, value: Array, *lane: Array) -> Array:
    batch = t.in_kernel(op)
    if lane:
        return _from_lane(op, t, value, index_value(lane[0]), t.mask)
    return t.spread(reduce_groups(t.each(batch.lanes - batch.lane_id), t.each(value), lambda first, other: first))


# WMMA. The first lane of a subgroup does its work, and is the one that a fault names.


@contextmanager
def _leaders_only(op: Op, t: Threads) -> Iterator[Array]:
    """Gives, for each subgroup, whether it runs."""
    batch, outer = t.in_kernel(op), t.mask
    leading = outer & (batch.lane_id == 0)
    if t.machine.checks or not leading.any():
        strays = outer != leading[batch.lanes - batch.lane_id]
        t.mask = strays
        t.forbid(strays, "divergent-barrier", f"is not together with the first of its subgroup at this '{op.name}'", op)
    t.mask = leading
    yield leading[batch.leaders]
    t.mask = outer


def _places(op: Any, type: Any) -> Array:
    rows, columns = positions(type.shape)
    places: Array = columns * op.lead_dimension + rows if op.transpose else rows * op.lead_dimension + columns
    return places


def _of_scalars(view: View, indices: tuple[Array, ...]) -> tuple[View, tuple[Array, ...]]:
    """A matrix may lie in a memref of vectors."""
    element = getattr(view.element, "element", None)
    if element is None:
        return view, indices
    count = view.pitch * view.buffer.data.itemsize // view.dtype.itemsize
    strides = [stride * count for stride in view.strides]
    return View(view.buffer, element, view.sizes, strides, view.offset * count, view.shift), indices


@meanings.of("gpu.subgroup_mma_load_matrix")
def _load_matrix(op: Any, t: Threads, view: View, *indices: Array) -> Matrix:
    type = op.result.type
    with _leaders_only(op, t) as running:
        data = np.zeros((*type.shape, running.size), dtype_of(type.element))
        found = Access(t, op, "reads", *_of_scalars(view, indices), _places(op, type)).read()
        data[..., running] = found.astype(data.dtype)
    return Matrix(data, t.in_kernel(op).leaders)


@meanings.of("gpu.subgroup_mma_store_matrix")
def _store_matrix(op: Any, t: Threads, matrix: Matrix, view: View, *indices: Array) -> None:
    with _leaders_only(op, t) as running:
        Access(t, op, "writes", *_of_scalars(view, indices), _places(op, op.src.type)).write(matrix.data[..., running])


@meanings.of("gpu.subgroup_mma_constant_matrix")
def _constant_matrix(op: Any, t: Threads, value: Array) -> Matrix:
    leaders = t.in_kernel(op).leaders
    return Matrix(np.broadcast_to(_in_every_lane(t, value)[leaders], (*op.result.type.shape, leaders.size)), leaders)


@meanings.of("gpu.subgroup_mma_compute")
def _multiply_matrices(op: Any, t: Threads, *matrices: Matrix) -> Matrix:
    """Products are summed without rounding in between. The transpose flags only repeat how A and B were loaded."""

    def widened(matrix: Matrix, type: Any) -> Array:
        data = as_unsigned(matrix.data, type.element) if getattr(type.element, "sign", "") == "u" else matrix.data
        return np.moveaxis(data, -1, 0).astype(np.int64 if data.dtype.kind in "iu" else np.float64)

    a, b, c = map(widened, matrices, op.operand_types)
    return Matrix(np.moveaxis(a @ b + c, 0, -1).astype(matrices[2].data.dtype), matrices[2].leaders)


_ARITH_NAMES = {"maxf": "maximumf", "minf": "minimumf", "divs": "divsi", "divu": "divui"}


@meanings.of("gpu.subgroup_mma_elementwise")
def _elementwise(op: Any, t: Threads, *matrices: Matrix) -> Matrix:
    kind, element, data = op.op_type, op.result.type.element, [matrix.data for matrix in matrices]
    if len(data) != (1 if kind in ("extf", "negatef", "negates") else 2):
        raise op.error(f"has the wrong number of operands for '{kind}'")
    if len(data) == 1:
        found = data[0].astype(dtype_of(element)) if kind == "extf" else -data[0]
    else:
        found = ROWS["arith." + _ARITH_NAMES.get(kind, kind)](element)(*data)
    return Matrix(found, matrices[0].leaders)
