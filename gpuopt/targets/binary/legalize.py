"""Rewrites, or refuses, what LLVM's back ends would compile to something else or die of."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.types import space_of
from gpuopt.ir import ArrayAttr, Builder, IntegerType, Op, Type, bf16, f16, f32, f64
from gpuopt.ir.builtin.data_layout import power_of_two_from
from gpuopt.ir.symbols import symbols_of

GENERIC, GLOBAL, SHARED, CONSTANT, STACK = 0, 1, 3, 4, 5  # address spaces, numbered alike by NVIDIA and AMD

# For an ordering, that of the fence before a relaxed operation, and of the one after it.
_FENCES = {
    "acquire": (None, "acquire"),
    "release": ("release", None),
    "acq_rel": ("release", "acquire"),
    "seq_cst": ("seq_cst", "acquire"),
}
_FMOD: dict[Type, str] = {f32: "__nv_fmodf", f64: "__nv_fmod"}


def legalize(module: Op, is_nvidia: bool) -> None:
    for op in module.walk():
        if isinstance(op, llvm.Global):
            _check_global(op)
            if is_nvidia:
                _wrap_in_array(op)
        elif isinstance(op, llvm.Alloca):
            _place_on_stack(op, is_nvidia)
        elif isinstance(op, llvm.AtomicRMW) and is_nvidia:
            _order_with_fences(op)
        elif isinstance(op, llvm.FRem) and is_nvidia:
            _call_fmod(op, module)
        elif isinstance(op, llvm.Func) and is_nvidia and is_kernel(op) and not op.is_declaration:
            _widen_parameters(op)


def is_kernel(function: llvm.Func) -> bool:
    return "nvvm.kernel" in function.attrs or function.cconv == "ptx_kernelcc"


def _check_global(op: llvm.Global) -> None:
    if op.addr_space not in (GENERIC, GLOBAL, SHARED, CONSTANT):
        raise op.error(f"is in address space {op.addr_space}, in which a GPU has no globals")
    steps = [] if op.initializer.is_empty else op.initializer.entry.ops
    has_value = op.value is not None or not all(isinstance(each, (llvm.Undef, llvm.Poison)) for each in steps[:-1])
    if op.addr_space == SHARED and has_value:
        raise op.error("has an initial value, which shared memory cannot have; store it in the kernel")


def _wrap_in_array(op: llvm.Global) -> None:
    """LLVM writes an array as bytes, but would write `.u24` for a lone `i24`, and cannot write a lone `f16`."""
    type = op.global_type
    if _in_whole_bytes(type) is type and type not in (f16, bf16):
        return
    op.global_type = array = llvm.ArrayType(1, type)
    if op.value is not None:
        op.value = ArrayAttr((op.value,))
    elif not op.initializer.is_empty and (end := op.initializer.entry.last):
        b = Builder(op.loc).move_before(end)
        end.set_operand(0, b(llvm.InsertValue(b(llvm.Undef(array)), end.operands[0], (0,))))


def _call_fmod(op: llvm.FRem, module: Op) -> None:
    """LLVM subtracts the rounded quotient's multiple, which is far off when the quotient is large."""
    type = op.result.type
    if type not in _FMOD:
        raise op.error(f"would be inexact for '{type}' on NVIDIA's GPUs; write 'arith.remf'")
    if _FMOD[type] not in symbols_of(module):
        module.regions[0].entry.insert(llvm.Func(_FMOD[type], llvm.FuncType(type, (type, type))))
    op.replace_uses([Builder(op.loc).move_before(op)(llvm.Call(_FMOD[type], op.operands, type))])
    op.erase()


def _place_on_stack(op: llvm.Alloca, is_nvidia: bool) -> None:
    """AMD's back end takes only a pointer into the stack's own space."""
    space, wanted = space_of(op.result), op.result.type
    if space not in (GENERIC, STACK):
        cure = "a buffer in shared memory is a global" if space == SHARED else "leave the space out"
        raise op.error(f"is in address space {space}, where a GPU has no stack; {cure}")
    if space == GENERIC and not is_nvidia:
        op.result.type = llvm.PointerType(STACK)
        cast = Builder(op.loc).move_after(op).insert(llvm.AddrSpaceCast(op.result, wanted))
        op.result.replace_uses(cast.result)
        cast.set_operand(0, op.result)


def _order_with_fences(op: llvm.AtomicRMW) -> None:
    """LLVM writes a plain `atom`, which is relaxed, whatever the ordering."""
    if op.ordering not in _FENCES or op.syncscope == "singlethread":
        return
    before, after = _FENCES[op.ordering]
    scope = "block" if space_of(op.ptr) == SHARED else op.syncscope  # no other block can see this operation
    b = Builder(op.loc)
    if before:
        b.move_before(op).insert(llvm.Fence(before, scope))
    if after:
        b.move_after(op).insert(llvm.Fence(after, scope))
    op.ordering = "monotonic"


def _in_whole_bytes(type: Type) -> Type:
    """The integer that takes as much memory, for one whose width PTX does not have."""
    if not isinstance(type, IntegerType) or type.width == 1 or type.width > 128:
        return type
    return IntegerType(max(8, power_of_two_from(type.width)))


def _widen_parameters(kernel: llvm.Func) -> None:
    """LLVM would write `.u24` for an `i24`."""
    if kernel.function_type.results:
        raise kernel.error("is a kernel, so it cannot return a value")
    entry = kernel.body.entry
    b = Builder(kernel.loc).move_to_start(entry)
    for arg in entry.args:
        narrow = arg.type
        arg.type = _in_whole_bytes(narrow)
        if arg.type is not narrow:
            cut = b.insert(llvm.Trunc(arg, narrow))
            arg.replace_uses(cut.result)
            cut.set_operand(0, arg)
    kernel.function_type = kernel.function_type.replace(inputs=entry.arg_types)
