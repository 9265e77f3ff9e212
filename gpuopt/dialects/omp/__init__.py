"""The parallel loops of the omp dialect, as `-convert-scf-to-openmp` makes them. Its other ops pass through."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect("omp", __name__, ops=["ops"], attributes=["attributes"], partial=True)

if TYPE_CHECKING:
    from gpuopt.dialects.omp.ops import (
        DeclareReduction as DeclareReduction,
        LoopNest as LoopNest,
        Parallel as Parallel,
        Sharing as Sharing,
        Terminator as Terminator,
        WsLoop as WsLoop,
        Yield as Yield,
    )
else:
    __getattr__ = DIALECT.member
