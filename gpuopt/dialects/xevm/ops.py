"""The xevm dialect's ops."""

from __future__ import annotations

from typing import ClassVar

from gpuopt.dialects.llvm.attributes.facts import I1
from gpuopt.dialects.llvm.attributes.ranges import CONSTANT_RANGE, ConstantRangeAttr
from gpuopt.dialects.llvm.types import POINTER, pointer_in
from gpuopt.dialects.xegpu.types import fixed_vector_of
from gpuopt.dialects.xevm.attributes import (
    ADDRESS_SPACE,
    LOAD_CACHE_CONTROL,
    MEMORY_SCOPE,
    STORE_CACHE_CONTROL,
    MMAShape,
    MMATypes,
)
from gpuopt.dialects.xevm.tiles import Tile, load_fault, store_fault
from gpuopt.interfaces.property_dict import PropertyDict
from gpuopt.ir import (
    READ,
    WRITE,
    FloatType,
    IntegerType,
    Op,
    Result,
    Type,
    Value,
    VectorType,
    bf16,
    f16,
    f32,
    i8,
    i16,
    i32,
    i64,
    operand,
    optional_operand,
    prop,
    result,
)
from gpuopt.ir.builtin.types import bit_width
from gpuopt.ir.constraints import Constraint, exactly, one_of
from gpuopt.ir.properties import I32, PropKind

SUBGROUP_SIZE = 16


def _integer(width: int) -> Constraint:
    return Constraint(f"{width}-bit integer", lambda type: isinstance(type, IntegerType) and type.width == width)


_FRAGMENT = fixed_vector_of(
    one_of(_integer(8), _integer(16), _integer(32), f32, exactly(FloatType("tf32"), "tf32 type"), f16, bf16), 1
)
_WORD = one_of(i8, i16, i32, i64)
_WORDS = _WORD | fixed_vector_of(_WORD, 1)
_GIVING = "operands prop-dict attr-dict `:` functional-type(operands, results)"
_TAKING = "operands prop-dict attr-dict `:` `(` type(operands) `)`"


def _verify_words(op: Op, type: Type) -> None:
    if isinstance(type, VectorType) and type.element is i8 and type.size not in (2, 4, 8, 16):
        raise op.error("vector size must be 2, 4, 8 or 16 for 8-bit element type")
    if isinstance(type, VectorType) and type.element is not i8 and type.size not in (2, 4, 8):
        raise op.error("vector size must be 2, 4 or 8 for element type > 8 bits")


class BlockLoad(PropertyDict, name="xevm.blockload"):
    """The lanes of a subgroup read neighbouring words."""

    pointer: Value = operand(POINTER, effects=READ)
    out: Result = result(_WORDS)
    cache_control: str | None = prop(LOAD_CACHE_CONTROL, optional=True)
    syntax = _GIVING

    def verify(self) -> None:
        _verify_words(self, self.out.type)


class BlockStore(PropertyDict, name="xevm.blockstore"):
    """The lanes of a subgroup write neighbouring words."""

    pointer: Value = operand(POINTER, effects=WRITE)
    value: Value = operand(_WORDS)
    cache_control: str | None = prop(STORE_CACHE_CONTROL, optional=True)
    syntax = _TAKING

    def verify(self) -> None:
        _verify_words(self, self.value.type)


class _OnTile(PropertyDict):
    """The tile at `x`, `y` of a surface whose width and pitch are in bytes."""

    pointer: Value = operand(POINTER)
    base_width: Value = operand(i32)
    base_height: Value = operand(i32)
    base_pitch: Value = operand(i32)
    x: Value = operand(i32)
    y: Value = operand(i32)
    elem_size_in_bits: int = prop(I32)
    tile_width: int = prop(I32)
    tile_height: int = prop(I32)
    widths: ClassVar[dict[int, tuple[int, ...]]] = {}  # by the size of an element

    def tile(self, blocks: int) -> Tile:
        return Tile(self.elem_size_in_bits, self.tile_width, self.tile_height, blocks)

    def verify_tile(self, tile: Tile, own_fault: str | None = None) -> None:
        if own_fault:
            raise self.error(own_fault)
        width, pitch = self.base_width.const, self.base_pitch.const
        if isinstance(width, int) and isinstance(pitch, int) and pitch < width:
            raise self.error("4th operand (base pitch) should be >= 2nd operand (base width)")
        if fault := tile.fault():
            raise self.error(fault)
        if (allowed := self.widths.get(tile.bits)) and tile.width not in allowed:
            choices = " or ".join(map(str, allowed))
            raise self.error(f"tile_width for {tile.bits} bit elements should be equal to {choices}")


