"""Ops that make masks, and the op that applies one to another op."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.vector.kinds import ANY_MASK, MASK, as_vector, rank_of
from gpuopt.ir import (
    NO_REGION_ARGUMENTS,
    PURE,
    RECURSIVE_EFFECTS,
    RETURN_LIKE,
    TERMINATOR,
    Block,
    Op,
    Parser,
    Printer,
    Region,
    Result,
    Results,
    Value,
    VectorType,
    index,
    operand,
    operands,
    optional_operand,
    prop,
    region,
    result,
    results,
    types_text,
)
from gpuopt.ir.properties import I64_ARRAY


class ConstantMask(Op, name="vector.constant_mask", traits=PURE):
    """True in a box of the given sizes at the origin."""

    mask_dim_sizes: Sequence[int] = prop(I64_ARRAY)
    out: Result = result(ANY_MASK)
    syntax = "$mask_dim_sizes attr-dict `:` type(results)"

    @property
    def is_all_true(self) -> bool:
        return self.mask_dim_sizes == (as_vector(self.out.type).shape or (1,))

    def verify(self) -> None:
        sizes, out = self.mask_dim_sizes, as_vector(self.out.type)
        if not out.rank:
            if len(sizes) != 1:
                raise self.plain_error("array attr must have length 1 for 0-D vectors")
            if sizes[0] not in (0, 1):
                raise self.plain_error("mask dim size must be either 0 or 1 for 0-D vectors")
            return
        if len(sizes) != out.rank:
            raise self.error("must specify array attr of size equal vector result rank")
        for size, bound, scalable in zip(sizes, out.shape, out.scalable, strict=True):
            if not 0 <= size <= bound:
                raise self.error("array attr of size out of bounds of vector result dimension size")
            if scalable and size not in (0, bound):
                raise self.error("only supports 'none set' or 'all set' scalable dimensions")
        if any(sizes) and not all(sizes):
            raise self.error("expected all mask dim sizes to be zeros, as a result of conjunction with zero mask dim")


class CreateMask(Op, name="vector.create_mask", traits=PURE):
    """True in a box at the origin, whose sizes are values."""

    sizes: Sequence[Value] = operands(index)
    out: Result = result(ANY_MASK)
    syntax = "$sizes attr-dict `:` type(results)"

    def verify(self) -> None:
        rank = rank_of(self.out.type)
        if not rank and len(self.sizes) != 1:
            raise self.error("must specify exactly one operand for 0-D create_mask")
        if rank and len(self.sizes) != rank:
            raise self.error("must specify an operand for each result vector dimension")


class Yield(Op, name="vector.yield", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Ends `vector.mask`, with its results."""

    values: Sequence[Value] = operands()
    syntax = "attr-dict ($values^ `:` type($values))?"


class Maskable(Op):
    """An op that `vector.mask` may hold."""

    def expected_mask_type(self) -> VectorType:
        raise NotImplementedError

    @property
    def supports_passthru(self) -> bool:
        return False

    @property
    def masked_by(self) -> Mask | None:
        parent = self.parent_op
        return parent if isinstance(parent, Mask) else None


class Mask(Op, name="vector.mask", traits=RECURSIVE_EFFECTS | NO_REGION_ARGUMENTS):
    """Runs the one op in its region only where the mask is true."""

    mask: Value = operand(MASK)
    passthru: Value | None = optional_operand()
    outs: Results = results()
    mask_region: Region = region(1, 1)
    implicit_terminator = "vector.yield"

    @classmethod
    def around(cls, masked: Op, mask: Value) -> Mask:
        """A new op that holds the detached op `masked`."""
        block = Block()
        block.insert(masked)
        block.insert(Yield(masked.results))
        return cls(mask, None, masked.result_types, Region(block))

    @property
    def masked(self) -> Op | None:
        block = self.mask_region.entry
        return block.first if block.first is not block.last else None

    @classmethod
    def parse(cls, p: Parser) -> Op:
        mask = p.operand()
        passthru = p.operand() if p.accept(",") else None
        body = p.region()
        block = body.first or body.insert(Block())
        if not isinstance(block.last, Yield):
            only = block.first if block.first is block.last else None
            p.end_with_terminator(body, Yield.name)
            if only and isinstance(block.last, Yield):
                block.last.set_operands(only.results)
        attrs = p.attr_dict()
        mask_type, types = p.colon_type(), p.arrow_types()
        values = [p.resolve(mask, mask_type)]
        if passthru:
            if not types:
                raise p.error("expects a result if passthru operand is provided", p.op_start)
            values.append(p.resolve(passthru, types[0]))
        return cls.create(values, types, attrs, [body])

    def print(self, p: Printer) -> None:
        p.write(f" {p.names(self.operands)} {{ ")
        first = self.mask_region.entry.first
        assert first
        p.bare_op(first)
        p.write(" }")
        p.attr_dict(self)
        p.write(f" : {self.mask.type.text}")
        if self.results:
            p.write(f" -> {types_text(self.result_types)}")

    def verify(self) -> None:
        ops = self.mask_region.entry.ops
        if len(ops) > 2:
            raise self.error("expects only one operation to mask")
        if not ops or not isinstance(ops[-1], Yield):
            raise self.error("expects a terminator within the mask region")
        if len(ops[-1].operands) != len(self.results):
            raise self.error("expects number of results to match mask region yielded values")
        if len(ops) == 1:
            return
        masked, terminator = ops
        if not isinstance(masked, Maskable):
            raise self.error("expects a MaskableOpInterface within the mask region")
        if len(masked.results) != len(self.results):
            raise self.error("expects number of results to match maskable operation number of results")
        if list(masked.results) != terminator.operands:
            yielded = "all the values returned by the terminator"
            raise self.error(f"expects all the results from the MaskableOpInterface to match {yielded}")
        if masked.result_types != self.result_types:
            raise self.error("expects result type to match maskable operation result type")

    def verify_regions(self) -> None:
        """What a masked op expects can be asked only once that op is verified."""
        masked = self.masked
        if not isinstance(masked, Maskable):
            if self.mask_region.entry.ops[-1].operand_types != self.result_types:
                raise self.error("expects result types to match mask region yielded values")
            return
        if self.mask.type is not (wanted := masked.expected_mask_type()):
            raise self.error(f"expects a '{wanted}' mask for the maskable operation")
        if self.passthru:
            if not masked.supports_passthru:
                raise self.error("doesn't expect a passthru argument for this maskable operation")
            if self.passthru.type is not masked.result.type:
                raise self.error("expects passthru type to match result type")
