"""Whether one loop can move to another in its block, and their iterations run together."""

from __future__ import annotations

from itertools import islice

from gpuopt.analysis.affine.accesses import Access, accesses_in
from gpuopt.analysis.affine.dependences import MAX_PAIRS, Case, Dependences, Meeting
from gpuopt.analysis.affine.facts import is_inside
from gpuopt.dialects import scf
from gpuopt.interfaces.loops import LoopLike
from gpuopt.ir import Decline, Op
from gpuopt.ir.verify.dominance import Dominance


def dominance_fault(moving: LoopLike, staying: LoopLike) -> tuple[Op, str] | None:
    """The op that keeps a loop from moving to a later or an earlier one in its block, and why."""
    if moving.is_before(staying):
        for user in [user for result in moving.results for user in result.users]:
            beside = next((op for op in (user, *user.ancestors()) if op.parent is staying.parent), None)
            if beside is not None and not staying.is_before(beside):
                return moving, "user of results of target should be properly dominated by source"
        return None
    dominance = Dominance()
    for op in moving.walk():
        if not all([is_inside(value, moving) or dominance.dominates(value, staying) for value in op.operands]):
            used = "operands" if op is moving else "values used inside regions"
            return op, f"{used} of target should be properly dominated by source"
    return None


def _configuration(loop: LoopLike) -> object:
    return type(loop), [each.course for each in loop.counters()], loop.get_attr("mapping")


def _reordered(first: Op, second: Op) -> Decline:
    return Decline(f"that may change the order of '{first.name}' and '{second.name}'")


def _accesses(op: Op) -> list[Access]:
    """What an `scf.forall` inserts goes into tensors, which are no memory."""
    return [each for each in accesses_in(op) if not isinstance(each.op.parent_op, scf.InParallel)]


def _check_memory(moving: LoopLike, staying: LoopLike) -> None:
    first, second = (moving, staying) if moving.is_before(staying) else (staying, moving)
    dependences, between = Dependences(), first.next
    while between is not None and between is not second:
        for one, other in dependences.conflicts(_accesses(moving), _accesses(between)):
            raise _reordered(one.op, other.op)
        between = between.next
    pairs = list(islice(dependences.conflicts(_accesses(first), _accesses(second)), MAX_PAIRS + 1))
    if len(pairs) > MAX_PAIRS:
        raise Decline("they have too many accesses to compare")
    for pair in pairs:
        meeting = Meeting(pair, (first, second))
        variables = zip(first.induction_vars, second.induction_vars, strict=True)
        distances = [meeting.second.of(theirs) - meeting.first.of(ours) for ours, theirs in variables]
        cases = [Case((), [-each]) for each in distances]
        cases += [Case((), [each]) for each in distances if first.is_parallel]
        if second is moving:  # its body will come first
            cases.append(Case(distances))
        if any(map(meeting.is_possible, cases)):
            raise _reordered(pair[0].op, pair[1].op)


def check_fusion(moving: LoopLike, staying: LoopLike) -> None:
    """Raises `Decline` unless `fuse_siblings` keeps what two loops without a `dominance_fault` compute."""
    if not isinstance(moving, (scf.For, scf.Forall)) or _configuration(moving) != _configuration(staying):
        raise Decline("operations cannot be fused")
    _check_memory(moving, staying)
