"""The sparse data-flow solver: which blocks can run, and a fact about each value.

It starts from nothing and adds only what can happen, so a loop may keep a constant that passes around it. Facts flow
through branches, into and out of regions, and into and out of the functions whose calls are all known.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

from gpuopt.analysis.calls import Callers
from gpuopt.interfaces.branches import ConditionalBranch
from gpuopt.interfaces.calls import CallLike, is_passed_as_copy, parameters_of, returns_of
from gpuopt.interfaces.flow import Edge, RegionBranch
from gpuopt.interfaces.functions import Function
from gpuopt.ir import TERMINATOR, UNREGISTERED, Attribute, Block, IntegerAttr, Op, Region, Value
from gpuopt.ir.lazy import Memo
from gpuopt.ir.symbols import visibility

Fact = TypeVar("Fact")


class SparseAnalysis(Generic[Fact]):
    """A subclass gives the lattice. Making one solves it for all that is in `root`.

    A value that is missing from `facts` is never computed. `join` must settle after a few steps.
    """

    def __init__(self, root: Op) -> None:
        self.root = root
        self.facts: dict[Value, Fact] = {}
        self.reached: set[Block] = set()
        self._pending: deque[Op | Block] = deque()
        self._queued: set[Op] = set()
        self._waiting: dict[Value, dict[Op, None]] = defaultdict(dict)  # the ops that have read a fact but as operand
        self._callers = Memo(Callers)
        self._edges = Memo(_edges_by_source)
        self._returned: dict[Function, list[Value] | None] = {}  # stand for what a function returns
        self._enter_regions(root)
        self._solve()

    # The lattice.

    def unknown(self, value: Value) -> Fact:
        """The fact that says nothing."""
        raise NotImplementedError

    def join(self, value: Value, old: Fact, new: Fact) -> Fact:
        """What holds of a value that may be as either says."""
        raise NotImplementedError

    def transfer(self, op: Op, operands: Sequence[Fact]) -> Sequence[Fact | None] | None:
        """The facts of the results of an op that neither calls nor branches. None knows nothing of any.

        None for one result puts it off; then use `fact_of` for what is missing.
        """
        return None

    def arguments(self, op: Op, operands: Sequence[Fact]) -> Mapping[Value, Fact | None]:
        """The facts of the arguments that an op computes for its regions, as far as any are known."""
        return {}

    def constant(self, value: Value, fact: Fact) -> Attribute | None:
        """The constant by which a branch on `value` is to be decided."""
        return None

    def fact_of(self, value: Value, reader: Op) -> Fact | None:
        """For a value that is no operand of `reader`. That is visited again when the fact changes."""
        self._waiting[value][reader] = None
        return self.facts.get(value)

    # Following changes.

    def _solve(self) -> None:
        while self._pending:
            item = self._pending.popleft()
            if isinstance(item, Block):
                for op in item.ops:
                    self._visit(op)
            else:
                self._queued.remove(item)
                self._visit(item)

    def _learn(self, value: Value, fact: Fact) -> None:
        old = self.facts.get(value)
        if old is not None and (old is fact or (fact := self.join(value, old, fact)) == old):
            return
        self.facts[value] = fact
        if old is None and value not in self._waiting:
            return
        for op in [*self._waiting.get(value, ()), *(value.users if old is not None else ())]:
            if op not in self._queued and op.parent in self.reached:
                self._queued.add(op)
                self._pending.append(op)

    def _give_up(self, values: Sequence[Value]) -> None:
        for value in values:
            self._learn(value, self.unknown(value))

    def _reach(self, block: Block) -> None:
        if block not in self.reached:
            self.reached.add(block)
            self._pending.append(block)

    def _operands(self, op: Op) -> list[Fact] | None:
        """None if one is not yet known."""
        try:
            return [self.facts[value] for value in op.operands]
        except KeyError as missing:
            self._waiting[missing.args[0]][op] = None
            return None

    def _pass(self, source: Op, values: Sequence[Value], targets: Sequence[Value]) -> None:
        for value, target in zip(values, targets, strict=False):
            if value in self.facts:
                self._learn(target, self.facts[value] if value.type is target.type else self.unknown(target))
            else:
                self._waiting[value][source] = None

    # Visiting an op.

    def _visit(self, op: Op) -> None:
        if op.successors:
            self._branch(op)
        elif op.next is None and op.traits & (TERMINATOR | UNREGISTERED):
            self._leave(op)
        if op.regions:
            if isinstance(op, RegionBranch):
                self._cross(op, op)
                return
            if not isinstance(op, Function) or not self._has_only_known_calls(op):
                self._enter_regions(op)
        if isinstance(op, CallLike):
            self._call(op)
        elif op.results and (operands := self._operands(op)) is not None:
            found = self.transfer(op, operands)
            if found is None:
                self._give_up(op.results)
                return
            for value, fact in zip(op.results, found, strict=True):
                if fact is not None:
                    self._learn(value, fact)

    def _enter_regions(self, op: Op) -> None:
        for region in op.regions:
            if region.first is not None:
                self._reach(region.first)
                self._give_up(region.args)

    def _branch(self, op: Op) -> None:
        taken = None
        if isinstance(op, ConditionalBranch):
            if (fact := self.fact_of(op.operands[0], op)) is None:
                return
            if isinstance(selector := self.constant(op.operands[0], fact), IntegerAttr):
                taken = op.successor_for(selector)
        for number, block in enumerate(op.successors):
            if taken is None or block is taken:
                self._reach(block)
                span = op.successor_operands(number)
                if span is None or len(span) != len(block.args):
                    self._give_up(block.args)
                else:
                    self._pass(op, op.operands[span.start : span.stop], block.args)

    def _leave(self, end: Op) -> None:
        owner = end.parent_op
        if isinstance(owner, RegionBranch) and owner is not self.root:
            self._cross(owner, end)
        elif isinstance(owner, Function) and end.operands and (returned := self._returned_by(owner)):
            self._pass(end, end.operands, returned)

    def _cross(self, op: RegionBranch, source: Op) -> None:
        """From the op's start, or from the end of one of its regions."""
        operands = self._operands(source)
        if operands is None:
            return
        for target in op.next_regions(source, list(map(self.constant, source.operands, operands))):
            edge = self._edges[op].get((source, target))
            fed = set(edge.inputs if edge else ())
            if edge is not None:
                self._pass(source, edge.passed, edge.inputs)
            if target is None:
                self._give_up([value for value in op.results if value not in fed])
                continue
            self._reach(target.entry)
            others = [arg for arg in target.args if arg not in fed]
            computed = self.arguments(op, [self.facts[value] for value in op.operands]) if others else {}
            for arg in others:
                if (fact := computed.get(arg, self.unknown(arg))) is not None:
                    self._learn(arg, fact)

    def _has_only_known_calls(self, function: Function) -> bool:
        if function.is_declaration or visibility(function) == "public":
            return False
        return self._callers[self.root].knows_all_calls(function)

    def _returned_by(self, function: Function) -> list[Value] | None:
        if function not in self._returned:
            is_known = returns_of(function) is not None
            self._returned[function] = list(map(Value, function.function_type.results)) if is_known else None
        return self._returned[function]

    def _call(self, call: CallLike) -> None:
        function = call.resolve()
        if function is None or function.is_declaration or not self.root.contains(function.parent_op):
            self._give_up(call.results)
            return
        self._reach(function.body.entry)
        parameters = parameters_of(function)
        self._pass(call, call.call_arguments, parameters)
        self._give_up([each for each in parameters if is_passed_as_copy(function, each.index)])
        self._give_up(function.body.args[len(parameters) :])
        returned = self._returned_by(function)
        if returned is None or len(returned) != len(call.results):
            self._give_up(call.results)
            return
        for value, result in zip(returned, call.results, strict=True):
            if (fact := self.fact_of(value, call)) is not None:
                self._learn(result, fact)


def _edges_by_source(op: RegionBranch) -> dict[tuple[Op, Region | None], Edge]:
    return {(edge.source, edge.target): edge for edge in op.edges()}
