"""The models for the llvm dialect's functions: their stack, and the arguments that they take by value."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.analysis.cycles import is_in_cycle
from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.ops.block_addresses import BlockTag
from gpuopt.dialects.llvm.ops.memory_intrinsics import VaStart
from gpuopt.interfaces.calls import CallLike, is_passed_as_copy, parameters_of, returns_of
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.inlining import INLINING, Inlining
from gpuopt.interfaces.layout import layout_at
from gpuopt.interfaces.memory import buffer_of
from gpuopt.ir import (
    ALLOCATION_SCOPE,
    ISOLATED,
    UNREGISTERED,
    Block,
    Builder,
    IntegerAttr,
    Op,
    Region,
    StringAttr,
    Type,
    Value,
    i64,
)
from gpuopt.passes.general.llvm_inlining.scopes import adapt_scopes

_OBSTACLES = frozenset(map(StringAttr, ["noduplicate", "presplitcoroutine", "returns_twice", "strictfp"]))


@INLINING.on(VaStart, BlockTag)
class TiedToFunction(Inlining):
    def why_not_move(self, op: Op, region: Region) -> str | None:
        return f"its '{op.name}' means something only there"


@INLINING.on(llvm.Call)
class CallInlining(Inlining):
    def why_not_call(self, call: CallLike, callee: Function) -> str | None:
        if not isinstance(callee, llvm.Func) or callee.function_type.is_variadic or callee.personality:
            return "it takes any number of arguments, or handles exceptions"
        if any(["llvm.inalloca" in attrs for attrs in callee.arg_attrs or ()]):
            return "it has an inalloca argument"
        obstacle = next((each for each in callee.passthrough or () if each in _OBSTACLES), None)
        return f"it is {obstacle}" if obstacle else None

    def arguments(self, call: CallLike, callee: Function, b: Builder) -> Sequence[Value]:
        return [
            _by_value(value, position, call, callee, b) if is_passed_as_copy(callee, position) else value
            for position, value in enumerate(call.call_arguments)
        ]

    def adapt(self, call: CallLike, copy: Function) -> None:
        _adapt_stack(call, copy)
        adapt_scopes(call, copy)

    def frees_stack(self) -> bool:
        return True

    def branch(self, target: Block, values: Sequence[Value]) -> Op:
        return llvm.Br(target, values)


def _stack_home(call: Op) -> Block:
    scopes = [op for op in call.ancestors() if op.traits & (ISOLATED | ALLOCATION_SCOPE | UNREGISTERED)]
    return next(region.entry for region in scopes[0].regions if region.contains(call.parent))


def _adapt_stack(call: Op, copy: Function) -> None:
    """An alloca of a fixed size moves to the top of the caller, and is marked live only while the callee runs.

    Around any other, the stack pointer is saved and restored.
    """
    assert call.parent
    entry, returns = copy.body.entry, returns_of(copy) or []
    allocas = [op for op in copy.children if isinstance(op, llvm.Alloca)]
    fixed = [op for op in allocas if op.parent is entry and op.array_size.const is not None]
    marked = {buffer_of(op.operands[0]) for op in copy.find(llvm.LifetimeStart) + copy.find(llvm.LifetimeEnd)}
    is_dynamic = any([op.array_size.const is None for op in allocas])
    if is_dynamic or (len(fixed) < len(allocas) and is_in_cycle(call.parent)):
        saved = Builder(call.loc).move_to_start(entry)(llvm.StackSave(llvm.ptr))
        for end in returns:
            Builder(call.loc).move_before(end).insert(llvm.StackRestore(saved))
    top = Builder().move_to_start(_stack_home(call))
    for op in fixed:
        top.loc, size = op.loc, op.array_size
        if size.const and op.out not in marked:
            Builder(op.loc).move_before(op).insert(llvm.LifetimeStart(op.out))
            for end in returns:
                Builder(op.loc).move_before(end).insert(llvm.LifetimeEnd(op.out))
        assert size.const_attr
        op.array_size = top(llvm.Constant(size.const_attr, size.type))
        top.insert(op)


def _by_value(pointer: Value, position: int, call: Op, callee: Function, b: Builder) -> Value:
    """A copy, unless the callee only reads and the pointer is aligned as it asks."""
    attrs, layout = callee.attrs_of_argument(position), layout_at(call)
    type, align = attrs.get("llvm.byval"), attrs.get("llvm.align")
    assert isinstance(type, Type) and isinstance(callee, llvm.Func)
    wanted = align.value if isinstance(align, IntegerAttr) else 1
    only_reads = callee.memory_effects is not None and callee.memory_effects.arg_mem in ("none", "read")
    if only_reads and (wanted <= layout.alignment(type) or _align(pointer, wanted, layout.stack_alignment)):
        return pointer
    b.loc = pointer.loc
    top = Builder(b.loc).move_to_start(_stack_home(call))
    copy = top(llvm.Alloca(top(llvm.constant(1, i64)), type, pointer.type, max(wanted, layout.alignment(type))))
    b.insert(llvm.Memcpy(copy, pointer, b(llvm.constant(layout.size(type), i64)), False))
    return copy


def _align(pointer: Value, wanted: int, stack_alignment: int | None) -> bool:
    """Whether the pointer is so aligned. An alloca is made so, unless the stack would then have to be realigned."""
    op, block = pointer.op, pointer.block
    known = None
    if isinstance(op, llvm.Alloca):
        present = op.alignment or 1
        if present < wanted and (not stack_alignment or wanted <= stack_alignment or present > stack_alignment):
            op.alignment = wanted
        known = op.get_attr("alignment")
    elif isinstance(op, llvm.AddressOf) and (symbol := op.resolve()):
        known = symbol.get_attr("alignment")
    elif op is None and block and isinstance(caller := block.parent_op, Function) and pointer in parameters_of(caller):
        known = caller.attrs_of_argument(pointer.index).get("llvm.align")
    return isinstance(known, IntegerAttr) and known.value >= wanted
