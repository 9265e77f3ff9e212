"""The loop that runs the grammar's tables, and the state that its actions share."""

from __future__ import annotations

import marshal
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from gpuopt.ir.builtin.types import f16, f32, f64, i1, i8, i32, i64, index
from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.lazy import Memo, import_module
from gpuopt.ir.locations import Source
from gpuopt.parser.lexer import Lexer
from gpuopt.parser.tables import CONTEXTUAL_TOKENS, STARTS, STATES

if TYPE_CHECKING:
    from gpuopt.ir.builtin.attributes import DictAttr, DistinctAttr
    from gpuopt.ir.builtin.elements import Resource
    from gpuopt.parser.affine import AffineScope

MAX_INPUT_BYTES = 2**30
MAX_NESTING = 500  # of regions; and of types, attributes, locations and affine expressions

Action = TypeVar("Action", bound=Callable[..., Any])


def _rare_action(name: str) -> Callable[..., Any]:
    import_module("gpuopt.parser.elements")  # most small files need none of these
    return {**ACTIONS}[name]


ACTIONS = Memo(_rare_action)

CONTAINERS = frozenset(["memref", "vector", "tensor", "complex", "tuple"])
# The first characters of each, which spare compiling and trying most.
_CONTEXTUAL_STARTS = {"DIMENSIONS": "0123456789?*[", "INTEGER_TYPE": "siu", "FLOAT_TYPE": "fbt", "NUMBER_ROW": "["}


def action(function: Action) -> Action:
    """Register the function that builds the value of the grammar's `-> name`.

    It gets the parser and the values of the rule's named symbols. `p.spans` has where each of the
    rule's symbols starts, punctuation included.
    """
    ACTIONS[function.__name__] = function
    return function


compiled = Memo[str, re.Pattern[str]](lambda pattern: re.compile(pattern, re.ASCII))  # for those not always needed


class Driver(Lexer):
    def __init__(self, source: Source, allow_unregistered: bool) -> None:
        super().__init__(source)
        self.allow_unregistered = allow_unregistered
        self.aliases: dict[str, Attribute] = {}  # by `#name` or `!name`
        self.known_types: dict[str, Type] = {each.text: each for each in (i1, i8, i32, i64, index, f16, f32, f64)}
        self.known_dictionaries: dict[str, DictAttr] = {}
        self.resources: dict[str, Resource] = {}
        self.distinct: dict[int, DistinctAttr] = {}
        self.affine_scope: AffineScope | None = None
        self.spans: list[int] = []
        self.nesting = 0

    def too_deep(self, what: str) -> CompileError:
        return self.plain_error(f"{what} are nested more than {MAX_NESTING} deep, which is gpuopt's limit")

    def run(self, start: str) -> Any:
        """Read one `start` of the grammar, as far as it goes, and return its value."""
        state, goal = STARTS[start]
        states = [state]
        starts: list[int] = []
        values: list[Any] = []
        value: Any
        while True:
            by_text, by_kind, contextual, shortcuts, gotos, reduction, _ = STATES[state]
            pos, kind = self.pos, self.kind
            if shortcuts and kind in shortcuts and (value := getattr(self, shortcuts[kind][1])()) is not None:
                state = gotos[shortcuts[kind][0]]
            elif contextual and self.token not in CONTAINERS and (found := self._contextual(contextual)):
                state, value = found
            elif target := (by_text and by_text.get(self.token)) or (by_kind and by_kind.get(kind)):
                state, value = target, self.token
                self.seek(self.end)
                if len(states) > MAX_NESTING:
                    self._check_brackets(values)
            elif state == goal:
                return values[0]
            elif reduction is None:
                raise self._syntax_error(states, starts[-1:] == [pos] and values[-1] == [])
            else:
                origin, size, name, kept = reduction
                if size == 1 and kept:  # the commonest kind, which leaves the stacks as high as they are
                    if name:
                        self.spans = [starts[-1]]
                        values[-1] = ACTIONS[name](self, values[-1])
                    state = states[-1] = STATES[states[-2]][4][origin]
                    continue
                if size:
                    top = slice(-size, None)
                    self.spans, parts = starts[top], values[top]
                    del states[top], values[top], starts[top]
                    pos = self.spans[0]
                    value = ACTIONS[name](self, *map(parts.__getitem__, kept)) if name else parts[kept[0]]
                else:
                    self.spans = []
                    value = ACTIONS[name](self)
                state = STATES[states[-1]][4][origin]
            states.append(state)
            values.append(value)
            starts.append(pos)

    def _syntax_error(self, states: list[int], follows_empty_list: bool) -> CompileError:
        from gpuopt.parser.messages import syntax_error

        expected = marshal.loads(STATES[states[-1]][6])
        if follows_empty_list:  # an item of it would also do
            lists = [name for name, to in STATES[states[-2]][4].items() if to == states[-1]]
            expected = [("", 0, name[6:]) for name in lists if name.startswith("maybe_")] or expected
        return syntax_error(self, expected)

    def _check_brackets(self, stack: list[Any]) -> None:
        if sum([value.__class__ is str and value in "<([{-" for value in stack]) > MAX_NESTING:
            raise self.too_deep("types or attributes")

    def contextual_match(self, name: str) -> re.Match[str] | None:
        can_start = self.token[:1] in _CONTEXTUAL_STARTS[name]
        return compiled[CONTEXTUAL_TOKENS[name]].match(self.text, self.pos) if can_start else None

    def _contextual(self, choices: list[tuple[str, int]]) -> tuple[int, str] | None:
        for name, target in choices:
            if match := self.contextual_match(name):
                self.seek(match.end())
                return target, match[0]
        return None


@action
def nothing(p: Driver) -> list[Any]:
    return []


@action
def absent(p: Driver) -> None:
    return None


@action
def first(p: Driver, item: Any) -> list[Any]:
    return [item]


@action
def more(p: Driver, items: list[Any], item: Any) -> list[Any]:
    items.append(item)
    return items


@action
def pair(p: Driver, key: Any, value: Any) -> tuple[Any, Any]:
    return key, value
