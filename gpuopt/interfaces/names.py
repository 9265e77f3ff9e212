"""Ops that name the arguments of their regions in custom form, where others have `%arg0`."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir.operation import Op


class NamesArguments(Op):
    """The base of such ops."""

    def argument_hints(self) -> Sequence[str]:
        """A name for each argument of a region's entry block."""
        raise NotImplementedError
