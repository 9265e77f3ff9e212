"""Whether an op may run where it would not have. A division has no effect, but it may trap; a loop may never end."""

from __future__ import annotations

from typing import ClassVar

from gpuopt.interfaces.effects import is_effect_free
from gpuopt.ir import PURE, Op, ShapedType


class ConditionallySpeculatable(Op):
    """The base of ops that decide this one by one. Any other op is speculatable if it is `PURE`."""

    # Whether to move it out of a loop that is sure to run it even if it may trap, as mlir-opt does with some ops.
    moves_if_reached: ClassVar[bool] = False

    def is_safe(self) -> bool:
        """Whether it ends and does not trap, whatever its operands turn out to be, if that holds of the ops in it."""
        return False


class AlwaysSafe(ConditionallySpeculatable):
    """An op with regions that can go wrong only through the ops in them."""

    def is_safe(self) -> bool:
        return True


class Division(ConditionallySpeculatable):
    """It traps if its second operand is zero."""

    traps_on: ClassVar[tuple[int, ...]] = (0,)

    def is_safe(self) -> bool:
        from gpuopt.interfaces.ranges import evident_range  # a run that only reads a division does not need it

        divisor = evident_range(self.operands[1])
        return not any(map(divisor.may_be, self.traps_on))


class SignedDivision(Division):
    """It also traps if it divides the least integer by -1."""

    traps_on = (0, -1)


class DimLike(ConditionallySpeculatable):
    """It gives a size of its first operand, and traps unless its second is one of the dimensions."""

    def is_safe(self) -> bool:
        source, position = self.operands[0].type, self.operands[1].const
        return isinstance(source, ShapedType) and position is not None and 0 <= position < source.rank


class Convergent(Op):
    """Threads run it together, and exchange values. It must not be moved to where only some of them get."""


def is_speculatable(op: Op) -> bool:
    """Whether the op, with all in it, always ends and never traps. It may still have effects."""
    return all(map(is_safe_itself, op.walk())) if op.regions else is_safe_itself(op)


def is_safe_itself(op: Op) -> bool:
    return op.is_safe() if isinstance(op, ConditionallySpeculatable) else bool(op.traits & PURE)


def is_pure(op: Op) -> bool:
    """Whether the op may be moved to wherever its operands are known."""
    return is_effect_free(op) and is_speculatable(op)
