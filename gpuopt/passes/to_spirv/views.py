"""Sends accesses through a view to the buffer behind it, as SPIR-V has no pointer into the middle of an array."""

from __future__ import annotations

from gpuopt.dialects import memref
from gpuopt.dialects.vector.ops.memory import has_unit_inner_stride
from gpuopt.interfaces.memory import MemoryAccess
from gpuopt.ir import Builder, MemRefType, Op
from gpuopt.passes.memref.view_indices import source_dims, source_indices


def see_through_views(root: Op) -> None:
    """A view stays if anything else uses it. The accesses must not be affine ones, but the new indices are.

    %odd = memref.subview %a[1] [8] [2]
    memref.load %odd[%i]                   =>   memref.load %a[1 + %i * 2]
    """
    for view in reversed(root.walk()):  # a view of a view comes first
        if isinstance(view, (memref.SubView, memref.Cast)) and isinstance(view.source.type, MemRefType):
            for user in view.out.users:
                if _can_bypass(user, view):
                    _bypass(user, view)
            if view.is_unused:
                view.erase()


def _can_bypass(user: Op, view: memref.SubView | memref.Cast) -> bool:
    if not isinstance(user, MemoryAccess):
        return isinstance(user, memref.AtomicRMW)
    source = memref.ranked(view.source)
    if user.moved.type is source.element:
        return True
    # A vector lies along the last dimension, whose elements must be neighbours in both.
    keeps_last = isinstance(view, memref.Cast) or source_dims(view)[-1:] == [source.rank - 1]
    return keeps_last and has_unit_inner_stride(source)


def _bypass(access: Op, view: memref.SubView | memref.Cast) -> None:
    if isinstance(view, memref.SubView):
        b, span = Builder(access.loc).move_before(access), access.field_span("indices")
        indices = source_indices(b, view, access.operands[span.start : span.stop], in_bounds=True)
        access.splice_operands("indices", span, indices)
    access.set_operand(access.operands.index(view.out), view.source)
