"""Rewrites the ops that the lowering of a whole program has left into ops that it takes."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import arith, bufferization, gpu, math, memref, vector
from gpuopt.ir import Block, Op, Region, Rewriter, Rules, Value, VectorType, element_of
from gpuopt.passes.arith.math_calls import libm_rules
from gpuopt.passes.arith.math_functions import call_functions
from gpuopt.passes.bufferize.deallocation.lowering import allocate_copy
from gpuopt.passes.memref.expand import expand_realloc
from gpuopt.rewrite.conversion import Target, convert

_rules = Rules()
_rules.add(bufferization.Clone, allocate_copy)


def expand_leftovers(scope: Op, left: Sequence[Op]) -> bool:
    """Says whether any is gone."""
    rw = Rewriter()
    for op in left:
        if op.is_erased:
            continue
        for rule in _rules.of(type(op)):
            rw.build_at(op)
            if made := rule(op, rw):
                rw.replace(op, made)
    if any(isinstance(op, memref.Realloc) for op in left):
        expand_realloc(scope)
    if any(isinstance(op, (math.IPowI, math.FPowI)) for op in left):
        call_functions(scope, lambda op: isinstance(op, math.CountLeadingZeros))
    if any(map(_needs_libm, left)):
        convert(scope, libm_rules, Target(otherwise=lambda op: None if _needs_libm(op) else True))
    return any(op.is_erased for op in left)


def _needs_libm(op: Op) -> bool:
    """A kernel cannot call the host's library."""
    return bool(libm_rules.of(type(op))) and op.enclosing(gpu.Module) is None


@_rules.on(math.IsInf)
def compare_with_infinity(op: math.IsInf, rw: Rewriter) -> Op:
    return arith.CmpF("oeq", rw(math.AbsF(op.operand)), rw(arith.constant(float("inf"), op.operand.type)))


@_rules.on(memref.AtomicRMW)
def multiply_in_a_loop(op: memref.AtomicRMW, rw: Rewriter) -> Op | None:
    """LLVM has no atomic product."""
    if op.kind not in ("muli", "mulf"):
        return None
    body = Region()
    block = body.insert(Block([op.value.type], op.loc))
    multiply = arith.MulI if op.kind == "muli" else arith.MulF
    rw.move_to_end(block)
    rw.insert(memref.AtomicYield(rw(multiply(block.args[0], op.value))))
    rw.move_before(op)
    return memref.GenericAtomicRMW.create([op.memref, *op.indices], op.result_types, {}, [body])


@_rules.on(arith.AddUIExtended, arith.MulExtended, math.Sincos, math.AbsI)
@_rules.on(math.CountLeadingZeros, math.CountTrailingZeros)
def on_one_row(op: Op, rw: Rewriter) -> list[Value] | None:
    """Their rules take no vector of several dimensions."""
    type = op.operands[0].type
    if not isinstance(type, VectorType) or type.rank < 2 or type.is_scalable:
        return None
    rows = [rw(vector.ShapeCast(each, VectorType((type.size,), type.element))) for each in op.operands]
    row_types = [VectorType((type.size,), element_of(each)) for each in op.result_types]
    flat = rw.insert(op.create(rows, row_types, op.attrs))
    return [rw(vector.ShapeCast(row, whole)) for row, whole in zip(flat.results, op.result_types, strict=True)]
