"""The two ways in which a transform fails.

A *silenceable* failure has left the payload as it was, so a script may pass over it or try something else.
Any other `CompileError` is *definite*, and ends the run.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from gpuopt.ir import CompileError, Decline, Op


class Silenceable(CompileError):
    """A transform did not apply."""


def failure(op: Op, message: str, target: Op | None = None, note: str = "when applied to this op") -> Silenceable:
    """A silenceable failure to raise at `op`, with a note at the payload op that it concerns."""
    error = Silenceable(message, op.loc)
    return error if target is None else error.note(target.loc, note)


def declined(op: Op, reason: object, target: Op | None = None) -> Silenceable:
    """For a function that has raised `Decline`."""
    message = f"{op.name} failed to apply"
    return failure(op, f"{message}: {reason}" if str(reason) else message, target)


@contextmanager
def failing_as(op: Op, message: str, target: Op | None = None, note: str = "when applied to this op") -> Iterator[None]:
    """For a transform that mlir-opt gives words of its own when it does not apply. The reason follows them."""
    try:
        yield
    except Decline as reason:
        raise failure(op, f"{message}: {reason}", target, note) from None
