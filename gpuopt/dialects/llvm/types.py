"""The llvm dialect's types, and the constraints on the operands of its ops."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, cached_property
from typing import ClassVar

from gpuopt.ir import (
    DYNAMIC,
    Attribute,
    AttributeParser,
    DialectType,
    FloatType,
    IntegerType,
    OpaqueType,
    Parser,
    Type,
    Value,
    VectorType,
    i1,
    i8,
    parameter,
    quote,
)
from gpuopt.ir.builtin.data_layout import DataLayout, Footprint
from gpuopt.ir.constraints import SIGNLESS_INTEGER, Constraint, as_constraint, exactly, instance_of, one_of
from gpuopt.ir.declare.parameters import STRING, UINT32, ParameterKind, Together
from gpuopt.ir.lazy import Memo
from gpuopt.ir.registry import find_reader
from gpuopt.ir.strings import to_bytes

DEFAULT_LAYOUT = DataLayout()
_FLOATS = frozenset(["bf16", "f16", "f32", "f64", "f80", "f128"])
_READERS: Memo[str, Callable[..., Attribute] | None] = Memo(lambda keyword: find_reader("!", "llvm." + keyword))


class LLVMType(DialectType):
    """One of LLVM's own types. Within it, the others may be written without `!llvm.`."""


def read_type(p: AttributeParser) -> Type:
    """A type inside one of ours, where `!llvm.` may be left out."""
    if not p.at_keyword() or p.at_type():
        return p.type()
    reader = _READERS[p.token]
    if reader is None:
        raise p.error(f"unknown LLVM type: {p.token}")
    p.advance()
    found = p.nested(reader)
    assert isinstance(found, Type)
    return found


def short_text(type: Type) -> str:
    """A type as it is written inside one of ours."""
    return type.text.removeprefix("!llvm.") if isinstance(type, LLVMType) and is_compatible(type) else type.text


_MEMBER = ParameterKind(read_type, short_text)


class VoidType(LLVMType, name="llvm.void"): ...


class TokenType(LLVMType, name="llvm.token"): ...


class LabelType(LLVMType, name="llvm.label"): ...


class MetadataType(LLVMType, name="llvm.metadata"): ...


class PPCFP128Type(LLVMType, name="llvm.ppc_fp128"):
    vector_element: ClassVar[bool] = True

    def bits(self, layout: DataLayout) -> int:
        return 128


class X86AMXType(LLVMType, name="llvm.x86_amx"): ...


class PointerType(LLVMType, name="llvm.ptr"):
    """An address. It does not say what is there."""

    address_space: int = parameter(UINT32, default=0)
    syntax = "(`<` $address_space^ `>`)?"
    vector_element: ClassVar[bool] = True

    def bits(self, layout: DataLayout) -> int:
        return layout.pointer(self.address_space).bits


def _read_inputs(p: AttributeParser) -> tuple[tuple[Type, ...], bool]:
    """The types, and whether `...` follows them."""
    if p.token == ")":
        return (), False
    inputs: list[Type] = []
    while not p.accept("..."):
        inputs.append(read_type(p))
        if not p.accept(","):
            return tuple(inputs), False
    return tuple(inputs), True


def _inputs_text(inputs: tuple[Type, ...], is_variadic: bool) -> str:
    texts = [short_text(type) for type in inputs]
    return ", ".join([*texts, "..."] if is_variadic else texts)


_INPUTS = Together(_read_inputs, _inputs_text)


class FuncType(LLVMType, name="llvm.func"):
    """The type of a function, which has one result or `void`."""

    result: Type = parameter(_MEMBER)
    inputs: tuple[Type, ...] = ()
    is_variadic: bool = False
    syntax = f"`<` $result ` ` `(` {_INPUTS}($inputs, $is_variadic) `)` `>`"

    @property
    def results(self) -> tuple[Type, ...]:
        return () if self.result is void else (self.result,)

    def fault(self) -> str | None:
        if isinstance(self.result, (FuncType, MetadataType, LabelType)):
            return f"invalid function result type: '{self.result}'"
        for type in self.inputs:
            if isinstance(type, (FuncType, VoidType)):
                return f"invalid function argument type: '{type}'"
        return None


_NO_MEMBERS = VoidType, LabelType, MetadataType, FuncType, TokenType


def _read_size(p: AttributeParser) -> int:
    sizes = p.dimensions()
    if len(sizes) != 1 or sizes[0] == DYNAMIC:
        raise p.error("expected integer value" if not sizes or DYNAMIC in sizes else "expected a single size")
    return sizes[0]


