"""The checks on discardable attributes that are called `spirv.x`."""

from __future__ import annotations

from gpuopt.dialects.spirv.attributes.records import ENTRY_POINT_ABI, TARGET_ENV, EntryPointABI, TargetEnv
from gpuopt.ir import Attribute, Op


def verify_attribute(op: Op, name: str, attr: Attribute) -> None:
    if name == ENTRY_POINT_ABI:
        if not isinstance(attr, EntryPointABI):
            raise op.plain_error(f"'{name}' attribute must be an entry point ABI attribute")
    elif name != TARGET_ENV:
        raise op.plain_error(f"found unsupported '{name}' attribute on operation")
    elif not isinstance(attr, TargetEnv):
        raise op.plain_error(f"'{name}' must be a spirv::TargetEnvAttr")
