"""Loop-invariant code motion."""

from __future__ import annotations

from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.speculation import ConditionallySpeculatable, is_safe_itself
from gpuopt.ir import PURE, TERMINATOR, Op, Region


def loop_invariant_code_motion(root: Op) -> None:
    """Move out of each loop the ops that have no effect, cannot trap, and use nothing that the loop defines.

    scf.for %i = %c0 to %n step %c1 {
      %square = arith.muli %x, %x : index   // moves before the loop
      %part = arith.remsi %x, %n : index    // stays: the loop may not run, and %n may be zero
    }
    """
    pending = [root]
    for op in pending:
        if isinstance(op, LoopLike) and op is not root:
            _Hoister(op).visit_regions(op)
        else:
            pending += [each for each in op.children if each.regions]


def hoist_invariants(loop: LoopLike) -> None:
    """Out of this loop alone: what is in the loops within it stays there."""
    _Hoister(loop, is_alone=True).visit_regions(loop)


class _Level:
    """A region around the op at hand, and what is known so far of the ops that stay in it."""

    def __init__(self, region: Region, loop: Op | None) -> None:
        self.loop = loop if isinstance(loop, LoopLike) else None
        self.region = region
        self.depths_used = 0  # a bit for each level whose values they use
        self.are_pure = True
        self.may_stop = False  # one of them may end the program, as an assertion does

    @property
    def is_sure_to_go_on(self) -> bool:
        """Whether all that reaches the loop gets to the op at hand."""
        if self.loop is None or self.may_stop or not self.region.has_one_block:
            return False
        return self.loop.invocation_bounds(self.region)[0] > 0


class _Hoister:
    """Each op is moved once, past all the loops that it can leave, so a deep nest takes no longer than a flat one."""

    def __init__(self, outermost: Op, is_alone: bool = False) -> None:
        self.is_alone = is_alone
        assert outermost.parent and outermost.parent.parent
        self.levels = [_Level(outermost.parent.parent, None)]  # which stands for all that is outside
        self.depth_of: dict[Region | None, int] = {}

    def visit_regions(self, op: Op) -> list[_Level]:
        done = []
        for region in op.regions:
            self.depth_of[region] = len(self.levels)
            self.levels.append(_Level(region, op))
            for block in region.blocks:
                for inner in block.ops:
                    self.visit(inner)
            done.append(self.levels.pop())
        return done

    def visit(self, op: Op) -> None:
        inner = self.visit_regions(op) if op.regions else []
        used = self._depths_used(op, inner)
        effects = [] if op.traits & PURE else op.effects()
        is_harmless = effects == [] and all([level.are_pure for level in inner])
        is_pure = is_harmless and is_safe_itself(op)
        may_move = is_pure or (is_harmless and _moves_if_reached(op))
        level = self._hoist(op, used, is_pure) if may_move and not op.traits & TERMINATOR else self.levels[-1]
        level.depths_used |= used
        level.are_pure &= is_pure
        if not is_pure and not level.may_stop:
            # So may an op with an effect on no value in particular, and one with regions that is no loop.
            may_stop = effects is None or any([value is None for _, value in effects])
            level.may_stop = may_stop or any([each.may_stop or not each.loop for each in inner])

    def _depths_used(self, op: Op, inner: list[_Level]) -> int:
        """A bit for each level around `op` that defines what it, or an op in it, uses."""
        used = 0
        for level in inner:
            used |= level.depths_used
        used &= (1 << len(self.levels)) - 1
        for value in op.operands:
            block = value.block
            used |= 1 << self.depth_of.get(block.parent if block else None, 0)
        return used

    def _hoist(self, op: Op, used: int, is_pure: bool) -> _Level:
        """Move it out of all the loops that it can leave, and return the level at which it ends up."""
        levels = self.levels
        depth = len(levels) - 1
        if self.is_alone and depth > 1:
            return levels[depth]
        deepest_used, outermost = used.bit_length() - 1, None
        while depth > deepest_used and levels[depth].loop and (is_pure or levels[depth].is_sure_to_go_on):
            outermost = levels[depth].loop
            depth -= 1
        if outermost is not None:
            op.move_before(outermost)
        return levels[depth]


def _moves_if_reached(op: Op) -> bool:
    return isinstance(op, ConditionallySpeculatable) and op.moves_if_reached
