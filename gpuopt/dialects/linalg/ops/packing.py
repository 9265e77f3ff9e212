"""`linalg.pack` and `linalg.unpack`, which move a tensor's elements into tiles and back."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.linalg.indexing import Shape, operand_shape
from gpuopt.dialects.vector.maps import inverse, permuted
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.speculation import ConditionallySpeculatable
from gpuopt.interfaces.views import INDEX_LIST, Index, known, mixed, split
from gpuopt.ir import DYNAMIC, PURE, Result, TensorType, Value, index, operand, operands, optional_operand, prop, result
from gpuopt.ir.builtin.types import shapes_compatible
from gpuopt.ir.constraints import TENSOR
from gpuopt.ir.properties import I64_ARRAY
from gpuopt.semantics.integers import ceiling_quotient

_SAME_AS_DEST = "result type matches type of dest"
_TILING = f"""
    (`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos
    `inner_tiles` `=` {INDEX_LIST}($inner_tiles, $static_inner_tiles)
    `into` $dest attr-dict `:` type($source) `->` type($dest)
"""


def packed_shape(shape: Shape, tiles: Sequence[int], positions: Sequence[int], order: Sequence[int] = ()) -> Shape:
    """The number of tiles along each dimension, in `order`, and then the shape of a tile."""
    outer = list(shape)
    for dim, tile in zip(positions, tiles, strict=True):
        outer[dim] = DYNAMIC if DYNAMIC in (outer[dim], tile) else ceiling_quotient(outer[dim], tile)
    return (*(permuted(outer, order) if order else outer), *tiles)


def _are_dimensions(positions: Sequence[int], rank: int) -> bool:
    return len(set(positions)) == len(positions) and all([0 <= dim < rank for dim in positions])


class Relayout(DestinationStyle, ConditionallySpeculatable, traits=PURE):
    """The dimensions at `inner_dims_pos` are cut into tiles, whose own dimensions come last in the packed tensor."""

    source: Value = operand(TENSOR)
    dest: Value = operand(TENSOR)
    inner_dims_pos: Sequence[int] = prop(I64_ARRAY)
    static_inner_tiles: Sequence[int] = prop(I64_ARRAY)
    outer_dims_perm: Sequence[int] = prop(I64_ARRAY, optional=True, default=())

    def init_span(self) -> range:
        return range(1, 2)

    @property
    def packed(self) -> Value:
        raise NotImplementedError

    @property
    def unpacked(self) -> Value:
        raise NotImplementedError

    @property
    def tile_operands(self) -> Sequence[Value]:
        span = self.field_span("inner_tiles")
        return self.operands[span.start : span.stop]

    @property
    def tiles(self) -> list[Index]:
        return mixed(self.tile_operands, self.static_inner_tiles)

    @property
    def tile_of_dim(self) -> dict[int, Index]:
        return dict(zip(self.inner_dims_pos, self.tiles, strict=True))

    @property
    def static_tile_of_dim(self) -> dict[int, int]:
        return dict(zip(self.inner_dims_pos, self.static_inner_tiles, strict=True))

    @property
    def outer_order(self) -> Sequence[int]:
        """For each outer dimension of the packed tensor, its dimension in the unpacked one."""
        return self.outer_dims_perm or range(len(operand_shape(self.unpacked.type)))

    @property
    def tile_counts(self) -> list[int]:
        """The outer sizes of the packed tensor, in the order of the unpacked one."""
        return permuted(operand_shape(self.packed.type), inverse(self.outer_order))

    @property
    def needs_padding(self) -> bool:
        """Whether some dimension is known to end in a partial tile."""
        sizes, counts = operand_shape(self.unpacked.type), self.tile_counts
        for dim, tile in self.tile_of_dim.items():
            divisor = known(tile) or counts[dim]
            if DYNAMIC not in (sizes[dim], divisor) and divisor and sizes[dim] % divisor:
                return True
        return False

    def reaches_last_tile(self, dim: int, size: int) -> bool:
        """Whether so many elements along an unpacked dimension are known to need all its tiles."""
        count, tile = self.tile_counts[dim], self.static_tile_of_dim.get(dim, 1)
        return DYNAMIC not in (count, size, tile) and count * tile - size < tile

    def is_safe(self) -> bool:
        """Only static sizes are sure to fit the tiles."""
        sizes = operand_shape(self.unpacked.type)
        return all([known(tile) is not None and sizes[dim] != DYNAMIC for dim, tile in self.tile_of_dim.items()])

    def verify(self) -> None:
        statics, positions, order = self.static_inner_tiles, self.inner_dims_pos, self.outer_dims_perm
        whole, packed = self.unpacked.type, self.packed.type
        assert isinstance(whole, TensorType) and isinstance(packed, TensorType)
        if statics.count(DYNAMIC) != len(self.tile_operands):
            raise self.error(f"expected {statics.count(DYNAMIC)} dynamic tile sizes")
        if 0 in map(known, self.tiles):
            raise self.plain_error("invalid zero tile factor")
        for key, dims in ("inner_dims_pos", positions), ("outer_dims_perm", order):
            if not _are_dimensions(dims, whole.rank):
                raise self.plain_error(f"invalid {key} vector")
        if order and len(order) != whole.rank:
            raise self.plain_error("outer_dims_perm must be a permutation or empty")
        if len(statics) > whole.rank:
            ranks = "the input rank for pack or output rank for unpack"
            raise self.plain_error(f"tiling factors must be less than or equal to {ranks}")
        if len(statics) != len(positions):
            raise self.plain_error("tiling factors must equal the number of dimensions to tile")
        if packed.rank != (rank := whole.rank + len(statics)):
            raise self.plain_error(f"packed rank != (unpacked rank + num tiling factors), got {packed.rank} != {rank}")
        if packed.shape[whole.rank :] != tuple(statics):
            raise self.plain_error(
                "mismatch in inner tile sizes specified and shaped of tiled dimension in the packed type"
            )
        wanted = TensorType(packed_shape(whole.shape, statics, positions, order), whole.element)
        if not shapes_compatible(wanted, packed):
            raise self.plain_error(f"expected '{wanted}' for the packed domain value, got '{packed}'")


class Pack(Relayout, name="linalg.pack"):
    """Cuts a tensor into tiles. `padding_value` fills what a partial tile lacks."""

    padding_value: Value | None = optional_operand()
    inner_tiles: Sequence[Value] = operands(index)
    out: Result = result(TENSOR, like="dest", says=_SAME_AS_DEST, hint="pack")
    syntax = "$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)?" + _TILING

    @classmethod
    def build(
        cls,
        source: Value,
        dest: Value,
        positions: Sequence[int],
        tiles: Sequence[Index],
        order: Sequence[int] = (),
        padding: Value | None = None,
    ) -> Pack:
        dynamic, static = split(tiles)
        op = cls(source, dest, positions, static, padding_value=padding, inner_tiles=dynamic)
        return op.set_attrs({"outer_dims_perm": I64_ARRAY.encode(order)} if order else {})

    @property
    def packed(self) -> Value:
        return self.dest

    @property
    def unpacked(self) -> Value:
        return self.source

    def is_safe(self) -> bool:
        return self.padding_value is not None or super().is_safe()

    def verify(self) -> None:
        super().verify()
        padding, source = self.padding_value, self.source.type
        assert isinstance(source, TensorType)
        if padding is not None and padding.type is not source.element:
            raise self.error(f"expected padding_value has '{source.element}' but got: '{padding.type}'")
        if padding is None and self.needs_padding:
            raise self.error(
                "invalid tile factor or output size provided. "
                "Only full tiles are supported when padding_value is not set"
            )


class UnPack(Relayout, name="linalg.unpack"):
    """Joins tiles into a tensor, and drops what sticks out of it."""

    inner_tiles: Sequence[Value] = operands(index)
    out: Result = result(TENSOR, like="dest", says=_SAME_AS_DEST, hint="unpack")
    syntax = "$source" + _TILING

    @classmethod
    def build(
        cls, source: Value, dest: Value, positions: Sequence[int], tiles: Sequence[Index], order: Sequence[int] = ()
    ) -> UnPack:
        dynamic, static = split(tiles)
        op = cls(source, dest, positions, static, inner_tiles=dynamic)
        return op.set_attrs({"outer_dims_perm": I64_ARRAY.encode(order)} if order else {})

    @property
    def packed(self) -> Value:
        return self.source

    @property
    def unpacked(self) -> Value:
        return self.dest
