"""The modifiers of copies, fences, conversions, and the instructions that steer a grid."""

from __future__ import annotations

from gpuopt.dialects.nvvm.attributes.enums import enum

PROXY = enum("proxy_kind", "alias async async.global async.shared tensormap generic", "Proxy kind")
SHARED_SPACE = enum("shared_space", "cta cluster", "Shared memory space")
CACHE_MODIFIER = enum("load_cache_modifier", "ca cg cs lu cv", "NVVM load cache modifier kind", bracketed=False)
CACHE_LEVEL = enum("prefetch_cache_level", "L1 L2", "NVVM Prefetch Cache Level", bracketed=False)
EVICTION = enum(
    "cache_eviction_priority",
    "evict_normal evict_first evict_last evict_unchanged no_allocate",
    "NVVM Cache Eviction Priority",
    bracketed=False,
)
TMA_LOAD_MODE = enum(
    "tma_load_mode", "tile im2col im2col_w im2col_w_128 tile_gather4", "List of Load-Modes supported for TMA Tensor Ops"
)
TMA_STORE_MODE = enum("tma_store_mode", "tile im2col tile_scatter4", "NVVM TMA Store Mode")
TMA_REDUCTION = enum("tma_redux_kind", "add max min inc dec and or xor", "NVVM TMA redux kind")
BLOCKS_IN_GROUP = {"cta_1": 1, "cta_2": 2}
CTA_GROUP = enum("cta_group", "cta_1 cta_2", "NVVM CTA group kind")
MEM_ORDER = enum("mem_order", "weak relaxed acquire release acq_rel sc mmio volatile", "NVVM Memory Ordering kind")
REGISTER_ACTION = enum("action", "decrease increase", "NVVM set max register action", bracketed=False)
GRID_DEPENDENCY = enum(
    "grid_dep_action", "wait launch_dependents", "Action kind for grid dependency control", bracketed=False
)
CANCEL_QUERY = enum(
    "cluster_launch_control_query_type",
    "is_canceled get_first_cta_id_x get_first_cta_id_y get_first_cta_id_z",
    "NVVM ClusterLaunchControlQueryType",
    bracketed=False,
)
ROUNDING = enum("fp_rnd_mode", "none rn rm rp rz rna rs", "NVVM FPRoundingMode kind")
SATURATION = enum("sat_mode", "none satfinite", "NVVM SaturationMode kind")
SIGNEDNESS = enum("dot_accumulate_type", "signed unsigned", "NVVM DotAccumulateType")
PERMUTE_MODE = enum("permute_mode", "default f4e b4e rc8 ecl ecr rc16", "NVVM permute mode")
