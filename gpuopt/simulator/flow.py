"""Lays a function or a kernel out as nodes of straight code, with its structured ops opened up into branches.

So all that a thread is in the middle of is its node and its values, and it can be put aside at any node. Nodes are
numbered in the order in which they start, which is the order in which groups run.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, Unpack

import numpy as np

from gpuopt.ir import ALLOCATION_SCOPE, PURE, RETURN_LIKE, TERMINATOR, Block, FunctionType, Op, Region, Type
from gpuopt.ir.builtin.types import MEMREFS, TENSORS
from gpuopt.ir.declare.attributes import DialectType
from gpuopt.simulator.allocation import mark_stack, unwind_stack
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.groups import Frame, Group
from gpuopt.simulator.instructions import Keys, fetcher, instruction
from gpuopt.simulator.machine import Machine
from gpuopt.simulator.masks import merge_all, narrow
from gpuopt.simulator.meanings import Meaning, Options, Step, meanings
from gpuopt.simulator.nodes import Action, Branch, Copy, Exit, Instruction, Jump, Latch, Node
from gpuopt.simulator.schedule import Loop, block_order
from gpuopt.simulator.spins import Dependence, Laps
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import ALL, Held, Key, Values, as_numbers, dtype_of

_MAX_CALL_DEPTH = 1000
_STACK_ALLOCATORS = "memref.alloca", "llvm.alloca"


class Edge(NamedTuple):
    """A way to `target`, on which `parameters` get the values of `arguments`."""

    target: Node
    parameters: Keys = ()
    arguments: Keys = ()


def _check_type(type: Type) -> None:
    if isinstance(type, MEMREFS):
        dtype_of(type.element)
    elif not isinstance(type, (FunctionType, DialectType)):
        dtype_of(type)


def _tensor_flow(op: Op) -> Callable[[Op, Flow], None] | None:
    if not any(isinstance(type, TENSORS) for type in op.operand_types):
        return None
    meanings.load("tensor")
    return meanings.tensor_flows.get(op.name) or meanings.tensor_flows.get(op.dialect)


def _allocates(region: Region) -> bool:
    """Whether it has an op that takes from the stack, outside any scope of its own."""
    return any(
        op.name in _STACK_ALLOCATORS or (not op.traits & ALLOCATION_SCOPE and any(map(_allocates, op.regions)))
        for block in region.blocks
        for op in block.ops
    )


def _part(t: Threads, op: Op, conditions: Sequence[Held], ways: Sequence[Jump]) -> Node | None:
    """Each lane goes the first way whose condition holds, or else the last."""
    left, parts = t.mask, []
    for condition, way in zip((*conditions, ALL), ways, strict=True):
        with t.only(left):
            taken = narrow(left, as_numbers(t.use(op, condition)))
        if taken is not None:
            parts.append((taken, way))
            if taken is left:
                break
            left = left & ~taken
    if t.machine.profile and t.batch:
        t.machine.profile.branch(op, t.batch.leaders, [t.everywhere(mask) for mask, _ in parts])
    if len(parts) == 1:
        return parts[0][1].leave(t, t.values)
    for mask, way in parts:
        values = dict(t.values)
        target = way.leave(t, values)
        assert target
        t.groups.add(Group(target, mask, values, t.frame))
    return None


class Flow:
    """The code of one region, as it is laid out."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._count = 0
        self._made_in: dict[Key, Node] = {}
        self._crossing: dict[Key, int] = {}
        self._arrivals: dict[Node, list[Key]] = {}  # the parameters of nodes that have not started
        self._dependences: list[Dependence] = []
        self._targets: dict[Block, Node] = {}
        self.entry = self.node = self.start(self.new_node())

    # Nodes.

    def new_node(self) -> Node:
        return Node(self._crossing)

    def start(self, node: Node) -> Node:
        """Go on in `node`. The one before must have been ended."""
        node.number, self.node = self._count, node
        self._count += 1
        for key in self._arrivals.pop(node, ()):
            self._crossing.setdefault(key, node.number)
        return node

    def follow(self, op: Op) -> Node:
        """End this node with a jump to a new one, and go on there."""
        node = self.new_node()
        self.jump(op, Edge(node))
        return self.start(node)

    def _note(self, inputs: Keys, outputs: Keys, decides: Op | None) -> None:
        for key in inputs:
            if (maker := self._made_in.get(key, self.node)) is not self.node:
                self._crossing.setdefault(key, maker.number + 1)
        self._dependences.append(Dependence(inputs, outputs, decides))

    def _end(self, op: Op, exit: Exit) -> None:
        self.node.ops.append(op)
        self.node.exit = exit

    # Straight code.

    def add(
        self, op: Op, run: Instruction | Action, inputs: Keys = (), outputs: Keys = (), is_pure: bool = True
    ) -> None:
        self._note(inputs, outputs, None if is_pure else op)
        self._made_in.update(dict.fromkeys(outputs, self.node))
        self.node.code.append(run if isinstance(run, Instruction) else Instruction(run))
        self.node.ops.append(op)

    def step(
        self, op: Op, step: Step, inputs: Keys, outputs: Keys = (), captured: Keys = (), **options: Unpack[Options]
    ) -> None:
        """`step(threads, *inputs)` gives the outputs, and may look up `captured`."""
        options.setdefault("poison", "uses")
        meaning = Meaning(lambda op: step, **options)
        if meaning.meets:
            self.follow(op).meets = meaning.meets
        self.add(op, instruction(op, meaning, step, inputs, outputs), [*inputs, *captured], outputs, is_pure=False)

    def compute(self, op: Op, function: Step, *inputs: Key) -> Key:
        """The key of an elementwise function of values."""
        outputs = [object()]
        meaning = Meaning(lambda op: function, "elementwise", takes_threads=False)
        self.add(op, instruction(op, meaning, function, inputs, outputs), inputs, outputs)
        return outputs[0]

    def number(self, op: Op, number: int) -> Key:
        return self.compute(op, lambda: np.int64(number))

    def copy(self, op: Op, targets: Keys, sources: Keys) -> None:
        for target, source in zip(targets, sources, strict=False):
            self.add(op, Copy(source, target), [source], [target])

    def refuse(self, op: Op, what: str) -> None:
        """What cannot be run is an error only if a thread gets there."""

        def run(t: Threads, values: Values) -> None:
            raise Unsupported(what, op.loc)

        self.add(op, run, op.operands, op.results)

    def op(self, op: Op) -> None:
        if op.name not in meanings.steps and op.name not in meanings.flows:
            meanings.load(op.dialect)
        try:
            for type in op.result_types:
                _check_type(type)
            if lay_out := _tensor_flow(op):
                lay_out(op, self)
            else:
                self.usual(op)
        except Unsupported as unknown:
            self.refuse(op, unknown.what)
            if op.successors:
                self.finish(op, ())

    def usual(self, op: Op) -> None:
        """Add what an op does, whether or not it has tensors."""
        if op.name in meanings.steps:
            self.as_op(op, op.name, op.operands)
        elif lay_out := meanings.flows.get(op.name) or meanings.flows.get(op.dialect):
            lay_out(op, self)
        else:
            raise Unsupported(f"the op '{op.name}'")

    def as_op(self, op: Op, name: str, inputs: Keys) -> None:
        """Add what `op` would do if it had this name and these operands."""
        meaning = meanings.steps[name]
        run = instruction(op, meaning, meaning.make(op), inputs, op.results)
        if name in meanings.shortcuts:
            run = meanings.shortcuts[name](op, inputs, run.general)
        if meaning.meets:
            self.follow(op).meets = meaning.meets
        captured = [value for region in op.regions for inner in region.walk() for value in inner.operands]
        self.add(op, run, [*inputs, *captured], op.results, is_pure=bool(op.traits & PURE))

    # Ends of nodes.

    def _way(self, edge: Edge) -> Jump:
        target, parameters, arguments = edge
        for parameter, argument in zip(parameters, arguments, strict=False):
            self._note([argument], [parameter], None)
        self._arrivals.setdefault(target, []).extend(parameters)
        return Jump(target, parameters, arguments)

    def jump(self, op: Op, edge: Edge) -> None:
        self._end(op, self._way(edge))

    def branch(self, op: Op, conditions: Keys, edges: Sequence[Edge]) -> None:
        """Take the first edge whose condition holds. The last has none."""
        self._note(conditions, (), op)
        ways, fetch = list(map(self._way, edges)), fetcher(conditions)

        def general(t: Threads, values: Values) -> Node | None:
            return _part(t, op, fetch(values), ways)

        is_plain = len(ways) == 2 and not self.machine.profile
        self._end(op, Branch(general, conditions[0], ways[0], ways[1]) if is_plain else Exit(general))

    def successor(self, op: Op, position: int) -> Edge:
        block = op.successors[position]
        return Edge(self._targets[block], block.args, [op.operands[at] for at in op.successor_operands(position) or ()])

    def call(self, op: Op, body: Region, arguments: Keys, results: Keys) -> None:
        after, fetch, machine = self.new_node(), fetcher(arguments), self.machine
        place, parameters, outputs = self.node.number, body.args, tuple(results)

        def leave(t: Threads, values: Values) -> Node:
            machine.tick(op)
            path = (*t.frame.path, place) if t.frame else (place,)
            if len(path) > _MAX_CALL_DEPTH:
                raise Fault("stack-overflow", f"calls are nested more than {_MAX_CALL_DEPTH} deep", op.loc)
            t.frame = Frame(after, values, outputs, t.frame, path)
            t.values = dict(zip(parameters, fetch(values), strict=False))
            return machine.entry_of(body)

        self._note(arguments, results, op)
        self._made_in.update(dict.fromkeys(results, self.node))
        self._end(op, Exit(leave))
        self.start(after)

    def finish(self, op: Op, results: Keys) -> None:
        """Return to the caller, or end the group."""
        self._note(results, (), None)
        fetch = fetcher(results)

        def leave(t: Threads, values: Values) -> Node | None:
            found, frame, groups = fetch(values), t.frame, t.groups
            if frame is None:
                groups.results = merge_all(t.mask, found, groups.results)
                return None
            t.values, t.frame = dict(frame.values) if groups.are_several else frame.values, frame.caller
            t.values.update(zip(frame.results, found, strict=False))
            return frame.node

        self._end(op, Exit(leave))

    @contextmanager
    def loop(self, op: Op, carried: Keys) -> Iterator[Node]:
        """Within this, lay out a lap. Gives the node to which all that go round must jump, having set `carried`."""
        laps, latch = Laps(op, self.new_node(), carried, self._dependences), self.new_node()
        self.add(op, laps.enter)
        self._arrivals[laps.head] = [laps]
        self.jump(op, Edge(laps.head))
        self.start(laps.head)
        yield latch
        self.start(latch)
        self._end(op, Latch(laps.go_round, laps.head))
        laps.span = slice(laps.span.start, len(self._dependences))

    # Regions.

    def region(self, region: Region) -> Keys:
        """Lay out a region whose arguments are set, and give the keys of what it yields."""
        owner = region.parent
        assert owner
        if not (owner.traits & ALLOCATION_SCOPE and _allocates(region)):
            return self._blocks(owner, region)
        mark = object()
        self.add(owner, lambda t, values: values.__setitem__(mark, mark_stack()), (), [mark])
        yielded = self._blocks(owner, region)
        self.add(owner, lambda t, values: unwind_stack(t, owner, as_numbers(values[mark])), [mark])
        return yielded

    def _blocks(self, owner: Op, region: Region) -> Keys:
        entry = region.first
        if entry is None:
            return ()
        if entry.next is None:
            return self._block(entry) or ()
        self._targets.update({block: self.new_node() for block in region.blocks})
        self.jump(owner, Edge(self._targets[entry]))
        end = self.new_node()
        results: list[Key] = []
        self._items(block_order(region), end, results)
        self.start(end)
        return results

    def _items(self, items: Sequence[Block | Loop], end: Node, results: list[Key]) -> None:
        for item in items:
            first = item.head if isinstance(item, Loop) else item
            self.start(self._targets[first])
            assert first.last
            if isinstance(item, Loop):
                with self.loop(first.last, first.args) as self._targets[first]:
                    self._block(first)
                    self._items(item.rest, end, results)
            elif (yielded := self._block(item)) is not None:
                results += [object() for _ in yielded[len(results) :]]
                self.jump(first.last, Edge(end, results[: len(yielded)], yielded))

    def _block(self, block: Block) -> Keys | None:
        """Gives what it yields, or None if it branches."""
        ops, last = block.ops, block.last
        if last and last.traits & TERMINATOR and not last.successors:
            meanings.load(last.dialect)
            # Of the llvm dialect's terminators, such as a branch to nowhere, only its return hands values on.
            if last.name not in meanings.steps and (last.dialect != "llvm" or last.traits & RETURN_LIKE):
                for op in ops[:-1]:
                    self.op(op)
                return last.operands
        for op in ops:
            self.op(op)
        return None if last and last.successors else ()


def compile_region(region: Region, machine: Machine) -> Node:
    flow = Flow(machine)
    assert region.parent
    flow.finish(region.parent, flow.region(region))
    return flow.entry
