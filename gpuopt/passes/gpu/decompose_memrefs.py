"""Makes launches capture bare buffers and the few numbers that they need, not whole descriptors."""

from __future__ import annotations

from gpuopt.dialects import gpu, memref
from gpuopt.interfaces.views import statics_of, with_constants
from gpuopt.ir import Decline, Op, Rewriter, Rules, StridedLayout, Value
from gpuopt.passes.to_llvm.strided_metadata import Parts, offset_at, parts_of, subview_parts
from gpuopt.rewrite.greedy import apply_greedily

_patterns = Rules()


def gpu_decompose_memrefs(root: Op) -> None:
    """In each gpu.launch, reach memory through a base buffer and a computed offset.

    memref.store %v, %a[%i, %j] : memref<?x?xf32>
    // becomes, with %base and %stride taken from %a outside the launch
    %offset = affine.apply affine_map<()[s0, s1, s2] -> (s0 * s1 + s2)>()[%i, %stride, %j]
    %cell = memref.reinterpret_cast %base to offset: [%offset], sizes: [], strides: []
    memref.store %v, %cell[] : memref<f32, strided<[], offset: ?>>
    """
    apply_greedily(root, _patterns)


def _taken_apart(buffer: Value, user: Op, rw: Rewriter) -> Parts:
    """Right after the buffer's definition."""
    type = memref.ranked(buffer)
    if not type.rank or not isinstance(type.layout, StridedLayout | None) or not user.enclosing(gpu.Launch):
        raise Decline
    with rw.excursion():
        return parts_of(rw.move_after_definition(buffer), buffer)


@_patterns.on(memref.Load, memref.Store)
def flatten_access(op: memref.Load | memref.Store, rw: Rewriter) -> Op:
    parts = _taken_apart(op.memref, op, rw)
    offset = offset_at(rw, parts, with_constants(op.indices))
    type = memref.ranked(op.memref).replace(shape=(), layout=StridedLayout((), *statics_of([offset])))
    cell = rw(memref.ReinterpretCast.of(parts.base, offset, (), (), type))
    return memref.Load(cell, ()) if isinstance(op, memref.Load) else memref.Store(op.value, cell, ())


@_patterns.on(memref.SubView)
def flatten_subview(op: memref.SubView, rw: Rewriter) -> Op:
    parts = subview_parts(rw, op, _taken_apart(op.source, op, rw))
    return memref.ReinterpretCast.of(*parts, memref.ranked(op.out))
