"""The ops that tile, fuse and split structured ops."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.transform.attributes import MAPPING, NON_NEGATIVE
from gpuopt.dialects.transform.interfaces import Consuming, Structured, Transform, verify_list
from gpuopt.dialects.transform.syntax import PACKED_LIST, SCALABLE_LIST, SIGNATURE, to_like_results
from gpuopt.dialects.transform.types import OPS, SIZES, sort_of
from gpuopt.interfaces.views import INDEX_LIST
from gpuopt.ir import (
    DYNAMIC,
    Attribute,
    IntegerAttr,
    Op,
    Parser,
    Printer,
    Result,
    Results,
    Value,
    i64,
    operand,
    operands,
    optional_operand,
    prop,
    result,
    results,
)
from gpuopt.ir.properties import BOOL_ARRAY, FLAG, I64, I64_ARRAY, I64_LIST


class TileUsingFor(Structured, name="transform.structured.tile_using_for"):
    """Tiles with an `scf.for` for each size that is not 0."""

    dynamic_sizes: Sequence[Value] = operands(SIZES)
    tiled_linalg_op: Result = result(OPS)
    loops: Results = results(OPS)
    static_sizes: tuple[int, ...] = prop(I64_ARRAY, optional=True, default=())
    interchange: tuple[int, ...] = prop(I64_ARRAY, optional=True, default=())
    scalable_sizes: tuple[int, ...] = prop(BOOL_ARRAY, optional=True, default=())
    syntax = f"""$target `tile_sizes` {SCALABLE_LIST}($dynamic_sizes, $static_sizes, $scalable_sizes)
        (`interchange` `=` $interchange^)? {SIGNATURE}"""

    def verify(self) -> None:
        sizes = self.static_sizes
        verify_list(self, "size", self.dynamic_sizes, sizes)
        if len(sizes) != len(self.scalable_sizes):
            raise self.error(
                f"expected same number of sizes ({len(sizes)}) and scalable sizes ({len(self.scalable_sizes)})"
            )
        count = len(sizes) - sizes.count(0)
        if len(self.loops) != count:
            wanted = f"to match number of `loops` results ({len(self.loops)})"
            raise self.error(f"expected number of loops to tile ({count}) {wanted}")


class TileUsingForall(Structured, name="transform.structured.tile_using_forall"):
    """Tiles with one `scf.forall`, by the size of a tile or by their number."""

    num_threads: Sequence[Value] = operands(SIZES)
    tile_sizes: Sequence[Value] = operands(SIZES)
    packed_num_threads: Value | None = optional_operand(SIZES)
    packed_tile_sizes: Value | None = optional_operand(SIZES)
    tiled_op: Result = result(OPS)
    forall_op: Result = result(OPS)
    static_num_threads: tuple[int, ...] = prop(I64_ARRAY, optional=True, default=())
    static_tile_sizes: tuple[int, ...] = prop(I64_ARRAY, optional=True, default=())
    mapping: Sequence[Attribute] | None = prop(MAPPING, optional=True)
    syntax = f"""$target oilist(`num_threads` {PACKED_LIST}($packed_num_threads, $num_threads, $static_num_threads)
        | `tile_sizes` {PACKED_LIST}($packed_tile_sizes, $tile_sizes, $static_tile_sizes))
        (`(` `mapping` `=` $mapping^ `)`)? {SIGNATURE}"""

    def verify(self) -> None:
        verify_list(self, "thread count", self.num_threads, self.static_num_threads)
        verify_list(self, "size", self.tile_sizes, self.static_tile_sizes)
        if self.static_num_threads and self.packed_num_threads:
            raise self.error("num_threads and packed_num_threads are mutually exclusive")
        if self.static_tile_sizes and self.packed_tile_sizes:
            raise self.error("tile_sizes and packed_tile_sizes are mutually exclusive")
        if not (self.static_num_threads or self.static_tile_sizes or self.packed_num_threads or self.packed_tile_sizes):
            raise self.error("either (packed_)num_threads or (packed_)tile_sizes must be specified")


class Fuse(Structured, name="transform.structured.fuse"):
    """Tiles, and fuses the producers into the loops."""

    tile_sizes: Sequence[Value] = operands(SIZES)
    tile_interchange: Sequence[Value] = operands(SIZES)
    transformed: Result = result(OPS)
    loops: Results = results(OPS)
    static_tile_sizes: tuple[int, ...] = prop(I64_ARRAY, optional=True, default=())
    static_tile_interchange: tuple[int, ...] = prop(I64_ARRAY, optional=True, default=())
    apply_cleanup: bool = prop(FLAG)
    use_forall: bool = prop(FLAG)
    syntax = f"""$target oilist(`tile_sizes` {INDEX_LIST}($tile_sizes, $static_tile_sizes)
        | `interchange` {INDEX_LIST}($tile_interchange, $static_tile_interchange)) {SIGNATURE}"""

    def verify(self) -> None:
        sizes, order = self.static_tile_sizes, self.static_tile_interchange
        verify_list(self, "size", self.tile_sizes, sizes)
        verify_list(self, "interchange", self.tile_interchange, order)
        if len(order) > len(sizes):
            counts = f"({len(order)}) exceeds iteration space dimensions ({len(sizes)})"
            raise self.error(f"interchange length {counts}")
        for position, loop in enumerate(order):
            if loop != DYNAMIC and not 0 <= loop < len(sizes):
                raise self.error(f"expects interchange values to be in range [0, {len(sizes)}), found: {loop}")
            if loop != DYNAMIC and loop in order[:position]:
                raise self.error(f"found duplicate interchange value: {loop}")
        count = 1 if self.use_forall else len(sizes) - sizes.count(0)
        if len(self.loops) != count:
            raise self.error(f"expects {count} loop results")


class FuseIntoContainingOp(Transform, name="transform.structured.fuse_into_containing_op"):
    """Computes the producers, or just the slices of them that are needed, within the containing op."""

    producer_op: Value = operand(OPS)
    containing_op: Value = operand(OPS)
    fused_op: Result = result(OPS)
    new_containing_op: Result = result(OPS)
    consumes = ("producer_op",)
    allows_repeats = True
    must_track = True
    syntax = f"$producer_op `into` $containing_op {SIGNATURE}"


class ComputingSizes(Transform):
    """Gives sizes: as parameters, or as ops that it adds to the payload."""

    target: Value = operand(OPS)
    must_track = True

    def modifies_payload(self) -> bool:
        return sort_of(self.results[0].type) != "params"

    def verify(self) -> None:
        if len(set(self.result_types)) != 1:
            raise self.error("expects all results type to be the same")


class MultiTileSizes(ComputingSizes, name="transform.structured.multitile_sizes"):
    """Two tile sizes up to a target size that cover a dimension exactly, and where the first gives way."""

    dimension: int = prop(I64)
    target_size: int = prop(I64)
    low_size: Result = result(SIZES)
    high_size: Result = result(SIZES)
    split_point: Result = result(SIZES)
    divisor: int = prop(I64, default=1)
    syntax = f"""$target attr-dict `:`
        {to_like_results(3)}(type($target), type($low_size), type($high_size), type($split_point))"""


class ContinuousTileSizes(ComputingSizes, name="transform.structured.continuous_tile_sizes"):
    """Ever smaller tile sizes that cover a dimension exactly, and how much of it each covers."""

    dimension: int = prop(NON_NEGATIVE)
    target_size: int = prop(NON_NEGATIVE)
    tile_sizes: Result = result(SIZES)
    chunk_sizes: Result = result(SIZES)
    syntax = f"$target attr-dict `:` {to_like_results(2)}(type($target), type($tile_sizes), type($chunk_sizes))"


class Split(Structured, name="transform.structured.split"):
    """Cuts one loop of an op in two, or in several."""

    dimension: int = prop(I64)
    dynamic_chunk_sizes: Value | None = optional_operand(SIZES)
    static_chunk_sizes: int = prop(I64)
    split_list: Result = result(OPS)
    multiway: bool = prop(FLAG)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        uses = [p.operand()]
        p.expect("after")
        size = DYNAMIC
        if p.kind == "PERCENT_ID":
            uses.append(p.operand())
        else:
            size = p.integer()
        attrs = p.attr_dict() | {"static_chunk_sizes": IntegerAttr(size, i64)}
        types = [p.colon_type()]
        if len(uses) > 1:
            p.expect(",")
            types.append(p.type())
        return cls.create(p.resolve_all(uses, types), types[:1], attrs)

    def print(self, p: Printer) -> None:
        size = p.name(self.dynamic_chunk_sizes) if self.dynamic_chunk_sizes else self.static_chunk_sizes
        p.write(f" {p.name(self.target)} after {size} ")
        p.attr_dict(self, ("static_chunk_sizes",))
        p.write(" : " + ", ".join([each.text for each in self.operand_types]))

    def verify(self) -> None:
        if (self.static_chunk_sizes == DYNAMIC) != (self.dynamic_chunk_sizes is not None):
            raise self.error("expects either a dynamic or a static split point to be provided")


class SplitReduction(Structured, name="transform.structured.split_reduction"):
    """Makes partial reductions in parallel, and one that combines them."""

    init_or_alloc_op: Result = result(OPS)
    fill_op: Result = result(OPS)
    split_linalg_op: Result = result(OPS)
    combining_linalg_op: Result = result(OPS)
    split_factor: int = prop(I64, default=0)
    insert_split_dimension: int = prop(I64, default=0)
    inner_parallel: bool = prop(FLAG)
    use_scaling_algorithm: bool = prop(FLAG)
    use_alloc: bool = prop(FLAG)


class TileReduction(Structured):
    fill_op: Results = results(OPS)
    split_op: Result = result(OPS)
    combining_op: Result = result(OPS)


class TileReductionUsingFor(TileReduction, name="transform.structured.tile_reduction_using_for"):
    """Tiles a reduction into a loop that keeps partial results, which are then combined."""

    for_op: Result = result(OPS)
    reduction_dims: tuple[int, ...] = prop(I64_LIST, default=())
    tile_sizes: tuple[int, ...] = prop(I64_LIST, default=())
    syntax = f"$target (`reduction_dims` `=` $reduction_dims^)? `by` `tile_sizes` `=` $tile_sizes {SIGNATURE}"


class TileReductionUsingForall(TileReduction, name="transform.structured.tile_reduction_using_forall"):
    """Shares a reduction among threads, whose partial results are then combined."""

    forall_op: Result = result(OPS)
    reduction_dims: tuple[int, ...] = prop(I64_LIST, default=())
    num_threads: tuple[int, ...] = prop(I64_ARRAY, default=())
    tile_sizes: tuple[int, ...] = prop(I64_ARRAY, default=())
    mapping: Sequence[Attribute] | None = prop(MAPPING, optional=True)
    syntax = f"""$target (`reduction_dims` `=` $reduction_dims^)? `by` (`num_threads` `=` $num_threads^)?
        (`tile_sizes` `=` $tile_sizes^)? (`mapping` `=` $mapping^)? {SIGNATURE}"""


class MapCopyToThreads(Consuming, name="transform.structured.gpu.map_copy_to_threads"):
    """Shares a copy or a pad among threads, so that neighbours move neighbouring vectors."""

    total_num_threads: int = prop(I64)
    desired_bit_alignment: int = prop(I64)
    forall_op: Result = result(OPS)
    tiled_op: Result = result(OPS)
    syntax = f"""$target `total_num_threads` `=` $total_num_threads
        `desired_bit_alignment` `=` $desired_bit_alignment {SIGNATURE}"""
