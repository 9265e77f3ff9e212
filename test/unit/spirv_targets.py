"""Target environments to compile for, and what `spirv-val` says of a binary."""

import subprocess

from gpuopt.dialects import gpu, spirv
from gpuopt.ir.verify.verifier import verify
from gpuopt.parser import parse_module
from gpuopt.passes.to_spirv.whole_program import VULKAN, lower_to_spirv
from gpuopt.targets.spirv import serialize

# Float16 and Int64Atomics are extensions of OpenCL's, which spirv-val cannot be told of.
_OPENCL = "Kernel", "Addresses", "Int8", "Int16", "Int64", "Float64", "Vector16", "Groups"

# By spirv-val's names. None leaves the choice to gpuopt.
TARGETS = {
    "vulkan1.0": spirv.VCE("v1.0", ("Shader",), ("SPV_KHR_storage_buffer_storage_class",)),
    "vulkan1.1": None,
    "vulkan1.3": VULKAN.triple.replace(version="v1.6"),
    "opencl2.2": spirv.VCE("v1.2", _OPENCL, ()),
}


def emit(text, target="vulkan1.1"):
    """What `--emit=spirv` writes."""
    program = parse_module(text)
    verify(program)
    for module in program.find(gpu.Module) if TARGETS[target] else ():
        module.set_attr(spirv.TARGET_ENV, spirv.TargetEnv(TARGETS[target]))
    (module,) = lower_to_spirv(program)
    return serialize(module)


def complaint(binary, target="vulkan1.1"):
    """Empty for a valid binary."""
    checked = subprocess.run(["spirv-val", "--target-env", target, "-"], input=binary, capture_output=True)
    return f"refused: {checked.stderr.decode(errors='replace')}" if checked.returncode else ""
