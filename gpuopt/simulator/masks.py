"""Parting lanes by a condition, and joining the values of lanes that were parted."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from gpuopt.simulator.values import ALL, Array, Held, Matrix, Note, Poisoned, Split, data_of, poisoned


def narrow(mask: Array, condition: Array) -> Array | None:
    """The lanes of `mask` where `condition` holds: `mask` itself if that is all of them, and None if none."""
    if condition.size == 1:
        return mask if condition else None
    both = condition if mask is ALL else mask & condition
    count = np.count_nonzero(both)
    if count == (both.size if mask is ALL else np.count_nonzero(mask)):
        return mask
    return both if count else None


def merge(mask: Array, new: Held, old: Held) -> Held:
    """`new` where `mask` holds, and `old` elsewhere. None stands for a value that no one will look at."""
    if old is None or new is None or new is old:
        return old if new is None else new
    if mask.size == 1:
        return new if mask else old
    if isinstance(new, Poisoned) or isinstance(old, Poisoned):
        if data_of(new) is None or data_of(old) is None:
            return old if data_of(new) is None else new
        bad = np.where(mask, getattr(new, "bad", False), getattr(old, "bad", False))
        source = new.source if isinstance(new, Poisoned) else old.source
        return poisoned(np.where(mask, data_of(new), data_of(old)), bad, source)
    if isinstance(new, (np.ndarray, np.generic)):
        return np.where(mask, new, old)
    if isinstance(new, Note):
        return Note()
    if new.__class__ is tuple:
        return tuple(merge_all(mask, new, old))
    if isinstance(new, Matrix):
        return Matrix(np.where(mask[new.leaders], new.data, old.data), new.leaders)
    versions: dict[int, tuple[Array, Held]] = {}
    for side, value in (mask, new), (~mask, old):
        for lanes, version in value.parts if isinstance(value, Split) else [(ALL, value)]:
            if (both := side & lanes).any():
                versions[id(version)] = both | versions.get(id(version), [False])[0], version
    parts = list(versions.values())
    return Split(parts) if len(parts) > 1 else parts[0][1]


def merge_all(mask: Array, new: Sequence[Held], old: Sequence[Held] | None) -> list[Held]:
    return list(new) if old is None else [merge(mask, *pair) for pair in zip(new, old, strict=True)]
