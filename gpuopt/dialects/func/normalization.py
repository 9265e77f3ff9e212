"""Functions and calls pass memrefs on, whatever their layouts."""

from gpuopt.dialects import func
from gpuopt.interfaces.normalization import NORMALIZABLE, TakesAnyLayout

NORMALIZABLE.on(func.Func, func.Call, func.Return)(TakesAnyLayout)
