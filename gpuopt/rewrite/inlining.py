"""Replaces one call by the body of the function that it calls."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.analysis.cycles import is_in_cycle
from gpuopt.dialects import cf
from gpuopt.interfaces.calls import CallLike, parameters_of, returns_of
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.inlining import inlining_of
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.memory import Allocation
from gpuopt.ir import ALLOCATION_SCOPE, ISOLATED, SINGLE_BLOCK, TERMINATOR, Block, Builder, Op, Region, Value
from gpuopt.ir.locations import CallSiteLoc, Location, resolve_location
from gpuopt.ir.operation import types_of

_MAX_FRAMES = 100  # a longer stack of call sites loses frames from its middle, as attributes cannot nest without limit


def why_not_inline(call: CallLike, callee: Function) -> str | None:
    """None if `inline_call` may be used. The callee must have a body, and not hold the call."""
    block, holder, signature = call.parent, call.parent_op, callee.function_type
    assert block and block.parent and holder
    if (types_of(call.call_arguments), call.result_types) != (callee.body.entry.arg_types, tuple(signature.results)):
        return "the call does not have its signature"
    if call.traits & TERMINATOR or returns_of(callee) is None:
        return "it is not known how it returns"
    if not _is_straight(callee) and not _may_branch(holder):
        return f"it has branches, and a '{holder.name}' has one block"
    model = inlining_of(call)
    reason = model.why_not_call(call, callee) or inlining_of(holder).why_not_into(holder, call, callee)
    for op in callee.body.walk() if reason is None else ():
        if reason := inlining_of(op).why_not_move(op, block.parent):
            break
    if reason is None and not model.frees_stack() and (allocations := _stack_of(callee)) and _is_repeated(block):
        can_share = all([op.parent is callee.body.entry and not op.operands for op in allocations])
        if not can_share or _stack_home(call) is None:
            return "what it allocates on the stack would pile up in the loop"
    return reason


def inline_call(call: CallLike, callee: Function, *, in_place: bool = False) -> list[Op]:
    """Erase the call, and return the ops that take its place. With `in_place` the callee loses its body to it."""
    block, model = call.parent, inlining_of(call)
    assert block
    source, b = callee if in_place else callee.clone(), Builder(call.loc).move_after(call)
    _relocate(source, call.loc)
    arguments = model.arguments(call, callee, b)
    model.adapt(call, source)
    if not model.frees_stack() and (allocations := _stack_of(source)) and _is_repeated(block):
        # One buffer serves all the calls, each of which would have given it back.
        home = _stack_home(call)
        assert home
        for op in reversed(allocations):
            home.insert(op, home.first)
    for parameter, argument in zip(parameters_of(source), arguments, strict=True):
        parameter.replace_uses(argument)
    inlined, returns = source.body.walk(), returns_of(source) or []
    if _is_straight(source):
        block.take_ops(source.body.entry, b.before)
        call.replace_uses(returns[0].operands)
    else:
        call.replace_uses(_splice(source.body, block, b.before, call))
        for end in returns:
            branch = model.branch(block, end.operands) or cf.Branch(block, end.operands)
            Builder(end.loc).move_before(end).insert(branch)
    for op in call, *returns:
        op.erase()
    inlined = [op for op in inlined if not op.is_erased]
    for op in inlined:
        inlining_of(op).settle(op)
    return inlined


def _is_straight(function: Function) -> bool:
    return function.body.has_one_block and bool(returns_of(function))


def _may_branch(holder: Op) -> bool:
    limits = [getattr(field, "blocks", (0, None))[1] for field in holder.declaration.fields.values()]
    return not (holder.traits & SINGLE_BLOCK or holder.implicit_terminator or 1 in limits)


def _relocate(function: Function, call: Location) -> None:
    caller = resolve_location(call)
    if isinstance(caller, CallSiteLoc) and caller.tree_height > _MAX_FRAMES:
        caller = caller.caller

    def called(place: Location) -> CallSiteLoc:
        callee = resolve_location(place)
        if isinstance(callee, CallSiteLoc) and callee.tree_height > _MAX_FRAMES:
            callee = callee.callee
        return CallSiteLoc(callee, caller)

    for op in function.walk():
        if op is not function:
            op.loc = called(op.loc)
        for arg in op.region_arguments:
            arg.place = called(arg.place)


def _splice(body: Region, block: Block, rest: Op | None, call: Op) -> Sequence[Value]:
    """Put the blocks of `body` before `rest`, which then starts `block`. Returns that block's new arguments.

    It is what precedes `rest` that moves to a new block, so that a block with many calls is gone through only once.
    """
    assert block.parent
    head = block.parent.insert(Block(), block)
    for arg in block.args:
        arg.replace_uses(head.add_arg(arg.type, arg.loc))
    block.replace_uses(head)
    block.args = []
    while (op := block.first) is not None and op is not rest:
        head.insert(op)
    head.take_ops(body.entry)
    body.entry.detach()
    block.parent.take_blocks(body, block)
    return [block.add_arg(value.type, value.loc) for value in call.results]


# The stack.


def _stack_of(function: Function) -> list[Op]:
    """The allocations that last until the function returns."""
    found: list[Op] = []
    for op in function.find(Allocation):
        scope = next(each for each in op.ancestors() if each is function or _ends_allocations(each))
        if op.is_on_stack and scope is function:
            found.append(op)
    return found


def _ends_allocations(op: Op) -> bool:
    """A loop is an allocation scope only in name: no lowering of one gives the stack back."""
    return bool(op.traits & (ALLOCATION_SCOPE | ISOLATED)) and not isinstance(op, LoopLike)


def _is_repeated(block: Block | None) -> bool:
    """Whether the block may run again before what it allocates on the stack is freed."""
    while block is not None and block.parent is not None and (holder := block.parent_op) is not None:
        if is_in_cycle(block):
            return True
        if _ends_allocations(holder):
            return False
        if not isinstance(holder, RegionBranch) or holder.may_repeat(block.parent):
            return True
        block = holder.parent
    return False


def _stack_home(call: Op) -> Block | None:
    """The entry block of the allocation scope around the call. None if several threads would share what is there."""
    for holder in call.ancestors():
        if _ends_allocations(holder):
            return next(region.entry for region in holder.regions if region.contains(call.parent))
        if not isinstance(holder, RegionBranch) or (isinstance(holder, LoopLike) and holder.is_parallel):
            return None
    return None
