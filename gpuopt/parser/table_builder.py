"""Has Lark build the LALR tables of `mlir.lark`, and puts them in the form that `machine.py` runs.

This module imports nothing of gpuopt, so that building the wheel can run it by itself.
"""

from __future__ import annotations

import marshal
import re
from collections.abc import Sequence
from typing import Any

from lark import Lark

STARTS = [
    *("file", "region", "type", "function_type", "attribute", "literal", "dictionary", "affine_sum"),
    *("result_names", "block_label", "trailing_location", "bare_affine_map"),
]
# Their actions read all that follows the first token.
_HANDED_OVER = "dialect_type", "dialect_attribute"
# No rule; a rule with no action; and the actions that the loop has itself. Any other is called.
_REDUCTIONS = None, "", "absent", "nothing", "first", "more"


def stock_parser(grammar: str, **options: Any) -> Any:
    return Lark(grammar, parser="lalr", start=STARTS, maybe_placeholders=False, **options)


def build_tables(grammar: str, kinds: Sequence[str]) -> bytes:
    """Marshalled: the symbols; the table; each state's action; what each expects; the starts; the keywords' columns.

    The table has a row of 16-bit cells for each state, from 1 on: for each symbol the next state or 0, and then
    `_State.facts`. `kinds` are the lexer's kinds of token, which come first among the symbols.
    """
    lark = stock_parser(grammar, debug=True)  # in debug mode, a state is its set of items
    table = lark.parser.parser._parse_table
    patterns = {terminal.name: terminal.pattern for terminal in lark.terminals}
    literals = {name: pattern.value for name, pattern in patterns.items() if pattern.type == "str"}
    ordered = sorted(table.states, key=lambda items: sorted(map(repr, items)))
    numbers = {items: number for number, items in enumerate(ordered, 1)}
    states = [_State(items, table.states[items], numbers, literals) for items in ordered]
    for state in states:
        state.skip_renamings(states)

    symbols = [*kinds, *sorted({symbol for state in states for symbol in state.moves}.difference(kinds))]
    # A keyword may have the name of a rule, so it stands in quotes.
    keywords = {symbol[1:-1]: column for column, symbol in enumerate(symbols) if symbol[0] == "'"}
    keywords |= dict.fromkeys(
        re.findall(r"\w+", patterns["FLOAT_TYPE"].value.partition("(?!")[0]), symbols.index("FLOAT_TYPE")
    )
    rows = [[state.moves.get(symbol, 0) for symbol in symbols] + state.facts(symbols) for state in states]
    cells = b"".join([cell.to_bytes(2, "little") for row in [[0] * len(rows[0]), *rows] for cell in row])
    actions = ["", *["" if state.action in _REDUCTIONS else state.action for state in states]]
    expected = marshal.dumps([[], *[sorted(state.expected) for state in states]])  # only an error reads this
    starts = {name: (numbers[table.start_states[name]], numbers[table.end_states[name]]) for name in STARTS}
    return marshal.dumps((symbols, cells, actions, expected, starts, keywords))


class _State:
    def __init__(self, items: Any, row: Any, numbers: dict[Any, int], literals: dict[str, str]) -> None:
        def symbol(name: str) -> str:
            text = literals.get(name, str(name))
            return f"'{text}'" if name in literals and text[0].isalpha() else text

        self.moves = {symbol(name): numbers[to] for name, (action, to) in row.items() if action.name == "Shift"}
        rules = {item.rule for item in items if item.is_satisfied and not item.rule.origin.name.startswith("$root")}
        assert len(rules) < 2, rules
        self.rule = next(iter(rules), None)
        if self.rule and self.rule.origin.name in _HANDED_OVER:
            self.moves = {}
        kernel = [item for item in items if item.index and not item.is_satisfied]
        kernel = kernel or [item for item in items if item.rule.origin.name.startswith("$root") and not item.index]
        shown = {name: f"'{text}'" for name, text in literals.items()}
        self.expected = {(str(i.rule.origin.name), i.index, shown.get(i.next.name, str(i.next.name))) for i in kernel}
        # Whether the token that leads here is a value for the rule's action.
        self.keeps_token = any([_is_kept(item.rule, item.index - 1) for item in items if item.index])

    def skip_renamings(self, states: list[_State]) -> None:
        """Go straight past each state that would only rename a nonterminal, as `type: plain_type` does."""
        for symbol in self.moves:
            while (rule := (target := states[self.moves[symbol] - 1]).rule) and not target.moves:
                if rule.alias or len(rule.expansion) != 1 or rule.expansion[0].is_term:
                    break
                self.moves[symbol] = self.moves[rule.origin.name]

    @property
    def action(self) -> str | None:
        return self.rule and str(self.rule.alias or "")

    def facts(self, symbols: list[str]) -> list[int]:
        """In the order in which `machine.py` names them."""
        origin = size = kept = 0
        if rule := self.rule:
            origin, size = symbols.index(rule.origin.name), len(rule.expansion)
            kept = sum([1 << position for position in range(size) if _is_kept(rule, position)])
        reduction = _REDUCTIONS.index(self.action) if self.action in _REDUCTIONS else len(_REDUCTIONS)
        takes_words = any([symbol[0] == "'" or symbol.endswith("_TYPE") for symbol in self.moves])
        return [reduction, origin, size, kept, self.keeps_token, takes_words, bool(self.moves)]


def _is_kept(rule: Any, position: int) -> bool:
    keeps_all = rule.options and rule.options.keep_all_tokens
    return bool(keeps_all or not getattr(rule.expansion[position], "filter_out", False))
