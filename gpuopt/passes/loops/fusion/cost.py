"""How much more work a fusion makes, counted in ops that run."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping

from gpuopt.analysis.affine.accesses import Access
from gpuopt.analysis.affine.facts import Facts
from gpuopt.dialects import affine
from gpuopt.dialects.memref.shapes import is_dense
from gpuopt.passes.loops.affine_bounds import constant_trip_count
from gpuopt.passes.loops.footprint import box_of, element_bytes, footprint_bytes, is_affine_leaf
from gpuopt.passes.loops.fusion.graph import Node
from gpuopt.passes.loops.fusion.slices import Slice
from gpuopt.passes.loops.nests import loops_around


def can_be_costed(node: Node) -> bool:
    """Whether all its loops have constant trip counts and are directly in each other, and its elements have sizes."""
    loops = node.op.find(affine.For)
    if not all([loop is node.op or isinstance(loop.parent_op, affine.For) for loop in loops]):
        return False
    sizes = [element_bytes(buffer.type) for buffer in (*node.loads, *node.stores)]
    return None not in sizes and None not in map(constant_trip_count, loops)


def may_take_more_memory(access: Access, nest: affine.For) -> bool:
    """Whether an access may touch more, as the loops around its nest run too, than one run of the nest does."""
    if access.buffer is None or not is_dense(access.buffer):
        return True
    around = loops_around(nest, affine.For)
    if not around:
        return False
    box, footprint = box_of([access], around[0], Facts(is_affine_leaf)), footprint_bytes(nest)
    if box is None or footprint is None:
        return True
    return math.prod([size for _, size in box]) * (element_bytes(access.buffer.type) or 0) > footprint


def _cost(loop: affine.For, trips: Mapping[affine.For, int | None], extra: Mapping[object, int]) -> int:
    ops = [op for op in loop.body.ops[:-1] if not isinstance(op, affine.If)]
    body = sum([_cost(op, trips, extra) if isinstance(op, affine.For) else 1 for op in ops]) + extra.get(loop, 0)
    return body * ((trips[loop] if loop in trips else constant_trip_count(loop)) or 0)


def added_work(slice: Slice, source: Node, target: Node) -> float | None:
    """As a fraction of the work of the two nests. None if that is no constant."""
    sizes = {loop: each.size for loop, each in slice.ranges.items()}
    if None in sizes.values():
        return None
    host = slice.hosts[-1]
    extra: Counter[object] = Counter()
    if set(sizes.values()) <= {1}:  # then the stored values can be forwarded to the loads
        loads = [access.op for buffer in source.stores for access in target.loads.get(buffer, ())]
        extra.subtract([load.parent_op for load in loads if host.contains(load)])
    extra[host] = _cost(slice.source, sizes, {})
    before = _cost(slice.source, {}, {}) + _cost(slice.hosts[0], {}, {})
    return _cost(slice.hosts[0], {}, extra) / before - 1 if before else None
