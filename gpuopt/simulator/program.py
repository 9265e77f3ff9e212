"""The simulator's Python API: call a function or launch a kernel, with NumPy arrays for memrefs."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gpuopt.dialects import func, gpu
from gpuopt.interfaces.functions import Function
from gpuopt.ir import DYNAMIC, CompileError, MemRefType, Op, Type, UnrankedMemRefType, Value
from gpuopt.ir.diagnostics import did_you_mean
from gpuopt.ir.verify.verifier import verify
from gpuopt.parser import parse_module
from gpuopt.simulator.access import host_array
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.grid import SimulatedDevice
from gpuopt.simulator.launch import Launch, Sizes
from gpuopt.simulator.machine import DEFAULT_MAX_MEMORY, Budget, Device, Machine
from gpuopt.simulator.memory import Buffer, View
from gpuopt.simulator.ops import MEANINGS
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, DType, dtype_of, shape_of, wrap

_RECURSION_LIMIT = 20_000  # each region or call that the program is in takes a few of Python's frames


class Program:
    """A module, or its text, ready to run. Its globals keep their values from call to call.

    What it prints goes to `write`, or else is added to `output`. `timeout` is in seconds, for each call.
    """

    def __init__(
        self,
        module: Op | str,
        *,
        checks: bool = True,
        subgroup_size: int = 32,
        max_memory: int = DEFAULT_MAX_MEMORY,
        timeout: float | None = None,
        write: Callable[[str], object] | None = None,
        progress: Callable[[int, int], None] | None = None,
        device: Device | None = None,
    ) -> None:
        if subgroup_size < 1 or subgroup_size.bit_count() != 1:
            raise ValueError(f"the subgroup size must be a power of two, not {subgroup_size}")
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        self.module = parse_module(module) if isinstance(module, str) else module
        verify(self.module)
        self._printed: list[str] = []
        device, write = device or SimulatedDevice(), write or self._printed.append
        self._machine = Machine(MEANINGS, device, write, Budget(max_memory), checks, subgroup_size, timeout, progress)

    @property
    def output(self) -> str:
        return "".join(self._printed)

    def call(self, name: str, *arguments: Any) -> Any:
        """Run a host function. Returns None, its one result, or a tuple of them."""
        function = self._find(name, "function", lambda op: op.parent_op is self.module)
        if not isinstance(function, func.Func):
            raise Unsupported(f"the op '{function.name}'", function.loc)
        values = _bind(function, function.body.args, arguments)
        self._machine.start_clock()
        with np.errstate(all="ignore"):
            found = Threads(self._machine).call(function, function.body, values)
        results = tuple([_to_python(function, value) for value in found])
        return results if len(results) > 1 else results[0] if results else None

    def launch(
        self, name: str, grid: int | Sequence[int], block: int | Sequence[int], *arguments: Any, shared_bytes: int = 0
    ) -> None:
        """Run a `gpu.func` kernel, named `kernel` or `module::kernel`. Sizes are x, or up to (x, y, z)."""
        kernel = self._find(name, "kernel", lambda op: isinstance(op, gpu.Func) and op.is_kernel)
        assert isinstance(kernel, gpu.Func)
        values: dict[Value, Any] = dict(
            zip(kernel.parameters, _bind(kernel, kernel.parameters, arguments), strict=True)
        )
        launch = Launch(kernel, kernel, values, _sizes(grid), _sizes(block), dynamic_shared_bytes=shared_bytes)
        launch.check_limits()
        self._machine.start_clock()
        with np.errstate(all="ignore"):
            self._machine.device.launch(launch, self._machine)

    def _find(self, name: str, noun: str, is_wanted: Callable[[Function], bool]) -> Function:
        candidates = [op for op in self.module.find(Function) if is_wanted(op) and not op.is_declaration]
        paths = {op: f"{op.parent_op and op.parent_op.symbol_name}::{op.sym_name}" for op in candidates}
        found = [op for op in candidates if name in (op.sym_name, paths[op])]
        if len(found) > 1:
            raise CompileError(f"'{name}' may be {' or '.join([paths[op] for op in found])}", self.module.loc)
        if not found:
            advice = did_you_mean(name, [op.sym_name for op in candidates])
            raise CompileError(f"there is no {noun} '{name}' to run{advice}", self.module.loc)
        return found[0]


def _sizes(given: int | Sequence[int]) -> Sizes:
    sizes = [int(size) for size in np.atleast_1d(given)]
    if not 1 <= len(sizes) <= 3:
        raise ValueError(f"expected one to three sizes, not {given}")
    return (*sizes, 1, 1)[:3]


def _bind(function: Function, parameters: Sequence[Value], arguments: Sequence[Any]) -> list[Any]:
    if len(parameters) != len(arguments):
        raise TypeError(f"@{function.sym_name} takes {len(parameters)} arguments, but got {len(arguments)}")
    buffers: dict[tuple[int, int, DType], Buffer] = {}
    values: list[Any] = []
    for number, (parameter, argument) in enumerate(zip(parameters, arguments, strict=True)):
        type, title = parameter.type, f"argument {number} of @{function.sym_name} is '{parameter.type}'"
        if not isinstance(type, MemRefType | UnrankedMemRefType):
            values.append(_from_python(argument, type, title))
            continue
        _check_array(argument, type, title)
        data = argument.reshape(-1).view(dtype_of(type.element))
        # An array that is passed twice is one buffer, so that races between its two uses are seen.
        buffer = buffers.setdefault(
            (data.ctypes.data, data.size, data.dtype), Buffer(parameter, "unified", data, data.size)
        )
        if argument.flags.writeable:  # under any of its names
            buffer.data = data
        buffer.is_constant = not buffer.data.flags.writeable
        values.append(View(buffer, type.element, argument.shape[: argument.ndim - len(shape_of(type.element))]))
    return values


def _check_array(array: Any, type: MemRefType | UnrankedMemRefType, title: str) -> None:
    dtype = dtype_of(type.element)
    dtypes = (dtype, np.dtype(f"u{dtype.itemsize}")) if dtype.kind == "i" else (dtype,)
    if not isinstance(array, np.ndarray) or array.dtype not in dtypes:
        raise TypeError(
            f"{title}, so it needs a NumPy array of {dtype}, not {getattr(array, 'dtype', array.__class__.__name__)}"
        )
    if not array.flags.c_contiguous:
        raise ValueError(f"{title}, so its array must be C-contiguous")
    if isinstance(type, MemRefType):

        def fits(wanted: Sequence[int], given: Sequence[int]) -> bool:
            return len(wanted) == len(given) and all(a in (b, DYNAMIC) for a, b in zip(wanted, given, strict=True))

        if not fits(type.shape + shape_of(type.element), array.shape):
            raise ValueError(f"{title}, but its array has the shape {array.shape}")
        layout = type.strides_and_offset
        actual = MemRefType(array.shape[: type.rank], type.element).strides_and_offset
        if type.layout and not (layout and actual and fits((*layout[0], layout[1]), (*actual[0], 0))):
            raise ValueError(f"{title}, which is not the layout of a C-contiguous array")


def _from_python(argument: Any, type: Type, title: str) -> Array:
    given, dtype = np.asarray(argument), dtype_of(type)
    is_integer = dtype.kind in "ib"
    if given.shape != shape_of(type) or given.dtype.kind not in ("iub" if is_integer else "iubfV"):
        raise TypeError(f"{title}, but got {argument!r}")
    return wrap(given[..., None], type) if is_integer else given[..., None].astype(dtype)


def _to_python(function: Op, value: Any) -> Any:
    if isinstance(value, View):
        return host_array(function, value, "reads")
    return value[..., 0][()] if isinstance(value, np.ndarray) else None
