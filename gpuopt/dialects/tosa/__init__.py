"""The tosa dialect: the operators of neural networks, on whole tensors."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "tosa",
    __name__,
    ops=[
        "ops.operators",
        "ops.elementwise",
        "ops.layout",
        "ops.shapes",
        "ops.reductions",
        "ops.layers",
        "ops.scaling",
        "ops.control",
    ],
    types=["types"],
    attributes=["attributes"],
    folds=["folds"],
    patterns=["patterns"],
    materialize="folds.materialize",
)

if TYPE_CHECKING:
    from gpuopt.dialects.tosa.ops.control import (
        Custom as Custom,
        If as If,
        Variable as Variable,
        VariableAccess as VariableAccess,
        VariableRead as VariableRead,
        VariableWrite as VariableWrite,
        While as While,
        Yield as Yield,
    )
    from gpuopt.dialects.tosa.ops.elementwise import (
        Abs as Abs,
        Add as Add,
        ArithmeticRightShift as ArithmeticRightShift,
        Binary as Binary,
        BitwiseAnd as BitwiseAnd,
        BitwiseNot as BitwiseNot,
        BitwiseOr as BitwiseOr,
        BitwiseXor as BitwiseXor,
        Cast as Cast,
        Ceil as Ceil,
        Clamp as Clamp,
        Clz as Clz,
        Comparison as Comparison,
        Cos as Cos,
        Elementwise as Elementwise,
        Equal as Equal,
        Erf as Erf,
        Exp as Exp,
        Extreme as Extreme,
        Floor as Floor,
        Greater as Greater,
        GreaterEqual as GreaterEqual,
        IntDiv as IntDiv,
        Log as Log,
        LogicalAnd as LogicalAnd,
        LogicalLeftShift as LogicalLeftShift,
        LogicalNot as LogicalNot,
        LogicalOr as LogicalOr,
        LogicalRightShift as LogicalRightShift,
        LogicalXor as LogicalXor,
        Maximum as Maximum,
        Minimum as Minimum,
        Mul as Mul,
        Negate as Negate,
        Pow as Pow,
        Reciprocal as Reciprocal,
        Rsqrt as Rsqrt,
        Select as Select,
        Sigmoid as Sigmoid,
        Sin as Sin,
        Sub as Sub,
        Table as Table,
        Tanh as Tanh,
        Unary as Unary,
    )
    from gpuopt.dialects.tosa.ops.layers import (
        FFT2D as FFT2D,
        RFFT2D as RFFT2D,
        AvgPool2D as AvgPool2D,
        Conv2D as Conv2D,
        Conv3D as Conv3D,
        Convolution as Convolution,
        DepthwiseConv2D as DepthwiseConv2D,
        MatMul as MatMul,
        MaxPool2D as MaxPool2D,
        Pooling as Pooling,
        Resize as Resize,
        TransposeConv2D as TransposeConv2D,
    )
    from gpuopt.dialects.tosa.ops.layout import (
        Concat as Concat,
        Gather as Gather,
        Identity as Identity,
        Pad as Pad,
        Reshape as Reshape,
        Reverse as Reverse,
        Scatter as Scatter,
        Slice as Slice,
        Tile as Tile,
        Transpose as Transpose,
    )
    from gpuopt.dialects.tosa.ops.operators import Const as Const, Operator as Operator, WithModes as WithModes
    from gpuopt.dialects.tosa.ops.reductions import (
        ArgMax as ArgMax,
        ReduceAll as ReduceAll,
        ReduceAny as ReduceAny,
        ReduceExtreme as ReduceExtreme,
        ReduceMax as ReduceMax,
        ReduceMin as ReduceMin,
        ReduceProduct as ReduceProduct,
        ReduceSum as ReduceSum,
        Reduction as Reduction,
    )
    from gpuopt.dialects.tosa.ops.scaling import (
        ApplyScale as ApplyScale,
        CastFromBlockScaled as CastFromBlockScaled,
        CastToBlockScaled as CastToBlockScaled,
        MatmulTBlockScaled as MatmulTBlockScaled,
        Rescale as Rescale,
    )
    from gpuopt.dialects.tosa.ops.shapes import (
        AddShape as AddShape,
        ConcatShape as ConcatShape,
        ConstShape as ConstShape,
        Dim as Dim,
        DivCeilShape as DivCeilShape,
        DivFloorShape as DivFloorShape,
        Exp2Shape as Exp2Shape,
        Log2CeilShape as Log2CeilShape,
        Log2FloorShape as Log2FloorShape,
        MaxShape as MaxShape,
        MinShape as MinShape,
        ModShape as ModShape,
        MulShape as MulShape,
        SliceShape as SliceShape,
        SubShape as SubShape,
    )
    from gpuopt.dialects.tosa.types import MxInt8 as MxInt8, ShapeType as ShapeType
else:
    __getattr__ = DIALECT.member
