"""The ops that access memory at indices given by affine maps."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.affine.operands import is_dim, scope_of, subscripts_text, verify_map_operands
from gpuopt.ir import (
    READ,
    WRITE,
    AffineMap,
    MemRefType,
    Op,
    Parser,
    Printer,
    Result,
    Use,
    Value,
    VectorType,
    index,
    operand,
    operands,
    prop,
    result,
    types_text,
)
from gpuopt.ir.constraints import MEMREF, Constraint, wrong_kind
from gpuopt.ir.operation import Effect
from gpuopt.ir.properties import AFFINE_MAP, BOOL, I32
from gpuopt.typed import ClassVar, NamedTuple

_VECTOR = Constraint("vector of any type values", lambda type: isinstance(type, VectorType) and type.rank)
_NOT_AN_INDEX = "index must be a valid dimension or symbol identifier"


def _parse_subscripted(p: Parser) -> tuple[Use, AffineMap, list[Use]]:
    """`%memref[%i + 1, 2]`."""
    return p.operand(), *p.affine_map_of_operands()


def _parse_type(p: Parser, lead: str, kind: type[MemRefType | VectorType]) -> MemRefType | VectorType:
    colon = p.pos
    p.expect(lead)
    start, found = colon if lead == ":" else p.pos, p.type()
    if not isinstance(found, kind):
        raise p.error(wrong_kind(found, kind), start)
    return found


class Access(Op):
    """The base of ops with a `memref`, and a `map` from their `indices` to its subscripts."""

    is_store: ClassVar[bool] = False
    is_vector: ClassVar[bool] = False

    @property
    def parts(self) -> tuple[Value, AffineMap, list[Value]]:
        """The memref, the map and its operands."""
        map = self.attrs.get("map")
        assert isinstance(map, AffineMap)
        return self.operands[self.is_store], map, self.operands[self.is_store + 1 :]

    @property
    def moved(self) -> Value:
        """What is loaded or stored."""
        return self.operands[0] if self.is_store else self.results[0]

    @classmethod
    def parse(cls, p: Parser) -> Op:
        stored = [p.operand()] if cls.is_store else []
        if stored:
            p.expect(",")
        memref, map, indices = _parse_subscripted(p)
        attrs, type = p.attr_dict(), _parse_type(p, ":", MemRefType)
        moved = _parse_type(p, ",", VectorType) if cls.is_vector else type.element
        values = [*p.resolve_all(stored, moved), p.resolve(memref, type), *p.resolve_all(indices, index)]
        return cls.create(values, [] if stored else [moved], {"map": map, **attrs})

    def print(self, p: Printer) -> None:
        memref, map, indices = self.parts
        stored = f" {p.name(self.moved)}," if self.is_store else ""
        p.write(f"{stored} {p.name(memref)}[{subscripts_text(p, map, indices)}]")
        p.attr_dict(self, ["map"])
        p.write(f" : {memref.type.text}" + f", {self.moved.type.text}" * self.is_vector)

    def verify(self) -> None:
        (memref, map, indices), moved = self.parts, self.moved.type
        assert isinstance(memref.type, MemRefType)
        if not self.is_vector and moved is not memref.type.element:
            if self.is_store:
                raise self.error("value to store must have the same type as memref element type")
            raise self.error("result type must match element type of memref")
        if len(map.results) != memref.type.rank:
            raise self.error("affine map num results must equal memref rank")
        if len(indices) != map.num_inputs:
            raise self.error("expects as many subscripts as affine map inputs")
        if self.is_vector and isinstance(moved, VectorType) and moved.element is not memref.type.element:
            raise self.error("requires memref and vector types of the same elemental type")

    def verify_context(self) -> None:
        _, map, indices = self.parts
        verify_map_operands(self, indices, map.num_dims)


class Load(Access, name="affine.load"):
    memref: Value = operand(MEMREF, effects=READ)
    map: AffineMap = prop(AFFINE_MAP)
    indices: Sequence[Value] = operands(index)
    out: Result = result()


class Store(Access, name="affine.store"):
    value: Value = operand()
    memref: Value = operand(MEMREF, effects=WRITE)
    map: AffineMap = prop(AFFINE_MAP)
    indices: Sequence[Value] = operands(index)
    is_store = True


class VectorLoad(Access, name="affine.vector_load"):
    memref: Value = operand(MEMREF, effects=READ)
    map: AffineMap = prop(AFFINE_MAP)
    indices: Sequence[Value] = operands(index)
    out: Result = result(_VECTOR)
    is_vector = True


class VectorStore(Access, name="affine.vector_store"):
    value: Value = operand(_VECTOR)
    memref: Value = operand(MEMREF, effects=WRITE)
    map: AffineMap = prop(AFFINE_MAP)
    indices: Sequence[Value] = operands(index)
    is_store = is_vector = True


_LOCALITY = I32.where("whose minimum value is 0 whose maximum value is 3", lambda value: 0 <= value <= 3)


class Prefetch(Access, name="affine.prefetch"):
    memref: Value = operand(MEMREF)
    map: AffineMap = prop(AFFINE_MAP)
    indices: Sequence[Value] = operands(index)
    is_write: bool = prop(BOOL, "isWrite")
    locality_hint: int = prop(_LOCALITY, "localityHint")
    is_data_cache: bool = prop(BOOL, "isDataCache")

    @classmethod
    def parse(cls, p: Parser) -> Op:
        memref, map, indices = _parse_subscripted(p)
        p.expect(",")
        access = p.keyword()
        for token in (",", "locality", "<"):
            p.expect(token)
        locality = I32.parse(p)
        for token in (">", ","):
            p.expect(token)
        cache, attrs, type = p.keyword(), p.attr_dict(), _parse_type(p, ":", MemRefType)
        values = [p.resolve(memref, type), *p.resolve_all(indices, index)]
        if access not in ("read", "write"):
            raise p.error("rw specifier has to be 'read' or 'write'", p.op_start)
        if cache not in ("data", "instr"):
            raise p.error("cache type has to be 'data' or 'instr'", p.op_start)
        flags = {"isWrite": BOOL.encode(access == "write"), "isDataCache": BOOL.encode(cache == "data")}
        return cls.create(values, (), {"map": map, "localityHint": locality, **flags, **attrs})

    def print(self, p: Printer) -> None:
        access, cache = "write" if self.is_write else "read", "data" if self.is_data_cache else "instr"
        p.write(f" {p.name(self.memref)}[{subscripts_text(p, self.map, self.indices)}], ")
        p.write(f"{access}, locality<{self.locality_hint}>, {cache}")
        p.attr_dict(self, self.declaration.property_names)
        p.write(f" : {self.memref.type.text}")

    def verify(self) -> None:
        assert isinstance(self.memref.type, MemRefType)
        if len(self.map.results) != self.memref.type.rank:
            raise self.error("affine.prefetch affine map num results must equal memref rank")
        if len(self.indices) != self.map.num_inputs:
            raise self.error("too few operands")

    def verify_context(self) -> None:
        if not all([is_dim(value, scope_of(self)) for value in self.indices]):
            raise self.error(_NOT_AN_INDEX)


class Place(NamedTuple):
    """An element of a memref."""

    memref: Value
    map: AffineMap
    indices: Sequence[Value]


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
            map = self.attrs.get(f"{key}_map")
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
            places.append(_parse_subscripted(p))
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
        maps = {f"{role[0]}_map": place[1] for role, place in zip(cls.roles, places, strict=True)}
        return cls.create(values + p.resolve_all(sizes, index), (), maps)

    def print(self, p: Printer) -> None:
        places, sizes = self.split()
        for memref, map, indices in places:
            p.write(f" {p.name(memref)}[{subscripts_text(p, map, indices)}],")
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
                if not is_dim(value, scope_of(self)):
                    raise self.error(prefix + _NOT_AN_INDEX)


class DmaStart(Dma, name="affine.dma_start"):
    roles = ("src", "source", READ), ("dst", "destination", WRITE), ("tag", "tag", READ)


class DmaWait(Dma, name="affine.dma_wait"):
    roles = (("tag", "tag", READ),)

    def effects(self) -> None:  # type: ignore[override]
        """Waiting is an effect of its own, so that the op is never dropped as a mere read."""
