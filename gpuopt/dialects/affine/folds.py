"""The affine dialect's folds."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import ub
from gpuopt.dialects.affine import (
    Apply,
    DelinearizeIndex,
    For,
    If,
    LinearizeIndex,
    Load,
    MinMax,
    Parallel,
    Prefetch,
    Store,
)
from gpuopt.dialects.affine.compose import Applied, canonicalize, compose, evaluate
from gpuopt.dialects.affine.counter_bounds import drop_beaten_results
from gpuopt.dialects.affine.expansion import bad_division
from gpuopt.dialects.affine.ops.dma import Dma
from gpuopt.dialects.affine.ops.indices import divides_by_variable
from gpuopt.interfaces.flow import last_op
from gpuopt.interfaces.views import mixed, split, with_constants
from gpuopt.ir import (
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineMap,
    AffineSymbol,
    Attribute,
    DenseAttr,
    Folds,
    IntegerAttr,
    IntegerSet,
    MemRefType,
    Op,
    Type,
    Value,
    index,
)
from gpuopt.ir.builtin.elements import scalar_of
from gpuopt.ir.folding import materialize_constant
from gpuopt.ir.rules import Folded
from gpuopt.ir.symbols import lookup

folds = Folds()


def materialize(value: Attribute, type: Type) -> Op | None:
    return materialize_constant("arith", value, type)


def _is_undefined(op: Apply) -> bool:
    """Whether it divides by zero, or takes a remainder by less than one."""
    for each in op.map.results[0].walk():
        if isinstance(each, AffineBinary) and each.kind not in "+*":
            lhs, by = (evaluate(side, op.map, op.operands) for side in (each.lhs, each.rhs))
            if lhs is not None and by is not None and (by < 1 if each.kind == "mod" else by == 0):
                return True
    return False


@folds.on(Apply)
def evaluate_apply(op: Apply) -> Folded | None:
    map = op.map
    (expr,) = map.results
    if isinstance(expr, (AffineDim, AffineSymbol)):
        return op.operands[map.inputs.index(expr)]
    found = evaluate(expr, map, op.operands)
    if found is not None:
        return IntegerAttr(found, index)
    return ub.POISON if divides_by_variable(map) and _is_undefined(op) else None


@folds.on(MinMax)
def evaluate_extreme(op: MinMax) -> Folded | Op | None:
    map = op.map
    numbers = [evaluate(expr, map, op.operands) for expr in map.results]
    known = [number for number in numbers if number is not None]
    if len(known) == len(numbers):
        return IntegerAttr(max(known) if op.is_max else min(known), index)
    if map.num_symbols == 1 and map.results == (AffineSymbol(0),):
        return op.operands[-1]
    pairs = zip(map.results, numbers, strict=True)
    simpler = map.with_results([expr if number is None else AffineConstant(number) for expr, number in pairs])
    if simpler is map:
        return None
    op.map = simpler
    return op


def _simplest_bound(map: AffineMap, values: Sequence[Value], is_lower: bool) -> Applied:
    if not values and map.constant_value is not None:
        return map, []
    numbers = [number for expr in map.results if (number := evaluate(expr, map, values)) is not None]
    if len(numbers) == len(map.results):
        return AffineMap.constant(max(numbers) if is_lower else min(numbers)), []
    # mlir-opt prunes a lower bound after it composes it, and an upper bound before.
    if is_lower:
        map, values = canonicalize(*compose(map, values))
        map = drop_beaten_results(map, values, is_max=True)
    else:
        map, values = canonicalize(*compose(drop_beaten_results(map, values, is_max=False), values))
    return map.with_results(dict.fromkeys(map.results)), values


def _results_of_idle_loop(op: For) -> Sequence[Value] | None:
    """The results of a loop that never runs, or that does nothing but yield."""
    trips, end, carried = op.trip_count, last_op(op.region), op.body.args[1:]
    if trips == 0:
        return op.inits
    if end is not op.body.first or op.body.args[0] in end.operands:
        return None
    changes = [value for value, arg in zip(end.operands, carried, strict=True) if value is not arg]
    if changes and (trips is None or (trips > 1 and any([value in carried for value in changes]))):
        return None
    first = dict[Value, Value](zip(carried, op.inits, strict=True))
    return [first.get(value, value) for value in end.operands]


@folds.on(For)
def simplify_bounds(op: For) -> Sequence[Value] | Op | None:
    changed = None
    map, values = _simplest_bound(op.lower_bound_map, op.lower_bound_operands, is_lower=True)
    if map is not op.lower_bound_map:
        op.lower_bound_map, op.lower_bound_operands = map, values
        changed = op
    map, values = _simplest_bound(op.upper_bound_map, op.upper_bound_operands, is_lower=False)
    if map is not op.upper_bound_map:
        op.upper_bound_map, op.upper_bound_operands = map, values
        changed = op
    if op.results and (results := _results_of_idle_loop(op)):
        return results
    return changed


@folds.on(Parallel)
def compose_bounds(op: Parallel) -> Op | None:
    (lower, lower_values), (upper, upper_values) = compose(*op.lower), compose(*op.upper)
    if (lower, upper, lower_values + upper_values) == (op.lower_bounds_map, op.upper_bounds_map, op.operands):
        return None
    op.lower_bounds_map, op.upper_bounds_map, op.map_operands = lower, upper, lower_values + upper_values
    return op


@folds.on(If)
def compose_condition(op: If) -> Op | None:
    map, values = op.condition.as_map, op.operands
    if any([isinstance(value.op, Apply) for value in values]):
        map, values = compose(map, values)
    map, values = canonicalize(map, values)
    if bad_division(map) and not bad_division(op.condition.as_map):
        return None  # the op may never run, and no lowering takes a divisor of 0
    condition = IntegerSet(map.num_dims, map.num_symbols, map.results, op.condition.equalities)
    if condition is op.condition and values == op.operands:
        return None
    op.condition, op.args = condition, values
    return op


@folds.on(Load, Store, Prefetch, Dma)
def see_through_casts(op: Op) -> Op | None:
    changed = None
    for position, value in enumerate(op.operands):
        cast = value.op
        if cast is None or cast.name != "memref.cast":
            continue
        is_stored = position == 0 and isinstance(op, Store)
        if not is_stored and isinstance(cast.operands[0].type, MemRefType):
            op.set_operand(position, cast.operands[0])
            changed = op
    return changed


@folds.on(Load)
def load_constant_global(op: Load) -> Attribute | None:
    source = op.memref.op
    if source is None or source.name != "memref.get_global":
        return None
    from gpuopt.dialects import memref

    assert isinstance(source, memref.GetGlobal)
    found = lookup(op, source.symbol)
    table = found.initial_value if isinstance(found, memref.Global) and found.is_constant else None
    if not isinstance(table, DenseAttr) or scalar_of(table.type.element) is not op.out.type:
        return None
    if table.is_splat:
        return table.scalar_at(0)
    position = 0
    for expr, size in zip(op.map.results, table.type.shape, strict=True):
        if not isinstance(expr, AffineConstant) or not 0 <= expr.value < size:
            return None
        position = position * size + expr.value
    return table.scalar_at(position)


@folds.on(DelinearizeIndex, LinearizeIndex)
def inline_constant_sizes(op: DelinearizeIndex | LinearizeIndex) -> Op | None:
    dynamic, static = split(with_constants(mixed(op.dynamic_basis, op.static_basis), at_least=1))
    if static == op.static_basis:
        return None
    op.dynamic_basis, op.static_basis = dynamic, static
    return op


@folds.on(DelinearizeIndex)
def evaluate_digits(op: DelinearizeIndex) -> Sequence[Folded] | None:
    if len(op.results) == 1:
        return [op.linear_index]
    rest, digits = op.linear_index.const, []
    if rest is None or op.dynamic_basis or not op.results:
        return None
    for size in reversed(op.static_basis[1 - len(op.results) :]):
        rest, digit = divmod(rest, size)
        digits.append(digit)
    return [IntegerAttr(digit, index) for digit in [rest, *reversed(digits)]]


@folds.on(LinearizeIndex)
def evaluate_linear_index(op: LinearizeIndex) -> Folded | None:
    digits = op.multi_index
    if len(digits) < 2:
        return digits[0] if digits else IntegerAttr(0, index)
    if op.dynamic_basis or any([digit.const is None for digit in digits]):
        return None
    total = digits[0].const
    for digit, size in zip(digits[1:], op.static_basis[1 - len(digits) :], strict=True):
        total = total * size + digit.const
    return IntegerAttr(total, index)
