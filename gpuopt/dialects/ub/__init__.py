"""The ub dialect: undefined behaviour, deferred or immediate."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect("ub", __name__, ops=["ops"], attributes=["attributes"], materialize="folds.materialize")

if TYPE_CHECKING:
    from gpuopt.dialects.ub.attributes import POISON as POISON
    from gpuopt.dialects.ub.ops import Poison as Poison, Unreachable as Unreachable
else:
    __getattr__ = DIALECT.member
