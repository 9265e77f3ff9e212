"""The func dialect: functions, calls and returns."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect("func", __name__, ops=["ops"], patterns=["patterns"], materialize="folds.materialize")

if TYPE_CHECKING:
    from gpuopt.dialects.func.ops import (
        Call as Call,
        CallIndirect as CallIndirect,
        Constant as Constant,
        Func as Func,
        Return as Return,
    )
else:
    __getattr__ = DIALECT.member
