"""Sets of rewrite rules, indexed by the op that they start from.

- A *fold*, `rule(op)`, returns what the op equals, without building ops: a value or a constant attribute (a
  sequence of them for several results), the op itself after changing it in place, or None.
- A *pattern*, `rule(op, rw)`, returns None if it does not apply, and must then have changed nothing. Otherwise
  it returns the op's replacement, or True if it has made its changes through the rewriter.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Container, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeVar

from gpuopt.ir.declare.extensions import is_from_plugin
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.operation import Op, Value

Rule = Callable[..., Any]
AnyRule = TypeVar("AnyRule", bound=Rule)
Folded = Value | Attribute
ConstantMaker = Callable[[Attribute, Type], Op | None]


class Decline(Exception):
    """Raised by a rule that does not apply, before it has changed anything, with the reason."""


def blame(error: BaseException, op: Op) -> None:
    """Note on what a rule has raised which op it was given, unless a rule within it has been blamed."""
    vars(error).setdefault("blamed_op", op)


def blamed_op(error: BaseException) -> Op | None:
    return vars(error).get("blamed_op")


# How many rewrites may each follow from the one before, besides ten for each op of the input.
MAX_CHAIN = 250_000
_EVIDENCE = 60  # rewrites: enough for all the rules of a cycle to come round


def endless(op: Op, culprits: Iterable[str]) -> CompileError:
    return op.plain_error(
        f"rewriting '{op.name}' never comes to an end: it is always matched by {' or '.join(culprits)}"
    )


def rule_text(rule: Rule) -> str:
    """A rule's name, and where it is written, since a lambda has nothing else."""
    rule = getattr(rule, "__wrapped__", rule)
    name, code = getattr(rule, "__name__", type(rule).__name__), getattr(rule, "__code__", None)
    return f"'{name}' ({os.path.basename(code.co_filename)}:{code.co_firstlineno})" if code else f"'{name}'"


class Suspects:
    """What still matches when a driver has gone on for too long. Once all have been seen, they are named."""

    def __init__(self) -> None:
        self.seen: list[str] = []

    def add(self, op: Op, culprit: str) -> None:
        self.seen.append(culprit)
        if len(self.seen) >= _EVIDENCE:
            raise endless(op, sorted(set(self.seen)))


if TYPE_CHECKING:

    class Tracer(Protocol):
        """What the drivers tell of their work while it is traced."""

        def watch_rule(self, rule: Rule) -> Rule:
            """What to call in place of a pattern or a conversion rule."""

        def watch_fold(self, rule: Rule) -> Rule: ...

        def before_fold(self, op: Op) -> None: ...

        def folded(self, op: Op, values: Sequence[Value]) -> None:
            """Before `values` replace the op. If there are none, it has been changed in place."""

        def dead(self, op: Op) -> None:
            """Before it is erased."""


tracers: list[Tracer] = []  # the last is in force


def _supersedes(new: Rule, old: Rule) -> bool:
    """Whether it is the same `def` run again, as in a notebook. The closures of one `def` share their code."""
    if not hasattr(new, "__code__") or not hasattr(old, "__code__") or new.__name__ in ("<lambda>", "_"):
        return False
    return (new.__module__, new.__qualname__) == (old.__module__, old.__qualname__) and new.__code__ is not old.__code__


class Rules:
    """Rules for op classes and their subclasses. Higher benefits go first, then earlier rules."""

    def __init__(self) -> None:
        self.entries: list[tuple[type[Op], int, Rule]] = []
        self._by_kind: dict[type[Op], tuple[Rule, ...]] = {}

    def add(self, kind: type[Op], rule: Rule, benefit: int = 1) -> None:
        self.entries.append((kind, benefit, rule))
        self._by_kind.clear()

    def on(self, *kinds: type[Op], benefit: int = 1) -> Callable[[AnyRule], AnyRule]:
        """A decorator that adds a rule for these classes of ops."""

        def register(rule: AnyRule) -> AnyRule:
            if is_from_plugin(rule):
                if wrong := [kind for kind in kinds if not (isinstance(kind, type) and issubclass(kind, Op))]:
                    raise TypeError(f"a rule is on classes of ops, such as arith.AddI, and not on {wrong[0]!r}")
                self.entries = [each for each in self.entries if not _supersedes(rule, each[2])]
            for kind in kinds:
                self.add(kind, rule, benefit)
            return rule

        return register

    def extend(self, other: Rules) -> None:
        self.entries += other.entries
        self._by_kind.clear()

    def __add__(self, other: Rules) -> Self:
        both = type(self)()
        both.entries = self.entries + other.entries
        return both

    def only_for(self, *kinds: type[Op], but: Container[Rule | None] = ()) -> Rules:
        """A new set of the rules that this one has for these classes."""
        chosen = Rules()
        chosen.entries = [(kind, 1, rule) for kind in kinds for rule in self.of(kind) if rule not in but]
        return chosen

    def before(self, kind: type[Op]) -> Sequence[Rules]:
        """Other sets, whose rules for `kind` count as earlier than these."""
        return ()

    def of(self, kind: type[Op]) -> tuple[Rule, ...]:
        found = self._by_kind.get(kind)
        if found is None:
            bases = set(kind.__mro__)
            entries = [entry for rules in (*self.before(kind), self) for entry in rules.entries if entry[0] in bases]
            entries.sort(key=lambda entry: -entry[1])
            found = self._by_kind[kind] = tuple([rule for _, _, rule in entries])
        return found


class Folds(Rules):
    """Most folds need a constant operand and most ops have none, so those are kept apart."""

    def __init__(self) -> None:
        super().__init__()
        self.need_constant: set[Rule] = set()

    def on_constant(self, *kinds: type[Op]) -> Callable[[AnyRule], AnyRule]:
        """Like `on`, for a fold that can apply only if an operand is a constant."""

        def register(rule: AnyRule) -> AnyRule:
            self.need_constant.add(rule)
            return self.on(*kinds)(rule)

        return register
