"""Lowers each `gpu.module` to a `spirv.module`."""

from __future__ import annotations

from gpuopt.dialects import func, gpu, memref, spirv
from gpuopt.dialects.spirv.environment import DEFAULT_TARGET, Environment
from gpuopt.interfaces.memory import MemoryAccess
from gpuopt.ir import UNIT, Block, Builder, MemRefType, Op, Region, Rules, Value
from gpuopt.passes.to_spirv import arith, branches, device, functions, math, matrices, memref as buffers, scf, vector
from gpuopt.passes.to_spirv.lowering import Lowering, constant_tables
from gpuopt.passes.to_spirv.types import SPIRVTypes, in_storage

MODULE_PREFIX = "__spv__"

_FAMILIES = functions, device, arith, math, buffers, scf, branches, vector, matrices
RULES = sum([family.rules for family in _FAMILIES], Rules())


def convert_gpu_to_spirv(root: Op, *, use_64bit_index: bool = False) -> None:
    """Lower each gpu.module to a spirv.module, for the Vulkan or OpenCL target in `spirv.target_env`.

        gpu.module @kernels {                    spirv.module @__spv__kernels Logical GLSL450 {
          gpu.func @k(%m: memref<8xf32>)    =>     spirv.func @k(%m: !spirv.ptr<..., StorageBuffer>)
          ...                                      ...

    The gpu.module stays, as launches name it. For Vulkan the new module comes before it; for OpenCL
    it goes inside, and the kernels there become empty functions.

    use-64bit-index: make `index` 64 bits wide, not 32.
    """
    for module in root.find(gpu.Module):
        if not any(isinstance(op, spirv.Module) for op in module.block.ops):
            lower_module(module, use_64bit_index)


def _addressing_model(env: Environment, use_64bit_index: bool) -> str:
    for capability in env.target.triple.capabilities:
        if capability == "Kernel":
            return "Physical64" if use_64bit_index else "Physical32"
        if capability == "PhysicalStorageBufferAddresses":
            return "PhysicalStorageBuffer64"
    return "Logical"


def _keep_on_stack(buffer: Value) -> None:
    """The default memory space means a buffer of the host's, but not for an `alloca` or a constant."""
    type = buffer.type
    assert isinstance(type, MemRefType)
    if type.space is None and all(isinstance(user, MemoryAccess) for user in buffer.users):
        buffer.type = in_storage(type, "Function")


def lower_module(module: gpu.Module, use_64bit_index: bool, rules: Rules = RULES) -> spirv.Module:
    env = Environment(spirv.given_target(module) or DEFAULT_TARGET)
    if env.flavour is None:
        error = module.plain_error("failed to legalize operation 'gpu.module'")
        raise error.hint(module.loc, "the target environment must have the capability Shader or Kernel")
    types = SPIRVTypes(env, use_64bit_index)
    memory_model = "OpenCL" if env.flavour == "Kernel" else "GLSL450"
    lowered = spirv.Module(
        _addressing_model(env, use_64bit_index),
        memory_model,
        module.body.clone(),
        sym_name=MODULE_PREFIX + module.sym_name,
    )
    if env.target in (module.get_attr(spirv.TARGET_ENV), *(module.targets or ())):
        lowered.set_attr(spirv.TARGET_ENV, env.target)
    tables = constant_tables(lowered)
    for op in lowered.walk():
        types.check_spaces(op)
        if isinstance(op, memref.Alloca) or (isinstance(op, memref.GetGlobal) and op.symbol in tables):
            _keep_on_stack(op.result)
    sources = [op for op in lowered.block.ops if isinstance(op, (gpu.Func, func.Func))]
    branching = {function.sym_name for function in sources if not function.body.has_one_block}
    Lowering(rules, types, lowered).run(lowered.block.ops)
    for op in lowered.block.ops:
        if isinstance(op, spirv.Func) and op.sym_name in branching:
            branches.structure(op, holds_pointers=types.is_opencl)
    b = Builder(module.loc)
    if types.is_opencl:
        _leave_stubs(module)
        return b.move_to_start(module.block).insert(lowered)
    return b.move_before(module).insert(lowered) if module.parent else lowered


def _leave_stubs(module: gpu.Module) -> None:
    for kernel in module.find(gpu.Func):
        body = Block(kernel.function_type.inputs, kernel.loc)
        b = Builder(kernel.loc)
        b.move_to_end(body).insert(func.Return(()))
        if kernel.is_kernel:
            stub = func.Func(kernel.sym_name, kernel.function_type, Region(body)).set_attrs({gpu.KERNEL: UNIT})
            b.move_before(kernel).insert(stub)
        kernel.erase()
