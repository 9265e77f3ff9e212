"""The kinds of memory effect that ops have, with all that they hold."""

from __future__ import annotations

from gpuopt.interfaces.effects import ops_that_count
from gpuopt.ir import ALLOCATE, FREE, READ, WRITE, Op

ANY_EFFECT = READ | WRITE | ALLOCATE | FREE


class EffectKinds:
    """Remembers the ops with regions, so that asking of each op in a nest, from the inside out, visits each once.

    It holds while no op is added, moved or erased.
    """

    def __init__(self) -> None:
        self._known: dict[Op, int] = {}

    def of(self, op: Op) -> int:
        """`READ`, `WRITE`, `ALLOCATE` and `FREE`, or-ed together. An op that does not say may have all."""
        kinds, pending = 0, [op]
        while pending:
            each = pending.pop()
            if each in self._known:
                kinds |= self._known[each]
            elif (effects := each.effects()) is None:
                kinds = ANY_EFFECT
                break
            else:
                for kind, _ in effects:
                    kinds |= kind
                pending += ops_that_count(each)
        if op.regions:
            self._known[op] = kinds
        return kinds
