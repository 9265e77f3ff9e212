"""The linalg dialect's attributes."""

from __future__ import annotations

from functools import cache

from gpuopt.ir import Enum, i32
from gpuopt.ir.properties import AFFINE_MAP, ArrayOf, PropKind

UNARY = "exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf"
BINARY = "add sub mul div div_unsigned max_signed min_signed max_unsigned min_unsigned powf"


def _enum(cases: str, mnemonic: str, title: str) -> Enum:
    words = f"allowed 32-bit signless integer cases: {', '.join(map(str, range(len(cases.split()))))}"
    return Enum(cases, name=f"linalg.{mnemonic}", words=words, title=f"::mlir::{title}")


UNARY_FN = _enum(UNARY, "unary_fn", "linalg::UnaryFn")
BINARY_FN = _enum(BINARY, "binary_fn", "linalg::BinaryFn")
TERNARY_FN = _enum("select", "ternary_fn", "linalg::TernaryFn")
TYPE_FN = _enum("cast_signed cast_unsigned", "type_fn", "linalg::TypeFn")
ELEMENTWISE_KIND = _enum(f"{UNARY} {BINARY} select", "elementwise_kind", "linalg::ElementwiseKind")
ITERATOR_TYPE = _enum("parallel reduction", "iterator_type", "utils::IteratorType")
WINOGRAD_SIZES = Enum("F_2_3 F_4_3 F_2_5", type=i32, title="fmr")


def winograd_sizes(fmr: str) -> tuple[int, int]:
    """`m` and `r` of `F_m_r`: how many results are computed at once, and the size of the filter."""
    _, results, filter = fmr.split("_")
    return int(results), int(filter)


class _ReadOften(ArrayOf):
    """Nearly every question about a structured op decodes these."""

    def __init__(self, item: PropKind, words: str) -> None:
        super().__init__(item, words)
        self.decode = cache(super().decode)  # type: ignore[method-assign]


ITERATOR_TYPES = _ReadOften(ITERATOR_TYPE, "Iterator type should be an enum.")
AFFINE_MAPS = _ReadOften(AFFINE_MAP, "AffineMap array attribute")

# Where a named op keeps the maps that follow from its name and strides. Only the generic form shows it.
MEMOIZED_MAPS = "linalg.memoized_indexing_maps"
