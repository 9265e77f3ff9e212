"""How the simulator is told what an op does."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from gpuopt.ir import Op, Value

# From the threads and an op's operands to its result, or to a list of its results.
Step = Callable[..., Any]
Meaning = TypeVar("Meaning", bound=Step)


class Meanings(dict[str, Callable[[Any], Step]]):
    """By an op's name, what makes its step.

    A terminator's step gives what its region yields, and a branch's gives a condition for each
    successor; the first that holds is taken.
    """

    def of(self, *names: str) -> Callable[[Meaning], Meaning]:
        """Add `function(op, threads, *operands)` as the meaning of ops."""

        def add(function: Meaning) -> Meaning:
            self.update(dict.fromkeys(names, lambda op: partial(function, op)))
            return function

        return add


class Instruction(NamedTuple):
    """An op, ready to run."""

    op: Op
    step: Step
    operands: list[Value]
    results: tuple[Value, ...]
