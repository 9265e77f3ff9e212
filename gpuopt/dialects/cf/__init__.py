"""The cf dialect: branches between blocks, and assertions."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect("cf", __name__, ops=["ops"], patterns=["patterns"])

if TYPE_CHECKING:
    from gpuopt.dialects.cf.ops import (
        CASE_VALUES as CASE_VALUES,
        Assert as Assert,
        Branch as Branch,
        CondBranch as CondBranch,
        MultiwayBranch as MultiwayBranch,
        Switch as Switch,
    )
else:
    __getattr__ = DIALECT.member
