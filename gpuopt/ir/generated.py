"""Makes functions from lines of source, for the code that an op's declaration implies.

No text of a user's goes into the source: it holds only field names, which are identifiers, and
numbers. All else is reached through the function's scope, so ops of one shape share a compilation.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from types import CodeType
from typing import Any


@cache
def _compiled(source: str) -> CodeType:
    return compile(source, "<generated>", "exec")


def function(parameters: Iterable[str], lines: Iterable[str], scope: dict[str, Any]) -> Callable[..., Any]:
    exec(_compiled(f"def made({', '.join(parameters)}):\n " + ("\n ".join(lines) or "pass")), scope)
    made: Callable[..., Any] = scope.pop("made")
    made.__code__ = made.__code__.replace()  # Python tunes code to the classes that it meets, so each has a copy
    return made
