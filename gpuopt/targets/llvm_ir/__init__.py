"""Translates the llvm, nvvm and rocdl dialects, `gpu.binary` and `gpu.launch_func` to the text of LLVM IR."""

from __future__ import annotations

from gpuopt.dialects import builtin, gpu, llvm
from gpuopt.ir import ArrayAttr, Decline, Op, Rules, StringAttr
from gpuopt.targets.llvm_ir import (
    block_addresses,
    debug_records,
    exceptions,
    instructions,
    intrinsics,
    launches,
    linking,
    nvvm,
    rocdl,
)
from gpuopt.targets.llvm_ir.known import check_attributes, refuse_unknown
from gpuopt.targets.llvm_ir.layout import layout_text
from gpuopt.targets.llvm_ir.module import ModuleWriter
from gpuopt.targets.llvm_ir.spelling import located, metadata_string
from gpuopt.targets.llvm_ir.symbols import write_comdat, write_function, write_global

__all__ = ["translate", "write_module"]

_FAMILIES = instructions, exceptions, block_addresses, debug_records, intrinsics, launches, rocdl
_RULES: Rules = sum([family.rules for family in _FAMILIES], nvvm.WithNVVM())
_SYMBOLS = llvm.Global, llvm.Func, llvm.Comdat, gpu.Binary, *[kind for kind, _, _ in linking.rules.entries]
_NAMED_METADATA = "llvm.ident", "llvm.commandline", "llvm.dependent_libraries"
_OF_MODULES = "llvm.target_triple", "llvm.data_layout", "llvm.module_asm", *_NAMED_METADATA


def translate(module: Op) -> str:
    """The LLVM IR of a `builtin.module` or a `gpu.module`. The device modules in it are left out."""
    with located(module):
        triple = "".join(_strings(module, "llvm.target_triple"))
        layout = "".join(_strings(module, "llvm.data_layout"))
        if not layout and (spec := module.get_attr("dlti.dl_spec")):
            layout = layout_text(spec)
    return write_module(module, layout).text(triple, layout)


def _is_script(op: Op) -> bool:
    """A transform script is no part of the program, nor is a module that holds nothing else."""
    if isinstance(op, builtin.Module) and op.get_attr("transform.with_named_sequence"):
        return all(map(_is_script, op.regions[0].entry.ops))
    return op.dialect == "transform"


def write_module(module: Op, layout: str = "") -> ModuleWriter:
    ops = [op for op in module.regions[0].entry.ops if not isinstance(op, gpu.Module) and not _is_script(op)]
    _refuse_unlowered(ops)
    writer = ModuleWriter(module, _RULES, layout)
    with located(module):
        _write_attributes(module, writer)
    # The order is that of mlir-translate's output.
    for op in ops:
        with located(op):
            if isinstance(op, llvm.Global):
                write_global(op, writer)
            elif isinstance(op, llvm.Comdat):
                write_comdat(op, writer)
            for rule in linking.rules.of(op.__class__):
                check_attributes(op)
                rule(op, writer)
    launches.embed_binaries([op for op in ops if isinstance(op, gpu.Binary)], writer)
    writer.write_hooks()
    for op in ops:
        if isinstance(op, llvm.Func):
            with located(op):
                write_function(op, writer)
    return writer


def _strings(module: Op, key: str) -> list[str]:
    attr = module.get_attr(key)
    if attr is None:
        return []
    items = attr.items if isinstance(attr, ArrayAttr) else [attr]
    strings = [item.value for item in items if isinstance(item, StringAttr)]
    if len(strings) < len(items):
        raise Decline(f"expected '{key}' to hold strings")
    return strings


def _write_attributes(module: Op, writer: ModuleWriter) -> None:
    refuse_unknown(module.discardable, _OF_MODULES)
    writer.assembly = _strings(module, "llvm.module_asm")
    for key in _NAMED_METADATA:
        if strings := _strings(module, key):
            writer.named_metadata[key.replace("_", "-")] = [writer.metadata(metadata_string(each)) for each in strings]


def _refuse_unlowered(symbols: list[Op]) -> None:
    left = [op for op in symbols if not isinstance(op, _SYMBOLS)]
    if not left:
        inner = [op for symbol in symbols if not isinstance(symbol, llvm.Comdat) for op in symbol.walk()[1:]]
        left = [op for op in inner if not _has_rule(op)]
    if not left:
        return
    # A cast is only a symptom of the op beside it.
    op = next((op for op in left if not isinstance(op, builtin.UnrealizedCast)), left[0])
    if _has_rule(op) or isinstance(op, (builtin.Module, *_SYMBOLS)):
        raise op.error("cannot be translated to LLVM IR in this place")
    if op.dialect in ("llvm", "nvvm", "rocdl"):
        raise op.error("has no translation to LLVM IR in gpuopt")
    cure = "-reconcile-unrealized-casts" if isinstance(op, builtin.UnrealizedCast) else "-convert-gpu-to-llvm"
    raise op.error(f"must be lowered before it can be translated to LLVM IR, as {cure} does where it can")


def _has_rule(op: Op) -> bool:
    return bool(_RULES.of(op.__class__))
