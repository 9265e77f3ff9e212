"""What the models of ops imply about tensors, before anything is decided: who reads one, and where it was written."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from gpuopt.dialects import bufferization
from gpuopt.interfaces.bufferization import BUFFERIZATION, Bufferizable, Model, Operand, Options, Relation, is_tensor
from gpuopt.interfaces.functions import Function
from gpuopt.ir import Op, Type, Value
from gpuopt.ir.builtin.types import TENSORS
from gpuopt.ir.lazy import Memo

_TENSOR_CLASSES = frozenset(TENSORS)


class Opaque(Bufferizable[Op]):
    """An op that has no model, or is filtered out. It may do anything with its operands, and keeps its tensors."""

    has_branches = True

    def writes(self, number: int) -> bool:
        return True

    def aliases(self, number: int) -> Sequence[tuple[Value, Relation]]:
        values = [*self.op.results, *[arg for region in self.op.regions for arg in region.args]]
        return [(value, "part") for value in values if is_tensor(value)]

    def sources(self, value: Value) -> Sequence[tuple[Operand, Relation]]:
        return ()

    def is_writable(self, value: Value) -> bool:
        return False

    def must_be_in_place(self, number: int) -> bool:
        return False

    def copies_operands(self) -> bool:
        return False


def owner_of(value: Value) -> Op:
    """The op that has this result, or this argument in a region."""
    owner = value.op or (value.block.parent_op if value.block else None)
    assert owner is not None
    return owner


def has_tensors(op: Op) -> bool:
    for value in op.results:
        if type(value.type) in _TENSOR_CLASSES:
            return True
    for value in op.operands:
        if type(value.type) in _TENSOR_CLASSES:
            return True
    if not op.regions:
        return False
    for region in op.regions:
        for block in region.blocks:
            if _any_is_tensor(block.arg_types):
                return True
    return isinstance(op, Function) and has_tensor_signature(op)


def _any_is_tensor(types: Iterable[Type]) -> bool:
    return not _TENSOR_CLASSES.isdisjoint(map(type, types))


def has_tensor_signature(function: Function) -> bool:
    signature = function.function_type
    return _any_is_tensor(signature.inputs + signature.results)


def tensor_ops(root: Op) -> list[Op]:
    """Those in the root, and the root itself if it is one; parents last."""
    return list(filter(has_tensors, root.walk_post()))


def operands_of(op: Op) -> list[Operand]:
    """Those that are tensors."""
    return [Operand(op, number) for number, value in enumerate(op.operands) if type(value.type) in _TENSOR_CLASSES]


class TensorFacts:
    """Used by itself, it keeps each operand in place unless that is written."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.model: Callable[[Op], Model] = Memo(self._new_model).__getitem__
        self.ops_in = Memo(tensor_ops)  # whoever adds or removes ops drops the entry of their root
        self._is_read: dict[Value, bool] = {}
        self._is_definition: dict[Value, bool] = {}
        self._definitions: dict[Value, list[Value]] = {}

    def is_allowed(self, op: Op) -> bool:
        options = self.options
        if op.dialect == "func" and not options.bufferize_function_boundaries:
            return False
        return not options.dialect_filter or op.dialect in options.dialect_filter

    def _new_model(self, op: Op) -> Model:
        kind = BUFFERIZATION.of(op) if self.is_allowed(op) else None
        return (kind or Opaque)(op, self)

    def forget(self) -> None:
        """After uses have changed."""
        for remembered in self._is_read, self._is_definition, self._definitions:
            remembered.clear()

    # Down from a value.

    def is_read(self, value: Value) -> bool:
        if value not in self._is_read:
            self._is_read[value] = self._reaches_reader(value)
        return self._is_read[value]

    def _reaches_reader(self, start: Value) -> bool:
        pending, seen = [start], {start}
        while pending:
            for use in pending.pop().uses:
                model = self.model(use.op)
                if model.reads(use.index):
                    return True
                if model.writes(use.index):
                    continue
                for view, _ in model.aliases(use.index):
                    if self._is_read.get(view):
                        return True
                    if view not in seen and view not in self._is_read:
                        seen.add(view)
                        pending.append(view)
        self._is_read.update(dict.fromkeys(seen, False))
        return False

    def needs_elements(self, operand: Operand) -> bool:
        """Whether the op reads the operand, or passes it on unchanged to one that does."""
        model, number = self.model(operand.op), operand.number
        if model.reads(number):
            return True
        return not model.writes(number) and any(self.is_read(view) for view, _ in model.aliases(number))

    # Up from a value.

    def trace_back(
        self,
        start: Value,
        stops: Callable[[Value], bool],
        follows: Callable[[Value, Operand, Relation], bool] | None = None,
    ) -> Iterator[tuple[Value, Operand | None]]:
        """Go from values to their sources. Gives each value at which that ends, with the use that led to it."""
        pending: list[tuple[Value, Operand | None]] = [(start, None)]
        seen = {start}
        while pending:
            value, use = pending.pop()
            if stops(value) or not (sources := self.model(owner_of(value)).sources(value)):
                yield value, use
                continue
            for operand, relation in sources:
                if operand.value not in seen and (follows is None or follows(value, operand, relation)):
                    seen.add(operand.value)
                    pending.append((operand.value, operand))

    def is_definition(self, value: Value) -> bool:
        """Whether making this value writes its buffer. Arguments count as written."""
        found = self._is_definition.get(value)
        if found is None:
            found = self._is_definition[value] = value.op is None or self._is_written_by(value.op, value)
        return found

    def _is_written_by(self, op: Op, result: Value) -> bool:
        model = self.model(op)
        sources = model.sources(result)
        if not sources:
            return not model.is_undefined(result)
        for (user, number), _ in sources:
            if self.model(user).writes(number):
                return True

        def stops(value: Value) -> bool:
            return not op.contains(owner_of(value)) or self.is_definition(value)

        yielded = [operand.value for operand, _ in sources if operand.op is not op]
        ends = [end for value in yielded for end, _ in self.trace_back(value, stops)]
        return any(op.contains(owner_of(end)) and self.is_definition(end) for end in ends)

    def definitions(self, value: Value) -> list[Value]:
        """The last writes that gave a value its elements. There are none if those are undefined."""
        views = {value: None}  # each of the next, and all with the same definitions
        while (found := self._definitions.get(value)) is None:
            if self.is_definition(value):
                found = [value]
                break
            sources = self.model(owner_of(value)).sources(value)
            if len(sources) != 1 or sources[0][0].value in views:
                found = [end for end, _ in self.trace_back(value, self.is_definition) if self.is_definition(end)]
                break
            value = sources[0][0].value
            views[value] = None
        self._definitions.update(dict.fromkeys(views, found))
        return found

    # What an analysis knows better.

    def to_copy(self, op: Op) -> Sequence[Operand]:
        """The operands that are not in place."""
        if isinstance(op, bufferization.ToBuffer):
            return ()
        return [operand for operand in operands_of(op) if self.model(op).writes(operand.number)]

    def is_undefined(self, operand: Operand) -> bool:
        return False

    def is_written(self, value: Value) -> bool:
        return True

    def aliases_of(self, value: Value) -> Collection[Value]:
        raise NotImplementedError("aliases are known only to an analysis")

    def are_equivalent(self, first: Value, second: Value) -> bool:
        return first is second


def is_whole_buffer(value: Value, source: Operand, relation: Relation) -> bool:
    """For `trace_back`: follow only a source that has the same elements at the same indices."""
    return relation != "part" and (source.value.type is value.type or source.op.name == "tensor.cast")