class BlockLoad2d(_OnTile, name="xevm.blockload2d"):
    """A subgroup reads `v_blocks` tiles that lie side by side."""

    pointer: Value = operand(POINTER, effects=READ)
    v_blocks: int = prop(I32)
    transpose: bool = prop(I1)
    pack_register: bool = prop(I1)
    out: Result = result(_FRAGMENT)
    cache_control: str | None = prop(LOAD_CACHE_CONTROL, optional=True)
    syntax = _GIVING

    def verify(self) -> None:
        tile, vector = self.tile(self.v_blocks), self.out.type
        assert isinstance(vector, VectorType)
        element_bits = bit_width(vector.element) or 0
        found, wanted = vector.size * element_bits, tile.total_bits // SUBGROUP_SIZE
        if found != wanted:
            raise self.error(f"result size of {found} bits does not match the expected size of {wanted} bits")
        self.verify_tile(tile, load_fault(tile, self.transpose, self.pack_register))
        if (tile.bits == 32 or self.pack_register) and element_bits != 32:
            raise self.error("expecting result element type to be 32 bits")
        if self.pack_register and tile.width != SUBGROUP_SIZE:
            raise self.error("tile_width when pack_register is true should be equal to subgroup size (16 elements)")


class BlockStore2d(_OnTile, name="xevm.blockstore2d"):
    """A subgroup writes a tile."""

    pointer: Value = operand(POINTER, effects=WRITE)
    value: Value = operand(_FRAGMENT)
    cache_control: str | None = prop(STORE_CACHE_CONTROL, optional=True)
    syntax = _TAKING
    widths: ClassVar[dict[int, tuple[int, ...]]] = {8: (16, 32), 16: (16,), 32: (16,)}

    def verify(self) -> None:
        self.verify_tile(self.tile(1), store_fault(self.tile(1)))


class BlockPrefetch2d(_OnTile, name="xevm.blockprefetch2d"):
    """Brings tiles into the cache."""

    v_blocks: int = prop(I32)
    cache_control: str | None = prop(LOAD_CACHE_CONTROL, optional=True)
    syntax = _TAKING
    widths: ClassVar[dict[int, tuple[int, ...]]] = {8: (16, 32), 16: (16,), 32: (8, 16)}

    def verify(self) -> None:
        self.verify_tile(self.tile(self.v_blocks))


class Prefetch(PropertyDict, name="xevm.prefetch"):
    """Brings what lies at an address into the cache."""

    pointer: Value = operand(pointer_in(1, 4))
    cache_control: str | None = prop(LOAD_CACHE_CONTROL, optional=True)
    syntax = _TAKING


class MemoryFence(PropertyDict, name="xevm.memfence"):
    """Orders a thread's accesses, as others within `scope` see them."""

    scope: str = prop(MEMORY_SCOPE)
    addrspace: str = prop(ADDRESS_SPACE, default="generic")
    syntax = "prop-dict attr-dict"


class MMA(Op, name="xevm.mma"):
    """A subgroup computes `a @ b + c`."""

    a: Value = operand(_FRAGMENT)
    b: Value = operand(_FRAGMENT)
    c: Value | None = optional_operand(_FRAGMENT)
    shape: MMAShape = prop(PropKind(MMAShape, ""))
    types: MMATypes = prop(PropKind(MMATypes, ""))
    out: Result = result(_FRAGMENT)
    syntax = """$a `,` $b (`,` $c^)? ` ` `{` `shape` `=` $shape `,` `types` `=` $types `}` attr-dict `:`
        functional-type(operands, results)"""

    def verify(self) -> None:
        if self.c is not None and self.c.type is not self.out.type:
            raise self.error("type of C operand must match result type")


class Register(Op):
    """Reads a thread's place in the grid, or a size of the grid."""

    out: Result = result(one_of(i32, i64))
    range: ConstantRangeAttr | None = prop(CONSTANT_RANGE, optional=True)
    syntax = "(`range` $range^)? attr-dict `:` type($out)"


_PER_AXIS = [f"{name}.{axis}" for name in ("local_id", "local_size", "group_id", "group_count") for axis in "xyz"]
DECLARED = [
    type("Register", (Register,), {"__module__": __name__, "__doc__": Register.__doc__}, name=f"xevm.{name}")
    for name in (*_PER_AXIS, "lane_id", "subgroup_id", "subgroup_size")
]
