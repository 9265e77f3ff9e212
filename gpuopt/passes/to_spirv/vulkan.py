"""Turns a kernel launch into calls of MLIR's Vulkan runtime, in two steps with the lowering to LLVM between."""

from __future__ import annotations

from typing import NamedTuple

from gpuopt.dialects import builtin, func, gpu, llvm, spirv
from gpuopt.ir import (
    ArrayAttr,
    Builder,
    FloatType,
    FunctionType,
    IntegerType,
    MemRefType,
    Op,
    StringAttr,
    Type,
    Value,
    f16,
    f32,
    hint,
    i8,
    i16,
    i32,
    i64,
)
from gpuopt.ir.strings import from_bytes, to_bytes
from gpuopt.ir.symbols import FreshNames, lookup
from gpuopt.passes.to_llvm.types import function_type
from gpuopt.targets.spirv import serialize

_LAUNCH, _C_LAUNCH = "vulkanLaunch", "_mlir_ciface_vulkanLaunch"
_BLOB, _ENTRY_POINT, _ELEMENT_TYPES = "spirv_blob", "spirv_entry_point", "spirv_element_types"
_RANKS = 1, 2, 3
_ELEMENT_NAMES: dict[Type, str] = {f32: "Float", i32: "Int32", i16: "Int16", i8: "Int8", f16: "Half"}


def convert_gpu_launch_to_vulkan_launch(root: Op) -> None:
    """Replace the one gpu.launch_func by a call of `vulkanLaunch` that carries the SPIR-V binary.

        gpu.launch_func @m::@k blocks in (%x, %y, %z) threads in (...) args(%a : memref<12xf32>)
        =>
        call @vulkanLaunch(%x, %y, %z, %a) {spirv_blob = "...", spirv_element_types = [f32], spirv_entry_point = "k"}

    The gpu.modules and the spirv.module are dropped.
    """
    assert isinstance(root, builtin.Module)
    launches = root.find(gpu.LaunchFunc)
    if len(launches) > 1:
        raise launches[1].plain_error("should only contain one 'gpu::LaunchFuncOp' op")
    for launch in launches:
        _call_vulkan(launch, root)
    for op in root.block.ops:
        if isinstance(op, (gpu.Module, spirv.Module)):
            op.erase()


def _blob(launch: gpu.LaunchFunc, root: builtin.Module) -> bytes:
    modules = [op for op in root.block.ops if isinstance(op, spirv.Module)]
    if len(modules) > 1:
        raise modules[1].plain_error("should only contain one 'spirv.module' op")
    if not modules:
        hint(
            launch.loc, "the launch gets an empty binary, as there is no spirv.module; run -convert-gpu-to-spirv first"
        )
    return serialize(modules[0]) if modules else b""


def _element_type(launch: gpu.LaunchFunc, type: Type) -> Type:
    if isinstance(type, MemRefType) and type.rank in _RANKS and isinstance(type.element, (IntegerType, FloatType)):
        return type.element
    raise launch.plain_error(f"'{type}' is unsupported to run on Vulkan")


def _call_vulkan(launch: gpu.LaunchFunc, root: builtin.Module) -> None:
    blob = _blob(launch, root)
    for token in (*launch.async_dependencies, *launch.results):
        _element_type(launch, token.type)
    buffers = launch.operands[6:]  # all that follows the sizes of the grid and of a block
    elements = ArrayAttr(tuple([_element_type(launch, buffer.type) for buffer in buffers]))
    args = [*launch.grid_size, *buffers]
    if clash := lookup(root, _LAUNCH):
        raise clash.plain_error(f"the launch needs the name '{_LAUNCH}', but this symbol has it; rename it")
    b = Builder(launch.loc)
    type = FunctionType(tuple([arg.type for arg in args]), ())
    b.move_to_end(root.block).insert(func.Func(_LAUNCH, type, sym_visibility="private"))
    attrs = {
        _BLOB: StringAttr(from_bytes(blob)),
        _ENTRY_POINT: StringAttr(launch.kernel.leaf),
        _ELEMENT_TYPES: elements,
    }
    b.move_before(launch).insert(func.Call(_LAUNCH, args, ()).set_attrs(attrs))
    launch.erase()


def launch_func_to_vulkan(root: Op) -> None:
    """Replace the lowered call of `vulkanLaunch` by calls of the Vulkan runtime's functions.

    llvm.call @_mlir_ciface_vulkanLaunch(%x, %y, %z, %descriptor)
    =>
    initVulkan, bindMemRef1DFloat, setBinaryShader, setEntryPoint, setNumWorkGroups, runOnVulkan, deinitVulkan
    """
    assert isinstance(root, builtin.Module)
    calls = [call for call in root.find(llvm.Call) if len(call.operands) >= 3]
    launches, wrapped = ([call for call in calls if call.callee == name] for name in (_LAUNCH, _C_LAUNCH))
    shaders = set(map(_shader_of, launches))
    if launches and not wrapped:
        cure = f"give '{_LAUNCH}' the attribute llvm.emit_c_interface before -convert-func-to-llvm"
        hint(launches[0].loc, f"the launch was left as it is, since nothing calls '{_C_LAUNCH}'; {cure}")
    for call in wrapped:
        if len(shaders) != 1:
            raise call.plain_error(f"expected one call of '{_LAUNCH}' to say which shader this runs")
        _run_shader(call, next(iter(shaders)), root)


