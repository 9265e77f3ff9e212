"""The nvvm dialect's attributes, and whether the chip of a target has the ops of a module."""

from __future__ import annotations

import re
from collections.abc import Callable

from gpuopt.dialects.llvm.attributes.targets import DeviceTarget
from gpuopt.ir import ArrayAttr, DialectAttr, DictAttr, Enum, Op, StringAttr, parameter
from gpuopt.ir.declare.parameters import BOOLEAN, INTEGER, attribute_of
from gpuopt.ir.properties import PropKind


class TargetAttr(DeviceTarget, name="nvvm.target"):
    triple: str = "nvptx64-nvidia-cuda"
    chip: str = "sm_50"
    flags: DictAttr | None = parameter(attribute_of(DictAttr), default=None)
    link: ArrayAttr | None = parameter(attribute_of(ArrayAttr), default=None)
    verify_target: bool = parameter(BOOLEAN, default=True, key="verifyTarget")
    syntax = "(`<` struct($opt_level, $triple, $chip, $features, $flags, $link, $verify_target)^ `>`)?"

    def fault(self) -> str | None:
        if self.link and not all(isinstance(item, StringAttr) for item in self.link.items):
            return "All the elements in the `link` array must be strings."
        return super().fault()

    @property
    def sm_version(self) -> int:
        """90 for `sm_90a`, and 0 for what is no chip's name."""
        digits = re.match(r"...(\d{1,9})", self.chip)
        return int(digits[1]) if digits else 0

    def verify_module(self, module: Op) -> None:
        if self.verify_target and self.sm_version < 20:
            raise module.plain_error("Minimum NVVM target SM version is sm_20")


def _needs(is_enough: Callable[[TargetAttr], bool]) -> Callable[[Op], None]:
    def verify_context(op: Op) -> None:
        for module in op.ancestors():
            targets = module.get_attr("targets") if module.name == "gpu.module" else None
            for target in targets.items if isinstance(targets, ArrayAttr) else ():
                if isinstance(target, TargetAttr) and target.verify_target and not is_enough(target):
                    raise op.error(f"is not supported on {target.chip}")

    return verify_context


def needs_sm(minimum: int) -> Callable[[Op], None]:
    """The `verify_context` of an op that older chips lack."""
    return _needs(lambda target: target.sm_version >= minimum)


def needs_exactly_sm(*versions: int) -> Callable[[Op], None]:
    """That of an op that later chips lack too, so that the target must be such as `sm_90a`."""
    return _needs(lambda target: target.chip.endswith("a") and target.sm_version in versions)


def _enum(mnemonic: str, cases: str | dict[str, int], words: str, bracketed: bool = True) -> Enum:
    return Enum(cases, name=f"nvvm.{mnemonic}", words=words, bracketed=bracketed)


SHFL_KIND = _enum("shfl_kind", "bfly up down idx", "NVVM shuffle kind", bracketed=False)
VOTE_KIND = _enum("vote_sync_kind", "any all ballot uni", "NVVM vote sync kind", bracketed=False)
REDUX_KIND = _enum("redux_kind", "add and max min or umax umin xor fmin fmax", "NVVM redux kind", bracketed=False)
MEMORY_SPACE = Enum(
    {"generic": 0, "global": 1, "shared": 3, "constant": 4, "local": 5, "tensor": 6, "shared_cluster": 7},
    name="nvvm.memory_space",
)

MEM_SCOPE = _enum("mem_scope", "cta cluster gpu sys", "NVVM Memory Scope kind")
REDUCTION = _enum("reduction", "popc and or", "NVVM barrier reduction operation")
MATCH_KIND = _enum("match_sync_kind", "any all", "NVVM match sync kind", bracketed=False)
PROXY = _enum("proxy_kind", "alias async async.global async.shared tensormap generic", "Proxy kind")
SHARED_SPACE = _enum("shared_space", "cta cluster", "Shared memory space")

