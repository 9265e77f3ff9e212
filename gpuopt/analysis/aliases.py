"""Which memrefs and pointers may point into the same buffer.

A value is traced back, through views, selects, branches, regions and calls, to its *origins*: allocations, globals,
the parameters of its function, and values of which nothing is known.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from gpuopt.analysis.calls import Callers
from gpuopt.analysis.flow import ValueFlow
from gpuopt.interfaces.calls import CallLike, returns_of
from gpuopt.interfaces.effects import all_effects
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.memory import ExposesAddress, GlobalAddress, SelectLike, ViewLike, view_source
from gpuopt.ir import (
    ALLOCATE,
    FREE,
    READ,
    TERMINATOR,
    WRITE,
    FloatType,
    IndexType,
    IntegerType,
    Op,
    OpOperand,
    Value,
    element_of,
)
from gpuopt.ir.builtin.types import MEMREFS

# Past these the answer is "may alias", so that no question takes long.
_MAX_STEPS = 500
_MAX_CALL_DEPTH = 30


class Origin(NamedTuple):
    """`source` is the allocated value, the call that allocates, the global's op, or the parameter.

    An `unknown` buffer is any that the function has not kept to itself, and `any` is any at all.
    """

    kind: Literal["allocated", "returned", "global", "parameter", "unknown", "any"]
    source: Value | Op | None = None


_UNKNOWN, _ANY = Origin("unknown"), Origin("any")


class _Question(NamedTuple):
    """Whether a parameter of a function may be given what overlaps `other`: a global, or another parameter."""

    function: Function
    parameter: Value
    other: Value | Op
    trusts_callers: bool


class Aliases:
    """Answers for values of one function. What it has found of a value stays true as ops are moved, copied or erased.

    A function that others can call may be given one buffer twice, or a global. With `trust_callers`, it is taken that
    callers outside the module never do so, as mlir-opt's affine passes take for granted. The calls and launches in the
    module are looked at either way, and a function whose address is taken may be given anything.
    """

    def __init__(self, trust_callers: bool = False) -> None:
        self.trust_callers = trust_callers
        self._origins: dict[Value, frozenset[Origin]] = {}
        self._escapes: dict[Value, bool] = {}
        self._given: dict[Function, list[list[frozenset[Origin]]] | None] = {}
        self._callers: Callers | None = None
        self._flow = ValueFlow()
        self._depth = 0

    def may_alias(self, first: Value | None, second: Value | None) -> bool:
        """None stands for any memory, as in an effect."""
        if first is None or second is None or first is second:
            return True
        return self._any_overlap(self.origins(first), self.origins(second))

    def may_touch(self, op: Op, buffer: Value, kinds: int = READ | WRITE | FREE) -> bool:
        """Whether the op, or one in it, may have an effect of these kinds on the buffer."""
        effects = all_effects(op)
        return effects is None or any([kind & kinds and self.may_alias(value, buffer) for kind, value in effects])

    def is_private(self, buffer: Value) -> bool:
        """Whether the function allocates it, and nothing reaches it but values that are traced back to it."""
        return not self._any_overlap(self.origins(buffer), frozenset([_UNKNOWN]))

    # Tracing back.

    def origins(self, value: Value) -> frozenset[Origin]:
        if value not in self._origins:
            views = [value]
            self._origins[value] = frozenset([_ANY])  # what a recursive call finds
            while (source := view_source(views[-1])) is not None and source not in self._origins:
                self._origins[source] = self._origins[value]
                views.append(source)
            found = self._trace(views[-1]) if source is None else self._origins[source]
            self._origins.update(dict.fromkeys(views, found))
        return self._origins[value]

    def _trace(self, start: Value) -> frozenset[Origin]:
        found: set[Origin] = set()
        pending, seen = [start], {start}
        while pending and len(seen) + len(found) < _MAX_STEPS:
            value = pending.pop()
            is_traced = value is not start and value in self._origins and _ANY not in self._origins[value]
            for each in self._origins[value] if is_traced else self._step_back(value):
                if isinstance(each, Origin):
                    found.add(each)
                elif each not in seen:
                    seen.add(each)
                    pending.append(each)
        return frozenset([_ANY] if pending else found)

    def _step_back(self, value: Value) -> list[Value | Origin]:
        op, block = value.op, value.block
        if (source := view_source(value)) is not None:
            return [source]
        if isinstance(op, SelectLike):
            return list(op.choices)
        if isinstance(op, GlobalAddress):
            symbol = op.resolve()
            return [_UNKNOWN if symbol is None else Origin("global", symbol)]
        if isinstance(op, CallLike):
            return self._returned(op, value)
        if op is not None and (ALLOCATE, value) in (effects := op.effects() or []):
            return [Origin("allocated", value), *[freed for kind, freed in effects if kind == FREE and freed]]
        if op is None and block is not None and block.is_entry and isinstance(block.parent_op, Function):
            return [Origin("parameter", value)]
        slots = self._flow.sources(value)
        return [_UNKNOWN] if slots is None else [user.operands[position] for user, position in slots]

    def _returned(self, call: CallLike, result: Value) -> list[Value | Origin]:
        function = call.resolve()
        returns = returns_of(function) if function else None
        if returns is None or self._depth >= _MAX_CALL_DEPTH:
            return [_UNKNOWN]
        self._depth += 1
        inner = {origin for end in returns for origin in self.origins(end.operands[result.index])}
        self._depth -= 1
        arguments = call.call_arguments
        found: list[Value | Origin] = []
        for origin in inner:
            if origin.kind == "parameter" and isinstance(origin.source, Value):
                found += arguments[origin.source.index : origin.source.index + 1] or [_UNKNOWN]
            else:
                found.append(Origin("returned", call) if origin.kind in ("allocated", "returned") else origin)
        return found

    # Comparing origins.

    def _any_overlap(self, first: frozenset[Origin], second: frozenset[Origin]) -> bool:
        return any(each is True or self._is_passed(each) for each in self._overlaps(first, second))

    def _overlaps(self, first: frozenset[Origin], second: frozenset[Origin]) -> Iterator[Literal[True] | _Question]:
        """For each two origins that may overlap, True, or the question on which it depends."""
        for one in first:
            for other in second:
                if overlap := self._overlap(one, other):
                    yield overlap

    def _overlap(self, first: Origin, second: Origin) -> bool | _Question:
        if first == second or _ANY in (first, second):
            return True
        if first.kind > second.kind:
            first, second = second, first
        if second is _UNKNOWN:
            return first.kind != "allocated" or (isinstance(first.source, Value) and self.escapes(first.source))
        if second.kind != "parameter" or first.kind == "allocated":
            return False
        parameter, other = second.source, first.source
        assert isinstance(parameter, Value) and parameter.block and other
        function = parameter.block.parent_op
        assert isinstance(function, Function)
        parameters = [parameter, other] if isinstance(other, Value) else [parameter]
        if parameters[-1].block is not parameter.block:
            return True
        if any([each.index >= len(function.function_type.inputs) for each in parameters]):
            return not self.trust_callers  # a buffer of a GPU function's own
        promises = ["llvm.noalias" in function.attrs_of_argument(each.index) for each in parameters]
        if isinstance(other, Value) and all(promises):
            return False
        return _Question(function, parameter, other, self.trust_callers)

    # Asking the callers.

    def _is_passed(self, question: _Question) -> bool:
        """A question leads to others, about the callers' own parameters. All are answered at once, and for good."""
        self._callers = callers = self._callers or Callers.around(question.function)
        askers: dict[_Question, list[_Question]] = defaultdict(list)
        pending, affirmed = [question], []
        while pending:
            asked = pending.pop()
            answers = callers.answers[asked.function]
            if asked not in answers:
                reasons = set(self._reasons(asked, callers))
                answers[asked] = True in reasons
                for reason in reasons:
                    if reason is not True:
                        askers[reason].append(asked)
                        pending.append(reason)
            if answers[asked]:
                affirmed.append(asked)
        for asked in affirmed:  # the list grows
            callers.answers[asked.function][asked] = True
            affirmed += askers.pop(asked, ())
        return callers.answers[question.function][question]

    def _reasons(self, question: _Question, callers: Callers) -> Iterator[Literal[True] | _Question]:
        """The `_overlaps` of what each caller gives."""
        function, parameter, other, _ = question
        if function not in self._given:
            self._given[function] = self._origins_given(function, callers)
        calls = self._given[function]
        if calls is None:
            yield True
            return
        for given in calls:
            theirs = given[other.index] if isinstance(other, Value) else frozenset([Origin("global", other)])
            yield from self._overlaps(given[parameter.index], theirs)

    def _origins_given(self, function: Function, callers: Callers) -> list[list[frozenset[Origin]]] | None:
        """Those of each argument of each call or launch. None if there may be others that count."""
        calls = callers.arguments_given(function)
        if calls is None or not (self.trust_callers or (calls and callers.knows_all_calls(function))):
            return None
        return [list(map(self.origins, arguments)) for arguments in calls]

    # Tracing forward.

    def escapes(self, buffer: Value) -> bool:
        """Whether the buffer's address is stored, returned, or given to an op that might keep it."""
        if buffer not in self._escapes:
            self._escapes[buffer] = self._reaches_keeper(buffer)
        return self._escapes[buffer]

    def _reaches_keeper(self, buffer: Value) -> bool:
        pending, seen = [buffer], {buffer}
        while pending:
            for use in pending.pop().uses:
                following = self._step_forward(use)
                if following is None:
                    return True
                pending += [value for value in following if value not in seen]
                seen.update(following)
        return False

    def _step_forward(self, use: OpOperand) -> list[Value] | None:
        """The values that a use makes point into the buffer. None if they cannot all be known."""
        op = use.op
        value = op.operands[use.index]
        if isinstance(op, ViewLike):
            return [result for result in op.results if op.view_source(result) is value]
        if isinstance(op, SelectLike):
            return list(op.results)
        if targets := self._flow.targets_of(op, use.index):
            return None if any([self._flow.sources(target) is None for target in targets]) else targets
        effects = op.effects()
        if effects is None or op.traits & TERMINATOR or isinstance(op, ExposesAddress):
            return None
        if any([target is value for _, target in effects]):
            is_also_stored = op.operands.count(value) > 1 and any([kind == WRITE for kind, _ in effects])
            reallocated = [target for kind, target in effects if kind == ALLOCATE and target]
            return None if is_also_stored else reallocated
        if op.regions or any([kind != READ for kind, _ in effects]):
            return None  # it may be what is stored
        return [] if all(map(_is_number, op.results)) else None


def _is_number(value: Value) -> bool:
    is_buffer = isinstance(value.type, MEMREFS)
    return not is_buffer and isinstance(element_of(value.type), (IntegerType, IndexType, FloatType))
