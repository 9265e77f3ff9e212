"""The tensor dialect: arrays as values, their elements, slices and shapes.

`sizes.py` builds the ops that ask a tensor or a memref for its sizes.
"""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "tensor",
    __name__,
    ops=["ops.values", "ops.slices", "ops.reshapes", "ops.generators", "ops.gathers"],
    folds=["folds"],
    patterns=["patterns.producers", "patterns.values", "patterns.slices", "patterns.reshapes", "patterns.pads"],
    materialize="folds.materialize",
)

if TYPE_CHECKING:
    from gpuopt.dialects.tensor.ops.gathers import Gather as Gather, Scatter as Scatter
    from gpuopt.dialects.tensor.ops.generators import Generate as Generate, Pad as Pad, Yield as Yield
    from gpuopt.dialects.tensor.ops.reshapes import (
        CollapseShape as CollapseShape,
        Concat as Concat,
        ExpandShape as ExpandShape,
        Reshape as Reshape,
    )
    from gpuopt.dialects.tensor.ops.slices import (
        ExtractSlice as ExtractSlice,
        Insertion as Insertion,
        InsertSlice as InsertSlice,
        ParallelInsertSlice as ParallelInsertSlice,
        TensorSlice as TensorSlice,
    )
    from gpuopt.dialects.tensor.ops.values import (
        Bitcast as Bitcast,
        Cast as Cast,
        Dim as Dim,
        Empty as Empty,
        Extract as Extract,
        FromElements as FromElements,
        Insert as Insert,
        Rank as Rank,
        Sized as Sized,
        Splat as Splat,
        ranked as ranked,
    )
else:
    __getattr__ = DIALECT.member
