"""Moves out of affine loops what is the same in every iteration, loads and stores included."""

from __future__ import annotations

from gpuopt.analysis.affine.accesses import Access, accesses_in, grouped, subscripts_of
from gpuopt.analysis.affine.dependences import Dependences
from gpuopt.analysis.affine.facts import Facts, is_inside
from gpuopt.dialects import affine
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.interfaces.memory import MemoryAccess
from gpuopt.interfaces.speculation import is_pure
from gpuopt.ir import READ, Op
from gpuopt.passes.loops.affine_bounds import constant_trip_count


def affine_loop_invariant_code_motion(root: Op) -> None:
    """Move out of each affine.for the ops that do the same in every iteration.

    A load or store moves if nothing else in the loop conflicts with it, and the loop is known to run or the load
    to be in bounds.

        affine.for %i = 0 to 8 {                %x = affine.load %a[0]
          %x = affine.load %a[0]          =>    affine.for %i = 0 to 8 {
          affine.store %x, %b[%i]                 affine.store %x, %b[%i]
    """
    dependences = Dependences()
    for loop in root.find(affine.For):
        hoist_invariants(loop, dependences)


def hoist_invariants(loop: affine.For, dependences: Dependences) -> None:
    will_run, entangled = bool(constant_trip_count(loop)), None
    for op in loop.body.ops[:-1]:
        ops = op.walk()
        if not all([loop.defined_outside(value) or is_inside(value, op) for each in ops for value in each.operands]):
            continue
        if not is_pure(op):
            if entangled is None:
                entangled = _entangled(loop, dependences)
            if not (will_run or _is_load_in_bounds(op, loop)) or not _is_affine(op) or not entangled.isdisjoint(ops):
                continue
        op.move_before(loop)


def _is_load_in_bounds(op: Op, loop: affine.For) -> bool:
    """Then it does no harm before a loop that never runs."""
    if not isinstance(op, MemoryAccess) or op.is_store:
        return False
    facts, buffer = Facts(), op.parts[0]
    facts.reach(loop)
    subscripts = subscripts_of(Access(op, buffer, READ), facts) or ()
    room = [facts.of(buffer, dim) - subscript - 1 for dim, subscript in enumerate(subscripts)]
    return op.extent is not None and facts.system.implies(*subscripts, *room)


def _is_affine(op: Op) -> bool:
    """Whether its only effects are affine loads and stores, under affine loops and conditions."""
    if isinstance(op, (affine.For, affine.If, affine.Parallel)):
        return all(_is_affine(inner) for inner in op.children)
    return (isinstance(op, affine.Access) and isinstance(op, MemoryAccess)) or is_effect_free(op)


def _entangled(loop: affine.For, dependences: Dependences) -> set[Op]:
    """The ops that conflict with another in the loop."""
    samples = {group[0]: group for group in grouped(accesses_in(loop))}
    found: set[Op] = set()
    for one, other in dependences.conflicts(list(samples), list(samples)):
        if one.op not in found and (one is not other or len(samples[one]) > 1):
            found.update([access.op for access in samples[one]])
    return found
