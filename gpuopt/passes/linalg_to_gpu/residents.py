"""Moves to the device the buffers that the host never looks into, and the copies that involve the device's data."""

from __future__ import annotations

from collections.abc import Iterator

from gpuopt.analysis.aliases import Aliases, Origin
from gpuopt.dialects import arith, gpu, linalg, memref
from gpuopt.dialects.memref.shapes import is_dense
from gpuopt.interfaces.bufferization import is_buffer
from gpuopt.interfaces.flow import RegionBranch
from gpuopt.interfaces.memory import ExposesAddress, SelectLike, ViewLike, buffer_of
from gpuopt.ir import TERMINATOR, Builder, MemRefType, Op, Rewriter, Value
from gpuopt.passes.linalg_to_gpu.kernels.nest import Nest


def is_resident(aliases: Aliases, buffer: Value) -> bool:
    """Whether it is device memory."""
    return all(isinstance(getattr(origin.source, "op", None), gpu.Alloc) for origin in aliases.origins(buffer))


def _buffers_in(function: Op) -> Iterator[Value]:
    for op in function.walk():
        arguments = op.region_arguments
        yield from filter(is_buffer, (*op.results, *arguments))


def _is_on_ranked(op: Op) -> bool:
    return all(isinstance(type, MemRefType) for type in op.operand_types)


def _leaves_elements_alone(user: Op) -> bool:
    """Whether the op works as well with device memory as with the host's. A copy can be made to."""
    if isinstance(user, ExposesAddress):  # as deallocation tells buffers apart
        return all(isinstance(each, (arith.CmpI, memref.Store)) for each in user.result.users)
    if isinstance(user, (memref.Copy, memref.Dealloc)):
        return _is_on_ranked(user)
    if user.traits & TERMINATOR:
        return isinstance(user.parent_op, RegionBranch) or bool(user.successors)
    is_view = isinstance(user, ViewLike) and not isinstance(user, memref.Reshape)
    return is_view or isinstance(user, (RegionBranch, SelectLike, memref.Dim))


def _device_only(function: Op, nests: dict[Op, Nest], aliases: Aliases) -> list[Op]:
    """The ops that allocate and free such buffers. Those that one value may stand for go together."""
    groups: dict[Origin, list[Origin]] = {}
    users: dict[Origin, list[Op]] = {}
    for value in _buffers_in(function):
        origins = aliases.origins(value)
        if any(origin.kind == "any" for origin in origins):
            return []
        parts = sorted([groups.setdefault(origin, [origin]) for origin in origins], key=len)
        for part in parts[:-1]:
            if groups[part[0]] is not parts[-1]:
                parts[-1] += part
                groups.update(dict.fromkeys(part, parts[-1]))
        if origins:  # any one stands for their group
            users.setdefault(next(iter(origins)), []).extend(value.users)
    found: list[Op] = []
    for group in {id(group): group for group in groups.values()}.values():
        makers = [origin.source.op for origin in group if isinstance(origin.source, Value)]
        allocations = [op for op in makers if isinstance(op, memref.Alloc) and is_dense(op.result)]
        all_users = [user for origin in group for user in users.get(origin, ())]
        on_host = [user for user in all_users if user not in nests and user.enclosing(linalg.Structured) not in nests]
        frees = [user for user in on_host if isinstance(user, memref.Dealloc)]
        is_for_kernels = len(on_host) < len(all_users) and all(map(_leaves_elements_alone, on_host))
        if is_for_kernels and frees and len(allocations) == len(group):
            found += [*allocations, *frees]
    return found


def allocate_on_device(function: Op, nests: dict[Op, Nest], aliases: Aliases) -> None:
    rw = Rewriter()
    for op in _device_only(function, nests, aliases):
        rw.build_at(op)
        if isinstance(op, memref.Alloc):
            rw.replace(op, gpu.Alloc((), op.dynamic_sizes, (), op.result.type, None))
        else:
            rw.replace(op, gpu.Dealloc((), op.operands[0], None))


def copy_by_kernels(function: Op, nests: dict[Op, Nest], aliases: Aliases) -> None:
    """Make a kernel of each copy that `gpu.memcpy` cannot do, if its source or its target is written on the device."""
    written = {buffer_of(init) for nest in nests.values() for init in nest.op.inits}
    for op in function.find(memref.Copy):
        if all(map(is_dense, op.operands)) or not _is_on_ranked(op) or op.enclosing(gpu.Launch):
            continue
        source, target = op.operands
        if any(buffer_of(each) in written or is_resident(aliases, each) for each in op.operands):
            copy = Builder(op.loc).move_before(op).insert(linalg.Copy.build([source], [target]))
            nests[copy] = Nest(copy)
            written.add(buffer_of(target))
            op.erase()
