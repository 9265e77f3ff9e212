"""gpuopt: mlir-opt for the GPU pipeline, in Python."""

__version__ = "0.1.0"
