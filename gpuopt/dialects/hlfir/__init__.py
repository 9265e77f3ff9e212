"""Flang's hlfir dialect: Fortran's variables, array expressions and assignments, before they become loops."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "hlfir",
    __name__,
    ops=["ops.variables", "ops.assignments", "ops.expressions", "ops.intrinsics", "ops.strings"],
    types=["types"],
    partial=True,
)

if TYPE_CHECKING:
    from gpuopt.dialects.hlfir.ops.variables import Designate as Designate
else:
    __getattr__ = DIALECT.member
