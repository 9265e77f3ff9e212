"""Turns the ABI attributes of kernels into SPIR-V's own declarations."""

from __future__ import annotations

from contextlib import suppress

from gpuopt.dialects import spirv
from gpuopt.dialects.spirv.attributes.enums import EXECUTION_MODE, NEEDS
from gpuopt.dialects.spirv.environment import Environment
from gpuopt.ir import UNIT, Builder, Decline, Op, Type, Value, i1, i32
from gpuopt.ir.symbols import FreshNames, lookup
from gpuopt.passes.to_spirv.layout import VulkanLayout

_READERS = spirv.Load, spirv.MatrixLoad, spirv.ArrayLength


def spirv_lower_abi_attrs(root: Op) -> None:
    """Make kernels entry points, and their bound arguments global variables.

    spirv.func @k(%a: i32 {spirv.interface_var_abi = <(0, 1), StorageBuffer>}) {spirv.entry_point_abi = ...}
    =>
    spirv.GlobalVariable @k_arg_0 bind(0, 1) : !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
    spirv.func @k() { ... loads @k_arg_0 ... }
    spirv.EntryPoint "GLCompute" @k
    spirv.ExecutionMode @k "LocalSize", 32, 1, 1

    Buffers are `aliased` if one of several is written, unless they have `llvm.noalias`, and those that a barrier
    orders are `coherent`.
    """
    assert isinstance(root, spirv.Module)
    target = spirv.given_target(root)
    if target is None:
        error = root.error("missing SPIR-V target env attribute")
        raise error.hint(root.loc, f"give a module '{spirv.TARGET_ENV}', or run -spirv-attach-target before lowering")
    env, names = Environment(target), FreshNames(root)
    orders_buffers = any("UniformMemory" in barrier.memory_semantics for barrier in root.find(spirv.ControlBarrier))
    for function in root.find(spirv.Func):
        abi = function.get_attr(spirv.ENTRY_POINT_ABI)
        if any(spirv.INTERFACE_VAR_ABI in attrs for attrs in function.arg_attrs or ()):
            _bind_arguments(function, names, orders_buffers and root.memory_model == "GLSL450")
        if isinstance(abi, spirv.EntryPointABI):
            _declare_entry_point(function, abi, env, Builder(function.loc).move_to_end(root.block))


def _variable_type(function: spirv.Func, position: int, abi: object) -> spirv.PointerType:
    type = function.function_type.inputs[position]
    if isinstance(abi, spirv.InterfaceVarABI) and spirv.ENTRY_POINT_ABI in function.attrs and function.body.first:
        if (spirv.SCALAR | spirv.VECTOR).holds(type):
            # A boolean has no layout, so the host passes a word for it.
            block = spirv.StructType((i32 if type is i1 else type,))
            type = spirv.PointerType(block, abi.storage_class or "StorageBuffer")
        if isinstance(type, spirv.PointerType):
            if spirv.is_unmodelled(type.pointee):
                return type
            if isinstance(type.pointee, spirv.StructType):
                with suppress(Decline):  # a member has no layout
                    return type.replace(pointee=VulkanLayout().decorated(type.pointee))
    reason = f"argument {position} must be an entry point's number or pointer to a struct, and be bound"
    raise function.plain_error("failed to legalize operation 'spirv.func'").hint(function.loc, reason)


def _read(b: Builder, address: Value, type: Type) -> Value:
    number = b(spirv.Load.of(b(spirv.AccessChain.of(address, [b(spirv.Constant.of(0, i32))]))))
    return b(spirv.INotEqual(number, b(spirv.Constant.of(0, i32)))) if type is i1 else number


def _retype_chains(pointer: Value) -> None:
    """What a pointer leads to has gained a layout, and so have its parts."""
    for user in pointer.users:
        if isinstance(user, spirv.AccessChain):
            probe = spirv.AccessChain.of(pointer, user.indices)
            probe.erase()
            if probe.out.type is not user.out.type:
                user.out.type = probe.out.type
                _retype_chains(user.out)


