"""Ops that make, name, view, choose or access a buffer: a memref, or what a pointer points into."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from gpuopt.ir import AffineMap, Attribute, MemRefType, Op, SymbolRef, Value, VectorType
from gpuopt.ir.properties import I64
from gpuopt.ir.symbols import lookup, references_in

ALIGNMENT = I64.where(
    "whose value is positive and whose value is a power of two > 0", lambda size: size > 0 and size.bit_count() == 1
)


class Allocation(Op):
    """Its first result is a new buffer. The field must declare the effect `ALLOCATE`."""

    is_on_stack: ClassVar[bool] = False  # it is freed when the nearest op that is an `ALLOCATION_SCOPE` ends


class GlobalVariable(Op):
    """A symbol that stands for a buffer. The attribute `constant` says that nothing writes to it."""

    @property
    def memory_space(self) -> Attribute | None:
        raise NotImplementedError


class GlobalAddress(Op):
    """Its result is the buffer of the symbol that it names."""

    @property
    def global_symbol(self) -> SymbolRef:
        return references_in(self.attrs)[0]

    def resolve(self) -> Op | None:
        return lookup(self, self.global_symbol)


class ViewLike(Op):
    """It has a result that points into the buffer of an operand: by default, the first into the first."""

    keeps_indices: ClassVar[bool] = False  # it is a cast: the same indices give the same element

    def view_source(self, result: Value) -> Value | None:
        """What a result is a view of. None for one that is no view."""
        return self.operands[0] if result is self.results[0] else None


class SelectLike(Op):
    """Its result is its second operand if the first is true, and otherwise its third."""

    @property
    def choices(self) -> Sequence[Value]:
        return self.operands[1:3]


class ExposesAddress(Op):
    """It makes an integer of its operand's address, from which another pointer to the buffer could be made."""


class MemoryAccess(Op):
    """A plain load or store of one element, or of a vector of neighbouring ones.

    By default its operands are what it stores, if it does; the memref; and a subscript for each dimension.
    """

    is_store: ClassVar[bool] = False

    @property
    def parts(self) -> tuple[Value, AffineMap, list[Value]]:
        """The memref, a map that gives the subscripts of the first element, and the map's operands."""
        memref, *indices = self.operands[1:] if self.is_store else self.operands
        return memref, AffineMap.identity(len(indices)), indices

    @property
    def moved(self) -> Value:
        """What is loaded or stored."""
        return self.operands[0] if self.is_store else self.results[0]

    @property
    def extent(self) -> tuple[int, ...] | None:
        """How many elements it covers along each dimension of the memref. None for a scalable vector."""
        buffer, moved = self.parts[0].type, self.moved.type
        assert isinstance(buffer, MemRefType)
        if not isinstance(moved, VectorType) or moved is buffer.element:
            return (1,) * buffer.rank
        return None if moved.is_scalable else (1,) * (buffer.rank - moved.rank) + moved.shape


def view_source(value: Value) -> Value | None:
    """What `value` is directly a view of, if it is one."""
    return value.op.view_source(value) if isinstance(value.op, ViewLike) else None


def buffer_of(value: Value) -> Value:
    """What `value` is a view of, through any number of views. Unreachable code may hold a ring of them."""
    seen = {value}
    while (source := view_source(value)) is not None and source not in seen:
        value = source
        seen.add(value)
    return value
