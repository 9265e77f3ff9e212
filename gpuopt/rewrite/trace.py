"""Says which rule changed what, as the drivers work. It is given lines of text, each with its mark:

f.mlir:3:8: rule 'use_reciprocal' (fast_divide.py:11)
- %0 = arith.divf %arg0, %cst : f32           gone, or as it was
+ %new0 = arith.constant 5.0e-01 : f32        new, or as it is now
~ scf.yield %new0 : f32                       another op that was changed or moved
= %0 is now %new0
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from gpuopt.ir import Decline, Diagnostic, Listener, Op, Rewriter, Value
from gpuopt.ir.folding import forget_plans
from gpuopt.ir.rewriter import values_of
from gpuopt.ir.rules import Rule, rule_text, tracers
from gpuopt.printer.lines import Lines


class _Changes(Listener):
    """Those of one rule. It passes each on to the listener that it stands in for."""

    def __init__(self, lines: Lines, other: Listener | None) -> None:
        self.lines, self.other = lines, other or Listener()
        self.new: dict[Op, None] = {}
        self.touched: dict[Op, None] = {}
        self.gone: dict[Op, tuple[str, Op | None]] = {}  # its text, and the op that held it
        self.heirs: list[tuple[Value, Value]] = []

    def inserted(self, op: Op) -> None:
        self.new[op] = None
        self.other.inserted(op)

    def changed(self, op: Op) -> None:
        self.touched[op] = None
        self.other.changed(op)

    def replaced(self, op: Op, values: Sequence[Value]) -> None:
        self.heirs += zip(op.results, values, strict=True)
        self.other.replaced(op, values)

    def erased(self, op: Op) -> None:
        if op not in self.new:
            self.gone[op] = self.lines.text(op), op.parent_op
        self.other.erased(op)

    def described(self, op: Op, before: str, outcome: Any) -> list[str]:
        """The driver has yet to put `outcome` in the place of `op`."""
        is_replaced = outcome is not None and outcome is not True
        new = [each for each in self.new if not each.is_erased]
        if isinstance(outcome, Op) and outcome.parent is None:
            new.append(outcome)
        found = ["- " + before]
        found += ["- " + text for each, (text, owner) in self.gone.items() if each is not op and owner not in self.gone]
        found += ["+ " + self.lines.text(each) for each in new]
        if not is_replaced and not op.is_erased:
            found.append("+ " + self.lines.text(op))
        others = [each for each in self.touched if each is not op and each not in self.new and not each.is_erased]
        found += ["~ " + self.lines.text(each) for each in others]
        heirs = [*self.heirs, *(zip(op.results, values_of(outcome), strict=False) if is_replaced else ())]
        return found + _succession(self.lines, heirs)


def _succession(lines: Lines, heirs: Sequence[tuple[Value, Value]]) -> list[str]:
    return [f"= {lines.name(old)} is now {lines.name(new)}" for old, new in heirs]


class RuleTrace:
    """Within `with`, `say` gets a heading and some lines for each change, and for each reason to decline."""

    def __init__(self, say: Callable[[str, Sequence[str]], None]) -> None:
        self._say = say
        self._lines = Lines()
        self._before_fold = ""
        self._fold: Rule | None = None

    def __enter__(self) -> None:
        tracers.append(self)
        forget_plans()

    def __exit__(self, *error: object) -> None:
        tracers.remove(self)
        forget_plans()

    def _tell(self, op: Op, what: str, lines: Sequence[str]) -> None:
        self._say(f"{Diagnostic('remark', op.loc, what).place}: {what}", lines)

    def _text_before(self, op: Op) -> str:
        self._lines.name_around(op)
        return self._lines.text(op)

    def watch_rule(self, rule: Rule) -> Rule:
        @wraps(rule)
        def watched(op: Op, *others: Any) -> Any:
            rw: Rewriter = others[-1]
            before, listener = self._text_before(op), rw.listener
            changes = rw.listener = _Changes(self._lines, listener)
            try:
                outcome = rule(op, *others)
            except Decline as reason:
                if str(reason):
                    self._tell(op, f"rule {rule_text(rule)} declines '{op.name}': {reason}", ())
                raise
            finally:
                rw.listener = listener
            is_pattern = len(others) == 1  # which returns nothing if it does not apply, unlike a conversion rule
            if not (is_pattern and (outcome is None or outcome is False)):
                self._tell(op, f"rule {rule_text(rule)}", changes.described(op, before, outcome))
            return outcome

        return watched

    def watch_fold(self, rule: Rule) -> Rule:
        @wraps(rule)
        def watched(op: Op) -> Any:
            found = rule(op)
            if found is not None:
                self._fold = rule
            return found

        return watched

    def before_fold(self, op: Op) -> None:
        self._before_fold, self._fold = self._text_before(op), None

    def folded(self, op: Op, values: Sequence[Value]) -> None:
        lines = self._lines
        new = [value.op for value in values if value.op and not lines.is_named(value)] if values else [op]
        found = ["- " + self._before_fold, *["+ " + lines.text(each) for each in new]]
        found += _succession(lines, list(zip(op.results, values, strict=False)))
        self._tell(op, f"fold {rule_text(self._fold)}" if self._fold else "fold by the op's traits", found)

    def dead(self, op: Op) -> None:
        self._tell(op, "unused", ["- " + self._text_before(op)])
