"""How the tensor dialect's ops are bufferized. Importing the modules attaches their models."""

from gpuopt.passes.bufferize.models.tensor import (
    elements as elements,
    makers as makers,
    reshapes as reshapes,
    slices as slices,
)
