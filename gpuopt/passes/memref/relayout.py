"""Gives the users of a buffer another one, of the same shape but with other strides or another offset."""

from __future__ import annotations

from gpuopt.dialects import memref
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.ir import TERMINATOR, Builder, Decline, Op, Rewriter, Value
from gpuopt.ir.builtin.types import MEMREFS


def takes_any_layout(op: Op) -> bool:
    """Whether no other type depends on those of its buffers."""
    if isinstance(op, CallLike) or op.traits & TERMINATOR or (op.regions and not isinstance(op, DestinationStyle)):
        return False
    return not any([isinstance(type, MEMREFS) for type in op.result_types])


def resliced(b: Builder, view: memref.SubView, source: Value) -> Value:
    return b(memref.SubView.of(source, *view.lists, dropped=view.dropped_dims))


def check_relayout(buffer: Value) -> None:
    """Raises `Decline` if `relayout` cannot be done."""
    for user in buffer.users:
        if isinstance(user, memref.SubView):
            check_relayout(user.out)
        elif not takes_any_layout(user):
            raise Decline(f"'{user.name}' relies on the layout of the buffer")


def relayout(rw: Rewriter, old: Value, new: Value) -> None:
    for user in old.users:
        if isinstance(user, memref.SubView):
            relayout(rw, user.out, resliced(rw.move_before(user), user, new))
            rw.erase(user)
    rw.replace_uses(old, new)
