"""Ops that run their regions any number of times."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import ClassVar

from gpuopt.interfaces.flow import Constants, Edge, RegionBranch, last_op, loop_edges
from gpuopt.interfaces.views import Index, known
from gpuopt.ir import Op, Region, Value
from gpuopt.ir.declare.fields import OPERAND


class Counter:
    """An induction variable. It goes from `lower` by `step` while it is less than `upper`.

    A bound is None if no single number or value gives it.
    """

    def __init__(
        self, variable: Value, lower: Index | None, upper: Index | None, step: Index, is_unsigned: bool = False
    ) -> None:
        self.variable, self.lower, self.upper, self.step, self.is_unsigned = variable, lower, upper, step, is_unsigned

    @property
    def course(self) -> tuple[object, ...]:
        """Equal for counters that take the same values."""
        return self.lower, self.upper, self.step, self.is_unsigned

    @property
    def trip_count(self) -> int | None:
        lower, upper, step = [None if each is None else known(each) for each in (self.lower, self.upper, self.step)]
        if lower is None or upper is None or step is None:
            return None
        width = getattr(self.variable.type, "width", 64)
        least = 0 if self.is_unsigned else -(2**width // 2)
        lower, upper, step = [(each - least) % 2**width + least for each in (lower, upper, step)]
        return max(0, -((lower - upper) // step)) if step > 0 else None


class LoopLike(RegionBranch):
    """The base of loops.

    By default a loop has one block, whose arguments are its induction variables and then the values that it carries.
    Those start as its last operands, are yielded by its terminator, and end as its results.
    """

    is_parallel: ClassVar[bool] = False  # its iterations may run in any order, or at once

    def counters(self) -> Sequence[Counter]:
        """One for each induction variable, outermost first."""
        return ()

    @property
    def induction_vars(self) -> list[Value]:
        return [counter.variable for counter in self.counters()]

    @property
    def trip_count(self) -> int | None:
        """How often the body runs, if that is a constant."""
        counts = [counter.trip_count for counter in self.counters()]
        if 0 in counts:
            return 0
        return math.prod(filter(None, counts)) if counts and None not in counts else None

    @property
    def initial_values(self) -> Sequence[Value]:
        return self.operands[len(self.operands) - len(self.carried_args) :]

    def add_initial_value(self, value: Value) -> None:
        """The first step in carrying one more value: the argument, what is yielded and the result must follow."""
        count = len(self.operands)
        self.splice_operands(self.declaration.by_role[OPERAND][-1].field.name, range(count, count), [value])

    @property
    def carried_args(self) -> Sequence[Value]:
        """The arguments that hold the carried values in each iteration."""
        return self.regions[0].args[len(self.counters()) :]

    @property
    def yielded_values(self) -> Sequence[Value]:
        """What the next iteration gets. A parallel loop passes nothing on."""
        return () if self.is_parallel else last_op(self.regions[-1]).operands

    def body_ops(self) -> list[Op]:
        """The ops directly in the loop."""
        return self.children

    def defined_outside(self, value: Value) -> bool:
        block = value.block
        return block is None or not self.contains(block.parent_op)

    def edges(self) -> list[Edge]:
        if self.is_parallel:
            return []
        body, carried = self.regions[0], len(self.results)
        return loop_edges(self, body, carried, len(body.args) - carried)

    def next_regions(self, source: Op, constants: Constants = None) -> Sequence[Region | None]:
        return self.regions[0], None

    def may_repeat(self, region: Region) -> bool:
        return True

    def invocation_bounds(self, region: Region) -> tuple[int, int | None]:
        trips = self.trip_count
        return trips or 0, trips
