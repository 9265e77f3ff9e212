"""What is known of a whole module, kept while passes run on each of its functions in turn."""

from __future__ import annotations

from contextvars import ContextVar
from typing import Any

from gpuopt.ir.operation import Op


class NestedRun:
    """The pass manager enters one before it goes through the ops in a module."""

    def __init__(self) -> None:
        self.analyses: dict[object, Any] = {}
        self.anchors: list[Op] = []  # what each pass so far ran on; nothing else has changed

    def __enter__(self) -> None:
        self._token = NESTED_RUN.set(NESTED_RUN.get() or self)

    def __exit__(self, *error: object) -> None:
        NESTED_RUN.reset(self._token)


NESTED_RUN: ContextVar[NestedRun | None] = ContextVar("nested_run", default=None)
