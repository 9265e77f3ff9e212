"""The xegpu dialect: the block loads, gathers and matrix products of Intel's GPUs, on memrefs and vectors."""

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "xegpu",
    __name__,
    ops=["ops.blocks", "ops.scattered", "ops.matrices", "ops.synchronization"],
    types=["types"],
    attributes=["attributes"],
    folds=["folds"],
)

__getattr__ = DIALECT.member
