"""The dependences among the ops of one block. They are worked out on demand, between ops that are near each other."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import takewhile

from gpuopt.analysis.affine.accesses import Access, accesses_in, without_repeats
from gpuopt.analysis.affine.dependences import Dependences, Meeting, path_to
from gpuopt.analysis.affine.facts import MAX_DEPTH
from gpuopt.dialects import affine
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.interfaces.memory import Allocation, MemoryAccess
from gpuopt.ir import Block, Op, Value

# These keep the time linear. What lies beyond them is taken to be in the way.
_NEIGHBOURS = 16  # users of one buffer
_MAX_DISTANCE = 500  # ops
MAX_ACCESSES = 100  # in one nest


class Node:
    """What an op touches. A nest that changes gets a new node."""

    def __init__(self, op: Op) -> None:
        self.op = op
        self.accesses = accesses_in(op)
        self.by_buffer: dict[Value, list[Access]] = defaultdict(list)
        self.loads: dict[Value, list[Access]] = defaultdict(list)  # the affine ones
        self.stores: dict[Value, list[Access]] = defaultdict(list)
        for access in self.accesses:
            if access.buffer is not None:
                self.by_buffer[access.buffer].append(access)
                if isinstance(access.op, affine.Access) and isinstance(access.op, MemoryAccess):
                    (self.stores if access.is_write else self.loads)[access.buffer].append(access)
        self.used = {value.op for each in op.walk() for value in each.operands}

    @cached_property
    def is_small(self) -> bool:
        """Whether it is within the limits of the analysis."""
        depths = [len(path_to(each.op, self.op)) for each in self.accesses[: MAX_ACCESSES + 1]]
        return len(depths) <= MAX_ACCESSES and max(depths, default=0) < MAX_DEPTH

    def writes(self, buffer: Value) -> bool:
        return any(access.is_write for access in self.by_buffer.get(buffer, ()))


class Graph:
    def __init__(self, block: Block, dependences: Dependences) -> None:
        self.block, self.dependences = block, dependences
        self.nodes: dict[Op, Node] = {}
        self._users: dict[Value, list[Node]] = defaultdict(list)  # in the order of the block
        self._edges: dict[tuple[Node, Node, Value | None], bool] = {}
        self._escapes: dict[Value, bool] = {}
        counted = [op for op in block.ops if isinstance(op, affine.For) or not op.is_unused or not is_effect_free(op)]
        self.numbers = {op: number for number, op in enumerate(counted)}
        for op in counted:
            self.add(op)

    def worklist(self) -> list[affine.For]:
        """The nests in mlir-opt's order, which is that of a hash table of their numbers, and shows in the result."""
        if any([op.regions and op.is_unused and not isinstance(op, RegionBranch) for op in self.block.ops]):
            return []
        buckets = max(64, 1 << (len(self.numbers) * 4 // 3).bit_length())
        loops = [op for op in self.nodes if isinstance(op, affine.For)]
        return sorted(loops, key=lambda op: self.numbers[op] * 37 % buckets, reverse=True)

    # Changes. An op is removed before it moves or changes, and added again afterwards.

    def add(self, op: Op) -> None:
        node = self.nodes[op] = Node(op)
        for buffer in node.by_buffer:
            self._users[buffer].insert(self._position(node, buffer), node)

    def remove(self, op: Op) -> None:
        node = self.nodes.pop(op)
        for buffer in node.by_buffer:
            del self._users[buffer][self._position(node, buffer)]

    def erase(self, op: Op) -> None:
        if op in self.nodes:
            self.remove(op)
        op.erase()

    def _position(self, node: Node, buffer: Value) -> int:
        return bisect_left(self._users[buffer], True, key=lambda each: not each.op.is_before(node.op))

    # Edges.

    def earlier_users(self, node: Node, buffer: Value) -> list[Node]:
        position = self._position(node, buffer)
        return self._users[buffer][max(0, position - _NEIGHBOURS) : position]

    def later_users(self, node: Node, buffer: Value) -> list[Node]:
        position = self._position(node, buffer) + 1
        return self._users[buffer][position : position + _NEIGHBOURS]

    def fellow_readers(self, node: Node, buffer: Value) -> list[Node]:
        """The users on both sides of it, as far as the nearest that writes the buffer."""
        earlier, later = self.earlier_users(node, buffer)[::-1], self.later_users(node, buffer)
        before, after = [list(takewhile(lambda each: not each.writes(buffer), side)) for side in (earlier, later)]
        return before[::-1] + after

    def depends(self, first: Node, second: Node, buffer: Value | None = None) -> bool:
        """Whether the second must stay after the first: at all, or because of one buffer."""
        key = first, second, buffer
        if key not in self._edges:
            ours, theirs = [each.accesses if buffer is None else each.by_buffer.get(buffer, []) for each in key[:2]]
            self._edges[key] = (buffer is None and first.op in second.used) or self._meet(first, second, ours, theirs)
        return self._edges[key]

    def _meet(self, first: Node, second: Node, ours: list[Access], theirs: list[Access]) -> bool:
        are_nests = isinstance(first.op, affine.For) and isinstance(second.op, affine.For)
        is_small = are_nests and first.is_small and second.is_small
        pairs = self.dependences.conflicts(without_repeats(ours), without_repeats(theirs))
        return any(not is_small or Meeting(pair, (first.op, second.op)).is_possible() for pair in pairs)

    def dependents(self, node: Node, buffer: Value) -> Iterator[Node | None]:
        """The later ops that depend on it through the buffer. None stands for those that are too far to tell."""
        later = self.later_users(node, buffer)
        yield from (each for each in later if self.depends(node, each, buffer))
        if len(later) == _NEIGHBOURS:
            yield None

    def is_fed(self, node: Node, buffer: Value) -> bool:
        """Whether an earlier op writes to a cell of the buffer that it touches."""
        earlier = self.earlier_users(node, buffer)
        writers = [each for each in earlier if each.writes(buffer)]
        return len(earlier) == _NEIGHBOURS or any(self.depends(each, node, buffer) for each in writers)

    def is_only_writer(self, writer: Node, node: Node, buffer: Value) -> bool:
        """Whether nothing else can have written to the buffer before `node`."""
        earlier = self.earlier_users(node, buffer)
        is_all = len(earlier) < _NEIGHBOURS and not self.escapes(buffer)
        return is_all and not any(each.writes(buffer) for each in earlier if each is not writer)

    def _between(self, first: Node, last: Node) -> list[Node] | None:
        found, op = list[Node](), first.op.next
        for _ in range(_MAX_DISTANCE):
            if op is None or op is last.op:
                return found
            if op in self.nodes:
                found.append(self.nodes[op])
            op = op.next
        return None

    def meeting_place(self, first: Node, last: Node) -> Op | None:
        """An op before which both can stand, or None."""
        between = self._between(first, last)
        if between is None:
            return None
        blocked = next((position for position, each in enumerate(between) if self.depends(first, each)), None)
        if blocked is None:
            return last.op
        return None if any(self.depends(each, last) for each in between[blocked:]) else between[blocked].op

    def escapes(self, buffer: Value) -> bool:
        """Whether anything but the affine accesses in this block may see what the buffer holds."""
        if buffer not in self._escapes:
            is_local = isinstance(buffer.op, Allocation) and buffer.block is self.block
            self._escapes[buffer] = not is_local or not all(self._are_affine_accesses(buffer.users, buffer))
        return self._escapes[buffer]

    def _are_affine_accesses(self, users: Iterable[Op], buffer: Value) -> Iterator[bool]:
        for user in users:
            is_access = isinstance(user, affine.Access) and user.operands[user.memref_position] is buffer
            yield is_access and self.block.holds(user)
