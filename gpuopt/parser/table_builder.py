"""Has Lark build the LALR tables of `mlir.lark`, and puts them in the form that `driver.py` runs.

This module imports nothing of gpuopt, so that building the wheel can run it by itself.
"""

from __future__ import annotations

import marshal
from typing import Any

STARTS = [
    *("file", "type", "function_type", "attribute", "literal", "dictionary", "affine_sum", "generic_op"),
    *("result_names", "block_label", "trailing_location", "file_metadata", "bare_affine_map"),
]
# In the order in which the lexer tries them.
TOKENS = ["BARE_ID", "PERCENT_ID", "FLOAT", "INTEGER", "STRING", "BANG_ID", "HASH_ID", "AT_ID", "CARET_ID"]
CONTEXTUAL_TOKENS = ["DIMENSIONS", "INTEGER_TYPE", "FLOAT_TYPE", "NUMBER_ROW"]
# Nonterminals that a method of the reader gets to read first, at this kind of token. It may decline with None.
SHORTCUTS = [
    ("region", "{", "region"),
    ("dialect_type", "BANG_ID", "dialect_type"),
    ("dialect_attribute", "HASH_ID", "dialect_attribute"),
    # The rest are only for speed.
    ("list{use}", "PERCENT_ID", "operands"),
    ("plain_type", "BARE_ID", "known_type"),
    ("dictionary", "{", "known_dictionary"),
    ("function_type", "(", "known_signature"),
]


def stock_parser(grammar: str, **options: Any) -> Any:
    from lark import Lark

    return Lark(grammar, parser="lalr", start=STARTS, maybe_placeholders=False, **options)


def build_tables(grammar: str) -> bytes:
    """The tables, marshalled, together with their source: the grammar and this file."""
    lark = stock_parser(grammar, debug=True)  # in debug mode, a state is its set of items
    table = lark.parser.parser._parse_table
    patterns = {terminal.name: terminal.pattern for terminal in lark.terminals}
    literals = {name: pattern.value for name, pattern in patterns.items() if pattern.type == "str"}
    ordered = sorted(table.states, key=lambda items: sorted(map(repr, items)))
    numbers = {items: number for number, items in enumerate(ordered, 1)}
    states: list[Any] = [None, *[_state(items, table.states[items], numbers, literals) for items in ordered]]
    for state in states[1:]:
        _skip_renamings(state, states)
    shared: dict[str, Any] = {}  # marshal stores an object only once, so equal parts are made one
    states[1:] = [tuple([shared.setdefault(repr(part), part) for part in state]) for state in states[1:]]
    starts = {name: (numbers[table.start_states[name]], numbers[table.end_states[name]]) for name in STARTS}
    tokens = {name: patterns[name].to_regexp() for name in TOKENS}
    contextual = {name: patterns[name].to_regexp() for name in CONTEXTUAL_TOKENS}
    with open(__file__, encoding="utf-8") as file:
        source = grammar + file.read()
    return marshal.dumps((source, states, starts, tokens, contextual))


def _state(items: Any, row: Any, numbers: dict[Any, int], literals: dict[str, str]) -> tuple[Any, ...]:
    """Shifts by text, by kind and by contextual token; shortcuts; gotos; the reduction; what is expected.

    The last is needed only for an error, and stays marshalled till then.
    """
    moves = {str(name): numbers[to] for name, (action, to) in row.items() if action.name == "Shift"}
    by_text = {literals[name]: to for name, to in moves.items() if name in literals}
    by_kind = {name: to for name, to in moves.items() if name in TOKENS}
    contextual = [(name, moves[name]) for name in CONTEXTUAL_TOKENS if name in moves]
    gotos = {name: to for name, to in moves.items() if not name.isupper()}
    shortcuts = {kind: (name, method) for name, kind, method in SHORTCUTS if name in gotos}

    # No state has two reductions, so the loop needs no lookahead: it reduces when it cannot shift.
    rules = {to for action, to in row.values() if action.name == "Reduce"}
    assert len(rules) < 2, rules
    reduction = None
    for rule in rules:
        kept = [i for i, symbol in enumerate(rule.expansion) if not getattr(symbol, "filter_out", False)]
        reduction = str(rule.origin.name), len(rule.expansion), rule.alias and str(rule.alias), tuple(kept)

    def shown(symbol: Any) -> str:
        return f"'{literals[symbol.name]}'" if symbol.name in literals else str(symbol.name)

    kernel = [item for item in items if item.index and not item.is_satisfied] or [
        item for item in items if item.rule.origin.name.startswith("$root") and not item.is_satisfied
    ]
    expected = {(str(item.rule.origin.name), item.index, shown(item.next)) for item in kernel}
    return by_text, by_kind, contextual, shortcuts, gotos, reduction, marshal.dumps(sorted(expected))


def _skip_renamings(state: tuple[Any, ...], states: list[Any]) -> None:
    """Go straight past each state that would only rename a nonterminal, as `type: plain_type` does."""
    gotos = state[4]
    for name in gotos:
        while True:
            by_text, by_kind, contextual, _, _, reduction, _ = states[gotos[name]]
            if by_text or by_kind or contextual or not reduction or reduction[1:] != (1, None, (0,)):
                break
            gotos[name] = gotos[reduction[0]]
