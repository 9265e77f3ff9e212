"""The passes that move allocations and deallocations, or put a buffer on the stack."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from gpuopt.analysis.flow import ValueFlow
from gpuopt.analysis.needed import is_structured
from gpuopt.dialects import async_, gpu, memref
from gpuopt.interfaces.bufferization import is_buffer, is_tensor
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.flow import RegionBranch, exits_of
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.memory import ExposesAddress, MemoryAccess
from gpuopt.ir import (
    ALLOCATE,
    ALLOCATION_SCOPE,
    FREE,
    TERMINATOR,
    Block,
    Decline,
    FloatType,
    IntegerType,
    Op,
    Rewriter,
    Type,
    Value,
)
from gpuopt.ir.builtin.data_layout import DataLayout
from gpuopt.ir.verify.dominance import Dominance


class _Reach:
    """The values that a new buffer may become, and the ops that use them."""

    def __init__(self, buffer: Value, flow: ValueFlow) -> None:
        self.values, self.users, self.frees = [buffer], [], []
        self.is_lost = False  # its address goes where it cannot be followed
        self.is_used_later = False  # by asynchronous work
        seen = {buffer}
        for value in self.values:  # which grows
            for use in value.uses:
                op, effects = use.op, use.op.effects() or ()
                self.users.append(op)
                if (FREE, value) in effects:
                    self.frees.append(op)
                self.is_lost |= isinstance(op, ExposesAddress) or (isinstance(op, MemoryAccess) and op.moved is value)
                self.is_used_later |= _is_asynchronous(op, buffer)
                is_input = isinstance(op, DestinationStyle) and use.index not in op.init_span()
                results = [] if is_input else [each for each in op.results if is_buffer(each) or is_tensor(each)]
                views = flow.targets_of(op, use.index) or [each for each in results if (ALLOCATE, each) not in effects]
                self.values += [each for each in dict.fromkeys(views) if each not in seen]
                seen.update(views)


def _has_token(values: Sequence[Value]) -> bool:
    return any(isinstance(value.type, (gpu.AsyncTokenType, async_.TokenType)) for value in values)


def _is_asynchronous(user: Op, buffer: Value) -> bool:
    """Whether it, or an op around it that the buffer is from outside of, gives a token to wait for."""
    for op in user, *user.ancestors():
        if buffer.op is not None and op.contains(buffer.op):
            break
        if _has_token(op.results):
            return True
    return False


def _is_loop(op: Op) -> bool:
    return isinstance(op, RegionBranch) and any(map(op.may_repeat, op.regions))


class _Blocks:
    """Dominance among the blocks of a function, at all depths."""

    def __init__(self) -> None:
        self._dominance = Dominance()
        self._parents: dict[Block, Block | None] = {}

    def parent(self, block: Block) -> Block | None:
        """The block's immediate dominator. That of an entry block is the block of its op."""
        if block not in self._parents:
            owner = block.parent_op
            self._parents[block] = owner.parent if owner else None
            if block.parent is not None and not block.is_entry:
                for above, children in self._dominance.tree(block.parent).children.items():
                    self._parents.update(dict.fromkeys(children, above))
        return self._parents[block]

    def upwards(self, block: Block | None) -> Iterator[Block]:
        while block is not None:
            yield block
            block = self.parent(block)

    def common_dominator(self, start: Block, others: set[Block | None]) -> Block:
        path = list(self.upwards(start))
        heights = {block: height for height, block in enumerate(path)}
        meetings = [next((heights[each] for each in self.upwards(other) if each in heights), 0) for other in others]
        return path[max(meetings, default=0)]


def _hoist(function: Op, kinds: tuple[type[memref.AllocLike], ...], out_of_loops: bool) -> None:
    blocks, flow = _Blocks(), ValueFlow()
    for op in [each for kind in kinds for each in function.find(kind)]:
        assert op.parent is not None
        reach = _Reach(op.out, flow)
        if out_of_loops and (reach.frees or reach.is_lost or reach.is_used_later):
            continue  # each iteration frees or keeps a buffer of its own
        uses = {value.block for value in reach.values} | {user.parent for user in reach.users}
        needed = blocks.common_dominator(op.parent, uses)
        limits = {value.block for value in op.operands}
        target = _highest_block(op.parent, needed, limits, blocks, out_of_loops)
        if target is not op.parent:
            place = op.ancestor_in(target) or target.last
            assert place is not None
            op.move_before(place)


