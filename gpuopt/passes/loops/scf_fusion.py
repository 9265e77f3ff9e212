"""Fuses scf loops that have the same bounds."""

from __future__ import annotations

from gpuopt.analysis.affine.accesses import accesses_in, without_repeats
from gpuopt.analysis.affine.dependences import Case, Dependences, Meeting
from gpuopt.dialects import scf
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.interfaces.flow import last_op
from gpuopt.ir import Block, Op, Region, Rewriter
from gpuopt.passes.loops.nests import AnyLoop
from gpuopt.passes.loops.siblings import dominance_fault

_MAX_ACCESSES = 100  # a loop grows no further, since each fusion looks at all of it


def scf_parallel_loop_fusion(root: Op) -> None:
    """Fuse innermost scf.parallel loops that follow each other, if no iteration then depends on another.

    scf.parallel (%i) = ... { write %t[%i] }          scf.parallel (%i) = ... {
    scf.parallel (%i) = ... { read %t[%i] }     =>      write %t[%i]
                                                        read %t[%i]
    """
    rw, trusting, wary = Rewriter(), Dependences(), Dependences(trust_callers=False)
    for block in dict.fromkeys([loop.parent for loop in root.find(scf.Parallel)]):
        previous = None
        for op in block.ops if block else ():
            if isinstance(op, scf.Parallel):
                if previous and _fit_together(previous, op) and _are_independent(previous, op, trusting, wary):
                    op = fuse_siblings(rw, previous, op)
                previous = op
            elif op.regions or not is_effect_free(op):
                previous = None


def _fit_together(first: scf.Parallel, second: scf.Parallel) -> bool:
    if [each.course for each in first.counters()] != [each.course for each in second.counters()]:
        return False
    if len(first.find(scf.Parallel)) > 1 or len(second.find(scf.Parallel)) > 1:
        return False
    return dominance_fault(first, second) is None


def _are_independent(first: scf.Parallel, second: scf.Parallel, trusting: Dependences, wary: Dependences) -> bool:
    """As mlir-opt does, this trusts callers outside the module only not to give one buffer for two that are written."""
    firsts, seconds = accesses_in(first), accesses_in(second)
    if len(firsts) + len(seconds) > _MAX_ACCESSES:
        return False
    for one, other in wary.conflicts(without_repeats(firsts), without_repeats(seconds)):
        if one.is_write and other.is_write and not trusting.may_conflict(one, other):
            continue
        if one.is_write != other.is_write and one.is_plain and other.is_plain and one.buffer is not other.buffer:
            return False
        meeting = Meeting((one, other), (first, second))
        for ours, theirs in zip(first.body.args, second.body.args, strict=True):
            distance = meeting.second.of(theirs) - meeting.first.of(ours)
            if any(meeting.is_possible(Case((), [each])) for each in (distance, -distance)):
                return False
    return True


def fuse_siblings(rw: Rewriter, first: AnyLoop, second: AnyLoop) -> AnyLoop:
    """One loop in the place of `second`, of two `scf.for`, `scf.forall` or `scf.parallel` with the same bounds.

    The caller must know that the order of their iterations does not matter, and that `first` can move there.
    """
    rank, ends = len(first.counters()), [last_op(each.regions[0]) for each in (first, second)]
    bodies = first.regions[0].entry, second.regions[0].entry
    body = Block(bodies[0].arg_types + bodies[1].arg_types[rank:], second.loc)
    inits = [*first.initial_values, *second.initial_values]
    types = first.result_types + second.result_types
    fused: Op
    end: Op
    if isinstance(second, scf.Parallel):
        fused = scf.Parallel(second.lower_bound, second.upper_bound, second.step, inits, types, Region(body))
        combiners = [Region(region.entry) for each in ends for region in each.regions]
        end = scf.Reduce(ends[0].operands + ends[1].operands, combiners)
    elif isinstance(second, scf.Forall):
        fused = scf.Forall.build(second.bounds, inits, Region(body)).set_attrs({"mapping": second.get_attr("mapping")})
        end = scf.InParallel(Region(Block()))
        for each in ends:
            end.regions[0].entry.take_ops(each.regions[0].entry)
    else:
        assert isinstance(second, scf.For)
        fused = scf.For(
            second.lower_bound, second.upper_bound, second.step, inits, types, Region(body), second.unsigned_cmp
        )
        end = scf.Yield(ends[0].operands + ends[1].operands)
    rw.build_at(second)
    rw.insert(fused)
    rw.move_to_end(body).insert(end)
    middle = len(bodies[0].args)
    for old, old_end, args in zip(
        bodies, ends, (body.args[:middle], body.args[:rank] + body.args[middle:]), strict=True
    ):
        rw.erase(old_end)
        rw.inline_block(old, body, end, args)
    rw.replace(first, fused.results[: len(first.results)])
    rw.replace(second, fused.results[len(first.results) :])
    assert isinstance(fused, type(second))
    return fused
