"""The ops of the complex dialect that Flang emits for intrinsics. Others pass through in generic form."""

from gpuopt.ir import Dialect

DIALECT = Dialect("complex", __name__, ops=["ops"], partial=True)

__getattr__ = DIALECT.member
