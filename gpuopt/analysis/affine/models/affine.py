"""The bounds that the affine dialect's ops give."""

from __future__ import annotations

from gpuopt.analysis.affine.facts import CONDITIONS, VALUE_BOUNDS, Facts
from gpuopt.analysis.affine.linear import Linear
from gpuopt.dialects import affine
from gpuopt.ir import Block, Value


@VALUE_BOUNDS.on(affine.Apply)
def _apply(op: affine.Apply, value: Value, dim: int | None, facts: Facts) -> Linear:
    return facts.results(op.map, op.operands)[0]


@VALUE_BOUNDS.on(affine.MinMax)
def _extreme(op: affine.MinMax, value: Value, dim: int | None, facts: Facts) -> Linear:
    return facts.extreme(facts.results(op.map, op.operands), op.is_max, value)


@VALUE_BOUNDS.on(affine.For)
def _for(op: affine.For, value: Value, dim: int | None, facts: Facts) -> Linear | None:
    if value is not op.body.args[0]:
        return None
    return facts.counter(value, facts.results(*op.lower), facts.results(*op.upper), op.step)


@VALUE_BOUNDS.on(affine.Parallel)
def _parallel(op: affine.Parallel, value: Value, dim: int | None, facts: Facts) -> Linear | None:
    if value.op is op:
        return None
    lower, upper = (facts.results(*op.bounds(side)[value.index]) for side in (False, True))
    return facts.counter(value, lower, upper, op.steps[value.index])


def _static_sizes(op: affine.DelinearizeIndex | affine.LinearizeIndex, facts: Facts) -> list[int] | None:
    """Those of all digits but the first."""
    sizes = [facts.of(size).number or 0 for size in op.basis[1:] if size is not None]
    return sizes if min(sizes, default=1) > 0 else None


@VALUE_BOUNDS.on(affine.DelinearizeIndex)
def _digit(op: affine.DelinearizeIndex, value: Value, dim: int | None, facts: Facts) -> Linear | None:
    sizes = _static_sizes(op, facts)
    if sizes is None:
        return None
    digit = facts.of(op.linear_index)
    for size in sizes[value.index :]:
        digit //= size
    return digit % sizes[value.index - 1] if value.index else digit


@VALUE_BOUNDS.on(affine.LinearizeIndex)
def _linear_index(op: affine.LinearizeIndex, value: Value, dim: int | None, facts: Facts) -> Linear | None:
    sizes = _static_sizes(op, facts)
    if sizes is None:
        return None
    total = Linear()
    for digit, size in zip(op.multi_index, [1, *sizes], strict=False):
        total = total * size + facts.of(digit)
    return total


@CONDITIONS.on(affine.If)
def _if(op: affine.If, block: Block, facts: Facts) -> None:
    sides = facts.results(op.condition.as_map, op.operands)
    holds = [*sides, *[-side for side, is_equality in zip(sides, op.condition.equalities, strict=True) if is_equality]]
    if block.parent is op.then_region:
        facts.assume(*holds)
    else:
        facts.system.choices.append([-each - 1 for each in holds])
