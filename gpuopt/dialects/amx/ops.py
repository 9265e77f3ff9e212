"""The amx dialect's ops."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.amx.types import ELEMENT_BYTES, TileType, tile_of
from gpuopt.ir import (
    PURE,
    READ,
    WRITE,
    MemRefType,
    Op,
    Result,
    Value,
    bf16,
    f16,
    f32,
    i8,
    i32,
    index,
    operand,
    operands,
    optional_operand,
    prop,
    result,
)
from gpuopt.ir.constraints import MEMREF
from gpuopt.ir.properties import FLAG

_TILE = tile_of(*ELEMENT_BYTES)
_TYPES = "attr-dict `:` type($lhs) `,` type($rhs) `,` type($acc)"


def _extent(op: Op, tile: Value) -> tuple[int, int]:
    """Its rows, and the words of 32 bits in each. A register has 16 of each."""
    assert isinstance(tile.type, TileType)
    rows, columns = tile.type.shape
    row_bytes = columns * ELEMENT_BYTES[tile.type.element]
    if rows > 16:
        raise op.error(f"bad row height: {rows}")
    if row_bytes > 64 or row_bytes % 4:
        raise op.error(f"bad column width: {row_bytes}")
    return rows, row_bytes // 4


def _verify_transfer(op: TileLoad | TileStore, tile: Value) -> None:
    type = op.base.type
    assert isinstance(type, MemRefType)
    if len(op.indices) != type.rank:
        raise op.error(f"requires {type.rank} indices")
    _extent(op, tile)
    if op.stride is None and type.rank < 2:
        raise op.error("requires at least 2D memref")
    if op.stride is None and (not type.strides_and_offset or type.strides_and_offset[0][-1] != 1):
        raise op.error("requires memref with unit innermost stride")


class TileZero(Op, name="amx.tile_zero"):
    """A tile of zeros."""

    out: Result = result(_TILE)
    syntax = "attr-dict `:` type($out)"

    def verify(self) -> None:
        _extent(self, self.out)


class TileLoad(Op, name="amx.tile_load"):
    """Reads a tile, whose rows are as far apart as the memref's unless a `stride` says otherwise."""

    base: Value = operand(MEMREF, effects=READ)
    indices: Sequence[Value] = operands(index)
    stride: Value | None = optional_operand(index)
    out: Result = result(_TILE)
    syntax = "$base `[` $indices `]` (`,` $stride^)? attr-dict `:` type($base) `into` type($out)"

    def verify(self) -> None:
        _verify_transfer(self, self.out)


class TileStore(Op, name="amx.tile_store"):
    """Writes a tile."""

    base: Value = operand(MEMREF, effects=WRITE)
    indices: Sequence[Value] = operands(index)
    value: Value = operand(_TILE)
    stride: Value | None = optional_operand(index)
    syntax = "$base `[` $indices `]` `,` $value (`,` $stride^)? attr-dict `:` type($base) `,` type($value)"

    def verify(self) -> None:
        _verify_transfer(self, self.value)


class _Product(Op, traits=PURE):
    """`acc + lhs * rhs`, where neighbouring rows of `rhs` are interleaved to fill each word."""

    def verify(self) -> None:
        lhs, rhs, acc = self.operands
        rows, depth = _extent(self, lhs)
        other_depth, columns = _extent(self, rhs)
        total = _extent(self, acc)
        if depth != other_depth or total != (rows, columns):
            raise self.error(f"bad mult shape: {total[0]} x {total[1]} x {depth}")
        if len({type.element for type in (lhs.type, rhs.type) if isinstance(type, TileType)}) > 1:
            raise self.error("unsupported type combination")


class TileMulF(_Product, name="amx.tile_mulf"):
    """`acc + lhs * rhs`, of floats."""

    lhs: Value = operand(tile_of(f16, bf16))
    rhs: Value = operand(tile_of(f16, bf16))
    acc: Value = operand(tile_of(f32))
    out: Result = result(like="acc")
    syntax = f"$lhs `,` $rhs `,` $acc {_TYPES}"


class TileMulI(_Product, name="amx.tile_muli"):
    """`acc + lhs * rhs`, of bytes, which are signed unless they are marked `zext`."""

    lhs: Value = operand(tile_of(i8))
    rhs: Value = operand(tile_of(i8))
    acc: Value = operand(tile_of(i32))
    out: Result = result(like="acc")
    lhs_is_unsigned: bool = prop(FLAG, "isZextLhs")
    rhs_is_unsigned: bool = prop(FLAG, "isZextRhs")
    syntax = f"$lhs (`zext` $lhs_is_unsigned^)? `,` $rhs (`zext` $rhs_is_unsigned^)? `,` $acc {_TYPES}"
