"""The xevm dialect: the instructions of Intel's GPUs, beside the llvm dialect."""

from gpuopt.ir import Dialect

DIALECT = Dialect("xevm", __name__, ops=["ops"], attributes=["attributes"])

__getattr__ = DIALECT.member
