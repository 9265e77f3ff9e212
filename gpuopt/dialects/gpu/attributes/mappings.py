"""The attributes that map the dimensions of parallel loops to hardware."""

from __future__ import annotations

from gpuopt.dialects.gpu.attributes.enums import ADDRESS_SPACE
from gpuopt.ir import AffineMap, DialectAttr, Enum, parameter
from gpuopt.ir.declare.parameters import BARE_MAP, UINT64

_MAPPING_IDS = "x y z " + " ".join([f"linear_dim_{number}" for number in range(10)])
# What the `mapping` of an `scf.forall` may name, such as `#gpu.thread<x>`.
MAPPINGS = {
    level: Enum(_MAPPING_IDS, name=f"gpu.{level}", title="::mlir::gpu::MappingId")
    for level in ("block", "warpgroup", "warp", "thread", "lane")
} | {"memory_space": Enum(ADDRESS_SPACE.numbers, name="gpu.memory_space", title=ADDRESS_SPACE.title)}
DECLARED = [*MAPPINGS.values()]

PROCESSOR = Enum("block_x block_y block_z thread_x thread_y thread_z sequential", title="processor")


class MappingMask(DialectAttr, name="gpu.mask"):
    """Which of the mapped processors take part."""

    mask: int = parameter(UINT64)
    syntax = "`<` $mask `>`"


class ParallelLoopDimMapping(DialectAttr, name="gpu.loop_dim_map"):
    """Which processor runs one dimension of an `scf.parallel`, and how its ids and count follow."""

    processor: str = parameter(PROCESSOR)
    map: AffineMap = parameter(BARE_MAP)
    bound: AffineMap = parameter(BARE_MAP)
    syntax = "`<` struct($processor, $map, $bound) `>`"
