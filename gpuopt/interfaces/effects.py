"""What an op does to memory, with all that it holds, and whether it can be dropped."""

from __future__ import annotations

from gpuopt.ir.operation import Effect, Op
from gpuopt.ir.traits import ALLOCATE, PURE, READ, RECURSIVE_EFFECTS, SYMBOL, TERMINATOR, UNREGISTERED

_NEVER_DEAD = TERMINATOR | UNREGISTERED | SYMBOL


def all_effects(op: Op) -> list[Effect] | None:
    """The effects of `op` and of the ops in it. None means that any may occur."""
    found = op.effects()
    if found is not None and op.traits & RECURSIVE_EFFECTS:
        for region in op.regions:
            for block in region.blocks:
                for inner in block.ops:
                    if (more := all_effects(inner)) is None:
                        return None
                    found = found + more if more else found
    return found


def is_effect_free(op: Op) -> bool:
    return op.traits & (PURE | RECURSIVE_EFFECTS) == PURE or all_effects(op) == []


def is_dead_if_unused(op: Op) -> bool:
    """Whether it only reads, or allocates what nothing outside it sees."""
    flags = op.traits
    return not flags & _NEVER_DEAD and (flags & (PURE | RECURSIVE_EFFECTS) == PURE or _only_reads_or_allocates(op))


def _only_reads_or_allocates(op: Op) -> bool:
    effects = op.effects()
    if effects is None:
        return False
    for kind, value in effects:
        if kind != READ and not (value and value.op is op and (ALLOCATE, value) in effects):
            return False
    for region in op.regions if op.traits & RECURSIVE_EFFECTS else ():
        for block in region.blocks:
            if not all(map(_only_reads_or_allocates, block.ops)):
                return False
    return True


def is_trivially_dead(op: Op) -> bool:
    for value in op.results:
        if value.uses:
            return False
    return is_dead_if_unused(op)
