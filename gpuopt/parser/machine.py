# cython: nonecheck=False
"""The loop that runs the grammar's tables, and the state that its actions share.

An action gets the parser and the values of its rule's named symbols; a token's value is its text.
`p.start_of(n)` says where each of the rule's symbols starts, punctuation included.

The check for None is off: frames and states come only from here, and the tables say how far the stack reaches.
"""

from __future__ import annotations

import marshal
from collections.abc import Callable
from typing import Any

from gpuopt.ir.builtin.attributes import DistinctAttr
from gpuopt.ir.builtin.elements import Resource
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.interned import Attribute
from gpuopt.ir.locations import Source
from gpuopt.parser.affine_scope import AffineScope
from gpuopt.parser.lexer import Lexer
from gpuopt.parser.tables import KEYWORDS, MOVES, STARTS, STATE_ROWS, SYMBOLS
from gpuopt.parser.terminals import BARE_ID, DIMENSIONS, INTEGER_TYPE, LESS, MINUS

MAX_INPUT_BYTES = 2**30
MAX_NESTING = 500  # of regions; and of types, attributes, locations and affine expressions

# The loop builds lists itself. With no action, a rule's value is that of its one named symbol.
_CALL, _SAME, _ABSENT, _NOTHING, _FIRST, _MORE = 0, 1, 2, 3, 4, 5
_BUILTIN_ACTIONS = {"": _SAME, "absent": _ABSENT, "nothing": _NOTHING, "first": _FIRST, "more": _MORE}
_MAX_BRACKETS = MAX_NESTING
_WIDTH = len(SYMBOLS)
_REGION_BODY = SYMBOLS.index("region_body")


class State:
    """One of the tables' states, with the rule that it reduces by if it cannot shift."""

    def __init__(self, number: int, row: tuple[Any, ...]) -> None:
        self.number = number
        # The column of the rule's nonterminal, or -1; its length; its action; a bit for each symbol with a value.
        self.origin, self.size, self.action, self.kept = row[:4]
        self.keeps_token, self.takes_words, self.can_shift, self.expected = row[4:]
        self.builtin = _BUILTIN_ACTIONS.get(self.action, _CALL)

    def link(self, states: list[Any]) -> None:
        start = self.number * _WIDTH
        self.moves = [states[ord(MOVES[start + column])] for column in range(_WIDTH if self.can_shift else 0)]
        self.takes_dimensions = self.can_shift and self.moves[DIMENSIONS] is not None

    def move(self, column: int) -> Any:
        """The next state, or None."""
        return self.moves[column]


def _states() -> list[Any]:
    states: list[Any] = [None, *[State(number, row) for number, row in enumerate(STATE_ROWS, 1)]]
    for state in states[1:]:
        state.link(states)
    return states


_STATES = _states()


def actions_by_state(find: Callable[[str], Callable[..., Any]]) -> list[Any]:
    return [find(state.action) if state and state.builtin == _CALL else None for state in _STATES]


class Frame:
    """A place on the stack. Frames are used again, so `above` stays when this is the top."""

    state: State
    start: int
    value: Any
    brackets: int  # how many are open, within the innermost region

    def __init__(self, below: Frame | None) -> None:
        self.below: Any = below
        self.above: Any = None

    def push(self, state: State, start: int, value: Any) -> Frame:
        if self.above is None:
            self.above = Frame(self)
        frame: Frame = self.above
        frame.state, frame.start, frame.value, frame.brackets = state, start, value, self.brackets
        return frame


