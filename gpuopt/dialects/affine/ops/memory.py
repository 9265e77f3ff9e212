"""The ops that access memory at indices given by affine maps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from gpuopt.dialects.affine.operands import subscripts_text, verify_map_operands
from gpuopt.interfaces.memory import MemoryAccess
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
)
from gpuopt.ir.constraints import MEMREF, Constraint, wrong_kind
from gpuopt.ir.properties import AFFINE_MAP

_VECTOR = Constraint("vector of any type values", lambda type: isinstance(type, VectorType) and type.rank)
NOT_AN_INDEX = "index must be a valid dimension or symbol identifier"


def parse_subscripted(p: Parser) -> tuple[Use, AffineMap, list[Use]]:
    """`%memref[%i + 1, 2]`."""
    return p.operand(), *p.affine_map_of_operands()


def parse_memref_type(p: Parser) -> MemRefType:
    """`: memref<...>`."""
    start, found = p.pos, p.colon_type()
    if not isinstance(found, MemRefType):
        raise p.error(wrong_kind(found, MemRefType), start)
    return found


def _parse_vector_type(p: Parser) -> VectorType:
    """`, vector<...>`."""
    p.expect(",")
    start, found = p.pos, p.type()
    if not isinstance(found, VectorType):
        raise p.error(wrong_kind(found, VectorType), start)
    return found


class Access(Op):
    """The base of ops with a `memref`, and a `map` from their `indices` to its subscripts."""

    is_store: ClassVar[bool] = False
    is_vector: ClassVar[bool] = False

    @property
    def parts(self) -> tuple[Value, AffineMap, list[Value]]:
        """The memref, the map and its operands."""
        map = self.get_attr("map")
        assert isinstance(map, AffineMap)
        memref, *indices = self.operands[1:] if self.is_store else self.operands
        return memref, map, indices

    @property
    def memref_position(self) -> int:
        """Among the operands."""
        return 1 if self.is_store else 0

    @property
    def moved(self) -> Value:
        """What is loaded or stored."""
        return self.operands[0] if self.is_store else self.results[0]

    @classmethod
    def parse(cls, p: Parser) -> Op:
        stored = [p.operand()] if cls.is_store else []
        if stored:
            p.expect(",")
        memref, map, indices = parse_subscripted(p)
        attrs, type = p.attr_dict(), parse_memref_type(p)
        moved = _parse_vector_type(p) if cls.is_vector else type.element
        values = [*p.resolve_all(stored, moved), p.resolve(memref, type), *p.resolve_all(indices, index)]
        return cls.create(values, [] if stored else [moved], {"map": map, **attrs})

    def print(self, p: Printer) -> None:
        memref, map, indices = self.parts
        stored = f" {p.name(self.moved)}," if self.is_store else ""
        p.write(f"{stored} {p.name(memref)}[{subscripts_text(p, map, indices)}]")
        p.attr_dict(self, ["map"])
        p.write(f" : {memref.type.text}, {self.moved.type.text}" if self.is_vector else f" : {memref.type.text}")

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


class Load(Access, MemoryAccess, name="affine.load"):
    """Reads the element at indices that are affine expressions."""

    memref: Value = operand(MEMREF, effects=READ)
    map: AffineMap = prop(AFFINE_MAP)
    indices: Sequence[Value] = operands(index)
    out: Result = result()


class Store(Access, MemoryAccess, name="affine.store"):
    """Writes the element at indices that are affine expressions."""

    value: Value = operand()
    memref: Value = operand(MEMREF, effects=WRITE)
    map: AffineMap = prop(AFFINE_MAP)
    indices: Sequence[Value] = operands(index)
    is_store = True


class VectorLoad(Access, MemoryAccess, name="affine.vector_load"):
    """Reads a vector that starts at indices that are affine expressions."""

    memref: Value = operand(MEMREF, effects=READ)
    map: AffineMap = prop(AFFINE_MAP)
    indices: Sequence[Value] = operands(index)
    out: Result = result(_VECTOR)
    is_vector = True


class VectorStore(Access, MemoryAccess, name="affine.vector_store"):
    """Writes a vector that starts at indices that are affine expressions."""

    value: Value = operand(_VECTOR)
    memref: Value = operand(MEMREF, effects=WRITE)
    map: AffineMap = prop(AFFINE_MAP)
    indices: Sequence[Value] = operands(index)
    is_store = is_vector = True
