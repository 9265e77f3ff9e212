"""Which functions call which, and the groups of those that call each other."""

from __future__ import annotations

from collections.abc import Iterator

from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.functions import Function
from gpuopt.ir import Op


class CallGraph:
    """Of the functions in `root` that have a body, as they are when it is made."""

    def __init__(self, root: Op) -> None:
        functions = [op for op in root.walk()[1:] if isinstance(op, Function) and not op.is_declaration]
        self.callees: dict[Function, dict[Function, None]] = {function: {} for function in functions}
        for function, callees in self.callees.items():
            for call in calls_in(function):
                if (callee := call.resolve()) in self.callees and callee is not None:
                    callees[callee] = None

    def components(self) -> Iterator[list[Function]]:
        """The groups of functions that can each reach the others, callees first, by Tarjan's algorithm."""
        number: dict[Function, int] = {}
        lowest: dict[Function, int] = {}  # of the functions on the stack
        stack: list[Function] = []
        path: list[tuple[Function | None, Iterator[Function]]] = [(None, iter(self.callees))]
        while path:
            function, callees = path[-1]
            callee = next(callees, None)
            if callee is not None and callee not in number:
                number[callee] = lowest[callee] = len(number)
                stack.append(callee)
                path.append((callee, iter(self.callees[callee])))
                continue
            if callee is None:
                callee = path.pop()[0]
                function = path[-1][0] if path else None
                if callee is not None and lowest[callee] == number[callee]:
                    component = [stack.pop()]
                    while component[-1] is not callee:
                        component.append(stack.pop())
                    for member in component:
                        del lowest[member]
                    yield component
            if function is not None and callee is not None and callee in lowest:
                lowest[function] = min(lowest[function], lowest[callee])


def calls_in(function: Function) -> list[CallLike]:
    """Not those in a function within it."""
    return [op for op in function.walk() if isinstance(op, CallLike) and op.enclosing(Function) is function]
