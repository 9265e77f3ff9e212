"""A stand-in for `cuda.bindings.driver` whose "GPU memory" is the host's, and whose kernel is a Python function."""

import ctypes
import functools
import re
import threading
from collections import deque
from types import SimpleNamespace

from cuda.bindings import driver

SUCCESS = driver.CUresult.CUDA_SUCCESS
INVALID_VALUE = driver.CUresult.CUDA_ERROR_INVALID_VALUE
PRINTF_RECORD_BYTES = 256


def parameter_sizes(ptx, name):
    parameters = re.search(rf"\.entry {name}\((.*?)\)", ptx, re.DOTALL)[1]
    found = re.findall(r"\.param (?:\.align \d+ )?\.[a-z](\d+) [^,\[]*(?:\[(\d+)\])?", parameters)
    return [int(bits) // 8 * int(count or 1) for bits, count in found]


def in_context(function):
    """Most of the driver works on the calling thread's current context."""

    @functools.wraps(function)
    def checked(self, *arguments):
        return function(self, *arguments) if self.stack else (driver.CUresult.CUDA_ERROR_INVALID_CONTEXT, None)

    return checked


class MockDriver:
    """`kernel` gets the bytes of each parameter, as many as the PTX declares. It may return a status.

    It can use `printf`, and the `globals` of the `running` module. With a `complaint`, no PTX compiles.
    """

    def __init__(self, kernel=lambda parameters: None, capability=(9, 0), status=SUCCESS, complaint=None):
        self.kernel, self.capability, self.status = kernel, capability, status
        self.memory, self.modules, self.launches, self.shared_limit = {}, [], [], 48 * 1024
        self.complaint, self.running, self.threads = complaint, None, threading.local()
        self.printf_bytes, self.has_printed, self.ring = 1 << 20, False, deque()

    @property
    def stack(self):
        return vars(self.threads).setdefault("contexts", [])

    def printf(self, text):
        """When the ring is full, the oldest text is overwritten."""
        self.ring.append(text)
        if len(self.ring) * PRINTF_RECORD_BYTES > self.printf_bytes:
            self.ring.popleft()

    def __getattr__(self, name):
        """The enums and structs are the real ones; a function that the mock lacks is an error."""
        if not name.startswith("CU"):
            raise AttributeError(name)
        return getattr(driver, name)

    def cuInit(self, flags):
        return (self.status,)

    def cuDeviceGet(self, ordinal):
        return SUCCESS, driver.CUdevice(ordinal)

    def cuDeviceGetAttribute(self, attribute, device):
        return SUCCESS, self.capability[attribute.name.endswith("MINOR")]

    def cuDevicePrimaryCtxRetain(self, device):
        return SUCCESS, driver.CUcontext(1)

    def cuCtxPushCurrent(self, context):
        self.stack.append(context)
        return (SUCCESS,)

    @in_context
    def cuCtxPopCurrent(self):
        return SUCCESS, self.stack.pop()

    @in_context
    def cuCtxGetLimit(self, limit):
        assert limit.name == "CU_LIMIT_PRINTF_FIFO_SIZE"
        return SUCCESS, self.printf_bytes

    @in_context
    def cuCtxSetLimit(self, limit, value):
        assert limit.name == "CU_LIMIT_PRINTF_FIFO_SIZE"
        if self.has_printed:
            return (INVALID_VALUE,)
        self.printf_bytes = value
        return (SUCCESS,)

    @in_context
    def cuCtxSynchronize(self):
        while self.ring:
            ctypes.CDLL(None).printf(b"%s", self.ring.popleft())
        return (self.status,)

    @in_context
    def cuModuleLoadDataEx(self, image, count, options, values):
        assert image.endswith(b"\0") and count == len(options) == len(values)
        given = {option.name: value for option, value in zip(options, values, strict=True)}
        if self.complaint:
            log, size = given["CU_JIT_ERROR_LOG_BUFFER"], given["CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES"]
            text = self.complaint[: size - 1] + b"\0"
            memoryview(log)[: len(text)] = text
            return driver.CUresult.CUDA_ERROR_INVALID_PTX, None
        self.modules.append(image.decode())
        return SUCCESS, SimpleNamespace(ptx=image.decode(), globals={})

    @in_context
    def cuModuleGetFunction(self, module, name):
        return SUCCESS, (module, parameter_sizes(module.ptx, name.decode()))

    @in_context
    def cuMemAlloc(self, size):
        assert size > 0
        block = ctypes.create_string_buffer(size + 255)
        address = (ctypes.addressof(block) + 255) // 256 * 256
        self.memory[address] = block, size
        return SUCCESS, driver.CUdeviceptr(address)

    @in_context
    def cuMemFree(self, address):
        del self.memory[address]
        return (self.status,)

    def _copy(self, to, source, size, device):
        if not any(start <= device <= start + room - size for start, (_, room) in self.memory.items()):
            return (INVALID_VALUE,)
        ctypes.memmove(to, source, size)
        return (SUCCESS,)

    @in_context
    def cuMemcpyHtoD(self, device, host, size):
        return self._copy(device, host, size, device)

    @in_context
    def cuMemcpyDtoH(self, host, device, size):
        return self._copy(host, device, size, device)

    @in_context
    def cuFuncSetAttribute(self, function, attribute, value):
        assert attribute.name == "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES"
        self.shared_limit = value
        return (SUCCESS,)

    @in_context
    def cuLaunchKernel(self, function, gx, gy, gz, bx, by, bz, shared, stream, parameters, extra):
        return self._run(function, parameters, (gx, gy, gz), (bx, by, bz), None, shared)

    @in_context
    def cuLaunchKernelEx(self, config, function, parameters, extra):
        (attribute,) = config.attrs
        assert config.numAttrs == 1 and attribute.id.name == "CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION"
        grid, block = [tuple([getattr(config, kind + axis) for axis in "XYZ"]) for kind in ("gridDim", "blockDim")]
        cluster = attribute.value.clusterDim
        return self._run(function, parameters, grid, block, (cluster.x, cluster.y, cluster.z), config.sharedMemBytes)

    def _run(self, function, parameters, grid, block, cluster, shared):
        self.running, sizes = function
        self.has_printed |= "vprintf" in self.running.ptx
        assert shared <= self.shared_limit
        self.launches.append((grid, block, cluster, shared))
        pointers = (ctypes.c_void_p * len(sizes)).from_address(parameters)
        self.status = self.kernel(list(map(ctypes.string_at, pointers, sizes))) or SUCCESS
        return (SUCCESS,)
