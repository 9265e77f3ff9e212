"""Changes the ranges of scf loops: arithmetic moves into them, or a copy gets constant ones."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.analysis.affine.bounds import is_at_most
from gpuopt.dialects import affine, arith, scf
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.ir import AffineConstant, Block, Op, Region, Rewriter, Value, ValueMap, index


def scf_for_loop_range_folding(root: Op) -> None:
    """Move into an scf.for's range an addition, or a product with a positive factor, that is its variable's only use.

    scf.for %i = %a to %b step %s {          scf.for %j = %a + %k to %b + %k step %s {
      %j = arith.addi %i, %k           =>
    """
    rw = Rewriter()
    for loop in root.find(scf.For):
        # In a narrower type the new bounds could wrap around, where the results of the ops did no harm by doing so.
        while loop.step.type is index and not loop.unsigned_cmp and _fold_into_range(rw, loop):
            pass


def _fold_into_range(rw: Rewriter, loop: scf.For) -> bool:
    variable = loop.induction_var
    user = variable.users[0] if variable.use_count == 1 else None
    if not isinstance(user, (arith.AddI, arith.MulI)):
        return False
    other = user.rhs if user.lhs is variable else user.lhs
    if not loop.defined_outside(other) or (isinstance(user, arith.MulI) and not is_at_most(1, other)):
        return False
    rw.move_before(loop)
    for position in range(3 if isinstance(user, arith.MulI) else 2):
        loop.set_operand(position, rw.clone(user, {variable: loop.operands[position]}).result)
    rw.replace(user, variable)
    return True


def scf_for_loop_specialization(root: Op) -> None:
    """Give each scf.for whose upper bound is an affine.min with a constant a copy for when it is that constant.

    %n = affine.min (%m, 4)                   scf.if %n == 4 { scf.for %i = %c0 to %c4 ... }
    scf.for %i = %c0 to %n ...          =>    else { scf.for %i = %c0 to %n ... }
    """
    for loop in root.find(scf.For):
        _specialize(Rewriter(loop.loc), loop, [loop.upper_bound])


def scf_parallel_loop_specialization(root: Op) -> None:
    """Give each scf.parallel whose upper bounds are affine.min with constants a copy for when they are those.

    %n = affine.min (%m, 4)                   scf.if %n == 4 { scf.parallel (%i) = (%c0) to (%c4) ... }
    scf.parallel (%i) = (%c0) to (%n)   =>    else { scf.parallel (%i) = (%c0) to (%n) ... }
    """
    for loop in root.find(scf.Parallel):
        _specialize(Rewriter(loop.loc), loop, loop.upper_bound)


def _specialize(rw: Rewriter, loop: Op, bounds: Sequence[Value]) -> None:
    limits = []
    for bound in bounds:
        results = bound.op.map.results if isinstance(bound.op, affine.Min) else ()
        numbers = [expr.value for expr in results if isinstance(expr, AffineConstant)]
        if not numbers:
            return
        limits.append(min(numbers))
    rw.move_before(loop)
    constants: ValueMap = {}
    condition = None
    for bound, limit in zip(bounds, limits, strict=True):
        constants[bound] = as_value(rw, limit)
        is_at_limit = rw(arith.CmpI("eq", bound, constants[bound]))
        condition = is_at_limit if condition is None else rw(arith.AndI(condition, is_at_limit))
    assert condition is not None
    branch = rw.insert(scf.If(condition, loop.result_types, Region(Block()), Region(Block())))
    for region, mapping in zip(branch.regions, (constants, {}), strict=True):
        rw.insert(scf.Yield(rw.move_to_end(region.entry).clone(loop, mapping).results))
    rw.replace(loop, branch)
