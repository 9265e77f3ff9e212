"""The box of cells that some accesses to one buffer touch, as the loops around them run."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence

from gpuopt.analysis.affine.accesses import Access, accesses_in, subscripts_of, without_repeats
from gpuopt.analysis.affine.facts import Facts
from gpuopt.analysis.affine.linear import Linear
from gpuopt.dialects import affine
from gpuopt.dialects.affine.operands import loop_of
from gpuopt.dialects.memref.shapes import is_dense
from gpuopt.ir import DYNAMIC, FloatType, IntegerType, MemRefType, Op, Type, Value, VectorType
from gpuopt.ir.builtin.data_layout import whole_bytes

Side = tuple[Linear, int]  # where a box starts in one dimension, and its size


def is_affine_leaf(value: Value) -> bool:
    """For `Facts`, so that each variable is a value that a map may take."""
    return not isinstance(value.op, affine.Apply) and loop_of(value) is None


def element_bytes(type: Type) -> int | None:
    """Of a memref's element, unless that depends on the target."""
    element = type.element if isinstance(type, MemRefType) else None
    count = 1
    if isinstance(element, VectorType):
        count, element = math.prod(element.shape), element.element
    return whole_bytes(element.width * count) if isinstance(element, (IntegerType, FloatType)) else None


def box_of(accesses: Sequence[Access], root: Op, shared: Facts) -> list[Side] | None:
    """For one run of `root`, in terms of the values around it. None if a size is no constant."""
    boxes = [_box_of(access, root, shared) for access in accesses]
    box = []
    for sides in zip(*[each for each in boxes if each is not None], strict=True):
        origin = sides[0][0]
        if any([(start - origin).terms for start, _ in sides]):
            return None
        first = min([(start - origin).constant for start, _ in sides])
        end = max([(start - origin).constant + size for start, size in sides])
        box.append((origin + first, end - first))
    return None if None in boxes else box


def _box_of(access: Access, root: Op, shared: Facts) -> list[Side] | None:
    facts = shared.within(root)
    facts.reach(access.op)
    subscripts = subscripts_of(access, facts)
    assert subscripts is not None and access.buffer and isinstance(access.buffer.type, MemRefType)
    box = []
    for subscript, size in zip(subscripts, access.buffer.type.shape, strict=True):
        if all(map(shared.names, subscript.variables())):
            box.append((subscript, 1))
            continue
        lower, upper = (shared.system & facts.system).limits(subscript, shared.names)
        if size != DYNAMIC:
            lower, upper = [*lower, Linear()], [*upper, Linear(size - 1)]
        sides = [(first, (last - first).constant + 1) for first in lower for last in upper if not (last - first).terms]
        if not sides:
            return None
        box.append(min(sides, key=lambda side: side[1]))
    return box


def footprint_bytes(loop: affine.For) -> int | None:
    """How much memory its affine loads and stores touch, if that is a constant. Buffers with layouts do not count."""
    by_buffer: dict[Value, list[Access]] = defaultdict(list)
    for access in without_repeats(accesses_in(loop)):
        if access.buffer and access.is_plain and isinstance(access.op, affine.Access) and is_dense(access.buffer):
            by_buffer[access.buffer].append(access)
    total, shared = 0, Facts(is_affine_leaf)
    for buffer, accesses in by_buffer.items():
        box, size = box_of(accesses, loop, shared), element_bytes(buffer.type)
        if box is None or size is None:
            return None
        total += size * math.prod([max(0, extent) for _, extent in box])
    return total
