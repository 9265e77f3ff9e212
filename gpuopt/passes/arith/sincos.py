"""The pass that computes a sine and a cosine together."""

from __future__ import annotations

from gpuopt.dialects import math
from gpuopt.ir import Op, Rewriter, Rules, Value
from gpuopt.rewrite.greedy import apply_greedily


def _fuse(sine: math.Sin, rw: Rewriter) -> Value | None:
    [angle] = sine.operands
    cosines = [user for user in angle.users if isinstance(user, math.Cos) and user.parent is sine.parent]
    cosine = next((each for each in reversed(cosines) if each.fastmath == sine.fastmath), None)
    if cosine is None:
        return None
    first = sine if sine.is_before(cosine) else cosine
    both = rw.move_before(first).insert(
        math.Sincos.create([angle], [angle.type] * 2, {"fastmath": sine.get_attr("fastmath")})
    )
    rw.replace(cosine, both.results[1])
    return both.results[0]


def math_sincos_fusion(root: Op) -> None:
    """Turn a `math.sin` and a `math.cos` of one value, in one block and with the same flags, into a `math.sincos`."""
    rules = Rules()
    rules.add(math.Sin, _fuse)
    apply_greedily(root, rules)
