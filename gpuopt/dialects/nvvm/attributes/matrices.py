"""The shapes, layouts and element types of the matrices that tensor cores multiply."""

from __future__ import annotations

from gpuopt.dialects.nvvm.attributes.enums import enum
from gpuopt.ir import DialectAttr, parameter
from gpuopt.ir.declare.parameters import INTEGER
from gpuopt.ir.properties import PropKind

MMA_LAYOUT = enum("mma_layout", "row col", "NVVM MMA layout")
MMA_FRAG = enum("mma_frag", "a b c", "NVVM MMA frag type")
MMA_TYPE = enum("mma_type", "f16 f32 tf32 u8 s8 s32 b1 u4 s4 bf16 f64 e4m3 e5m2 e3m2 e2m3 e2m1", "NVVM MMA types")


class MMAShapeAttr(DialectAttr, name="nvvm.shape"):
    """The product of an m by k matrix and a k by n one."""

    m: int = parameter(INTEGER)
    n: int = parameter(INTEGER)
    k: int = parameter(INTEGER)
    syntax = "`<` struct($m, $n, $k) `>`"

    @property
    def sizes(self) -> tuple[int, int, int]:
        return self.m, self.n, self.k


class TileShapeAttr(DialectAttr, name="nvvm.ld_st_matrix_shape"):
    """The rows and columns of a tile that is loaded or stored."""

    m: int = parameter(INTEGER)
    n: int = parameter(INTEGER)
    syntax = "`<` struct($m, $n) `>`"


MMA_SHAPE = PropKind(MMAShapeAttr, "Attribute for MMA operation shape.")
TILE_SHAPE = PropKind(TileShapeAttr, "Matrix shape for ldmatrix and stmatrix")
TILE_ELEMENT = enum(
    "ld_st_matrix_elt_type", "b16 b8 b8x16.b6x16_p32 b8x16.b4x16_p64", "Element type for ldmatrix and stmatrix"
)
B1_OP = enum("mma_b1op", "none xor_popc and_popc", "MMA binary operations")
INT_OVERFLOW = enum("mma_int_overflow", {"satfinite": 1, "wrapped": 0}, "MMA overflow options")
MMA_KIND = enum("mma_kind", "f8f6f4", "MMA operation kind")
SCALE_VECTOR = enum("scale_vec_size", "x1 x2 x4", "MMA Scale Vector Sizes")
BLOCK_SCALE_FORMAT = enum("block_scale_format", "ue8m0 ue4m3", "MMA Block Scale Format")
BLOCK_SCALE_KIND = enum("block_scale_kind", "mxf8f6f4 mxf4 mxf4nvf4", "Block Scale Kind")
WGMMA_TYPE = enum("wgmma_type", "f16 tf32 u8 s8 b1 bf16 e4m3 e5m2 f32 s32", "NVVM WGMMA types")
WGMMA_SCALE_IN = enum("wgmma_scale_in", {"one": 1, "neg": -1}, "WGMMA overflow options")
WGMMA_SCALE_OUT = enum("wgmma_scale_out", "zero one", "WGMMA input predicate")
