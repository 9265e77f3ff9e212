"""One run of a kernel, and the hardware's limits on it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gpuopt.dialects import gpu, llvm
from gpuopt.dialects.gpu.attributes.enums import WORKGROUP_NUMBER
from gpuopt.interfaces.functions import Function
from gpuopt.ir import DenseArrayAttr, MemRefType, Op, Value
from gpuopt.ir.symbols import lookup
from gpuopt.simulator.encoding import footprint
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.values import Held, dtype_of

Sizes = tuple[int, ...]  # x, y and z

# The limits of NVIDIA's compute capability 9.0.
_MAX_GRID, _MAX_BLOCK = (2**31 - 1, 65535, 65535), (1024, 1024, 64)
_MAX_THREADS, _MAX_CLUSTER = 1024, 8
_MAX_STATIC_SHARED, _MAX_SHARED = 48 * 1024, 227 * 1024

# The attributes by which a kernel, before and after it is lowered, says what sizes it must be launched with.
_KNOWN_SIZES = {
    "grid": ("known_grid_size", "gpu.known_grid_size"),
    "block": ("known_block_size", "gpu.known_block_size", "nvvm.reqntid", "rocdl.reqd_work_group_size"),
    "cluster": ("known_cluster_size", "gpu.known_cluster_size", "nvvm.cluster_dim"),
}


def static_type(buffer: Value) -> MemRefType:
    type = buffer.type
    if not isinstance(type, MemRefType) or not type.is_static:
        raise Unsupported(f"how large '{type}' is", buffer.loc)
    dtype_of(type.element)  # which refuses what we cannot hold
    return type


def bytes_of(buffers: Iterable[Value]) -> int:
    return sum([type.size * footprint(type.element).stride for type in map(static_type, buffers)])


class Launch(NamedTuple):
    """One run of a kernel."""

    op: Op  # that starts it
    kernel: gpu.Launch | Function
    # The kernel's parameters, or what a `gpu.launch` captures.
    arguments: dict[Value, Held]
    grid: Sizes
    block: Sizes
    cluster: Sizes = (1, 1, 1)
    dynamic_shared_bytes: int = 0

    def attributions(self) -> tuple[Sequence[Value], Sequence[Value]]:
        """The kernel's workgroup and private buffers."""
        kernel = self.kernel
        if isinstance(kernel, (gpu.Launch, gpu.Func)):
            return kernel.workgroup_attributions, kernel.private_attributions
        return (), ()

    @property
    def static_shared_bytes(self) -> int:
        """On a real GPU."""
        named = {lookup(op, op.global_name) for op in self.kernel.find(llvm.AddressOf)}
        arrays = [each for each in named if isinstance(each, llvm.Global) and each.addr_space == WORKGROUP_NUMBER]
        return bytes_of(self.attributions()[0]) + sum([footprint(each.global_type).size for each in arrays])

    def check_limits(self) -> None:
        def require(holds: bool, problem: str) -> None:
            if not holds:
                raise Fault("launch-limit", problem, self.op.loc)

        for noun, sizes, limits in ("grid", self.grid, _MAX_GRID), ("block", self.block, _MAX_BLOCK):
            for axis, size, limit in zip("xyz", sizes, limits, strict=True):
                require(1 <= size <= limit, f"the {noun} size in {axis} is {size}, but must be from 1 to {limit}")
        for noun, sizes in ("grid", self.grid), ("block", self.block), ("cluster", self.cluster):
            for attr in map(self.kernel.get_attr, _KNOWN_SIZES[noun]):
                known = (*attr.values, 1, 1)[:3] if isinstance(attr, DenseArrayAttr) else sizes
                require(known == sizes, f"the {noun} size is {sizes}, but the kernel is for {known}")
        threads, blocks = math.prod(self.block), math.prod(self.cluster)
        require(threads <= _MAX_THREADS, f"a block has {threads} threads, but may have {_MAX_THREADS} at most")
        if isinstance(bound := self.kernel.get_attr("nvvm.maxntid"), DenseArrayAttr):
            most = math.prod(bound.values)
            require(threads <= most, f"a block has {threads} threads, but the kernel is for {most} at most")
        require(
            min(self.cluster) > 0 and blocks <= _MAX_CLUSTER,
            f"the cluster size is {self.cluster}, but a cluster must have from 1 to {_MAX_CLUSTER} blocks",
        )
        divides = not any(size % part for size, part in zip(self.grid, self.cluster, strict=True))
        require(divides, f"the grid size {self.grid} is not a multiple of the cluster size {self.cluster}")
        static, dynamic = self.static_shared_bytes, self.dynamic_shared_bytes
        require(
            static <= _MAX_STATIC_SHARED,
            f"a block has {static} bytes of static shared memory, but may have {_MAX_STATIC_SHARED} at most",
        )
        require(
            0 <= dynamic <= _MAX_SHARED - static,
            f"a block asks for {dynamic} bytes of dynamic shared memory, but may have {_MAX_SHARED - static} at most",
        )
