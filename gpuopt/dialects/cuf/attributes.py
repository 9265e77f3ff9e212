"""The cuf dialect's attributes."""

from __future__ import annotations

from gpuopt.dialects.fir.attributes import CUDA_DATA
from gpuopt.ir import DialectAttr, Enum, IntegerAttr, parameter
from gpuopt.ir.declare.parameters import attribute_of

DECLARED = [CUDA_DATA]  # it is defined beside the variables of fir, which have it as a property

PROCEDURE_KEY = "cuf.proc_attr"
PROCEDURE = Enum(
    "host device host_device global grid_global", name="cuf.cuda_proc", words="CUDA Fortran procedure attributes"
)
TRANSFER = Enum(
    "device_host host_device device_device", name="cuf.cuda_transfer", words="CUDA Fortran data transfer kind"
)

_SIZE = attribute_of(IntegerAttr)


class ClusterDims(DialectAttr, name="cuf.cluster_dims"):
    """The blocks of a cluster."""

    x: IntegerAttr = parameter(_SIZE)
    y: IntegerAttr = parameter(_SIZE)
    z: IntegerAttr = parameter(_SIZE)
    syntax = "`<` struct($x, $y, $z) `>`"


class LaunchBounds(DialectAttr, name="cuf.launch_bounds"):
    """Threads to a block, blocks to a multiprocessor, and blocks to a cluster."""

    max_threads: IntegerAttr = parameter(_SIZE, key="maxTPB")
    min_blocks: IntegerAttr = parameter(_SIZE, key="minBPM")
    max_cluster_size: IntegerAttr | None = parameter(_SIZE, default=None, key="upperBoundClusterSize")
    syntax = "`<` struct($max_threads, $min_blocks, $max_cluster_size) `>`"
