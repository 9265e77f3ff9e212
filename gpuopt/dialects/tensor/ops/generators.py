"""The ops whose region gives elements from their indices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from gpuopt.dialects.tensor.ops.values import Sized, ranked
from gpuopt.interfaces.flow import last_op
from gpuopt.interfaces.views import INDEX_LIST, Index, mixed, split, verify_index_list, with_constants
from gpuopt.ir import (
    DYNAMIC,
    PURE,
    RECURSIVE_EFFECTS,
    RETURN_LIKE,
    TERMINATOR,
    Block,
    Builder,
    Op,
    Region,
    Result,
    TensorType,
    Value,
    ValueMap,
    index,
    operand,
    operands,
    prop,
    region,
    result,
)
from gpuopt.ir.constraints import TENSOR
from gpuopt.ir.properties import FLAG, I64_ARRAY


class Yield(Op, name="tensor.yield", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Gives the element."""

    value: Value = operand()
    syntax = "$value attr-dict `:` type($value)"
    parents = ("tensor.generate", "tensor.pad")


class Generate(Sized, name="tensor.generate", traits=RECURSIVE_EFFECTS):
    """A tensor of which the body gives each element."""

    out: Result = result(TENSOR, hint="generated")
    body: Region = region(1, 1)
    implicit_terminator = "tensor.yield"
    syntax = "$dynamic_sizes $body attr-dict `:` type($out)"

    def verify_regions(self) -> None:
        args, type = self.body.args, ranked(self.out)
        if any(arg.type is not index for arg in args):
            raise self.plain_error("all body arguments must be index")
        if len(args) != type.rank:
            raise self.plain_error("must have one body argument per input dimension")
        if last_op(self.body).operand_types != (type.element,):
            raise self.error("body must be terminated with a `yield` operation of the tensor element type")


def padded_type(source: TensorType, low: Sequence[int], high: Sequence[int]) -> TensorType:
    parts = zip(source.shape, low, high, strict=True)
    return TensorType(tuple([DYNAMIC if DYNAMIC in sizes else sum(sizes) for sizes in parts]), source.element)


def yielding(value: Value, rank: int) -> Region:
    """A body that gives `value` for every index."""
    body = Block([index] * rank, value.loc)
    end = Yield(value)
    end.loc = value.loc
    body.insert(end)
    return Region(body)


def generated_element(b: Builder, body: Region, indices: Sequence[Value]) -> Value:
    """Insert a copy of a generator's body, and give the element that it has for these indices."""
    *ops, end = body.entry.ops
    values: ValueMap = dict(zip(body.args, indices, strict=True))
    for op in ops:
        b.clone(op, values)
    element: Value = values.get(end.operands[0], end.operands[0])
    return element


class Pad(Op, name="tensor.pad", traits=PURE):
    """The source with more elements before and after it, which the region gives."""

    source: Value = operand(TENSOR)
    low: Sequence[Value] = operands(index)
    high: Sequence[Value] = operands(index)
    static_low: tuple[int, ...] = prop(I64_ARRAY)
    static_high: tuple[int, ...] = prop(I64_ARRAY)
    out: Result = result(TENSOR, hint="padded")
    region: Region = region(1, 1)
    nofold: bool = prop(FLAG)
    implicit_terminator = "tensor.yield"
    syntax = (
        f"$source (`nofold` $nofold^)? `low` `` {INDEX_LIST}($low, $static_low) "
        f"`high` `` {INDEX_LIST}($high, $static_high) $region attr-dict `:` type($source) `to` type($out)"
    )

    @classmethod
    def of(
        cls,
        source: Value,
        low: Sequence[Index],
        high: Sequence[Index],
        padding: Value | Region,
        type: TensorType | None = None,
        nofold: bool = False,
    ) -> Self:
        """`padding` is the one value of all new elements, or the region that gives them."""
        (low_values, static_low), (high_values, static_high) = split(low), split(high)
        type = type or padded_type(ranked(source), static_low, static_high)
        body = padding if isinstance(padding, Region) else yielding(padding, type.rank)
        return cls(source, low_values, high_values, static_low, static_high, type, body, nofold)

    @property
    def mixed_low(self) -> list[Index]:
        """With numbers for its constants, as in `mixed_high`."""
        return with_constants(mixed(self.low, self.static_low))

    @property
    def mixed_high(self) -> list[Index]:
        return with_constants(mixed(self.high, self.static_high))

    @property
    def padded_dims(self) -> set[int]:
        """The dimensions that may get new elements."""
        pairs = enumerate(zip(self.mixed_low, self.mixed_high, strict=True))
        return {dim for dim, (low, high) in pairs if low != 0 or high != 0}

    @property
    def constant_padding(self) -> Value | None:
        """The value of all new elements, if they have but one. A constant may lie within the region."""
        value = last_op(self.region).operands[0]
        return value if value.const_attr is not None or value.block is not self.region.entry else None

    def padding_at(self, b: Builder) -> Value:
        """The `constant_padding` for use where the builder is. A constant within the region is copied there."""
        padding = self.constant_padding
        assert padding is not None
        return b.clone(padding.op).result if padding.op and padding.block is self.region.entry else padding

    def verify(self) -> None:
        source, out = ranked(self.source), ranked(self.out)
        if not len(self.static_low) == len(self.static_high) == source.rank:
            types = f"sourceType '{source}', specified resultType is '{out}'"
            raise self.plain_error(f"failed to infer expectedType from {types}")
        inferred = padded_type(source, self.static_low, self.static_high)
        pairs = zip(inferred.shape, out.shape, strict=False)
        if out.rank != source.rank or any(wanted not in (DYNAMIC, size) for wanted, size in pairs):
            raise self.plain_error(f"specified type '{out}' does not match the inferred type '{inferred}'")
        verify_index_list(self, "low", source.rank, self.low, self.static_low)
        verify_index_list(self, "high", source.rank, self.high, self.static_high)

    def verify_regions(self) -> None:
        args, type = self.region.args, ranked(self.out)
        if len(args) != type.rank:
            raise self.plain_error(f"expected the block to have {type.rank} arguments")
        for number, arg in enumerate(args, 1):
            if arg.type is not index:
                raise self.error(f"expected block argument {number} to be an index")
        if last_op(self.region).operand_types != (type.element,):
            raise self.error("expected yield type to match shape element type")
