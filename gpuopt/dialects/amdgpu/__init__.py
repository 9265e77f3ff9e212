"""The amdgpu dialect's buffer load and store. Its other ops pass through in generic form."""

from gpuopt.ir import Dialect

DIALECT = Dialect("amdgpu", __name__, ops=["ops"], partial=True)

__getattr__ = DIALECT.member
