"""Refuses a module that the dialect's verifier passes, but that SPIR-V's own rules or Vulkan's forbid."""

from __future__ import annotations

from gpuopt.dialects import spirv
from gpuopt.dialects.spirv.attributes.enums import ROUNDING_MODE, SCOPE, SUBGROUP_BUILT_INS
from gpuopt.dialects.spirv.environment import Environment
from gpuopt.ir import IntegerType, Op, Type, Value, i1
from gpuopt.ir.builtin.types import element_width
from gpuopt.ir.symbols import lookup
from gpuopt.passes.to_spirv.abi import is_written
from gpuopt.passes.to_spirv.calls import callees_first
from gpuopt.passes.to_spirv.types import EXPLICIT_LAYOUT

# The specification's universal limits.
_MAX_PARAMETERS, _MAX_GLOBAL_VARIABLES, _MAX_NESTING = 255, 65535, 1023

_READ_ONLY = "UniformConstant", "Input", "PushConstant"
_UNIFORM_STRIDE = 16
_BINDABLE = "StorageBuffer", "Uniform"
_PASSABLE = "UniformConstant", "Function", "Private", "Workgroup"


def check_validity(module: spirv.Module, env: Environment) -> None:
    """Of a verified module that says what it requires."""
    _check_symbols(module, env)
    _check_nesting(module)
    assert module.vce_triple
    has_variable_pointers = any(name.startswith("VariablePointers") for name in module.vce_triple.capabilities)
    for op in module.walk():
        _check_access(op)
        if module.addressing_model == "Logical" and not has_variable_pointers:
            _check_logical_pointers(op)
        if module.memory_model != "OpenCL":
            _check_for_vulkan(op, env)


def _check_symbols(module: spirv.Module, env: Environment) -> None:
    functions = module.find(spirv.Func)
    linked = [function for function in functions if function.linkage]
    if linked and module.memory_model != "OpenCL" and "Linkage" not in env:
        raise linked[0].plain_error("Vulkan does not link modules; drop 'linkage_attributes'")
    assert module.vce_triple
    if not linked and not module.find(spirv.EntryPoint) and "Linkage" not in module.vce_triple.capabilities:
        raise module.plain_error(f"the module has no entry point; give a function '{spirv.ENTRY_POINT_ABI}'")
    if len(module.find(spirv.GlobalVariable)) > _MAX_GLOBAL_VARIABLES:
        raise module.plain_error(f"SPIR-V allows a module {_MAX_GLOBAL_VARIABLES} global variables")
    callees: dict[Op, list[Op]] = {}
    for function in functions:
        if len(function.function_type.inputs) > _MAX_PARAMETERS:
            raise function.plain_error(f"SPIR-V allows a function {_MAX_PARAMETERS} arguments")
        callees[function] = [lookup(call, call.callee) or call for call in function.find(spirv.FunctionCall)]
    callees_first(callees)


def _check_nesting(module: spirv.Module) -> None:
    depths: dict[Op | None, int] = {}
    for op in module.walk():
        if isinstance(op, spirv.Construct):
            depths[op] = depths.get(op.parent_op, 0) + 1
            if depths[op] > _MAX_NESTING:
                raise op.plain_error(f"SPIR-V allows control flow to be nested {_MAX_NESTING} deep")


def _check_access(op: Op) -> None:
    if isinstance(op, spirv.Store) and (storage := spirv.pointer_of(op.ptr).storage) in _READ_ONLY:
        raise op.plain_error(f"a kernel cannot write to {storage} memory")
    if isinstance(op, spirv.Atomic) and isinstance(op.result.type, IntegerType) and op.result.type.width < 32:
        raise op.plain_error(f"atomics on integers take 32 or 64 bits, not '{op.result.type}'")


def _is_pointer(value: Value) -> bool:
    return isinstance(value.type, spirv.PointerType)


