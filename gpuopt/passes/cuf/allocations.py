"""Turns CUDA Fortran's allocations into calls of Flang's runtime."""

from __future__ import annotations

import math
from collections.abc import Callable

from gpuopt.dialects import arith, builtin, cuf, fir
from gpuopt.dialects.fir.attributes import CUDA_DATA
from gpuopt.dialects.fir.queries import element_type, entity_shape, pointee
from gpuopt.dialects.fir.types.simple import DESCRIPTORS
from gpuopt.ir import DYNAMIC, Op, Rules, Value, i1, i32, index
from gpuopt.passes.cuf.layout import size_of
from gpuopt.passes.cuf.runtime_calls import ANY_BOX, PINNED, STREAM, FirBuilder, blaming
from gpuopt.passes.cuf.sides import DATA_KEY, is_in_device_code

MEMORY_KINDS = ("device", "managed", "unified", "pinned")  # as the runtime numbers them

# A rule takes an op and a builder, and gives the value that stands for the op's result, if it has one.
allocation_rules = Rules()


def cuf_allocation_convert(root: builtin.Module) -> None:
    """Replace CUDA Fortran's ops that allocate and free with calls of the runtime.

        %0 = cuf.alloc f32 {data_attr = #cuf.cuda<device>} -> !fir.ref<f32>

    becomes

        %1 = fir.call @_FortranACUFMemAlloc(%bytes, %kind, %file, %line)
        %0 = fir.convert %1 : (!fir.llvm_ptr<i8>) -> !fir.ref<f32>

    In device code, such a variable goes on the stack.
    """
    replace_all(root, allocation_rules)


def replace_all(root: Op, rules: Rules) -> None:
    for op in root.walk():
        rule: Callable[[Op, FirBuilder], Value | None]
        for rule in rules.of(type(op)):
            with blaming(op):
                found = rule(op, FirBuilder(op))
            op.replace_uses([found] if found else [])
            op.erase()


def _memory_kind(op: cuf.Alloc | cuf.Free, b: FirBuilder) -> Value:
    if op.data_attr not in MEMORY_KINDS:
        raise op.error(f"cannot be for {op.data_attr} memory")
    return b.number(MEMORY_KINDS.index(op.data_attr), i32)


def _bytes(op: cuf.Alloc, b: FirBuilder) -> Value:
    element, shape = element_type(op.in_type), entity_shape(op.in_type)
    fixed = math.prod([extent for extent in shape if extent != DYNAMIC])
    factors = [b.convert(extent, index) for extent in op.shape] if DYNAMIC in shape else []
    if isinstance(element, fir.CharacterType) and element.length == DYNAMIC:
        factors += [b.convert(length, index) for length in op.typeparams]
        element = element.replace(length=1)
    if not factors:
        width = b.number(size_of(element))
        return b(arith.MulI(b.number(fixed), width)) if shape else width
    width, count = b.number(size_of(element) * fixed), factors[0]
    for factor in factors[1:]:
        count = b(arith.MulI(count, factor))
    return b(arith.MulI(count, width))


@allocation_rules.on(cuf.Alloc)
def _alloc(op: cuf.Alloc, b: FirBuilder) -> Value:
    made: Op
    if is_in_device_code(op):
        made = b.insert(fir.Alloca(op.in_type, op.typeparams, op.shape, op.uniq_name or None, op.bindc_name or None))
    elif isinstance(op.in_type, DESCRIPTORS):
        file, line = b.file(), b.line()
        made = b.call("CUFAllocDescriptor", b.number(size_of(op.in_type)), file, line)
    else:
        file, size, line = b.file(), _bytes(op, b), b.line()
        made = b.call("CUFMemAlloc", size, _memory_kind(op, b), file, line)
    made.set_attr(DATA_KEY, CUDA_DATA.encode(op.data_attr))
    return b.convert(made.result, op.out.type)


@allocation_rules.on(cuf.Free)
def _free(op: cuf.Free, b: FirBuilder) -> None:
    if is_in_device_code(op):
        return
    file, line = b.file(), b.line()
    if isinstance(pointee(op.devptr.type), DESCRIPTORS):
        b.call("CUFFreeDescriptor", op.devptr, file, line).set_attr(DATA_KEY, CUDA_DATA.encode(op.data_attr))
    else:
        b.call("CUFMemFree", op.devptr, _memory_kind(op, b), file, line)


def _status(op: cuf.Allocate | cuf.Deallocate, b: FirBuilder) -> tuple[Value, ...]:
    file, line = b.file(), b.line()
    return b.number(op.has_stat, i1), op.errmsg or b(fir.Absent(ANY_BOX)), file, line


@allocation_rules.on(cuf.Allocate)
def _allocate(op: cuf.Allocate, b: FirBuilder) -> Value:
    kind = "Pointer" if op.pointer else "Allocatable"
    variant = "Source" if op.source else ""
    sync = "Sync" if op.has_double_descriptor else ""
    name = b.runtime(f"CUF{kind}Allocate{variant}{sync}")
    status, pinned = _status(op, b), op.pinned or b(fir.Zero(PINNED))
    if op.source:
        is_from_device = b.number(op.device_source, i1)
        stream = op.stream or b(fir.Zero(STREAM))
        return b.call(name, op.box, op.source, stream, pinned, *status, is_from_device).result
    stream = op.stream or b(fir.Zero(STREAM))
    return b.call(name, op.box, stream, pinned, *status, b.number(op.data_attr == "device", i1)).result


@allocation_rules.on(cuf.Deallocate)
def _deallocate(op: cuf.Deallocate, b: FirBuilder) -> Value:
    name = b.runtime("CUFAllocatableDeallocate" if op.has_double_descriptor else "AllocatableDeallocate")
    return b.call(name, op.box, *_status(op, b)).result
