"""Which reads a store waits for. A shuffle orders no memory, but a value cannot pass through one before it is read."""

from __future__ import annotations

from collections.abc import Iterator

from gpuopt.analysis.flow import owner_of
from gpuopt.ir import Op, Value
from gpuopt.simulator.meanings import meanings


def _sources(value: Value) -> Iterator[Value]:
    """What it is computed from, or is passed from by a branch or a region."""
    block = value.block
    if value.op is None and block is not None and not block.is_entry:
        for use in block.uses:
            if passed := use.op.successor_operands(use.index):
                yield use.op.operands[passed[value.index]]
    elif owner := owner_of(value):
        yield from owner.operands
        for region in owner.regions:
            yield from [each for inner in region.blocks if inner.last for each in inner.last.operands]


def shuffled_into(store: Op) -> set[Op]:
    """The ops whose results reach what a store writes by way of other lanes of the subgroup."""
    pending = [(value, False) for value in store.operands[:1]]
    seen = set(pending)
    while pending:
        value, is_shuffled = pending.pop()
        meaning = meanings.steps.get(value.op.name) if value.op else None
        is_shuffled = is_shuffled or bool(meaning and meaning.meets == "subgroup")
        new = {(source, is_shuffled) for source in _sources(value)} - seen
        seen |= new
        pending += new
    return {value.op for value, is_shuffled in seen if is_shuffled and value.op}
