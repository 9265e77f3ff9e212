"""Lowers the ub dialect to the LLVM dialect."""

from __future__ import annotations

from gpuopt.dialects import llvm, ub
from gpuopt.ir import NO_ATTRS, Op, Rules
from gpuopt.passes.to_llvm.lowering import Lowering, lower_reachable, one_to_one
from gpuopt.passes.to_llvm.types import LLVMTypes

rules = Rules()
one_to_one(rules, {ub.Unreachable: llvm.Unreachable}, lambda op: NO_ATTRS)


def convert_ub_to_llvm(root: Op, *, index_bitwidth: int = 0) -> None:
    """Lower ub ops to the LLVM dialect.

        %0 = ub.poison : index

    becomes

        %0 = llvm.mlir.poison : i64

    index-bitwidth: the width of `index`; 0 is 64.
    """
    lower_reachable(root, rules, LLVMTypes(index_bitwidth))


@rules.on(ub.Poison)
def poison(op: ub.Poison, new: ub.Poison, rw: Lowering) -> Op:
    return llvm.Poison(rw.types(op.out.type))
