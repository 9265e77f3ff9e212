"""The meaning of each op. Importing a module registers its rows in `threads.MEANINGS`."""

from gpuopt.simulator.ops import collectives, control, gpu, memref, printing, scalar, transfers, vector  # noqa: F401
