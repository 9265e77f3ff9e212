"""Compiles GPU modules for their targets."""

from __future__ import annotations

import shlex
from collections.abc import Sequence

from gpuopt.dialects import gpu
from gpuopt.dialects.gpu import Object, SelectObject
from gpuopt.ir import Attribute, DictAttr, IntegerAttr, Op, StringAttr, SymbolRef, i32
from gpuopt.ir.declare.attributes import dialect_of
from gpuopt.ir.strings import from_bytes
from gpuopt.ir.symbols import rewrite_references
from gpuopt.targets.binary import Backend, Settings, Target, compile_module, respell_symbols

# The option's values, and what a `#gpu.object` calls each.
_FORMATS = {"llvm": "offload", "offloading": "offload", "isa": "assembly", "assembly": "assembly"}
_FORMATS |= {"bin": "bin", "binary": "bin", "fatbin": "fatbin", "fatbinary": "fatbin"}


def gpu_module_to_binary(
    root: Op, *, format: str = "fatbin", toolkit: str = "", l_: Sequence[str] = (), opts: str = "", section: str = ""
) -> None:
    """Compile each lowered gpu.module for each of its targets.

        gpu.module @kernels [#nvvm.target<chip = "sm_90">] { llvm.func @scale(...) ... }
        // becomes, with format=isa
        gpu.binary @kernels [#gpu.object<#nvvm.target<chip = "sm_90">, properties = {O = 2 : i32}, assembly = "...">]

    NVIDIA's and AMD's targets need the extra `gpuopt[ptx]`. A SPIR-V target gets the module's `spirv.module`.

    format: `llvm` for bitcode, `isa` for assembly, or, for NVIDIA and with its toolkit, `bin` or `fatbin`.
    toolkit: the folder of the CUDA toolkit, if it is not to be searched for.
    l: bitcode libraries to link.
    opts: arguments for `ptxas`, quoted as in a shell. With `-c`, symbols may stay external, for you to link.
    section: the section of the host's object file that is to hold the binary.
    """
    if format not in _FORMATS:
        raise root.plain_error("Invalid format specified.").hint(root.loc, "the formats are llvm, isa, bin and fatbin")
    try:
        settings = Settings(toolkit, l_, shlex.split(opts))
    except ValueError as error:
        raise root.plain_error(f"cannot read option 'opts': {str(error).lower()}") from None
    ops = root.children
    _respell_kernels(root, [op for op in ops if isinstance(op, gpu.Module)])
    with Backend() as backend:
        for op in ops:
            if isinstance(op, gpu.Module):
                if not op.targets:
                    cure = "-nvvm-attach-target and -rocdl-attach-target add one"
                    raise op.plain_error("the module has no target attributes").hint(op.loc, cure)
                objects = [_object(op, target, _FORMATS[format], section, settings, backend) for target in op.targets]
                binary = gpu.Binary(op.sym_name, objects, op.offloading_handler or SelectObject())
                assert op.parent
                op.parent.insert(binary, op)
                binary.loc = op.loc
                op.erase()


def _respell_kernels(root: Op, modules: Sequence[gpu.Module]) -> None:
    """A launch asks the driver for its kernel by name, so it must follow when an assembler needs another."""
    renamed: dict[SymbolRef, SymbolRef] = {}
    for module in modules:
        originals: dict[str, str] = {}  # a second target may rename a symbol again
        for target in module.targets or ():
            if isinstance(target, Target):
                for old, new in respell_symbols(module, target).items():
                    originals[new] = originals.pop(old, old)
        for new, old in originals.items():
            renamed[SymbolRef(module.sym_name, (old,))] = SymbolRef(module.sym_name, (new,))
    if renamed:
        rewrite_references(root, lambda ref: renamed.get(ref, ref))


def _object(
    op: gpu.Module, target: Attribute, format: str, section: str, settings: Settings, backend: Backend
) -> Object:
    if not isinstance(target, Target):
        return Object(target, format, from_bytes(_spirv_binary(op, target)))
    properties: dict[str, Attribute | None] = {"section": StringAttr(section) if section else None}
    if format == "assembly" and target.mnemonic == "nvvm.target":
        properties["O"] = IntegerAttr(target.opt_level, i32)  # for the driver, which compiles the PTX
    code = from_bytes(compile_module(op, target, format, settings, backend))
    return Object(target, format, code, DictAttr.of(properties) if any(properties.values()) else None)


def _spirv_binary(op: gpu.Module, target: Attribute) -> bytes:
    from gpuopt.dialects import spirv
    from gpuopt.targets.spirv import serialize

    if dialect_of(target) != "spirv":
        raise op.error(f"has the target {target}, for which gpuopt cannot compile")
    inner = op.find(spirv.Module)
    if not inner:
        raise op.error("holds no 'spirv.module' to serialize for its SPIR-V target")
    return serialize(inner[0])
