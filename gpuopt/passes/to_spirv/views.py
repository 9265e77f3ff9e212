"""Sends accesses through a view to the buffer behind it, as SPIR-V has no pointer into the middle of an array."""

from __future__ import annotations

from gpuopt.dialects import arith, memref, vector
from gpuopt.interfaces.views import Index
from gpuopt.ir import Builder, MemRefType, Op, Value

_Access = memref.Load | memref.Store | memref.AtomicRMW | vector.Load | vector.Store


def see_through_views(root: Op) -> None:
    """A view stays if anything else uses it.

    %odd = memref.subview %a[1] [8] [2]
    memref.load %odd[%i]                   =>   memref.load %a[1 + %i * 2]
    """
    for view in reversed(root.walk()):  # a view of a view comes first
        if isinstance(view, (memref.SubView, memref.Cast)) and isinstance(view.source.type, MemRefType):
            for user in view.out.users:
                if isinstance(user, _Access) and _can_bypass(user, view):
                    _bypass(user, view)
            if view.is_unused:
                view.erase()


def _can_bypass(access: _Access, view: memref.SubView | memref.Cast) -> bool:
    if not isinstance(access, (vector.Load, vector.Store)):
        return True
    # A vector lies along the last dimension, whose elements must be neighbours in both.
    source = memref.ranked(view.source)
    layout = source.strides_and_offset
    keeps_last = isinstance(view, memref.Cast) or source.rank - 1 not in view.dropped_dims
    return keeps_last and layout is not None and tuple(layout[0][-1:]) == (1,)


def _bypass(access: _Access, view: memref.SubView | memref.Cast) -> None:
    b = Builder(access.loc).move_before(access)

    def value(index: Index) -> Value:
        return index if isinstance(index, Value) else b(arith.index_constant(index))

    if isinstance(view, memref.SubView):
        given, dropped = iter(access.indices), view.dropped_dims
        indices = []
        for dim, (offset, stride) in enumerate(zip(view.mixed_offsets, view.mixed_strides, strict=True)):
            steps = value(0) if dim in dropped else b.fold(arith.MulI(next(given), value(stride)))
            indices.append(b.fold(arith.AddI(steps, value(offset))))
        access.indices = indices
    access.set_operand(access.operands.index(view.out), view.source)
