"""An op that brings its own lowering to the LLVM dialect."""

from gpuopt.dialects import llvm
from gpuopt.ir import PURE, Op, Result, Value, index, operand, result
from gpuopt.passes.to_llvm.contributions import llvm_rules


class Twice(Op, name="demo.twice", traits=PURE):
    value: Value = operand(index)
    out: Result = result(index)
    syntax = "$value attr-dict"


@llvm_rules.on(Twice)
def twice(op, new, rw):
    return llvm.Add(new.value, new.value)
