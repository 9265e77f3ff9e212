"""The checks on discardable attributes that are called `gpu.x`."""

from __future__ import annotations

from gpuopt.dialects.gpu.ops.launches import CONTAINER_MODULE, verify_container
from gpuopt.ir import UNIT, Attribute, DenseArrayAttr, Op, i32


def verify_attribute(op: Op, name: str, attr: Attribute) -> None:
    if name in ("gpu.known_block_size", "gpu.known_grid_size", "gpu.known_cluster_size"):
        if not isinstance(attr, DenseArrayAttr) or attr.element is not i32:
            raise op.error(f"{name} must be a dense i32 array")
        if len(attr.values) != 3:
            raise op.error(f"{name} must contain exactly 3 elements")
    elif name == CONTAINER_MODULE and attr is UNIT:
        verify_container(op)
