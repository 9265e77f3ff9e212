"""The check of discardable attributes named `linalg.x`."""

from __future__ import annotations

from gpuopt.dialects.linalg.attributes import MEMOIZED_MAPS
from gpuopt.ir import Attribute, Op, quote


def verify_attribute(op: Op, name: str, attr: Attribute) -> None:
    if name != MEMOIZED_MAPS:
        raise op.plain_error(f"attribute '{quote(name)}' not supported by the linalg dialect")
