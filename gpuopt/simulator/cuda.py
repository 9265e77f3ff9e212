"""A real NVIDIA GPU in place of the simulated one, through the driver API.

Host code keeps all buffers as NumPy arrays. Each launch copies those of its arguments to the GPU, and back.
"""

from __future__ import annotations

import ctypes
import os
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any

import numpy as np

from gpuopt.dialects import gpu
from gpuopt.ir import UNKNOWN, CompileError, Location, MemRefType, Op, Type, Value, VectorType, hint, i1
from gpuopt.ir.lazy import import_module
from gpuopt.ir.strings import from_bytes, to_bytes
from gpuopt.simulator.encoding import encoding_of
from gpuopt.simulator.faults import Fault
from gpuopt.simulator.launch import Launch
from gpuopt.simulator.machine import Device, Machine
from gpuopt.simulator.memory import Buffer, View
from gpuopt.simulator.placement import check_alive
from gpuopt.simulator.streams import Agent
from gpuopt.simulator.values import Array, as_numbers, data_of, is_native, with_lanes
from gpuopt.targets.binary.chips import best_chip

# From a kernel and a chip: the PTX, the name of the entry in it, and the values that the entry takes.
Compiler = Callable[[gpu.Launch | gpu.Func, str], tuple[str, str, Sequence[Value]]]

_STDOUT = 1
_DEFAULT_STREAM = 0
_NO_EXTRAS = 0
_LOG_BYTES = 1 << 14
_WIDEST_ALIGNMENT = 16
# A launch's `printf` calls go to a ring, where new ones overwrite the oldest. The driver does not say how much room
# each takes, so we assume a lot.
_PRINTF_BYTES, _BYTES_FOR_A_PRINTF = 256 << 20, 512
_ONE_AT_A_TIME = threading.Lock()  # a launch takes over the standard output of the whole process


def _bindings() -> Any:
    try:
        return import_module("cuda.bindings.driver")
    except ImportError:
        raise CompileError("running on a GPU needs cuda-bindings: pip install 'gpuopt[cuda]'") from None


class CudaDevice(Device):
    """The first GPU that the driver shows. `driver` stands in for the module `cuda.bindings.driver`."""

    def __init__(self, compile: Compiler, driver: Any = None) -> None:
        self._compile = compile
        self._driver = cu = driver or _bindings()
        self._loc: Location = UNKNOWN  # of the launch in progress
        self._modules: dict[Op, Any] = {}  # by `gpu.module` or `gpu.launch`; each keeps globals of its own
        try:
            (status,) = cu.cuInit(0)
        except RuntimeError:
            raise CompileError("found no NVIDIA driver; without --device=cuda, the program runs on the CPU") from None
        if status != cu.CUresult.CUDA_SUCCESS:
            raise CompileError(f"found no GPU ({status.name}); without --device=cuda, the program runs on the CPU")
        device, kinds = self._call("cuDeviceGet", 0), cu.CUdevice_attribute
        major = self._call("cuDeviceGetAttribute", kinds.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device)
        minor = self._call("cuDeviceGetAttribute", kinds.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device)
        self.chip = best_chip(major, minor)
        self._context = self._call("cuDevicePrimaryCtxRetain", device)

    def _call(self, name: str, *arguments: Any) -> Any:
        """Each function of the bindings returns its status, and then its result if it has one."""
        status, *results = getattr(self._driver, name)(*arguments)
        if status != self._driver.CUresult.CUDA_SUCCESS:
            raise Fault("gpu-error", f"{name} answered {status.name}", self._loc)
        return results[0] if results else None

    def launch(self, launch: Launch, machine: Machine, agent: Agent) -> None:
        with _ONE_AT_A_TIME:
            self._loc = launch.op.loc
            # Each thread has its own current context, and the caller may have a use for the one that it has.
            self._call("cuCtxPushCurrent", self._context)
            try:
                self._launch(launch, machine)
            finally:
                self._driver.cuCtxPopCurrent()
        machine.tick(launch.op)

    def _launch(self, launch: Launch, machine: Machine) -> None:
        def write(text: str) -> None:
            machine.write(text)
            if text.count("\n") * _BYTES_FOR_A_PRINTF >= room:
                hint(
                    self._loc, f"the driver keeps {room} bytes of what a launch prints, so its first lines may be lost"
                )

        if not isinstance(launch.kernel, (gpu.Launch, gpu.Func)):
            raise launch.op.error("has a kernel that is lowered already, which only the simulator runs")
        for value in launch.arguments:
            _check_layout(value.type, self._loc)
        ptx, name, parameters = self._compile(launch.kernel, self.chip)
        room = self._printf_room() if "vprintf" in ptx else 0
        owner = launch.kernel.enclosing(gpu.Module) or launch.kernel
        if owner not in self._modules:
            self._modules[owner] = self._load(ptx)
        function = self._call("cuModuleGetFunction", self._modules[owner], to_bytes(name))
        given = [launch.arguments[each] for each in parameters]
        arguments = [each if isinstance(each, View) else as_numbers(data_of(each)) for each in given]
        buffers = dict.fromkeys([each.buffer for each in arguments if isinstance(each, View)])
        for buffer in buffers:
            check_alive(buffer, launch.op, "a kernel is given")

        with ExitStack() as allocations:
            addresses = dict.fromkeys(buffers, 0)
            for group in _overlapping(buffers):
                addresses |= self._upload(group, allocations)
            cells = [cell for each in arguments for cell in _cells(each, addresses)]
            with _capturing_stdout(write) if room else nullcontext():
                self._start(function, launch, np.array([cell.ctypes.data for cell in cells], np.uintp))
                self._call("cuCtxSynchronize")
            for buffer, address in addresses.items():
                if address and not buffer.is_constant:
                    self._call("cuMemcpyDtoH", buffer.data.ctypes.data, address, buffer.data.nbytes)
                    buffer.written = None  # which cells the kernel wrote is not known
                    buffer.windows.clear()

    def _printf_room(self) -> int:
        limit = self._driver.CUlimit.CU_LIMIT_PRINTF_FIFO_SIZE
        if self._call("cuCtxGetLimit", limit) < _PRINTF_BYTES:
            # Unchecked: it is too late for this if someone else's kernel has printed, and then we use what there is.
            self._driver.cuCtxSetLimit(limit, _PRINTF_BYTES)
        return int(self._call("cuCtxGetLimit", limit))

    def _load(self, ptx: str) -> Any:
        cu, log = self._driver, bytearray(_LOG_BYTES)
        options = [cu.CUjit_option.CU_JIT_ERROR_LOG_BUFFER, cu.CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES]
        try:
            return self._call("cuModuleLoadDataEx", ptx.encode() + b"\0", len(options), options, [log, len(log)])
        except Fault as fault:
            for line in from_bytes(bytes(log).partition(b"\0")[0]).splitlines():
                fault.hint(self._loc, f"the driver says: {line}")
            raise

    def _upload(self, group: list[Buffer], allocations: ExitStack) -> dict[Buffer, int]:
        """Buffers that share memory on the host share it on the GPU. Gives the address of each."""
        start, size = _first_byte(group[0]), max(map(_end_byte, group)) - _first_byte(group[0])
        # The allocation is aligned for any type, and those that begin later in it must be as aligned as they were.
        padding = start % _WIDEST_ALIGNMENT if _first_byte(group[-1]) > start else 0
        allocation = int(self._call("cuMemAlloc", padding + size))
        # Unchecked, since after a kernel's fault every call repeats that fault.
        allocations.callback(self._driver.cuMemFree, allocation)
        self._call("cuMemcpyHtoD", allocation + padding, start, size)
        return {buffer: allocation + padding + _first_byte(buffer) - start for buffer in group}

    def _start(self, function: Any, launch: Launch, pointers: Array) -> None:
        cu = self._driver
        shared = launch.dynamic_shared_bytes
        parameters = pointers.ctypes.data if pointers.size else 0
        if shared:  # a kernel must ask for more than 48 KiB beforehand
            limit = cu.CUfunction_attribute.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
            self._call("cuFuncSetAttribute", function, limit, shared)
        if launch.cluster == (1, 1, 1):
            sizes = *launch.grid, *launch.block
            self._call("cuLaunchKernel", function, *sizes, shared, _DEFAULT_STREAM, parameters, _NO_EXTRAS)
            return
        cluster, config = cu.CUlaunchAttribute(), cu.CUlaunchConfig()
        cluster.id = cu.CUlaunchAttributeID.CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION
        cluster.value.clusterDim.x, cluster.value.clusterDim.y, cluster.value.clusterDim.z = launch.cluster
        config.gridDimX, config.gridDimY, config.gridDimZ = launch.grid
        config.blockDimX, config.blockDimY, config.blockDimZ = launch.block
        config.sharedMemBytes, config.attrs, config.numAttrs = shared, [cluster], 1
        self._call("cuLaunchKernelEx", config, function, parameters, _NO_EXTRAS)


