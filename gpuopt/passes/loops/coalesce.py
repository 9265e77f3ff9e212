"""Makes one loop of a perfect nest."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

from gpuopt.analysis.affine.bounds import is_at_most
from gpuopt.dialects import affine, arith, scf
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.affine.operands import is_symbol, scope_of
from gpuopt.dialects.affine.ops.control import SYMBOL_IDENTITY
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.interfaces.views import Index, with_constants
from gpuopt.ir import AffineDim, AffineMap, AffineSymbol, IntegerType, Op, Rewriter, Value, index
from gpuopt.passes.loops.affine_bounds import set_bounds
from gpuopt.passes.loops.nests import AnyLoop, fits_type, inline_iteration, perfect_nest

_D0, _S0, _S1, _S2 = AffineDim(0), AffineSymbol(0), AffineSymbol(1), AffineSymbol(2)


def affine_loop_coalescing(root: Op) -> None:
    """Make one loop of each perfect nest of scf.for, or of affine.for from 0 by 1, whose bounds are known before it.

    scf.for %i = %c0 to %c8 step %c1 {          scf.for %n = %c0 to %c32 step %c1 {
      scf.for %j = %c0 to %c4 step %c1 {   =>     %i, %j = affine.delinearize_index %n into (8, 4)
    """
    rw = Rewriter()
    for op in root.walk():
        if isinstance(op, (affine.For, scf.For)) and not op.is_erased:
            coalesce_nest(rw, op)


def coalesce_nest(rw: Rewriter, outer: affine.For | scf.For) -> bool:
    """Coalesce each band that can be, of the perfect nest that starts at `outer`. Says whether there was one."""
    if isinstance(outer, scf.For):
        return any([_coalesce_scf(rw, band) for band in _bands(perfect_nest(outer))])
    return any([_coalesce_affine(rw, band) for band in _bands(perfect_nest(outer))])


def _bands(nest: list[AnyLoop]) -> list[list[AnyLoop]]:
    """The longest runs of loops whose bounds are defined before the first, from the inside out."""
    bands, end = [], len(nest)
    while end > 1:
        start = next(start for start in range(end) if _is_band(nest[start:end]))
        if end - start > 1:
            bands.append(nest[start:end])
        end = start
    return bands


def _is_band(loops: list[AnyLoop]) -> bool:
    return all(
        all(map(loops[0].defined_outside, inner.operands[: len(inner.operands) - len(inner.results)]))
        and [*inner.initial_values] == [*outer.carried_args]
        and [*inner.results] == [*outer.yielded_values]
        and all([value.use_count == 1 for value in outer.carried_args])
        for outer, inner in pairwise(loops)
    )


def _at_least_zero(rw: Rewriter, counts: Sequence[Index]) -> list[Index]:
    """Two negative counts would have a positive product, so all that may be negative but one are raised to zero."""
    doubtful = [position for position, count in enumerate(counts) if not is_at_most(0, count)]
    raised = list(counts)
    for position in doubtful[1:]:
        count = counts[position]
        if isinstance(count, int):
            raised[position] = 0
        else:
            raised[position] = rw(arith.MaxSI(count, as_value(rw, 0, count.type)))
    return raised


def _coalesce_affine(rw: Rewriter, band: list[affine.For]) -> bool:
    outer = band[0]
    if outer.results or any([loop.step != 1 or loop.lower_bound_map.constant_value != 0 for loop in band]):
        return False
    if not all([is_symbol(value, scope_of(outer)) for loop in band for value in loop.upper_bound_operands]):
        return False
    rw.build_at(outer)

    def combined(kind: AffineMap, first: Value, second: Value) -> Value:
        return rw(affine.Apply(kind, [first, second]))

    product, remainder, quotient = [AffineMap(1, 1, (expr,)) for expr in (_D0 * _S0, _D0 % _S0, _D0 // _S0)]
    counts: list[Value] = []
    total, may_be_negative = None, False
    for loop in band:
        count = rw((affine.Apply if len(loop.upper_bound_map.results) == 1 else affine.Min)(*loop.upper))
        if not is_at_most(0, count):
            count = rw(arith.MaxSI(count, as_value(rw, 0))) if may_be_negative else count
            may_be_negative = True
        counts.append(count)
        total = count if total is None else combined(product, total, count)
    assert total is not None
    set_bounds(outer, upper=(SYMBOL_IDENTITY, [total]))
    rw.move_to_start(outer.body)
    rest: Value = outer.body.args[0]
    users, digits = set(rest.users), []
    for count in reversed(counts[1:]):
        digits.append(combined(remainder, rest, count))
        rest = combined(quotient, rest, count)
    rw.replace_uses(outer.body.args[0], rest, users.__contains__)
    for loop, digit in zip(reversed(band), digits, strict=False):
        inline_iteration(rw, loop, digit)
    return True


def _coalesce_scf(rw: Rewriter, band: list[scf.For]) -> bool:
    outer, type = band[0], band[0].step.type
    if any([loop.step.type is not type or loop.unsigned_cmp or loop.step.const == 0 for loop in band]):
        return False
    if type is not index and not _product_fits(band):
        return False
    rw.loc = outer.loc
    for loop in band:
        _normalize(rw, loop, outer, band[-1])
    counts = _at_least_zero(rw.move_before(outer), [loop.upper_bound for loop in band])
    variable = outer.induction_var
    users = set(variable.users)
    if type is index:
        total: Index = 1
        for count in counts:
            total = apply(rw, _S0 * _S1, symbols=[total, count])
        outer.upper_bound = as_value(rw, total)
        split = affine.DelinearizeIndex.build(variable, with_constants(counts, at_least=1))
        digits = list(rw.move_to_start(band[-1].body).insert(split).results)
    else:
        sizes = [as_value(rw, count, type) for count in counts]
        outer.upper_bound = reduce(lambda product, size: rw(arith.MulI(product, size)), sizes)
        rw.move_to_start(band[-1].body)
        digits = [variable]
        for size in reversed(sizes[1:]):
            remainder, quotient = rw(arith.RemSI(digits[0], size)), rw(arith.DivSI(digits[0], size))
            digits[:1] = quotient, remainder
    rw.replace_uses(variable, digits[0], users.__contains__)
    for loop, digit in reversed(list(zip(band[1:], digits[1:], strict=True))):
        inline_iteration(rw, loop, digit)
    return True


def _product_fits(band: list[scf.For]) -> bool:
    """Whether the type of the loops' variables is known to hold the number of all their iterations."""
    type = band[0].step.type
    assert isinstance(type, IntegerType)
    counts = [2**type.width if loop.trip_count is None else loop.trip_count for loop in band]
    return type.width >= 64 or fits_type(math.prod(counts), type)


def _normalize(rw: Rewriter, loop: scf.For, outer: scf.For, inner: scf.For) -> None:
    """Make a loop of the band from `outer` to `inner` count from 0 by 1."""
    lower, upper, step = loop.operands[:3]
    type, variable = step.type, loop.induction_var
    is_normal, users = lower.const == 0 and step.const == 1, set(variable.users)
    rw.move_before(outer)
    if type is index:
        count = apply(rw, (_S1 - _S0).ceildiv(_S2), symbols=[lower, upper, step])
    elif is_normal:
        return
    else:
        count = rw.fold(arith.CeilDivSI(rw.fold(arith.SubI(upper, lower)), step))
    loop.lower_bound, loop.upper_bound, loop.step = [as_value(rw, each, type) for each in (0, count, 1)]
    if not is_normal:
        rw.move_to_start(inner.body)
        if type is index:
            former = as_value(rw, apply(rw, _D0 * _S1 + _S0, [variable], [lower, step]))
        else:
            former = variable if step.const == 1 else rw(arith.MulI(variable, step))
            former = former if lower.const == 0 else rw(arith.AddI(former, lower))
        rw.replace_uses(variable, former, users.__contains__)
