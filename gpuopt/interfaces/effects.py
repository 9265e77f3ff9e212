"""What an op does to memory, with all that it holds, and whether it can be dropped."""

from __future__ import annotations

from gpuopt.ir.interned import deeper
from gpuopt.ir.operation import Effect, Op
from gpuopt.ir.traits import ALLOCATE, PURE, READ, RECURSIVE_EFFECTS, SYMBOL, TERMINATOR, UNREGISTERED


def _is_plainly_pure(op: Op) -> bool:
    return op.trait_bits & (PURE | RECURSIVE_EFFECTS) == PURE


def ops_that_count(op: Op) -> list[Op]:
    """The ops directly in `op` whose effects are its effects too."""
    found = []
    if op.trait_bits & RECURSIVE_EFFECTS:
        for region in op.regions:
            block = region.first
            while block is not None:
                inner = block.first
                while inner is not None:
                    if not _is_plainly_pure(inner):
                        found.append(inner)
                    inner = inner.next
                block = block.next
    return found


def all_effects(op: Op) -> list[Effect] | None:
    """The effects of `op` and of the ops in it. None means that any may occur."""
    found: list[Effect] = []
    pending = [op]
    while pending:
        op = pending.pop()
        if (own := op.effects()) is None:
            return None
        found += own
        pending += reversed(ops_that_count(op))
    return found


def is_effect_free(op: Op) -> bool:
    return _is_plainly_pure(op) or all_effects(op) == []


def is_dead_if_unused(op: Op, needed: set[Op] | None = None) -> bool:
    """Whether it only reads, or allocates what nothing outside it sees.

    `needed` gathers the ops with regions that were found to do more, so that asking of each loop in a nest
    goes down the nest only once. It holds while no op is changed.
    """
    if op.trait_bits & (TERMINATOR | UNREGISTERED | SYMBOL):
        return False
    return _is_plainly_pure(op) or _only_reads_or_allocates(op, needed, 0)


def _only_reads_or_allocates(op: Op, needed: set[Op] | None, depth: int) -> bool:
    if needed is not None and op.regions and op in needed:
        return False
    effects = op.effects()
    if effects is None:
        return False
    for kind, value in effects:
        if kind != READ and not (value is not None and value.op is op and (ALLOCATE, value) in effects):
            return False
    # Not through `ops_that_count`: mostly, one of the first few ops settles it.
    for region in op.regions if op.trait_bits & RECURSIVE_EFFECTS else ():
        block = region.first
        while block is not None:
            inner = block.first
            while inner is not None:
                if not _is_plainly_pure(inner) and not _only_reads_or_allocates(inner, needed, deeper(depth)):
                    if needed is not None:
                        needed.add(op)
                    return False
                inner = inner.next
            block = block.next
    return True


def is_trivially_dead(op: Op, needed: set[Op] | None = None) -> bool:
    return not op.has_used_result() and is_dead_if_unused(op, needed)
