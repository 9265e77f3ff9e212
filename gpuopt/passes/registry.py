"""Finds passes by name: those of `table.py`, and those that plugins add.

A pass is a function of an op: its keyword parameters are its options, and its docstring is its help. Its module is
imported when the pass is asked for.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from gpuopt.ir.diagnostics import CompileError
from gpuopt.ir.lazy import import_module, lazy
from gpuopt.ir.plugins import load_installed_plugins
from gpuopt.passes.table import ANY, BUILTIN_PASSES

if TYPE_CHECKING:
    from gpuopt.passes.options import Option

PassFunction = Callable[..., None]


class Pass:
    """`source` is its function, or the module under `gpuopt.passes` that has a function of its name."""

    def __init__(self, name: str, source: PassFunction | str, anchor: str = ANY, title: str = "") -> None:
        self.name = name
        self.anchor = anchor
        self.title = title or name.title().replace("-", "")
        self._source = source

    @lazy
    def function(self) -> PassFunction:
        if not isinstance(self._source, str):
            return self._source
        function: PassFunction = getattr(import_module(f"gpuopt.passes.{self._source}"), self.name.replace("-", "_"))
        return function

    @property
    def is_pipeline(self) -> bool:
        """Whether it is nothing but its stages, which then stand for it in dumps."""
        return self.name in BUILTIN_PASSES and self.name.endswith("-pipeline")

    @property
    def summary(self) -> str:
        return " ".join((self.function.__doc__ or "").strip().split("\n\n")[0].split())

    @lazy
    def options(self) -> dict[str, Option]:
        from gpuopt.passes.options import options_of

        return options_of(self.function)


PASSES = {name: Pass(name, *row) for name, row in BUILTIN_PASSES.items()}


def register_pass(function: PassFunction, name: str | None = None, anchor: str = ANY) -> Pass:
    """Add a pass. Its name is the function's, with dashes, unless one is given.

    A module may give a name again, as a notebook does when a cell is run twice.
    """
    name = name or function.__name__.replace("_", "-")
    if name in PASSES and PASSES[name].function.__module__ != function.__module__:
        raise ValueError(f"there is already a pass named '{name}'")
    PASSES[name] = Pass(name, function, anchor)
    return PASSES[name]


def has_pass(name: str) -> bool:
    return name in PASSES or (load_installed_plugins() and name in PASSES)


def find_pass(name: str) -> Pass:
    if not has_pass(name):
        from gpuopt.passes.absent import ABSENT, suggestion

        advice = f": it is {ABSENT[name]}" if name in ABSENT else suggestion(name, PASSES)
        raise CompileError(f"'{name}' does not refer to a registered pass or pass pipeline{advice}")
    return PASSES[name]
