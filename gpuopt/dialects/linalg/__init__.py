"""The linalg dialect: nests of loops over tensors or buffers, each as one op.

`ops/structured.py` has what they share, and `ops/tabled.py` the table of convolutions and poolings. `dimensions.py`
recognizes contractions and convolutions, and `sizes.py` builds the bounds of an op's loops.
"""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "linalg",
    __name__,
    ops=[
        "ops.structured",
        "ops.generic",
        "ops.named",
        "ops.matmuls",
        "ops.primitives",
        "ops.payloads",
        "ops.tabled",
        "ops.packing",
        "ops.aggregates",
    ],
    attributes=["attributes"],
    folds=["folds"],
    patterns=["patterns.shapes", "patterns.identities", "patterns.fills", "patterns.rearranging", "patterns.packing"],
    materialize="folds.materialize",
    verify_attribute="checks.verify_attribute",
)

if TYPE_CHECKING:
    from gpuopt.dialects.linalg.ops.aggregates import (
        Softmax as Softmax,
        Winograd as Winograd,
        WinogradFilterTransform as WinogradFilterTransform,
        WinogradInputTransform as WinogradInputTransform,
        WinogradOutputTransform as WinogradOutputTransform,
    )
    from gpuopt.dialects.linalg.ops.generic import Generic as Generic
    from gpuopt.dialects.linalg.ops.matmuls import (
        BatchMatmul as BatchMatmul,
        BatchReduceMatmul as BatchReduceMatmul,
        Contract as Contract,
        Contraction as Contraction,
        Matmul as Matmul,
    )
    from gpuopt.dialects.linalg.ops.named import (
        POINTWISE as POINTWISE,
        Copy as Copy,
        Elementwise as Elementwise,
        Fill as Fill,
        Named as Named,
        Pointwise as Pointwise,
    )
    from gpuopt.dialects.linalg.ops.packing import Pack as Pack, Relayout as Relayout, UnPack as UnPack
    from gpuopt.dialects.linalg.ops.payloads import Map as Map, Reduce as Reduce
    from gpuopt.dialects.linalg.ops.primitives import Broadcast as Broadcast, Transpose as Transpose
    from gpuopt.dialects.linalg.ops.structured import (
        Index as Index,
        Structured as Structured,
        Variadic as Variadic,
        Yield as Yield,
    )
    from gpuopt.dialects.linalg.ops.tabled import (
        CONVOLUTIONS as CONVOLUTIONS,
        Convolution as Convolution,
        Product as Product,
        Tabled as Tabled,
    )
else:
    __getattr__ = DIALECT.member
