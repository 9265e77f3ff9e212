"""The func dialect's canonical patterns."""

from __future__ import annotations

from gpuopt.dialects.func import Call, CallIndirect, Constant
from gpuopt.ir import Op, Rewriter, Rules

patterns = Rules()


@patterns.on(CallIndirect)
def call_known_function_directly(op: CallIndirect, rw: Rewriter) -> Op | None:
    callee = op.callee.op
    return Call(callee.value, op.args, op.result_types) if isinstance(callee, Constant) else None
