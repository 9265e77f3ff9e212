# cython: nonecheck=False
"""The loop that runs the grammar's tables, and the state that its actions share.

An action gets the parser and the values of its rule's named symbols; a token's value is its text.
`p.start_of(n)` says where each of the rule's symbols starts, punctuation included.

The check for None is off: frames come only from here, and the tables say how far the stack reaches. They are read
without a check of bounds, since each state comes from them and each column from them or the lexer.
"""

from __future__ import annotations

import marshal
import os
from collections.abc import Callable
from typing import Any, TypeVar

from gpuopt.ir.builtin.attributes import DistinctAttr
from gpuopt.ir.builtin.elements import Resource
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.interned import Attribute
from gpuopt.ir.locations import Source
from gpuopt.parser.affine_scope import AffineScope
from gpuopt.parser.lexer import Lexer
from gpuopt.parser.terminals import BARE_ID, DIMENSIONS, INTEGER_TYPE, LESS, MINUS

K = TypeVar("K")
V = TypeVar("V")
Action = Callable[..., object]

MAX_INPUT_BYTES = 2**30
MAX_NESTING = 500  # of regions; and of types, attributes, locations and affine expressions

# Importing Lark takes longer than a small run, so the tables are built with the package, by `table_builder.py`.
with open(os.path.join(os.path.dirname(__file__), "mlir.tables"), "rb") as _file:
    _SYMBOLS, _TABLE, _ACTIONS, _EXPECTED, _STARTS, _KEYWORDS = marshal.loads(_file.read())
_CELLS = _TABLE  # compiled, a pointer into it

# A state's row has a column for each symbol, with the next state or 0, and then these:
_REDUCTION = len(_SYMBOLS)  # what it does when it cannot shift
_ORIGIN = _REDUCTION + 1  # the column of that rule's nonterminal
_SIZE = _REDUCTION + 2  # the rule's length
_KEPT = _REDUCTION + 3  # a bit for each of its symbols that has a value
_KEEPS_TOKEN = _REDUCTION + 4  # whether the token that leads to the state is such a symbol
_TAKES_WORDS = _REDUCTION + 5  # whether it can shift a keyword or the name of a type
_CAN_SHIFT = _REDUCTION + 6
_WIDTH = _REDUCTION + 7
# The reductions. With no action, a rule's value is that of its one named symbol. The loop builds lists itself.
_NO_RULE, _SAME, _ABSENT, _NOTHING, _FIRST, _MORE, _CALL = range(7)
_MAX_BRACKETS = MAX_NESTING
_REGION_BODY = _SYMBOLS.index("region_body")


def _cell(state: int, column: int) -> int:
    at = 2 * (state * _WIDTH + column)
    cell: int = _CELLS[at] | _CELLS[at + 1] << 8
    return cell


def actions_by_state(find: Callable[[str], Action]) -> list[Action | None]:
    actions = {name: find(name) for name in set(_ACTIONS) if name}
    return [actions.get(name) for name in _ACTIONS]


class Frame:
    """A place on the stack. Frames are used again, so `above` stays when this is the top."""

    state: int
    start: int
    value: Any
    brackets: int  # how many are open, within the innermost region

    def __init__(self, below: Frame | None) -> None:
        self.below: Any = below
        self.above: Any = None

    def push(self, state: int, start: int, value: object) -> Frame:
        if self.above is None:
            self.above = Frame(self)
        frame: Frame = self.above
        frame.state, frame.start, frame.brackets = state, start, self.brackets
        frame.value = value
        return frame


class Machine(Lexer):
    def __init__(self, source: Source, allow_unregistered: bool, actions: list[Action | None]) -> None:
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
        """Where a symbol of the running action's rule starts; -1 is its last symbol. Ask before reading on."""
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
        return self._shift_target(_STARTS[start][0]) != 0

    def _shift_target(self, state: int) -> int:
        target = 0
        if self.code == BARE_ID and _cell(state, _TAKES_WORDS):
            if self.at_integer_type():
                target = _cell(state, INTEGER_TYPE)
            elif (column := _KEYWORDS.get(self.peek())) is not None:
                target = _cell(state, column)
        return target or _cell(state, self.code)

    def run(self, start: str) -> Any:
        """Read one `start` of the grammar, as far as it goes, and return its value."""
        first, goal = _STARTS[start]
        outer = self.top
        top = outer.push(first, self.pos, None)
        top.brackets = 0
        while True:
            state = top.state
            if not _cell(state, _CAN_SHIFT) and state != goal:
                top = self._reduce(top, state)
            elif target := self._shift_target(state):
                top = top.push(target, self.pos, self.peek() if _cell(target, _KEEPS_TOKEN) else None)
                if LESS <= self.code <= MINUS:  # an opening bracket, or a sign
                    top.brackets += 1
                self.shifted_after = self.last_end
                self.skip_to(self.end)
                if top.brackets > _MAX_BRACKETS:
                    raise self.too_deep("types or attributes")
            elif (target := _cell(state, DIMENSIONS)) and (end := self.dimensions_end()) > self.pos:
                top = top.push(target, self.pos, self.text[self.pos : end])
                self.skip_to(end)
            elif state == goal:
                self.top = outer
                return top.value
            elif _cell(state, _REDUCTION) != _NO_RULE:
                top = self._reduce(top, state)
            else:
                raise self._syntax_error(top)

    def _reduce(self, top: Frame, state: int) -> Frame:
        """The frame of the rule's first symbol becomes that of its nonterminal."""
        reduction, size, origin = _cell(state, _REDUCTION), _cell(state, _SIZE), _cell(state, _ORIGIN)
        first = top if size else top.push(state, self.pos, None)
        for _ in range(1, size):
            first = first.below
        if reduction == _CALL:
            self.top = top if size else first
            self.rule_first = first
            first.value = self._call(self.actions[state], first, _cell(state, _KEPT))
        elif reduction == _FIRST:
            first.value = [first.value]
        elif reduction == _MORE:
            first.value.append(top.value)
        elif reduction == _NOTHING:
            first.value = []
        elif reduction == _SAME and _cell(state, _KEPT) != 1:
            first.value = self._call(None, first, _cell(state, _KEPT))
        first.state = _cell(first.below.state, origin)
        first.brackets = 0 if origin == _REGION_BODY else first.below.brackets
        return first

    def _call(self, action: Any, frame: Frame, kept: int) -> object:
        """Call the action with the values of the frames that `kept` has bits for. Up to two need no list."""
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
        expected = marshal.loads(_EXPECTED)[top.state]
        if top.start == self.pos and top.value == []:  # an item of this empty list would also do
            lists = [name for column, name in enumerate(_SYMBOLS) if _cell(top.below.state, column) == top.state]
            expected = [("", 0, name[6:]) for name in lists if name.startswith("maybe_")] or expected
        from gpuopt.parser.messages import syntax_error

        return syntax_error(self, expected)


def pair(p: Machine, key: K, value: V) -> tuple[K, V]:
    return key, value
