"""What an op does to memory, with all that it holds, and whether it can be dropped."""

from __future__ import annotations

from gpuopt.ir.operation import Effect, Op
from gpuopt.ir.traits import ALLOCATE, PURE, READ, RECURSIVE_EFFECTS, SYMBOL, TERMINATOR, UNREGISTERED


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
    if op.traits & (TERMINATOR | UNREGISTERED | SYMBOL):
        return False
    if op.traits & (PURE | RECURSIVE_EFFECTS) == PURE:
        return True
    return _only_reads_or_allocates(op)


def _only_reads_or_allocates(op: Op) -> bool:
    effects = op.effects()
    if effects is None:
        return False
    own = {value for kind, value in effects if kind == ALLOCATE and value and value.op is op}
    if not all(kind == READ or value in own for kind, value in effects):
        return False
    regions = op.regions if op.traits & RECURSIVE_EFFECTS else ()
    return all(_only_reads_or_allocates(inner) for region in regions for block in region.blocks for inner in block.ops)


def is_trivially_dead(op: Op) -> bool:
    for value in op.results:
        if value.uses:
            return False
    return is_dead_if_unused(op)
