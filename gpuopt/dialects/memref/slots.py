"""A small `memref.alloca` as a slot, and the loads and stores that use it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from gpuopt.dialects import memref, ub
from gpuopt.dialects.memref.ops.allocation import ranked
from gpuopt.interfaces.slots import SLOT_ALLOCATORS, SLOT_USERS, Reach, Slot, SlotAllocator, SlotUser
from gpuopt.ir import READ, WRITE, Builder, MemRefType, Op, Type, Value

_MAX_PARTS = 16


@SLOT_ALLOCATORS.on(memref.Alloca)
class AllocaModel(SlotAllocator[memref.Alloca]):
    def whole(self) -> Slot | None:
        type = ranked(self.op.out)
        return Slot(self.op.out, type.element) if type.is_static and type.size == 1 else None

    def undefined(self, slot: Slot, b: Builder) -> Value:
        return b(ub.Poison(slot.type))

    def aggregate(self) -> tuple[Slot, Sequence[Type]] | None:
        type = ranked(self.op.out)
        # With another layout, two elements may be one.
        if not type.is_static or type.size == 1 or type.size > _MAX_PARTS or not type.has_identity_layout:
            return None
        return Slot(self.op.out, type), [type.element] * type.size

    def allocate_parts(self, types: Mapping[int, Type], b: Builder) -> Mapping[int, Op]:
        space = ranked(self.op.out).space
        return {part: b.insert(memref.Alloca.of(MemRefType((), type, None, space))) for part, type in types.items()}


@SLOT_USERS.on(memref.Load, memref.Store)
class AccessModel(SlotUser[memref.Load | memref.Store]):
    def _is_of(self, slot: Slot) -> bool:
        return self.op.memref is slot.pointer and self.op.moved is not slot.pointer

    def access(self, slot: Slot) -> int:
        if not self._is_of(slot):
            return 0
        return WRITE if self.op.is_store else READ

    def promote(self, slot: Slot, held: Value, b: Builder) -> Value:
        if self.op.is_store:
            return self.op.moved
        self.op.moved.replace_uses(held)
        return held

    def _part(self) -> int | None:
        part = 0
        for subscript, size in zip(self.op.indices, ranked(self.op.memref).shape, strict=True):
            if subscript.const is None or not 0 <= subscript.const < size:
                return None
            part = part * size + subscript.const
        return part

    def reach(self, slot: Slot, parts: Sequence[Type]) -> Reach | None:
        return Reach([part]) if self._is_of(slot) and (part := self._part()) is not None else None

    def split(self, slot: Slot, parts: Mapping[int, Slot], b: Builder) -> None:
        self.op.memref, self.op.indices = parts[self._part() or 0].pointer, ()
