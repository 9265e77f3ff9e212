"""Chooses how many threads share each dimension of a copy, so that neighbours move neighbouring vectors."""

from __future__ import annotations

import math
from collections.abc import Sequence

_WIDEST_LOAD = 128  # bits


def _most_threads(sizes: Sequence[int], limit: int) -> list[int]:
    """A divisor of each size, and all of the last, which must be within the limit."""
    if len(sizes) == 1:
        return [*sizes]
    factors = [factor for factor in range(1, min(sizes[0], limit // sizes[-1]) + 1) if sizes[0] % factor == 0]
    return max([[factor, *_most_threads(sizes[1:], limit // factor)] for factor in factors], key=math.prod)


def threads_for_copy(shape: Sequence[int], element_bits: int, alignment_bits: int, total: int) -> list[int] | None:
    """With the widest vectors that give every thread work, or else the widest of all. None if a row needs more."""
    aligned = 1 if alignment_bits % element_bits else alignment_bits // element_bits
    width, choices = math.gcd(aligned, shape[-1], _WIDEST_LOAD // element_bits or 1), []
    while width and shape[-1] // width <= total:
        choices.append(_most_threads([*shape[:-1], shape[-1] // width], total))
        width //= 2
    return next((each for each in choices if math.prod(each) == total), choices[0] if choices else None)
