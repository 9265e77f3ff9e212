"""Lowers the reductions of tosa."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import nan

from gpuopt.dialects import arith, linalg, tensor, tosa
from gpuopt.dialects.linalg.indexing import identity
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.vector.maps import picking
from gpuopt.ir import (
    Attribute,
    Builder,
    Decline,
    FloatType,
    IntegerType,
    Op,
    Rules,
    TensorType,
    Type,
    Value,
    bf16,
    f32,
    i1,
)
from gpuopt.passes.tosa.building import (
    computable,
    dynamic_sizes,
    extreme,
    filled,
    is_nan,
    named,
    pointwise,
    ranked,
    resized,
    with_body,
)
from gpuopt.passes.tosa.to_tensor import expanded
from gpuopt.rewrite.conversion import Converter

reduction_rules = Rules()
Combiner = Callable[[Value, Value], Op]
# For floats, and for integers.
_COMBINERS: dict[type[Op], tuple[Combiner | None, Combiner]] = {
    tosa.ReduceSum: (arith.AddF, arith.AddI),
    tosa.ReduceProduct: (arith.MulF, arith.MulI),
    tosa.ReduceMax: (arith.MaximumF, arith.MaxSI),
    tosa.ReduceMin: (arith.MinimumF, arith.MinSI),
    tosa.ReduceAll: (None, arith.AndI),
    tosa.ReduceAny: (None, arith.OrI),
}


def _start(op: Op, type: IntegerType | FloatType) -> Attribute:
    if isinstance(op, tosa.ReduceExtreme):
        return extreme(type, least=isinstance(op, tosa.ReduceMax))
    return arith.number_attr(1 if isinstance(op, (tosa.ReduceProduct, tosa.ReduceAll)) else 0, type)


class _Remainder:
    """The shape that is left of a tensor without an axis."""

    def __init__(self, b: Builder, source: Value, axis: int) -> None:
        self.b = b
        self.dims = [dim for dim in range(ranked(source).rank) if dim != axis]
        self.shape = tuple(ranked(source).shape[dim] for dim in self.dims)
        self.sizes = dynamic_sizes(b, source, self.dims)

    def empty(self, element: Type) -> Value:
        return self.b(tensor.Empty(self.sizes, TensorType(self.shape, element)))

    def filled(self, element: Type, value: Value | Attribute) -> Value:
        return filled(self.b, TensorType(self.shape, element), self.sizes, value)


def _reduce_ignoring_nans(b: Builder, op: tosa.Reduction, rest: _Remainder, init: Value, combine: Combiner) -> Value:
    """The result is NaN only where all elements are."""

    def body(b: Builder, x: Value, _: Value, best: Value, all_nan: Value) -> Sequence[Value]:
        combined, x_is_nan = b(combine(x, best)), is_nan(b, x)
        return b(arith.Select(x_is_nan, best, combined)), b(arith.AndI(all_nan, x_is_nan))

    element = computable(op.input)
    flags = rest.filled(i1, b(arith.constant(1, i1)))
    best, all_nan = with_body(b, linalg.Reduce.build([op.input, op.input], [init, flags], [op.axis]), body).results
    nans = rest.filled(element, b(arith.constant(nan, element)))
    return b(named("select").build([all_nan, nans, best], [rest.empty(element)]))


@reduction_rules.on(tosa.Reduction)
def lower_reduction(op: tosa.Reduction, new: Op, rw: Converter) -> Value:
    element = computable(op.input)
    of_floats, of_integers = _COMBINERS[type(op)]
    combine = of_integers if isinstance(element, IntegerType) else of_floats
    if combine is None:
        raise Decline("its elements must be booleans")
    wide = f32 if element is bf16 and isinstance(op, tosa.ReduceSum) else element
    rest = _Remainder(rw, op.input, op.axis)
    init = rest.filled(wide, _start(op, wide))
    if isinstance(op, tosa.ReduceExtreme) and op.nan_mode == "IGNORE" and isinstance(element, FloatType):
        reduced = _reduce_ignoring_nans(rw, op, rest, init, combine)
    else:
        reduce = linalg.Reduce.build([op.input], [init], [op.axis])
        reduced = with_body(rw, reduce, lambda b, x, total: b(combine(resized(b, x, wide), total))).result
    if wide is not element:
        reduced = pointwise(rw, [reduced], rest.empty(element), lambda b, x, out: resized(b, x, element))
    groups = [[dim] for dim in rest.dims]
    if groups:
        neighbour = min(op.axis, len(groups) - 1)
        groups[neighbour] = sorted([*groups[neighbour], op.axis])
    kept = TensorType((*rest.shape[: op.axis], 1, *rest.shape[op.axis :]), element)
    return cast_to(rw, rw(expanded(rw, reduced, groups, kept)), op.output.type)


@reduction_rules.on(tosa.ArgMax)
def lower_argmax(op: tosa.ArgMax, new: Op, rw: Converter) -> Value:
    element = computable(op.input)
    positions = computable(op.output)
    rank = ranked(op.input).rank
    ignores_nans = op.nan_mode == "IGNORE" and isinstance(element, FloatType)

    def body(b: Builder, x: Value, where: Value, best: Value) -> Sequence[Value]:
        here = b(arith.IndexCast(b(linalg.Index(op.axis)), positions))
        if isinstance(element, IntegerType):
            wins = b(arith.CmpI("sgt", x, best))
        elif ignores_nans:  # the first number wins over the NaN that the search starts from
            wins = b(arith.AndI(b(arith.CmpF("ugt", x, best)), b(arith.CmpF("ord", x, x))))
        else:  # the first NaN wins
            wins = b(arith.AndI(b(arith.CmpF("ugt", x, best)), b(arith.CmpF("ord", best, best))))
        greater = b(arith.Select(wins, x, best))
        return b(arith.Select(wins, here, where)), greater

    rest = _Remainder(rw, op.input, op.axis)
    inits = [
        rest.filled(positions, arith.number_attr(0, positions)),
        rest.filled(element, arith.number_attr(nan, element) if ignores_nans else extreme(element, least=True)),
    ]
    maps = [identity(rank), picking(rank, rest.dims), picking(rank, rest.dims)]
    loops = ["reduction" if dim == op.axis else "parallel" for dim in range(rank)]
    found = with_body(rw, linalg.Generic.build([op.input], inits, maps, loops), body)
    return cast_to(rw, found.results[0], op.output.type)
