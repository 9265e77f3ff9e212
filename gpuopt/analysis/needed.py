"""Which values can make a difference to what the program does."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from gpuopt.analysis.calls import Callers
from gpuopt.analysis.constants import ConstantPropagation
from gpuopt.analysis.effects import EffectKinds
from gpuopt.analysis.flow import ValueFlow
from gpuopt.interfaces.calls import CallLike, parameters_of, returns_of
from gpuopt.interfaces.effects import is_dead_if_unused
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.loops import LoopLike
from gpuopt.ir import AFFINE_SCOPE, PURE, RETURN_LIKE, TERMINATOR, Op, Value
from gpuopt.ir.symbols import visibility


def is_structured(op: Op | None) -> bool:
    """Whether it is a loop, a conditional or the like; and not a scope of its own, as a kernel's launch is."""
    return isinstance(op, RegionBranch) and not op.traits & AFFINE_SCOPE


class NeededValues:
    """A value is needed if code that can run gives it to an op with effects, or computes a needed value from it.

    It is followed backwards through branches, regions and calls.
    """

    def __init__(self, root: Op, constants: ConstantPropagation | None = None) -> None:
        self.flow = ValueFlow()
        self.effects = EffectKinds()
        self.closed = _closed_functions(root)
        self._feeders: dict[object, list[object]] = defaultdict(list)  # what is needed if the key is
        self._with_effects: set[Op] = set()  # for `is_dead_if_unused`
        reached = (constants or ConstantPropagation(root)).reached
        for op in root.walk_post()[:-1]:
            if op.parent in reached:
                self._connect(op)
        self._needed: set[object] = {None}
        pending: list[object] = [None]
        while pending:
            for each in self._feeders.get(pending.pop(), ()):
                if each not in self._needed:
                    self._needed.add(each)
                    pending.append(each)

    def __contains__(self, value: Value) -> bool:
        return value in self._needed

    def _feed(self, feeder: object, targets: Iterable[object]) -> None:
        """A target is a value; an op, for all that it gives; a function's result; or None, which is always needed."""
        for target in targets:
            self._feeders[target].append(feeder)

    def _connect(self, op: Op) -> None:
        holder = op.parent_op
        if isinstance(op, CallLike):
            self._connect_call(op)
        elif op.successors:
            self._connect_passed(op, None)
        elif is_structured(op):
            self._feed(op, [None] if self.effects.of(op) else op.results)
            self._connect_passed(op, op)
            for variable in op.induction_vars if isinstance(op, LoopLike) else ():
                self._feed(variable, [op])
        elif op.traits & TERMINATOR and is_structured(holder):
            self._connect_passed(op, holder)
        elif op.traits & RETURN_LIKE and holder in self.closed:
            for position, value in enumerate(op.operands):
                self._feed(value, [(holder, position)])
        elif op.operands:
            is_plain = op.traits & (PURE | TERMINATOR) == PURE or is_dead_if_unused(op, self._with_effects)
            for target in op.results if is_plain else [None]:
                self._feeders[target] += op.operands

    def _connect_passed(self, op: Op, steered: Op | None) -> None:
        """An operand that is not passed on steers where control goes."""
        for position, value in enumerate(op.operands):
            self._feed(value, self.flow.targets_of(op, position) or [steered])

    def _connect_call(self, call: CallLike) -> None:
        function, span = call.resolve(), call.argument_span()
        parameters: Sequence[Value] = ()
        if function is not None and function in self.closed:
            parameters = parameters_of(function)
            for position, value in enumerate(call.results):
                self._feed((function, position), [value])
        for position, value in enumerate(call.operands):
            self._feed(value, [parameters[position - span.start] if parameters and position in span else None])


def _closed_functions(root: Op) -> dict[Op | None, list[CallLike]]:
    """The functions whose signatures can be changed, as all that uses them is known, with their calls."""
    hidden = [op for op in root.find(Function) if visibility(op) != "public" and returns_of(op) is not None]
    callers = Callers(root) if hidden else None
    return {
        function: callers.calls_of(function)
        for function in hidden
        if callers and callers.knows_all_calls(function) and not getattr(function.function_type, "is_variadic", False)
    }
