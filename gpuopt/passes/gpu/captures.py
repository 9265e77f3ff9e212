"""The values that the body of an op uses from outside."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir import Op, Value

Site = tuple[Op, int]  # an op and the position of one of its operands


def captures(body_ops: Sequence[Op]) -> dict[Value, list[Site]]:
    """Each value that none of `body_ops` or their blocks defines, in order of first use, and its uses among them."""
    blocks = {op.parent for op in body_ops}
    used = set[Value]().union(*[op.operands for op in body_ops])
    outside = {value for value in used if value.block not in blocks}
    found: dict[Value, list[Site]] = {}
    for op in body_ops:
        if not outside.isdisjoint(op.operands):
            for position, value in enumerate(op.operands):
                if value in outside:
                    found.setdefault(value, []).append((op, position))
    return found


def redirect(sites: Sequence[Site], value: Value) -> None:
    for op, position in sites:
        op.set_operand(position, value)
