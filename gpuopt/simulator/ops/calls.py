"""Calls, of func and of the llvm dialect. A function as a value is its address."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gpuopt.dialects import func
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.functions import Function
from gpuopt.ir import Op, Type, Value
from gpuopt.ir.symbols import lookup, nearest_table
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.flow import Edge, Flow
from gpuopt.simulator.library import library_step
from gpuopt.simulator.meanings import Step, meanings
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Key


@meanings.made("func.constant")
def _function(op: func.Constant) -> Step:
    return lambda t: np.int64(t.machine.addresses.of_other(lookup(op, op.value)))


def _call(op: Op, flow: Flow, callee: Op | None, arguments: Sequence[Value], results: Sequence[Key]) -> None:
    if not isinstance(callee, Function):
        flow.refuse(op, "the function that this calls")
    elif not callee.is_declaration:
        flow.call(op, callee.body, arguments, results)
    else:
        try:
            step, poison = library_step(op, callee, arguments)
        except Unsupported as unknown:
            flow.refuse(op, unknown.what)
        else:
            flow.step(op, step, arguments, results, poison=poison)


def _call_through(op: Op, flow: Flow, pointer: Value, arguments: Sequence[Value]) -> None:
    """A branch to a call of each function that has the right type."""

    def no_function(t: Threads) -> None:
        raise Fault("bad-call", f"{t.who()} calls what is no function of this type", op.loc)

    table = nearest_table(op)
    types = (tuple([each.type for each in arguments]), op.result_types)
    functions = [each for each in (table.find(Function) if table else ()) if _signature(each) == types]
    addresses = [flow.machine.addresses.of_other(each) for each in functions]
    conditions = [flow.compute(op, lambda given, address=address: given == address, pointer) for address in addresses]
    starts = [flow.new_node() for _ in functions]
    failure = flow.new_node()
    end = flow.new_node()
    flow.branch(op, conditions, list(map(Edge, [*starts, failure])))
    for start, function in zip(starts, functions, strict=True):
        flow.start(start)
        results = [object() for _ in op.results]
        _call(op, flow, function, arguments, results)
        flow.jump(op, Edge(end, op.results, results))
    flow.start(failure)
    flow.step(op, no_function, ())
    flow.jump(op, Edge(end))
    flow.start(end)


def _signature(function: Function) -> tuple[tuple[Type, ...], ...]:
    return tuple(function.function_type.inputs), tuple(function.function_type.results)


@meanings.flow("func.call", "func.call_indirect", "llvm.call")
def _any_call(op: CallLike, flow: Flow) -> None:
    if op.callee_symbol is None:
        _call_through(op, flow, op.operands[0], op.call_arguments)
    else:
        _call(op, flow, op.resolve(), op.call_arguments, op.results)
