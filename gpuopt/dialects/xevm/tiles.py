"""Which tiles the hardware can move in one instruction."""

from __future__ import annotations

from typing import NamedTuple

# By the size of an element: the least and the greatest width, and how many blocks there may be.
_PLAIN = {8: (4, 64, (1, 2, 4)), 16: (2, 32, (1, 2, 4)), 32: (1, 16, (1, 2)), 64: (1, 8, (1,))}


def _one_of(name: str, value: int, allowed: tuple[int, ...]) -> str | None:
    *others, last = map(str, allowed)
    choices = ", ".join([*others, f"or {last}"]) if len(others) > 1 else " or ".join([*others, last])
    return None if value in allowed else f"expecting {name} to be {choices}"


def _between(name: str, value: int, low: int, high: int) -> str | None:
    return None if low <= value <= high else f"expecting {name} to be between {low} and {high}"


class Tile(NamedTuple):
    bits: int  # of an element
    width: int
    height: int
    blocks: int

    @property
    def total_bits(self) -> int:
        return self.bits * self.width * self.height * self.blocks % 2**32

    def fault(self) -> str | None:
        return (
            _one_of("'elem_size_in_bits'", self.bits, (8, 16, 32))
            or _one_of("tile_height", self.height, (1, 2, 4, 8, 16, 32))
            or _one_of("v_blocks", self.blocks, (1, 2, 4, 8))
        )


def _row_fault(tile: Tile) -> str | None:
    widest = _PLAIN[tile.bits][1]
    if tile.width * tile.blocks <= widest:
        return None
    return f"tile_width * v_blocks should be less than or equal to {widest} for {tile.bits} bit elements"


def _plain_fault(tile: Tile, tallest: int) -> str | None:
    fault = _between("tile_height", tile.height, 1, tallest) or _one_of("elem_size_in_bits", tile.bits, tuple(_PLAIN))
    if fault:
        return fault
    narrowest, widest, blocks = _PLAIN[tile.bits]
    fault = _between("tile_width", tile.width, narrowest, widest) or _one_of("v_blocks", tile.blocks, blocks)
    return fault or _row_fault(tile)


def _transposed_fault(tile: Tile) -> str | None:
    if tile.bits == 32:
        return _between("tile_height", tile.height, 1, 32) or _between("tile_width", tile.width, 1, 8)
    if tile.bits != 64:
        return "transpose is only supported for 32 and 64 bit elements"
    if tile.height != 8:
        return "expecting tile_height to be 8 for 64 bit elements"
    return _one_of("tile_width", tile.width, (1, 2, 4))


def _packed_fault(tile: Tile) -> str | None:
    if tile.bits not in (8, 16):
        return "pack_register is only supported for 8 and 16 bit elements"
    least = 32 // tile.bits
    fault = _between("tile_height", tile.height, least, 32) or _between("tile_width", tile.width, least, 16)
    return fault or _row_fault(tile)


def load_fault(tile: Tile, transposed: bool, packed: bool) -> str | None:
    if transposed and packed:
        return "transpose and pack_register are mutually exclusive"
    if transposed:
        return _one_of("v_blocks", tile.blocks, (1,)) or _transposed_fault(tile)
    if packed:
        return _one_of("v_blocks", tile.blocks, (1, 2, 4)) or _packed_fault(tile)
    return _plain_fault(tile, tallest=32)


def store_fault(tile: Tile) -> str | None:
    return _plain_fault(tile, tallest=8)