class _Shader(NamedTuple):
    """What the first pass left on its call."""

    blob: str
    entry_point: str
    elements: tuple[Type, ...]


def _shader_of(call: llvm.Call) -> _Shader:
    def text(name: str) -> str:
        if not isinstance(attr := call.get_attr(name), StringAttr):
            raise call.plain_error(f"missing {name} attribute")
        return attr.value

    blob, entry_point, given = text(_BLOB), text(_ENTRY_POINT), call.get_attr(_ELEMENT_TYPES)
    if not isinstance(given, ArrayAttr):
        raise call.plain_error(f"missing {_ELEMENT_TYPES} attribute")
    elements = tuple([each for each in given.items if isinstance(each, Type)])
    if len(elements) != len(given.items):
        raise call.plain_error(f"expected {given} to be an array of types")
    return _Shader(blob, entry_point, elements)


def _runtime_functions() -> dict[str, llvm.FuncType]:
    ptr = llvm.ptr
    binders = [f"bindMemRef{rank}D{element}" for rank in _RANKS for element in _ELEMENT_NAMES.values()]
    parameters: dict[str, list[Type]] = {
        "setEntryPoint": [ptr, ptr],
        "setNumWorkGroups": [ptr, i64, i64, i64],
        "setBinaryShader": [ptr, ptr, i32],
        "runOnVulkan": [ptr],
        **{name: [ptr, i32, i32, ptr] for name in binders},
        "initVulkan": [],
        "deinitVulkan": [ptr],
    }
    return {name: function_type(each, ptr if name == "initVulkan" else None) for name, each in parameters.items()}


def _binder(call: llvm.Call, descriptor: Value, element: Type) -> str:
    struct = descriptor.op.elem_type if isinstance(descriptor.op, llvm.Alloca) else None
    sizes = struct.members[3] if isinstance(struct, llvm.StructType) and len(struct.members) > 3 else None
    if not isinstance(sizes, llvm.ArrayType) or sizes.size not in _RANKS:
        raise call.plain_error(f"invalid memref descriptor '{descriptor.type}'")
    if element not in _ELEMENT_NAMES:
        raise call.plain_error(f"a buffer of '{element}' is unsupported to run on Vulkan")
    return f"bindMemRef{sizes.size}D{_ELEMENT_NAMES[element]}"


def _constant_bytes(b: Builder, root: builtin.Module, name: str, text: str) -> Value:
    type = llvm.ArrayType(len(to_bytes(text)), i8)
    variable = llvm.Global(FreshNames(root).unique(name), type, "internal", is_constant=True, value=StringAttr(text))
    Builder(b.loc).move_to_start(root.block).insert(variable)
    return b(llvm.gep(b(llvm.AddressOf(variable.sym_name, llvm.ptr)), [0, 0], type))


def _run_shader(call: llvm.Call, shader: _Shader, root: builtin.Module) -> None:
    grid, descriptors = call.operands[:3], call.operands[3:]
    if len(descriptors) != len(shader.elements):
        raise call.plain_error(f"expected {len(shader.elements)} buffers, as '{_ELEMENT_TYPES}' has")
    if call.results:
        raise call.plain_error(f"expected '{_C_LAUNCH}' to have no result")
    binders = [_binder(call, *each) for each in zip(descriptors, shader.elements, strict=True)]
    b = Builder(call.loc).move_before(call)
    runtime = b(llvm.Call("initVulkan", (), llvm.ptr))

    def invoke(name: str, *args: Value) -> None:
        b.insert(llvm.Call(name, [runtime, *args], None))

    blob = _constant_bytes(b, root, "SPIRV_BIN", shader.blob)
    size = b(llvm.constant(len(to_bytes(shader.blob)), i32))
    if descriptors:
        descriptor_set = b(llvm.constant(0, i32))
        for binding, (binder, descriptor) in enumerate(zip(binders, descriptors, strict=True)):
            invoke(binder, descriptor_set, b(llvm.constant(binding, i32)), descriptor)
    invoke("setBinaryShader", blob, size)
    name = shader.entry_point
    invoke("setEntryPoint", _constant_bytes(b, root, f"{name}_spv_entry_point_name", name + "\0"))
    invoke("setNumWorkGroups", *grid)
    invoke("runOnVulkan")
    invoke("deinitVulkan")
    call.erase()
    b.move_to_end(root.block)
    for name, type in _runtime_functions().items():
        if lookup(root, name) is None:
            b.insert(llvm.Func(name, type))
