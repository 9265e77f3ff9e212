"""Moves a module from GLSL's memory model to Vulkan's, without which there are no cooperative matrices."""

from __future__ import annotations

from gpuopt.dialects import spirv
from gpuopt.dialects.spirv.attributes.enums import SCOPE

_SHARED = "StorageBuffer", "Workgroup"


def use_vulkan_memory_model(module: spirv.Module) -> None:
    """There, other threads see an access only if it says that it is not private, and a barrier that it publishes."""
    module.memory_model = "Vulkan"
    for op in module.walk():
        match op:
            case spirv.Load() | spirv.Store() if spirv.pointer_of(op.ptr).storage in _SHARED:
                op.memory_access = [*(op.memory_access or ()), "NonPrivatePointer"]
            case spirv.MatrixLoad() | spirv.MatrixStore():
                op.memory_operand = [*(op.memory_operand or ()), "NonPrivatePointer"]
            case spirv.ControlBarrier() | spirv.MemoryBarrier() if "AcquireRelease" in op.memory_semantics:
                op.memory_semantics = [*op.memory_semantics, "MakeAvailable", "MakeVisible"]
        if op.get_attr("memory_scope") is SCOPE.encode("Device"):
            op.set_attr("memory_scope", SCOPE.encode("QueueFamily"))  # which is what GLSL means by it