class Machine(Lexer):
    def __init__(self, source: Source, allow_unregistered: bool, actions: list[Any]) -> None:
        Lexer.__init__(self, source)
        self.allow_unregistered = allow_unregistered
        self.actions = actions
        self.top = self.rule_first = Frame(None)  # the ends of the rule whose action is running
        self.top.brackets = self.shifted_after = 0
        self.aliases: dict[str, Attribute] = {}  # by `#name` or `!name`
        self.aliases_used: list[str] | None = None  # in the definition of another
        self.resources: dict[str, Resource] = {}
        self.external_resources: dict[str, dict[str, str]] = {}  # they belong to tools, and pass through
        self.distinct: dict[int, DistinctAttr] = {}
        self.affine_scope: AffineScope | None = None

    def too_deep(self, what: str) -> CompileError:
        return self.plain_error(f"{what} are nested more than {MAX_NESTING} deep, which is gpuopt's limit")

    def alias(self, name: str) -> Attribute | None:
        found = self.aliases.get(name)
        if found is not None and self.aliases_used is not None:
            self.aliases_used.append(name)
        return found

    def start_of(self, position: int) -> int:
        """Of a symbol of the rule whose action is running, or with -1 of the last. Ask before reading on."""
        frame = self.top if position < 0 else self.rule_first
        for _ in range(position):
            if frame is not self.top:
                frame = frame.above
        return frame.start

    def back_up(self) -> None:
        """Go back to before the token that was shifted last, to report an error there."""
        self.skip_to(self.shifted_after)

    def can_start(self, start: str) -> bool:
        """Whether the next token can begin a `start` of the grammar."""
        return self._shift_target(_STATES[STARTS[start][0]]) is not None

    def _shift_target(self, state: State) -> State | None:
        target: State | None = None
        if self.code == BARE_ID and state.takes_words:
            if self.at_integer_type():
                target = state.move(INTEGER_TYPE)
            elif (column := KEYWORDS.get(self.peek())) is not None:
                target = state.move(column)
        return state.move(self.code) if target is None else target

    def run(self, start: str) -> Any:
        """Read one `start` of the grammar, as far as it goes, and return its value."""
        first, goal = STARTS[start]
        outer = self.top
        top = outer.push(_STATES[first], self.pos, None)
        top.brackets = 0
        while True:
            state = top.state
            target = self._shift_target(state) if state.can_shift else None
            if target is not None:
                top = top.push(target, self.pos, self.peek() if target.keeps_token else None)
                if LESS <= self.code <= MINUS:  # an opening bracket, or a sign
                    top.brackets += 1
                self.shifted_after = self.last_end
                self.skip_to(self.end)
                if top.brackets > _MAX_BRACKETS:
                    raise self.too_deep("types or attributes")
            elif state.takes_dimensions and (end := self.dimensions_end()) > self.pos:
                top = top.push(state.move(DIMENSIONS), self.pos, self.text[self.pos : end])
                self.skip_to(end)
            elif state.number == goal:
                self.top = outer
                return top.value
            elif state.origin >= 0:
                top = self._reduce(top, state)
            else:
                raise self._syntax_error(top)

    def _reduce(self, top: Frame, state: State) -> Frame:
        """The frame of the rule's first symbol becomes that of its nonterminal."""
        first = top if state.size else top.push(state, self.pos, None)
        for _ in range(1, state.size):
            first = first.below
        if state.builtin == _CALL:
            self.top, self.rule_first = top if state.size else first, first
            first.value = self._call(self.actions[state.number], first, state.kept)
        elif state.builtin == _FIRST:
            first.value = [first.value]
        elif state.builtin == _MORE:
            first.value.append(top.value)
        elif state.builtin == _NOTHING:
            first.value = []
        elif state.builtin == _SAME and state.kept != 1:
            first.value = self._call(None, first, state.kept)
        first.state = first.below.state.move(state.origin)
        first.brackets = 0 if state.origin == _REGION_BODY else first.below.brackets
        return first

    def _call(self, action: Any, frame: Frame, kept: int) -> Any:
        """With the values of the frames that `kept` has bits for."""
        if not kept:
            return action(self)
        while not kept & 1:
            frame, kept = frame.above, kept >> 1
        value = frame.value
        if kept == 1:
            return value if action is None else action(self, value)
        frame, kept = frame.above, kept >> 1
        while not kept & 1:
            frame, kept = frame.above, kept >> 1
        if kept == 1:
            return action(self, value, frame.value)
        values = [self, value]
        while kept:
            if kept & 1:
                values.append(frame.value)
            frame, kept = frame.above, kept >> 1
        return action(*values)

    def _syntax_error(self, top: Frame) -> CompileError:
        expected = marshal.loads(top.state.expected)
        if top.start == self.pos and top.value == []:  # an item of this empty list would also do
            lists = [name for column, name in enumerate(SYMBOLS) if top.below.state.move(column) is top.state]
            expected = [("", 0, name[6:]) for name in lists if name.startswith("maybe_")] or expected
        from gpuopt.parser.messages import syntax_error

        return syntax_error(self, expected)


def pair(p: Machine, key: Any, value: Any) -> tuple[Any, Any]:
    return key, value
