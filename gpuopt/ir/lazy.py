"""Values that are computed on first use: an attribute, `lazy`; the entries of a `Memo`; a module."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, TypeVar

K = TypeVar("K")
V = TypeVar("V")

if TYPE_CHECKING:
    from functools import cached_property as lazy
else:

    class lazy:
        """`functools.cached_property`, without the lock that it takes."""

        def __init__(self, compute):
            self.compute = compute
            self.name = compute.__name__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = instance.__dict__[self.name] = self.compute(instance)
            return value


class Memo(dict[K, V]):
    """`memo[key]` is `compute(key)`, at half the cost of calling a `functools.cache`."""

    __slots__ = ("compute",)

    def __init__(self, compute: Callable[[K], V]) -> None:
        self.compute = compute

    def __missing__(self, key: K) -> V:
        value = self[key] = self.compute(key)
        return value


def import_module(name: str) -> ModuleType:
    """As importlib's, which takes long to import for so little."""
    __import__(name)
    return sys.modules[name]


__all__ = ["Memo", "import_module", "lazy"]
