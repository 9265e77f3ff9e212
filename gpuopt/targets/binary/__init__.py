"""Compiles a lowered `gpu.module` for NVIDIA's or AMD's GPUs: to LLVM bitcode, to assembly, or to a binary."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gpuopt.dialects import llvm, nvvm, rocdl
from gpuopt.ir import ArrayAttr, Diagnostic, Op, StringAttr, hint, i32, i64, report
from gpuopt.targets.binary import chips, ptx, toolkit
from gpuopt.targets.binary.backend import Backend, Failure
from gpuopt.targets.binary.failures import explained
from gpuopt.targets.binary.inline_assembly import check_inline_assembly, without_inline_assembly
from gpuopt.targets.binary.legalize import legalize
from gpuopt.targets.binary.names import respell_symbols
from gpuopt.targets.llvm_ir import write_module
from gpuopt.targets.llvm_ir.module import ModuleWriter

__all__ = ["Backend", "Settings", "Target", "compile_module", "respell_symbols"]

Target = nvvm.TargetAttr | rocdl.TargetAttr
# NVIDIA's driver supplies these to any kernel.
_DRIVER_FUNCTIONS = {
    "vprintf": llvm.FuncType(i32, (llvm.ptr, llvm.ptr)),
    "__assertfail": llvm.FuncType(llvm.void, (llvm.ptr, llvm.ptr, i32, llvm.ptr, i64)),
    "malloc": llvm.FuncType(llvm.ptr, (i64,)),
    "free": llvm.FuncType(llvm.void, (llvm.ptr,)),
}
_RELOCATABLE = frozenset(["-c", "--compile-only"])  # the options with which ptxas leaves the linking for later


class Settings(NamedTuple):
    toolkit: str = ""  # the folder of the CUDA toolkit, or of ROCm
    libraries: Sequence[str] = ()  # bitcode files to link
    tool_options: Sequence[str] = ()  # for ptxas


def compile_module(module: Op, target: Target, format: str, settings: Settings, backend: Backend) -> bytes:
    """`format` is one of a `#gpu.object`: `offload` for bitcode, `assembly`, `bin` or `fatbin`."""
    is_nvidia = isinstance(target, nvvm.TargetAttr)
    features = chips.checked_features(target, module)
    if format in ("bin", "fatbin") and not is_nvidia:
        raise module.error("cannot be made a binary for AMD's GPUs by gpuopt; format=isa gives its assembly")
    module = module.clone()  # it may have other targets
    respell_symbols(module, target)
    legalize(module, is_nvidia)
    writer = write_module(module)
    _refuse_foreign_calls(writer, is_nvidia)
    _add_flags(writer, target)
    libraries = _libraries(module, target, settings, writer)
    try:
        answer = backend.compile(writer.text(), target, features, libraries, as_bitcode=format == "offload")
    except Failure as failure:
        raise explained(str(failure), writer, target.chip) from None
    for warning in answer.warnings:
        report(Diagnostic("warning", module.loc, f"LLVM says: {warning}"))
    options = [*_strings(target.flags and target.flags.get("ptxas-cmd-options")), *settings.tool_options]
    is_linked_later = format == "offload" or not is_nvidia or not _RELOCATABLE.isdisjoint(options)
    _check_externals(answer.externals, writer, is_nvidia, is_linked_later)
    if format == "offload" or not is_nvidia:
        return answer.output
    text = ptx.with_scopes(ptx.with_readable_file_names(answer.output.decode()), module, target.chip)
    ptx.check_limits(without_inline_assembly(text), module, target.chip)
    if format == "assembly":
        check_inline_assembly(text, module, target, ["-c"] if is_linked_later else [], settings.toolkit)
        return text.encode()
    return toolkit.assemble(text.encode(), target, options, format == "fatbin", settings.toolkit, module)


def _add_flags(writer: ModuleWriter, target: Target) -> None:
    if isinstance(target, rocdl.TargetAttr):
        writer.add_flag("error", "amdhsa_code_object_version", f"i32 {target.abi}")
    elif target.flags and "ftz" in target.flags:
        writer.add_flag("override", "nvvm-reflect-ftz", "i32 1")


def _strings(attr: object) -> list[str]:
    items = attr.items if isinstance(attr, ArrayAttr) else ()
    return [item.value for item in items if isinstance(item, StringAttr)]


def _refuse_foreign_calls(writer: ModuleWriter, is_nvidia: bool) -> None:
    prefixes = ("llvm.amdgcn.", "__ockl_", "__ocml_") if is_nvidia else ("llvm.nvvm.", "__nv_")
    for name, op in writer.first_calls.items():
        if name.startswith(prefixes) and getattr(writer.symbols.get(name), "is_declaration", True):
            theirs, ours = ("AMD", "NVIDIA") if is_nvidia else ("NVIDIA", "AMD")
            raise op.error(f"was lowered for {theirs}'s GPUs, but the target is one of {ours}'s")


def _libraries(module: Op, target: Target, settings: Settings, writer: ModuleWriter) -> list[str]:
    paths = [*_strings(target.link), *settings.libraries]
    for path in paths:
        if not Path(path).is_file():
            raise module.plain_error(f"the library '{path}' does not exist or is not a file")
    if any(name.startswith("__nv_") for name in writer.symbols) and (found := toolkit.libdevice(settings.toolkit)):
        paths.append(str(found))
    return paths


def _first_user(name: str, writer: ModuleWriter) -> Op:
    return writer.first_calls.get(name) or writer.symbols.get(name) or writer.module


def _check_externals(names: Sequence[str], writer: ModuleWriter, is_nvidia: bool, is_linked_later: bool) -> None:
    """LLVM writes a call of what it does not know without a word."""
    for name in names:
        op = _first_user(name, writer)
        if name.startswith("llvm."):
            raise op.error(f"calls '{name}', which is no intrinsic of LLVM's")
        if is_nvidia and name.startswith("__nv_"):
            raise op.error(f"calls '{name}', which is not in libdevice; if that is missing: pip install 'gpuopt[ptx]'")
        wanted, symbol = _DRIVER_FUNCTIONS.get(name), writer.symbols.get(name)
        if is_nvidia and wanted and symbol and getattr(symbol, "function_type", None) is not wanted:
            raise op.error(f"uses '{name}' with another type than the driver's, which is '{wanted}'")
    left = [name for name in names if not (is_nvidia and name in _DRIVER_FUNCTIONS)]
    if left and not is_linked_later:
        problem = f"needs '{left[0]}', which the module does not define and NVIDIA's driver does not supply"
        cure = "-gpu-module-to-binary links bitcode with l=, and leaves the linking to you with opts=-c"
        op = _first_user(left[0], writer)
        raise op.error(problem).hint(op.loc, cure)
    if left:
        source = "its bitcode" if is_nvidia else "ROCm's device libraries (ocml.bc, ockl.bc and their oclc_*.bc)"
        cure = f"link {source} with the option l= of -gpu-module-to-binary, or link the result"
        hint(_first_user(left[0], writer).loc, f"calls of {', '.join(left)} stay external; {cure}")
