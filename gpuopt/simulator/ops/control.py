"""Control flow and index arithmetic: func, scf, cf, affine and async."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np

from gpuopt.dialects import affine, cf, func, scf
from gpuopt.ir import (
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineMap,
    AffineSymbol,
    Op,
    Region,
    Type,
    Value,
    index,
)
from gpuopt.ir.symbols import lookup
from gpuopt.simulator.allocation import mixed
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.meanings import Meanings
from gpuopt.simulator.memory import row_major
from gpuopt.simulator.ops.runtime import call_runtime
from gpuopt.simulator.ops.scalar import combiner
from gpuopt.simulator.threads import Threads, merge_all
from gpuopt.simulator.values import (
    ALL,
    TOKEN,
    Array,
    as_signed,
    as_unsigned,
    dtype_of,
    elements_of,
    index_value,
    narrow,
    width_of,
    wrap,
)

meanings = Meanings()

Body = Callable[[list[Array], list[Any]], list[Any]]  # from the counters and the carried values to the next carried


@meanings.of("func.return", "gpu.return", "gpu.terminator", "gpu.yield", "affine.yield", "async.yield")
@meanings.of("scf.yield", "scf.condition", "scf.reduce", "scf.reduce.return", "scf.forall.in_parallel")
@meanings.of("memref.alloca_scope.return", "memref.atomic_yield")
def _yield(op: Op, t: Threads, *values: Any) -> list[Any]:
    return list(values)


def values_of(t: Threads, values: Iterable[Value]) -> list[Any]:
    return [t.values[value] for value in values]


# Calls.


@meanings.of("func.constant")
def _function(op: func.Constant, t: Threads) -> Op | None:
    return lookup(op, op.value)


@meanings.of("func.call")
def _call(op: func.Call, t: Threads, *arguments: Any) -> list[Any]:
    return _call_indirect(op, t, lookup(op, op.callee), *arguments)


@meanings.of("func.call_indirect")
def _call_indirect(op: Op, t: Threads, callee: Op | None, *arguments: Any) -> list[Any]:
    if not isinstance(callee, func.Func):
        raise Unsupported("the function that this calls")
    if callee.is_declaration:
        return call_runtime(t, op, callee, arguments)
    return t.call(op, callee.body, arguments)


@meanings.of("scf.execute_region", "memref.alloca_scope")
def _execute(op: Op, t: Threads) -> list[Any]:
    return t.run(op.regions[0])


@meanings.of("async.execute")
def _execute_now(op: Any, t: Threads, *operands: Any) -> list[Any]:
    return [TOKEN, *t.run(op.body_region, values_of(t, op.body_operands))]


@meanings.of("async.await")
def _await(op: Op, t: Threads, awaited: Any) -> list[Any]:
    return [awaited]


# Branches.


@meanings.of("cf.br")
def _branch(op: Op, t: Threads, *operands: Any) -> list[Array]:
    return [ALL]


@meanings.of("cf.cond_br")
def _conditional_branch(op: Op, t: Threads, condition: Array, *operands: Any) -> list[Array]:
    return [condition, ALL]


@meanings.of("cf.switch")
def _switch(op: cf.Switch, t: Threads, flag: Array, *operands: Any) -> list[Array]:
    cases = [flag == value for value in elements_of(op.case_values)] if op.case_values else []
    return [~reduce(np.logical_or, cases, ~ALL), *cases]


@meanings.of("ub.unreachable")
def _unreachable(op: Op, t: Threads) -> None:
    raise Fault("unreachable", f"{t.who(int(t.active[0]))} gets here", op.loc)


def _choose(t: Threads, choices: Iterable[tuple[Array, Region]]) -> list[Any]:
    """Each lane runs the first region whose condition holds."""
    left, results = t.mask, None
    for condition, region in choices:
        if (taken := narrow(left, condition)) is not None:
            results = merge_all(taken, t.run(region, (), taken), results)
            if taken is left:
                break
            left = left & ~taken
    return results or []


@meanings.of("scf.if")
def _if(op: Op, t: Threads, condition: Array) -> list[Any]:
    return _choose(t, zip((condition, ALL), op.regions, strict=True))


@meanings.of("scf.index_switch")
def _index_switch(op: scf.IndexSwitch, t: Threads, flag: Array) -> list[Any]:
    cases = [(flag == case, region) for case, region in zip(op.cases, op.case_regions, strict=True)]
    return _choose(t, [*cases, (ALL, op.default_region)])


# Loops.


def _count(
    t: Threads,
    op: Op,
    ranges: Sequence[Sequence[Array]],
    carried: list[Any],
    body: Body,
    ordered: Callable[[Array], Array] = as_signed,
    counters: Sequence[Array] = (),
) -> list[Any]:
    """A nest of loops, each given as lower bound, upper bound and step. `counters` are those of the loops around."""
    if len(counters) == len(ranges):
        return body(list(counters), carried)
    counter, upper, step = ranges[len(counters)]
    outer, end = t.mask, ordered(upper)
    if (stuck := ordered(step) <= 0).any():
        t.forbid(stuck & (ordered(counter) < end), "bad-step", "loops with a step that is not positive", op)
    while (mask := narrow(t.mask, ordered(counter) < end)) is not None:
        t.machine.tick(op)
        t.mask = mask
        following = _count(t, op, ranges, carried, body, ordered, (*counters, counter))
        carried = following if mask is outer else merge_all(mask, following, carried)
        counter = counter + step
    t.mask = outer
    return carried


def _carrying(t: Threads, region: Region) -> Body:
    return lambda counters, carried: t.run(region, counters + carried)


@meanings.of("scf.for")
def _for(op: scf.For, t: Threads, *operands: Any) -> list[Any]:
    ordered = partial(as_unsigned, type=op.step.type) if op.unsigned_cmp else as_signed
    return _count(t, op, [operands[:3]], list(operands[3:]), _carrying(t, op.region), ordered)


@meanings.of("scf.parallel")
def _parallel(op: scf.Parallel, t: Threads, *operands: Any) -> list[Any]:
    def body(counters: list[Array], carried: list[Any]) -> list[Any]:
        parts = zip(reductions.regions, carried, t.run(op.region, counters), strict=True)
        return [t.run(region, pair)[0] for region, *pair in parts]

    reductions = op.region.entry.ops[-1]
    bounds = [values_of(t, each) for each in (op.lower_bound, op.upper_bound, op.step)]
    return _count(t, op, list(zip(*bounds, strict=True)), values_of(t, op.init_vals), body)


@meanings.of("scf.forall")
def _forall(op: scf.Forall, t: Threads, *operands: Any) -> list[Any]:
    statics = op.static_lower_bound, op.static_upper_bound, op.static_step
    dynamics = op.dynamic_lower_bound, op.dynamic_upper_bound, op.dynamic_step
    bounds = [
        map(index_value, mixed(known, values_of(t, given))) for known, given in zip(statics, dynamics, strict=True)
    ]
    return _count(t, op, list(zip(*bounds, strict=True)), [], _carrying(t, op.region))


@meanings.of("scf.while")
def _while(op: scf.While, t: Threads, *inits: Any) -> list[Any]:
    carried, mask, results = list(inits), t.mask, None
    while True:
        t.machine.tick(op)
        condition, *passed = t.run(op.before, carried, mask)
        staying = narrow(mask, condition)
        if staying is not mask:
            results = merge_all(mask, passed, results)
        if staying is None:
            return results or []
        carried, mask = t.run(op.after, passed, staying), staying


# affine.

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add,
    "*": np.multiply,
    "floordiv": np.floor_divide,
    "ceildiv": lambda a, b: -(-a // b),
    "mod": np.mod,
}


def _evaluate(expr: AffineExpr, dims: Sequence[Array], symbols: Sequence[Array]) -> Any:
    if isinstance(expr, AffineBinary):
        return _OPERATORS[expr.kind](_evaluate(expr.lhs, dims, symbols), _evaluate(expr.rhs, dims, symbols))
    if isinstance(expr, AffineConstant):
        return np.array([expr.value], np.int64)
    assert isinstance(expr, AffineDim | AffineSymbol)
    return (dims if isinstance(expr, AffineDim) else symbols)[expr.position]


def apply_map(map: AffineMap, operands: Sequence[Array]) -> list[Array]:
    return [_evaluate(expr, operands, operands[map.num_dims :]) for expr in map.results]


@meanings.of("affine.apply", "affine.min", "affine.max")
def _apply(op: affine.Apply, t: Threads, *operands: Array) -> Any:
    return reduce(np.minimum if op.name == "affine.min" else np.maximum, apply_map(op.map, operands))


@meanings.of("affine.linearize_index")
def _linearize(op: affine.LinearizeIndex, t: Threads, *operands: Array) -> Array:
    indices = values_of(t, op.multi_index)
    basis = [1, *mixed(op.static_basis, values_of(t, op.dynamic_basis))][-len(indices) :]
    return index_value(sum(each * stride for each, stride in zip(indices, row_major(basis), strict=True)))


@meanings.of("affine.delinearize_index")
def _delinearize(op: affine.DelinearizeIndex, t: Threads, linear: Array, *dynamic_basis: Array) -> list[Array]:
    digits = []
    for size in mixed(op.static_basis, dynamic_basis)[::-1][: len(op.results) - 1]:
        linear, digit = np.divmod(linear, size)
        digits.append(digit)
    return [linear, *reversed(digits)]


@meanings.of("affine.if")
def _affine_if(op: affine.If, t: Threads, *operands: Array) -> list[Any]:
    points = op.condition
    values = [_evaluate(expr, operands, operands[points.num_dims :]) for expr in points.constraints]
    holds = [
        value == 0 if is_equality else value >= 0 for value, is_equality in zip(values, points.equalities, strict=True)
    ]
    return _if(op, t, reduce(np.logical_and, holds, ALL))


def _range(t: Threads, lower: tuple[AffineMap, Any], upper: tuple[AffineMap, Any], step: int) -> list[Array]:
    firsts, ends = (apply_map(map, values_of(t, operands)) for map, operands in (lower, upper))
    return [reduce(np.maximum, firsts), reduce(np.minimum, ends), index_value(step)]


@meanings.of("affine.for")
def _affine_for(op: affine.For, t: Threads, *operands: Any) -> list[Any]:
    lower, upper = (op.lower_bound_map, op.lower_bound_operands), (op.upper_bound_map, op.upper_bound_operands)
    return _count(t, op, [_range(t, lower, upper, op.step)], values_of(t, op.inits), _carrying(t, op.region))


def _identity(kind: str, type: Type) -> Array:
    if kind.endswith("f"):
        floats = {"mulf": 1, "maximumf": -np.inf, "minimumf": np.inf, "maxnumf": np.nan, "minnumf": np.nan}
        return np.array([floats.get(kind, 0.0)]).astype(dtype_of(type))
    lowest = -(2 ** (width_of(type) - 1))
    integers = {"muli": 1, "andi": -1, "minu": -1, "maxs": lowest, "mins": ~lowest}
    return wrap(np.array([integers.get(kind, 0)], dtype_of(index)), type)


@meanings.of("affine.parallel")
def _affine_parallel(op: affine.Parallel, t: Threads, *operands: Array) -> list[Any]:
    def body(counters: list[Array], carried: list[Any]) -> list[Any]:
        parts = zip(reductions, carried, t.run(op.region, counters), strict=True)
        return [combiner(*reduction)(so_far, value) for reduction, so_far, value in parts]

    reductions = list(zip(op.reductions, op.result_types, strict=True))
    ranges = [_range(t, *each) for each in zip(op.bounds(False), op.bounds(True), op.steps, strict=True)]
    return _count(t, op, ranges, [_identity(*reduction) for reduction in reductions], body)
