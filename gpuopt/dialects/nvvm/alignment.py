"""The ops whose addresses must be aligned to more than their elements are."""

from __future__ import annotations

from typing import ClassVar

from gpuopt.ir import Op


class AlignedAccess(Op):
    """Its first operand is such an address."""

    alignment: ClassVar[int] = 16  # in bytes
    least_size: ClassVar[int] = 16  # of an array into which it can point
