"""What the ops of nvvm and rocdl that read a register share."""

from __future__ import annotations

from gpuopt.dialects.llvm.attributes.ranges import CONSTANT_RANGE, ConstantRangeAttr
from gpuopt.dialects.llvm.types import VALUE
from gpuopt.ir import PURE, Op, Result, prop, result


class RegisterRead(Op, traits=PURE):
    """Reads a register, whose `range` may be known."""

    out: Result = result(VALUE)
    range: ConstantRangeAttr | None = prop(CONSTANT_RANGE, optional=True)
    syntax = "(`range` $range^)? attr-dict `:` type($out)"
