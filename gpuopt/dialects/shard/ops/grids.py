"""Grids of devices, places in them, and how tensors are spread over them."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.shard.attributes import GRID_AXES, SplitAxes
from gpuopt.dialects.shard.types import ShardingType
from gpuopt.interfaces.views import INDEX_LIST, verify_index_list
from gpuopt.ir import (
    DYNAMIC,
    PURE,
    SYMBOL,
    Directive,
    Op,
    Parser,
    Result,
    Results,
    Value,
    i64,
    index,
    operand,
    operands,
    prop,
    result,
    results,
)
from gpuopt.ir.builtin.types import size_text
from gpuopt.ir.constraints import MEMREF, TENSOR
from gpuopt.ir.properties import FLAG, FLAT_SYMBOL_REF, I64_ARRAY, SYMBOL_NAME
from gpuopt.ir.symbols import lookup


def _parse_shape(p: Parser) -> tuple[int, ...]:
    """`2x?x4`, whose last size no `x` follows."""
    sizes = []
    while True:
        if p.kind == "INTEGER" and p.token.startswith("0x"):  # to the lexer, `0x4` is one number
            p.seek(p.pos + 1)
            sizes.append(0)
        else:
            sizes.append(DYNAMIC if p.accept("?") else p.integer())
        if not p.token.startswith("x"):
            return tuple(sizes)
        p.seek(p.pos + 1)


_SHAPE = Directive(_parse_shape, lambda p, op, shape: p.write("x".join(map(size_text, shape))))
_HALOS = f"(`halo_sizes` `=` {INDEX_LIST}($halo_sizes, $static_halo_sizes)^)?"


class Grid(Op, name="shard.grid", traits=SYMBOL | PURE):
    """Devices, arranged along some axes."""

    sym_name: str = prop(SYMBOL_NAME)
    shape: Sequence[int] = prop(I64_ARRAY)
    syntax = f"$sym_name `(` `shape` `=` {_SHAPE}($shape) `)` attr-dict"

    def verify(self) -> None:
        if not self.shape:
            raise self.error("rank of grid is expected to be a positive integer")
        if any(size < 0 and size != DYNAMIC for size in self.shape):
            raise self.error("dimension size of a grid is expected to be non-negative or dynamic")


class OnGrid(Op):
    """The base of the ops that name a grid."""

    grid: str = prop(FLAT_SYMBOL_REF)

    def named_axes(self) -> Sequence[int]:
        return ()

    def grid_shape(self) -> Sequence[int]:
        if not isinstance(found := lookup(self, self.grid), Grid):
            raise self.plain_error(f'Undefined required grid symbol "{self.grid}".')
        return found.shape

    def verify_symbols(self) -> None:
        rank, axes = len(self.grid_shape()), self.named_axes()
        if len(set(axes)) < len(axes):
            raise self.plain_error("Grid axes contains duplicate elements.")
        for axis in axes:
            if not 0 <= axis < rank:
                which = f'The referenced grid "{self.grid}" is of rank {rank}.'
                raise self.plain_error(f"0-based grid axis index {axis} is out of bounds. {which}")


class _ForEachAxis(OnGrid, traits=PURE):
    axes: Sequence[int] = prop(GRID_AXES, default=())
    outs: Results = results(index)

    def named_axes(self) -> Sequence[int]:
        return self.axes

    def verify_symbols(self) -> None:
        super().verify_symbols()
        count = len(self.axes or self.grid_shape())
        if len(self.outs) != count:
            raise self.plain_error(f"Unexpected number of results {len(self.outs)}. Expected {count}.")


class GridShape(_ForEachAxis, name="shard.grid_shape"):
    """The sizes of some axes, or of all."""

    syntax = "$grid (`axes` `=` $axes^)? attr-dict `:` type($outs)"

    def name_hints(self) -> Sequence[str]:
        return ["grid_shape"]


class ProcessMultiIndex(_ForEachAxis, name="shard.process_multi_index"):
    """This device's place along some axes, or along all."""

    syntax = "`on` $grid (`axes` `=` $axes^)? attr-dict `:` type($outs)"

    def name_hints(self) -> Sequence[str]:
        return ["proc_linear_idx"]


class ProcessLinearIndex(OnGrid, name="shard.process_linear_index", traits=PURE):
    """This device's number."""

    out: Result = result(index, hint="proc_linear_idx")
    syntax = "`on` $grid attr-dict `:` type($out)"


