"""Makes functions from lines of source, for the code that an op's declaration implies.

No text of a user's goes into the source: it holds only field names, which are identifiers, and
numbers. All else is reached through the function's scope, so ops of one shape share a compilation.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from types import FunctionType
from typing import Any


@cache
def _compiled(source: str) -> FunctionType:
    scope: dict[str, Any] = {}
    exec(source, scope)  # `compile` would first spend a millisecond on the classes of `ast`
    model: FunctionType = scope["made"]
    return model


def function(parameters: Iterable[str], lines: Iterable[str], scope: dict[str, Any]) -> Callable[..., Any]:
    model = _compiled(f"def made({', '.join(parameters)}):\n " + ("\n ".join(lines) or "pass"))
    return copy(model, scope)


def copy(model: Any, scope: dict[str, Any] | None = None) -> Callable[..., Any]:
    """Python tunes code to the classes that it meets, so each class of op does best with a copy."""
    scope = model.__globals__ if scope is None else scope
    return FunctionType(model.__code__.replace(), scope, None, model.__defaults__)


def present(value: object) -> tuple[object, ...]:
    """For generated code: the members of an optional field."""
    return () if value is None else (value,)
