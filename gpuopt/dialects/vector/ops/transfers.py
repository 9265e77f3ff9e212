"""Transfers: reads and writes of a vector that may be permuted, broadcast, masked or out of bounds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gpuopt.dialects.vector.kinds import MASK, UNIT_DIM, as_vector, dims_of, rank_of, vector_of
from gpuopt.dialects.vector.maps import is_minor_identity, minor_identity, picked_dims, picking, picks_of
from gpuopt.dialects.vector.ops.masks import Maskable
from gpuopt.dialects.vector.ops.shapes import row_bits
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.speculation import ConditionallySpeculatable
from gpuopt.ir import (
    FALSE,
    READ,
    WRITE,
    AffineConstant,
    AffineMap,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    FloatType,
    IndexType,
    IntegerType,
    MemRefType,
    Op,
    OptionalResult,
    Parser,
    Printer,
    Result,
    ShapedType,
    TensorType,
    Type,
    Use,
    Value,
    VectorType,
    i1,
    i32,
    index,
    operand,
    operands,
    optional_operand,
    optional_result,
    prop,
    result,
)
from gpuopt.ir.builtin.types import CONTAINERS
from gpuopt.ir.constraints import ANY, TENSOR, VECTOR, container_of
from gpuopt.ir.operation import Effect
from gpuopt.ir.properties import AFFINE_MAP, BOOL_LIST

_SHAPED = container_of(CONTAINERS, "shaped", ANY)
_BROADCAST = AffineConstant(0)  # as a result of a permutation map


def default_map(base: ShapedType, vector: VectorType) -> AffineMap:
    """The map of a transfer along the innermost dimensions."""
    if not base.rank and vector.shape == (1,):
        return picking(0, [None])
    return minor_identity(base.rank, vector.rank - rank_of(base.element))


def transfer_mask_type(vector: VectorType, map: AffineMap) -> VectorType:
    """A mask has the dimensions of the vector that are not broadcast, in the order of the base's."""
    pairs = [(pick, dim) for pick, dim in zip(picks_of(map), dims_of(vector), strict=False) if pick is not None]
    return vector_of([dim for _, dim in sorted(pairs)] or [UNIT_DIM], i1)


class _TransferFields:
    """The fields that both transfers declare, each in its own order."""

    if not TYPE_CHECKING:
        __slots__ = ()
    base: Value
    indices: Sequence[Value]
    permutation_map: AffineMap
    mask: Value | None
    in_bounds: Sequence[bool]


