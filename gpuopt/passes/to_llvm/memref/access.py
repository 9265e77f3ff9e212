"""Loads, stores, atomics and copies."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm, memref
from gpuopt.dialects.memref import ranked
from gpuopt.dialects.memref.shapes import is_contiguous
from gpuopt.ir import Block, Decline, FloatType, IntegerType, MemRefType, Op, Rules, Type, Value, element_of, i64
from gpuopt.passes.to_llvm.addressing import byte_size, element_pointer
from gpuopt.passes.to_llvm.calling import on_stack
from gpuopt.passes.to_llvm.descriptors import Descriptor, UnrankedDescriptor, advance
from gpuopt.passes.to_llvm.lowering import Lowering

rules = Rules()

_Access = memref.Load | memref.Store | memref.Prefetch | memref.AtomicRMW | memref.GenericAtomicRMW
_ATOMICS = {
    "addf": "fadd",
    "addi": "add",
    "andi": "_and",
    "assign": "xchg",
    "maximumf": "fmaximum",
    "maxnumf": "fmax",
    "maxs": "max",
    "maxu": "umax",
    "minimumf": "fminimum",
    "minnumf": "fmin",
    "mins": "min",
    "minu": "umin",
    "ori": "_or",
    "xori": "_xor",
}


def _address(op: _Access, new: _Access, rw: Lowering, in_bounds: bool = False) -> Value:
    return element_pointer(rw, ranked(op.memref), new.memref, new.indices, in_bounds)


@rules.on(memref.Load)
def load(op: memref.Load, new: memref.Load, rw: Lowering) -> Op:
    address = _address(op, new, rw, in_bounds=True)
    return llvm.Load(address, rw.types(op.out.type), op.alignment, nontemporal=op.nontemporal)


@rules.on(memref.Store)
def store(op: memref.Store, new: memref.Store, rw: Lowering) -> Op:
    return llvm.Store(new.value, _address(op, new, rw, in_bounds=True), op.alignment, nontemporal=op.nontemporal)


@rules.on(memref.Prefetch)
def prefetch(op: memref.Prefetch, new: memref.Prefetch, rw: Lowering) -> Op:
    return llvm.Prefetch(_address(op, new, rw), int(op.is_write), op.locality_hint, int(op.is_data_cache))


@rules.on(memref.AtomicRMW)
def atomic(op: memref.AtomicRMW, new: memref.AtomicRMW, rw: Lowering) -> Op:
    if op.kind not in _ATOMICS:
        raise Decline(f"LLVM has no atomic '{op.kind}'; write it as a 'memref.generic_atomic_rmw'")
    return llvm.AtomicRMW(_ATOMICS[op.kind], _address(op, new, rw), new.value, "acq_rel")


@rules.on(memref.GenericAtomicRMW)
def compare_and_swap_loop(op: memref.GenericAtomicRMW, new: memref.GenericAtomicRMW, rw: Lowering) -> Value:
    body, type = op.atomic_body.entry, rw.types(op.out.type)
    *steps, end = body.ops
    for step in steps:
        if not (rw.target.verdict(step.__class__) is True or rw.rules.of(step.__class__)):
            raise Decline(f"it holds '{step.name}', which must be lowered first")
    region, before, rest = rw.split_here()
    loop = region.insert(Block([type], op.loc), rest)
    address = _address(op, new, rw.move_to_end(before))
    rw.insert(llvm.Br(loop, [rw(llvm.Load(address, type))]))
    rw.move_to_end(loop).replace_value(body.args[0], loop.args[0])
    loop.take_ops(body)
    wanted = rw.converted(end.operands[0])
    end.erase()
    bits = IntegerType(type.width) if isinstance(type, FloatType) else type  # LLVM compares only integers
    old, wanted = rw.bitcast(loop.args[0], bits), rw.bitcast(wanted, bits)
    outcome = rw(llvm.AtomicCmpXchg(address, old, wanted, "acq_rel", "monotonic"))
    seen = rw.bitcast(rw(llvm.ExtractValue(outcome, (0,))), type)
    rw.insert(llvm.CondBr(rw(llvm.ExtractValue(outcome, (1,))), rest, (), loop, [seen]))
    return seen


def is_one_block_of_memory(type: Type) -> bool:
    return isinstance(type, MemRefType) and (type.has_identity_layout or (is_contiguous(type) and type.size > 0))


@rules.on(memref.Copy)
def copy(op: memref.Copy, new: memref.Copy, rw: Lowering) -> Sequence[Value]:
    if all(map(is_one_block_of_memory, op.operand_types)):
        _copy_bytes(ranked(op.source), Descriptor(rw, new.source), Descriptor(rw, new.target), rw)
        return ()
    if rw.types.index is not i64:
        raise Decline("the runtime's strided copy reads descriptors with a 64-bit index; copy in a loop")
    stack, unranked = rw(llvm.StackSave(llvm.ptr)), []
    for type, value in zip(op.operand_types, new.operands, strict=True):
        if isinstance(type, MemRefType):
            fields = rw.constant(type.rank, rw.types.index), on_stack(rw, value)
            value = UnrankedDescriptor.pack(rw, llvm.StructType((rw.types.index, llvm.ptr)), fields).value
        unranked.append(value)
    one = rw.index_constant(1)
    pointers = [on_stack(rw, value, one) for value in unranked]
    rw.call("memrefCopy", [byte_size(rw, element_of(op.source.type)), *pointers])
    rw.insert(llvm.StackRestore(stack))
    return ()


def _copy_bytes(type: MemRefType, source: Descriptor, target: Descriptor, rw: Lowering) -> None:
    count = rw.index_constant(1)
    for dim in range(type.rank):
        count = rw(llvm.Mul(count, source.size(dim)))
    size = rw(llvm.Mul(count, byte_size(rw, type.element)))
    start, to = (advance(rw, each.aligned(), rw.types(type.element), each.offset()) for each in (source, target))
    rw.insert(llvm.Memcpy(to, start, size, False))
