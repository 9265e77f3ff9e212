"""The irdl dialect, in which other dialects are defined. `loading.py` makes those known."""

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "irdl", __name__, ops=["ops.definitions", "ops.constraints"], types=["types"], attributes=["attributes"]
)

__getattr__ = DIALECT.member
