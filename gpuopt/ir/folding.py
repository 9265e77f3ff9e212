"""Folding one op, and the rules that `-canonicalize` applies.

`folds`, `canonical` and `constants` stand for the rules of all dialects. A plugin adds its own to them with
`@folds.on(Kind)`, `@canonical.on(Kind)` and `@constants.of("dialect")`, and those come after a dialect's own.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.operation import Op, Value
from gpuopt.ir.registry import find_dialect
from gpuopt.ir.rules import MAX_CHAIN, ConstantMaker, Folded, Folds, Rule, Rules, endless, rule_text, tracers
from gpuopt.ir.traits import COMMUTATIVE, CONSTANT, IDEMPOTENT, INVOLUTION


class _Canonical(Rules):
    def before(self, kind: type[Op]) -> Sequence[Rules]:
        dialect = find_dialect(kind.dialect)
        return dialect.patterns if dialect else ()


class _AllFolds(Folds):
    def before(self, kind: type[Op]) -> Sequence[Folds]:
        dialect = find_dialect(kind.dialect)
        return dialect.folds if dialect else ()

    def add(self, kind: type[Op], rule: Rule, benefit: int = 1) -> None:
        super().add(kind, rule, benefit)
        forget_plans()


class _Constants:
    def __init__(self) -> None:
        self.makers: dict[str, ConstantMaker] = {}

    def of(self, *dialects: str) -> Callable[[ConstantMaker], ConstantMaker]:
        def register(maker: ConstantMaker) -> ConstantMaker:
            self.makers.update(dict.fromkeys(dialects, maker))
            return maker

        return register


folds = _AllFolds()
canonical = _Canonical()
constants = _Constants()

# For each class, the folds to try if no operand is a constant, and if one is.
_plans: dict[type[Op], tuple[tuple[Rule, ...], tuple[Rule, ...]]] = {}


def _plan(kind: type[Op]) -> tuple[tuple[Rule, ...], tuple[Rule, ...]]:
    plan = _plans.get(kind)
    if plan is None:
        need_constant = {rule for rules in (*folds.before(kind), folds) for rule in rules.need_constant}
        every = folds.of(kind)
        plain = tuple([rule for rule in every if rule not in need_constant])
        if tracers:
            plain, every = tuple(map(tracers[-1].watch_fold, plain)), tuple(map(tracers[-1].watch_fold, every))
        plan = _plans[kind] = plain, every
    return plan


def forget_plans() -> None:
    """To be called when there is a new fold, or another tracer."""
    _plans.clear()


def materialize_constant(dialect: str, value: Attribute, type: Type) -> Op | None:
    """A detached op that yields `value`, as the dialect of the folded op would have it."""
    ours = find_dialect(dialect)
    maker = (ours and ours.materialize) or constants.makers.get(dialect)
    return maker(value, type) if maker else None


def is_foldable(kind: type[Op]) -> bool:
    """Whether a driver need try `fold` on such ops. A constant would only fold to itself."""
    if kind.traits & CONSTANT:
        return False
    return bool(kind.traits & (IDEMPOTENT | INVOLUTION | COMMUTATIVE) or _plan(kind)[1])


def _is_constant(value: Value) -> bool:
    return value.op is not None and value.op.trait_bits & CONSTANT != 0


def fold(op: Op) -> Sequence[Folded] | None:
    """What each result equals; nothing if the op was changed in place; None if it does not fold."""
    rules, with_constant = _plan(type(op))
    for value in op.operands:
        if _is_constant(value):
            rules = with_constant
            break
    is_changed = False
    for rule in rules:
        found = rule(op)
        if found is op:
            is_changed = True  # the traits still get their turn
            break
        if found is not None:
            return (found,) if isinstance(found, (Value, Attribute)) else found
    found = _by_traits(op) if op.trait_bits & (IDEMPOTENT | INVOLUTION | COMMUTATIVE) else None
    return () if found is op or (found is None and is_changed) else found


def fold_fully(op: Op) -> Sequence[Folded] | None:
    """Like `fold`, but goes on after each change in place."""
    found, steps = fold(op), 0
    while found is not None and not found:
        steps += 1
        if steps % MAX_CHAIN == 0 and steps > 10 * _size_around(op):
            raise endless(op, [folds_text(op)])
        if (found := fold(op)) is None:
            return ()
    return found


def _size_around(op: Op) -> int:
    while (owner := op.parent_op) is not None:
        op = owner
    return len(op.walk())


def folds_text(op: Op) -> str:
    """The op's folds, for a message that blames one of them."""
    return "one of the folds " + ", ".join(map(rule_text, folds.of(type(op))))


def _by_traits(op: Op) -> Any:
    """The fold that follows from the op's traits: its replacements, the op if it was changed in place, or None."""
    operands, flags = op.operands, op.trait_bits
    if len(operands) == 1:
        first = operands[0]
        if not flags & (IDEMPOTENT | INVOLUTION) or first.op is None or type(first.op) is not type(op):
            return None
        return first.op.operands if flags & INVOLUTION else operands
    if len(operands) == 2:
        if operands[0] is operands[1]:
            return operands[:1] if flags & IDEMPOTENT else None
        if not _is_constant(operands[0]):
            return None
    if flags & COMMUTATIVE:
        constants_last = [value for value in operands if not _is_constant(value)]
        constants_last += [value for value in operands if _is_constant(value)]
        if constants_last != operands:
            op.set_operands(constants_last)
            return op
    return None
