"""The passes that lower `bufferization.dealloc` and `bufferization.clone` to the memref and scf dialects."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from gpuopt.dialects import arith, bufferization, builtin, func, memref, scf
from gpuopt.dialects.memref.shapes import can_cast
from gpuopt.dialects.tensor.sizes import size_value
from gpuopt.interfaces.functions import Function
from gpuopt.ir import (
    DYNAMIC,
    FALSE,
    TRUE,
    Builder,
    MemRefType,
    Op,
    Rewriter,
    Type,
    UnrankedMemRefType,
    Value,
    i1,
    index,
)
from gpuopt.ir.symbols import FreshNames, nearest_table
from gpuopt.passes.bufferize.buffer_types import cast_to
from gpuopt.passes.bufferize.deallocation.helper import build_helper


def bufferization_lower_deallocations(root: Op) -> None:
    """Lower each `bufferization.dealloc` to tests and `memref.dealloc`.

        bufferization.dealloc (%buffer : memref<2xf32>) if (%owned)

    becomes

        scf.if %owned {
          memref.dealloc %buffer : memref<2xf32>
        }

    One that lists several buffers calls a new function, `@dealloc_helper`, to compare their addresses.
    """
    if not isinstance(root, (builtin.Module, Function)):
        raise root.plain_error("root operation must be a builtin.module or a function")
    helpers: dict[Op, func.Func] = {}
    for op in root.find(bufferization.Dealloc):
        rw = Rewriter(op.loc).move_before(op)
        if len(op.memrefs) > 1:
            rw.replace(op, _free_several(op, _helper_for(op, root, helpers), rw))
        elif op.memrefs:
            rw.replace(op, _free_one(op, rw))
        else:
            rw.replace(op, [rw(arith.Constant(FALSE))] * len(op.results))


def convert_bufferization_to_memref(root: Op) -> None:
    """Lower `bufferization.clone` to an allocation and a copy, and `bufferization.dealloc` to `memref.dealloc`.

        %copy = bufferization.clone %buffer : memref<2xf32> to memref<2xf32>

    becomes

        %copy = memref.alloc() : memref<2xf32>
        memref.copy %buffer, %copy : memref<2xf32> to memref<2xf32>
    """
    for op in root.walk():
        if op.dialect == "bufferization" and not isinstance(op, bufferization.Dealloc):
            rw = Rewriter(op.loc).move_before(op)
            copy = allocate_copy(op, rw) if isinstance(op, bufferization.Clone) else None
            if copy is None:
                raise op.plain_error(f"failed to legalize operation '{op.name}' that was explicitly marked illegal")
            rw.replace(op, copy)
    bufferization_lower_deallocations(root)


def allocate_copy(op: bufferization.Clone, b: Builder) -> Value | None:
    """None if no allocation has the layout of its result."""
    copy = _allocate_like(op.input, op.out.type, b)
    if copy is not None:
        b.insert(memref.Copy(op.input, copy))
    return copy


def _allocate_like(source: Value, type: Type, b: Builder) -> Value | None:
    if isinstance(type, UnrankedMemRefType):
        return _allocate_unranked(source, type, b)
    assert isinstance(type, MemRefType)
    plain = type.replace(layout=None)
    if not can_cast(plain, type):
        return None
    sizes = [size_value(b, source, dim) for dim, size in enumerate(type.shape) if size == DYNAMIC]
    return cast_to(b, b(memref.Alloc.of(plain, sizes)), type)


def _allocate_unranked(source: Value, type: UnrankedMemRefType, b: Builder) -> Value:
    zero = b(arith.index_constant(0))
    one = b(arith.index_constant(1))
    rank = b(memref.Rank(source))
    shape = b(memref.Alloca.of(MemRefType((DYNAMIC,), index), [rank]))
    loop = b.insert(scf.For.build(zero, rank, one, [one], b.loc))
    body = Builder(b.loc).move_to_end(loop.body)
    size = body(memref.Dim(source, loop.induction_var))
    body.insert(memref.Store(size, shape, [loop.induction_var]))
    body.insert(scf.Yield([body(arith.MulI(loop.iter_args[0], size))]))
    flat = b(memref.Alloc.of(MemRefType((DYNAMIC,), type.element, None, type.space), [loop.result]))
    return b(memref.Reshape(flat, shape, type))


def _free_if(condition: Value, buffer: Value, b: Builder) -> None:
    branch = b.insert(scf.If.build(condition))
    Builder(b.loc).move_to_start(branch.then_region.entry).insert(memref.Dealloc(buffer))


def _address(buffer: Value, b: Builder) -> Value:
    return b(memref.ExtractAlignedPointerAsIndex(buffer))


def _free_one(op: bufferization.Dealloc, b: Builder) -> list[Value]:
    (buffer,), (condition,) = op.memrefs, op.conditions
    if not op.retained:
        _free_if(condition, buffer, b)
        return []
    address = _address(buffer, b)
    differs = [b(arith.CmpI("ne", address, _address(kept, b))) for kept in op.retained]
    _free_if(reduce(lambda first, second: b(arith.AndI(first, second)), [*differs, condition]), buffer, b)
    true = b(arith.Constant(TRUE))
    return [b(arith.AndI(b(arith.XOrI(each, true)), condition)) for each in differs]


def _helper_for(op: Op, root: Op, helpers: dict[Op, func.Func]) -> func.Func:
    table = nearest_table(op)
    if table is None or not root.contains(table):
        raise op.plain_error(
            "library function required for generic lowering, "
            "but cannot be automatically inserted when operating on functions"
        )
    if table not in helpers:
        helpers[table] = build_helper(FreshNames(table).unique("dealloc_helper"), root.loc)
        table.regions[0].entry.insert(helpers[table])
    return helpers[table]


def _free_several(op: bufferization.Dealloc, helper: func.Func, b: Builder) -> list[Value]:
    def array(values: Sequence[Value], element: Type) -> Value:
        return b(memref.Alloc.of(MemRefType((len(values),), element)))

    def passed(arrays: Sequence[Value]) -> list[Value]:
        return [b(memref.Cast(each, each.type.replace(shape=(DYNAMIC,)))) for each in arrays]

    def load(array: Value, position: int) -> Value:
        return b(memref.Load(array, [b(arith.index_constant(position))]))

    lists = op.memrefs, op.conditions, op.retained
    inputs = [array(values, element) for values, element in zip(lists, (index, i1, index), strict=True)]
    for values, target in zip(lists, inputs, strict=True):
        for position, value in enumerate(values):
            stored = value if value.type is i1 else _address(value, b)
            b.insert(memref.Store(stored, target, [b(arith.index_constant(position))]))
    listed, conditions, retained = passed(inputs)
    must_free, owned = array(op.memrefs, i1), array(op.retained, i1)
    b.insert(func.Call(helper.sym_name, [listed, retained, conditions, *passed([must_free, owned])], ()))
    for position, buffer in enumerate(op.memrefs):
        _free_if(load(must_free, position), buffer, b)
    results = [load(owned, position) for position in range(len(op.results))]
    for each in inputs[0], inputs[2], inputs[1], must_free, owned:
        b.insert(memref.Dealloc(each))
    return results
