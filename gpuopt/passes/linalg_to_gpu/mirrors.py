"""Gives each host buffer that kernels use a *mirror* on the device, and copies only when one side is out of date.

A mirror belongs to a block, and lives from the first op there that needs it to the last. Where all that a loop or a
branch does to a buffer allows it, the mirror is that of the block around, so that no lap copies it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gpuopt.analysis.aliases import Origin
from gpuopt.dialects import gpu, memref
from gpuopt.dialects.memref import ranked
from gpuopt.dialects.memref.shapes import is_dense
from gpuopt.dialects.tensor.sizes import dynamic_sizes_of
from gpuopt.interfaces.bufferization import is_buffer
from gpuopt.interfaces.memory import Allocation
from gpuopt.ir import FREE, READ, WRITE, Block, Builder, Op, Value
from gpuopt.passes.linalg_to_gpu.accesses import Access, Accesses, root_of, views_to
from gpuopt.passes.linalg_to_gpu.residents import is_resident


@dataclass(eq=False)
class Mirror:
    host: Value
    device: Value
    is_on_host: bool  # whether the host's elements are up to date
    is_on_device: bool
    last_user: Op
    number: int = 0  # in its block, so that copies come in the same order in every run


def _copy(b: Builder, mirror: Mirror, to_device: bool) -> Op:
    """Returns the last op that this takes. A buffer with a layout goes through a dense one."""
    host, device = mirror.host, mirror.device
    dense = host if is_dense(host) else b(memref.Alloc.of(ranked(device), dynamic_sizes_of(b, host)))
    if to_device and dense is not host:
        b.insert(memref.Copy(host, dense))
    target, source = (device, dense) if to_device else (dense, device)
    last: Op = b.insert(gpu.Memcpy((), target, source, None))
    if dense is not host:
        if not to_device:
            b.insert(memref.Copy(dense, host))
        last = b.insert(memref.Dealloc(dense))
    return last


class Scope:
    """One block, gone through in order. `outer` are the mirrors that it may use of the blocks around it."""

    def __init__(self, block: Block, accesses: Accesses, outer: Sequence[Mirror] = ()) -> None:
        self.block, self.accesses, self.aliases = block, accesses, accesses.aliases
        self.b = Builder()
        self.own: list[Mirror] = []
        self.mirrors: dict[Value, Mirror] = {}
        self.by_origin: dict[Origin | None, list[Mirror]] = {}  # None has those that may be anything's alias
        self.written: set[Origin | None] = set()  # on the host
        for mirror in outer:
            self._add(Mirror(mirror.host, mirror.device, mirror.is_on_host, True, mirror.last_user))

    # Finding mirrors.

    def _keys(self, buffer: Value | None) -> list[Origin | None]:
        origins = self.aliases.origins(buffer) if buffer else [None]
        return [origin if origin and origin.kind in ("allocated", "returned") else None for origin in origins]

    def _add(self, mirror: Mirror) -> Mirror:
        mirror.number = len(self.mirrors)
        self.mirrors[mirror.host] = mirror
        if not self.accesses.is_constant(mirror.host):
            for key in self._keys(mirror.host):
                self.by_origin.setdefault(key, []).append(mirror)
        return mirror

    def _overlap(self, buffer: Value, other: Value | None) -> bool:
        return self.aliases.may_alias(buffer, other) if other else not self.aliases.is_private(buffer)

    def _overlapping(self, buffer: Value | None) -> list[Mirror]:
        """The mirrors that an access may find, or leave, out of date."""
        if buffer and self.accesses.is_constant(buffer):
            return []
        keys: Iterable[Origin | None] = self._keys(buffer)
        keys = self.by_origin if None in keys else [*keys, None]
        found = {mirror for key in keys for mirror in self.by_origin.get(key, ()) if self._overlap(mirror.host, buffer)}
        return sorted(found, key=lambda mirror: mirror.number)

    # Keeping both sides right.

    def _to_host(self, mirror: Mirror) -> None:
        if not mirror.is_on_host:
            mirror.last_user = _copy(self.b, mirror, to_device=False)
            mirror.is_on_host = True
            self.written.update(self._keys(mirror.host))

    def _on_host(self, access: Access) -> None:
        for mirror in self._overlapping(access.buffer):
            is_gone = access.kinds == FREE and access.buffer is mirror.host
            mirror.is_on_host |= is_gone
            self._to_host(mirror)
            mirror.is_on_device &= access.kinds == READ
        if access.kinds != READ:
            self.written.update(self._keys(access.buffer))

    def _is_blank(self, root: Value) -> bool:
        """Whether nothing has written it since it was allocated."""
        if not isinstance(root.op, Allocation) or root.block is not self.block:
            return False
        return self.written.isdisjoint(self._keys(root)) and (None not in self.written or self.aliases.is_private(root))

    def _on_device(self, root: Value, needs_elements: bool, user: Op) -> Mirror:
        b = self.b
        for other in self._overlapping(root):
            if other.host is not root:
                self._to_host(other)
        if (mirror := self.mirrors.get(root)) is None:
            type = ranked(root).replace(layout=None)
            device = b(gpu.Alloc((), dynamic_sizes_of(b, root), (), type, None))
            mirror = self._add(Mirror(root, device, True, self._is_blank(root), user))
            self.own.append(mirror)
        if needs_elements and not mirror.is_on_device:
            _copy(b, mirror, to_device=True)
            mirror.is_on_device = True
        return mirror

    def _mark_written(self, mirror: Mirror) -> None:
        for other in self._overlapping(mirror.host):
            other.is_on_device = not other.is_on_host
        mirror.is_on_host, mirror.is_on_device = False, True
        self.written.update(self._keys(mirror.host))

    def _mirrored(self, accesses: Iterable[Access]) -> list[tuple[Value, int]]:
        """The host's buffers that are accessed on the device, and how."""
        on_device = [(buffer, kinds) for buffer, kinds, is_on_device in accesses if buffer and is_on_device]
        return [(buffer, kinds) for buffer, kinds in on_device if not is_resident(self.aliases, buffer)]

    # Ops.

    def _view(self, buffer: Value) -> Value:
        """On the device."""
        mapping = {root_of(buffer): self.mirrors[root_of(buffer)].device}
        for view in views_to(buffer):
            self.b.clone(view, mapping)
        return mapping[buffer]

    def _run(self, op: Op, accesses: Sequence[Access]) -> None:
        """Of the op itself."""
        for access in accesses:
            if not access.is_on_device:
                self._on_host(access)
        if isinstance(op, memref.Copy) and any(access.is_on_device for access in accesses):
            copy, op = op, self.b.insert(gpu.Memcpy((), op.target, op.source, None))
            self.b.move_before(op)
            copy.erase()
        mirrored = self._mirrored(accesses)
        for buffer, kinds in mirrored:
            is_whole = not any(isinstance(view, memref.SubView) for view in views_to(buffer))
            self._on_device(root_of(buffer), kinds != WRITE or not is_whole, op)
        views = {buffer: self._view(buffer) for buffer, _ in mirrored}
        if views:
            for each in op.walk():
                each.remap(views)
        for buffer, kinds in mirrored:
            mirror = self.mirrors[root_of(buffer)]
            mirror.last_user = op
            if kinds & WRITE:
                self._mark_written(mirror)

    def _can_hoist(self, root: Value, op: Op, accesses: Sequence[Access]) -> bool:
        """Whether a mirror stays up to date throughout the op, and needs no other's copying."""
        if any(region.contains(root.block) for region in op.regions):
            return False
        if self.accesses.is_constant(root):
            return True
        ours = [each for each in accesses if each.is_on_device and each.buffer and root_of(each.buffer) is root]
        others = [each for each in accesses if each not in ours and self._overlap(root, each.buffer)]
        is_written = any(each.kinds & WRITE for each in ours)
        return all(each.kinds == READ and not (each.is_on_device and is_written) for each in others)

    def _enter(self, op: Op) -> None:
        accesses = self.accesses.within(op)
        roots = dict.fromkeys([root_of(buffer) for buffer, _ in self._mirrored(accesses)])
        hoisted = [self._on_device(root, True, op) for root in roots if self._can_hoist(root, op, accesses)]
        by_root = {mirror.host: mirror for mirror in hoisted}
        written = []
        for access in accesses:
            mirror = by_root.get(root_of(access.buffer)) if access.buffer and access.is_on_device else None
            if mirror is None:
                self._on_host(access)
            elif access.kinds & WRITE:
                written.append(mirror)
        for mirror in written:
            self._mark_written(mirror)
        for mirror in hoisted:
            mirror.last_user = op
        if any(access.is_on_device for access in accesses):
            for block in [block for region in op.regions for block in region.blocks]:
                Scope(block, self.accesses, hoisted).place()

    def _outlives(self, mirror: Mirror, end: Op) -> bool:
        host = mirror.host
        is_local = isinstance(host.op, Allocation) and host.block is self.block and self.aliases.is_private(host)
        passed = [value for value in end.operands if is_buffer(value) and self.aliases.may_alias(value, host)]
        return not is_local or bool(passed or end.successors)

    def place(self) -> None:
        ops = self.block.ops
        for op in ops:
            self.b.build_at(op)
            has_regions = bool(op.regions) and op not in self.accesses.nests
            self._run(op, self.accesses.own(op))
            if has_regions:
                self._enter(op)
        for mirror in self.own:
            if self._outlives(mirror, ops[-1]):
                self.b.move_before(ops[-1])
                self.b.loc = mirror.host.loc
                self._to_host(mirror)
            self.b.move_after(mirror.last_user)
            self.b.loc = mirror.host.loc
            self.b.insert(gpu.Dealloc((), mirror.device, None))