def _first_byte(buffer: Buffer) -> int:
    return buffer.data.ctypes.data


def _end_byte(buffer: Buffer) -> int:
    return _first_byte(buffer) + buffer.data.nbytes


def _overlapping(buffers: Iterable[Buffer]) -> list[list[Buffer]]:
    """The groups that share memory, by address. The driver refuses to allocate nothing, so an empty one is in none."""
    groups: list[list[Buffer]] = []
    end = 0
    for buffer in sorted([each for each in buffers if each.data.nbytes], key=_first_byte):
        if _first_byte(buffer) >= end:
            groups.append([])
        groups[-1].append(buffer)
        end = max(end, _end_byte(buffer))
    return groups


def _check_layout(type: Type, loc: Location) -> None:
    """NumPy and LLVM lay out bytes alike, but LLVM packs a vector's bits, and pads it to a power of two."""
    value = type.element if isinstance(type, MemRefType) else type
    is_flat = not isinstance(value, VectorType) or value.rank == 1
    scalar = value.element if isinstance(value, VectorType) else value
    is_whole = hasattr(scalar, "width") and is_native(scalar)
    if value is not i1 and not (is_flat and is_whole and encoding_of(value).size == encoding_of(value).stride):
        raise CompileError(f"a value of type '{type}' cannot be passed to a kernel on a real GPU", loc)


def _cells(argument: View | Array, addresses: dict[Buffer, int]) -> list[Array]:
    """The bytes of each parameter that an argument becomes. A memref is two pointers, an offset, sizes and strides."""
    if not isinstance(argument, View):
        return [np.ascontiguousarray(with_lanes(argument)[..., 0])]
    base = addresses[argument.buffer]
    start = base + argument.shift
    return [np.array([each], np.int64) for each in (base, start, argument.offset, *argument.sizes, *argument.strides)]


@contextmanager
def _capturing_stdout(write: Callable[[str], object]) -> Iterator[None]:
    """The driver prints for a kernel through the C library, which would put it out of order with the host's text."""
    flush = ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush
    with tempfile.TemporaryFile() as file:
        flush(None)
        saved = os.dup(_STDOUT)
        os.dup2(file.fileno(), _STDOUT)
        try:
            yield
        finally:
            flush(None)
            os.dup2(saved, _STDOUT)
            os.close(saved)
            file.seek(0)
            write(from_bytes(file.read()))
