"""From a `spirv.module` to the binary that Vulkan and OpenCL drivers take."""

from __future__ import annotations

from gpuopt.dialects import spirv
from gpuopt.dialects.spirv.attributes.enums import ADDRESSING_MODEL, EXECUTION_MODE, EXECUTION_MODEL, MEMORY_MODEL
from gpuopt.ir.symbols import lookup
from gpuopt.targets.spirv.declarations import Declarations
from gpuopt.targets.spirv.functions import FunctionWriter, blaming
from gpuopt.targets.spirv.words import Binary, instruction, string

__all__ = ["serialize"]


def serialize(module: spirv.Module) -> bytes:
    """The binary of a verified module. It declares what the module `requires`, and what that in turn needs."""
    triple = module.vce_triple
    if triple is None:
        error = module.plain_error("module must have 'vce_triple' attribute to be serializeable")
        raise error.hint(module.loc, "run -spirv-lower-abi-attrs -spirv-update-vce first, or use --emit=spirv")
    binary = Binary()
    for need in (triple.version, *triple.extensions, *triple.capabilities):
        binary.require(need)
    models = ADDRESSING_MODEL.numbers[module.addressing_model], MEMORY_MODEL.numbers[module.memory_model]
    binary.preamble.append(instruction("MemoryModel", *models))
    declarations = Declarations(module, binary)
    # Entry points come last, as what they list depends on the version, which a variable can raise.
    for op in sorted(module.block.ops, key=lambda op: isinstance(op, spirv.EntryPoint)):
        with blaming(op):
            if isinstance(op, spirv.Func):
                FunctionWriter(declarations).write(op)
            elif isinstance(op, spirv.EntryPoint):
                _entry_point(op, declarations)
            elif isinstance(op, spirv.ExecutionMode):
                mode = EXECUTION_MODE.numbers[op.execution_mode]
                binary.modes.append(instruction("ExecutionMode", declarations.symbol(op.fn), mode, *op.values))
            elif op.symbol_name is not None:
                declarations.symbol(op.symbol_name)
            else:
                raise op.error("cannot be serialized outside a function")
    with blaming(module):
        return binary.to_bytes()


def _entry_point(op: spirv.EntryPoint, declarations: Declarations) -> None:
    """The op lists variables as its target's version has it, and the binary's version may be an earlier one."""
    binary = declarations.binary
    variables = [lookup(op, name) for name in op.interface]
    interface = [
        declarations.symbol(each.sym_name)
        for each in variables
        if isinstance(each, spirv.GlobalVariable) and each.is_interface_in(binary.version)
    ]
    model, function = EXECUTION_MODEL.numbers[op.execution_model], declarations.symbol(op.fn)
    binary.preamble.append(instruction("EntryPoint", model, function, *string(op.fn), *interface))