class ArrayType(LLVMType, name="llvm.array"):
    """A fixed number of elements of one type."""

    size: int = parameter(ParameterKind(_read_size, lambda size: f"{size} x"))
    element: Type = parameter(_MEMBER)
    syntax = "`<` $size $element `>`"

    def fault(self) -> str | None:
        return f"invalid array element type: '{self.element}'" if isinstance(self.element, _NO_MEMBERS) else None

    def footprint(self, layout: DataLayout) -> Footprint:
        return layout.array(self.element, self.size)


class StructType(LLVMType, name="llvm.struct"):
    """A literal struct, or with a `name` an identified one.

    An identified struct may be `opaque`, or a `reference` to the struct of that name around it.
    """

    members: tuple[Type, ...]
    packed: bool = False
    name: str | None = None
    state: str = "defined"

    @classmethod
    def parse(cls, p: Parser) -> Type:
        p.expect("<")
        if p.kind != "STRING":
            if p.token == "opaque":
                raise p.error("only identified structs can be opaque")
            return cls._parse_body(p, None)
        return cls._parse_identified(p)

    @classmethod
    def _parse_identified(cls, p: Parser) -> StructType:
        known = p.definitions(cls)  # the identified structs; None for one whose body is being read
        start, name = p.pos, p.string()
        is_open = name in known and known[name] is None
        if p.token == ">":
            if not is_open:
                raise p.error("struct without a body only allowed in a recursive struct")
            p.advance()
            return cls((), False, name, "reference")
        if is_open:
            raise p.error("identifier already used for an enclosing struct", start)
        p.expect(",")
        start = p.pos + 1 if p.token == "(" else p.pos  # where mlir-opt reports a clash
        earlier = known.get(name)
        if p.accept("opaque"):
            p.expect(">")
            found = cls((), False, name, "opaque")
        else:
            known[name] = None
            found = cls._parse_body(p, name)
        if earlier and earlier is not found and not (earlier.is_recursive or found.is_recursive):
            if found.state == "opaque":
                raise p.error("redeclaring defined struct as opaque", start)
            raise p.error("identified type already used with a different body", start)
        known[name] = found
        return found

    @classmethod
    def _parse_body(cls, p: Parser, name: str | None) -> StructType:
        packed, start = p.accept("packed"), p.pos - 1
        members = p.delimited("(", lambda: read_type(p), ")")
        p.expect(">")
        for member in members:
            if isinstance(member, _NO_MEMBERS):
                raise p.error(f"invalid LLVM structure element type: '{member}'", start)
        return cls(tuple(members), packed, name)

    @cached_property
    def is_recursive(self) -> bool:
        pending: list[Attribute] = [self]
        for type in pending:
            pending += type.sub_elements if isinstance(type, LLVMType) else []
        return any(isinstance(type, StructType) and type.state == "reference" for type in pending)

    def body(self) -> str:
        parts = [] if self.name is None else [quote(self.name)]
        if self.state == "defined":
            parts.append(f"{'packed ' if self.packed else ''}({', '.join(map(short_text, self.members))})")
        elif self.state == "opaque":
            parts.append("opaque")
        return f"<{', '.join(parts)}>"

    def footprint(self, layout: DataLayout) -> Footprint | None:
        return layout.struct(self.members, self.packed) if self.state == "defined" else None


def _read_arguments(p: AttributeParser) -> tuple[tuple[Type, ...], tuple[int, ...]]:
    types, numbers = [], list[int]()
    while p.accept(","):
        if numbers or p.kind == "INTEGER":
            numbers.append(p.integer())
        else:
            types.append(read_type(p))
    return tuple(types), tuple(numbers)


def _arguments_text(types: tuple[Type, ...], numbers: tuple[int, ...]) -> str:
    return "".join([f", {type.text}" for type in types] + [f", {number}" for number in numbers])


_ARGUMENTS = Together(_read_arguments, _arguments_text)


class TargetExtType(LLVMType, name="llvm.target"):
    """A type that only one target knows, such as an image of SPIR-V."""

    name: str = parameter(STRING)
    types: tuple[Type, ...] = ()
    numbers: tuple[int, ...] = ()
    syntax = f"`<` $name `` {_ARGUMENTS}($types, $numbers) `>`"

    @property
    def has_zero(self) -> bool:
        return self.name.startswith("spirv.")

    @property
    def can_be_global(self) -> bool:
        return self.has_zero or self.name == "amdgcn.named.barrier"