class Transfer(Maskable, ConditionallySpeculatable, _TransferFields):
    """`permutation_map` gives, for each dimension of the vector, the dimension of `base` that it runs along."""

    @property
    def vector_type(self) -> VectorType:
        moved = self.results[0] if isinstance(self, TransferRead) else self.operands[0]
        return as_vector(moved.type)

    @property
    def base_type(self) -> ShapedType:
        assert isinstance(self.base.type, ShapedType)
        return self.base.type

    @property
    def may_be_out_of_bounds(self) -> bool:
        return not all(self.in_bounds)

    def is_safe(self) -> bool:
        return isinstance(self.base.type, TensorType)

    def expected_mask_type(self) -> VectorType:
        return transfer_mask_type(self.vector_type, self.permutation_map)

    def effects(self) -> list[Effect]:
        kind = READ if isinstance(self, TransferRead) else WRITE
        return [(kind, self.base)] if isinstance(self.base.type, MemRefType) else []

    def _print_tail(self, p: Printer, first: Type, second: Type) -> None:
        if self.mask:
            p.write(", " + p.name(self.mask))
        hidden = ["operandSegmentSizes"]
        if is_minor_identity(self.permutation_map):
            hidden.append("permutation_map")
        if not any(self.in_bounds):
            hidden.append("in_bounds")
        p.attr_dict(self, hidden)
        p.write(f" : {first.text}, {second.text}")

    def _verify_base(self) -> None:
        base = self.base.type
        if isinstance(base, ShapedType) and len(self.indices) != base.rank:
            raise self.error(f"requires {base.rank} indices")
        if isinstance(self, TransferWrite) and _BROADCAST in self.permutation_map.results:
            raise self.error("should not have broadcast dimensions")
        if self.get_attr("masked") is not None:
            raise self.error("masked attribute has been removed. Use in_bounds instead.")
        if not isinstance(base, (MemRefType, TensorType)):
            raise self.error("requires source to be a memref or ranked tensor type")

    def _verify_shapes(self) -> None:
        element, vector, map = self.base_type.element, self.vector_type, self.permutation_map
        nested = isinstance(element, VectorType)
        if row_bits(vector) % (row_bits(element) or 1):
            unit = "minor 1-D vector of the source" if nested else "source element type"
            multiple = f"an integral multiple of the bitwidth of the {unit}"
            raise self.error(f"requires the bitwidth of the minor 1-D vector to be {multiple}")
        if rank_of(element) > vector.rank:
            raise self.error("requires source vector element and vector result ranks to match.")
        if len(map.results) != vector.rank - rank_of(element):
            raise self.error("requires a permutation_map with result dims of the same rank as the vector type")
        if nested and self.mask:
            raise self.error("does not support masks with vector element type")
        if map.num_symbols:
            raise self.error("requires permutation_map without symbols")
        if map.num_dims != self.base_type.rank:
            raise self.error("requires a permutation_map with input dims of the same rank as the source type")
        if self.mask and self.mask.type is not (wanted := self.expected_mask_type()):
            raise self.error(f"inferred mask type ('{wanted}') and mask operand type ('{self.mask.type}') don't match")
        if len(self.in_bounds) != len(map.results):
            wanted_rank = f"same rank as permutation_map results: {map}"
            raise self.error(f"expects the in_bounds attr of {wanted_rank} vs inBounds of size: {len(self.in_bounds)}")

    def _verify_map(self) -> None:
        map = self.permutation_map
        dims = picked_dims(map)
        if len(dims) + map.results.count(_BROADCAST) != len(map.results):
            allowed = "at most one dim or the zero constant can appear in each result"
            raise self.error(f"requires a projected permutation_map ({allowed})")
        if len(set(dims)) != len(dims):
            raise self.error("requires a permutation_map that is a permutation (found one dim used more than once)")


def _parse_tail(p: Parser, base_first: bool) -> tuple[ShapedType, VectorType, list[Value], dict[str, Attribute]]:
    """The mask, attributes and types. Returns the types, the mask if any, and the attributes with their defaults."""
    mask: Use | None = p.operand() if p.accept(",") else None
    attrs = p.attr_dict()
    start = p.pos
    p.expect(":")
    types = p.types()
    if len(types) != 2:
        raise p.error("requires two types", start)
    base, vector = types if base_first else reversed(types)
    if not isinstance(vector, VectorType) and not base_first:  # the first of two wrong types is reported
        raise p.error("requires vector type", start)
    if not isinstance(base, (MemRefType, TensorType)):
        raise p.error("requires memref or ranked tensor type", start)
    if not isinstance(vector, VectorType):
        raise p.error("requires vector type", start)
    if "permutation_map" not in attrs:
        if not 0 <= vector.rank - rank_of(base.element) <= base.rank:
            raise p.error("expected a custom permutation_map when rank(source) != rank(destination)", start)
        attrs["permutation_map"] = default_map(base, vector)
    map = attrs["permutation_map"]
    if not isinstance(map, AffineMap):
        raise p.error("expected an affine map for 'permutation_map'", p.op_start)
    if "in_bounds" not in attrs:
        attrs["in_bounds"] = ArrayAttr((FALSE,) * len(map.results))
    if mask is None:
        return base, vector, [], attrs
    if isinstance(base.element, VectorType):
        raise p.error("does not support masks with vector element type", mask.pos)
    if vector.rank != len(map.results):
        raise p.error("expected the same rank for the vector and the results of the permutation map", start)
    return base, vector, [p.resolve(mask, transfer_mask_type(vector, map))], attrs


