"""The rules for the ops that raise and catch exceptions."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.ops.exceptions import Invoke, Landingpad, Resume, clause_keyword
from gpuopt.ir import Decline, Rules
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.instructions import bundles_of, call_of, weights_of
from gpuopt.targets.llvm_ir.operands import Constant, Operand
from gpuopt.targets.llvm_ir.spelling import convention_text, type_text, words

rules = Rules()
rules.add(Resume, lambda op, w: w.emit(llvm.void, "resume", w[op.value]))


@rules.on(Invoke)
def invoke(op: Invoke, w: BodyWriter) -> Operand:
    normal, unwind = w.targets(op)
    suffix = words(bundles_of(op, w), f"to {normal} unwind {unwind}{weights_of(op.branch_weights, w)}")
    return call_of(op, words("invoke", convention_text(op.cconv)), suffix, w)


@rules.on(Landingpad)
def landing_pad(op: Landingpad, w: BodyWriter) -> Operand:
    if not all(isinstance(w[clause], Constant) for clause in op.clauses):
        raise Decline("its clauses must be constants")
    clauses = [f"{clause_keyword(clause)} {w[clause]}" for clause in op.clauses]
    return w.emit(op.out.type, "landingpad", type_text(op.out.type), op.cleanup and "cleanup", *clauses)
