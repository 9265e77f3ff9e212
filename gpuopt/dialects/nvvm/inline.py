"""The ops for which LLVM has no intrinsic, or none that takes a predicate."""

from __future__ import annotations

from gpuopt.ir import Op, Value

PREDICATED = "(`,` `predicate` `=` $predicate^)?"


class HasPtxForm(Op):
    """`-convert-nvvm-to-llvm` makes inline PTX of it, if it needs that."""

    @property
    def guard(self) -> Value | None:
        """The predicate under which it runs."""
        return getattr(self, "predicate", None)

    @property
    def needs_ptx(self) -> bool:
        return self.guard is not None


class OnlyPtx(HasPtxForm):
    """LLVM has no intrinsic for it in any form."""

    @property
    def needs_ptx(self) -> bool:
        return True
