"""Unrolls an `scf.for`."""

from __future__ import annotations

from gpuopt.analysis.affine.bounds import is_at_most
from gpuopt.dialects import arith, scf
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.ir import Rewriter, Value
from gpuopt.passes.loops.nests import (
    append_copy,
    check_unrolled_size,
    fits_type,
    inline_iteration,
    is_empty,
    repeat_body,
)


def promote_single_iteration(rw: Rewriter, loop: scf.For) -> bool:
    """Replace a loop that runs once by its body."""
    if loop.trip_count != 1:
        return False
    inline_iteration(rw, loop, loop.lower_bound)
    return True


def unroll_fully(rw: Rewriter, loop: scf.For) -> bool:
    count = loop.trip_count
    return count is not None and (count == 0 or unroll(rw, loop, count))


def unroll(rw: Rewriter, loop: scf.For, factor: int) -> bool:
    """Make one iteration of each `factor`, and leave the rest to a copy. Says whether that could be done."""
    if is_empty(loop):
        return True
    count, (lower, upper, step) = loop.trip_count, loop.operands[:3]
    if factor == 1 and count is not None:
        promote_single_iteration(rw, loop)
        return True
    if not fits_type((step.const or 1) * factor, step.type):
        return False
    check_unrolled_size(loop, factor)
    rw.build_at(loop)
    if count is None:
        middle, long_step = _dynamic_bounds(rw, loop, factor)
    else:
        whole = count - count % factor
        middle = upper if whole == count else as_value(rw, lower.const + whole * step.const, step.type)
        long_step = as_value(rw, step.const * factor, step.type)
    if middle is not upper:
        rest = append_copy(rw, loop)
        rest.lower_bound = middle
        promote_single_iteration(rw, rest)
    loop.upper_bound, loop.step = middle, long_step

    def advanced(number: int) -> Value:
        return rw(arith.AddI(loop.induction_var, rw(arith.MulI(step, as_value(rw, number, step.type)))))

    repeat_body(rw, loop, factor, advanced)
    promote_single_iteration(rw, loop)
    return True


def _dynamic_bounds(rw: Rewriter, loop: scf.For, factor: int) -> tuple[Value, Value]:
    """Where the unrolled loop ends, and its step."""
    lower, upper, step = loop.operands[:3]
    if loop.unsigned_cmp or not is_at_most(lower, upper):
        upper = rw((arith.MaxUI if loop.unsigned_cmp else arith.MaxSI)(upper, lower))
    span = rw(arith.SubI(upper, lower))
    count = rw(arith.DivUI(rw(arith.AddI(span, rw(arith.SubI(step, as_value(rw, 1, step.type))))), step))
    group = as_value(rw, factor, step.type)
    whole = rw(arith.SubI(count, rw((arith.RemUI if loop.unsigned_cmp else arith.RemSI)(count, group))))
    return rw(arith.AddI(lower, rw(arith.MulI(whole, step)))), rw(arith.MulI(step, group))
