"""Gives the views of dynamic shared memory buffers of their own, as SPIR-V has no such memory."""

from __future__ import annotations

from itertools import pairwise

from gpuopt.dialects import gpu, memref
from gpuopt.ir import Builder, CompileError, MemRefType, Op, Value
from gpuopt.ir.builtin.data_layout import DataLayout, whole_bytes
from gpuopt.passes.to_spirv.types import SPIRVTypes


def _refusal(op: Op, reason: str) -> CompileError:
    return op.plain_error(f"SPIR-V has no dynamic shared memory, so {reason}")


def _bytes_of(view: Op, types: SPIRVTypes) -> range:
    if isinstance(view, memref.View) and view.byte_shift.const is not None:
        type, start = view.out.type, view.byte_shift.const
        if isinstance(type, MemRefType) and type.is_static and types.convert(type):
            layout, element = DataLayout(), types.stored_element(type)  # as on a target that has such memory
            is_packed = layout.bits(element) < 8
            size = whole_bytes(type.size * layout.bits(element)) if is_packed else type.size * layout.stride(element)
            return range(start, start + size)
    raise _refusal(view, "each use must be a 'memref.view' of numbers, with a constant offset and a static shape")


def split_shared_memory(module: gpu.Module, types: SPIRVTypes) -> None:
    """Views of one type at one offset are the same buffer. Others must not overlap."""
    sources: dict[gpu.Func, list[Op]] = {}
    for source in module.find(gpu.DynamicSharedMemory):
        kernel = source.enclosing(gpu.Func)
        if kernel is None or not kernel.is_kernel:
            raise _refusal(source, "only a kernel can ask for it")
        sources.setdefault(kernel, []).append(source)
    for kernel, each in sources.items():
        spans = {view: _bytes_of(view, types) for source in each for view in source.result.users}
        views = sorted(spans, key=lambda view: spans[view].start)
        for one, other in pairwise(views):
            is_same = spans[one] == spans[other] and one.result.type is other.result.type
            if not is_same and spans[other].start < spans[one].stop:
                raise _refusal(other, "its views must not overlap").hint(one.loc, "this view has some of the bytes")
        b = Builder(kernel.loc).move_to_start(kernel.body.entry)
        buffers: dict[range, Value] = {}
        for view in views:
            if spans[view] not in buffers:
                buffers[spans[view]] = b(memref.Alloc((), (), view.result.type))
            view.result.replace_uses(buffers[spans[view]])
        for op in *views, *each:
            op.erase()
