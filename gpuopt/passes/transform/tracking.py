"""Keeps handles up to date while the payload is rewritten."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.interfaces.reshapes import shape_of
from gpuopt.ir import CONSTANT, DYNAMIC, Block, Listener, Op, Value
from gpuopt.passes.transform.failures import Silenceable, failure
from gpuopt.passes.transform.handles import Handles

# A replacement is looked for behind these, at their first operand.
_VIEWS = frozenset(
    """builtin.unrealized_conversion_cast memref.cast tensor.cast tensor.bitcast
    tensor.collapse_shape tensor.expand_shape tensor.reshape""".split()  # noqa: SIM905
)
_SLICES = "tensor.extract_slice", "tensor.insert_slice"


def _only_changes_shape(op: Op) -> bool:
    if op.name not in _SLICES:
        return op.name in _VIEWS and bool(op.operands)
    before, after = [[size for size in shape_of(each) if size != 1] for each in (op.operands[0], op.result)]
    return before == after and DYNAMIC not in before


def _successor(op: Op, values: Sequence[Value]) -> Op | None:
    """The op of the same name, or the constant, that defines all the values."""
    maker = values[0].op if values else None
    if any([value.op is not maker for value in values]):
        return None
    while maker is not None and maker.name != op.name and not maker.traits & CONSTANT:
        maker = maker.operands[0].op if _only_changes_shape(maker) else None
    return maker


class Tracker(Listener):
    """A handle follows an op to its replacement, and loses one that is erased."""

    def __init__(self, handles: Handles) -> None:
        self.handles = handles
        self.running: dict[Block | None, Op] = {}  # the transform that each block of the script has come to
        self.lost: list[tuple[Op, Sequence[Value], Value]] = []  # an op, its new values, and a handle that needs it

    def erased(self, op: Op) -> None:
        self.handles.replace(op, None)
        for result in op.results:
            self.handles.replace(result, None)

    def replaced(self, op: Op, values: Sequence[Value]) -> None:
        for old, new in zip(op.results, values, strict=True):
            self.handles.replace(old, new)
        needy = next(filter(self._is_used_later, self.handles.holding(op)), None)
        if needy is not None:
            successor = _successor(op, values)
            if successor is None:
                self.lost.append((op, values, needy))
            self.handles.replace(op, successor)

    def _is_used_later(self, handle: Value) -> bool:
        current = self.running.get(handle.block)
        if current is None:
            return True
        for user in handle.users:
            level = user.ancestor_in(current.parent)
            assert level is not None
            if user is not current and not level.is_before(current):
                return True
        return False

    def loss(self, transform: Op) -> Silenceable:
        """The failure of a transform during which handles have lost ops."""
        message = "tracking listener failed to find replacement op during application of this transform op"
        error = failure(transform, message)
        for count, (op, values, handle) in enumerate(self.lost):
            error.note(transform.loc, "ran out of suitable replacement values")
            error.note(handle.loc, "replacement is required because this handle must be updated")
            error.note(op.loc, f"[{count}] replaced op")
            for number, value in enumerate(values):
                error.note(value.loc, f"[{count}] replacement value {number}")
        return error


class Recorder(Listener):
    """Lists the new ops, and passes on what handles need to know."""

    def __init__(self, tracker: Tracker) -> None:
        self.tracker = tracker
        self.new_ops: list[Op] = []

    def inserted(self, op: Op) -> None:
        self.new_ops.append(op)

    def erased(self, op: Op) -> None:
        self.tracker.erased(op)

    def replaced(self, op: Op, values: Sequence[Value]) -> None:
        self.tracker.replaced(op, values)
