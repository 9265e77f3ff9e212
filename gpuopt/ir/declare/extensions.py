"""What plugins have declared. A plugin needs no `Dialect`: what it declares joins the dialect of its name."""

from __future__ import annotations

from typing import Any

# By dialect, then by key: an op's name, or `!` or `#` and that of a type or an attribute.
EXTENSIONS: dict[str, dict[str, Any]] = {}


def is_from_plugin(declared: object) -> bool:
    """Of a class or a function."""
    return not (getattr(declared, "__module__", None) or "gpuopt.").startswith("gpuopt.")


def extend_dialect(key: str, declared: object) -> None:
    """gpuopt's own classes are left out, since its dialects list what they have. An enum does not know whose it is."""
    if not isinstance(declared, type) or is_from_plugin(declared):
        EXTENSIONS.setdefault(key.lstrip("!#").partition(".")[0], {})[key] = declared
