"""The llvm dialect: its types, its core ops, and the intrinsics that lowerings emit.

Exception handling, debug information and the rarer intrinsics pass through in generic form.
"""

# ruff: noqa: F403
from __future__ import annotations

from gpuopt.dialects.llvm.arithmetic import *
from gpuopt.dialects.llvm.attributes import *
from gpuopt.dialects.llvm.branches import *
from gpuopt.dialects.llvm.calls import *
from gpuopt.dialects.llvm.loop_annotations import *
from gpuopt.dialects.llvm.math_intrinsics import *
from gpuopt.dialects.llvm.memory import *
from gpuopt.dialects.llvm.memory_intrinsics import *
from gpuopt.dialects.llvm.symbols import *
from gpuopt.dialects.llvm.types import *
from gpuopt.dialects.llvm.values import *
from gpuopt.dialects.llvm.vector_intrinsics import *
from gpuopt.ir import Attribute, Op, StringAttr

PARTIAL = True


def verify_attribute(op: Op, name: str, attr: Attribute) -> None:
    if name == "llvm.data_layout" and not isinstance(attr, StringAttr):
        raise op.error("expected 'llvm.data_layout' to be a string attributes")
