"""The pass that gives OpenMP's ops the types of the LLVM dialect."""

from __future__ import annotations

from gpuopt.dialects import omp
from gpuopt.ir import Op, Rules
from gpuopt.passes.to_llvm import arith, cf, func, memref
from gpuopt.passes.to_llvm.lowering import LEGAL, Lowering
from gpuopt.passes.to_llvm.types import LLVMTypes
from gpuopt.rewrite.conversion import Target, retype

_KINDS = omp.Parallel, omp.WsLoop, omp.LoopNest, omp.Yield, omp.DeclareReduction
_rules = Rules()


_rules.on(*_KINDS)(retype)


def convert_openmp_to_llvm(root: Op) -> None:
    """Lower arith, cf, memref and func to the LLVM dialect, and give OpenMP's loops the types of that.

        omp.loop_nest (%i) : index = (%c0) to (%n) step (%c1) { ... }

    becomes

        omp.loop_nest (%i) : i64 = (%0) to (%n) step (%1) { ... }

    The omp ops themselves stay, as `mlir-translate` expects.
    """
    types = LLVMTypes()

    def is_legal(op: Op) -> bool:
        arguments = [argument for body in op.regions if not body.is_empty for argument in body.args]
        return all(types.convert(value.type) is value.type for value in (*op.operands, *arguments))

    rules = arith.rules + cf.rules + cf.host_assert_rules + memref.rules + func.rules + _rules
    Lowering(rules, types, Target(legal=LEGAL, dynamic={kind.name: is_legal for kind in _KINDS})).lower(root)
