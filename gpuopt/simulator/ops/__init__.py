"""The meaning of each op. Each module has a table of its own, and `MEANINGS` is all of them."""

from gpuopt.simulator.meanings import Meanings
from gpuopt.simulator.ops import collectives, control, gpu, memref, printing, scalar, transfers, vector

MEANINGS = Meanings(
    collectives.meanings
    | control.meanings
    | gpu.meanings
    | memref.meanings
    | printing.meanings
    | scalar.meanings
    | transfers.meanings
    | vector.meanings
)
