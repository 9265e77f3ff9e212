"""An `llvm.alloca` as a slot, and the ops that use it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping, Sequence

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.ops.memory_intrinsics import BlockWrite
from gpuopt.dialects.llvm.punning import extracted, fits_in, inserted, repeated
from gpuopt.interfaces.layout import ScopedLayout
from gpuopt.interfaces.slots import SLOT_ALLOCATORS, SLOT_USERS, Reach, Slot, SlotAllocator, SlotUser
from gpuopt.ir import READ, WRITE, Builder, Decline, FloatType, IntegerAttr, IntegerType, Op, Type, Value, i8

_MAX_ELEMENTS = 16


def _parts_of(type: Type) -> Sequence[Type]:
    if isinstance(type, llvm.ArrayType):
        return [type.element] * type.size if type.size <= _MAX_ELEMENTS else ()
    return type.members if isinstance(type, llvm.StructType) else ()


def _size(type: Type, layout: ScopedLayout) -> int | None:
    try:
        return None if llvm.is_scalable(type) else layout.size(type)
    except Decline:
        return None


def _fits(size: int | None, room: int | None) -> bool:
    return size is not None and room is not None and 0 <= size <= room


def _offsets(type: Type, layout: ScopedLayout) -> Sequence[int]:
    if isinstance(type, llvm.ArrayType):
        return [number * layout.stride(type.element) for number in range(type.size)]
    return layout.footprint(type).offsets


@SLOT_ALLOCATORS.on(llvm.Alloca)
class AllocaModel(SlotAllocator[llvm.Alloca]):
    def whole(self) -> Slot | None:
        return Slot(self.op.out, self.op.elem_type) if self.op.parent and self.op.parent.is_entry else None

    def undefined(self, slot: Slot, b: Builder) -> Value:
        return b(llvm.Undef(slot.type))

    def aggregate(self) -> tuple[Slot, Sequence[Type]] | None:
        parts = _parts_of(self.op.elem_type)
        return (Slot(self.op.out, self.op.elem_type), parts) if parts and self.op.array_size.const == 1 else None

    def allocate_parts(self, types: Mapping[int, Type], b: Builder) -> Mapping[int, Op]:
        return {part: b.insert(llvm.Alloca(self.op.array_size, types[part], self.op.out.type)) for part in types}


@SLOT_USERS.on(llvm.LifetimeStart, llvm.LifetimeEnd, llvm.InvariantStart, llvm.InvariantEnd)
@SLOT_USERS.on(llvm.Bitcast, llvm.AddrSpaceCast, llvm.LaunderInvariantGroup, llvm.StripInvariantGroup)
class MarkerModel(SlotUser[Op]):
    def is_droppable(self) -> bool:
        return True


@SLOT_USERS.on(llvm.DbgValue)
class DebugModel(SlotUser[llvm.DbgValue]):
    def is_droppable(self) -> bool:
        return True

    def drop(self, b: Builder) -> None:
        if isinstance(self.op, llvm.DbgDeclare):
            self.op.erase()
        else:  # the variable no longer has its earlier value
            self.op.value = b(llvm.Undef(self.op.value.type))

    def note_value(self, value: Value, b: Builder) -> None:
        if isinstance(self.op, llvm.DbgDeclare):
            record = b.insert(llvm.DbgValue(value, self.op.var_info, self.op.location_expr))
            record.loc = self.op.loc


@SLOT_USERS.on(llvm.Load, llvm.Store)
class AccessModel(SlotUser[llvm.Load | llvm.Store]):
    @property
    def moved(self) -> Value:
        return self.op.value if isinstance(self.op, llvm.Store) else self.op.out

    def _is_within(self, slot: Slot, type: Type) -> bool:
        if self.moved is slot.pointer:
            return False
        return self.moved.type is type or _fits(_size(self.moved.type, self.layout), _size(type, self.layout))

    def access(self, slot: Slot) -> int:
        type = self.moved.type
        if self.op.volatile or self.moved is slot.pointer or not fits_in(type, slot.type, self.layout):
            return 0
        if isinstance(self.op, llvm.Load):
            return READ
        return WRITE if fits_in(slot.type, type, self.layout) else READ | WRITE

    def promote(self, slot: Slot, held: Value, b: Builder) -> Value:
        if isinstance(self.op, llvm.Store):
            return inserted(self.moved, held, self.layout, b)
        self.moved.replace_uses(extracted(held, self.moved.type, self.layout, b))
        return held

    def reach(self, slot: Slot, parts: Sequence[Type]) -> Reach | None:
        return Reach([0]) if not self.op.volatile and self._is_within(slot, parts[0]) else None

    def stays_within(self, slot: Slot) -> Reach | None:
        return Reach() if self._is_within(slot, slot.type) else None

    def split(self, slot: Slot, parts: Mapping[int, Slot], b: Builder) -> None:
        self.op.addr = parts[0].pointer


@SLOT_USERS.on(llvm.GEP)
class AddressModel(SlotUser[llvm.GEP]):
    def is_droppable(self) -> bool:
        return all([each == 0 for each in self.op.indices])

    def _offset(self) -> int | None:
        """In bytes, if it is a constant."""
        type = self.op.elem_type
        indices = [each for each in self.op.indices if isinstance(each, int) and each >= 0]
        if not indices or len(indices) < len(self.op.indices) or _size(type, self.layout) is None:
            return None
        offset = indices[0] * self.layout.stride(type)
        for each in indices[1:]:
            if isinstance(type, llvm.ArrayType):
                offset, type = offset + each * self.layout.stride(type.element), type.element
            elif isinstance(type, llvm.StructType):
                offset, type = offset + _offsets(type, self.layout)[each], type.members[each]
            else:
                return None
        return offset if isinstance(self.op.out.type, llvm.PointerType) else None

    def _place(self, slot: Slot) -> tuple[int, int] | None:
        """The part that the result points into, and how many bytes in."""
        offset = self._offset()
        if offset is None or _size(slot.type, self.layout) is None:
            return None
        starts = _offsets(slot.type, self.layout)
        part = bisect_right(starts, offset) - 1
        return part, offset - starts[part]

    def _rest(self, type: Type, offset: int | None) -> list[Slot]:
        """The bytes of a `type` from `offset` on, as the slot that the result points to. Empty if there are none."""
        size = _size(type, self.layout)
        if size is None or offset is None or offset >= size:
            return []
        return [Slot(self.op.out, llvm.ArrayType(size - offset, i8))]

    def reach(self, slot: Slot, parts: Sequence[Type]) -> Reach | None:
        place = self._place(slot)
        if place is None:
            return None
        part, offset = place
        rest = self._rest(parts[part], offset)
        return Reach([part], rest) if rest else None

    def stays_within(self, slot: Slot) -> Reach | None:
        rest = self._rest(slot.type, self._offset())
        return Reach((), rest) if rest else None

    def split(self, slot: Slot, parts: Mapping[int, Slot], b: Builder) -> None:
        part, offset = self._place(slot) or (0, 0)
        address = llvm.gep(parts[part].pointer, [offset], i8, self.op.out.type, self.op.no_wrap_flags)
        self.op.out.replace_uses(b.fold(address))
        self.op.erase()


class _BlockModel(SlotUser[BlockWrite]):
    @property
    def length(self) -> int | None:
        """None unless it is a constant, and the op is not volatile."""
        length = self.op.length if isinstance(self.op.length, IntegerAttr) else self.op.length.const_attr
        return length.unsigned if isinstance(length, IntegerAttr) and not self.op.is_volatile else None

    def covers(self, slot: Slot) -> bool:
        return self.length is not None and self.length == _size(slot.type, self.layout)

    def stays_within(self, slot: Slot) -> Reach | None:
        is_within = self.op.dst is slot.pointer and _fits(self.length, _size(slot.type, self.layout))
        return Reach() if is_within else None

    def insert_like(self, target: Value, source: Value, length: int, b: Builder) -> None:
        type = self.op.length.type
        assert isinstance(type, IntegerType)
        if isinstance(self.op, llvm.MemcpyInline):
            b.insert(self.op.__class__(target, source, IntegerAttr(length, type), is_volatile=False))
        else:
            b.insert(self.op.__class__(target, source, b(llvm.constant(length, type)), is_volatile=False))


@SLOT_USERS.on(llvm.Memset, llvm.MemsetInline)
class FillModel(_BlockModel):
    def access(self, slot: Slot) -> int:
        is_number = isinstance(slot.type, (IntegerType, FloatType)) and slot.type.width and slot.type.width % 8 == 0
        return WRITE if is_number and self.covers(slot) else 0

    def promote(self, slot: Slot, held: Value, b: Builder) -> Value:
        assert isinstance(slot.type, (IntegerType, FloatType))
        return repeated(self.op.src, slot.type, b)

    def reach(self, slot: Slot, parts: Sequence[Type]) -> Reach | None:
        return self.stays_within(slot)

    def split(self, slot: Slot, parts: Mapping[int, Slot], b: Builder) -> None:
        starts = _offsets(slot.type, self.layout)
        for number, part in sorted(parts.items()):
            if (remaining := (self.length or 0) - starts[number]) > 0:
                self.insert_like(part.pointer, self.op.src, min(remaining, self.layout.size(part.type)), b)
        self.op.erase()


@SLOT_USERS.on(llvm.Memcpy, llvm.Memmove, llvm.MemcpyInline)
class CopyModel(_BlockModel):
    def access(self, slot: Slot) -> int:
        if self.op.src is self.op.dst or not self.covers(slot):
            return 0
        return READ if self.op.src is slot.pointer else WRITE

    def promote(self, slot: Slot, held: Value, b: Builder) -> Value:
        if self.op.dst is slot.pointer:
            return b(llvm.Load(self.op.src, slot.type))
        b.insert(llvm.Store(held, self.op.dst))
        return held

    def reach(self, slot: Slot, parts: Sequence[Type]) -> Reach | None:
        kind = self.access(slot)
        return Reach(range(len(parts)) if kind == READ else ()) if kind else None

    def split(self, slot: Slot, parts: Mapping[int, Slot], b: Builder) -> None:
        is_target = self.op.dst is slot.pointer
        for number, part in sorted(parts.items()):
            other = b(llvm.gep(self.op.src if is_target else self.op.dst, [0, number], slot.type))
            target, source = (part.pointer, other) if is_target else (other, part.pointer)
            self.insert_like(target, source, self.layout.size(part.type), b)
        self.op.erase()
