"""The simulator's Python API: call a function or launch a kernel, with NumPy arrays for memrefs."""

from __future__ import annotations

import copy
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from gpuopt.dialects import gpu
from gpuopt.interfaces.functions import Function
from gpuopt.ir import CompileError, Diagnostic, Op, TensorType, Value, report
from gpuopt.ir.diagnostics import did_you_mean
from gpuopt.ir.verify.verifier import verify
from gpuopt.parser import parse_module
from gpuopt.passes.cuf.markers import name_on
from gpuopt.passes.cuf.sides import is_fortran
from gpuopt.semantics.integers import is_power_of_two
from gpuopt.simulator.arguments import Arguments, to_python
from gpuopt.simulator.atomics import is_observed
from gpuopt.simulator.faults import Stop, Unsupported
from gpuopt.simulator.flow import compile_region
from gpuopt.simulator.grid import SimulatedDevice
from gpuopt.simulator.launch import Launch, Sizes
from gpuopt.simulator.machine import DEFAULT_MAX_MEMORY, Device, Machine
from gpuopt.simulator.memory import Budget, origin_text
from gpuopt.simulator.profile import Profile
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Held, Returned

if TYPE_CHECKING:
    from gpuopt.simulator.fortran.arguments import FortranArguments

_RECURSION_LIMIT = 20_000  # each region that an op is in takes a few of Python's frames to lay out


def _may_acquire(op: Op) -> bool:
    if op.name in ("llvm.fence", "nvvm.memory.barrier"):
        return True
    is_atomic = (
        "atomic" in op.name or op.name == "llvm.cmpxchg" or getattr(op, "ordering", "not_atomic") != "not_atomic"
    )
    return is_atomic and is_observed(op)


