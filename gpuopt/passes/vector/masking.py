"""Gives the mask of a `vector.mask` to the op in it, and lets other patterns treat the two as one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps

from gpuopt.dialects import arith, vector
from gpuopt.dialects.vector.known import uniform_mask
from gpuopt.ir import Builder, Op, Rewriter, Rules, Value, canonical
from gpuopt.ir.rules import Rule
from gpuopt.rewrite.greedy import apply_greedily

# `strategy(b, op, mask)` gives the value of an op under a mask, or None, before it builds anything.
Strategy = Callable[..., Value | None]

masked_op_patterns = Rules()


def lower_vector_mask(function: Op) -> None:
    """Give the mask of each `vector.mask` to the transfer or gather in it.

        %0 = vector.mask %m { vector.transfer_read %a[%i], %pad : memref<?xf32>, vector<4xf32> }

    becomes

        %0 = vector.transfer_read %a[%i], %pad, %m : memref<?xf32>, vector<4xf32>
    """
    apply_greedily(function, masked_op_patterns + canonical.only_for(vector.Mask))


def maskable(strategy: Strategy) -> Rule:
    """A pattern that replaces an op, together with the `vector.mask` around it if there is one."""

    @wraps(strategy)
    def rule(op: vector.Maskable, rw: Rewriter) -> bool:
        root = op.masked_by
        found = strategy(rw.move_before(root or op), op, root and root.mask)
        if found is not None:
            rw.replace(root or op, found)
        return found is not None

    return rule


def under_mask(b: Builder, mask: Value | None, op: Op) -> Value:
    """Insert `op`, in a `vector.mask` if there is a mask."""
    if mask is None:
        return b(op)
    masked = vector.Mask.around(op, mask)
    for each in masked.walk():
        each.loc = b.loc
    b.note_inserted([op])
    return b(masked)


@masked_op_patterns.on(vector.Mask)
def masked_transfer(op: vector.Mask, rw: Rewriter) -> Sequence[Value] | None:
    inner = op.masked
    if not isinstance(inner, vector.Transfer):
        return None
    mask = rw(arith.AndI(op.mask, inner.mask)) if inner.mask else op.mask
    copy = rw.clone(inner).set_attrs(dict.fromkeys(inner.discardable_attrs))
    copy.mask = mask
    return copy.results


@masked_op_patterns.on(vector.Mask)
def masked_gather(op: vector.Mask, rw: Rewriter) -> Op | None:
    inner = op.masked
    if not isinstance(inner, vector.Gather):
        return None
    type = inner.out.type
    if uniform_mask(inner.mask):
        fill = op.passthru or rw(arith.constant(0, type))
        return vector.Gather(inner.base, inner.offsets, inner.indices, op.mask, fill, type)
    # A lane that the gather's own mask turns off must stay unread, and have the gather's own filling.
    mask = rw(arith.AndI(op.mask, inner.mask))
    fill = rw(arith.Select(op.mask, inner.pass_thru, op.passthru)) if op.passthru else inner.pass_thru
    return vector.Gather(inner.base, inner.offsets, inner.indices, mask, fill, type)