def _highest_block(
    block: Block, needed: Block, limits: set[Block | None], blocks: _Blocks, out_of_loops: bool
) -> Block:
    """`needed` dominates all uses of the buffer, and `limits` define the allocation's operands."""
    target, has_left_uses = block, block is needed
    while block not in limits and (out_of_loops or block is not needed):
        owner, above = block.parent_op, blocks.parent(block)
        if owner is None or above is None:
            break
        if block.is_entry:
            is_sequential = _is_loop(owner) and not (isinstance(owner, LoopLike) and owner.is_parallel)
            may_leave = is_sequential and has_left_uses if out_of_loops else not _is_loop(owner)
            if not may_leave or not is_structured(owner):  # each thread of a launch has its own buffers
                break
        if block.is_entry or not out_of_loops:
            target = above
        block = above
        has_left_uses |= block is needed
    return target


def buffer_hoisting(function: Op) -> None:
    """Move each `memref.alloc` up to a block that dominates all that it is passed to, but not out of a loop.

        %0 = scf.if %c -> (memref<2xf32>) {
          %new = memref.alloc() : memref<2xf32>
          scf.yield %new : memref<2xf32>

    gets its `memref.alloc` before the `scf.if`.
    """
    _hoist(function, (memref.Alloc,), out_of_loops=False)


def buffer_loop_hoisting(function: Op) -> None:
    """Move an allocation out of sequential loops, if no iteration passes the buffer on or frees it.

        scf.for %i = %c0 to %n step %c1 {
          %scratch = memref.alloc() : memref<2xf32>

    gets its `memref.alloc` before the `scf.for`.
    """
    _hoist(function, (memref.Alloc, memref.Alloca), out_of_loops=True)


def promote_buffers_to_stack(
    function: Op, *, max_alloc_size_in_bytes: int = 1024, max_rank_of_allocated_memref: int = 1
) -> None:
    """Put on the stack each small buffer that is neither freed nor returned.

        %0 = memref.alloc() : memref<2xf32>

    becomes

        %0 = memref.alloca() : memref<2xf32>

    max-alloc-size-in-bytes: the most that a buffer of static shape may take.
    max-rank-of-allocated-memref: the highest rank of a buffer whose dynamic sizes all come from `memref.rank`.
    """
    flow, layout = ValueFlow(), DataLayout()

    def is_small(op: memref.Alloc) -> bool:
        type = memref.ranked(op.out)
        if not type.is_static:
            sizes_are_ranks = all(isinstance(size.op, memref.Rank) for size in op.operands)
            return sizes_are_ranks and type.rank <= max_rank_of_allocated_memref
        try:
            return type.size * _bits(type.element, layout) <= 8 * max_alloc_size_in_bytes
        except Decline:
            return False

    for op in filter(is_small, function.find(memref.Alloc)):
        if _ends_with_a_scope(op, _Reach(op.out, flow)):
            on_stack = memref.Alloca.create(op.operands, op.result_types, op.attrs)
            Rewriter(op.loc).move_before(op).replace(op, on_stack)


def _bits(element: Type, layout: DataLayout) -> int:
    return element.width if isinstance(element, (IntegerType, FloatType)) else 8 * layout.size(element)


def _ends_with_a_scope(op: Op, reach: _Reach) -> bool:
    """Whether the stack would free the buffer no sooner than its last use, and not only after a whole loop."""
    if reach.frees or reach.is_lost:
        return False
    left = {user.parent_op for user in reach.users if user.traits & TERMINATOR and not user.successors}
    for owner in op.ancestors():
        if owner.traits & ALLOCATION_SCOPE:
            ends = [end for region in owner.regions for end in exits_of(region)] if reach.is_used_later else []
            return owner not in left and not any(_has_token(end.operands) for end in ends)
        if _is_loop(owner) or not isinstance(owner, RegionBranch):
            break
    return False


def optimize_allocation_liveness(function: Op) -> None:
    """Move each deallocation up to just after the last use of its buffer, if it is in the block that allocates.

        func.call @use(%a) : (memref<2xf32>) -> ()
        func.call @other() : () -> ()
        memref.dealloc %a : memref<2xf32>

    gets its `memref.dealloc` between the calls.
    """
    flow = ValueFlow()
    for op in function.walk_post():
        allocated = [value for value in op.results if (ALLOCATE, value) in (op.effects() or ())]
        if len(allocated) != 1 or op.parent is None:
            continue
        reach = _Reach(allocated[0], flow)
        frees = [free for free in reach.frees if free.operands == allocated and not free.results]
        if reach.is_lost or reach.is_used_later or len(frees) != 1 or frees[0].parent is not op.parent:
            continue
        last = None
        for user in [user.ancestor_in(op.parent) for user in reach.users if user is not frees[0]]:
            if user is not None and (last is None or last.is_before(user)):
                last = user
        if last is not None and last.is_before(frees[0]):
            frees[0].move_after(last)