def _check_logical_pointers(op: Op) -> None:
    """Each pointer must plainly lead into one variable."""
    if isinstance(op, spirv.FunctionCall):
        for pointer in filter(_is_pointer, op.args):
            if spirv.pointer_of(pointer).storage not in _PASSABLE or isinstance(pointer.op, spirv.AccessChain):
                raise op.plain_error("Vulkan cannot pass this buffer to a function; inline the call")
    computed = () if isinstance(op, (spirv.AddressOf, spirv.Variable, spirv.AccessChain)) else op.results
    handed_on = op.operands if op.successors or isinstance(op, spirv.ReturnValue) else ()
    holds_pointer = isinstance(op, spirv.Variable) and isinstance(spirv.pointer_of(op.out).pointee, spirv.PointerType)
    if holds_pointer or any(map(_is_pointer, (*handed_on, *computed))):
        error = op.plain_error("Vulkan cannot choose a buffer at run time")
        raise error.hint(op.loc, "access each buffer by its own name, and choose between the numbers")


def _check_for_vulkan(op: Op, env: Environment) -> None:
    if isinstance(op, spirv.GlobalVariable):
        _check_variable(op, env)
    elif isinstance(op, spirv.AddressOf) and _is_uniform_block(spirv.pointer_of(op.out)) and is_written(op.out):
        raise op.plain_error(f"a kernel cannot write to '{op.variable}', which is in Uniform memory")
    elif isinstance(op, spirv.BitCount) and element_width(op.result.type) != 32:
        raise op.plain_error("Vulkan counts the bits of 32-bit integers only")
    elif op.name.startswith("spirv.Group") and op.get_attr("execution_scope") is SCOPE.encode("Workgroup"):
        raise op.plain_error("Vulkan's group instructions span no more than a subgroup")
    if (mode := op.get_attr("fp_rounding_mode")) is not None and not _may_round(op, mode):
        error = op.plain_error("Vulkan has no such rounding mode here")
        raise error.hint(op.loc, "it rounds to nearest even or toward zero, and only an f16 that goes into a buffer")


def _may_round(op: Op, mode: object) -> bool:
    if mode not in (ROUNDING_MODE.encode("RTE"), ROUNDING_MODE.encode("RTZ")) or not isinstance(op, spirv.FConvert):
        return False
    users = op.result.users
    is_stored = all(isinstance(user, spirv.Store) and spirv.pointer_of(user.ptr).storage in _BINDABLE for user in users)
    return bool(users) and is_stored and element_width(op.result.type) == 16


def _parts(type: Type) -> list[Type]:
    """The type, and all that it is made of."""
    found = [type]
    for each in found:
        if isinstance(each, spirv.StructType):
            found += dict.fromkeys(each.members)
        elif part := spirv.member_type(each, 0):
            found.append(part)
    return found


def _is_uniform_block(pointer: spirv.PointerType) -> bool:
    """`BufferBlock` is the old way to ask for a storage buffer."""
    block = pointer.pointee
    is_block = isinstance(block, spirv.StructType) and "BufferBlock" not in dict(block.decorations)
    return is_block and pointer.storage == "Uniform"


def _check_variable(op: spirv.GlobalVariable, env: Environment) -> None:
    pointer, name = op.type, op.sym_name
    assert isinstance(pointer, spirv.PointerType)
    if op.built_in == "WorkgroupSize":
        raise op.plain_error("Vulkan has no variable for the workgroup size; use the constants")
    if op.built_in in SUBGROUP_BUILT_INS and "v1.3" not in env:
        raise op.plain_error(f"'{op.built_in}' needs the version v1.3, which the target environment lacks")
    if op.binding is not None and pointer.storage not in _BINDABLE and not spirv.is_unmodelled(pointer.pointee):
        error = op.plain_error(f"Vulkan cannot bind '{name}', which is in {pointer.storage} memory")
        raise error.hint(op.loc, "a kernel's argument must be in the default memory space")
    parts = _parts(pointer.pointee)
    if pointer.storage in EXPLICIT_LAYOUT and i1 in parts:
        raise op.plain_error(f"'{name}' holds booleans, which have no layout in Vulkan; pass integers")
    if _is_uniform_block(pointer) and not all(map(_fits_uniform_layout, parts)):
        reason = f"an array in Uniform memory needs a static size, and a stride that {_UNIFORM_STRIDE} divides"
        raise op.plain_error(f"Vulkan cannot bind '{name}': {reason}")


def _fits_uniform_layout(type: Type) -> bool:
    if isinstance(type, spirv.ArrayType):
        return type.stride % _UNIFORM_STRIDE == 0
    return not isinstance(type, spirv.RuntimeArrayType)
