"""The ops that move data ahead of its use: `affine.prefetch`, and direct memory access."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from gpuopt.dialects.affine.operands import is_dim, scope_of, subscripts_text
from gpuopt.dialects.affine.ops.memory import NOT_AN_INDEX, Access, parse_memref_type, parse_subscripted
from gpuopt.interfaces.prefetches import LOCALITY, parse_hints, print_hints
from gpuopt.ir import (
    READ,
    WRITE,
    AffineMap,
    MemRefType,
    Op,
    Parser,
    Printer,
    Value,
    index,
    operand,
    operands,
    prop,
    types_text,
)
from gpuopt.ir.constraints import MEMREF
from gpuopt.ir.operation import Effect
from gpuopt.ir.properties import AFFINE_MAP, BOOL
from gpuopt.ir.verify.verifier import findings


class Prefetch(Access, name="affine.prefetch"):
    """Asks for an element to be brought into the cache."""

    memref: Value = operand(MEMREF)
    map: AffineMap = prop(AFFINE_MAP)
    indices: Sequence[Value] = operands(index)
    is_write: bool = prop(BOOL, "isWrite")
    locality_hint: int = prop(LOCALITY, "localityHint")
    is_data_cache: bool = prop(BOOL, "isDataCache")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        memref, map, indices = parse_subscripted(p)
        hints = parse_hints(p)
        attrs, type = p.attr_dict(), parse_memref_type(p)
        return cls(p.resolve(memref, type), map, p.resolve_all(indices, index), *hints).set_attrs(attrs)

    def print(self, p: Printer) -> None:
        p.write(f" {p.name(self.memref)}[{subscripts_text(p, self.map, self.indices)}]")
        print_hints(p, self, self.is_write, self.locality_hint, self.is_data_cache)
        p.attr_dict(self, self.declaration.property_names)
        p.write(f" : {self.memref.type.text}")

    def verify(self) -> None:
        assert isinstance(self.memref.type, MemRefType)
        if len(self.map.results) != self.memref.type.rank:
            raise self.error("affine.prefetch affine map num results must equal memref rank")
        if len(self.indices) != self.map.num_inputs:
            raise self.error("too few operands")

    def verify_context(self) -> None:
        if not all([is_dim(value, scope_of(self), findings) for value in self.indices]):
            raise self.error(NOT_AN_INDEX)


class Place:
    """An element of a memref."""

    def __init__(self, memref: Value, map: AffineMap, indices: Sequence[Value]) -> None:
        self.memref, self.map, self.indices = memref, map, indices


class Dma(Op):
    """The base of DMA ops. Their operands are some places, then the number of elements and any stride.

    The map of each place is a discardable attribute.
    """

    args: Sequence[Value] = operands()
    # For each place: the prefix of its map's name, what messages call it, and the effect on it.
    roles: ClassVar[tuple[tuple[str, str, int], ...]]

    def split(self) -> tuple[list[Place], list[Value]]:
        """The places, and the operands after them."""
        places, rest = [], self.operands
        for key, noun, _ in self.roles:
            map = self.get_attr(f"{key}_map")
            if not isinstance(map, AffineMap):
                raise self.error(f"requires attribute '{key}_map'")
            if len(rest) <= map.num_inputs:
                raise self.error("incorrect number of operands")
            if not isinstance(rest[0].type, MemRefType):
                raise self.error(f"expected DMA {noun} to be of memref type")
            places.append(Place(rest[0], map, rest[1 : map.num_inputs + 1]))
            rest = rest[map.num_inputs + 1 :]
        return places, rest

    def effects(self) -> list[Effect]:
        return [(effect, place.memref) for (_, _, effect), place in zip(self.roles, self.split()[0], strict=True)]

    @classmethod
    def parse(cls, p: Parser) -> Op:
        places = []
        for _ in cls.roles:
            places.append(parse_subscripted(p))
            p.expect(",")
        sizes = [p.operand()]
        if cls is DmaStart and p.accept(","):
            sizes += p.operands()
        if len(sizes) not in (1, 3):
            raise p.error("expected two stride related operands", p.op_start)
        p.expect(":")
        types = p.types() if cls is DmaStart else [p.type()]
        if len(types) != len(places):
            raise p.error("expected three types", p.op_start)
        values: list[Value] = []
        for (memref, _, indices), type in zip(places, types, strict=True):
            values += [p.resolve(memref, type), *p.resolve_all(indices, index)]
        if cls is DmaWait and not isinstance(types[0], MemRefType):
            raise p.error("expected tag to be of memref type", p.op_start)
        maps = {f"{key}_map": map for (key, _, _), (_, map, _) in zip(cls.roles, places, strict=True)}
        return cls.create(values + p.resolve_all(sizes, index), (), maps)

    def print(self, p: Printer) -> None:
        places, sizes = self.split()
        for place in places:
            p.write(f" {p.name(place.memref)}[{subscripts_text(p, place.map, place.indices)}],")
        p.write(f" {p.names(sizes)} : {types_text([place.memref.type for place in places])}")

    def verify(self) -> None:
        if len(self.split()[1]) not in ((1, 3) if isinstance(self, DmaStart) else (1,)):
            raise self.error("incorrect number of operands")

    def verify_context(self) -> None:
        for (key, _, _), place in zip(self.roles, self.split()[0], strict=True):
            prefix = f"{key} " if isinstance(self, DmaStart) else ""
            for value in place.indices:
                if value.type is not index:
                    raise self.error(f"{prefix}index to {self.name.partition('.')[2]} must have 'index' type")
                if not is_dim(value, scope_of(self), findings):
                    raise self.error(prefix + NOT_AN_INDEX)


class DmaStart(Dma, name="affine.dma_start"):
    """Begins to copy elements between two memrefs. `affine.dma_wait` on its tag waits for the end."""

    roles = ("src", "source", READ), ("dst", "destination", WRITE), ("tag", "tag", READ)


class DmaWait(Dma, name="affine.dma_wait"):
    """Waits for the copy that was started with this tag."""

    roles = (("tag", "tag", READ),)

    def effects(self) -> None:  # type: ignore[override]
        """Waiting is an effect of its own, so that the op is never dropped as a mere read."""
