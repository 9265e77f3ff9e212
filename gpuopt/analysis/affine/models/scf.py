"""The bounds that the scf dialect's loops give."""

from __future__ import annotations

from gpuopt.analysis.affine.facts import VALUE_BOUNDS, Facts
from gpuopt.analysis.affine.linear import Linear
from gpuopt.dialects import scf
from gpuopt.interfaces.flow import last_op
from gpuopt.interfaces.views import Index
from gpuopt.ir import Value


def _counter(facts: Facts, value: Value, lower: Index, upper: Index, step: Index) -> Linear:
    stride = facts.of(step).number
    facts.is_exact &= stride is not None
    return facts.counter(value, [facts.of(lower)], [facts.of(upper)], stride or 1)


@VALUE_BOUNDS.on(scf.For)
def _for(op: scf.For, value: Value, dim: int | None, facts: Facts) -> Linear | None:
    if value is op.induction_var:
        return None if op.unsigned_cmp else _counter(facts, value, op.lower_bound, op.upper_bound, op.step)
    # What is carried is what it was at first, if an iteration leaves it as it is.
    position = value.index if value.op is op else value.index - 1
    carried, yielded = op.iter_args[position], last_op(op.region).operands[position]
    iteration = Facts(stop=lambda each: each is carried or each.block is not op.body)
    change = iteration.of(yielded, dim) - iteration.of(carried, dim)
    return facts.of(op.init_args[position], dim) if iteration.system.implies(zero=[change]) else None


@VALUE_BOUNDS.on(scf.Parallel)
def _parallel(op: scf.Parallel, value: Value, dim: int | None, facts: Facts) -> Linear | None:
    if value.op is op:
        return None
    return _counter(facts, value, *[each[value.index] for each in (op.lower_bound, op.upper_bound, op.step)])


@VALUE_BOUNDS.on(scf.Forall)
def _forall(op: scf.Forall, value: Value, dim: int | None, facts: Facts) -> Linear:
    if dim is not None:
        return facts.of(op.outputs[value.index if value.op is op else value.index - op.rank], dim)
    return _counter(facts, value, *[each[value.index] for each in op.bounds])
