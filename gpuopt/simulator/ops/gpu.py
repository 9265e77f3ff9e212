"""The gpu dialect: what the host asks of the device, and what a thread knows of itself."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from gpuopt.dialects import gpu
from gpuopt.ir import Op, Value
from gpuopt.simulator.access import host_array
from gpuopt.simulator.allocation import allocate, check_alive, free
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.launch import Launch, Sizes
from gpuopt.simulator.meanings import Meanings
from gpuopt.simulator.memory import View
from gpuopt.simulator.ops.control import values_of
from gpuopt.simulator.ops.memref import copy
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import TOKEN, Array, index_value

meanings = Meanings()

# The host's ops. Each ends its results with a token, which is dropped if the op is not async.


def _on_host(op: Op, t: Threads) -> None:
    if t.batch:
        raise op.error("has no meaning inside a kernel")


@meanings.of("gpu.wait", "gpu.set_default_device")
def _wait(op: Op, t: Threads, *operands: Any) -> object:
    return TOKEN


@meanings.of("gpu.alloc")
def _alloc(op: gpu.Alloc, t: Threads, *operands: Any) -> list[Any]:
    _on_host(op, t)
    return [allocate(t, op.memref, "unified" if op.host_shared else "device", values_of(t, op.dynamic_sizes)), TOKEN]


@meanings.of("gpu.dealloc")
def _dealloc(op: Op, t: Threads, *operands: Any) -> object:
    _on_host(op, t)
    free(t, op, operands[-1].buffer)
    return TOKEN


@meanings.of("gpu.memcpy")
def _memcpy(op: Op, t: Threads, *operands: Any) -> object:
    _on_host(op, t)
    copy(op, t, operands[-1], operands[-2])
    return TOKEN


@meanings.of("gpu.memset")
def _memset(op: Op, t: Threads, *operands: Any) -> object:
    _on_host(op, t)
    host_array(op, operands[-2], "writes")[...] = operands[-1][..., 0]
    return TOKEN


@meanings.of("gpu.host_register", "gpu.host_unregister")
def _register(op: Op, t: Threads, view: View) -> None:
    _on_host(op, t)
    check_alive(view.buffer, op, f"'{op.name}' is given")
    t.machine.device.register(view.buffer, op.name == "gpu.host_register")


def _start(
    op: gpu.Launch | gpu.LaunchFunc, t: Threads, kernel: gpu.Launch | gpu.Func, arguments: dict[Value, Any]
) -> object:
    def sizes(values: Iterable[Value]) -> Sizes:
        return tuple([int(value.item()) for value in values_of(t, values)])

    _on_host(op, t)
    (shared,) = sizes([op.dynamic_shared_memory_size]) if op.dynamic_shared_memory_size else (0,)
    cluster = sizes(op.cluster_size) or (1, 1, 1)
    launch = Launch(op, kernel, arguments, sizes(op.grid_size), sizes(op.block_size), cluster, shared)
    launch.check_limits()
    t.machine.device.launch(launch, t.machine)
    return TOKEN


@meanings.of("gpu.launch")
def _launch(op: gpu.Launch, t: Threads, *operands: Any) -> object:
    # The host's values are only those from outside the body, since a kernel keeps its own.
    captured = {value: t.values[value] for inner in op.body.walk() for value in inner.operands if value in t.values}
    return _start(op, t, op, captured)


@meanings.of("gpu.launch_func")
def _launch_func(op: gpu.LaunchFunc, t: Threads, *operands: Any) -> object:
    kernel = op.find_kernel()
    if not isinstance(kernel, gpu.Func):
        raise Unsupported(f"the op '{kernel.name}'" if kernel else f"the compiled kernel {op.kernel}")
    if [arg.type for arg in kernel.parameters] != [value.type for value in op.kernel_operands]:
        raise op.error(f"does not pass the arguments that {op.kernel} takes")
    return _start(op, t, kernel, dict(zip(kernel.parameters, values_of(t, op.kernel_operands), strict=True)))


# A kernel's ops.


@meanings.of("gpu.thread_id", "gpu.block_id", "gpu.block_dim", "gpu.grid_dim", "gpu.global_id")
@meanings.of("gpu.cluster_id", "gpu.cluster_dim", "gpu.cluster_dim_blocks", "gpu.cluster_block_id")
def _index(op: Any, t: Threads) -> Array:
    return t.in_kernel(op).indices[op.name.removeprefix("gpu.")]["xyz".index(op.dimension)]


@meanings.of("gpu.lane_id")
def _lane_id(op: Op, t: Threads) -> Array:
    return t.in_kernel(op).lane_id


@meanings.of("gpu.subgroup_id")
def _subgroup_id(op: Op, t: Threads) -> Array:
    return t.in_kernel(op).thread // t.machine.subgroup_size


@meanings.of("gpu.subgroup_size")
def _subgroup_size(op: Op, t: Threads) -> Array:
    return index_value(t.machine.subgroup_size)


@meanings.of("gpu.num_subgroups")
def _num_subgroups(op: Op, t: Threads) -> Array:
    return index_value(-(-t.in_kernel(op).block_size // t.machine.subgroup_size))


@meanings.of("gpu.dynamic_shared_memory")
def _dynamic_shared_memory(op: Op, t: Threads) -> View:
    batch = t.in_kernel(op)
    if op.name not in batch.shared:
        batch.shared[op.name] = allocate(t, op.result, "shared", [index_value(batch.launch.dynamic_shared_bytes)])
    return batch.shared[op.name]
