"""What the ops of other dialects do differently when they are given tensors."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import func, scf, tensor
from gpuopt.interfaces.functions import Function
from gpuopt.ir import ELEMENTWISE, Op, Value
from gpuopt.ir.builtin.types import TENSORS
from gpuopt.ir.symbols import lookup
from gpuopt.simulator.flow import Flow
from gpuopt.simulator.instructions import Keys
from gpuopt.simulator.library import library_step
from gpuopt.simulator.meanings import meanings, on_arrays
from gpuopt.simulator.ops.bufferization import buffer_with
from gpuopt.simulator.ops.control import count, forall_ranges, own_copy
from gpuopt.simulator.ops.tensor.parts import insert_slice
from gpuopt.simulator.tensors import check_shape, sizes_of
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Data, Key, with_lanes


def _tensors(values: Sequence[Value]) -> list[Value]:
    return [value for value in values if isinstance(value.type, TENSORS)]


@meanings.with_tensors("arith", "math", "complex")
def _elementwise(op: Op, flow: Flow) -> None:
    """NumPy would broadcast sizes that differ."""

    def check(t: Threads, *given: Data) -> None:
        first, *others = [sizes_of(with_lanes(each), value.type) for each, value in zip(given, tensors, strict=True)]
        for shape in others:
            check_shape(t, op, shape, first)

    tensors = _tensors(op.operands)
    is_choice = len(tensors) < len(op.operands)  # a select of one whole tensor or the other
    if op.traits & ELEMENTWISE and not is_choice and not all(getattr(v.type, "is_static", False) for v in tensors):
        flow.step(op, check, tensors, forwards=True)
    flow.usual(op)


@meanings.with_tensors("scf.forall")
def _forall(op: scf.Forall, flow: Flow) -> None:
    """Each iteration sees the shared outputs as they were before the loop."""

    def insert(each: tensor.Insertion, into: Key) -> Key:
        def step(t: Threads, dest: Data, source: Data, *rest: object) -> Data:
            return insert_slice(each, t, with_lanes(source), with_lanes(dest), is_own=True)

        changed, bounds = object(), each.operands[2:]
        flow.step(each, lambda t, *bounds: None, bounds)  # poison in these is a fault
        flow.step(each, step, [into, each.source, *bounds], [changed], forwards=True)
        return changed

    def body(carried: Keys) -> Keys:
        flow.region(op.region)
        outputs: dict[Value, Key] = dict(zip(shared, carried, strict=True))
        for each in op.body.ops[-1].regions[0].entry.ops:
            if isinstance(each, tensor.Insertion):
                outputs[each.dest] = insert(each, outputs[each.dest])
            else:
                flow.op(each)
        return list(outputs.values())

    shared = op.body.args[op.rank :]
    flow.copy(op, shared, op.outputs)
    inits = [own_copy(op, flow, output) for output in op.outputs]
    flow.copy(op, op.results, count(op, flow, forall_ranges(op, flow), inits, body))


@meanings.with_tensors("func.call")
def _call(op: func.Call, flow: Flow) -> None:
    """A library's function gets a buffer for a tensor."""
    callee = lookup(op, op.callee)
    if not (isinstance(callee, Function) and callee.is_declaration):
        flow.usual(op)
        return
    step, poison = library_step(op, callee, op.operands)
    arguments = {value: object() for value in _tensors(op.operands)}
    for value, buffer in arguments.items():
        to_buffer = on_arrays(lambda op, t, given, value=value: buffer_with(t, op, value, t.use(op, given)), op)
        flow.step(op, to_buffer, [value], [buffer], forwards=True)
    flow.step(op, step, [arguments.get(value, value) for value in op.operands], op.results, poison=poison)


@meanings.flow("tosa.const_shape")
def _unused_shape(op: Op, flow: Flow) -> None:
    """The lowerings of tosa leave these behind. Only ops that the simulator refuses could use one."""
