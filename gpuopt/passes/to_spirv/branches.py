"""The cf dialect in SPIR-V, whose control flow must be structured.

Branches are first lowered one for one. `structure` then lays the blocks out in a row and numbers
them. A variable holds the number of the block that is to run next, each block runs only if it is
that one, and a loop repeats for as long as it is one of the loop's own. Threads thus meet again
after every block, which a barrier needs.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from gpuopt.dialects import cf, spirv
from gpuopt.ir import Block, Builder, Op, Rules, Type, Value, i1, i32
from gpuopt.ir.verify.dominance import reverse_postorder
from gpuopt.passes.to_llvm.export import separate_repeated_edges
from gpuopt.passes.to_spirv.lowering import Lowering
from gpuopt.passes.to_spirv.scf import construct

rules = Rules()

# Blocks and loops, in the order in which they run.
_Layout = list["Block | _Layout"]
_RETURNED = -1


@rules.on(cf.Branch)
def branch(op: cf.Branch, new: cf.Branch, rw: Lowering) -> Op:
    return spirv.Branch(op.dest, new.dest_operands)


@rules.on(cf.CondBranch)
def conditional_branch(op: cf.CondBranch, new: cf.CondBranch, rw: Lowering) -> Op:
    edges = op.true_dest, new.true_dest_operands, op.false_dest, new.false_dest_operands
    return spirv.BranchConditional(new.condition, *edges)


@rules.on(cf.Switch)
def switch(op: cf.Switch, new: cf.Switch, rw: Lowering) -> Op:
    rw.require_native(op.flag.type)
    return spirv.Switch.of(new.flag, new.edges[0], new.cases)


def _reached(start: Block, step: Callable[[Block], Iterable[Block]], within: Collection[Block]) -> set[Block]:
    """In one step or more."""
    found: set[Block] = set()
    pending = [start]
    while pending:
        fresh = {block for block in step(pending.pop()) if block in within} - found
        found |= fresh
        pending += fresh
    return found


def _layout(blocks: Sequence[Block]) -> _Layout:
    """From blocks in reverse postorder."""
    left = dict.fromkeys(blocks)
    layout: _Layout = []
    for block in blocks:
        if block in left:
            leading_here = _reached(block, lambda each: each.predecessors, left)
            cycle = _reached(block, lambda each: each.successors, leading_here)
            inner = [each for each in left if each in cycle and each is not block] if cycle else []
            layout.append([block, *_layout(inner)] if cycle else block)
            for each in block, *inner:
                del left[each]
    return layout


def _flattened(layout: _Layout) -> Iterator[Block]:
    for part in layout:
        yield from [part] if isinstance(part, Block) else _flattened(part)


class _Structurer:
    def __init__(self, function: spirv.Func, layout: _Layout, holds_pointers: bool) -> None:
        self.function, self.holds_pointers = function, holds_pointers
        self.numbers = {block: number for number, block in enumerate(_flattened(layout))}
        self.next = self.variable(i32)
        self.returned = [self.variable(type) for type in function.function_type.results]
        self.arguments = {block: [self.variable(arg.type) for arg in block.args] for block in self.numbers}

    def variable(self, type: Type) -> Value:
        if isinstance(type, spirv.PointerType) and not self.holds_pointers:
            raise self.function.plain_error("Vulkan cannot pass a buffer from one block to another")
        b = Builder(self.function.loc).move_to_start(self.function.body.entry)
        return b(spirv.Variable(spirv.PointerType(type, "Function"), "Function"))

    def store_edges(self, block: Block) -> None:
        """The terminator gives way to stores of where it leads, and with what."""
        end = block.last
        assert end
        b = Builder(end.loc).move_before(end)
        stores = list(zip(self.returned, end.operands, strict=False)) if isinstance(end, spirv.ReturnValue) else []
        for position, target in enumerate(end.successors):
            passed = [end.operands[at] for at in end.successor_operands(position) or ()]
            stores += zip(self.arguments[target], passed, strict=True)
        for variable, value in *stores, (self.next, self.chosen(end, b)):
            b.insert(spirv.Store(variable, value))
        end.erase()

    def chosen(self, end: Op, b: Builder) -> Value:
        numbers = [self.numbers[target] for target in end.successors] or [_RETURNED]
        found, *others = [b(spirv.Constant.of(number, i32)) for number in numbers]
        if isinstance(end, spirv.BranchConditional):
            return b(spirv.Select(end.condition, found, others[0]))
        if isinstance(end, spirv.Switch):
            for (case, _), number in reversed(list(zip(end.cases, others, strict=True))):
                matches = b(spirv.IEqual(end.flag, b(spirv.Constant.of(case, end.flag.type))))
                found = b(spirv.Select(matches, number, found))
        return found

    def isolate(self, block: Block) -> None:
        """Values enter and leave the block through variables, but for those that can be made in the entry block."""
        b = Builder(self.function.loc).move_to_start(block)
        for arg, variable in zip(block.args, self.arguments[block], strict=True):
            arg.replace_uses(b(spirv.Load.of(variable)))
        block.args = []
        inside = {inner for op in block.ops for inner in op.walk()}
        for op in block.ops:
            if isinstance(op, (spirv.Constant, spirv.AddressOf, spirv.Variable)):
                op.detach()
                self.function.body.entry.insert(op)
                continue
            for value in op.results:
                if outside := [user for user in dict.fromkeys(value.users) if user not in inside]:
                    variable = self.variable(value.type)
                    Builder(op.loc).move_after(op).insert(spirv.Store(variable, value))
                    for user in outside:
                        loaded = Builder(user.loc).move_before(user)(spirv.Load.of(variable))
                        user.set_operands([loaded if each is value else each for each in user.operands])

    def emit(self, layout: _Layout, b: Builder) -> None:
        for part in layout:
            if isinstance(part, Block):
                part.detach()
                header, body, numbers = Block(), part, [self.numbers[part]]
                after = merge = construct(spirv.Selection, b, header, body)
            else:
                entry, header, body = Block(), Block(), Block()
                numbers = [self.numbers[block] for block in _flattened(part)]
                after, merge = header, construct(spirv.Loop, b, entry, header, body)
                with b.excursion():
                    b.move_to_end(entry).insert(spirv.Branch(header, ()))
                    self.emit(part, b.move_to_end(body))
            with b.excursion():
                b.move_to_end(body).insert(spirv.Branch(after, ()))
                runs = self.is_next(numbers, b.move_to_end(header))
                b.insert(spirv.BranchConditional(runs, body, (), merge, ()))

    def is_next(self, numbers: Sequence[int], b: Builder) -> Value:
        """Whether the next block is one of these, which follow one another."""
        following, first = b(spirv.Load.of(self.next)), b(spirv.Constant.of(numbers[0], i32))
        if len(numbers) == 1:
            return b(spirv.IEqual(following, first))
        operands = b(spirv.ISub(following, first)), b(spirv.Constant.of(len(numbers), i32))
        return b(spirv.named("ULessThan").create(operands, [i1]))


def structure(function: spirv.Func, holds_pointers: bool) -> None:
    """Leave the function one block. `holds_pointers` says whether a variable may hold a pointer."""
    reachable = set(reverse_postorder(function.body))
    for block in function.body.blocks:
        if block not in reachable:
            block.erase()
    separate_repeated_edges(function.body, spirv.Branch)  # arguments are stored for all of a branch's targets
    entry, *blocks = reverse_postorder(function.body)
    layout = _layout(blocks)
    structurer = _Structurer(function, layout, holds_pointers)
    for block in entry, *blocks:
        structurer.store_edges(block)
    for block in blocks:
        structurer.isolate(block)
    b = Builder(function.loc).move_to_end(entry)
    structurer.emit(layout, b)
    returned = [b(spirv.Load.of(variable)) for variable in structurer.returned]
    b.insert(spirv.ReturnValue(returned[0]) if returned else spirv.Return())
