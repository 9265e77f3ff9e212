"""The spirv dialect, as far as compute kernels need it. Its images, matrices and graphics pass through."""

# ruff: noqa: F403 (each module lists its ops once, in their declarations)
from gpuopt.dialects.spirv.arithmetic import *
from gpuopt.dialects.spirv.attributes import *
from gpuopt.dialects.spirv.base import *
from gpuopt.dialects.spirv.composites import *
from gpuopt.dialects.spirv.control import *
from gpuopt.dialects.spirv.dot_products import *
from gpuopt.dialects.spirv.extended import *
from gpuopt.dialects.spirv.groups import *
from gpuopt.dialects.spirv.matrices import *
from gpuopt.dialects.spirv.memory import *
from gpuopt.dialects.spirv.structure import *
from gpuopt.dialects.spirv.types import *

PARTIAL = True
