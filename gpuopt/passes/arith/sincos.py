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
    both = rw.move_before(first).insert(math.Sincos(angle, fastmath=sine.fastmath))
    rw.replace(cosine, both.cos)
    return both.sin


def math_sincos_fusion(root: Op) -> None:
    """Turn a `math.sin` and a `math.cos` of one value, in one block and with the same flags, into a `math.sincos`.

        %s = math.sin %x : f32
        %c = math.cos %x : f32

    becomes

        %s, %c = math.sincos %x : f32
    """
    rules = Rules()
    rules.add(math.Sin, _fuse)
    apply_greedily(root, rules)
