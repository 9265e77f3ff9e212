"""What is known of a whole module, kept while passes run on each of its functions in turn."""

from __future__ import annotations

from contextvars import ContextVar

from gpuopt.ir.operation import Op
from gpuopt.ir.traits import ISOLATED


class NestedRun:
    """The pass manager enters one before it goes through the ops in a module, and a transform op before its targets."""

    def __init__(self) -> None:
        self.analyses: dict[Op, object] = {}  # by the outermost op
        self.anchors: list[Op] = []  # what each pass so far ran on; nothing else has changed

    def __enter__(self) -> None:
        self._token = NESTED_RUN.set(NESTED_RUN.get() or self)

    def __exit__(self, *error: object) -> None:
        NESTED_RUN.reset(self._token)


NESTED_RUN: ContextVar[NestedRun | None] = ContextVar("nested_run", default=None)


def will_change(op: Op) -> None:
    """Say that an op, or anything in the function around it, is about to change."""
    if (run := NESTED_RUN.get()) is not None:
        while not op.traits & ISOLATED and op.parent_op is not None:
            op = op.parent_op
        run.anchors.append(op)
