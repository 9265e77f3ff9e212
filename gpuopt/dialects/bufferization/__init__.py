"""The bufferization dialect: the ops that stand between tensors and buffers, and those that free buffers."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "bufferization",
    __name__,
    ops=["ops"],
    folds=["folds"],
    patterns=["patterns.conversions", "patterns.deallocations"],
    materialize="folds.materialize",
    verify_attribute="checks.verify_attribute",
    verify_argument="checks.verify_argument",
)

if TYPE_CHECKING:
    from gpuopt.dialects.bufferization.ops import (
        AllocTensor as AllocTensor,
        Clone as Clone,
        Dealloc as Dealloc,
        DeallocTensor as DeallocTensor,
        MaterializeInDestination as MaterializeInDestination,
        ToBuffer as ToBuffer,
        ToTensor as ToTensor,
    )
else:
    __getattr__ = DIALECT.member
