"""Decides, for each operand that is a tensor, whether its op may use that tensor's own buffer.

Tensors that may share a buffer form a group. An operand is put in place, which joins its group with those of its
aliases, unless one group's writes would then conflict with another's reads. No group has a conflict within itself,
and only a write within a read's span can conflict with it; so a decision takes little time, however large the groups.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from itertools import repeat

from gpuopt.dialects import bufferization
from gpuopt.interfaces.bufferization import Model, Operand, Options, ParallelInsertion, Relation
from gpuopt.ir import Op, Value
from gpuopt.passes.bufferize.annotations import Annotations
from gpuopt.passes.bufferize.conflicts import Conflicts, Read
from gpuopt.passes.bufferize.facts import Opaque, TensorFacts, operands_of, owner_of
from gpuopt.passes.bufferize.heuristics import in_order_of_analysis
from gpuopt.passes.bufferize.spans import Spans

Aliases = Sequence[tuple[Value, Relation]]
_CANNOT = "not bufferizable under the given constraints"


class _Group:
    __slots__ = ("has_race", "is_read", "members", "read_only", "reads", "writes")

    def __init__(self, value: Value) -> None:
        self.members = deque([value])
        self.read_only: list[Value] = []
        self.reads: Spans[Read] = Spans()
        self.writes: Spans[Operand] = Spans()  # those in place
        self.is_read = self.has_race = False


def _overlaps(reads: Spans[Read], writes: Spans[Operand]) -> Iterator[tuple[Read, Operand]]:
    if reads.count <= writes.count:
        return ((read, write) for first, last, read in reads for write in writes.overlapping(first, last))
    return ((read, write) for first, last, write in writes for read in reads.overlapping(first, last))


def verify_block_counts(model: Model) -> None:
    for region in model.op.regions:
        if region.first is not region.last and not model.has_branches:
            raise model.op.error(
                "op or BufferizableOpInterface implementation does not support unstructured control flow, "
                "but at least one region has multiple blocks"
            )


class Analysis(TensorFacts):
    """`analyze` takes one function after another, callees first, or all at once."""

    _conflicts: Conflicts

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.roots: list[Op] = []  # all that were analyzed, or given up on
        self._in_place: set[Operand] = set()
        self._copied: dict[Op, list[Operand]] = {}
        self._undefined: set[Operand] = set()  # of those
        self._groups: dict[Value, _Group] = {}
        self._leaders: dict[Value, Value] = {}  # of equivalent values
        self._annotations = Annotations()

    def analyze(self, root: Op) -> None:
        ops = self.ops_in[root]
        if not ops:
            return
        self.roots.append(root)
        self._conflicts = Conflicts(root, self)
        models = list(map(self.model, ops))
        operands = {op: operands_of(op) for op in ops}
        self._meet_demands(operands)
        # An op that cannot take a copy has the first choice.
        first = [model.op for model in reversed(models) if isinstance(model, ParallelInsertion)]
        for op in dict.fromkeys([*first, *in_order_of_analysis(root, self)]):
            for operand in operands[op]:
                if operand not in self._in_place:
                    self._decide(operand)
        for model in models:
            self._find_equivalents(model)
        for model in models:
            model.verify_analysis()
        if self.options.test_analysis_only:
            self._annotations.mark_decisions(ops, self._in_place)
        if self.options.dump_alias_sets:
            self._annotations.mark_aliases(root, self)

    def give_up_on(self, root: Op) -> None:
        """Have each operand in it copied, if it can be."""
        self.roots.append(root)
        for op in self.ops_in[root]:
            self._copied[op] = [each for each in operands_of(op) if not self.model(op).must_be_in_place(each.number)]

    # The answers.

    def is_in_place(self, operand: Operand) -> bool:
        return operand in self._in_place

    def to_copy(self, op: Op) -> Sequence[Operand]:
        return self._copied.get(op, ())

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
                operand = Operand(use.op, use.index)
                if self.needs_elements(operand):
                    group.is_read = True
                    if read := self._conflicts.read(operand):
                        group.reads.add(*read)
        return group

    def _groups_of(self, value: Value, aliases: Aliases) -> list[_Group]:
        groups = [self._group(value)]
        for alias, _ in aliases:
            if (group := self._group(alias)) not in groups:
                groups.append(group)
        return groups

    def _put_in_place(self, operand: Operand, aliases: Aliases, is_write: bool) -> None:
        self._in_place.add(operand)
        group = self._group(operand.value)
        for alias, _ in aliases:
            group = self._join(self._groups.get(alias) or self._group(alias), group)
        if is_write:
            group.writes.add(*self._conflicts.span(operand.op), operand)
            group.has_race |= self._conflicts.is_race(operand)

    def _join(self, first: _Group, second: _Group) -> _Group:
        """The smaller moves into the larger. The members of `first` stay first, as they are when printed."""
        if first is second:
            return first
        if len(first.members) + first.reads.count >= len(second.members) + second.reads.count:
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
        return kept

    # Deciding.

    def _decide(self, operand: Operand) -> None:
        model = self.model(operand.op)
        aliases, is_write = model.aliases(operand.number), model.writes(operand.number)
        if not aliases and not is_write:
            self._in_place.add(operand)
        elif not self._would_interfere(self._groups_of(operand.value, aliases), operand if is_write else None):
            self._put_in_place(operand, aliases, is_write)
        else:
            self._copied.setdefault(operand.op, []).append(operand)
            if not self.definitions(operand.value):
                self._undefined.add(operand)

    def _would_interfere(self, groups: Sequence[_Group], write: Operand | None) -> bool:
        is_written, is_read, has_race = False, False, False
        for group in groups:
            is_written |= group.writes.count > 0
            is_read |= group.is_read
            has_race |= group.has_race
        if write is None and not is_written:
            return False
        if self._is_read_only(groups):
            return True
        if is_read and (has_race or (write is not None and self._conflicts.is_race(write))):
            return True
        if is_written and self._has_conflict_between(groups):
            return True
        if write is not None:
            first, last = self._conflicts.span(write.op)
            for group in groups:
                if group.reads.count and self._has_conflict(zip(group.reads.overlapping(first, last), repeat(write))):
                    return True
        return False

    def _is_read_only(self, groups: Sequence[_Group]) -> bool:
        is_read_only = False
        for group in groups:
            if group.read_only:
                is_read_only = True
                if self.options.print_conflicts:
                    self._annotations.mark_read_only(group.read_only)
        return is_read_only

    def _has_conflict_between(self, groups: Sequence[_Group]) -> bool:
        for writer in groups:
            for reader in groups:
                may_meet = reader is not writer and writer.writes.count and reader.reads.count
                if may_meet and self._has_conflict(_overlaps(reader.reads, writer.writes)):
                    return True
        return False

    def _has_conflict(self, pairs: Iterator[tuple[Read, Operand]]) -> bool:
        for read, write in pairs:
            if definition := self._conflicts.spoiled_definition(read, write):
                if self.options.print_conflicts:
                    self._annotations.mark_conflict(read.operand, write, definition)
                return True
        return False

    def _meet_demands(self, operands: dict[Op, list[Operand]]) -> None:
        """Put in place what must be, and raise if that alone is a conflict."""
        known, is_any_written = [], False
        for op, own in operands.items():
            if isinstance(model := self.model(op), Opaque):
                continue
            verify_block_counts(model)
            if isinstance(op, bufferization.ToTensor) and not op.restrict and not op.is_unused:
                raise op.error("to_tensor ops without `restrict` are not supported by One-Shot Analysis")
            known += own
            for operand in own:
                if model.must_be_in_place(operand.number):
                    is_write = model.writes(operand.number)
                    self._put_in_place(operand, model.aliases(operand.number), is_write)
                    is_any_written |= is_write
        if is_any_written:
            self._verify_demands(known)

    def _verify_demands(self, operands: Sequence[Operand]) -> None:
        checked: set[_Group] = set()
        for operand in operands:
            groups = self._groups_of(operand.value, self.model(operand.op).aliases(operand.number))
            within = (pair for each in groups if each not in checked for pair in _overlaps(each.reads, each.writes))
            is_race = any(each.has_race for each in groups) and any(each.is_read for each in groups)
            if is_race or self._has_conflict(within) or self._has_conflict_between(groups):
                raise operand.op.error(f"{_CANNOT}: cannot avoid RaW conflict")
            if operand in self._in_place and groups[0].writes.count and self._is_read_only(groups):
                raise operand.op.error(f"{_CANNOT}: would write to read-only buffer")
            checked.update(groups)

    def _find_equivalents(self, model: Model) -> None:
        """Ops come before their users, so a result only ever joins a class that exists."""
        for result in model.op.results:
            if result in self._groups and (twin := self._twin(model.sources(result))):
                self._leaders[result] = self._leaders.get(twin, twin)

    def _twin(self, sources: Sequence[tuple[Operand, Relation]]) -> Value | None:
        """A source that is sure to have the same buffer: by itself, or because all others have that too."""
        candidates = []
        for operand, relation in sources:
            if relation != "part" and operand in self._in_place:
                if relation == "same":
                    return operand.value
                candidates.append(operand.value)
        if not candidates or len(candidates) < len(sources):
            return None
        return candidates[0] if all(self.are_equivalent(each, candidates[0]) for each in candidates) else None
