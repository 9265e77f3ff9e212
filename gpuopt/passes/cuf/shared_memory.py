"""Gives each shared variable of a CUDA Fortran kernel its place."""

from __future__ import annotations

import math

from gpuopt.dialects import arith, builtin, cuf, fir, gpu
from gpuopt.dialects.fir.queries import element_type, entity_shape, has_dynamic_size
from gpuopt.ir import DYNAMIC, DenseAttr, Op, SymbolRef, Value, VectorType, i8, i32, index
from gpuopt.ir.diagnostics import hint
from gpuopt.passes.cuf.layout import footprint, size_of, used_size
from gpuopt.passes.cuf.runtime_calls import FirBuilder, blaming
from gpuopt.passes.cuf.sides import device_module


def cuf_compute_shared_memory(root: builtin.Module) -> None:
    """Make a global for each static shared variable of a kernel, and one for all its dynamic ones, with offsets.

        %0 = cuf.shared_memory !fir.array<4xf32> {bindc_name = "s"} -> !fir.ref<!fir.array<4xf32>>

    becomes

        %0 = cuf.shared_memory[%c0 : i32] !fir.array<4xf32> align 4 {bindc_name = "s", isStatic} -> ...
        fir.global internal @k__shared_mem__s(dense<0> : vector<16xi8>) {alignment = 4 : i64, ...} : !fir.array<16xi8>
    """
    for function in device_module(root).find(gpu.Func):
        variables = [op for op in function.children if isinstance(op, cuf.SharedMemory)]
        end, alignment, has_static = None, 0, False
        for op in variables:
            with blaming(op):
                if has_dynamic_size(op.in_type):
                    alignment = max(alignment, footprint(element_type(op.in_type)).alignment)
                    end = _place_dynamic(op, end)
                else:
                    has_static = True
                    _place_static(op, function)
        if end and has_static:
            problem = "static and dynamic shared variables in a single kernel: the dynamic ones get no global"
            hint(function.loc, f"{problem}; -convert-cuf-to-gpu lowers both")
        elif end:
            _add_global(function, function, "", 0, alignment)


def is_assumed_size(op: cuf.SharedMemory) -> bool:
    return bool(op.shape) and isinstance(op.shape[-1].op, fir.AssumedSizeExtent)


def _place_dynamic(op: cuf.SharedMemory, start: Value | None) -> Value:
    """Returns where it ends."""
    b = FirBuilder(op)
    op.offset = b.number(0, i32) if start is None or is_assumed_size(op) else b.convert(start, i32)
    fixed = math.prod([extent for extent in entity_shape(op.in_type) if extent != DYNAMIC])
    size = b.number(fixed * size_of(element_type(op.in_type)))
    for extent in op.shape:
        size = b(arith.MulI(size, b.convert(extent, index)))
    return b(arith.AddI(start, size)) if start else size


def _place_static(op: cuf.SharedMemory, function: gpu.Func) -> None:
    op.alignment = op.alignment or footprint(op.in_type).alignment
    _add_global(function, op, op.bindc_name or "", used_size(op.in_type), op.alignment)
    op.offset, op.is_static = FirBuilder(op).number(0, i32), True


def _add_global(function: gpu.Func, origin: Op, variable: str, size: int, alignment: int) -> None:
    name, type = f"{function.sym_name}__shared_mem__{variable}", fir.SequenceType((size,), i8)
    zeros = DenseAttr.of(VectorType((size,), i8), [0]) if size else None
    linkage = "external" if origin is function else "internal"
    op = fir.Global(
        name, SymbolRef(name), type, init_val=zeros, link_name=linkage, data_attr="shared", alignment=alignment
    )
    op.loc = origin.loc
    assert function.parent
    function.parent.insert(op)
