"""The builtin ops."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect("builtin", __name__, ops=["ops"], folds=["folds"])

if TYPE_CHECKING:
    from gpuopt.dialects.builtin.ops import (
        MODULE_LIKE as MODULE_LIKE,
        Module as Module,
        UnrealizedCast as UnrealizedCast,
    )
else:
    __getattr__ = DIALECT.member