class Program:
    """A module, or its text, ready to run. Its globals keep their values from call to call.

    What it prints goes to `write`, or else is added to `output`. `timeout` is in seconds, for each call. With
    `leaks`, a call warns of what it has allocated and neither freed nor returned. With `profile`, the attribute of that
    name counts what kernels do.
    """

    def __init__(
        self,
        module: Op | str,
        *,
        checks: bool = True,
        leaks: bool = False,
        profile: bool = False,
        subgroup_size: int = 32,
        max_memory: int = DEFAULT_MAX_MEMORY,
        timeout: float | None = None,
        write: Callable[[str], object] | None = None,
        progress: Callable[[int, int], None] | None = None,
        device: Device | None = None,
    ) -> None:
        if not is_power_of_two(subgroup_size):
            raise ValueError(f"the subgroup size must be a power of two, not {subgroup_size}")
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
        self.module = parse_module(module) if isinstance(module, str) else module
        verify(self.module)
        self.code = self.module  # what runs
        if is_fortran(self.module):
            from gpuopt.simulator.fortran.loading import runnable

            self.code = runnable(self.module)
        self.profile = Profile() if profile else None
        self._printed: list[str] = []
        self._machine = Machine(
            compile=compile_region,
            device=device or SimulatedDevice(),
            output=write or self._printed.append,
            budget=Budget(max_memory),
            checks=checks,
            subgroup_size=subgroup_size,
            timeout=timeout,
            progress=progress,
            profile=self.profile,
            may_acquire=any(map(_may_acquire, self.code.walk())),
            unfreed={} if leaks else None,
        )

    @property
    def output(self) -> str:
        return "".join(self._printed)

    def call(self, name: str, *arguments: object) -> Any:
        """Run a host function. Returns None, its one result, or a tuple of them."""
        function = self._host_function(name)
        results: tuple[Returned, ...] = ()  # Fortran's STOP gives none
        with self._running(function, arguments) as (t, values):
            found = t.run(function.body, values)
            t.agent.wait_for_all()
            pairs = zip(found, function.function_type.results, strict=True)
            results = tuple([to_python(t, function, *each) for each in pairs])
        if len(results) == 1:
            return results[0]
        return results or None

    def launch(
        self,
        name: str,
        grid: int | Sequence[int],
        block: int | Sequence[int],
        *arguments: object,
        shared_bytes: int = 0,
    ) -> None:
        """Run a kernel, named `kernel` or `module::kernel`. Sizes are x, or up to (x, y, z)."""
        kernel = self._find(name, "kernel", _is_kernel)
        with self._running(kernel, arguments) as (t, values):
            bound: dict[Value, Held] = dict(zip(kernel.body.args, values, strict=False))
            launch = Launch(kernel, kernel, bound, _sizes(grid), _sizes(block), dynamic_shared_bytes=shared_bytes)
            launch.check_limits()
            self._machine.device.launch(launch, self._machine, t.agent)

    def check_pipeline(self, pipeline: str, name: str = "main", *arguments: object, tolerance: float = 0.0) -> None:
        """Run passes on a copy of the module. After each, the call must print, return and leave in its arrays the same.

        Floats may differ by `tolerance`, relative to their size or to 1.
        """
        from gpuopt.passes.pipeline import parse_pipeline
        from gpuopt.simulator.comparison import Outcome, check_passes, first_run

        def outcome(module: Op) -> Outcome:
            settings = {key: getattr(self._machine, key) for key in ("checks", "subgroup_size", "timeout")}
            program = Program(module, max_memory=self._machine.budget.limit, **settings)
            given = copy.deepcopy(arguments)
            try:
                found = program.call(name, *given)
            except TypeError as error:
                if module is not self.module:  # a pass has changed the function's signature
                    raise Unsupported(f"how to call it now: {error}") from None
                raise
            # A function may overwrite a tensor argument once that is a buffer.
            arrays = {number: each for number, each in enumerate(given) if number not in tensors}
            return Outcome(program.output, found, arrays)

        inputs = self._host_function(name).function_type.inputs
        tensors = {number for number, type in enumerate(inputs) if isinstance(type, TensorType)}
        passes = parse_pipeline(pipeline)
        check_passes(self.module.clone(), passes, outcome, first_run(self.module, outcome), tolerance)

    @contextmanager
    def _running(self, function: Function, given: Sequence[object]) -> Iterator[tuple[Threads, list[Held]]]:
        machine = self._machine
        machine.start_clock()
        t = Threads(machine, machine.host)
        with np.errstate(all="ignore"):
            arguments = _arguments(t, function, given)
            try:
                yield t, arguments.values
            except Stop as stop:
                if stop.status:
                    raise
            finally:
                machine.host.wait_for_all()
                for array, standing_in in getattr(arguments, "widened", ()):
                    array[...] = standing_in
                for buffer in arguments.buffers.values():
                    machine.addresses.forget(buffer.address)
        self._report_leaks()

    def _report_leaks(self) -> None:
        unfreed = self._machine.unfreed or {}
        for (origin, size, storage), count in Counter(unfreed.values()).items():
            times = f", {count} times" if count > 1 else ""
            memory = "device" if storage == "gpu" else "host"
            message = f"leak: {origin_text(origin, size)}, which is {memory} memory, is never freed{times}"
            report(Diagnostic("warning", origin.loc, message))
        unfreed.clear()

    def _host_function(self, name: str) -> Function:
        return self._find(name, "function", lambda op: op.parent_op is self.code)

    def _find(self, name: str, noun: str, is_wanted: Callable[[Function], bool]) -> Function:
        candidates = [op for op in self.code.find(Function) if is_wanted(op) and not op.is_declaration]
        paths = {op: f"{op.parent_op and op.parent_op.symbol_name}::{op.sym_name}" for op in candidates}
        found = [op for op in candidates if name in (op.sym_name, paths[op]) or name_on(op) == name.lower() != ""]
        if len(found) > 1:
            raise CompileError(f"'{name}' may be {' or '.join([paths[op] for op in found])}", self.module.loc)
        if not found:
            advice = did_you_mean(name, [name_on(op) or op.sym_name for op in candidates])
            raise CompileError(f"there is no {noun} '{name}' to run{advice}", self.module.loc)
        return found[0]


def _arguments(t: Threads, function: Function, given: Sequence[object]) -> Arguments | FortranArguments:
    if not name_on(function):
        return Arguments(t, function, given)
    from gpuopt.simulator.fortran.arguments import FortranArguments

    return FortranArguments(t, function, given)


def _is_kernel(function: Function) -> bool:
    if isinstance(function, gpu.Func):
        return function.is_kernel
    return any(function.get_attr(f"{dialect}.kernel") for dialect in ("gpu", "nvvm", "rocdl"))


def _sizes(given: int | Sequence[int]) -> Sizes:
    sizes = [int(size) for size in np.atleast_1d(given)]
    if not 1 <= len(sizes) <= 3:
        raise ValueError(f"expected one to three sizes, not {given}")
    return (*sizes, 1, 1)[:3]
