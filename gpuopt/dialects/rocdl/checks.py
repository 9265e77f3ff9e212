"""The checks on discardable attributes that are called `rocdl.x`."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.ir import Attribute, Op


def verify_attribute(op: Op, name: str, attr: Attribute) -> None:
    if name == "rocdl.kernel" and not isinstance(op, llvm.Func):
        raise op.plain_error(f"'\"{name}\"' attribute attached to unexpected op")
