"""What the passes that are made of rules share: some ops' canonical patterns, and the choice of what to fuse."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.dialects.tensor.patterns.producers import patterns_of_producers
from gpuopt.ir import Op, Rules, Value, canonical
from gpuopt.ir.rules import Rule

# Whether the op that defines a value may be fused with this user of it.
Control = Callable[[Op, Value], bool]


def canonical_of(*kinds: type[Op], but: Rule | None = None) -> Rules:
    """The ops' own, without those that other dialects have on them."""
    return canonical.only_for(*kinds, but=(patterns_of_producers, but))


def has_one_use(user: Op, value: Value) -> bool:
    """The usual `Control`: nothing is computed twice, or kept for another user."""
    return value.op is not None and sum([result.use_count for result in value.op.results]) == 1
