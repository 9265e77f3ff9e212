"""Fuses multiplications and additions."""

from __future__ import annotations

from gpuopt.dialects import arith, math
from gpuopt.ir import Op, Rewriter, Rules
from gpuopt.rewrite.greedy import apply_greedily

_patterns = Rules()


def math_uplift_to_fma(root: Op) -> None:
    """Fuse a product and a sum that both allow it.

        %1 = arith.mulf %a, %b fastmath<contract> : f32
        %0 = arith.addf %1, %c fastmath<contract> : f32

    becomes

        %0 = math.fma %a, %b, %c fastmath<contract> : f32
    """
    apply_greedily(root, _patterns)


@_patterns.on(arith.AddF)
def fuse(op: arith.AddF, rw: Rewriter) -> Op | None:
    for product, other in (op.lhs.op, op.rhs), (op.rhs.op, op.lhs):
        if isinstance(product, arith.MulF) and "contract" in (shared := op.fastmath & product.fastmath):
            return math.Fma(product.lhs, product.rhs, other, fastmath=shared)
    return None
