"""The data layout that holds at an op, by the `dlti.dl_spec` of the ops around it."""

from __future__ import annotations

from functools import cache

from gpuopt.ir import Attribute, DenseAttr, IntegerAttr, Op, StringAttr, index
from gpuopt.ir.builtin.data_layout import DataLayout, Pointer


class ScopedLayout(DataLayout):
    def __init__(self, specs: tuple[Attribute, ...]) -> None:
        """`specs` go from the outermost in."""
        entries = {entry.key: entry.value for spec in specs for entry in getattr(spec, "entries", ())}
        pointers = {}
        for key, value in entries.items():
            if hasattr(key, "address_space") and isinstance(value, DenseAttr) and (numbers := value.values()):
                pointers[key.address_space] = Pointer(numbers[0], numbers[0])
        width, stack = entries.get(index), entries.get(StringAttr("dlti.stack_alignment"))
        super().__init__(width.value if isinstance(width, IntegerAttr) else 64, pointers)
        self.is_big_endian = entries.get(StringAttr("dlti.endianness")) is StringAttr("big")
        self.stack_alignment = stack.value // 8 if isinstance(stack, IntegerAttr) else None  # in bytes


_layout_of = cache(ScopedLayout)


def layout_at(op: Op) -> ScopedLayout:
    specs = [scope.get_attr("dlti.dl_spec") for scope in (op, *op.ancestors())]
    return _layout_of(tuple(filter(None, reversed(specs))))
