"""Rewrites the ops that no lowering to the LLVM dialect takes into ops that one does, for a whole program."""

from __future__ import annotations

from gpuopt.dialects import arith, gpu, math, memref
from gpuopt.ir import Block, Op, Region, Rewriter, Rules, VectorType
from gpuopt.passes.arith.math_calls import libm_rules
from gpuopt.passes.arith.math_functions import call_functions
from gpuopt.passes.memref.expand import expand_realloc
from gpuopt.passes.to_llvm.math import rules as intrinsic_rules
from gpuopt.rewrite.conversion import Target, convert

_rules = Rules()


def _is_on_host(op: Op) -> bool:
    """Kernels have a library of their own."""
    return op.enclosing(gpu.Module) is None


def _needs_loop(op: Op) -> bool:
    has_many_exponents = isinstance(op, math.FPowI) and isinstance(op.rhs.type, VectorType)
    return isinstance(op, math.IPowI) or (has_many_exponents and _is_on_host(op))


def _needs_libm(op: Op) -> bool:
    return bool(libm_rules.of(type(op))) and not intrinsic_rules.of(type(op)) and _is_on_host(op)


def expand_for_llvm(scope: Op) -> None:
    rw, ops = Rewriter(), scope.walk()
    for op in ops:
        for rule in _rules.of(type(op)):
            rw.move_before(op).loc = op.loc
            if made := rule(op, rw):
                rw.replace(op, made)
    if any(isinstance(op, memref.Realloc) for op in ops):
        expand_realloc(scope)
    maths = [op for op in ops if op.dialect == "math" and not op.is_erased]
    needs_loop, needs_libm = any(map(_needs_loop, maths)), any(map(_needs_libm, maths))
    if needs_loop:
        call_functions(scope, lambda op: not _needs_loop(op))
    if needs_libm:
        convert(scope, libm_rules, Target(otherwise=lambda op: None if _needs_libm(op) else True))


@_rules.on(math.IsInf)
def compare_with_infinity(op: math.IsInf, rw: Rewriter) -> Op | None:
    if not _is_on_host(op):
        return None
    return arith.CmpF("oeq", rw(math.AbsF(op.operand)), rw(arith.constant(float("inf"), op.operand.type)))


@_rules.on(memref.AtomicRMW)
def multiply_in_a_loop(op: memref.AtomicRMW, rw: Rewriter) -> Op | None:
    """LLVM has no atomic product."""
    if op.kind not in ("muli", "mulf"):
        return None
    body = Region()
    block = body.insert(Block([op.value.type], op.loc))
    product = rw.move_to_end(block)((arith.MulI if op.kind == "muli" else arith.MulF)(block.args[0], op.value))
    rw.insert(memref.AtomicYield(product))
    rw.move_before(op)
    return memref.GenericAtomicRMW.create([op.memref, *op.indices], op.result_types, {}, [body])
