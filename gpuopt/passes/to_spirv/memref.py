"""The memref dialect in SPIR-V. A memref is a bare pointer, so its strides and offset must be static."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import memref, spirv
from gpuopt.dialects.spirv.attributes.enums import MEMORY_SEMANTICS, SCOPE
from gpuopt.interfaces.views import mixed
from gpuopt.ir import (
    DYNAMIC,
    Decline,
    DenseAttr,
    ElementsAttr,
    IntegerType,
    MemRefType,
    Op,
    Rules,
    TensorType,
    Type,
    Value,
    bf16,
    f32,
    i1,
    i16,
    i32,
)
from gpuopt.ir.builtin.types import element_width
from gpuopt.passes.to_spirv.lowering import Lowering, is_bool
from gpuopt.passes.to_spirv.types import is_only_moved

rules = Rules()

_SCOPES = {"StorageBuffer": "Device", "CrossWorkgroup": "Device", "Workgroup": "Workgroup"}


class Element:
    """A place in a buffer. Making one declines if it cannot be reached, and emits nothing."""

    def __init__(self, rw: Lowering, buffer: Value, pointer: Value, indices: Sequence[Value]) -> None:
        assert isinstance(buffer.type, MemRefType)
        layout = buffer.type.strides_and_offset
        if layout is None or DYNAMIC in (*layout[0], layout[1]):
            raise Decline(f"'{buffer.type}' has strides or an offset that are not static; make them so, or flatten it")
        self.rw, self.base, self.indices = rw, pointer, indices
        self.strides, self.offset = layout
        self.storage = spirv.pointer_of(pointer).storage
        self.stored = rw.types.stored_element(buffer.type)
        self.word = spirv.pointer_of(pointer).pointee
        while isinstance(self.word, (spirv.StructType, spirv.ArrayType, spirv.RuntimeArrayType)):
            self.word = spirv.member_type(self.word, 0) or self.word
        self._path: list[Value] = []

    @property
    def is_packed(self) -> bool:
        """Whether it shares a word with its neighbours."""
        layout = self.rw.types.layout
        return layout.bits(self.word) != layout.bits(self.stored)

    def require_whole(self) -> None:
        if self.is_packed:
            raise Decline(
                f"the target environment cannot keep '{self.stored}' in {self.storage} memory; add the capability"
            )

    def position(self) -> Value:
        """Counted in elements."""
        rw, type = self.rw, self.rw.types.index
        self._path = [] if rw.types.is_opencl else [rw.constant(0, type)]
        is_first = self._path and not self.indices and not self.offset
        position = self._path[0] if is_first else rw.constant(self.offset, type)
        for step, stride in zip(self.indices, self.strides, strict=True):
            position = rw.fold(spirv.IAdd(rw.fold(spirv.IMul(step, rw.constant(stride, type))), position))
        return position

    def word_at(self, position: Value) -> Value:
        if spirv.pointer_of(self.base).pointee is self.word:
            return self.rw(spirv.PtrAccessChain(self.base, position, (), self.base.type))
        return self.rw(spirv.AccessChain.of(self.base, [*self._path, position]))

    def pointer(self) -> Value:
        return self.word_at(self.position())

    def pointer_as(self, type: Type) -> Value:
        """Only OpenCL can see a buffer as one of another type."""
        cast = self.rw(spirv.Bitcast(self.base, spirv.PointerType(type, self.storage)))
        return self.rw(spirv.PtrAccessChain(cast, self.position(), (), cast.type))

    def packed_word(self, position: Value) -> Value:
        per_word = self.rw.constant(32 // element_width(self.stored), position.type)
        return self.word_at(self.rw.fold(spirv.SDiv(position, per_word)))

    def bit_in_word(self, position: Value) -> Value:
        rw, width = self.rw, element_width(self.stored)
        per_word = rw.constant(32 // width, position.type)
        bits = rw.constant(width, position.type)
        return rw.fold(spirv.IMul(rw.fold(spirv.UMod(position, per_word)), bits))

    @property
    def is_packed_integer(self) -> bool:
        return self.is_packed and isinstance(self.stored, IntegerType)

    @property
    def is_packed_bfloat(self) -> bool:
        return self.is_packed and self.stored is bf16 and self.rw.types.is_opencl and "Int16" in self.rw.env


def access(alignment: int | None, nontemporal: bool | None = False) -> tuple[list[str] | None, int | None]:
    """The last two fields of a load or store."""
    flags = ["Aligned"] if alignment else []
    if nontemporal:
        flags.append("Nontemporal")
    return flags or None, alignment


def _load_packed(element: Element, rw: Lowering) -> Value:
    position, width, type = element.position(), element_width(element.stored), element.word
    word = rw(spirv.Load.of(element.packed_word(position)))
    found = rw.fold(spirv.ShiftRightArithmetic(word, element.bit_in_word(position)))
    found = rw.fold(spirv.BitwiseAnd(found, rw.constant((1 << width) - 1, type)))
    spare = rw.constant(32 - width, type)
    return rw.fold(spirv.ShiftRightArithmetic(rw.fold(spirv.ShiftLeftLogical(found, spare)), spare))


@rules.on(memref.Load)
def load(op: memref.Load, new: memref.Load, rw: Lowering) -> Value:
    element, type = Element(rw, op.memref, new.memref, new.indices), rw.types(op.out.type)
    if element.is_packed_bfloat:
        bits = rw(spirv.UConvert(rw(spirv.Load.of(element.pointer_as(i16))), i32))
        return rw(spirv.Bitcast(rw(spirv.ShiftLeftLogical(bits, rw.constant(16, i32))), f32))
    if element.is_packed_integer:
        found = _load_packed(element, rw)
        if type is i1:
            return rw(spirv.IEqual(found, rw.constant(1, found.type)))
    else:
        element.require_whole()
        found = rw(spirv.Load(element.pointer(), element.word, *access(op.alignment, op.nontemporal)))
        if type is i1:
            return rw(spirv.INotEqual(found, rw.constant(0, found.type)))
    return _resized(rw, found, type)


def _resized(rw: Lowering, value: Value, type: Type) -> Value:
    """A target may be able to store a narrow number but not to compute with it, or the reverse."""
    if value.type is type:
        return value
    return rw.emit("SConvert" if spirv.INTEGERS.holds(type) else "FConvert", [value], type)


def _store_packed(element: Element, value: Value, rw: Lowering) -> None:
    """Other invocations may be writing the rest of the word, so the change is made atomically."""
    position, type = element.position(), element.word
    bit = element.bit_in_word(position)
    mask = rw.constant((1 << element_width(element.stored)) - 1, type)
    others = rw.fold(spirv.Not(rw.fold(spirv.ShiftLeftLogical(mask, bit))))
    value = rw.bool_as(value, type) if is_bool(value) else rw.fold(spirv.BitwiseAnd(_resized(rw, value, type), mask))
    shifted, word = rw.fold(spirv.ShiftLeftLogical(value, bit)), element.packed_word(position)
    if element.storage in _SCOPES:
        _atomic(rw, "AtomicAnd", word, others)
        _atomic(rw, "AtomicOr", word, shifted)
    else:
        kept = rw(spirv.BitwiseAnd(rw(spirv.Load.of(word)), others))
        rw.insert(spirv.Store(word, rw(spirv.BitwiseOr(kept, shifted))))


@rules.on(memref.Store)
def store(op: memref.Store, new: memref.Store, rw: Lowering) -> Sequence[Value]:
    element, value = Element(rw, op.memref, new.memref, new.indices), new.value
    if element.is_packed_bfloat:
        rw.insert(spirv.Store(element.pointer_as(i16), rw(spirv.UConvert(rw.nearest_bfloat(value), i16))))
    elif element.is_packed_integer:
        _store_packed(element, value, rw)
    else:
        element.require_whole()
        pointer = element.pointer()
        value = rw.bool_as(value, element.word) if value.type is i1 else _resized(rw, value, element.word)
        rw.insert(spirv.Store(pointer, value, *access(op.alignment, op.nontemporal)))
    return ()


_ATOMICS = {"addi": "IAdd", "maxs": "SMax", "maxu": "UMax", "mins": "SMin", "minu": "UMin", "andi": "And", "ori": "Or"}
_ATOMICS |= {"xori": "Xor", "assign": "Exchange"}


def _atomic(rw: Lowering, name: str, pointer: Value, value: Value) -> Value:
    scope = _SCOPES[spirv.pointer_of(pointer).storage]
    attrs = {"memory_scope": SCOPE.encode(scope), "semantics": MEMORY_SEMANTICS.encode("AcquireRelease")}
    return rw(spirv.named(name).create([pointer, value], [value.type], attrs))


@rules.on(memref.AtomicRMW)
def atomic(op: memref.AtomicRMW, new: memref.AtomicRMW, rw: Lowering) -> Value:
    element = Element(rw, op.memref, new.memref, new.indices)
    if op.kind not in (*_ATOMICS, "addf") or element.storage not in _SCOPES or element.word is not new.value.type:
        raise Decline(f"SPIR-V has no atomic '{op.kind}' on '{op.value.type}' in {element.storage} memory")
    element.require_whole()
    name = "EXT.AtomicFAdd" if op.kind == "addf" else f"Atomic{_ATOMICS[op.kind]}"
    return _atomic(rw, name, element.pointer(), new.value)


def check_allocatable(rw: Lowering, type: Type, allowed: Sequence[str]) -> None:
    assert isinstance(type, MemRefType)
    if not type.is_static or rw.types.storage_of(type) not in allowed:
        raise Decline(f"a kernel can only have buffers of static size in {' or '.join(allowed)} memory, not '{type}'")


@rules.on(memref.Alloc, memref.Alloca)
def allocate(op: Op, new: Op, rw: Lowering) -> Value:
    check_allocatable(rw, op.result.type, ["Workgroup" if isinstance(op, memref.Alloc) else "Function"])
    return rw.buffer(rw.types(op.result.type))


@rules.on(memref.Global)
def define_global(op: memref.Global, new: Op, rw: Lowering) -> Op | Sequence[Value]:
    if op.is_constant and isinstance(op.initial_value, DenseAttr):
        return ()  # each user has its own copy
    if isinstance(op.initial_value, ElementsAttr):
        raise Decline("a global in SPIR-V must be either a constant with dense values, or uninitialized")
    check_allocatable(rw, op.type, ["Workgroup", "Private"])
    return spirv.GlobalVariable(op.sym_name, rw.types(op.type))


@rules.on(memref.GetGlobal)
def get_global(op: memref.GetGlobal, new: Op, rw: Lowering) -> Op | Value:
    type, table = rw.types(op.out.type), rw.tables.get(op.symbol)
    if table is None:
        return spirv.AddressOf(op.symbol, type)
    check_allocatable(rw, op.out.type, ["Function"])
    if table.type.element is i1 or is_only_moved(table.type.element):
        raise Decline(f"a constant of '{table.type.element}' cannot be kept in memory")
    rw.require_native(table.type.element)
    assert isinstance(type, spirv.PointerType)
    element = rw.types(table.type.element)
    values = DenseAttr.of_bits(TensorType((table.type.size,), element), table.stored)
    whole = rw(spirv.Constant(values, spirv.ArrayType(table.type.size, element)))
    if isinstance(type.pointee, spirv.StructType):
        variable = rw.buffer(type)
        rw.insert(spirv.Store(variable, rw(spirv.CompositeConstruct([whole], type.pointee))))
        return variable
    return spirv.Variable(type, "Function", whole)


@rules.on(memref.Dim)
def dimension(op: Op, new: Op, rw: Lowering) -> None:
    raise Decline("a buffer in SPIR-V has no size at run time; pass the size to the kernel as an argument")


@rules.on(memref.SubView)
def subview(op: Op, new: Op, rw: Lowering) -> None:
    raise Decline("SPIR-V has no views; --emit=spirv sees through one that serves only loads, stores and atomics")


@rules.on(memref.Dealloc)
def deallocate(op: memref.Dealloc, new: memref.Dealloc, rw: Lowering) -> Sequence[Value]:
    if spirv.pointer_of(new.memref).storage != "Workgroup":
        raise Decline("a kernel can only free Workgroup memory")
    return ()


def _same_pointer(op: Op, new: Op, rw: Lowering) -> Value:
    if rw.types(op.result.type) is not new.operands[0].type:
        raise Decline(f"'{op.operands[0].type}' and '{op.result.type}' are different pointers in SPIR-V")
    return new.operands[0]


rules.on(memref.Cast, memref.AssumeAlignment, memref.ExpandShape, memref.CollapseShape)(_same_pointer)


@rules.on(memref.ReinterpretCast)
def reinterpret(op: memref.ReinterpretCast, new: memref.ReinterpretCast, rw: Lowering) -> Value:
    """A static offset is in the result's type, and each access adds it."""
    pointer, (offset,) = _same_pointer(op, new, rw), mixed(new.offsets, op.static_offsets)
    if isinstance(offset, int):
        return pointer
    return rw(spirv.InBoundsPtrAccessChain(pointer, offset, (), pointer.type))


@rules.on(memref.MemorySpaceCast)
def change_space(op: memref.MemorySpaceCast, new: memref.MemorySpaceCast, rw: Lowering) -> Value:
    pointer, type = new.source, rw.types(op.out.type)
    if not rw.types.is_opencl:
        raise Decline("only OpenCL can cast between memory spaces")
    generic = spirv.pointer_of(pointer).replace(storage="Generic")
    if pointer.type is not generic:
        pointer = rw(spirv.PtrCastToGeneric(pointer, generic))
    return pointer if type is generic else rw(spirv.GenericCastToPtr(pointer, type))


@rules.on(memref.ExtractAlignedPointerAsIndex)
def address(op: Op, new: Op, rw: Lowering) -> Op:
    return spirv.ConvertPtrToU(new.operands[0], rw.types.index)
