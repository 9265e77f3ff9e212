"""The math dialect: library functions of floats, and bit counts of integers."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect("math", __name__, ops=["ops"], folds=["folds"], materialize="folds.materialize")

if TYPE_CHECKING:
    from gpuopt.dialects.math.ops import (
        AbsF as AbsF,
        AbsI as AbsI,
        Acos as Acos,
        Acosh as Acosh,
        Asin as Asin,
        Asinh as Asinh,
        Atan as Atan,
        Atan2 as Atan2,
        Atanh as Atanh,
        Cbrt as Cbrt,
        Ceil as Ceil,
        ClampF as ClampF,
        Classification as Classification,
        CopySign as CopySign,
        Cos as Cos,
        Cosh as Cosh,
        CountLeadingZeros as CountLeadingZeros,
        CountTrailingZeros as CountTrailingZeros,
        CtPop as CtPop,
        Erf as Erf,
        Erfc as Erfc,
        Exp as Exp,
        Exp2 as Exp2,
        ExpM1 as ExpM1,
        Floor as Floor,
        Fma as Fma,
        FPowI as FPowI,
        IntUnary as IntUnary,
        IPowI as IPowI,
        IsFinite as IsFinite,
        IsInf as IsInf,
        IsNaN as IsNaN,
        IsNormal as IsNormal,
        Log as Log,
        Log1p as Log1p,
        Log2 as Log2,
        Log10 as Log10,
        PowF as PowF,
        Round as Round,
        RoundEven as RoundEven,
        Rsqrt as Rsqrt,
        Sin as Sin,
        Sincos as Sincos,
        Sinh as Sinh,
        Sqrt as Sqrt,
        Tan as Tan,
        Tanh as Tanh,
        Trunc as Trunc,
    )
else:
    __getattr__ = DIALECT.member
