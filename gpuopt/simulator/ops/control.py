"""Control flow: branches between blocks, and the structured ops of scf."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gpuopt.dialects import cf, llvm, scf
from gpuopt.interfaces.views import mixed
from gpuopt.ir import Op, Region, TensorType, Value
from gpuopt.simulator.arithmetic import ROWS, integer_comparison
from gpuopt.simulator.constants import elements_of
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.flow import Edge, Flow
from gpuopt.simulator.instructions import Keys
from gpuopt.simulator.last_uses import is_handed_over, is_own
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.tensors import Draft
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Key, with_lanes

# Branches.


@meanings.flow("cf.br", "llvm.br")
def _branch(op: Op, flow: Flow) -> None:
    flow.jump(op, flow.successor(op, 0))


@meanings.flow("cf.cond_br", "llvm.cond_br")
def _conditional_branch(op: Op, flow: Flow) -> None:
    flow.branch(op, op.operands[:1], [flow.successor(op, 0), flow.successor(op, 1)])


def _equalities(op: Op, flow: Flow, cases: Sequence[int]) -> Keys:
    """Whether the op's first operand is each of the cases."""
    return [flow.compute(op, lambda flag, case=case: flag == case, op.operands[0]) for case in cases]


@meanings.flow("cf.switch", "llvm.switch")
def _switch(op: cf.Switch | llvm.Switch, flow: Flow) -> None:
    conditions = _equalities(op, flow, elements_of(op.case_values).tolist() if op.case_values else ())
    default, *cases = (flow.successor(op, position) for position in range(len(op.successors)))
    flow.branch(op, conditions, [*cases, default])


@meanings.of("ub.unreachable", "llvm.unreachable")
def _unreachable(op: Op, t: Threads) -> None:
    raise Fault("unreachable", f"{t.who()} gets here", op.loc)


def choose(op: Op, flow: Flow, conditions: Keys, regions: Sequence[Region]) -> None:
    """Each lane runs the first region whose condition holds, or else the last."""
    starts, end = [flow.new_node() for _ in regions], flow.new_node()
    flow.branch(op, conditions, list(map(Edge, starts)))
    for start, region in zip(starts, regions, strict=True):
        flow.start(start)
        flow.jump(op, Edge(end, op.results, flow.region(region)))
    flow.start(end)


@meanings.flow("scf.if")
def _if(op: Op, flow: Flow) -> None:
    choose(op, flow, op.operands, op.regions)


@meanings.flow("scf.index_switch")
def _index_switch(op: scf.IndexSwitch, flow: Flow) -> None:
    choose(op, flow, _equalities(op, flow, op.cases), [*op.case_regions, op.default_region])


@meanings.flow("scf.execute_region", "memref.alloca_scope")
def _execute(op: Op, flow: Flow) -> None:
    flow.copy(op, op.results, flow.region(op.regions[0]))


# Loops.


class Range(NamedTuple):
    """A loop's induction variable, and the keys of its bounds."""

    counter: Value
    lower: Key
    upper: Key
    step: Key


def count(
    op: Op, flow: Flow, ranges: Sequence[Range], inits: Keys, body: Callable[[Keys], Keys], carried: Keys | None = None
) -> Keys:
    """A nest of loops. `body` lays out the innermost, and goes from the carried values to the next ones."""
    if not ranges:
        return body(inits)
    (counter, lower, upper, step), *inner = ranges
    is_unsigned = getattr(op, "unsigned_cmp", False)
    is_below = integer_comparison("ult" if is_unsigned else "slt", counter.type)

    def check_step(t: Threads, lower: Array, upper: Array, step: Array) -> None:
        if (is_stuck := step == 0 if is_unsigned else step <= 0).any():
            t.forbid(is_stuck & is_below(lower, upper), "bad-step", "loops with a step that is not positive", op)

    if not (isinstance(step, Value) and (step.const or 0) > 0):
        flow.step(op, check_step, [lower, upper, step])
    carried = [object() for _ in inits] if carried is None else carried
    start, end, state = flow.new_node(), flow.new_node(), [counter, *carried]
    flow.jump(op, Edge(start, state, [lower, *inits]))
    flow.start(start)
    with flow.loop(op, state) as latch:
        inside = flow.new_node()
        flow.branch(op, [flow.compute(op, is_below, counter, upper)], [Edge(inside), Edge(end)])
        flow.start(inside)
        following = count(op, flow, inner, carried, body)
        flow.jump(op, Edge(latch, state, [flow.compute(op, ROWS["addi"](counter.type), counter, step), *following]))
    flow.start(end)
    return carried


def own_copy(op: Op, flow: Flow, tensor: Value) -> Key:
    """The key of a tensor whose array may be changed in place."""
    copy = object()
    flow.step(op, lambda t, given: Draft(t, op, with_lanes(given)).value, [tensor], [copy], forwards=True)
    return copy


def count_carrying(op: Op, flow: Flow, loop: Range, inits: Sequence[Value]) -> None:
    """For a loop whose body has arguments for what it carries."""
    region, keys = op.regions[0], list[Key](inits)
    for number, (init, result) in enumerate(zip(inits, op.results, strict=True)):
        if isinstance(init.type, TensorType) and is_own(result) and not is_handed_over(init, op):
            keys[number] = own_copy(op, flow, init)
    flow.copy(op, op.results, count(op, flow, [loop], keys, lambda carried: flow.region(region), region.args[1:]))


@meanings.flow("scf.for")
def _for(op: scf.For, flow: Flow) -> None:
    count_carrying(op, flow, Range(op.region.args[0], *op.operands[:3]), op.init_args)


@meanings.flow("scf.parallel")
def _parallel(op: scf.Parallel, flow: Flow) -> None:
    def reduced(region: Region, *pair: Key) -> Key:
        flow.copy(op, region.args, pair)
        return flow.region(region)[0]

    def body(carried: Keys) -> Keys:
        return list(map(reduced, op.region.entry.ops[-1].regions, carried, flow.region(op.region)))

    ranges = list(map(Range, op.region.args, op.lower_bound, op.upper_bound, op.step))
    flow.copy(op, op.results, count(op, flow, ranges, op.init_vals, body))


def forall_ranges(op: scf.Forall, flow: Flow) -> list[Range]:
    def keys(bounds: Sequence[int | Value]) -> Keys:
        return [each if isinstance(each, Value) else flow.number(op, each) for each in bounds]

    lower = keys(mixed(op.dynamic_lower_bound, op.static_lower_bound))
    upper = keys(mixed(op.dynamic_upper_bound, op.static_upper_bound))
    steps = keys(mixed(op.dynamic_step, op.static_step))
    return list(map(Range, op.region.args, lower, upper, steps))


@meanings.flow("scf.forall")
def _forall(op: scf.Forall, flow: Flow) -> None:
    count(op, flow, forall_ranges(op, flow), (), lambda carried: flow.region(op.region))


@meanings.flow("scf.while")
def _while(op: scf.While, flow: Flow) -> None:
    start, inside, end = flow.new_node(), flow.new_node(), flow.new_node()
    flow.jump(op, Edge(start, op.before.args, op.inits))
    flow.start(start)
    with flow.loop(op, op.before.args) as latch:
        condition, *passed = flow.region(op.before)
        flow.branch(op, [condition], [Edge(inside, op.after.args, passed), Edge(end, op.results, passed)])
        flow.start(inside)
        flow.jump(op, Edge(latch, op.before.args, flow.region(op.after)))
    flow.start(end)