class TransferRead(Transfer, name="vector.transfer_read"):
    """Reads a vector from a memref or tensor. Lanes that are masked off or out of bounds get `padding`."""

    base: Value = operand(_SHAPED)
    indices: Sequence[Value] = operands(index)
    padding: Value = operand()
    mask: Value | None = optional_operand(MASK)
    permutation_map: AffineMap = prop(AFFINE_MAP)
    in_bounds: Sequence[bool] = prop(BOOL_LIST)
    out: Result = result(VECTOR)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        source, indices = p.operand(), p.operands("[]")
        p.expect(",")
        padding = p.operand()
        base, vector, mask, attrs = _parse_tail(p, base_first=True)
        values = [p.resolve(source, base), *p.resolve_all(indices, index), p.resolve(padding, base.element), *mask]
        attrs["operandSegmentSizes"] = DenseArrayAttr(i32, (1, len(indices), 1, len(mask)))
        return cls.create(values, [vector], attrs)

    def print(self, p: Printer) -> None:
        p.write(f" {p.name(self.base)}[{p.names(self.indices)}], {p.name(self.padding)}")
        self._print_tail(p, self.base.type, self.out.type)

    def verify(self) -> None:
        self._verify_base()
        self._verify_shapes()
        element, padding = self.base_type.element, self.padding.type
        is_number = isinstance(padding, (IntegerType, IndexType, FloatType))
        if isinstance(element, VectorType):
            if padding is not element:
                raise self.error("requires source element type and padding type to match.")
        elif not is_number and not getattr(padding, "vector_element", False):
            raise self.error("requires valid padding vector elemental type")
        elif padding is not element:
            raise self.error("requires formal padding and source of the same elemental type")
        self._verify_map()


class TransferWrite(Transfer, DestinationStyle, name="vector.transfer_write"):
    """Writes a vector to a memref, or gives a new tensor. Lanes that are masked off or out of bounds are left out."""

    value_to_store: Value = operand(VECTOR)
    base: Value = operand(_SHAPED)
    indices: Sequence[Value] = operands(index)
    mask: Value | None = optional_operand(MASK)
    permutation_map: AffineMap = prop(AFFINE_MAP)
    in_bounds: Sequence[bool] = prop(BOOL_LIST)
    out: OptionalResult = optional_result(TENSOR)

    def init_span(self) -> range:
        return range(1, 2)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        value = p.operand()
        p.expect(",")
        dest, indices = p.operand(), p.operands("[]")
        base, vector, mask, attrs = _parse_tail(p, base_first=False)
        values = [p.resolve(value, vector), p.resolve(dest, base), *p.resolve_all(indices, index), *mask]
        attrs["operandSegmentSizes"] = DenseArrayAttr(i32, (1, 1, len(indices), len(mask)))
        return cls.create(values, [base] if isinstance(base, TensorType) else [], attrs)

    def print(self, p: Printer) -> None:
        p.write(f" {p.name(self.value_to_store)}, {p.name(self.base)}[{p.names(self.indices)}]")
        self._print_tail(p, self.value_to_store.type, self.base.type)

    def verify(self) -> None:
        self._verify_base()
        self._verify_shapes()
        self._verify_map()
        tensors = [self.base.type] if isinstance(self.base.type, TensorType) else []
        if len(tensors) != len(self.results):
            counts = f"({len(self.results)}) to be equal to the number of output tensors ({len(tensors)})"
            raise self.error(f"expected the number of tensor results {counts}")
        if self.out and self.out.type is not self.base.type:
            wanted = f"to match type of corresponding result ('{self.out.type}')"
            raise self.error(f"expected type of operand #1 ('{self.base.type}') {wanted}")
