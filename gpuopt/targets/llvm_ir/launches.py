"""Embeds each `gpu.binary`, and turns `gpu.launch_func` into calls of MLIR's GPU runtime."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import gpu, llvm
from gpuopt.dialects.gpu import Object, SelectObject
from gpuopt.ir import Decline, IntegerAttr, Rules, StringAttr, i32, i64, quote
from gpuopt.targets.llvm_ir.body import BodyWriter
from gpuopt.targets.llvm_ir.known import check_attributes
from gpuopt.targets.llvm_ir.module import CONSTRUCTORS, DESTRUCTORS, ModuleWriter
from gpuopt.targets.llvm_ir.operands import Address, Constant, Operand, constant_of, integer, zero
from gpuopt.targets.llvm_ir.spelling import global_name, located

rules = Rules()

_PRIORITY = 123  # of the constructors that load the binaries; mlir-translate's


def _string(text: str) -> Constant:
    return constant_of(StringAttr(text), llvm.string_type(text))


def _selected(op: gpu.Binary) -> Object:
    choice = op.offloading_handler.target if isinstance(op.offloading_handler, SelectObject) else None
    for position, each in enumerate(op.objects):
        if choice in (None, each.target) or (isinstance(choice, IntegerAttr) and choice.value == position):
            return each
    raise Decline("the requested target object couldn't be found")


def embed_binaries(binaries: Sequence[gpu.Binary], module: ModuleWriter) -> None:
    """Each is loaded when the program starts, and unloaded when it ends."""
    for op in binaries:
        with located(op):
            check_attributes(op)
            load, unload = _embed(op, module)
        module.add_hook(CONSTRUCTORS, _PRIORITY, load)
        module.add_hook(DESTRUCTORS, _PRIORITY, unload)


def _embed(op: gpu.Binary, module: ModuleWriter) -> tuple[str, str]:
    """Returns the names of the functions that load it and unload it."""
    chosen = _selected(op)
    is_text = chosen.format == "assembly"
    properties = dict(chosen.properties.items if chosen.properties else ())
    contents = _string(chosen.object + "\0" if is_text else chosen.object)
    section, level = properties.get("section"), properties.get("O")
    placement = f"section {quote(section.value)}, " if isinstance(section, StringAttr) else ""
    image = module.add_global(f"{op.sym_name}_binary", f"internal constant {contents}, {placement}align 8")
    handle = module.add_global(f"{op.sym_name}_module", "internal global ptr null")
    module.binary_handles[op.sym_name] = handle

    def define(suffix: str, callee: str, signature: llvm.FuncType, *lines: str) -> str:
        name = global_name(module.fresh_name(op.sym_name + suffix))
        head = f'define internal void {name}() section ".text.startup" {{'
        module.helpers.append("\n  ".join([head, *lines, "ret void\n}"]))
        module.declare(callee, signature)
        return name

    if is_text:
        load = "mgpuModuleLoadJIT"
        detail = integer(level.value if isinstance(level, IntegerAttr) else 0)
    else:
        load, detail = "mgpuModuleLoad", integer(llvm.string_type(chosen.object).size, i64)
    loading = f"%module = call ptr @{load}({image}, {detail})", f"store ptr %module, {handle}"
    unloading = f"%module = load ptr, {handle}", "call void @mgpuModuleUnload(ptr %module)"
    return (
        define("_load", load, llvm.FuncType(llvm.ptr, (llvm.ptr, detail.type)), *loading),
        define("_unload", "mgpuModuleUnload", llvm.FuncType(llvm.void, (llvm.ptr,)), *unloading),
    )


def _parameter_array(args: Sequence[Operand], w: BodyWriter) -> Operand:
    """The driver takes the address of each argument."""
    struct = w.module.add_struct([arg.type for arg in args])
    values, addresses = w.allocate(struct), w.allocate(f"ptr, i64 {len(args)}")
    for at, arg in enumerate(args):
        field = w.emit(llvm.ptr, f"getelementptr inbounds nuw {struct}, {values}, i32 0, i32 {at}")
        w.emit(llvm.void, f"store {arg}, {field}")
        slot = w.emit(llvm.ptr, f"getelementptr ptr, {addresses}, i32 {at}")
        w.emit(llvm.void, f"store {field}, {slot}")
    return addresses


def _kernel_name(binary: str, kernel: str, module: ModuleWriter) -> Address:
    if (binary, kernel) not in module.kernel_names:
        text = _string(kernel + "\0")
        definition = f"private unnamed_addr constant {text}, align 1"
        module.kernel_names[binary, kernel] = module.add_global(f"{binary}_{kernel}_name", definition)
    return module.kernel_names[binary, kernel]


@rules.on(gpu.LaunchFunc)
def launch(op: gpu.LaunchFunc, w: BodyWriter) -> None:
    binary, kernel = op.kernel.root, op.kernel.leaf
    if binary not in w.module.binary_handles:
        raise Decline(f"the module {quote(binary)} is not compiled yet; -gpu-module-to-binary does that")
    if op.async_token or op.async_dependencies:
        raise Decline("it has tokens, which -gpu-to-llvm turns into a stream")
    name = _kernel_name(binary, kernel, w.module)

    sizes = [w.cast("zext", size, i64) for size in w.all([*op.cluster_size, *op.grid_size, *op.block_size])]
    shared_size = w[op.dynamic_shared_memory_size] if op.dynamic_shared_memory_size else zero(i32)
    parameters = _parameter_array(w.all(op.kernel_operands), w)
    handle = w.emit(llvm.ptr, f"load ptr, {w.module.binary_handles[binary]}")
    function = w.call("mgpuModuleGetFunction", [handle, name], llvm.ptr)
    stream = w[op.async_object] if op.async_object else w.call("mgpuStreamCreate", [], llvm.ptr)
    args = [function, *sizes, shared_size, stream, parameters, zero(llvm.ptr)]
    if op.cluster_size:
        w.call("mgpuLaunchClusterKernel", args)
    else:
        w.call("mgpuLaunchKernel", [*args, integer(len(op.kernel_operands), i64)])
    if not op.async_object:
        w.call("mgpuStreamSynchronize", [stream])
        w.call("mgpuStreamDestroy", [stream])
