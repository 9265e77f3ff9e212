"""Inlining of SPIR-V functions."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import spirv
from gpuopt.dialects.spirv.ops.control import Construct
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.functions import Function
from gpuopt.interfaces.inlining import INLINING, Inlining
from gpuopt.ir import Block, Op, Value


@INLINING.on(spirv.FunctionCall, Construct)
class SpirvInlining(Inlining):
    def why_not_into(self, holder: Op, call: CallLike, callee: Function) -> str | None:
        return None

    def is_forbidden(self, call: CallLike, callee: Function) -> bool:
        return isinstance(callee, spirv.Func) and "DontInline" in callee.function_control

    def why_not_call(self, call: CallLike, callee: Function) -> str | None:
        returns = [op for op in callee.walk() if isinstance(op, (spirv.Return, spirv.ReturnValue))]
        if any([op.parent_op is not callee for op in returns]):
            return "it returns from within a selection or a loop"
        return None

    def branch(self, target: Block, values: Sequence[Value]) -> Op:
        return spirv.Branch.create(values, successors=[target])
