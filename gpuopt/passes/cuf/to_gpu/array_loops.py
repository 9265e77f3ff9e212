"""Finds the host's loops that the simulator can run all at once: array assignments, SUM, MAXVAL and the like."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gpuopt.dialects import arith, fir
from gpuopt.interfaces.views import Index
from gpuopt.ir import PURE, Op, Value, i64
from gpuopt.passes.cuf import markers
from gpuopt.passes.cuf.to_gpu.lowering import Lowering

_FEWEST = 48  # iterations, below which one after the other is quicker
_EXTREMES = {"ogt": "max", "sgt": "max", "olt": "min", "slt": "min"}


class _Plan(NamedTuple):
    kind: str
    ops: Sequence[Op]  # those that need nothing of the iteration before
    yielded: Sequence[Value]


def _is_calculation(op: Op) -> bool:
    """The ops that take room on the stack when they are lowered are not."""
    if op.dialect == "fir":
        is_plain = not any(isinstance(type, (fir.BoxType, fir.ClassType)) for type in op.result_types)
        return is_plain and (bool(op.traits & PURE) or isinstance(op, fir.Load))
    return op.dialect in ("arith", "math", "complex")


def _plan(loop: fir.DoLoop) -> _Plan | None:
    *ops, end = loop.body.entry.ops
    if loop.final_value:
        return None
    if not loop.results:
        is_simple = all(_is_calculation(op) or isinstance(op, (fir.Store, fir.If)) for op in loop.body.walk())
        return _Plan("each", ops, ()) if loop.unordered and is_simple and not loop.reduce_operands else None
    if not all(map(_is_calculation, ops)):
        return None
    carried, free, bound = set[Value](loop.body.args[1:]), [], []
    for op in ops:
        if carried.isdisjoint(op.operands):
            free.append(op)
        else:
            bound.append(op)
            carried.update(op.results)
    total = loop.body.args[1]
    if len(bound) == len(loop.results) == 1 and isinstance(bound[0], (arith.AddF, arith.AddI)):
        terms = [value for value in bound[0].operands if value is not total]
        return _Plan("sum", free, terms) if len(terms) == 1 and end.operands[0].op is bound[0] else None
    return _extreme(loop, free, bound, carried)


def _extreme(loop: fir.DoLoop, free: Sequence[Op], bound: Sequence[Op], carried: set[Value]) -> _Plan | None:
    """Such a loop only chooses between what it has and what it is at. So only the first extreme element counts."""
    if len(bound) == len(loop.results) == 1 and isinstance(bound[0], (arith.MaxSI, arith.MinSI)):
        kind = "max" if isinstance(bound[0], arith.MaxSI) else "min"
        return _Plan(kind, free, [value for value in bound[0].operands if value not in carried])
    orders = [op for op in bound if isinstance(op, (arith.CmpF, arith.CmpI)) and op.lhs is not op.rhs]
    only_chooses = all(isinstance(op, (arith.CmpF, arith.CmpI, arith.AndI, arith.OrI, arith.Select)) for op in bound)
    if not only_chooses or len(orders) != 1 or orders[0].predicate not in _EXTREMES or orders[0].lhs in carried:
        return None
    element, best, ends = orders[0].lhs, orders[0].rhs, loop.body.entry.ops[-1].operands
    chosen = ends[best.index - 1].op if best in loop.body.args[1:] else None
    if not isinstance(chosen, arith.Select) or (chosen.true_value, chosen.false_value) != (element, best):
        return None
    for end, old in zip(ends, loop.body.args[1:], strict=True):
        follows = (
            isinstance(end.op, arith.Select) and end.op.condition is chosen.condition and end.op.false_value is old
        )
        if not (follows or end.const is not None):
            return None
    return _Plan(_EXTREMES[orders[0].predicate], free, [element])


def at_once(
    loop: fir.DoLoop,
    trips: Index,
    counter: Callable[[Index], Value],
    in_order: Callable[[], Sequence[Value]],
    lw: Lowering,
) -> Sequence[Value]:
    """Lower a loop, by `in_order` unless this has a better way. `counter` takes the number of an iteration."""
    is_simulated_host = lw.side.is_for_simulator and not lw.side.is_device
    is_short = isinstance(trips, int) and trips < _FEWEST
    plan = _plan(loop) if is_simulated_host and not is_short else None
    if plan is None:
        return in_order()

    def body(position: Value) -> Op:
        lw.values[loop.body.args[0]] = counter(position)
        lw.lower(plan.ops)
        return markers.Yield(lw.all(plan.yielded))

    def together() -> Sequence[Value]:
        inits, count, region = lw.all(loop.init_args), lw.value(trips), lw.region([i64], body)
        if plan.kind == "each":
            return lw.insert(markers.AtOnce("each", count, None, None, region)).results
        if plan.kind == "sum":
            return [lw(markers.AtOnce("sum", count, inits[0], inits[0].type, region))]
        position = lw(markers.AtOnce(plan.kind, count, None, i64, region))
        return lw.inline(loop.body.entry, [counter(position), *inits])

    return together() if isinstance(trips, int) else lw.choose(lw.compare("sge", trips, _FEWEST), together, in_order)
