"""One run of a script: what a meaning asks about handles, and how ops and blocks are run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from gpuopt.dialects.transform.interfaces import Transform
from gpuopt.dialects.transform.types import sort_of
from gpuopt.interfaces.views import Index, known
from gpuopt.ir import DYNAMIC, Attribute, Block, Decline, IntegerAttr, Op, Rewriter, Value, index
from gpuopt.ir.rules import blame
from gpuopt.passes.transform.failures import Silenceable, declined, failure
from gpuopt.passes.transform.handles import Handles, Item, Outcome
from gpuopt.passes.transform.registry import meaning_of
from gpuopt.passes.transform.tracking import Tracker

Kind = TypeVar("Kind")


def flattened(outcome: Outcome) -> list[Item]:
    if isinstance(outcome, (Op, Value, Attribute)):
        return [outcome]
    return [item for part in outcome or () for item in flattened(part)]


def by_result(op: Op, outcome: Outcome) -> list[list[Item]]:
    if len(op.results) == 1 or outcome is None or not op.results:
        return [flattened(outcome) for _ in op.results]
    if not isinstance(outcome, Sequence) or len(outcome) != len(op.results):
        count = len(outcome) if isinstance(outcome, Sequence) else 1
        counts = f"{len(op.results)} results (actually produced {count})"
        raise op.plain_error(f"application of {op.name} expected to produce {counts}.")
    return list(map(flattened, outcome))


class State:
    """Change the payload through `rw`, or give `listener` to what does, so that handles can follow."""

    def __init__(self, root: Op, extra_bindings: Sequence[Sequence[Item]] = (), checks_handles: bool = True) -> None:
        self.root = root  # of the payload
        self.extra_bindings = extra_bindings  # for the further arguments of a sequence at the top
        self.handles = Handles()
        self.listener = Tracker(self.handles)
        self.rw = Rewriter(listener=self.listener)
        self._checks_handles = checks_handles

    # Reading handles.

    def items(self, handle: Value) -> list[Item]:
        return self.handles.items(handle)

    def ops(self, handle: Value) -> list[Op]:
        return [item for item in self.items(handle) if isinstance(item, Op)]

    def values(self, handle: Value) -> list[Value]:
        return [item for item in self.items(handle) if isinstance(item, Value)]

    def params(self, handle: Value) -> list[Attribute]:
        return [item for item in self.items(handle) if isinstance(item, Attribute)]

    def only_op(self, op: Op, handle: Value, kind: type[Kind]) -> Kind:
        """The one op of an operand of the transform `op`, which fails if there are more or it is of another class."""
        ops = self.ops(handle)
        if len(ops) != 1:
            raise failure(op, f"expected a handle to exactly one payload op, but it has {len(ops)}")
        if not isinstance(ops[0], kind):
            raise failure(op, "transform applied to the wrong op kind", ops[0])
        return ops[0]

    def indices(self, op: Op, handle: Value) -> list[Index]:
        """The numbers of a parameter, or the results of the ops of a handle."""
        found: list[Index] = []
        for item in self.items(handle):
            if isinstance(item, IntegerAttr):
                found.append(item.value)
            elif not isinstance(item, Op):
                raise op.plain_error("expected the parameter to be associated with an integer attribute")
            elif item.result_types != (index,):
                raise failure(op, "payload op must have exactly 1 index result", item, "payload op")
            else:
                found.append(item.result)
        return found

    def sizes(self, op: Op, handles: Sequence[Value], numbers: Sequence[int]) -> list[Index]:
        """A list such as `[4, %size]`, in which each handle must have one item."""
        remaining = iter(handles)
        return [self._one_index(op, next(remaining)) if number == DYNAMIC else number for number in numbers]

    def numbers(self, op: Op, handles: Sequence[Value], numbers: Sequence[int]) -> list[int]:
        """Like `sizes`, for a list that must be known now."""
        found = list(map(known, self.sizes(op, handles, numbers)))
        if None in found:
            raise failure(op, "expected a parameter, or a handle to a constant")
        return [number for number in found if number is not None]

    def _one_index(self, op: Op, handle: Value) -> Index:
        found = self.indices(op, handle)
        if len(found) != 1 and sort_of(handle.type) == "params":
            raise op.plain_error("requires exactly one parameter associated")
        if len(found) != 1:
            error = failure(op, "handle must be mapped to exactly one payload op")
            raise error.note(handle.loc, f"mapped to {len(found)} payload ops")
        return found[0]

    # Running.

    def bind_results(self, op: Op, outcome: Outcome) -> None:
        """A meaning calls this only to keep some results although it is about to fail."""
        for handle, items in zip(op.results, by_result(op, outcome), strict=True):
            self.handles.bind(handle, items)

    def run(self, op: Op) -> None:
        """Apply one transform. After a silenceable failure, the results that it has not bound are empty."""
        if not isinstance(op, Transform):
            raise op.error("cannot stand here: it is no transform")
        meaning = meaning_of(op)
        self.listener.running[op.parent] = op
        self._take_operands(op)
        outer_losses, self.listener.lost = self.listener.lost, []
        self.rw.loc = op.loc
        try:
            self.bind_results(op, meaning(op, self))
            if self.listener.lost and op.must_track and not op.get_attr("transform.silence_tracking_failures"):
                raise self.listener.loss(op)
        except Decline as reason:
            raise declined(op, reason) from None
        except Exception as error:
            blame(error, op)
            raise
        finally:
            self.listener.lost = outer_losses
            self.rw.inserted.clear()

    def _take_operands(self, op: Transform) -> None:
        for handle in op.operands:
            self.handles.check_use(op, handle)
        if not self._checks_handles:
            return
        for number in op.consumed():
            if not op.allows_repeats:
                self._refuse_repeats(op, number)
            self.handles.consume(op, number)

    def _refuse_repeats(self, op: Transform, number: int) -> None:
        seen: set[Item] = set()
        for item in self.items(op.operands[number]):
            if item in seen and not isinstance(item, Attribute):
                subject = f"a handle passed as operand #{number} and consumed by this operation"
                error = failure(op, f"{subject} points to a payload entity more than once")
                raise error.note(item.loc, f"repeated target {'op' if isinstance(item, Op) else 'value'}")
            seen.add(item)

    def run_block(
        self, block: Block, arguments: Iterable[Iterable[Item]], on_failure: Callable[[Silenceable], None] | None = None
    ) -> list[list[Item]]:
        """Run the ops with these items for the block's arguments, and give those of what it yields.

        A silenceable failure is raised, unless there is an `on_failure` to be told of it.
        """
        *ops, end = block.ops
        try:
            for argument, items in zip(block.args, arguments, strict=True):
                self.handles.bind(argument, items)
            for op in ops:
                try:
                    self.run(op)
                except Silenceable as error:
                    if on_failure is None:
                        raise
                    on_failure(error)
            for handle in end.operands:
                self.handles.check_use(end, handle)
            return list(map(self.items, end.operands))
        finally:
            for handle in (*block.args, *[result for op in ops for result in op.results]):
                self.handles.forget(handle)

    def top_level_arguments(self, op: Op) -> list[Sequence[Item]]:
        """For the region of an op that has no operands."""
        wanted, given = len(op.regions[0].args) - 1, len(self.extra_bindings)
        if wanted != given:
            counts = f"{wanted} extra value bindings, but {given} were provided"
            raise op.plain_error(f"operation expects {counts} to the interpreter")
        return [[self.root], *self.extra_bindings]
