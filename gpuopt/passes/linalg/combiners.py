"""How the body of a structured op reduces: by which op, and which term changes nothing."""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import NamedTuple

from gpuopt.dialects import arith, linalg
from gpuopt.dialects.linalg.reductions import KINDS, neutral_number, other_operand
from gpuopt.ir import Attribute, FloatAttr, FloatType, Op, Value


class Combiner(NamedTuple):
    """In each iteration `op` joins `term` to the element of an init, and nothing else sees that element."""

    op: Op
    term: Value
    kind: str  # as the vector dialect calls it

    @property
    def neutral(self) -> Attribute:
        """The term that changes nothing."""
        type = self.term.type
        number = neutral_number(self.kind, type)
        if math.isinf(number) and isinstance(type, FloatType) and "ninf" in getattr(self.op, "fastmath", ()):
            return FloatAttr(FloatAttr.of(number, type).bits - 1, type)  # the last number before infinity
        return arith.number_attr(number, type)

    def is_neutral(self, term: Value) -> bool:
        number = term.const
        if number is not None and self.kind in ("minnumf", "maxnumf"):
            return bool(math.isnan(number) or number == (math.inf if self.kind == "minnumf" else -math.inf))
        return term.const_attr is self.neutral or (self.kind == "add" and number == 0)

    def joining(self, first: Value, second: Value) -> Op:
        """A detached op like `op` on other values."""
        return self.op.create([first, second], [first.type], self.op.attrs)


def combiner_of(op: linalg.Structured, result: int) -> Combiner | None:
    """For the init of that number."""
    carried, total = op.body.args[op.num_inputs + result], op.yielded[result]
    joining = total.op
    if joining is None or type(joining) not in KINDS or joining.parent is not op.body:
        return None
    if carried.use_count != 1 or total.use_count != 1 or carried not in joining.operands:
        return None
    term = other_operand(joining, carried)
    if depends_on(op, term, op.body.args[op.num_inputs :]):
        return None
    return Combiner(joining, term, KINDS[type(joining)])


def combiners_of(op: linalg.Structured) -> list[Combiner]:
    """Of the inits that have one."""
    return [combiner for result in range(len(op.inits)) if (combiner := combiner_of(op, result))]


def depends_on(op: linalg.Structured, value: Value, sources: Collection[Value]) -> bool:
    """Whether the body computes a value from any of these."""
    reached = set(sources)
    for inner in op.body.ops:
        if any([operand in reached for each in inner.walk() for operand in each.operands]):
            reached.update(inner.results)
    return value in reached
