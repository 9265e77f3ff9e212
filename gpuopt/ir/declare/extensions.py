"""What plugins have declared. A plugin needs no `Dialect`: what it declares joins the dialect of its name."""

from __future__ import annotations

from typing import Any

# By dialect, then by key: an op's name, or `!` or `#` and that of a type or an attribute.
EXTENSIONS: dict[str, dict[str, Any]] = {}


def is_from_plugin(declared: object) -> bool:
    """Whether a class or a function was defined outside gpuopt."""
    return not (getattr(declared, "__module__", None) or "gpuopt.").startswith("gpuopt.")


def extend_dialect(key: str, declared: object) -> None:
    """Record a plugin's class. gpuopt's own dialects list theirs. Every enum is recorded, as its module is unknown."""
    if not isinstance(declared, type) or is_from_plugin(declared):
        EXTENSIONS.setdefault(key.lstrip("!#").partition(".")[0], {})[key] = declared
