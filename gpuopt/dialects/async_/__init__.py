"""The part of the async dialect that GPU programs use: regions that run while the host goes on."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect("async", __name__, ops=["ops"], types=["types"], partial=True)

if TYPE_CHECKING:
    from gpuopt.dialects.async_.ops import Await as Await, Execute as Execute, Yield as Yield
    from gpuopt.dialects.async_.types import TokenType as TokenType, ValueType as ValueType
else:
    __getattr__ = DIALECT.member
