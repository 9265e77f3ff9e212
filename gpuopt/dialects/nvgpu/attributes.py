"""The nvgpu dialect's enums."""

from __future__ import annotations

from gpuopt.ir import Enum


def _enum(mnemonic: str, title: str, cases: str, words: str = "") -> Enum:
    return Enum(cases, name=f"nvgpu.{mnemonic}", bracketed=False, words=words, title=f"::mlir::nvgpu::{title}")


ROUNDING = _enum("rcp_rounding_mode", "RcpRoundingMode", "approx rn rz rm rp", "Rounding mode of rcp")
SWIZZLE = _enum("swizzle", "TensorMapSwizzleKind", "none swizzle_32b swizzle_64b swizzle_128b")
L2_PROMOTION = _enum("l2promo", "TensorMapL2PromoKind", "none l2promo_64b l2promo_128b l2promo_256b")
OUT_OF_BOUNDS = _enum("oob", "TensorMapOOBKind", "zero nan")
INTERLEAVE = _enum("interleave", "TensorMapInterleaveKind", "none interleave_16b interleave_32b")
