"""Values that are computed on first use: an attribute, `lazy`; the entries of a `Memo`; a module, or a name in one."""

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
    """`importlib.import_module`, without the time that it takes to import `importlib`."""
    __import__(name)
    return sys.modules[name]


class OfClass:
    """A class attribute whose value is `module.function(cls)`. The module is imported only when it is asked for."""

    def __init__(self, module: str, function: str) -> None:
        self.module, self.function = module, function

    def __get__(self, instance: object, owner: type) -> object:
        return getattr(import_module(self.module), self.function)(owner)


__all__ = ["Memo", "OfClass", "import_module", "lazy"]
