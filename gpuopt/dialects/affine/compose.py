"""Composing a map with the ops that define its operands, and building index ops in simplest form.

offset = apply(b, s0 * s1 + s2, symbols=[size, 4, base])  # an int or a Value, as are the operands
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from gpuopt.dialects.affine.operands import Known, is_dim, is_symbol
from gpuopt.dialects.affine.ops.indices import Apply, MapOp
from gpuopt.dialects.affine.ops.linearization import DelinearizeIndex
from gpuopt.interfaces.views import Index
from gpuopt.ir import (
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineMap,
    AffineSymbol,
    Builder,
    IntegerAttr,
    Value,
)
from gpuopt.ir.builtin.affine import AFFINE_OPERATORS
from gpuopt.ir.builtin.flattening import simplify_map
from gpuopt.ir.folding import fold

Applied = tuple[AffineMap, list[Value]]  # a map and its operands


class Inputs:
    """The operands of a map that is being built. Each gets its variable as it is added."""

    def __init__(self, map: AffineMap | None = None, values: Sequence[Value] = ()) -> None:
        """Start with no operands, or with those of `map`."""
        self.dims = list(values[: map.num_dims if map else 0])
        self.symbols = list(values[len(self.dims) :])

    def add(self, value: Value, as_symbol: bool, merge: bool = False) -> AffineExpr:
        among, kind = (self.symbols, AffineSymbol) if as_symbol else (self.dims, AffineDim)
        if merge and value in among:
            return kind(among.index(value))
        among.append(value)
        return kind(len(among) - 1)

    def adopt(self, map: AffineMap, values: Sequence[Value]) -> tuple[AffineExpr, ...]:
        """Add the operands of another map, and return its results in terms of them."""
        new = [self.add(value, position >= map.num_dims) for position, value in enumerate(values)]
        return _substituted(map, *new)

    def applied(self, results: Sequence[AffineExpr]) -> Applied:
        return AffineMap(len(self.dims), len(self.symbols), tuple(results)), self.dims + self.symbols


@cache
def _substituted(map: AffineMap, *new: AffineExpr) -> tuple[AffineExpr, ...]:
    """The results of `map`, with an expression in the place of each of its inputs."""
    return tuple([expr.substitute(new[: map.num_dims], new[map.num_dims :]) for expr in map.results])


@cache
def _used_inputs(map: AffineMap) -> tuple[bool, ...]:
    used = frozenset[AffineExpr]().union(*[expr.variables for expr in map.results])
    return tuple([each in used for each in map.inputs])


def _reclassify(map: AffineMap, values: Sequence[Value], moving: Sequence[int]) -> Applied:
    """Turn the inputs at `moving` from dimensions to symbols or back. They go after those that stay."""
    inputs, new = Inputs(), list(map.inputs)
    for position, value in enumerate(values):
        if position not in moving:
            new[position] = inputs.add(value, as_symbol=position >= map.num_dims)
    for position in moving:
        new[position] = inputs.add(values[position], as_symbol=position < map.num_dims)
    return inputs.applied(_substituted(map, *new))


def canonicalize(map: AffineMap, values: Sequence[Value], known: Known | None = None) -> Applied:
    """Make symbols of all that can be, inline constants, and drop unused and repeated operands."""
    fixed = [position for position in range(map.num_dims) if is_symbol(values[position], None, known)]
    if fixed:
        map, values = _reclassify(map, values, fixed)
    varying, has_constant = [], False
    for position in range(map.num_dims, len(values)):
        value = values[position]
        has_constant |= value.const is not None
        if not is_symbol(value, None, known) and is_dim(value, None, known):
            varying.append(position)
    if varying:
        map, values = _reclassify(map, values, varying)
    if not has_constant and all(_used_inputs(map)) and len(set(values)) == len(values):
        return map, list(values)
    inputs, new = Inputs(), list(map.inputs)
    for position, (value, is_used) in enumerate(zip(values, _used_inputs(map), strict=True)):
        as_symbol = position >= map.num_dims
        if is_used and as_symbol and value.const is not None:
            new[position] = AffineConstant(value.const)
        elif is_used:
            new[position] = inputs.add(value, as_symbol, merge=True)
    return inputs.applied(_substituted(map, *new))


def _sum_replaced(expr: AffineExpr, terms: frozenset[AffineExpr], total: AffineExpr) -> AffineExpr:
    """With `total` in place of `terms`, in each sum that has them all."""
    if not isinstance(expr, AffineBinary):
        return expr
    chain = []
    rest: AffineExpr = expr
    while isinstance(rest, AffineBinary) and rest.kind == "+":
        chain.append(rest.rhs)
        rest = rest.lhs
    chain.append(rest)
    if len(chain) > 1 and terms.issubset(chain):
        for term in terms:
            chain.remove(term)
        return sum(reversed(chain), total)
    new = _sum_replaced(expr.lhs, terms, total), _sum_replaced(expr.rhs, terms, total)
    return expr if new == (expr.lhs, expr.rhs) else AFFINE_OPERATORS[expr.kind](*new)


def _rejoin_digits(op: DelinearizeIndex, map: AffineMap, values: Sequence[Value]) -> Applied | None:
    """Use the index that `op` splits, where the map adds its digits up again."""
    variables = {value: each for value, each, used in zip(values, map.inputs, _used_inputs(map), strict=True) if used}
    if op.dynamic_basis or not all([digit in variables for digit in op.results]):
        return None
    terms, stride = [], 1
    for digit, size in zip(reversed(op.results), [*reversed(op.static_basis), 1], strict=False):
        terms.append(variables[digit] * stride)
        stride *= size
    inputs = Inputs(map, values)
    whole = inputs.add(op.linear_index, any([isinstance(variables[digit], AffineSymbol) for digit in op.results]))
    results = tuple([_sum_replaced(expr, frozenset(terms), whole) for expr in map.results])
    return None if results == map.results else inputs.applied(results)


def _inline_one(map: AffineMap, values: Sequence[Value], known: Known) -> Applied | None:
    """With the first operand that can be replaced by what computes it."""
    for position, value in enumerate(values):
        op = value.op
        if isinstance(op, Apply):
            inputs, variable = Inputs(map, values), map.inputs[position]
            (definition,) = inputs.adopt(*canonicalize(op.map, op.operands, known))
            wider, values = inputs.applied([expr.replaced({variable: definition}) for expr in map.results])
            return _without(wider, values, wider.inputs.index(variable))
        if isinstance(op, DelinearizeIndex) and value is op.results[-1] and (found := _rejoin_digits(op, map, values)):
            return found
    return None


def _without(map: AffineMap, values: Sequence[Value], dropped: int) -> Applied:
    """Without one input, which no result uses."""
    inputs, new = Inputs(), list(map.inputs)
    for position, value in enumerate(values):
        if position != dropped:
            new[position] = inputs.add(value, as_symbol=position >= map.num_dims)
    return inputs.applied(_substituted(map, *new))


def compose(map: AffineMap, values: Sequence[Value]) -> Applied:
    """Inline each `affine.apply` among the operands, and so on; then canonicalize and simplify."""
    known: Known = {}
    while map.results and (inlined := _inline_one(map, values, known)):
        map, values = inlined
    map, values = canonicalize(map, values, known)
    return simplify_map(map), values


def evaluate(expr: AffineExpr, map: AffineMap, values: Sequence[Value]) -> int | None:
    """The value of one result of `map`, if its operands are constants and it divides by nothing amiss."""
    numbers: dict[AffineExpr, AffineExpr] = {}
    for variable, value in zip(map.inputs, values, strict=True):
        if variable in expr.variables:
            if value.const is None:
                return None
            numbers[variable] = AffineConstant(value.const)
    found = expr.replaced(numbers)
    return found.value if isinstance(found, AffineConstant) else None


def _with_constants(map: AffineMap, operands: Sequence[Index]) -> Applied:
    inputs = Inputs()
    new = [
        AffineConstant(each) if isinstance(each, int) else inputs.add(each, position >= map.num_dims)
        for position, each in enumerate(operands)
    ]
    return inputs.applied(_substituted(map, *new))


def insert_or_fold(b: Builder, op: MapOp) -> Index:
    """Like `b.fold`, but a constant is given as a number."""
    folded = fold(op)
    found = folded[0] if folded else None
    if not isinstance(found, (Value, IntegerAttr)):
        return b(op)
    op.erase()
    return found if isinstance(found, Value) else found.value


def apply_each(b: Builder, map: AffineMap, values: Sequence[Value]) -> list[Value]:
    """An `affine.apply` for each result, as it stands: nothing is composed or folded."""
    return [b(Apply(map.with_results([expr]), values)) for expr in map.results]


def composed_apply(map: AffineMap, operands: Sequence[Index]) -> Apply:
    """A detached `affine.apply`, composed but not folded: MLIR's `makeComposedAffineApply`."""
    return Apply(*compose(*_with_constants(map, operands)))


def apply(b: Builder, expr: AffineExpr, dims: Sequence[Index] = (), symbols: Sequence[Index] = ()) -> Index:
    """The value of `expr`, through an op only if one is needed: MLIR's `makeComposedFoldedAffineApply`."""
    return insert_or_fold(b, composed_apply(AffineMap(len(dims), len(symbols), (expr,)), [*dims, *symbols]))