class NeighborsLinearIndices(OnGrid, name="shard.neighbors_linear_indices", traits=PURE):
    """The numbers of the devices before and after one, or -1."""

    device: Sequence[Value] = operands(index)
    split_axes: Sequence[int] = prop(GRID_AXES)
    down: Result = result(index, hint="down_linear_idx")
    up: Result = result(index, hint="up_linear_idx")
    syntax = "`on` $grid `[` $device `]` `split_axes` `=` $split_axes attr-dict `:` type(results)"


class Sharding(OnGrid, name="shard.sharding", traits=PURE):
    """Splits dimensions evenly, or at the given offsets. A halo is a copy of the edge of a neighbour's part."""

    split_axes: SplitAxes = prop(SplitAxes)
    offsets: Sequence[Value] = operands(i64)
    halo_sizes: Sequence[Value] = operands(i64)
    out: Result = result(ShardingType(), hint="sharding")
    static_offsets: Sequence[int] = prop(I64_ARRAY, "static_sharded_dims_offsets", default=())
    static_halo_sizes: Sequence[int] = prop(I64_ARRAY, default=())
    syntax = f"""$grid `split_axes` `=` $split_axes {_HALOS}
        (`sharded_dims_offsets` `=` {INDEX_LIST}($offsets, $static_offsets)^)? attr-dict `:` type($out)"""

    def verify(self) -> None:
        axes = [axis for group in self.split_axes.axes for axis in group]
        if min(axes, default=0) < 0:
            raise self.plain_error("grid axis is expected to be non-negative")
        if len(set(axes)) < len(axes):
            raise self.plain_error("grid axis duplicated")
        if self.static_halo_sizes and self.static_offsets:
            raise self.error("halo sizes and shard offsets are mutually exclusive")
        split_dims = [group for group in self.split_axes.axes if group]
        if self.static_halo_sizes and len(self.static_halo_sizes) != 2 * len(split_dims):
            raise self.plain_error("halo sizes must be specified for all split axes.")
        verify_index_list(self, "halo size", len(self.static_halo_sizes), self.halo_sizes, self.static_halo_sizes)
        verify_index_list(self, "offset", len(self.static_offsets), self.offsets, self.static_offsets)


class GetSharding(Op, name="shard.get_sharding", traits=PURE):
    """How a tensor is spread."""

    source: Value = operand(TENSOR)
    out: Result = result(ShardingType())
    syntax = "$source attr-dict `:` type($source) `->` type($out)"


class ShardShape(Op, name="shard.shard_shape", traits=PURE):
    """The shape of one device's part."""

    dims_dynamic: Sequence[Value] = operands(index)
    sharding: Value = operand(ShardingType())
    device_dynamic: Sequence[Value] = operands(index)
    dims: Sequence[int] = prop(I64_ARRAY)
    device: Sequence[int] = prop(I64_ARRAY)
    outs: Results = results(index)
    syntax = f"""`dims` `=` {INDEX_LIST}($dims_dynamic, $dims) `sharding` `=` $sharding
        `device` `=` {INDEX_LIST}($device_dynamic, $device) attr-dict `:` type(results)"""

    def name_hints(self) -> Sequence[str]:
        return ["shard_shape"]

    def verify(self) -> None:
        verify_index_list(self, "size", len(self.dims), self.dims_dynamic, self.dims)
        verify_index_list(self, "index", len(self.device), self.device_dynamic, self.device)


class Shard(Op, name="shard.shard", traits=PURE):
    """Says how a tensor is spread when it is made, or how its users want it."""

    src: Value = operand(TENSOR, like="out")
    sharding: Value = operand(ShardingType())
    out: Result = result(TENSOR, hint="sharding_annotated")
    annotate_for_users: bool = prop(FLAG)
    syntax = "$src `to` $sharding (`annotate_for_users` $annotate_for_users^)? attr-dict `:` type($out)"


class UpdateHalo(OnGrid, name="shard.update_halo"):
    """Fetches the halos from the neighbours."""

    destination: Value = operand(MEMREF | TENSOR, like="out")
    halo_sizes: Sequence[Value] = operands(i64)
    split_axes: SplitAxes = prop(SplitAxes)
    out: Result = result(MEMREF | TENSOR)
    static_halo_sizes: Sequence[int] = prop(I64_ARRAY, default=())
    syntax = f"$destination `on` $grid `split_axes` `=` $split_axes {_HALOS} attr-dict `:` type($out)"

    def verify(self) -> None:
        verify_index_list(self, "halo size", len(self.static_halo_sizes), self.halo_sizes, self.static_halo_sizes)
