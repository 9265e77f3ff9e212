"""Gives a fused nest a small buffer of its own, for what one iteration both writes and reads."""

from __future__ import annotations

import math
from collections.abc import Sequence

from gpuopt.analysis.affine.accesses import Access, accesses_in, cell_of, subscripts_of
from gpuopt.analysis.affine.dependences import Meeting, path_to
from gpuopt.analysis.affine.expressions import as_expression
from gpuopt.analysis.affine.facts import Facts, Unknown
from gpuopt.analysis.affine.linear import Linear
from gpuopt.dialects import affine, memref
from gpuopt.dialects.affine.compose import Inputs, canonicalize, compose
from gpuopt.interfaces.memory import MemoryAccess
from gpuopt.ir import AffineExpr, IntegerAttr, MemRefType, Op, Rewriter, Value, i64
from gpuopt.passes.loops.footprint import Side, box_of, element_bytes, is_affine_leaf
from gpuopt.passes.loops.nests import loops_around


def privatize(
    rw: Rewriter, buffer: Value, hosts: Sequence[affine.For], is_fresh: bool, fast_space: int, fast_bytes: int
) -> None:
    """Do so if each iteration of the `hosts` reads only what it has written, or if `is_fresh`, what nothing has.

    Nothing after the nest may need what it writes to the buffer.
    """
    nest, host = hosts[0], hosts[-1]
    accesses = [each for each in accesses_in(nest) if each.buffer is buffer]
    ops = [each.op for each in accesses if isinstance(each.op, affine.Access) and isinstance(each.op, MemoryAccess)]
    if len(ops) < len(_ops_using(buffer, nest)) or not all(map(host.contains, ops)):
        return
    stores = [each for each in accesses if each.is_write]
    if len({cell_of(op) for op in ops if op.is_store}) != 1:
        return
    # As in mlir-opt, the loops around the nest count among those that the buffer moves with.
    root = loops_around(stores[0].op, affine.For)[len(hosts) - 1]
    shared = Facts(is_affine_leaf)
    box = box_of(stores, path_to(stores[0].op, root)[1], shared)
    if box is None or min([size for _, size in box], default=1) < 1 or not _holds_all(box, accesses, root, shared):
        return
    for load in [each for each in accesses if not each.is_write]:
        is_covered = any(_is_covered(load, store, host) for store in stores)
        if not is_covered and (not is_fresh or any(_crosses_iterations(store, load, hosts) for store in stores)):
            return
    old = buffer.type
    assert isinstance(old, MemRefType) and nest.parent and nest.parent.parent
    shape = tuple([size for _, size in box])
    space = old.space
    if math.prod(shape) * (element_bytes(old) or 0) <= fast_bytes:
        space = IntegerAttr(fast_space, i64) if fast_space else None
    rw.move_to_start(nest.parent.parent.entry)
    rw.loc = nest.loc
    small = rw(memref.Alloc.of(MemRefType(shape, old.element, None, space)))
    for op in ops:
        _redirect(rw, op, small, box)


def _ops_using(buffer: Value, nest: Op) -> list[Op]:
    return [op for op in nest.walk() if buffer in op.operands]


def _holds_all(box: list[Side], accesses: list[Access], root: affine.For, shared: Facts) -> bool:
    for access in accesses:
        run = shared.within(path_to(access.op, root)[1])
        run.reach(access.op)
        offsets = [each - start for each, (start, _) in zip(subscripts_of(access, run) or (), box, strict=True)]
        margins = [-offset + (size - 1) for offset, (_, size) in zip(offsets, box, strict=True)]
        if not (shared.system & run.system).implies(*offsets, *margins):
            return False
    return True


def _is_covered(load: Access, store: Access, host: affine.For) -> bool:
    """Whether, in one iteration of the host, the store has written each cell before the load reads it."""
    paths = zip(path_to(store.op, host), path_to(load.op, host), strict=False)
    ours, theirs = next((one, other) for one, other in paths if one is not other)
    if ours.parent is not theirs.parent or not ours.is_before(theirs):
        return False
    if not all([isinstance(op, affine.For) for op in path_to(store.op, ours)[:-1]]):
        return False
    shared = Facts()
    writing, reading = shared.within(ours), shared.within(theirs)
    writing.reach(store.op)
    reading.reach(load.op)
    cells = zip(subscripts_of(store, writing) or (), subscripts_of(load, reading) or (), strict=True)
    same_cell = [written - read for written, read in cells]
    return writing.is_exact and writing.system.where(zero=same_cell).covers(
        shared.system & reading.system, writing.owns
    )


def _crosses_iterations(store: Access, load: Access, hosts: Sequence[affine.For]) -> bool:
    meeting = Meeting((store, load), (hosts[0], hosts[0]))
    return any(meeting.may_differ(loop.body.args[0]) for loop in hosts)


def _redirect(rw: Rewriter, op: affine.Access, small: Value, box: list[Side]) -> None:
    def name(variable: Unknown) -> AffineExpr:
        assert variable.value is not None
        return inputs.add(variable.value, as_symbol=False, merge=True)

    _, map, operands = op.parts
    rw.build_at(op)
    is_shifted = any([start != Linear() for start, _ in box])
    for expr in map.results if is_shifted and not map.is_identity else ():  # mlir-opt leaves these behind, unused
        rw(affine.Apply(map.with_results([expr]), operands))
    inputs = Inputs()
    starts = [as_expression(start, name) for start, _ in box]
    subscripts = inputs.adopt(map, operands)
    moved = [subscript - start for subscript, start in zip(subscripts, starts, strict=True)]
    map, operands = canonicalize(*compose(*inputs.applied(moved)))
    op.set_operands([*op.operands[: op.memref_position], small, *operands])
    op.set_attr("map", map)
