"""Lists which buffers each op of a function reads and writes, and on which side it does so."""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple

from gpuopt.analysis.aliases import Aliases
from gpuopt.dialects import gpu, memref
from gpuopt.dialects.memref.shapes import is_dense
from gpuopt.interfaces.bufferization import is_buffer
from gpuopt.interfaces.calls import CallLike
from gpuopt.interfaces.memory import buffer_of
from gpuopt.ir import FREE, READ, RECURSIVE_EFFECTS, WRITE, Op, Value
from gpuopt.passes.linalg_to_gpu.choice import captured_buffers
from gpuopt.passes.linalg_to_gpu.kernels.nest import Nest
from gpuopt.passes.linalg_to_gpu.residents import is_resident

_VIEWS = memref.SubView, memref.Cast, memref.CollapseShape, memref.ExpandShape, memref.Transpose


class Access(NamedTuple):
    """On the device, a write without a read is one of every element."""

    buffer: Value | None  # None for any that the function has not kept to itself
    kinds: int
    is_on_device: bool = False


def views_to(buffer: Value) -> list[Op]:
    """The ops, outermost first, that make it from the largest dense buffer that it is a plain view of."""
    views: list[Op] = []
    count = 0
    while isinstance(view := buffer.op, _VIEWS):
        views.append(view)
        buffer = view.operands[0]
        if is_dense(buffer):
            count = len(views)
    return views[:count][::-1]


def root_of(buffer: Value) -> Value:
    """What is copied to the device for a kernel to use this buffer."""
    views = views_to(buffer)
    return views[0].operands[0] if views else buffer


class Accesses:
    def __init__(
        self, function: Op, nests: dict[Op, Nest], aliases: Aliases, read_only: Container[tuple[Op | None, int]]
    ) -> None:
        """`read_only` has each function with the number of each parameter that it only reads."""
        self.nests, self.aliases, self.read_only = nests, aliases, read_only
        self._used_by_kernels = {
            buffer_of(value) for nest in nests.values() for value in (*nest.op.operands, *captured_buffers(nest.op))
        }
        self._copies = {op: self._of_copy(op) for op in function.find(memref.Copy)}
        self._within: dict[Op, list[Access]] = {}

    def is_constant(self, buffer: Value) -> bool:
        """Whether nothing writes it while the function runs."""
        for kind, source in self.aliases.origins(buffer):
            if kind == "parameter" and isinstance(source, Value) and source.block:
                if (source.block.parent_op, source.index) not in self.read_only:
                    return False
            elif not (isinstance(source, memref.Global) and source.is_constant):
                return False
        return True

    def _of_kernel(self, nest: Nest) -> list[Access]:
        op = nest.op
        read = [op.operands[number] for number in nest.read_inputs] + captured_buffers(op)
        found = [Access(buffer, READ, True) for buffer in read]
        for number, init in zip(nest.inits, op.inits, strict=True):
            is_new = nest.covers(number) and (number in nest.starts or not op.reads(number))
            found.append(Access(init, WRITE if is_new else READ | WRITE, True))
        return found

    def _is_for_device(self, buffer: Value) -> bool:
        return buffer_of(buffer) in self._used_by_kernels or is_resident(self.aliases, buffer)

    def _of_copy(self, op: memref.Copy) -> list[Access]:
        """Each end of a dense copy is on the side where it is otherwise used.

        A constant is on the target's side, unless that is all that the device ever needs of it.
        """
        source, target = op.source, op.target
        are_dense = is_dense(source) and is_dense(target) and not op.enclosing(gpu.Launch)
        from_device, to_device = (are_dense and self._is_for_device(each) for each in (source, target))
        if self.is_constant(source):
            is_repeated = op.parent is not source.block or buffer_of(source).use_count > 1
            from_device = to_device and (from_device or is_repeated)
        return [Access(source, READ, from_device), Access(target, WRITE, to_device)]

    def _of_unknown(self, op: Op) -> list[Access]:
        callee = op.resolve() if isinstance(op, CallLike) else None
        given = [
            Access(value, READ if (callee, number) in self.read_only else READ | WRITE)
            for number, value in enumerate(op.operands)
            if is_buffer(value)
        ]
        return [*given, Access(None, READ | WRITE)]

    def own(self, op: Op) -> list[Access]:
        """Without those of the ops in it, unless it becomes a kernel."""
        if op in self.nests:
            return self._of_kernel(self.nests[op])
        if isinstance(op, memref.Copy):
            return self._copies[op]
        effects = op.effects()
        if effects is None:
            return [] if op.traits & RECURSIVE_EFFECTS else self._of_unknown(op)
        return [Access(value, kind) for kind, value in effects if value and kind & (READ | WRITE | FREE)]

    def within(self, op: Op) -> list[Access]:
        """Those of the ops in its regions."""
        if op not in self._within:
            regions = () if op in self.nests else op.regions
            inner = [each for region in regions for block in region.blocks for each in block.ops]
            found = [access for each in inner for access in (*self.own(each), *self.within(each))]
            self._within[op] = list(dict.fromkeys(found))
        return self._within[op]
