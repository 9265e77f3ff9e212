"""The meanings of the ops that work on buffers."""

from __future__ import annotations

from gpuopt.dialects import memref
from gpuopt.dialects.transform.ops import buffers
from gpuopt.interfaces.loops import LoopLike
from gpuopt.ir import Decline, MemRefType, Op
from gpuopt.ir.symbols import FreshNames, nearest_table
from gpuopt.passes.memref.dead_stores import erase_unread_buffers, forward_transfers
from gpuopt.passes.memref.multibuffer import multibuffer
from gpuopt.passes.transform.meanings import Outcome, State, failure, meaning_for_each


@meaning_for_each(buffers.AllocaToGlobal, memref.Alloca)
def alloca_to_global(op: Op, target: memref.Alloca, state: State) -> Outcome:
    table, type = nearest_table(target), target.out.type
    if table is None or target.operands or not isinstance(type, MemRefType):
        raise failure(op, "only a buffer of a fixed size, in a module, can become a global", target)
    name, body = FreshNames(table).unique("alloca"), table.regions[0].entry
    variable = memref.Global(name, type, sym_visibility="private", alignment=target.alignment)
    address = state.rw.insert(memref.GetGlobal(name, type))
    state.rw.replace(target, address)
    state.rw.move_to_end(body).insert(variable)
    return address, variable


@meaning_for_each(buffers.MultiBuffer, memref.Alloc)
def take_turns(op: buffers.MultiBuffer, target: memref.Alloc, state: State) -> Outcome:
    if any([not user.enclosing(LoopLike) and not isinstance(user, memref.Dealloc) for user in target.out.users]):
        return None  # scripts match all allocations, and count on these being passed over
    try:
        return multibuffer(state.rw, target, op.factor, op.skip_analysis)
    except Decline as reason:
        raise failure(target, f"op failed to multibuffer: {reason}") from None


@meaning_for_each(buffers.EraseDeadAllocAndStores)
def erase_dead_alloc_and_stores(op: Op, target: Op, state: State) -> None:
    forward_transfers(state.rw, target)
    erase_unread_buffers(state.rw, target)
