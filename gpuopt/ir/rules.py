"""Sets of rewrite rules, indexed by the op that they start from, and folding one op.

A dialect keeps its rules in two modules that are imported only when a driver needs them:

- `folds`: `@folds.on(AddI) def rule(op)` returns what the op equals, without building ops: a value
  or a constant attribute (a sequence of them for several results), the op itself after changing it
  in place, or None. `@constants.of("arith")` says which op makes such an attribute a value.
- `patterns`: `@canonical.on(AddI) def rule(op, rw)` returns None if it does not apply, and must then
  have changed nothing. Otherwise it returns the op's replacement, or True if it has made its changes
  through the rewriter.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Self, TypeVar

from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.operation import Op
from gpuopt.ir.registry import dialect_module
from gpuopt.ir.traits import COMMUTATIVE, CONSTANT, IDEMPOTENT, INVOLUTION
from gpuopt.ir.values import Value

Rule = Callable[..., Any]
AnyRule = TypeVar("AnyRule", bound=Rule)
Folded = Value | Attribute
ConstantMaker = Callable[[Attribute, Type], Op | None]


class Decline(Exception):
    """Raised by a rule that does not apply, before it has changed anything, with the reason."""


class Rules:
    """Rules for op classes and their subclasses. Higher benefits go first, then earlier rules."""

    def __init__(self, dialect_part: str = "") -> None:
        self._dialect_part = dialect_part
        self._entries: list[tuple[type[Op], int, Rule]] = []
        self._by_kind: dict[type[Op], tuple[Rule, ...]] = {}

    def add(self, kind: type[Op], rule: Rule, benefit: int = 1) -> None:
        self._entries.append((kind, benefit, rule))
        self._by_kind.clear()

    def on(self, *kinds: type[Op], benefit: int = 1) -> Callable[[AnyRule], AnyRule]:
        def register(rule: AnyRule) -> AnyRule:
            for kind in kinds:
                self.add(kind, rule, benefit)
            return rule

        return register

    def extend(self, other: Rules) -> None:
        self._entries += other._entries
        self._by_kind.clear()

    def __add__(self, other: Rules) -> Self:
        both = type(self)(self._dialect_part)
        both._entries = self._entries + other._entries
        return both

    def of(self, kind: type[Op]) -> tuple[Rule, ...]:
        found = self._by_kind.get(kind)
        if found is None:
            if self._dialect_part:
                dialect_module(kind.dialect, self._dialect_part)
            bases = set(kind.__mro__)
            entries = sorted([each for each in self._entries if each[0] in bases], key=lambda each: -each[1])
            found = self._by_kind[kind] = tuple([rule for _, _, rule in entries])
        return found


class _Folds(Rules):
    """Most folds need a constant operand and most ops have none, so those are kept apart."""

    def __init__(self, dialect_part: str) -> None:
        super().__init__(dialect_part)
        self._need_constant: set[Rule] = set()
        self.plans: dict[type[Op], tuple[tuple[Rule, ...], tuple[Rule, ...]]] = {}

    def add(self, kind: type[Op], rule: Rule, benefit: int = 1) -> None:
        super().add(kind, rule, benefit)
        self.plans.clear()

    def on_constant(self, *kinds: type[Op]) -> Callable[[AnyRule], AnyRule]:
        """Like `on`, for a fold that can apply only if an operand is a constant."""

        def register(rule: AnyRule) -> AnyRule:
            self._need_constant.add(rule)
            return self.on(*kinds)(rule)

        return register

    def plan(self, kind: type[Op]) -> tuple[tuple[Rule, ...], tuple[Rule, ...]]:
        """The folds to try if no operand is a constant, and if one is: the same object if that is all one."""
        every = self.of(kind)
        always = tuple([rule for rule in every if rule not in self._need_constant])
        every += (_by_traits,) * bool(kind.traits & (IDEMPOTENT | INVOLUTION | COMMUTATIVE))
        always += (_by_traits,) * bool(kind.traits & (IDEMPOTENT | INVOLUTION))
        self.plans[kind] = every if always == every else always, every
        return self.plans[kind]


class _Constants:
    def __init__(self) -> None:
        self.makers: dict[str, ConstantMaker] = {}

    def of(self, *dialects: str) -> Callable[[ConstantMaker], ConstantMaker]:
        def register(maker: ConstantMaker) -> ConstantMaker:
            self.makers.update(dict.fromkeys(dialects, maker))
            return maker

        return register


folds = _Folds("folds")
canonical = Rules("patterns")
constants = _Constants()


def materialize_constant(dialect: str, value: Attribute, type: Type) -> Op | None:
    """A detached op that yields `value`, as the dialect of the folded op would have it."""
    dialect_module(dialect, "folds")
    maker = constants.makers.get(dialect)
    return maker(value, type) if maker else None


def is_foldable(kind: type[Op]) -> bool:
    """Whether a driver need try `fold` on such ops. A constant would only fold to itself."""
    return bool((folds.plans.get(kind) or folds.plan(kind))[1]) and not kind.traits & CONSTANT


def fold(op: Op) -> Sequence[Folded] | None:
    """What each result equals; nothing if the op was changed in place; None if it does not fold."""
    always, with_constant = folds.plans.get(type(op)) or folds.plan(type(op))
    rules = always
    if with_constant is not always:
        for value in op.operands:
            if (source := value.op) is not None and source.traits & CONSTANT:
                rules = with_constant
                break
    if rules:
        for rule in rules:
            if (found := rule(op)) is not None:
                if found is op:
                    found = _by_traits(op) if rules[-1] is _by_traits else None  # which still get their turn
                    return () if found is None or found is op else found
                return (found,) if isinstance(found, (Value, Attribute)) else found
    return None


def fold_fully(op: Op) -> Sequence[Folded] | None:
    """Like `fold`, but goes on after each change in place."""
    found = fold(op)
    while found is not None and not found:
        if (found := fold(op)) is None:
            return ()
    return found


def _by_traits(op: Op) -> Any:
    """The fold that follows from the op's traits."""
    operands, flags = op.operands, op.traits
    if len(operands) == 1:
        inner = operands[0].op
        if inner is None or type(inner) is not type(op) or not flags & (IDEMPOTENT | INVOLUTION):
            return None
        return inner.operands if flags & INVOLUTION else operands
    if len(operands) == 2:
        if operands[0] is operands[1]:
            return operands[:1] if flags & IDEMPOTENT else None
        if (first := operands[0].op) is None or not first.traits & CONSTANT:
            return None
    if flags & COMMUTATIVE and (constants_last := sorted(operands, key=lambda v: v.const_attr is not None)) != operands:
        op.set_operands(constants_last)
        return op
    return None
