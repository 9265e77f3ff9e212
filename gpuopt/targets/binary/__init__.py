"""Compiles a lowered `gpu.module` for NVIDIA's or AMD's GPUs: to LLVM bitcode, to assembly, or to a binary."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gpuopt.dialects import llvm, nvvm, rocdl
from gpuopt.ir import ArrayAttr, CompileError, Diagnostic, Op, StringAttr, hint, report
from gpuopt.targets.binary import chips, toolkit
from gpuopt.targets.binary.backend import Backend, Failure
from gpuopt.targets.llvm_ir import write_module
from gpuopt.targets.llvm_ir.module import ModuleWriter

__all__ = ["Backend", "Settings", "Target", "compile_module"]

Target = nvvm.TargetAttr | rocdl.TargetAttr
_DRIVER_FUNCTIONS = "vprintf", "__assertfail", "malloc", "free"  # NVIDIA's driver supplies these to any kernel
# LLVM's names for the steps of code generation, where they are not those of the intrinsic.
_NODE = re.compile(r"%(llvm\.[\w.]+)|(?:libcall available for|Cannot select: .*? =) f?(\w+)")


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
    writer = write_module(module)
    _refuse_foreign_calls(writer, is_nvidia)
    if not isinstance(target, nvvm.TargetAttr):
        writer.flags.append(f'i32 1, !"amdhsa_code_object_version", i32 {target.abi}')
    elif target.flags and "ftz" in target.flags:
        writer.flags.append('i32 4, !"nvvm-reflect-ftz", i32 1')
    libraries = _libraries(module, target, settings, writer)
    try:
        answer = backend.compile(writer.text(), target, features, libraries, as_bitcode=format == "offload")
    except Failure as failure:
        raise _explained(str(failure), writer, target.chip) from None
    for warning in answer.warnings:
        report(Diagnostic("warning", module.loc, f"LLVM says: {warning}"))
    _check_externals(answer.externals, writer, is_nvidia)
    if format in ("offload", "assembly"):
        return answer.output
    options = [*_strings(target.flags and target.flags.get("ptxas-cmd-options")), *settings.tool_options]
    return toolkit.assemble(answer.output, target, options, format == "fatbin", settings.toolkit, module)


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


def _check_externals(names: Sequence[str], writer: ModuleWriter, is_nvidia: bool) -> None:
    """LLVM writes a call of what it does not know without a word."""
    for name in names:
        op = writer.first_calls.get(name, writer.module)
        if name.startswith("llvm."):
            raise op.error(f"calls '{name}', which is no intrinsic of LLVM's")
        if is_nvidia and name.startswith("__nv_"):
            raise op.error(f"calls '{name}', which is not in libdevice; if that is missing: pip install 'gpuopt[ptx]'")
    left = [name for name in names if not (is_nvidia and name in _DRIVER_FUNCTIONS)]
    if left:
        source = "its bitcode" if is_nvidia else "ROCm's device libraries (ocml.bc, ockl.bc and their oclc_*.bc)"
        cure = f"link {source} with the option l= of -gpu-module-to-binary, or link the result"
        hint(writer.first_calls.get(left[0], writer.module).loc, f"calls of {', '.join(left)} stay external; {cure}")


def _explained(message: str, writer: ModuleWriter, chip: str) -> CompileError:
    """Blame the op whose intrinsic LLVM names, or else the function, or else the module."""
    first_line = message.partition("\n")[0]
    if found := _NODE.search(first_line):
        stem = (found[1] or f"llvm.{found[2]}") + "."
        for name, op in writer.first_calls.items():
            if (name + ".").startswith(stem):
                cure = "a later chip may have it" if found[1] else "lower the math op for the GPU, to a library call"
                return op.error(f"needs '{name}', which LLVM cannot compile for {chip}; {cure}")
    named = re.search(r"[Ii]n function:? ([\w.$]+)", message)
    function = writer.symbols.get(named[1]) if named else None
    culprit = function if isinstance(function, llvm.Func) else writer.module
    return culprit.error(f"cannot be compiled for {chip}; LLVM says: {first_line}")
