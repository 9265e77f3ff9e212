"""The values that the body of an op uses from outside."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gpuopt.ir import Op, Value

Site = tuple[Op, int]  # an op and the position of one of its operands


def captures(body_ops: Sequence[Op]) -> dict[Value, list[Site]]:
    """Each value that none of `body_ops` or their blocks defines, in order of first use, and its uses among them."""
    blocks = {op.parent for op in body_ops}
    found: dict[Value, list[Site]] = {}
    value: Any  # an op's result or a block's argument; `Value.block` would take twice as long
    for op in body_ops:
        for value in op.operands:
            if (value.op.parent if value.op else value.owner) not in blocks:
                break
        else:
            continue
        for position, value in enumerate(op.operands):
            if value.block not in blocks:
                found.setdefault(value, []).append((op, position))
    return found


def redirect(sites: Sequence[Site], value: Value) -> None:
    for op, position in sites:
        op.set_operand(position, value)
