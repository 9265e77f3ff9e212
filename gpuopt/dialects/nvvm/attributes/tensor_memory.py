"""The modifiers of the instructions on Blackwell's tensor memory."""

from __future__ import annotations

from gpuopt.dialects.nvvm.attributes.enums import enum

TC_FENCE = enum("tcgen05_fence", "before after", "NVVM Tcgen05 fence kind")
TC_WAIT = enum("tcgen05_wait", "load store", "NVVM Tcgen05 wait kind")
TC_COPY_SHAPE = enum(
    "tcgen05_cp_shape", "shape_128x256b shape_4x256b shape_128x128b shape_64x128b shape_32x128b", "tcgen05 cp shapes"
)
TC_MULTICAST = enum("tcgen05_cp_multicast", "none warpx2_02_13 warpx2_01_23 warpx4", "tcgen05 cp multicast")
TC_COPY_FORMAT = enum("tcgen05_cp_src_fmt", "b6x16_p32 b4x16_p64", "tcgen05 cp source format")
TC_ACCESS_SHAPE = enum(
    "tcgen05_ldst_shape",
    "shape_16x64b shape_16x128b shape_16x256b shape_32x32b shape_16x32bx2",
    "allowed 32-bit signless integer cases: 0, 1, 2, 3, 4",
)
TC_KIND = enum("tcgen05_mma_kind", "f16 tf32 f8f6f4 i8", "tcgen05 MMA Supported Types")
TC_COLLECTOR = enum("tcgen05_mma_collectorop", "discard lastuse fill use", "tcgen05.mma Collector Buffer Operation")
TC_COLLECTOR_BUFFER = enum("tcgen05_mma_collectorb", "b0 b1 b2 b3", "tcgen05 MMA Collector Buffer B Attribute")
TC_BLOCK_SCALE = enum("tcgen05_mma_block_scale", "default block16 block32", "tcgen05.mma block scale attribute")
