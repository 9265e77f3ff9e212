"""Turns the last words of LLVM into an error at the op that caused them."""

from __future__ import annotations

import re

from gpuopt.dialects import llvm
from gpuopt.ir import CompileError, IntegerType, Op, Type, VectorType
from gpuopt.targets.llvm_ir.module import ModuleWriter

# LLVM's complaints about numbers of more than 64 bits, and the ops that cause each.
_FAIL_WHEN_WIDE: dict[str, tuple[type[Op], ...]] = {
    "unsupported cmpxchg": (llvm.AtomicCmpXchg, llvm.AtomicRMW),
    "unsupported library call operation": (llvm.FPToSI, llvm.FPToUI, llvm.SIToFP, llvm.UIToFP),
}
_CRASH = re.compile(r"Assertion .* failed|UNREACHABLE executed|^nothing, and ended")
# LLVM's names for the steps of code generation, where they are not those of the intrinsic.
_NODE = re.compile(r"%(llvm\.[\w.]+)|(?:libcall available for|Cannot select: .*? =) f?(\w+)")


def _suspect(complaint: str, writer: ModuleWriter) -> Op | None:
    """The op behind a complaint that names none."""
    if complaint == "Symbol name with unsupported characters":  # of a function that is only declared
        odd = [op for name, op in writer.first_calls.items() if not re.fullmatch(r"[\w.$]+", name, re.ASCII)]
        return next(iter(odd), None)
    if "constraint" in complaint or "inline asm" in complaint:
        pieces, quoted = writer.module.find(llvm.InlineAsm), re.findall(r"'(.*)'", complaint)
        named = [op for op in pieces if any(text in op.constraints or text in op.asm_string for text in quoted)]
        return next(iter(named or pieces), None)
    for op in writer.module.walk():
        is_wide = any(llvm.primitive_bits(llvm.scalar_of(type)) > 64 for type in op.operand_types + op.result_types)
        if is_wide and isinstance(op, _FAIL_WHEN_WIDE.get(complaint, ())):
            return op
    return None


def _odd_part(type: Type) -> str | None:
    """Why a back end may have no way to pass a value of `type`, or to write one as data."""
    parts = [type]
    for part in parts:
        if isinstance(part, IntegerType) and part.width > 128 and part.width % 8:
            return f"'{part}' is wider than 128 bits, and not of whole bytes"
        if isinstance(part, VectorType) and llvm.primitive_bits(part.element) not in (0, 8, 16, 32, 64):
            return f"the elements of '{part}' are not of 8, 16, 32 or 64 bits"
        if llvm.is_float(part) and llvm.primitive_bits(part) > 64:
            return f"'{part}' is wider than 64 bits"
        if isinstance(part, llvm.StructType):
            parts += dict.fromkeys(part.members)
        elif isinstance(part, llvm.ArrayType):
            parts.append(part.element)
    return None


def _odd_type(scope: Op) -> tuple[Op, str] | None:
    """An op with a type that LLVM is known to fail on, and what is odd about it. Symbols are the likeliest."""
    for op in sorted(scope.walk(), key=lambda op: op.symbol_name is None):
        types = [*op.result_types, *op.operand_types]
        if isinstance(op, llvm.Global):
            types = [op.global_type]
        elif isinstance(op, llvm.Func):
            types = [*op.function_type.inputs, *op.function_type.results]
        if reason := next(filter(None, map(_odd_part, types)), None):
            return op, reason
    return None


def explained(message: str, writer: ModuleWriter, chip: str) -> CompileError:
    """Blame the op whose intrinsic LLVM names, or else the function, or else the module."""
    first_line = message.partition("\n")[0]
    if found := _NODE.search(first_line):
        stem = (found[1] or f"llvm.{found[2]}") + "."
        for name, op in writer.first_calls.items():
            if (name + ".").startswith(stem):
                cure = "a later chip may have it" if found[1] else "lower the math op for the GPU, to a library call"
                return op.error(f"needs '{name}', which LLVM cannot compile for {chip}; {cure}")
    if suspect := _suspect(first_line, writer):
        return suspect.error(f"cannot be compiled for {chip}; LLVM says: {first_line}")
    named = re.search(r"[Ii]n function:? '?([\w.$]+)", message)
    function = writer.symbols.get(named[1]) if named else None
    culprit = function if isinstance(function, llvm.Func) else writer.module
    has_crashed = _CRASH.search(message)
    if (has_crashed or first_line.startswith("Cannot select")) and (odd := _odd_type(culprit)):
        op, reason = odd
        return op.error(f"cannot be compiled for {chip}: LLVM's back end fails, most likely because {reason}")
    if has_crashed:
        return culprit.error(f"cannot be compiled for {chip}: LLVM's back end fails on it, and gives no reason")
    return culprit.error(f"cannot be compiled for {chip}; LLVM says: {first_line.removeprefix('<unknown>:0:0: ')}")
