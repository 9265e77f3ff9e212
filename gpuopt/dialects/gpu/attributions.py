"""Attributions: buffers that a `gpu.func` or `gpu.launch` declares as extra arguments of its body.

The workgroup buffers come first, and the attribute `workgroup_attributions` counts them.
"""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.gpu.attributes.enums import address_space_of
from gpuopt.ir import Argument, DictAttr, MemRefType, Op, Parser, Printer, Value

WORKGROUP_COUNT = "workgroup_attributions"


def parse_attributions(p: Parser, keyword: str, attrs: bool = False) -> list[Argument]:
    if not p.accept(keyword):
        return []
    return p.arguments(attrs)


def print_attributions(
    p: Printer, keyword: str, buffers: Sequence[Value], attrs: Sequence[DictAttr] | None = ()
) -> None:
    if buffers:
        texts = [f"{p.name(buffer)} : {buffer.type.text}" for buffer in buffers]
        for position, given in zip(range(len(texts)), attrs or (), strict=False):
            texts[position] += f" {given.text}" if given.items else ""
        p.write(f" {keyword}({', '.join(texts)})")


def verify_attributions(op: Op, space: str, buffers: Sequence[Value]) -> None:
    for buffer in buffers:
        if not isinstance(buffer.type, MemRefType):
            raise op.error("expected memref type in attribution")
        # A space that is a number has been lowered already, and means what the target says.
        if address_space_of(buffer.type.space) not in (None, space):
            raise op.error(f"expected memory space {space} in attribution")
