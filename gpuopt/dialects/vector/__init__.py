"""The vector dialect: values of many elements, and their way to and from memory."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "vector",
    __name__,
    ops=["ops.printing", "ops.elements", "ops.shapes", "ops.memory", "ops.transfers", "ops.reductions", "ops.masks"],
    attributes=["attributes"],
    folds=["folds.extracts", "folds.transfers", "folds.values"],
    patterns=["patterns.shapes", "patterns.masks", "patterns.memory"],
    materialize="folds.values.materialize",
)

if TYPE_CHECKING:
    from gpuopt.dialects.vector.ops.elements import (
        Broadcast as Broadcast,
        Deinterleave as Deinterleave,
        Extract as Extract,
        FromElements as FromElements,
        Insert as Insert,
        Interleave as Interleave,
        ScalableExtract as ScalableExtract,
        ScalableInsert as ScalableInsert,
        Shuffle as Shuffle,
        Step as Step,
        ToElements as ToElements,
        VectorScale as VectorScale,
    )
    from gpuopt.dialects.vector.ops.masks import (
        ConstantMask as ConstantMask,
        CreateMask as CreateMask,
        Mask as Mask,
        Maskable as Maskable,
    )
    from gpuopt.dialects.vector.ops.memory import (
        CompressStore as CompressStore,
        ExpandLoad as ExpandLoad,
        Gather as Gather,
        Load as Load,
        MaskedLoad as MaskedLoad,
        MaskedStore as MaskedStore,
        Scatter as Scatter,
        Store as Store,
    )
    from gpuopt.dialects.vector.ops.printing import Print as Print
    from gpuopt.dialects.vector.ops.reductions import (
        FMA as FMA,
        Contraction as Contraction,
        MultiDimReduction as MultiDimReduction,
        OuterProduct as OuterProduct,
        Reduction as Reduction,
        Scan as Scan,
    )
    from gpuopt.dialects.vector.ops.shapes import (
        BitCast as BitCast,
        ExtractStridedSlice as ExtractStridedSlice,
        InsertStridedSlice as InsertStridedSlice,
        ShapeCast as ShapeCast,
        Transpose as Transpose,
        TypeCast as TypeCast,
    )
    from gpuopt.dialects.vector.ops.transfers import (
        Transfer as Transfer,
        TransferRead as TransferRead,
        TransferWrite as TransferWrite,
    )
else:
    __getattr__ = DIALECT.member
