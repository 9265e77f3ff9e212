"""What the definitions of indices and of the sizes of shaped values say about them, as linear constraints.

Arithmetic on `index` is taken not to overflow, as in the affine dialect.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from gpuopt.analysis.affine.expressions import linear_of
from gpuopt.analysis.affine.linear import Linear, Variable
from gpuopt.analysis.affine.systems import System
from gpuopt.analysis.flow import owner_of
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.models import Models
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, ELEMENTWISE, AffineMap, Block, IntegerAttr, Op, ShapedType, Value, index

_MAX_FOLLOWED = 100  # definitions, for one question
MAX_DEPTH = 16  # of the ops around an op, how many are looked at


class Unknown:
    """A variable: an index, the size `dim` of a shaped value, or without a value a number that has no name."""

    __slots__ = ("dim", "facts", "value")

    def __init__(self, facts: Facts, value: Value | None = None, dim: int | None = None) -> None:
        self.facts, self.value, self.dim = facts, value, dim


# `model(op, value, dim, facts)` describes a result or region argument of `op`, or its size `dim` if that is not None.
# It returns what that equals; or a variable from `facts.unknown`, which it has constrained; or None.
Model = Callable[[Any, Value, Any, "Facts"], Linear | None]
# `model(op, block, facts)` adds what holds whenever that block of `op` runs, besides the bounds of its arguments.
Condition = Callable[[Any, Block, "Facts"], None]

_MODELS = "gpuopt.analysis.affine.models"
VALUE_BOUNDS: Models[Model] = Models(
    {name: f"{_MODELS}.{name}" for name in ("affine", "arith", "memref", "scf", "tensor")}
)
CONDITIONS: Models[Condition] = Models({"affine": f"{_MODELS}.affine"})


def is_inside(value: Value, op: Op) -> bool:
    """Whether it is defined in a region of `op`."""
    return value.block is not None and op.contains(value.block.parent_op)


class Facts:
    """Gathers constraints on the values that it is asked about. They hold wherever all those values are in scope.

    The definition of a value that `stop` picks is not looked at.
    """

    def __init__(self, stop: Callable[[Value], bool] | None = None) -> None:
        self.system = System()
        self.is_exact = True  # whether each solution can really occur
        self._stop = stop
        self._known: dict[tuple[Value, int | None], Linear] = {}
        self._followed = 0
        self._around: tuple[Facts, Op] | None = None

    def within(self, root: Op) -> Facts:
        """Facts with their own variables for the values inside `root`, as for one of its iterations."""
        inner = Facts(self._stop)
        inner._around = self, root
        return inner

    def owns(self, variable: Variable) -> bool:
        return isinstance(variable, Unknown) and variable.facts is self

    def names(self, variable: Variable) -> bool:
        """Whether it is one of its own that stands for an index value."""
        return (
            isinstance(variable, Unknown) and variable.facts is self and bool(variable.value) and variable.dim is None
        )

    def unknown(self, value: Value | None = None, dim: int | None = None) -> Linear:
        return Linear.of(Unknown(self, value, dim))

    def bind(self, value: Value, meaning: Linear) -> None:
        """Say what a value is, before anything asks."""
        self._known[value, None] = meaning

    def assume(self, *inequalities: Linear) -> None:
        """Each is zero or more."""
        self.system.inequalities += inequalities

    def of(self, value: Index, dim: int | None = None) -> Linear:
        """An integer, or the size `dim` of a shaped value."""
        if isinstance(value, int):
            return Linear(value)
        if (value, dim) not in self._known:
            if self._around is not None and not is_inside(value, self._around[1]):
                return self._around[0].of(value, dim)
            self._known[value, dim] = self._describe(value, dim)
        return self._known[value, dim]

    def _describe(self, value: Value, dim: int | None) -> Linear:
        if dim is None and isinstance(constant := value.const_attr, IntegerAttr):
            return Linear(constant.signed)
        if dim is not None and isinstance(value.type, ShapedType) and value.type.shape[dim] != DYNAMIC:
            return Linear(value.type.shape[dim])
        found = self._follow(value, dim) if dim is not None or value.type is index else None
        if found is None:
            found, self.is_exact = self.unknown(value, dim), False
        if dim is not None:
            self.assume(found)
        return found

    def _follow(self, value: Value, dim: int | None) -> Linear | None:
        owner = owner_of(value)
        if owner is None or self._followed >= _MAX_FOLLOWED or (self._stop and self._stop(value)):
            return None
        self._followed += 1
        if (model := VALUE_BOUNDS.of(owner)) and (dim is None or not owner.traits & ELEMENTWISE):
            return model(owner, value, dim, self)
        if dim is None or value.op is None:
            return None
        if isinstance(owner, DestinationStyle):
            return self.of(owner.operands[owner.tied_operand(value)], dim)
        shaped = [each for each in owner.operands if isinstance(each.type, ShapedType)]
        return self.of(shaped[0], dim) if shaped and owner.traits & ELEMENTWISE else None

    def size(self, shaped: Value, position: Value, value: Value) -> Linear:
        """For an op whose `value` is the size of `shaped` at `position`."""
        if isinstance(shaped.type, ShapedType) and position.const in range(shaped.type.rank):
            return self.of(shaped, position.const)
        found, self.is_exact = self.unknown(value), False
        self.assume(found)
        return found

    def results(self, map: AffineMap, operands: Sequence[Index]) -> list[Linear]:
        """Those of a map. A product or quotient of two variables is a number of which nothing is known."""
        inputs = dict(zip(map.inputs, operands, strict=True))
        return [linear_of(expr, lambda each: self.of(inputs[each]), self._opaque) for expr in map.results]

    def _opaque(self, parts: object = None) -> Linear:
        self.is_exact = False
        return self.unknown()

    def extreme(self, candidates: Sequence[Linear], is_max: bool, value: Value | None = None) -> Linear:
        """The greatest or the least of some numbers."""
        if len(candidates) == 1:
            return candidates[0]
        found = self.unknown(value)
        margins = [found - each if is_max else each - found for each in candidates]
        self.assume(*margins)
        self.system.choices.append([-margin for margin in margins])
        return found

    def counter(self, value: Value, lower: Sequence[Linear], upper: Sequence[Linear], step: int) -> Linear:
        """The variable of a loop from the greatest lower bound up to the least upper one, which it does not reach."""
        found = self.unknown(value)
        self.assume(*[found - each for each in lower], *[each - found - 1 for each in upper])
        if step > 1:
            self.system.equalities.append(found - self.extreme(lower, is_max=True) - self.unknown() * step)
        return found

    def reach(self, op: Op) -> None:
        """Assume that `op` runs: each loop around it has an iteration, and each condition holds."""
        facts, block = self, op.parent
        for _ in range(MAX_DEPTH):
            if block is None or (owner := block.parent_op) is None or owner.parent is None:
                return
            while facts._around is not None and not facts._around[1].contains(owner):
                facts = facts._around[0]
            if VALUE_BOUNDS.of(owner):
                for argument in block.args:
                    if argument.type is index:
                        facts.of(argument)
            if condition := CONDITIONS.of(owner):
                condition(owner, block, facts)
            block = owner.parent
        self.is_exact = False
