"""The base of the structured ops for any rank whose maps follow from a list of dimensions; transpose and broadcast."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from gpuopt.dialects.linalg.indexing import Maps, identity, operand_shape, payload_type
from gpuopt.dialects.linalg.ops.structured import Structured, Yield, result_types_for
from gpuopt.dialects.linalg.syntax import operands_text, parse_operands
from gpuopt.dialects.vector.maps import inverse, picking
from gpuopt.ir import Attribute, Block, Op, Parser, Printer, Region, Results, Value, operand, prop, region, results
from gpuopt.ir.constraints import ANY_TENSOR, MEMREF, TENSOR
from gpuopt.ir.properties import I64_ARRAY

RANKED = MEMREF | TENSOR


class Primitive(Structured):
    """`{ payload } ins(...) outs(...) list = [...]`, and then the body if it is neither implied nor one payload op."""

    result_hint: ClassVar[str]
    list_key: ClassVar[str | None] = None

    def name_hints(self) -> Sequence[str | None]:
        return [self.result_hint]

    @classmethod
    def parse_head(cls, p: Parser) -> tuple[list[Value], list[Value], dict[str, Attribute]]:
        attrs: dict[str, Attribute] = {}
        inputs, inits = parse_operands(p, cls, attrs)
        if cls.list_key:
            p.expect(cls.list_key)
            p.expect("=")
            attrs[cls.list_key] = I64_ARRAY.parse(p)
        attrs.update(p.attr_dict())
        return inputs + inits, inits, attrs

    def print(self, p: Printer) -> None:
        p.write(operands_text(p, self.inputs, self.inits))
        if self.list_key:
            p.write(f" {self.list_key} = {I64_ARRAY.spell(self.get_attr(self.list_key))} ")
        p.attr_dict(self, [self.list_key or ""])


def _yielding_first(values: Sequence[Value]) -> Region:
    block = Block([payload_type(value.type) for value in values])
    block.insert(Yield(block.args[:1]))
    return Region(block)


class _Rearranging(Primitive):
    input: Value = operand(RANKED)
    init: Value = operand(RANKED)
    outs: Results = results(ANY_TENSOR)
    region: Region = region(1, 1)

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return ("parallel",) * len(operand_shape(self.init.type))

    @classmethod
    def parse(cls, p: Parser) -> Op:
        values, inits, attrs = cls.parse_head(p)
        return cls.create(values, result_types_for(inits), attrs, [_yielding_first(values)])


class Transpose(_Rearranging, name="linalg.transpose"):
    """Dimension `i` of the init is dimension `permutation[i]` of the input."""

    permutation: Sequence[int] = prop(I64_ARRAY)
    result_hint, list_key = "transposed", "permutation"

    @classmethod
    def build(cls, input: Value, init: Value, permutation: Sequence[int]) -> Transpose:
        return cls(input, init, result_types_for([init]), _yielding_first([input, init]), permutation)

    @property
    def indexing_maps(self) -> Maps:
        rank = len(self.permutation)
        return picking(rank, inverse(self.permutation)), identity(rank)

    def verify(self) -> None:
        permutation = self.permutation
        source = operand_shape(self.input.type)
        target = operand_shape(self.init.type)
        if sorted(permutation) != list(range(len(permutation))):
            raise self.error("permutation is not valid")
        if len(source) != len(target):
            raise self.error(f"input rank {len(source)} does not match init rank {len(target)}")
        if len(source) != len(permutation):
            raise self.error(f"size of permutation {len(permutation)} does not match the argument rank {len(source)}")
        for dim, (size, origin) in enumerate(zip(target, permutation, strict=True)):
            if size != source[origin]:
                raise self.error(
                    f"dim(result, {dim}) = {size} doesn't match dim(input, permutation[{dim}]) = {source[origin]}"
                )


class Broadcast(_Rearranging, name="linalg.broadcast"):
    """Repeats the input along the `dimensions` that the init has in addition."""

    dimensions: Sequence[int] = prop(I64_ARRAY)
    result_hint, list_key = "broadcasted", "dimensions"

    @classmethod
    def build(cls, input: Value, init: Value, dimensions: Sequence[int]) -> Broadcast:
        return cls(input, init, result_types_for([init]), _yielding_first([input, init]), dimensions)

    @property
    def kept_dims(self) -> list[int]:
        """The dimension of the init for each one of the input."""
        return [dim for dim in range(len(operand_shape(self.init.type))) if dim not in self.dimensions]

    @property
    def indexing_maps(self) -> Maps:
        rank = len(operand_shape(self.init.type))
        return picking(rank, self.kept_dims), identity(rank)

    def verify(self) -> None:
        added = self.dimensions
        source = operand_shape(self.input.type)
        target = operand_shape(self.init.type)
        if len(source) + len(added) != len(target):
            ranks = f"input rank: {len(source)}, dimensions size: {len(added)}, init rank: {len(target)}"
            raise self.error(f"input rank plus added dimensions does not match init rank. {ranks}")
        for number, dim in enumerate(added):
            if not 0 <= dim < len(target):
                raise self.error(
                    f"dimension {number} is out of range. expected range: [0, {len(target) - 1}], got: {dim}"
                )
        if len(set(added)) != len(added):
            raise self.error("dimensions should not contain duplicates")
        for origin, dim in enumerate(self.kept_dims):
            if source[origin] != target[dim]:
                sizes = f"input: {source[origin]}, init: {target[dim]}"
                raise self.error(f"input dim {origin} should match init dim {dim}. {sizes}")
