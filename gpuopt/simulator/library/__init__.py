"""The functions that a program only declares: those of C, of MLIR's runner libraries, of the GPUs and of Flang."""

from __future__ import annotations

import re
from collections.abc import Sequence

from gpuopt.interfaces.functions import Function
from gpuopt.ir import Op, Value
from gpuopt.ir.lazy import import_module
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.library.table import Call, letters, library
from gpuopt.simulator.meanings import Poison, Step

_MODULES = (
    "runner",
    "c",
    "mathematics",
    "devices",
    "flang_memory",
    "flang_assignment",
    "flang_output",
    "flang_intrinsics",
    "cuda",
    "cuda_host",
)


def library_step(op: Op, callee: Function, arguments: Sequence[Value]) -> tuple[Step, Poison]:
    """For a call of a declared function; and what poison in its arguments does."""
    types, results = [value.type for value in arguments], op.result_types
    given = f"{letters(types)}:{letters(results)}"
    for module in _MODULES:
        import_module(f"{__name__}.{module}")
        for entry in library.entries:
            if (match := re.fullmatch(entry.name, callee.sym_name)) and re.fullmatch(entry.signature, given):
                return entry.step(Call(op, match, types)), entry.poison
    raise Unsupported(f"the external function @{callee.sym_name} of type '{callee.function_type}'")
