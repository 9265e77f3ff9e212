"""The checks on discardable attributes that are called `llvm.x`."""

from __future__ import annotations

from gpuopt.ir import Attribute, Op, StringAttr


def verify_attribute(op: Op, name: str, attr: Attribute) -> None:
    if name == "llvm.data_layout" and not isinstance(attr, StringAttr):
        raise op.error("expected 'llvm.data_layout' to be a string attributes")
