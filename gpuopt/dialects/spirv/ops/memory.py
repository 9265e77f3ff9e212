"""SPIR-V's variables, loads, stores and access chains."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from gpuopt.dialects.spirv.attributes.enums import MEMORY_ACCESS, STORAGE_CLASS
from gpuopt.dialects.spirv.ops.composites import Constant
from gpuopt.dialects.spirv.ops.instructions import Instruction, instruction, parse_quoted, quoted
from gpuopt.dialects.spirv.types import ANY_TYPE, INTEGER, POINTER, PointerType, StructType, is_unmodelled, member_type
from gpuopt.ir import (
    PURE,
    Attribute,
    CompileError,
    IntegerAttr,
    Op,
    Parser,
    Printer,
    Result,
    Value,
    element_of,
    i32,
    operand,
    operands,
    optional_operand,
    prop,
    result,
)
from gpuopt.ir.properties import I32
from gpuopt.semantics.integers import is_power_of_two

ALIGNMENT = I32.where("whose value is positive and whose value is a power of two > 0", is_power_of_two)


def pointer_of(value: Value) -> PointerType:
    assert isinstance(value.type, PointerType), value
    return value.type


class Variable(Instruction, name="spirv.Variable"):
    """Memory that lasts for one call of a function."""

    out: Result = result(POINTER)
    storage_class: str = prop(STORAGE_CLASS)
    initializer: Value | None = optional_operand()
    opcode = 59

    @classmethod
    def parse(cls, p: Parser) -> Op:
        uses = p.operands("()") if p.accept("init") else []
        attrs = p.attr_dict()
        p.expect(":")
        start, type = p.pos, p.type()
        if not isinstance(type, PointerType):
            raise p.error("expected spirv.ptr type", start)
        attrs["storage_class"] = STORAGE_CLASS.encode(type.storage)
        return cls.create(p.resolve_all(uses, type.pointee), [type], attrs)

    def print(self, p: Printer) -> None:
        if self.initializer:
            p.write(f" init({p.name(self.initializer)})")
        p.attr_dict(self, ["storage_class"])
        p.write(f" : {self.out.type.text}")

    def verify(self) -> None:
        if self.storage_class != "Function":
            raise self.error(
                "can only be used to model function-level variables. "
                "Use spirv.GlobalVariable for module-level variables."
            )
        if pointer_of(self.out).storage != self.storage_class:
            raise self.error("storage class must match result pointer's storage class")
        for name in ("descriptor_set", "binding", "built_in"):
            if name in self.attrs:
                raise self.error(f"cannot have '{name}' attribute (only allowed in spirv.GlobalVariable)")

    def verify_context(self) -> None:
        sources = "spirv.Constant", "spirv.mlir.referenceof", "spirv.mlir.addressof"
        if (given := self.initializer) and (given.op is None or given.op.name not in sources):
            raise self.error("initializer must be the result of a constant or spirv.GlobalVariable op")


def _parse_flags(p: Parser, prefix: str = "") -> dict[str, Attribute]:
    """`["Aligned", 4]`, if it is there."""
    attrs = {}
    if p.accept("["):
        flags = attrs[f"{prefix}memory_access"] = parse_quoted(p, MEMORY_ACCESS)
        if "Aligned" in MEMORY_ACCESS.decode(flags):
            p.expect(",")
            attrs[f"{prefix}alignment"] = p.attribute(i32)
        p.expect("]")
    return attrs


def _flags_text(flags: Collection[str] | None, alignment: int | None) -> str:
    if flags is None:
        return ""
    text = quoted(MEMORY_ACCESS, flags)
    return f" [{text}, {alignment}]" if alignment else f" [{text}]"


def _verify_flags(op: Op, flags: Collection[str] | None, alignment: int | None) -> None:
    aligned = "Aligned" in (flags or ())
    if aligned and alignment is None:
        raise op.error("missing alignment value")
    if not aligned and alignment is not None:
        how = "without aligned" if flags is None else "with non-aligned"
        raise op.error(f"invalid alignment specification {how} memory access specification")


def _parse_access(p: Parser) -> dict[str, Attribute]:
    """The flags and attributes, up to the colon."""
    attrs = _parse_flags(p) | p.attr_dict()
    p.expect(":")
    return attrs


def _parse_storage(p: Parser) -> str:
    return str(STORAGE_CLASS.decode(parse_quoted(p, STORAGE_CLASS)))


def _print_access(op: Load | Store, p: Printer) -> None:
    p.write(f' "{pointer_of(op.ptr).storage}" {p.names(op.operands)}')
    p.write(_flags_text(op.memory_access, op.alignment))
    p.attr_dict(op, ["memory_access", "alignment"])
    p.write(f" : {op.value.type.text}")


def _verify_access(op: Load | Store) -> None:
    if pointer_of(op.ptr).pointee is not op.value.type:
        raise op.error("mismatch in result type and pointer type")
    _verify_flags(op, op.memory_access, op.alignment)


class Load(Instruction, name="spirv.Load"):
    """Reads what a pointer points to."""

    ptr: Value = operand(POINTER)
    value: Result = result(ANY_TYPE)
    memory_access: Collection[str] | None = prop(MEMORY_ACCESS, optional=True)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    opcode = 61
    print = _print_access
    verify = _verify_access

    @classmethod
    def of(cls, ptr: Value) -> Load:
        return cls(ptr, pointer_of(ptr).pointee)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        storage = _parse_storage(p)
        use, attrs, type = p.operand(), _parse_access(p), p.type()
        return cls.create([p.resolve(use, PointerType(type, storage))], [type], attrs)


class Store(Instruction, name="spirv.Store"):
    """Writes a value where a pointer points."""

    ptr: Value = operand(POINTER)
    value: Value = operand(ANY_TYPE)
    memory_access: Collection[str] | None = prop(MEMORY_ACCESS, optional=True)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    opcode = 62
    print = _print_access
    verify = _verify_access

    @classmethod
    def parse(cls, p: Parser) -> Op:
        storage = _parse_storage(p)
        start, uses, attrs, type = p.pos, p.operands(), _parse_access(p), p.type()
        return cls.create(p.resolve_all(uses, [PointerType(type, storage), type], start), (), attrs)


class CopyMemory(Instruction, name="spirv.CopyMemory"):
    """Copies what `source` points to."""

    target: Value = operand(POINTER)
    source: Value = operand(POINTER)
    memory_access: Collection[str] | None = prop(MEMORY_ACCESS, optional=True)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    source_memory_access: Collection[str] | None = prop(MEMORY_ACCESS, optional=True)
    source_alignment: int | None = prop(ALIGNMENT, optional=True)
    opcode = 63

    @classmethod
    def parse(cls, p: Parser) -> Op:
        places = [(_parse_storage(p), p.operand())]
        p.expect(",")
        places.append((_parse_storage(p), p.operand()))
        attrs = _parse_flags(p)
        if p.accept(","):
            attrs |= _parse_flags(p, "source_")
        attrs |= p.attr_dict()
        type = p.colon_type()
        pointers = [p.resolve(use, PointerType(type, storage)) for storage, use in places]
        return cls.create(pointers, (), attrs | p.attr_dict())

    def print(self, p: Printer) -> None:
        # mlir-opt prints these spaces, and the last comma even if nothing follows it.
        p.write(",".join([f'  "{pointer_of(each).storage}" {p.name(each)}' for each in self.operands]))
        p.write(_flags_text(self.memory_access, self.alignment) + ", ")
        p.write(_flags_text(self.source_memory_access, self.source_alignment))
        p.attr_dict(self, self.declaration.property_names)
        p.write(f" : {pointer_of(self.target).pointee.text}")

    def verify(self) -> None:
        if pointer_of(self.target).pointee is not pointer_of(self.source).pointee:
            raise self.error("both operands must be pointers to the same type")
        _verify_flags(self, self.memory_access, self.alignment)
        _verify_flags(self, self.source_memory_access, self.source_alignment)


class ArrayLength(Instruction, name="spirv.ArrayLength", traits=PURE):
    """The length of the run-time array that ends a struct. mlir-opt does not have this op."""

    structure: Value = operand(POINTER)
    member: int = prop(I32)
    out: Result = result(i32)
    syntax = "$structure `[` $member `]` attr-dict `:` type($structure)"
    opcode, needs = 68, "Shader"


class _BlockAccess(Instruction):
    """The invocations of a subgroup access elements that follow one another."""

    ptr: Value = operand(POINTER)
    needs = "SPV_INTEL_subgroups SubgroupBufferBlockIOINTEL"

    def verify(self) -> None:
        moved = self.results[0] if self.results else self.operands[1]
        if pointer_of(self.ptr).pointee is not element_of(moved.type):
            raise self.error("mismatch in result type and pointer type")


class BlockRead(_BlockAccess, name="spirv.INTEL.SubgroupBlockRead"):
    """Each invocation of a subgroup reads its own of the elements that follow a pointer."""

    value: Result = result(ANY_TYPE)
    syntax = "$ptr attr-dict `:` type($ptr) `->` type($value)"
    opcode = 5575


class BlockWrite(_BlockAccess, name="spirv.INTEL.SubgroupBlockWrite"):
    """Each invocation of a subgroup writes its own of the elements that follow a pointer."""

    value: Value = operand(ANY_TYPE)
    attrs_in_syntax = ()
    opcode = 5576

    @classmethod
    def parse(cls, p: Parser) -> Op:
        storage = _parse_storage(p)
        start, uses, type = p.pos, p.operands(), p.colon_type()
        return cls.create(p.resolve_all(uses, [PointerType(element_of(type), storage), type], start))

    def print(self, p: Printer) -> None:
        # mlir-opt leaves out the storage class, and then cannot read its own output.
        p.write(f' "{pointer_of(self.ptr).storage}" {p.names(self.operands)} : {self.value.type.text}')


def _reached(base: Value, indices: Sequence[Value], error: Callable[[str], CompileError]) -> PointerType | None:
    """The pointer that an access chain gives; None if it leads into a type that we do not model."""
    type = pointer_of(base).pointee
    for index in indices:
        if is_unmodelled(type):
            return None
        position = 0
        if isinstance(type, StructType):
            constant = index.op.value if isinstance(index.op, Constant) else None
            if not isinstance(constant, IntegerAttr):
                provided = f", but provided {index.op.name}" if index.op else ""
                raise error(f"index must be an integer spirv.Constant to access element of spirv.struct{provided}")
            position = constant.value
            if not 0 <= position < len(type.members):
                raise error(f"index {position} out of bounds for '{type}'")
        part = member_type(type, position)
        if part is None:
            raise error(f"cannot extract from non-composite type '{type}' with index {position}")
        type = part
    return PointerType(type, pointer_of(base).storage)


def _verify_chain(op: AccessChain | _OffsetChain) -> None:
    wanted = _reached(op.base_ptr, op.indices, lambda message: op.plain_error(f"'spirv.AccessChain' op {message}"))
    if wanted not in (None, op.out.type):
        raise op.error(f"invalid result type: expected '{wanted}', but provided '{op.out.type}'")


class AccessChain(Instruction, name="spirv.AccessChain", traits=PURE):
    """A pointer to a part of what a pointer points to."""

    base_ptr: Value = operand(POINTER)
    indices: Sequence[Value] = operands(INTEGER)
    out: Result = result(POINTER)
    syntax = "$base_ptr `[` $indices `]` attr-dict `:` type($base_ptr) `,` type($indices) `->` type($out)"
    opcode = 65
    verify_context = _verify_chain

    @classmethod
    def of(cls, base: Value, indices: Sequence[Value]) -> AccessChain:
        type = _reached(base, indices, CompileError)
        assert type
        return cls(base, indices, type)


class _OffsetChain(Instruction, traits=PURE):
    """An access chain that first steps over `element` pointees."""

    base_ptr: Value = operand(POINTER)
    element: Value = operand(INTEGER)
    indices: Sequence[Value] = operands(INTEGER)
    out: Result = result(POINTER)
    syntax = """$base_ptr `[` $element ($indices^)? `]` attr-dict `:` type($base_ptr) `,` type($element)
        (`,` type($indices)^)? `->` type($out)"""
    verify_context = _verify_chain


_ANY_POINTERS = "Addresses|PhysicalStorageBufferAddresses|VariablePointers|VariablePointersStorageBuffer"
PtrAccessChain = instruction(_OffsetChain, "PtrAccessChain", 67, needs=_ANY_POINTERS)
InBoundsPtrAccessChain = instruction(_OffsetChain, "InBoundsPtrAccessChain", 70, needs="Addresses")
