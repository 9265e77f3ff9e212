"""Rewrites, or refuses, what LLVM's back ends would compile to something else or die of."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.ir import Builder, IntegerType, Op, Type, Value
from gpuopt.ir.builtin.data_layout import power_of_two_from

GENERIC, GLOBAL, SHARED, CONSTANT, STACK = 0, 1, 3, 4, 5  # address spaces, numbered alike by NVIDIA and AMD

# For an ordering, that of the fence before a relaxed operation, and of the one after it.
_FENCES = {
    "acquire": (None, "acquire"),
    "release": ("release", None),
    "acq_rel": ("release", "acquire"),
    "seq_cst": ("seq_cst", "acquire"),
}


def legalize(module: Op, is_nvidia: bool) -> None:
    for op in module.walk():
        if isinstance(op, llvm.Global):
            _check_global(op)
        elif isinstance(op, llvm.Alloca):
            _place_on_stack(op, is_nvidia)
        elif isinstance(op, llvm.AtomicRMW) and is_nvidia:
            _order_with_fences(op)
        elif isinstance(op, llvm.Func) and is_nvidia and is_kernel(op) and not op.is_declaration:
            _widen_parameters(op)


def is_kernel(function: llvm.Func) -> bool:
    return "nvvm.kernel" in function.attrs or function.cconv == "ptx_kernelcc"


def space_of(pointer: Value) -> int:
    assert isinstance(pointer.type, llvm.PointerType)
    return pointer.type.address_space


def _check_global(op: llvm.Global) -> None:
    if op.addr_space not in (GENERIC, GLOBAL, SHARED, CONSTANT):
        raise op.error(f"is in address space {op.addr_space}, in which a GPU has no globals")
    steps = [] if op.initializer.is_empty else op.initializer.entry.ops
    has_value = op.value is not None or not all(isinstance(each, llvm.Undef | llvm.Poison) for each in steps[:-1])
    if op.addr_space == SHARED and has_value:
        raise op.error("has an initial value, which shared memory cannot have; store it in the kernel")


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


def _parameter_type(type: Type) -> Type:
    """The integer that takes as much memory, since LLVM would write `.u24` for an `i24`."""
    if not isinstance(type, IntegerType) or type.width == 1 or type.width > 128:
        return type
    return IntegerType(max(8, power_of_two_from(type.width)))


def _widen_parameters(kernel: llvm.Func) -> None:
    entry = kernel.body.entry
    b = Builder(kernel.loc).move_to_start(entry)
    for arg in entry.args:
        narrow = arg.type
        arg.type = _parameter_type(narrow)
        if arg.type is not narrow:
            cut = b.insert(llvm.Trunc(arg, narrow))
            arg.replace_uses(cut.result)
            cut.set_operand(0, arg)
    kernel.function_type = kernel.function_type.replace(inputs=entry.arg_types)
