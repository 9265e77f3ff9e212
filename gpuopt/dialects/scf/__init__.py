"""The scf dialect: structured loops and conditionals."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "scf",
    __name__,
    ops=["ops.branches", "ops.loops", "ops.while_loop", "ops.parallel"],
    folds=["folds"],
    patterns=["patterns.branches", "patterns.loops", "patterns.tensors", "patterns.value_flow"],
)

if TYPE_CHECKING:
    from gpuopt.dialects.scf.ops.branches import (
        ExecuteRegion as ExecuteRegion,
        If as If,
        IndexSwitch as IndexSwitch,
        Yield as Yield,
    )
    from gpuopt.dialects.scf.ops.loops import For as For
    from gpuopt.dialects.scf.ops.parallel import (
        Forall as Forall,
        InParallel as InParallel,
        Parallel as Parallel,
        Reduce as Reduce,
        ReduceReturn as ReduceReturn,
    )
    from gpuopt.dialects.scf.ops.while_loop import Condition as Condition, While as While
else:
    __getattr__ = DIALECT.member
