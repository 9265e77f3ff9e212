"""The affine dialect: loops, conditions and memory accesses whose indices are affine maps.

`compose.py` builds `affine.apply` in its simplest form.
"""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "affine",
    __name__,
    ops=["ops.control", "ops.indices", "ops.memory", "ops.parallel", "ops.linearization", "ops.dma"],
    folds=["folds"],
    patterns=["patterns"],
    materialize="folds.materialize",
)

if TYPE_CHECKING:
    from gpuopt.dialects.affine.ops.control import For as For, If as If, Yield as Yield
    from gpuopt.dialects.affine.ops.dma import DmaWait as DmaWait, Prefetch as Prefetch
    from gpuopt.dialects.affine.ops.indices import Apply as Apply, Max as Max, Min as Min, MinMax as MinMax
    from gpuopt.dialects.affine.ops.linearization import (
        DelinearizeIndex as DelinearizeIndex,
        LinearizeIndex as LinearizeIndex,
    )
    from gpuopt.dialects.affine.ops.memory import (
        Access as Access,
        Load as Load,
        Store as Store,
        VectorLoad as VectorLoad,
        VectorStore as VectorStore,
    )
    from gpuopt.dialects.affine.ops.parallel import Parallel as Parallel
else:
    __getattr__ = DIALECT.member
