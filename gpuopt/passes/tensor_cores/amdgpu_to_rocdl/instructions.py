"""Finds and builds the rocdl dialect's ops by name."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import llvm, rocdl
from gpuopt.ir import Decline, Op, Type, Value


def find(name: str) -> type[Op] | None:
    """`rocdl.NAME`, if there is such an op."""
    return rocdl.DIALECT.find_op(f"rocdl.{name}")


def instruction(name: str, operands: Sequence[Value], result: Type | None = None, *numbers: int) -> Op:
    """`numbers` are its properties that have no default, in order."""
    kind = find(name)
    assert kind, name
    required = [field for field in kind.declaration.props if field.arity == "one" and field.default is None]
    for field, number in zip(required, numbers, strict=True):
        if field.kind is llvm.I1 and number > 1:
            raise Decline(f"a word has no pair of bytes number {number}")
    attrs = {field.key: field.encode(number) for field, number in zip(required, numbers, strict=True)}
    return kind.create(operands, [result] if result else [], attrs)
