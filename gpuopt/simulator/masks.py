"""Parting lanes by a condition, and joining the values of lanes that were parted."""

from __future__ import annotations

from collections.abc import Sequence
from typing import overload

import numpy as np

from gpuopt.simulator.values import (
    ALL,
    NO_DATA,
    Array,
    Data,
    Held,
    Matrix,
    Note,
    Poisoned,
    Source,
    Split,
    as_members,
    as_numbers,
    data_of,
    held_as,
    poisoned,
)


def narrow(mask: Array, condition: Array) -> Array | None:
    """The lanes of `mask` where `condition` holds: `mask` itself if that is all of them, and None if none."""
    if condition.size == 1:
        return mask if condition else None
    both = condition if mask is ALL else mask & condition
    count = np.count_nonzero(both)
    if count == (both.size if mask is ALL else np.count_nonzero(mask)):
        return mask
    return both if count else None


@overload
def merge(mask: Array, new: Array, old: Array | None) -> Array: ...
@overload
def merge(mask: Array, new: Data, old: Data | None) -> Data: ...
@overload
def merge(mask: Array, new: Held, old: Held) -> Held: ...
def merge(mask: Array, new: Held, old: Held) -> Held:
    """`new` where `mask` holds, and `old` elsewhere."""
    if old is None or new is None or new is old:
        return old if new is None else new
    if mask.size == 1:
        return new if mask else old
    if isinstance(new, Poisoned):
        return _merge_poisoned(mask, new, old, new.source)
    if isinstance(old, Poisoned):
        return _merge_poisoned(mask, new, old, old.source)
    if isinstance(new, (np.ndarray, np.generic)):
        return np.where(mask, new, as_numbers(old))
    if isinstance(new, Note):
        return Note()
    if type(new) is tuple:
        return tuple(merge_all(mask, new, as_members(old)))
    if isinstance(new, Matrix):
        return Matrix(np.where(mask[new.leaders], new.data, held_as(Matrix, old).data), new.leaders)
    return _merge_handles(mask, new, old)


def _merge_poisoned(mask: Array, new: Held, old: Held, source: Source) -> Held:
    if data_of(new) is NO_DATA or data_of(old) is NO_DATA:
        return old if data_of(new) is NO_DATA else new
    new_flags, old_flags = [each.bad if isinstance(each, Poisoned) else False for each in (new, old)]
    data = np.where(mask, as_numbers(data_of(new)), as_numbers(data_of(old)))
    return poisoned(data, np.where(mask, new_flags, old_flags), source)


def _merge_handles(mask: Array, new: Held, old: Held) -> Held:
    parts: dict[int, tuple[Array, Held]] = {}  # by identity, since a plugin's values need have no hash
    for side, value in (mask, new), (~mask, old):
        for lanes, version in value.parts if isinstance(value, Split) else [(ALL, value)]:
            if (both := side & lanes).any():
                known = parts.get(id(version))
                parts[id(version)] = both if known is None else both | known[0], version
    (_, first), *others = parts.values()
    return Split(list(parts.values())) if others else first


def merge_all(mask: Array, new: Sequence[Held], old: Sequence[Held] | None) -> list[Held]:
    return list(new) if old is None else [merge(mask, *pair) for pair in zip(new, old, strict=True)]
