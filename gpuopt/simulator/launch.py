"""One run of a kernel, and the hardware's limits on it."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from gpuopt.dialects import gpu
from gpuopt.ir import MemRefType, Op, Value
from gpuopt.simulator.faults import Fault, Unsupported
from gpuopt.simulator.values import GPU_LAYOUT, dtype_of

Sizes = tuple[int, ...]  # x, y and z

# The limits of NVIDIA's compute capability 9.0.
_MAX_GRID, _MAX_BLOCK = (2**31 - 1, 65535, 65535), (1024, 1024, 64)
_MAX_THREADS, _MAX_CLUSTER = 1024, 8
_MAX_STATIC_SHARED, _MAX_SHARED = 48 * 1024, 227 * 1024


def static_type(buffer: Value) -> MemRefType:
    type = buffer.type
    if not isinstance(type, MemRefType) or not type.is_static:
        raise Unsupported(f"how large '{type}' is", buffer.loc)
    dtype_of(type.element)  # which refuses what we cannot hold
    return type


class Launch(NamedTuple):
    """One run of a kernel."""

    op: Op  # that starts it
    kernel: gpu.Launch | gpu.Func
    # The kernel's parameters, or what a `gpu.launch` captures: arrays of one lane, and `View`s.
    arguments: dict[Value, Any]
    grid: Sizes
    block: Sizes
    cluster: Sizes = (1, 1, 1)
    dynamic_shared_bytes: int = 0

    @property
    def static_shared_bytes(self) -> int:
        """On a real GPU."""
        types = map(static_type, self.kernel.workgroup_attributions)
        return sum([type.size * GPU_LAYOUT.stride(type.element) for type in types])

    def check_limits(self) -> None:
        def require(holds: bool, problem: str) -> None:
            if not holds:
                raise Fault("launch-limit", problem, self.op.loc)

        for noun, sizes, limits in ("grid", self.grid, _MAX_GRID), ("block", self.block, _MAX_BLOCK):
            for axis, size, limit in zip("xyz", sizes, limits, strict=True):
                require(1 <= size <= limit, f"the {noun} size in {axis} is {size}, but must be from 1 to {limit}")
            known = getattr(self.kernel, f"known_{noun}_size", None) or sizes
            require(tuple(known) == sizes, f"the {noun} size is {sizes}, but the kernel is for {tuple(known)}")
        threads, blocks = math.prod(self.block), math.prod(self.cluster)
        require(threads <= _MAX_THREADS, f"a block has {threads} threads, but may have {_MAX_THREADS} at most")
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
