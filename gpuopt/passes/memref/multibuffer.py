"""Lets the iterations of a loop take turns among several copies of a buffer."""

from __future__ import annotations

from gpuopt.analysis.affine.facts import is_inside
from gpuopt.dialects import memref
from gpuopt.dialects.affine.compose import composed_apply
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.views import mixed
from gpuopt.ir import AffineDim, AffineMap, Decline, MemRefType, Op, Rewriter
from gpuopt.passes.memref.relayout import check_relayout, relayout


def _loop_of(alloc: memref.Alloc, users: list[Op], is_overwritten: bool) -> LoopLike:
    """The loop in each of whose iterations the buffer starts anew."""
    if is_overwritten:
        first = users[0] if users else None
    else:
        copies = [op for op in users if isinstance(op, memref.Copy) and op.target is alloc.out]
        first = next((copy for copy in copies if all([_follows(user, copy) for user in users])), None)
    loop = first.enclosing(LoopLike) if first else None
    if loop is None or not all(map(loop.contains, users)):
        raise Decline("no loop has all its uses, with a 'memref.copy' into it first; see skip_analysis")
    return loop


def _follows(op: Op, first: Op) -> bool:
    """Whether `op` is `first`, or is in its block and after it, at any depth."""
    peer = op.ancestor_in(first.parent)
    return peer is not None and not peer.is_before(first)


def multibuffer(rw: Rewriter, alloc: memref.Alloc, factor: int, is_overwritten: bool = False) -> memref.Alloc:
    """`is_overwritten` promises that no iteration reads what an earlier one wrote. Raises `Decline`."""
    type = alloc.out.type
    frees = [op for op in alloc.out.users if isinstance(op, memref.Dealloc)]
    assert isinstance(type, MemRefType)
    loop = _loop_of(alloc, [op for op in alloc.out.users if op not in frees], is_overwritten)
    counters = loop.counters()
    if len(counters) != 1 or counters[0].lower is None or is_inside(alloc.out, loop) or type.layout is not None:
        raise Decline("it must have no layout, and stand before a loop that has one induction variable")
    check_relayout(alloc.out)
    rw.build_at(alloc)
    copies = MemRefType((factor, *type.shape), type.element, None, type.space)
    new = rw.insert(memref.Alloc.of(copies, alloc.dynamic_sizes, alloc.alignment))
    new.set_attrs(alloc.discardable_attrs)
    rw.move_to_start(loop.regions[0].entry)
    counter = counters[0]
    inputs = [counter.variable, as_value(rw, counter.lower or 0), as_value(rw, counter.step)]
    count = (AffineDim(0) - AffineDim(1)) // AffineDim(2)
    turn = rw(composed_apply(AffineMap(3, 0, (count % factor,)), inputs))
    sizes = [1, *mixed(alloc.dynamic_sizes, type.shape)]
    view = rw(memref.SubView.of(new.out, [turn, *[0] * type.rank], sizes, [1] * len(sizes), dropped=[0]))
    for free in frees:
        free.set_operand(0, new.out)
    relayout(rw, alloc.out, view)
    rw.erase(alloc)
    return new
