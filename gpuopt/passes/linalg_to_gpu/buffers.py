"""Turns tensors into buffers on the host, and frees those. A function leaves alone what was a tensor argument."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import bufferization, builtin, func, memref
from gpuopt.dialects.bufferization.checks import ACCESS, MANUAL_DEALLOCATION, WRITABLE
from gpuopt.interfaces.bufferization import BufferType, Options
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.functions import attrs_list
from gpuopt.ir import FALSE, UNIT, Attribute, CompileError, DictAttr, Op, StringAttr, hint
from gpuopt.ir.builtin.types import TENSORS
from gpuopt.passes.bufferize.deallocation.lowering import (
    bufferization_lower_deallocations,
    convert_bufferization_to_memref,
)
from gpuopt.passes.bufferize.deallocation.ownership import ownership_based_buffer_deallocation
from gpuopt.passes.bufferize.deallocation.preconditions import verify_supported
from gpuopt.passes.bufferize.deallocation.simplification import buffer_deallocation_simplification
from gpuopt.passes.bufferize.empty_tensors import eliminate
from gpuopt.passes.bufferize.one_shot import bufferize
from gpuopt.passes.bufferize.placement import optimize_allocation_liveness
from gpuopt.passes.general.canonicalize import canonicalize
from gpuopt.passes.general.cse import cse
from gpuopt.passes.manager import run_stage

_OPTIONS = Options(
    allow_return_allocs_from_loops=True,
    bufferize_function_boundaries=True,
    function_boundary_type_conversion="identity-layout-map",
)


def holds_tensors(op: Op) -> bool:
    return any(isinstance(type, TENSORS) for each in op.walk() for type in (*each.operand_types, *each.result_types))


def _set_on_arguments(function: func.Func, numbers: Sequence[int], key: str, value: Attribute | None) -> None:
    attrs = [dict(function.attrs_of_argument(number).items) for number in range(len(function.function_type.inputs))]
    for number in numbers:
        if value is None:
            attrs[number].pop(key, None)
        else:
            attrs[number][key] = value
    function.set_attr("arg_attrs", attrs_list(list(map(DictAttr.of, attrs))))


def _protect_arguments(root: builtin.Module) -> dict[func.Func, list[int]]:
    """Mark the tensor arguments as only read, but for those of which the program says something else."""
    protected: dict[func.Func, list[int]] = {}
    for function in root.find(func.Func):
        key, value = (ACCESS, StringAttr("read")) if function.is_declaration else (WRITABLE, FALSE)
        numbers = [
            number
            for number, type in enumerate(function.function_type.inputs)
            if isinstance(type, TENSORS) and function.attrs_of_argument(number).get(key) in (None, value)
        ]
        _set_on_arguments(function, numbers, key, value)
        protected[function] = numbers
    return protected


def _passes_buffers_back(function: func.Func) -> bool:
    """Whether it returns a memref, or gets one from a call. Who frees that is the program's own business."""
    calls = [op for op in function.walk() if isinstance(op, CallLike)]
    types = [*function.function_type.results, *[type for call in calls for type in call.result_types]]
    return any(isinstance(type, BufferType) for type in types)


def _can_free(functions: Sequence[func.Func], mixed: Sequence[func.Func]) -> bool:
    """All functions free their buffers or none does, since a caller frees what it is given."""
    try:
        for function in functions:
            if function in mixed:
                raise function.plain_error("memrefs are returned beside them")
            verify_supported(function)
    except CompileError as error:
        first = error.diagnostics[0]
        hint(first.loc, f"the host's buffers for tensors are not freed: {first.message}")
        return False
    return True


def _free(root: builtin.Module, functions: Sequence[func.Func]) -> None:
    for function in functions:
        ownership_based_buffer_deallocation(function)
    canonicalize(root)
    buffer_deallocation_simplification(root)
    bufferization_lower_deallocations(root)


def _tidy(root: builtin.Module) -> None:
    convert_bufferization_to_memref(root)
    canonicalize(root)
    cse(root)


def to_buffers(root: builtin.Module) -> dict[func.Func, list[int]]:
    """Gives, for each function, the numbers of the parameters that it only reads."""
    functions = [each for each in root.find(func.Func) if not each.is_declaration and holds_tensors(each)]
    mixed = list(filter(_passes_buffers_back, functions))
    protected = _protect_arguments(root)
    by_hand = [
        op
        for function in functions
        for op in function.walk()
        if isinstance(op, (memref.Alloc, memref.Realloc, memref.Dealloc, bufferization.Clone))
    ]
    run_stage("eliminate-empty-tensors", [root], eliminate)
    run_stage("one-shot-bufferize", [root], lambda root: bufferize(root, _OPTIONS))
    for function, numbers in protected.items():
        _set_on_arguments(function, numbers, ACCESS if function.is_declaration else WRITABLE, None)
    for op in by_hand:
        op.set_attr(MANUAL_DEALLOCATION, UNIT)
    run_stage("canonicalize", [root], canonicalize)
    if _can_free(functions, mixed):
        run_stage("buffer-deallocation-pipeline", [root], lambda root: _free(root, functions))
    if by_hand:  # those ops may have been copied or replaced since
        for marked in root.walk():
            marked.set_attr(MANUAL_DEALLOCATION, None)
    run_stage("convert-bufferization-to-memref", [root], _tidy)
    run_stage("optimize-allocation-liveness", functions, optimize_allocation_liveness)
    return protected
