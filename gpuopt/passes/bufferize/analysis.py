"""Decides, for each operand that is a tensor, whether its op may use that tensor's own buffer.

Tensors that may share a buffer form a group. An operand is put in place, which joins its group with those of its
aliases, unless one group's writes would then conflict with another's reads. No group has a conflict within itself,
and only a write within a read's span can conflict with it; so a decision takes little time, however large the groups.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterator, Sequence

from gpuopt.interfaces.bufferization import Operand, Options, is_tensor
from gpuopt.ir import Op, Value
from gpuopt.passes.bufferize.annotations import Annotations
from gpuopt.passes.bufferize.conflicts import Conflicts, Read
from gpuopt.passes.bufferize.facts import Opaque, TensorFacts, operands_of, owner_of, tensor_ops
from gpuopt.passes.bufferize.heuristics import in_order_of_analysis
from gpuopt.passes.bufferize.spans import Spans

_CANNOT = "not bufferizable under the given constraints"


class _Group:
    __slots__ = ("has_race", "is_read", "members", "read_only", "reads", "writes")

    def __init__(self, value: Value) -> None:
        self.members = deque([value])
        self.read_only: list[Value] = []
        self.reads: Spans[Read] = Spans()
        self.writes: Spans[Operand] = Spans()  # those in place
        self.is_read = self.has_race = False

    @property
    def size(self) -> int:
        return len(self.members) + self.reads.count + self.writes.count


def _overlaps(reads: Spans[Read], writes: Spans[Operand]) -> Iterator[tuple[Read, Operand]]:
    if reads.count <= writes.count:
        return ((read, write) for first, last, read in reads for write in writes.overlapping(first, last))
    return ((read, write) for first, last, write in writes for read in reads.overlapping(first, last))


def verify_block_counts(facts: TensorFacts, op: Op) -> None:
    if any(region.first is not region.last for region in op.regions) and not facts.model(op).has_branches:
        raise op.error(
            "op or BufferizableOpInterface implementation does not support unstructured control flow, "
            "but at least one region has multiple blocks"
        )


class Analysis(TensorFacts):
    """`analyze` takes one function after another, callees first, or all at once."""

    _conflicts: Conflicts

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.ops: list[Op] = []  # all that were analyzed, parents last
        self._in_place: set[Operand] = set()
        self._undefined: set[Operand] = set()
        self._groups: dict[Value, _Group] = {}
        self._leaders: dict[Value, Value] = {}  # of equivalent values
        self._annotations = Annotations()

    def analyze(self, roots: Sequence[Op]) -> None:
        ops = tensor_ops(roots)
        if not ops:
            return
        self.ops += ops
        self._conflicts = Conflicts(roots, self)
        self._meet_demands(ops)
        # An op that cannot take a copy has the first choice.
        ordered = [op for op in reversed(ops) if op.name == "tensor.parallel_insert_slice"]
        for operand in operands_of(dict.fromkeys([*ordered, *in_order_of_analysis(roots, ops, self)])):
            if operand not in self._in_place and not self._would_interfere(operand):
                self._put_in_place(operand)
        for op in ops:
            self._find_equivalents(op)
        copied = [operand for operand in operands_of(ops) if operand not in self._in_place]
        self._undefined.update([operand for operand in copied if not self.definitions(operand.value)])
        for op in ops:
            self.model(op).verify_analysis()
        if self.options.test_analysis_only:
            self._annotations.mark_decisions(ops, self)
        if self.options.dump_alias_sets:
            self._annotations.mark_aliases(roots, ops, self)

    def give_up_on(self, roots: Sequence[Op]) -> None:
        """Have each operand in these ops copied, if it can be."""
        ops = tensor_ops(roots)
        self.ops += ops
        self._in_place.update([each for each in operands_of(ops) if self.model(each.op).must_be_in_place(each.number)])

    # The answers.

    def is_in_place(self, operand: Operand) -> bool:
        return operand in self._in_place

    def is_undefined(self, operand: Operand) -> bool:
        return operand in self._undefined

    def is_written(self, value: Value) -> bool:
        return value in self._groups and self._groups[value].writes.count > 0

    def aliases_of(self, value: Value) -> Collection[Value]:
        return self._groups[value].members if value in self._groups else (value,)

    def are_equivalent(self, first: Value, second: Value) -> bool:
        return self._leaders.get(first, first) is self._leaders.get(second, second)

    # Groups.

    def _group(self, value: Value) -> _Group:
        group = self._groups.get(value)
        if group is None:
            group = self._groups[value] = _Group(value)
            if not self.model(owner_of(value)).is_writable(value):
                group.read_only.append(value)
            for use in value.uses:
                if self.needs_elements(operand := Operand(use.op, use.index)):
                    group.is_read = True
                    if read := self._conflicts.read(operand):
                        group.reads.add(*read)
        return group

    def _groups_joined_by(self, operand: Operand) -> list[_Group]:
        groups = [self._group(operand.value)]
        for alias, _ in self.model(operand.op).aliases(operand.number):
            if (group := self._group(alias)) not in groups:
                groups.append(group)
        return groups

    def _put_in_place(self, operand: Operand) -> None:
        self._in_place.add(operand)
        model, value = self.model(operand.op), operand.value
        for alias, _ in model.aliases(operand.number):
            self._join(self._group(alias), self._group(value))
        if model.writes(operand.number):
            group = self._group(value)
            group.writes.add(*self._conflicts.span(operand.op), operand)
            group.has_race |= self._conflicts.is_race(operand)

    def _join(self, first: _Group, second: _Group) -> None:
        """The smaller moves into the larger. The members of `first` stay first, as they are when printed."""
        if first is second:
            return
        if first.size >= second.size:
            kept, gone = first, second
            kept.members.extend(gone.members)
        else:
            kept, gone = second, first
            kept.members.extendleft(reversed(gone.members))
        for value in gone.members:
            self._groups[value] = kept
        kept.read_only += gone.read_only
        kept.reads.take(gone.reads)
        kept.writes.take(gone.writes)
        kept.is_read |= gone.is_read
        kept.has_race |= gone.has_race

    # Deciding.

    def _would_interfere(self, operand: Operand) -> bool:
        groups = self._groups_joined_by(operand)
        write = operand if self.model(operand.op).writes(operand.number) else None
        if write is None and not any(group.writes.count for group in groups):
            return False
        if self._is_read_only(groups):
            return True
        if self._has_conflict_between(groups):
            return True
        if write is None:
            return False
        if any(group.is_read for group in groups) and self._conflicts.is_race(write):
            return True
        first, last = self._conflicts.span(write.op)
        return self._has_conflict((read, write) for group in groups for read in group.reads.overlapping(first, last))

    def _is_read_only(self, groups: Sequence[_Group]) -> bool:
        if self.options.print_conflicts:
            for value in [value for group in groups for value in group.read_only]:
                self._annotations.mark_read_only(value)
        return any(group.read_only for group in groups)

    def _has_conflict_between(self, groups: Sequence[_Group]) -> bool:
        if any(group.has_race for group in groups) and any(group.is_read for group in groups):
            return True
        for writer in groups:
            for reader in groups if writer.writes.count else ():
                if reader is not writer and self._has_conflict(_overlaps(reader.reads, writer.writes)):
                    return True
        return False

    def _has_conflict(self, pairs: Iterator[tuple[Read, Operand]]) -> bool:
        for read, write in pairs:
            if definition := self._conflicts.spoiled_definition(read, write):
                if self.options.print_conflicts:
                    self._annotations.mark_conflict(read.operand, write, definition)
                return True
        return False

    def _meet_demands(self, ops: Sequence[Op]) -> None:
        """Put in place what must be, and raise if that alone is a conflict."""
        known = [op for op in ops if not isinstance(self.model(op), Opaque)]
        for op in known:
            verify_block_counts(self, op)
            if op.name == "bufferization.to_tensor" and not op.get_attr("restrict") and not op.is_unused:
                raise op.error("to_tensor ops without `restrict` are not supported by One-Shot Analysis")
        operands = operands_of(known)
        demanded = [operand for operand in operands if self.model(operand.op).must_be_in_place(operand.number)]
        for operand in demanded:
            self._put_in_place(operand)
        if not any(self.is_written(operand.value) for operand in demanded):
            return
        checked: set[_Group] = set()
        for operand in operands:
            groups = self._groups_joined_by(operand)
            within = (pair for each in groups if each not in checked for pair in _overlaps(each.reads, each.writes))
            if self._has_conflict(within) or self._has_conflict_between(groups):
                raise operand.op.error(f"{_CANNOT}: cannot avoid RaW conflict")
            if operand in self._in_place and groups[0].writes.count and self._is_read_only(groups):
                raise operand.op.error(f"{_CANNOT}: would write to read-only buffer")
            checked.update(groups)

    def _find_equivalents(self, op: Op) -> None:
        """Ops come before their users, so a result only ever joins a class that exists."""
        for result in filter(is_tensor, op.results):
            sources = self.model(op).sources(result)
            usable = [
                (each.value, relation) for each, relation in sources if relation != "part" and self.is_in_place(each)
            ]
            twin = next((value for value, relation in usable if relation == "same"), None)
            if twin is None and usable and len(usable) == len(sources):
                twin = usable[0][0] if all(self.are_equivalent(value, usable[0][0]) for value, _ in usable) else None
            if twin is not None:
                self._leaders[result] = self._leaders.get(twin, twin)
