"""Orders a kernel's parameters like the arguments and results of the function that launches it."""

from __future__ import annotations

from collections import defaultdict

from gpuopt.dialects import gpu
from gpuopt.interfaces.functions import Function
from gpuopt.ir import Builder, FunctionType, Op, SymbolRef, Value
from gpuopt.ir.symbols import FreshNames

Order = tuple[int, ...]  # for each new parameter, its old position


def gpu_rewrite_kernel_signature(root: Op) -> None:
    """Make each kernel take its host function's arguments, then the values that this returns.

        func.func @f(%a: memref<4xf32>, %n: index) -> memref<4xi32> {
          ...
          gpu.launch_func @m::@k ... args(%n : index, %out : memref<4xi32>, %a : memref<4xf32>)
          // becomes args(%a : memref<4xf32>, %n : index, %out : memref<4xi32>)
          return %out : memref<4xi32>
        }

    A kernel that launches need in several orders is copied.
    """
    launches: dict[gpu.Func, dict[Order, list[gpu.LaunchFunc]]] = defaultdict(lambda: defaultdict(list))
    for launch in root.find(gpu.LaunchFunc):
        kernel = launch.find_kernel()
        if not isinstance(kernel, gpu.Func):
            raise launch.error(f"launches '{launch.kernel}', which is no longer a gpu.func; lower it after this pass")
        launches[kernel][_order_for(launch, kernel)].append(launch)
    for kernel, by_order in launches.items():
        versions = [kernel, *_copies(kernel, len(by_order) - 1)]
        for version, (order, users) in zip(versions, by_order.items(), strict=True):
            _reorder(version, order)
            for launch in users:
                launch.kernel_operands = [launch.kernel_operands[old] for old in order]
                launch.kernel = SymbolRef(launch.kernel.root, (*launch.kernel.nested[:-1], version.sym_name))


def _order_for(launch: gpu.LaunchFunc, kernel: gpu.Func) -> Order:
    host = launch.enclosing(Function)
    if host is None:
        raise launch.error("is outside any function, so its kernel has no signature to follow")
    if not host.body.has_one_block:
        raise launch.error(f"is in '{SymbolRef(host.sym_name)}', which has more than one block")
    terminator = host.body.entry.last
    assert terminator
    arguments, results = host.body.args, terminator.operands
    count = len(kernel.function_type.inputs)
    if len(launch.kernel_operands) != count:
        raise launch.error(f"got {len(launch.kernel_operands)} kernel operands but expected {count}")
    if count != len(arguments) + len(results):
        raise launch.error(
            f"passes {count} operands, but its function has {len(arguments)} arguments and {len(results)} results"
        )
    positions: dict[Value, list[int]] = defaultdict(list)
    for position, value in enumerate(launch.kernel_operands):
        positions[value].append(position)
    order = []
    for noun, values in ("argument", arguments), ("result", results):
        for number, value in enumerate(values):
            if not positions[value]:
                raise launch.error(f"does not pass {noun} #{number} of its function to the kernel")
            order.append(positions[value].pop(0))
    return tuple(order)


def _copies(kernel: gpu.Func, count: int) -> list[gpu.Func]:
    assert kernel.parent_op
    names, b = FreshNames(kernel.parent_op), Builder().move_after(kernel)
    copies = [kernel.clone() for _ in range(count)]
    for copy in copies:
        copy.sym_name = names.unique(kernel.sym_name)
        b.insert(copy)
    return copies


def _reorder(kernel: gpu.Func, order: Order) -> None:
    args = kernel.body.entry.args
    args[: len(order)] = [args[old] for old in order]
    kernel.function_type = FunctionType(kernel.body.entry.arg_types[: len(order)], kernel.function_type.results)
    if attrs := kernel.arg_attrs:
        kernel.arg_attrs = [attrs[old] for old in order]
