"""The complex dialect: arithmetic on complex numbers."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "complex",
    __name__,
    ops=["ops"],
    attributes=["attributes"],
    folds=["folds"],
    patterns=["patterns"],
    materialize="folds.materialize",
)

if TYPE_CHECKING:
    from gpuopt.dialects.complex.attributes import Number as Number
    from gpuopt.dialects.complex.ops import (
        Abs as Abs,
        Add as Add,
        Angle as Angle,
        Atan2 as Atan2,
        Binary as Binary,
        Bitcast as Bitcast,
        Comparison as Comparison,
        Conj as Conj,
        Constant as Constant,
        Cos as Cos,
        Create as Create,
        Div as Div,
        Equal as Equal,
        Exp as Exp,
        Expm1 as Expm1,
        Im as Im,
        Log as Log,
        Log1p as Log1p,
        Mul as Mul,
        Neg as Neg,
        NotEqual as NotEqual,
        Pow as Pow,
        Powi as Powi,
        Re as Re,
        Rsqrt as Rsqrt,
        Sign as Sign,
        Sin as Sin,
        Sqrt as Sqrt,
        Sub as Sub,
        Tan as Tan,
        Tanh as Tanh,
        Unary as Unary,
        is_constant_of as is_constant_of,
        part_type as part_type,
    )
else:
    __getattr__ = DIALECT.member
