"""The rules for the nvvm dialect. Each family of ops has a module of the same name here, imported when it is met."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir import Op, Rules
from gpuopt.ir.lazy import import_module


class WithNVVM(Rules):
    """Other rules, and these."""

    def before(self, kind: type[Op]) -> Sequence[Rules]:
        package, _, family = kind.__module__.rpartition(".")
        return [import_module(f"{__name__}.{family}").rules] if package == "gpuopt.dialects.nvvm.ops" else ()
