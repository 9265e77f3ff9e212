"""The shape dialect: computations on the shapes of tensors, and constraints on them."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "shape",
    __name__,
    ops=["ops.arithmetic", "ops.constraints", "ops.functions"],
    types=["types"],
    folds=["folds"],
    patterns=["patterns"],
    materialize="folds.materialize",
)

if TYPE_CHECKING:
    from gpuopt.dialects.shape.ops.arithmetic import (
        Add as Add,
        AnyOf as AnyOf,
        Broadcast as Broadcast,
        Concat as Concat,
        ConstShape as ConstShape,
        ConstSize as ConstSize,
        DebugPrint as DebugPrint,
        Dim as Dim,
        Div as Div,
        Extreme as Extreme,
        FromExtents as FromExtents,
        FromExtentTensor as FromExtentTensor,
        GetExtent as GetExtent,
        IndexToSize as IndexToSize,
        IsBroadcastable as IsBroadcastable,
        Max as Max,
        Meet as Meet,
        Min as Min,
        Mul as Mul,
        NumElements as NumElements,
        Rank as Rank,
        ShapeEq as ShapeEq,
        ShapeOf as ShapeOf,
        SizeArithmetic as SizeArithmetic,
        SizeToIndex as SizeToIndex,
        SplitAt as SplitAt,
        ToExtentTensor as ToExtentTensor,
        ValueAsShape as ValueAsShape,
        ValueOf as ValueOf,
        WithShape as WithShape,
    )
    from gpuopt.dialects.shape.ops.constraints import (
        Assuming as Assuming,
        AssumingAll as AssumingAll,
        AssumingYield as AssumingYield,
        ConstWitness as ConstWitness,
        CstrBroadcastable as CstrBroadcastable,
        CstrEq as CstrEq,
        CstrRequire as CstrRequire,
        OfShapes as OfShapes,
    )
    from gpuopt.dialects.shape.ops.functions import (
        Func as Func,
        FunctionLibrary as FunctionLibrary,
        Reduce as Reduce,
        Return as Return,
        Yield as Yield,
    )
    from gpuopt.dialects.shape.types import (
        ShapeType as ShapeType,
        SizeType as SizeType,
        ValueShapeType as ValueShapeType,
        WitnessType as WitnessType,
    )
else:
    __getattr__ = DIALECT.member
