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
        number: dict[Function, int] = {}  # in the order of their first visits
        lowest: dict[Function, int] = {}  # for each function on the stack, the least number that it is known to reach
        stack: list[Function] = []
        path: list[tuple[Function, Iterator[Function]]] = []  # with the callees that each has yet to visit

        def enter(function: Function) -> None:
            number[function] = lowest[function] = len(number)
            stack.append(function)
            path.append((function, iter(self.callees[function])))

        def take_component(first: Function) -> list[Function]:
            component = [stack.pop()]
            while component[-1] is not first:
                component.append(stack.pop())
            for member in component:
                del lowest[member]
            return component

        for start in self.callees:
            if start not in number:
                enter(start)
            while path:
                function, callees = path[-1]
                callee = next(callees, None)
                if callee is None:
                    path.pop()
                    if lowest[function] == number[function]:
                        yield take_component(function)
                    else:
                        caller = path[-1][0]
                        lowest[caller] = min(lowest[caller], lowest[function])
                elif callee not in number:
                    enter(callee)
                elif callee in lowest:
                    lowest[function] = min(lowest[function], lowest[callee])


def calls_in(function: Function) -> list[CallLike]:
    """Not those in a function within it."""
    return [op for op in function.walk() if isinstance(op, CallLike) and op.enclosing(Function) is function]
