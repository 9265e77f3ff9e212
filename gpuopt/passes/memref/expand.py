"""Expands the memref ops that are made of simpler ones."""

from __future__ import annotations

from functools import partial

from gpuopt.dialects import arith, memref, scf
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.memref.ops.allocation import ranked
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, Builder, Op, Rules, Value, index
from gpuopt.rewrite.conversion import Target, convert

_LEGAL = "arith", "memref", "scf"


def expand_realloc(root: Op, *, emit_deallocs: bool = True) -> None:
    """Expand each `memref.realloc` into an allocation and a copy, which are made only if the buffer grows.

        %0 = memref.realloc %a(%n) : memref<?xf32> to memref<?xf32>

    becomes

        %0 = scf.if %grows -> memref<?xf32> { alloc, copy, dealloc } else { reinterpret_cast }

    emit-deallocs: free the old buffer; turn this off before the deallocation pipeline.
    """
    rules = Rules()
    rules.add(memref.Realloc, partial(_reallocate, emit_deallocs))
    convert(root, rules, Target(legal=_LEGAL, illegal=[memref.Realloc.name]))


def _reallocate(frees: bool, op: memref.Realloc, new: memref.Realloc, rw: Builder) -> Op:
    source, type = new.source, ranked(op.out)
    old_size: Index = ranked(source).shape[0]
    if old_size == DYNAMIC:
        old_size = rw(memref.Dim(source, rw(arith.index_constant(0))))
    new_size = new.dynamic_result_size or type.shape[0]
    if isinstance(old_size, int) and isinstance(new_size, int) and new_size < old_size:
        return memref.ReinterpretCast.of(source, 0, [new_size], [1], type)
    grows = rw(arith.CmpI("ult", as_value(rw, old_size), as_value(rw, new_size)))
    choice = rw.insert(scf.If.build(grows, [type]))

    rw.move_to_end(choice.then_region.entry)
    larger = rw(memref.Alloc.of(type, new.operands[1:], op.alignment))
    rw.insert(memref.Copy(source, rw(memref.SubView.of(larger, [0], [old_size], [1]))))
    if frees:
        rw.insert(memref.Dealloc(source))
    rw.insert(scf.Yield([larger]))

    rw.move_to_end(choice.else_region.entry)
    rw.insert(scf.Yield([rw(memref.ReinterpretCast.of(source, 0, [new_size], [1], type))]))
    return choice


def memref_expand(root: Op) -> None:
    """Expand each `memref.reshape` to a known rank into loads of its sizes and a `memref.reinterpret_cast`.

        %0 = memref.reshape %a(%shape) : (memref<*xf32>, memref<1xindex>) -> memref<?xf32>

    becomes

        %n = memref.load %shape[%c0] : memref<1xindex>
        %0 = memref.reinterpret_cast %a to offset: [0], sizes: [%n], strides: [1]
    """
    rules = Rules()
    rules.add(memref.Reshape, _reshape)
    convert(root, rules, Target(_LEGAL, dynamic={memref.Reshape.name: lambda op: not ranked(op.shape).is_static}))


def _reshape(op: memref.Reshape, new: memref.Reshape, rw: Builder) -> Op | None:
    type = ranked(op.out)
    sizes: list[Index] = []
    strides: list[Index] = []
    stride: Index = 1
    for dim, static in reversed(list(enumerate(type.shape))):
        size = _stored_size(rw, new.shape, dim) if static == DYNAMIC else rw(arith.index_constant(static))
        sizes.insert(0, size if static == DYNAMIC else static)
        strides.insert(0, stride)
        if isinstance(stride, int) and static != DYNAMIC:
            stride *= static
        elif dim:
            stride = rw(arith.MulI(as_value(rw, stride), size))
    return memref.ReinterpretCast.of(new.source, 0, sizes, strides, type)


def _reshape_to_known_rank(op: memref.Reshape, rw: Builder) -> Op | None:
    return _reshape(op, op, rw) if ranked(op.shape).is_static else None


reshape_patterns = Rules()
reshape_patterns.add(memref.Reshape, _reshape_to_known_rank)


def _stored_size(b: Builder, shape: Value, dim: int) -> Value:
    size = b(memref.Load(shape, [b(arith.index_constant(dim))]))
    return size if size.type is index else b(arith.IndexCast(size, index))
