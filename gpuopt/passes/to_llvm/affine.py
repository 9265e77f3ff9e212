"""Lowers the affine dialect to arith, memref, vector and scf."""

from __future__ import annotations

import math
from collections.abc import Callable

from gpuopt.dialects import affine, arith, memref, scf
from gpuopt.dialects.affine.expansion import bad_division, expand, expand_digits, expand_extreme, expand_linear_index
from gpuopt.dialects.affine.ops.dma import Dma
from gpuopt.interfaces.flow import last_op
from gpuopt.ir import (
    AffineMap,
    Block,
    Builder,
    Decline,
    IntegerSet,
    IntegerType,
    Op,
    Region,
    Replacement,
    Rules,
    Value,
    i1,
    report,
)
from gpuopt.passes.to_llvm.leftovers import NotLowered
from gpuopt.rewrite.conversion import Converter, Target

rules = Rules()


def lower_affine(root: Op) -> None:
    """Lower affine loops, conditions, accesses and index ops to scf, memref, vector and arith.

    %v = affine.load %m[%i + 1] : memref<8xf32>   =>   %c1 = arith.constant 1 : index
                                                       %0 = arith.addi %i, %c1 : index
                                                       %v = memref.load %m[%0] : memref<8xf32>
    """
    converter = _KeepingConverter(rules, Target(["arith", "memref", "scf", "vector"], dynamic={"affine": _must_stay}))
    for op, reason in converter.run([root]).items():
        report(NotLowered(op, reason))
    for op in converter.dead:
        op.erase()


def _must_stay(op: Op) -> bool | None:
    for _, attr in op.attrs.items:
        map = attr.as_map if isinstance(attr, IntegerSet) else attr
        if isinstance(map, AffineMap) and (problem := bad_division(map)):
            report(NotLowered(op, problem))
            return True
    return None


class _KeepingConverter(Converter):
    """Leaves replaced ops in place until the end: folds ask where their operands are defined."""

    def __init__(self, rules: Rules, target: Target) -> None:
        super().__init__(rules, target)
        self.dead: list[Op] = []

    def erase(self, op: Op) -> None:
        self.dead.append(op)


@rules.on(affine.Apply)
def _apply(op: affine.Apply, new: affine.Apply, rw: Converter) -> Replacement:
    return expand(rw, op.map, new.operands)


@rules.on(affine.MinMax)
def _extreme(op: affine.MinMax, new: affine.MinMax, rw: Converter) -> Replacement:
    return expand_extreme(rw, op.map, new.operands, op.is_max)


@rules.on(affine.Access)
def _access(op: affine.Access, new: affine.Access, rw: Converter) -> Replacement:
    buffer, map, values = new.parts
    indices = expand(rw, map, values)
    if isinstance(op, affine.Prefetch):
        return memref.Prefetch(buffer, indices, op.is_write, op.locality_hint, op.is_data_cache)
    if not op.is_vector:
        return memref.Store(new.moved, buffer, indices) if op.is_store else memref.Load(buffer, indices)
    from gpuopt.dialects import vector

    return vector.Store(new.moved, buffer, indices) if op.is_store else vector.Load(buffer, indices, op.moved.type)


@rules.on(Dma)
def _dma(op: Dma, new: Dma, rw: Converter) -> Replacement:
    places, (count, *stride) = new.split()
    *data, tag = [[place.memref, *expand(rw, place.map, place.indices)] for place in places]
    if isinstance(op, affine.DmaWait):
        return memref.DmaWait(tag[0], tag[1:], count)
    return memref.DmaStart([*data[0], *data[1], count, *tag, *stride])


@rules.on(affine.Yield)
def _yield(op: affine.Yield, new: affine.Yield, rw: Converter) -> Replacement | None:
    if op.parent_op and op.parent_op.dialect == "affine":
        return None  # its parent stays
    return () if isinstance(op.parent_op, scf.Parallel) else scf.Yield(new.operands)


@rules.on(affine.For)
def _for(op: affine.For, new: affine.For, rw: Converter) -> Replacement:
    lower = expand_extreme(rw, *new.lower, is_max=True)
    upper = expand_extreme(rw, *new.upper, is_max=False)
    return scf.For(lower, upper, rw(arith.index_constant(op.step)), new.inits, op.result_types, Region(op.body))


@rules.on(affine.If)
def _if(op: affine.If, new: affine.If, rw: Converter) -> Replacement:
    zero, map, holds = rw(arith.index_constant(0)), op.condition.as_map, None
    for expr, is_equality in zip(map.results, op.condition.equalities, strict=True):
        (value,) = expand(rw, map.with_results([expr]), new.operands)
        test = rw(arith.CmpI("eq" if is_equality else "sge", value, zero))
        holds = rw(arith.AndI(holds, test)) if holds else test
    branches = [Region(*region.blocks) for region in op.regions]
    return scf.If(holds or rw(arith.constant(1, i1)), op.result_types, *branches)


# For each reduction: the op, and its identity.
_REDUCTIONS: dict[str, tuple[Callable[[Value, Value], Op], float]] = {
    "addf": (arith.AddF, 0),
    "mulf": (arith.MulF, 1),
    "maximumf": (arith.MaximumF, -math.inf),
    "minimumf": (arith.MinimumF, math.inf),
    "addi": (arith.AddI, 0),
    "muli": (arith.MulI, 1),
    "andi": (arith.AndI, -1),
    "ori": (arith.OrI, 0),
}


@rules.on(affine.Parallel)
def _parallel(op: affine.Parallel, new: affine.Parallel, rw: Converter) -> Replacement:
    for kind, type in zip(op.reductions, op.result_types, strict=True):
        if kind not in _REDUCTIONS or (isinstance(type, IntegerType) and type.sign):
            raise Decline(f"arith has no op for the reduction \"{kind}\" of '{type}'")
    if not op.steps or min(op.steps) <= 0:
        raise Decline("'scf.parallel' needs at least one loop, and positive steps")
    lower, upper = [], []
    for first, end in zip(new.bounds(upper=False), new.bounds(upper=True), strict=True):
        lower.append(expand_extreme(rw, *first, is_max=True))
        upper.append(expand_extreme(rw, *end, is_max=False))
    steps = [rw(arith.index_constant(step)) for step in op.steps]
    inits, combiners, end_op = [], [], last_op(op.region)
    for kind, type in zip(op.reductions, op.result_types, strict=True):
        combine, identity = _REDUCTIONS[kind]
        inits.append(rw(arith.constant(identity, type)))
        block = Block([type, type], op.loc)
        b = Builder(op.loc).move_to_end(block)
        b.insert(scf.ReduceReturn(b(combine(*block.args))))
        combiners.append(Region(block))
    Builder(end_op.loc).move_before(end_op).insert(scf.Reduce(end_op.operands, combiners))
    return scf.Parallel(lower, upper, steps, inits, op.result_types, Region(op.region.entry))


@rules.on(affine.DelinearizeIndex)
def _delinearize(op: affine.DelinearizeIndex, new: affine.DelinearizeIndex, rw: Converter) -> Replacement:
    return expand_digits(rw, new)


@rules.on(affine.LinearizeIndex)
def _linearize(op: affine.LinearizeIndex, new: affine.LinearizeIndex, rw: Converter) -> Replacement:
    return expand_linear_index(rw, op, new)
