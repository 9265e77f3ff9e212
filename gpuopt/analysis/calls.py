"""Who calls each function."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence

from gpuopt.analysis.cache import NESTED_RUN
from gpuopt.interfaces.calls import CallLike, LaunchLike
from gpuopt.interfaces.functions import Function
from gpuopt.ir import SYMBOL_TABLE, Op, Value
from gpuopt.ir.symbols import lookup, references_in, visibility


def symbols_named_by(op: Op) -> list[Op]:
    """By the op's own properties and attributes, once for each reference."""
    found = []
    for attr in *op.property_attrs, op.discardable:
        for reference in references_in(attr) if attr is not None else ():
            origin = op.parent_op if op.traits & SYMBOL_TABLE else op
            if (symbol := origin and lookup(origin, reference)) is not None:
                found.append(symbol)
    return found


class Callers:
    """The ops in `root` that refer to each symbol. Erased ops drop out by themselves; give new ones to `scan`."""

    def __init__(self, root: Op) -> None:
        self.root = root
        self._users: dict[Op, dict[Op, None]] = defaultdict(dict)
        self._anchors_seen = 0
        # For each function, what has been found out about its arguments. A pass on one function keeps that true.
        self.answers: dict[Op, dict[Hashable, bool]] = defaultdict(dict)
        self.scan(root)

    @classmethod
    def around(cls, op: Op) -> Callers:
        """Those of the outermost op around `op`. A pass that runs on each function need not pay for that each time."""
        root, run = [op, *op.ancestors()][-1], NESTED_RUN.get()
        if run is None:
            return cls(root)
        callers = run.analyses.get(root)
        if not isinstance(callers, Callers):
            callers = run.analyses[root] = cls(root)
        for anchor in dict.fromkeys(run.anchors[callers._anchors_seen :]):
            callers.scan(anchor)
        callers._anchors_seen = max(0, len(run.anchors) - 1)  # the last pass is not over
        return callers

    def scan(self, top: Op) -> None:
        for op in top.walk():
            for symbol in symbols_named_by(op):
                self._users[symbol][op] = None
            if isinstance(op, LaunchLike) and (kernel := op.find_kernel()) is not None:
                self._users[kernel][op] = None  # a launch in a kernel names it from further out
            if op is not top:
                self.answers.pop(op, None)

    def users_of(self, symbol: Op) -> list[Op]:
        return [user for user in self._users.get(symbol, ()) if not user.is_erased]

    def calls_of(self, function: Function) -> list[CallLike]:
        return [user for user in self.users_of(function) if isinstance(user, CallLike) and user.resolve() is function]

    def arguments_given(self, function: Function) -> list[Sequence[Value]] | None:
        """By each call and each launch. None if the function is also named in another way, as when it is a value."""
        given = []
        for user in self.users_of(function):
            if not isinstance(user, (CallLike, LaunchLike)):
                return None
            if function is not (user.resolve() if isinstance(user, CallLike) else user.find_kernel()):
                return None
            if len(user.call_arguments) != len(function.function_type.inputs):  # one side has been lowered
                return None
            given.append(user.call_arguments)
        return given

    def knows_all_calls(self, function: Function) -> bool:
        """Whether nothing outside `root` can name the function, and all that names it inside is a call of it."""
        if function is self.root or visibility(function) == "public":
            return False
        if visibility(function) == "nested" and self.root.parent is not None:
            return False
        return len(self.calls_of(function)) == len(self.users_of(function))
