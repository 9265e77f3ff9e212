"""The pdl dialect: rewrite patterns written as IR. gpuopt reads and checks them, and does not apply them."""

from gpuopt.ir import Dialect

DIALECT = Dialect("pdl", __name__, ops=["ops"], types=["types"])

__getattr__ = DIALECT.member
