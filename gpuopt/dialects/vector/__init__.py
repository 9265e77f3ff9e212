"""The vector dialect: values of many elements, and their way to and from memory."""

from typing import TYPE_CHECKING

from gpuopt.dialects.vector.printing import Print
from gpuopt.ir.registry import on_demand

if TYPE_CHECKING:
    from gpuopt.dialects.vector.elements import (
        Broadcast,
        Deinterleave,
        Extract,
        FromElements,
        Insert,
        Interleave,
        ScalableExtract,
        ScalableInsert,
        Shuffle,
        Step,
        ToElements,
        VectorScale,
    )
    from gpuopt.dialects.vector.kinds import POISON_INDEX
    from gpuopt.dialects.vector.masks import ConstantMask, CreateMask, Mask, Maskable, Yield
    from gpuopt.dialects.vector.memory import (
        CompressStore,
        ExpandLoad,
        Gather,
        Load,
        MaskedLoad,
        MaskedStore,
        Scatter,
        Store,
    )
    from gpuopt.dialects.vector.reductions import FMA, Contraction, MultiDimReduction, OuterProduct, Reduction, Scan
    from gpuopt.dialects.vector.shapes import (
        BitCast,
        ExtractStridedSlice,
        InsertStridedSlice,
        ShapeCast,
        Transpose,
        TypeCast,
    )
    from gpuopt.dialects.vector.transfers import Transfer, TransferRead, TransferWrite
else:
    __getattr__ = on_demand(__name__, "kinds", "elements", "shapes", "memory", "transfers", "reductions", "masks")

__all__ = [
    "BitCast",
    "Broadcast",
    "CompressStore",
    "ConstantMask",
    "Contraction",
    "CreateMask",
    "Deinterleave",
    "ExpandLoad",
    "Extract",
    "ExtractStridedSlice",
    "FMA",
    "FromElements",
    "Gather",
    "Insert",
    "InsertStridedSlice",
    "Interleave",
    "Load",
    "Mask",
    "Maskable",
    "MaskedLoad",
    "MaskedStore",
    "MultiDimReduction",
    "OuterProduct",
    "POISON_INDEX",
    "Print",
    "Reduction",
    "ScalableExtract",
    "ScalableInsert",
    "Scan",
    "Scatter",
    "ShapeCast",
    "Shuffle",
    "Step",
    "Store",
    "ToElements",
    "Transfer",
    "TransferRead",
    "TransferWrite",
    "Transpose",
    "TypeCast",
    "VectorScale",
    "Yield",
]