MMA_LAYOUT = _enum("mma_layout", "row col", "NVVM MMA layout")
MMA_FRAG = _enum("mma_frag", "a b c", "NVVM MMA frag type")
MMA_TYPE = _enum("mma_type", "f16 f32 tf32 u8 s8 s32 b1 u4 s4 bf16 f64 e4m3 e5m2 e3m2 e2m3 e2m1", "NVVM MMA types")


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
TILE_ELEMENT = _enum(
    "ld_st_matrix_elt_type", "b16 b8 b8x16.b6x16_p32 b8x16.b4x16_p64", "Element type for ldmatrix and stmatrix"
)
B1_OP = _enum("mma_b1op", "none xor_popc and_popc", "MMA binary operations")
INT_OVERFLOW = _enum("mma_int_overflow", {"satfinite": 1, "wrapped": 0}, "MMA overflow options")
MMA_KIND = _enum("mma_kind", "f8f6f4", "MMA operation kind")
SCALE_VECTOR = _enum("scale_vec_size", "x1 x2 x4", "MMA Scale Vector Sizes")
BLOCK_SCALE_FORMAT = _enum("block_scale_format", "ue8m0 ue4m3", "MMA Block Scale Format")
BLOCK_SCALE_KIND = _enum("block_scale_kind", "mxf8f6f4 mxf4 mxf4nvf4", "Block Scale Kind")
WGMMA_TYPE = _enum("wgmma_type", "f16 tf32 u8 s8 b1 bf16 e4m3 e5m2 f32 s32", "NVVM WGMMA types")
WGMMA_SCALE_IN = _enum("wgmma_scale_in", {"one": 1, "neg": -1}, "WGMMA overflow options")
WGMMA_SCALE_OUT = _enum("wgmma_scale_out", "zero one", "WGMMA input predicate")

CACHE_MODIFIER = _enum("load_cache_modifier", "ca cg cs lu cv", "NVVM load cache modifier kind", bracketed=False)
CACHE_LEVEL = _enum("prefetch_cache_level", "L1 L2", "NVVM Prefetch Cache Level", bracketed=False)
EVICTION = _enum(
    "cache_eviction_priority",
    "evict_normal evict_first evict_last evict_unchanged no_allocate",
    "NVVM Cache Eviction Priority",
    bracketed=False,
)
TMA_LOAD_MODE = _enum(
    "tma_load_mode", "tile im2col im2col_w im2col_w_128 tile_gather4", "List of Load-Modes supported for TMA Tensor Ops"
)
TMA_STORE_MODE = _enum("tma_store_mode", "tile im2col tile_scatter4", "NVVM TMA Store Mode")
TMA_REDUCTION = _enum("tma_redux_kind", "add max min inc dec and or xor", "NVVM TMA redux kind")
CTA_GROUP = _enum("cta_group", "cta_1 cta_2", "NVVM CTA group kind")

MEM_ORDER = _enum("mem_order", "weak relaxed acquire release acq_rel sc mmio volatile", "NVVM Memory Ordering kind")
REGISTER_ACTION = _enum("action", "decrease increase", "NVVM set max register action", bracketed=False)
GRID_DEPENDENCY = _enum(
    "grid_dep_action", "wait launch_dependents", "Action kind for grid dependency control", bracketed=False
)
CANCEL_QUERY = _enum(
    "cluster_launch_control_query_type",
    "is_canceled get_first_cta_id_x get_first_cta_id_y get_first_cta_id_z",
    "NVVM ClusterLaunchControlQueryType",
    bracketed=False,
)

ROUNDING = _enum("fp_rnd_mode", "none rn rm rp rz rna rs", "NVVM FPRoundingMode kind")
SATURATION = _enum("sat_mode", "none satfinite", "NVVM SaturationMode kind")
SIGNEDNESS = _enum("dot_accumulate_type", "signed unsigned", "NVVM DotAccumulateType")
PERMUTE_MODE = _enum("permute_mode", "default f4e b4e rc8 ecl ecr rc16", "NVVM permute mode")

TC_FENCE = _enum("tcgen05_fence", "before after", "NVVM Tcgen05 fence kind")
TC_WAIT = _enum("tcgen05_wait", "load store", "NVVM Tcgen05 wait kind")
TC_COPY_SHAPE = _enum(
    "tcgen05_cp_shape", "shape_128x256b shape_4x256b shape_128x128b shape_64x128b shape_32x128b", "tcgen05 cp shapes"
)
TC_MULTICAST = _enum("tcgen05_cp_multicast", "none warpx2_02_13 warpx2_01_23 warpx4", "tcgen05 cp multicast")
TC_COPY_FORMAT = _enum("tcgen05_cp_src_fmt", "b6x16_p32 b4x16_p64", "tcgen05 cp source format")
TC_ACCESS_SHAPE = _enum(
    "tcgen05_ldst_shape",
    "shape_16x64b shape_16x128b shape_16x256b shape_32x32b shape_16x32bx2",
    "allowed 32-bit signless integer cases: 0, 1, 2, 3, 4",
)
TC_KIND = _enum("tcgen05_mma_kind", "f16 tf32 f8f6f4 i8", "tcgen05 MMA Supported Types")
TC_COLLECTOR = _enum("tcgen05_mma_collectorop", "discard lastuse fill use", "tcgen05.mma Collector Buffer Operation")
TC_COLLECTOR_BUFFER = _enum("tcgen05_mma_collectorb", "b0 b1 b2 b3", "tcgen05 MMA Collector Buffer B Attribute")
TC_BLOCK_SCALE = _enum("tcgen05_mma_block_scale", "default block16 block32", "tcgen05.mma block scale attribute")
