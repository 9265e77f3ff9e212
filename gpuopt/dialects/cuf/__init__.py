"""Flang's cuf dialect: CUDA Fortran's device memory, transfers and launches."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect("cuf", __name__, ops=["ops"], attributes=["attributes"], partial=True)

if TYPE_CHECKING:
    from gpuopt.dialects.cuf.attributes import PROCEDURE_KEY as PROCEDURE_KEY
else:
    __getattr__ = DIALECT.member
