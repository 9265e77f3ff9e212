"""Flang's fir dialect, as far as Flang emits it. Other ops pass through in generic form."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "fir",
    __name__,
    ops=["ops.memory", "ops.values", "ops.symbols", "ops.boxes", "ops.control", "ops.selects"],
    types=["types.simple", "types.records"],
    attributes=["attributes"],
    partial=True,
)

if TYPE_CHECKING:
    from gpuopt.dialects.fir.ops.memory import (
        AddrOf as AddrOf,
        Alloca as Alloca,
        Coordinate as Coordinate,
        Load as Load,
        Store as Store,
        Variable as Variable,
    )
    from gpuopt.dialects.fir.types.records import RecordType as RecordType
    from gpuopt.dialects.fir.types.simple import ReferenceType as ReferenceType
else:
    __getattr__ = DIALECT.member
