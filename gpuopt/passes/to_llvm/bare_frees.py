"""Keeps a buffer that travels as a bare pointer fit to be freed.

That pointer leads to the elements, and `free` needs the start of the block. So a buffer that may be freed after it was
passed or returned this way must not be aligned within a block from `malloc`: it has to come from `aligned_alloc`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from gpuopt.dialects import func, llvm, memref
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.memory import SelectLike
from gpuopt.ir import TERMINATOR, UNIT, MemRefType, Op, Value
from gpuopt.ir.builtin.types import MEMREFS
from gpuopt.ir.symbols import symbols_of
from gpuopt.passes.to_llvm.bare_results import SAME_POINTERS, has_bare_pointers
from gpuopt.passes.to_llvm.descriptors import ALIGNED, ALLOCATED
from gpuopt.passes.to_llvm.lowering import Lowering
from gpuopt.passes.to_llvm.memref.allocation import ALIGNED_ALLOC, is_aligned_by_hand

_RETURNS = "func.return", "gpu.return"
_FREE = "free", "_mlir_memref_to_llvm_free"
_FOLLOWED = *MEMREFS, llvm.StructType  # a buffer may be a descriptor already

# A buffer; or an op, which stands for the buffers that lose their name in it: in a function those that go through
# a branch, a region or a select, and in the module those that are stored.
_Node = Value | Op


def align_freed_allocations(function: Op, rw: Lowering) -> None:
    """Mark the allocations of the module of `function`, for whichever pass lowers them, before any of it is lowered."""
    module = function.parent_op
    if module is None or module in rw.aligned_modules:
        return
    rw.aligned_modules.add(module)
    functions = [op for op in symbols_of(module).values() if isinstance(op, Function) and op.dialect != "llvm"]
    bare = {op for op in functions if has_bare_pointers(op, rw)}
    if not bare:
        return
    for buffer, carrier in _Flow(module, functions, bare).freed_as_bare_pointers():
        maker = buffer.op
        if isinstance(maker, memref.Alloc) and is_aligned_by_hand(maker):
            maker.set_attr(ALIGNED_ALLOC, UNIT)
        elif maker and _sets_aligned_pointer(maker) and isinstance(maker.operands[1].op, llvm.IntToPtr):
            error = carrier.plain_error("one bare pointer cannot serve both to read and to free an aligned buffer")
            raise error.hint(maker.loc, "lower this allocation with -finalize-memref-to-llvm=use-aligned-alloc")


def _sets_aligned_pointer(op: Op) -> bool:
    return isinstance(op, llvm.InsertValue) and tuple(op.position) == (ALIGNED,)


def _descriptor_of(pointer: Value, field: int) -> list[Value]:
    """The one that `pointer` was taken from, if any."""
    maker = pointer.op
    if isinstance(maker, llvm.AddrSpaceCast):
        maker = maker.arg.op
    return [maker.container] if isinstance(maker, llvm.ExtractValue) and tuple(maker.position) == (field,) else []


class _Flow:
    """For each buffer, those that it may be."""

    def __init__(self, module: Op, functions: Sequence[Function], bare: set[Function]) -> None:
        self._module = module
        self._bare = bare
        # Each source comes with the function that takes or returns it as a bare pointer on the way, if one does.
        self._sources: dict[_Node, list[tuple[_Node, Op | None]]] = defaultdict(list)
        self._freed: list[tuple[_Node, Op | None]] = []
        self._returns = {each: [op for op in each.walk() if op.name in _RETURNS] for each in functions}
        self._by_type: dict[object, list[Function]] = defaultdict(list)  # those that may be called indirectly
        for name in dict.fromkeys([op.value for op in module.find(func.Constant)]):
            if isinstance(callee := symbols_of(module).get(name), func.Func):
                self._by_type[callee.function_type].append(callee)
        for function in functions:
            for op in function.walk()[1:]:
                self._add(op, function)
            for block in function.regions[0].blocks[1:]:
                self._link(block.args, [function])

    def _link(self, nodes: Sequence[_Node], sources: Sequence[_Node], through: Op | None = None) -> None:
        carrier = through if through in self._bare else None
        for node in nodes:
            if isinstance(node, Op) or isinstance(node.type, _FOLLOWED):
                self._sources[node] += [(source, carrier) for source in sources]

    def _add(self, op: Op, function: Function) -> None:
        if isinstance(op, memref.Dealloc):
            self._freed.append((op.memref, None))
        elif isinstance(op, llvm.Call) and op.callee in _FREE:
            self._freed += [(each, None) for pointer in op.args for each in _descriptor_of(pointer, ALLOCATED)]
        elif op.name in _RETURNS:
            if function in self._bare:  # its caller may be in another module
                self._freed += [(each, function) for each in op.operands if isinstance(each.type, MemRefType)]
        elif isinstance(op, func.Call):
            if isinstance(callee := symbols_of(self._module).get(op.callee), func.Func):
                self._add_call(op, op.operands, callee)
        elif isinstance(op, func.CallIndirect):
            for each in self._by_type[op.operands[0].type]:
                self._add_call(op, op.operands[1:], each)
        elif _sets_aligned_pointer(op):
            self._link(op.results, _descriptor_of(op.operands[1], ALIGNED))
        elif op.name in SAME_POINTERS or isinstance(op, (llvm.InsertValue, memref.MemorySpaceCast)):
            self._link(op.results, op.operands[:1])
        elif isinstance(op, (memref.Store, llvm.Store)):
            self._link([self._module], op.operands[:1])
        elif isinstance(op, (memref.Load, llvm.Load)):
            self._link(op.results, [self._module])
        elif isinstance(op, SelectLike):
            self._link(op.results, op.choices)
        elif op.regions or op.traits & TERMINATOR:
            arguments = op.region_arguments
            self._link([*op.results, *arguments], [function])
            self._link([function], op.operands)

    def _add_call(self, call: Op, args: Sequence[Value], callee: Function) -> None:
        for parameter, arg in zip(callee.regions[0].args, args, strict=False):
            self._link([parameter], [arg], callee)
        for end in self._returns[callee]:
            for result, returned in zip(call.results, end.operands, strict=True):
                self._link([result], [returned], callee)

    def freed_as_bare_pointers(self) -> Iterator[tuple[Value, Op]]:
        """Each buffer that may be, with a function on its way that has the convention."""
        pending, seen = list(self._freed), set()
        for node, carrier in pending:
            if (node, carrier is None) not in seen:
                seen.add((node, carrier is None))
                pending += [(source, carrier or through) for source, through in self._sources.get(node, ())]
                if carrier and isinstance(node, Value):
                    yield node, carrier
