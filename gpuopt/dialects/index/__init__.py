"""The index dialect: arithmetic on `index`, whose width may be 32 or 64 bits."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "index",
    __name__,
    ops=["ops"],
    attributes=["attributes"],
    folds=["folds"],
    patterns=["patterns"],
    materialize="folds.materialize",
)

if TYPE_CHECKING:
    from gpuopt.dialects.index.ops import (
        Add as Add,
        And as And,
        Binary as Binary,
        BoolConstant as BoolConstant,
        Cast as Cast,
        CastS as CastS,
        CastU as CastU,
        CeilDivS as CeilDivS,
        CeilDivU as CeilDivU,
        Cmp as Cmp,
        Constant as Constant,
        DivS as DivS,
        DivU as DivU,
        FloorDivS as FloorDivS,
        MaxS as MaxS,
        MaxU as MaxU,
        MinS as MinS,
        MinU as MinU,
        Mul as Mul,
        Or as Or,
        RemS as RemS,
        RemU as RemU,
        Shl as Shl,
        ShrS as ShrS,
        ShrU as ShrU,
        SizeOf as SizeOf,
        Sub as Sub,
        XOr as XOr,
    )
else:
    __getattr__ = DIALECT.member
