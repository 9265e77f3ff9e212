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
                dialect_module(kind.name.partition(".")[0], self._dialect_part)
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
        if always == every and not kind.traits & COMMUTATIVE:
            always = every
        self.plans[kind] = always, every
        return always, every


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
    return bool(folds.of(kind) or kind.traits & (COMMUTATIVE | IDEMPOTENT | INVOLUTION)) and not kind.traits & CONSTANT


def fold(op: Op) -> Sequence[Folded] | None:
    """What each result equals; nothing if the op was changed in place; None if it does not fold."""
    always, with_constant = folds.plans.get(op.__class__) or folds.plan(op.__class__)
    rules = always
    if with_constant is not always:
        for value in op.operands:
            if (source := value.op) is not None and source.traits & CONSTANT:
                rules = with_constant
                break
    in_place = False
    for rule in rules:
        found = rule(op)
        if found is op:
            in_place = True
            break
        if found is not None:
            return (found,) if isinstance(found, Value | Attribute) else found
    if op.traits & (IDEMPOTENT | INVOLUTION) or (rules is with_constant and op.traits & COMMUTATIVE):
        by_traits = _fold_by_traits(op)
        if by_traits is not None:
            return by_traits
    return () if in_place else None


def fold_fully(op: Op) -> Sequence[Folded] | None:
    """Like `fold`, but goes on after each change in place."""
    found = fold(op)
    while found is not None and not found:
        if (found := fold(op)) is None:
            return ()
    return found


def _fold_by_traits(op: Op) -> Sequence[Folded] | None:
    operands = op.operands
    inner = operands[0].op if operands else None
    if len(operands) == 1 and inner is not None and inner.__class__ is op.__class__:
        if op.traits & (IDEMPOTENT | INVOLUTION):
            return inner.operands if op.traits & INVOLUTION else operands
    elif op.traits & IDEMPOTENT and len(operands) == 2 and operands[0] is operands[1]:
        return operands[:1]
    if op.traits & COMMUTATIVE and any([v.op is not None and v.op.traits & CONSTANT for v in operands[:-1]]):
        constants_last = sorted(operands, key=lambda value: value.const_attr is not None)
        if constants_last != operands:
            op.set_operands(constants_last)
            return ()
    return None
