"""Where ops and libraries keep what they must remember from one run of theirs to the next."""

from __future__ import annotations

from typing import TypeVar

_Kind = TypeVar("_Kind")


class Kept:
    """One object of each class."""

    def __init__(self) -> None:
        self._objects: dict[type, object] = {}

    def of(self, kind: type[_Kind], *arguments: object) -> _Kind:
        """It is made of the arguments when it is first asked for."""
        found = self._objects.get(kind)
        if not isinstance(found, kind):
            found = self._objects[kind] = kind(*arguments)
        return found
