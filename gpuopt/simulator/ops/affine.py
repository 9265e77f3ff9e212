"""The affine dialect. A map is worked out before the op that has it, which then means what its plain twin does."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from gpuopt.dialects import affine
from gpuopt.ir import AffineBinary, AffineConstant, AffineDim, AffineExpr, AffineMap, AffineSymbol, Op, Value, index
from gpuopt.simulator.allocation import mixed
from gpuopt.simulator.arithmetic import ROWS, Function, combiner, neutral
from gpuopt.simulator.flow import Flow
from gpuopt.simulator.instructions import Keys
from gpuopt.simulator.meanings import meanings
from gpuopt.simulator.memory import row_major
from gpuopt.simulator.ops.control import Range, choose, count, count_carrying
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Key, as_numbers, bare, index_value

_OPERATORS: dict[str, Function] = {
    "+": operator.add,
    "*": operator.mul,
    "floordiv": operator.floordiv,
    "ceildiv": lambda a, b: -(-a // b),
    "mod": operator.mod,
}


def evaluator(expr: AffineExpr, dims: int) -> Callable[[Sequence[Array]], Array]:
    """A function of the operands, of which the first `dims` are the dimensions."""
    if isinstance(expr, AffineBinary):
        function = _OPERATORS[expr.kind]
        left = evaluator(expr.lhs, dims)
        right = evaluator(expr.rhs, dims)
        return lambda operands: function(left(operands), right(operands))
    if isinstance(expr, AffineConstant):
        number = as_numbers(np.int64(expr.value))
        return lambda operands: number
    assert isinstance(expr, (AffineDim, AffineSymbol))
    return operator.itemgetter(expr.position if isinstance(expr, AffineDim) else dims + expr.position)


def _combined(map: AffineMap, row: str) -> Function:
    """The least or the greatest of a map's results."""
    results = [evaluator(expr, map.num_dims) for expr in map.results]
    combine = ROWS[row](index)
    if len(results) == 1:
        (only,) = results
        return lambda *operands: only(operands)
    return lambda *operands: reduce(combine, [result(operands) for result in results])


def _results(op: Op, flow: Flow, exprs: Sequence[AffineExpr], dims: int, operands: Sequence[Value]) -> Keys:
    def key(expr: AffineExpr) -> Key:
        if isinstance(expr, AffineDim):
            return operands[expr.position]
        function = evaluator(expr, dims)
        return flow.compute(op, lambda *operands: function(operands), *operands)

    return list(map(key, exprs))


meanings.computed(["affine.apply", "affine.max"], lambda op: _combined(op.map, "maxsi"))
meanings.computed(["affine.min"], lambda op: _combined(op.map, "minsi"))

_TWINS = {"load": "memref.load", "store": "memref.store", "vector_load": "vector.load", "vector_store": "vector.store"}
_TWINS["prefetch"] = "memref.prefetch"


@meanings.flow(*[f"affine.{name}" for name in _TWINS])
def _access(op: affine.Access, flow: Flow) -> None:
    _, map, operands = op.parts
    indices = _results(op, flow, map.results, map.num_dims, operands)
    flow.as_op(op, _TWINS[op.name.removeprefix("affine.")], [*op.operands[: op.memref_position + 1], *indices])


@meanings.of("affine.linearize_index", poison="elementwise")
def _linearize(op: affine.LinearizeIndex, t: Threads, *operands: Array) -> Array:
    indices = t.arrays(op.multi_index)
    basis = [1, *mixed(op.static_basis, t.arrays(op.dynamic_basis))][-len(indices) :]
    return index_value(sum(each * stride for each, stride in zip(indices, row_major(basis), strict=True)))


@meanings.of("affine.delinearize_index", poison="elementwise")
def _delinearize(op: affine.DelinearizeIndex, t: Threads, linear: Array, *dynamic_basis: Array) -> list[Array]:
    digits = []
    for size in mixed(op.static_basis, dynamic_basis)[::-1][: len(op.results) - 1]:
        linear, digit = np.divmod(linear, size)
        digits.append(digit)
    return [linear, *reversed(digits)]


@meanings.flow("affine.if")
def _if(op: affine.If, flow: Flow) -> None:
    def holds(*values: Array) -> Array | np.bool_:
        found: Array | np.bool_ = np.True_
        for value, is_equality in zip(values, points.equalities, strict=True):
            found = found & (value == 0 if is_equality else value >= 0)
        return found

    points = op.condition
    condition = flow.compute(op, holds, *_results(op, flow, points.constraints, points.num_dims, op.operands))
    choose(op, flow, [condition], op.regions)


_Bound = tuple[AffineMap, Sequence[Value]]


def _range(op: Op, flow: Flow, counter: Value, lower: _Bound, upper: _Bound, step: int) -> Range:
    first = flow.compute(op, _combined(lower[0], "maxsi"), *lower[1])
    return Range(counter, first, flow.compute(op, _combined(upper[0], "minsi"), *upper[1]), flow.number(op, step))


@meanings.flow("affine.for")
def _for(op: affine.For, flow: Flow) -> None:
    lower = (op.lower_bound_map, op.lower_bound_operands)
    upper = (op.upper_bound_map, op.upper_bound_operands)
    count_carrying(op, flow, _range(op, flow, op.region.args[0], lower, upper, op.step), op.inits)


@meanings.flow("affine.parallel")
def _parallel(op: affine.Parallel, flow: Flow) -> None:
    def body(carried: Keys) -> Keys:
        parts = zip(combiners, carried, flow.region(op.region), strict=True)
        return [flow.compute(op, *each) for each in parts]

    reductions = list(zip(op.reductions, op.result_types, strict=True))
    combiners = [combiner(*each) for each in reductions]
    inits = [flow.compute(op, lambda each=each: bare(neutral(*each))) for each in reductions]
    bounds = zip(op.region.args, op.bounds(False), op.bounds(True), op.steps, strict=True)
    flow.copy(op, op.results, count(op, flow, [_range(op, flow, *each) for each in bounds], inits, body))