ptr = PointerType()
void = VoidType()


def string_type(text: str) -> ArrayType:
    """The type of a global that holds `text`."""
    return ArrayType(len(to_bytes(text)), i8)


def is_float(type: Type) -> bool:
    return type.name in _FLOATS if isinstance(type, FloatType) else isinstance(type, PPCFP128Type)


def is_vector(type: Type) -> bool:
    """Whether LLVM has this vector type."""
    if not isinstance(type, VectorType) or type.rank != 1:
        return False
    return bool(SIGNLESS_INTEGER.holds(type.element)) or is_float(type.element) or isinstance(type.element, PointerType)


def is_scalable(type: Type) -> bool:
    return isinstance(type, VectorType) and type.is_scalable


def is_compatible_outside(type: Type) -> bool:
    """Whether LLVM has this kind of type, whatever it is made of."""
    if isinstance(type, VectorType):
        return type.rank == 1
    if isinstance(type, OpaqueType):  # the ptr dialect's pointer, in one of LLVM's address spaces
        return type.dialect == "ptr" and str(type.pieces[0]).startswith("ptr<#llvm.address_space<")
    return isinstance(type, LLVMType) or is_float(type) or bool(SIGNLESS_INTEGER.holds(type))


@cache
def is_compatible(type: Type) -> bool:
    """Whether LLVM has this type, and all that it is made of."""
    parts = [] if isinstance(type, TargetExtType) else type.sub_elements
    return is_compatible_outside(type) and all(map(is_compatible, parts))


def space_of(pointer: Value) -> int:
    assert isinstance(pointer.type, PointerType)
    return pointer.type.address_space


def scalar_of(type: Type) -> Type:
    return type.element if isinstance(type, VectorType) else type


def bools_like(type: Type) -> Type:
    return type.replace(element=i1) if isinstance(type, VectorType) else i1


@cache
def primitive_bits(type: Type) -> int:
    """The size of a number or a vector of numbers; 0 for any other type."""
    return DEFAULT_LAYOUT.bits(type) if isinstance(scalar_of(type), (IntegerType, FloatType, PPCFP128Type)) else 0


@cache
def member_type(container: Type, position: tuple[int, ...]) -> Type:
    """The type at `position` in nested structs and arrays. Raises ValueError if there is none."""
    for each in position:
        if isinstance(container, StructType) and 0 <= each < len(container.members):
            container = container.members[each]
        elif isinstance(container, ArrayType) and 0 <= each < container.size:
            container = container.element
        elif isinstance(container, (StructType, ArrayType)):
            raise ValueError(f"position out of bounds: {each}")
        else:
            raise ValueError(f"expected LLVM IR structure/array type, got: '{container}'")
    return container


def vector_of(element: Constraint | Type) -> Constraint:
    inner = as_constraint(element)
    words = f"LLVM dialect-compatible vector of {inner.words}"
    return Constraint(words, lambda type: is_vector(type) and inner.holds(scalar_of(type)))


def scalar_or_vector_of(element: Constraint | Type) -> Constraint:
    return as_constraint(element) | vector_of(element)


def pointer_in(*spaces: int) -> Constraint:
    return one_of(*[exactly(PointerType(space), f"LLVM pointer in address space {space}") for space in spaces])


def _is_opaque(type: Type) -> bool:
    return isinstance(type, StructType) and type.state == "opaque"


def _other_than(words: str, *kinds: type) -> Constraint:
    return Constraint(words, lambda type: is_compatible_outside(type) and not isinstance(type, kinds))


VALUE = _other_than("LLVM dialect-compatible type")
PRIMITIVE = _other_than("primitive LLVM type", VoidType, FuncType)
NON_AGGREGATE = _other_than("LLVM-compatible non-aggregate type", StructType, ArrayType)
LOADABLE = Constraint("LLVM type with size", lambda type: PRIMITIVE.holds(type) and not _is_opaque(type))
AGGREGATE = instance_of((StructType, ArrayType), "LLVM aggregate type")
STRUCT = instance_of(StructType, "LLVM structure type")
POINTER = instance_of(PointerType, "LLVM pointer type")
FLOAT = Constraint("floating point LLVM type", is_float)
VECTOR = Constraint("LLVM dialect-compatible vector type", is_vector)
BOOLS = scalar_or_vector_of(i1)
INTS, FLOATS, POINTERS = map(scalar_or_vector_of, (SIGNLESS_INTEGER, FLOAT, POINTER))
MASK = vector_of(i1)
