"""A stand-in for `cuda.bindings.driver` whose "GPU memory" is the host's, and whose kernel is a Python function."""

import ctypes
import re

from cuda.bindings import driver

SUCCESS = driver.CUresult.CUDA_SUCCESS


def parameter_sizes(ptx, name):
    parameters = re.search(rf"\.entry {name}\((.*?)\)", ptx, re.DOTALL)[1]
    found = re.findall(r"\.param (?:\.align \d+ )?\.[a-z](\d+) [^,\[]*(?:\[(\d+)\])?", parameters)
    return [int(bits) // 8 * int(count or 1) for bits, count in found]


class MockDriver:
    """`kernel` gets the bytes of each parameter, as many as the PTX declares. It may return a status."""

    def __init__(self, kernel=lambda parameters: None, capability=(9, 0), status=SUCCESS):
        self.kernel, self.capability, self.status = kernel, capability, status
        self.memory, self.modules, self.launches, self.shared_limit = {}, [], [], 48 * 1024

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

    def cuCtxSetCurrent(self, context):
        return (SUCCESS,)

    def cuCtxSynchronize(self):
        return (self.status,)

    def cuModuleLoadData(self, image):
        assert image.endswith(b"\0")
        self.modules.append(image.decode())
        return SUCCESS, self.modules[-1]

    def cuModuleGetFunction(self, module, name):
        return SUCCESS, parameter_sizes(module, name.decode())

    def cuMemAlloc(self, size):
        assert size > 0
        block = ctypes.create_string_buffer(size)
        self.memory[ctypes.addressof(block)] = block
        return SUCCESS, driver.CUdeviceptr(ctypes.addressof(block))

    def cuMemFree(self, address):
        del self.memory[address]
        return (self.status,)

    def cuMemcpyHtoD(self, device, host, size):
        assert size <= len(self.memory[device])
        ctypes.memmove(device, host, size)
        return (SUCCESS,)

    def cuMemcpyDtoH(self, host, device, size):
        assert size <= len(self.memory[device])
        ctypes.memmove(host, device, size)
        return (SUCCESS,)

    def cuFuncSetAttribute(self, function, attribute, value):
        assert attribute.name == "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES"
        self.shared_limit = value
        return (SUCCESS,)

    def cuLaunchKernel(self, function, gx, gy, gz, bx, by, bz, shared, stream, parameters, extra):
        return self._run(function, parameters, (gx, gy, gz), (bx, by, bz), None, shared)

    def cuLaunchKernelEx(self, config, function, parameters, extra):
        (attribute,) = config.attrs
        assert config.numAttrs == 1 and attribute.id.name == "CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION"
        grid, block = [tuple([getattr(config, kind + axis) for axis in "XYZ"]) for kind in ("gridDim", "blockDim")]
        cluster = attribute.value.clusterDim
        return self._run(function, parameters, grid, block, (cluster.x, cluster.y, cluster.z), config.sharedMemBytes)

    def _run(self, sizes, parameters, grid, block, cluster, shared):
        assert shared <= self.shared_limit
        self.launches.append((grid, block, cluster, shared))
        pointers = (ctypes.c_void_p * len(sizes)).from_address(parameters)
        self.status = self.kernel(list(map(ctypes.string_at, pointers, sizes))) or SUCCESS
        return (SUCCESS,)
