"""The text of an op without regions, printed once for all that have its attributes and types."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from gpuopt.ir.interned import MARK
from gpuopt.ir.operation import Op
from gpuopt.ir.traits import NAMED_BY_CONTEXT
from gpuopt.ir.values import Value


class Template:
    """`text % names` is what follows the results; `text` is None if each op must be printed by itself.

    `order` lists the operand for each `%s`, or is None if they simply come in order. `hints` is None
    if each op must be asked. `is_plain` says that there is one result, which is simply numbered.
    """

    __slots__ = ("hints", "is_plain", "order", "text")

    def __init__(self, op: Op, text: str | None, order: list[int] | None, hints: Sequence[str | None] | None) -> None:
        self.text = text if len(op.results) < 2 else None
        self.order = order
        self.hints = hints
        self.is_plain = len(op.results) == 1 and hints is not None and not any(hints)


class Templates:
    def __init__(self, generic: bool, spell: Callable[[Op, str], str]) -> None:
        self.generic = generic
        self.spell = spell
        self.known: dict[str, dict[tuple[object, ...], Template]] = defaultdict(dict)  # by default dialect

    def make(self, op: Op, dialect: str) -> Template:
        """Print a twin of `op` whose operands are named by marks, and cut the text at those."""
        if op.regions or op.successors:
            return Template(op, None, None, None)
        operands = [Value(value.type) for value in op.operands]
        for position, value in enumerate(operands):
            value.name = f"{MARK}%{position}{MARK}"
        twin = op.create(operands, op.result_types, op.attrs) if operands else op
        hints = () if self.generic else None if op.traits & NAMED_BY_CONTEXT else twin.name_hints()
        text = self.spell(twin, dialect)
        if "\n" in text:
            return Template(op, None, None, hints)
        pieces, order = text.replace("%", "%%").split(MARK), []
        for position in range(1, len(pieces), 2):
            if (mark := pieces[position])[0] == "%":
                order.append(int(mark[2:]))
                pieces[position] = "%s"
            else:
                pieces[position] = MARK + mark + MARK
        return Template(op, "".join(pieces), None if order == list(range(len(operands))) else order, hints)