def is_written(pointer: Value) -> bool:
    """Whether anything but reading may be done through it."""
    return any(
        is_written(user.out) if isinstance(user, spirv.AccessChain) else not isinstance(user, _READERS)
        for user in pointer.users
    )


def _overlapping(function: spirv.Func) -> set[Value]:
    """The buffers that the host may bind to the same memory, where that would matter."""
    buffers = {
        arg
        for position, arg in enumerate(function.body.args)
        if isinstance(arg.type, spirv.PointerType)
        and arg.type.storage == "StorageBuffer"
        and arg.is_used
        and "llvm.noalias" not in function.attrs_of_argument(position)
    }
    return set(buffers) if len(buffers) > 1 and any(map(is_written, buffers)) else set()


def _bind_arguments(function: spirv.Func, names: FreshNames, has_barrier: bool) -> None:
    """A driver assumes that variables do not overlap, and that no thread reads what another wrote, unless told."""
    abis = [attrs.get(spirv.INTERFACE_VAR_ABI) for attrs in function.arg_attrs or ()]
    types = [_variable_type(function, position, abi) for position, abi in enumerate(abis)]
    entry, overlapping = function.body.entry, _overlapping(function)
    outside = Builder(function.loc).move_before(function)
    inside = Builder(function.loc).move_to_start(entry)
    for position, (arg, abi, type) in enumerate(zip(entry.args, abis, types, strict=True)):
        assert isinstance(abi, spirv.InterfaceVarABI)
        name = names.unique(f"{function.sym_name}_arg_{position}")
        variable = spirv.GlobalVariable(name, type, descriptor_set=abi.descriptor_set, binding=abi.binding)
        is_pointer = isinstance(arg.type, spirv.PointerType)
        if arg in overlapping:
            variable.set_attr("aliased", UNIT)
        if has_barrier and is_pointer and (arg in overlapping or is_written(arg)):
            variable.set_attr("coherent", UNIT)
        address = inside(spirv.AddressOf.of(outside.insert(variable)))
        arg.replace_uses(address if is_pointer else _read(inside, address, arg.type))
        if is_pointer and arg.type is not type:
            _retype_chains(address)
    entry.args = []
    function.function_type = function.function_type.replace(inputs=())
    function.arg_attrs = None


def _globals_used(function: spirv.Func) -> list[spirv.GlobalVariable]:
    """Those of the function and of all that it calls, in order of first use."""
    seen: dict[Op, None] = {}
    pending = function.walk()[::-1]
    while pending:
        if isinstance(op := pending.pop(), (spirv.AddressOf, spirv.FunctionCall)):
            symbol = lookup(function, op.variable if isinstance(op, spirv.AddressOf) else op.callee)
            if symbol is not None and symbol not in seen:
                seen[symbol] = None
                pending += reversed(symbol.walk())
    return [symbol for symbol in seen if isinstance(symbol, spirv.GlobalVariable)]


def _declare_entry_point(function: spirv.Func, abi: spirv.EntryPointABI, env: Environment, b: Builder) -> None:
    if env.flavour is None:
        raise function.plain_error(
            "lower entry point failure: could not select execution model based on 'spirv.target_env'"
        )
    interface = [each.sym_name for each in _globals_used(function) if each.is_interface_in(env.version)]
    b.insert(spirv.EntryPoint("Kernel" if env.flavour == "Kernel" else "GLCompute", function.sym_name, interface))
    modes = {"workgroup_size": "LocalSize", "subgroup_size": "SubgroupSize", "target_width": "SignedZeroInfNanPreserve"}
    for field, mode in modes.items():
        given = getattr(abi, field)
        capabilities = NEEDS[EXECUTION_MODE].get(mode, "").split()[1:]
        if given is not None and not env.lacks(capabilities):
            b.insert(spirv.ExecutionMode(function.sym_name, mode, [given] if isinstance(given, int) else given))
            abi = abi.replace(**{field: None})
    function.set_attr(spirv.ENTRY_POINT_ABI, None if abi is spirv.EntryPointABI() else abi)
