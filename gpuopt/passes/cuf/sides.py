"""Which procedures and data of a CUDA Fortran program belong to the device."""

from __future__ import annotations

from gpuopt.dialects import builtin, cuf, fir, func, gpu
from gpuopt.ir import UNIT, Block, EnumAttr, Op, Region, Value
from gpuopt.ir.symbols import lookup

DEVICE_MODULE = "cuda_device_mod"
DATA_KEY = "cuf.data_attr"
KERNELS = ("global", "grid_global")
ON_DEVICE = ("device", "host_device", *KERNELS)
REGISTERED_DATA = ("device", "managed", "constant")


def procedure_kind(function: Op) -> str:
    """What its `attributes(...)` say."""
    given = function.get_attr(cuf.PROCEDURE_KEY)
    return given.value if isinstance(given, EnumAttr) else "host"


def is_in_device_code(op: Op) -> bool:
    """A procedure that is for both sides counts as the host's, as the device gets a copy."""
    for outer in op.ancestors():
        if isinstance(outer, (cuf.Kernel, gpu.Func, gpu.Launch)):
            return True
        if isinstance(outer, func.Func):
            return procedure_kind(outer) not in ("host", "host_device")
    return False


def is_registered(variable: Op | None) -> bool:
    """Whether it is a global that has a twin on the device."""
    return isinstance(variable, fir.Global) and not variable.is_constant and variable.data_attr in REGISTERED_DATA


def global_of(address: Value) -> fir.Global | None:
    """The global whose address this is."""
    found = lookup(address.op, address.op.symbol.root) if isinstance(address.op, fir.AddrOf) else None
    return found if isinstance(found, fir.Global) else None


def declared_global(address: Value) -> fir.Global | None:
    return global_of(address.op.memref) if isinstance(address.op, fir.Variable) else None


def find_device_module(root: builtin.Module) -> gpu.Module | None:
    found = lookup(root, DEVICE_MODULE)
    if found is not None and not isinstance(found, gpu.Module):
        raise found.plain_error(f"@{DEVICE_MODULE} must be the 'gpu.module' of the device code")
    return found


def device_module(root: builtin.Module) -> gpu.Module:
    """It is made if there is none."""
    found = find_device_module(root)
    if found is None:
        found = gpu.Module(DEVICE_MODULE, Region(Block()))
        found.loc = root.loc
        root.set_attr(gpu.CONTAINER_MODULE, UNIT)
        root.body.entry.insert(found)
    return found


def is_fortran(root: Op) -> bool:
    """Whether it has anything of Flang's dialects."""
    return any(op.dialect in ("fir", "hlfir", "cuf") or op.get_attr(cuf.PROCEDURE_KEY) for op in root.walk())
