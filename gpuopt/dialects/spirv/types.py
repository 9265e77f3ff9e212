"""SPIR-V's pointers, arrays, cooperative matrices and structs, and the constraints on the types that its ops take."""

from __future__ import annotations

from gpuopt.dialects.spirv.attributes.enums import DECORATION, MATRIX_USE, SCOPE, STORAGE_CLASS, enumerant
from gpuopt.ir import (
    Attribute,
    AttributeParser,
    DialectType,
    FloatType,
    IntegerType,
    OpaqueType,
    Type,
    VectorType,
    bf16,
    i1,
    parameter,
)
from gpuopt.ir.builtin.data_layout import DataLayout, Footprint
from gpuopt.ir.builtin.types import f16, f32, f64, none
from gpuopt.ir.constraints import Constraint, exactly, instance_of
from gpuopt.ir.declare.attributes import dialect_of
from gpuopt.ir.declare.parameters import KEYWORD, TYPE, UINT32, ParameterKind, Together

VECTOR_LENGTHS = 2, 3, 4, 8, 16

# A decoration's name, and its value if it has one.
Decoration = tuple[str, Attribute | None]
MemberDecorations = tuple[tuple[Decoration, ...], ...]  # those of each member of a struct, or nothing if none has any


def _read_element(p: AttributeParser) -> Type:
    start, type = p.pos, p.type()
    if dialect_of(type) == "spirv":
        return type
    if isinstance(type, IntegerType):
        if not SCALAR.holds(type):
            raise p.error(f"only 1/8/16/32/64-bit integer type allowed but found '{type}'", start)
    elif isinstance(type, VectorType):
        if type.rank != 1:
            raise p.error(f"only 1-D vector allowed but found '{type}'", start)
        if type.size > 4:
            raise p.error(f"vector length has to be less than or equal to 4 but found {type.size}", start)
    elif not isinstance(type, FloatType):
        raise p.error(f"cannot use '{type}' to compose SPIR-V types", start)
    return type


def _read_stride(p: AttributeParser) -> int:
    start, stride = p.pos, int(UINT32.read(p))
    if not stride:
        raise p.error("ArrayStride must be greater than zero", start)
    return stride


def _read_storage(p: AttributeParser) -> str:
    """With the comma before it, which is where mlir-opt reports an unknown one."""
    start = p.pos
    p.expect(",")
    if (storage := p.keyword()) not in STORAGE_CLASS.numbers:
        raise p.error(f"unknown storage class: {storage}", start)
    return storage


def _read_size(p: AttributeParser) -> int:
    start, sizes = p.pos, p.dimensions()
    if len(sizes) != 1 or not 0 <= sizes[0] < 2**32:
        raise p.error("expected single integer for array element count", start)
    if not sizes[0]:
        raise p.error("expected array length greater than 0", start)
    return sizes[0]


def _read_rows_and_columns(p: AttributeParser) -> tuple[int, ...]:
    start, sizes = p.pos, p.dimensions()
    if len(sizes) != 2 or not all(0 <= size < 2**32 for size in sizes):
        raise p.error("expected row and column count", start)
    return sizes


_ELEMENT = ParameterKind(_read_element, TYPE.spell)
_STRIDE = ParameterKind(_read_stride, str)  # in bytes; 0 for no explicit layout
_STRIDED = "(`,` `stride` `` `=` `` $stride^)?"
_ROWS_AND_COLUMNS = Together(_read_rows_and_columns, lambda rows, columns: f"{rows}x{columns}x")


class PointerType(DialectType, name="spirv.ptr"):
    """A pointer to a type in a storage class."""

    pointee: Type = parameter(_ELEMENT)
    storage: str = parameter(ParameterKind(_read_storage, lambda storage: f", {storage}"))
    syntax = "`<` $pointee `` $storage `>`"


class ArrayType(DialectType, name="spirv.array"):
    """A fixed number of elements, `stride` bytes apart if it is laid out."""

    size: int = parameter(ParameterKind(_read_size, lambda size: f"{size} x"))
    element: Type = parameter(_ELEMENT)
    stride: int = parameter(_STRIDE, default=0)
    syntax = f"`<` $size $element {_STRIDED} `>`"

    def footprint(self, layout: DataLayout) -> Footprint:
        """As `layout` would place the elements, whatever `stride` says."""
        return layout.array(self.element, self.size)


class RuntimeArrayType(DialectType, name="spirv.rtarray"):
    """An array whose length is that of the buffer which it ends."""

    element: Type = parameter(_ELEMENT)
    stride: int = parameter(_STRIDE, default=0)
    syntax = f"`<` $element {_STRIDED} `>`"

    def footprint(self, layout: DataLayout) -> Footprint:
        return layout.array(self.element, 0)


class CooperativeMatrixType(DialectType, name="spirv.coopmatrix"):
    """A matrix that the invocations of a scope hold together."""

    rows: int
    columns: int
    element: Type = parameter(_ELEMENT)
    scope: str = parameter(enumerant(SCOPE.numbers, "invalid scope <id> attribute specification"))
    use: str = parameter(enumerant(MATRIX_USE.numbers, "invalid use <id> attribute specification"))
    syntax = f"`<` {_ROWS_AND_COLUMNS}($rows, $columns) `` $element `,` $scope `,` $use `>`"


_DECORATION_NAME = enumerant(DECORATION.numbers, "unknown attribute")


def _read_decorations(p: AttributeParser, is_sorted: bool = True) -> tuple[Decoration, ...]:
    decorations = p.separated(lambda: (_DECORATION_NAME.read(p), p.attribute() if p.accept("=") else None))
    if is_sorted:
        decorations.sort(key=lambda decoration: DECORATION.numbers[decoration[0]])
    return tuple(decorations)


def _decorations_text(decorations: tuple[Decoration, ...]) -> str:
    return ", ".join([f"{name}={value.untyped_text}" if value else name for name, value in decorations])


def _read_identifier(p: AttributeParser) -> str:
    identifier = p.keyword()
    if p.token == ">":
        raise p.error("recursive struct types are not supported")
    return identifier


def _read_members(p: AttributeParser, identifier: str) -> tuple[tuple[Type, ...], tuple[int, ...], MemberDecorations]:
    """`(f32 [0, NonWritable], i32 [4])`. Only a struct without an identifier has their decorations sorted."""
    members, offsets, decorations = [], [], list[tuple[Decoration, ...]]()

    def member() -> None:
        members.append(p.type())
        decorations.append(())
        if not p.accept("["):
            return
        if has_offset := p.kind == "INTEGER":
            offsets.append(UINT32.read(p))
            if len(offsets) != len(members):
                raise p.error("offset specification must be given for all members")
        if p.token != "]":
            if has_offset:
                p.expect(",")
            decorations[-1] = _read_decorations(p, is_sorted=not identifier)
        p.expect("]")

    p.delimited("(", member, ")")
    if offsets and len(offsets) != len(members):
        raise p.error("offset specification must be given for all members")
    return tuple(members), tuple(offsets), tuple(decorations) if any(decorations) else ()


def _members_text(members: tuple[Type, ...], offsets: tuple[int, ...], decorations: MemberDecorations) -> str:
    texts = []
    for position, type in enumerate(members):
        notes = [str(offsets[position])] if offsets else []
        if decorations and decorations[position]:
            notes.append(_decorations_text(decorations[position]))
        texts.append(f"{type.text} [{', '.join(notes)}]" if notes else type.text)
    return f"({', '.join(texts)})"


_MEMBERS = Together(_read_members, _members_text)


class StructType(DialectType, name="spirv.struct"):
    """Members of any types, each with its offset if it is laid out."""

    members: tuple[Type, ...]
    offsets: tuple[int, ...] = ()  # one for each member, or none
    decorations: tuple[Decoration, ...] = parameter(ParameterKind(_read_decorations, _decorations_text), default=())
    member_decorations: MemberDecorations = ()
    identifier: str = parameter(ParameterKind(_read_identifier, str, KEYWORD.starts), default="")
    syntax = f"""
        `<` ($identifier^ `,` ` `)? `` {_MEMBERS}(ref($identifier), $members, $offsets, $member_decorations)
        (`,` $decorations^)? `>`
    """

    def footprint(self, layout: DataLayout) -> Footprint:
        """As `layout` would place the members, whatever `offsets` say."""
        return layout.struct(self.members)


def member_count(type: Type) -> int | None:
    """How many parts a composite has, if that is known before run time."""
    if isinstance(type, StructType):
        return len(type.members)
    return type.size if isinstance(type, (ArrayType, VectorType)) else None


def member_type(type: Type, position: int) -> Type | None:
    """The type of a part of a composite. Only for a struct must `position` be in range."""
    if isinstance(type, StructType):
        return type.members[position]
    return type.element if isinstance(type, (ArrayType, RuntimeArrayType, VectorType, CooperativeMatrixType)) else None


def is_unmodelled(type: Type) -> bool:
    """Whether it is one of the SPIR-V types that only pass through, such as images and matrices."""
    return isinstance(type, OpaqueType) and type.dialect == "spirv"


def vector_of(element: Constraint, noun: str = "fixed-length vector") -> Constraint:
    def holds(type: Type) -> object:
        if not isinstance(type, VectorType) or type.rank != 1 or type.is_scalable:
            return False
        return type.size in VECTOR_LENGTHS and element.holds(type.element)

    return Constraint(f"{noun} of {element.words} values of length 2/3/4/8/16", holds)


def scalar_or_vector(element: Constraint) -> Constraint:
    return element | vector_of(element)


def matrix_of(element: Constraint) -> Constraint:
    words = f"Cooperative Matrix of {element.words} values"
    return Constraint(words, lambda type: isinstance(type, CooperativeMatrixType) and element.holds(type.element))


def or_matrix(element: Constraint) -> Constraint:
    return scalar_or_vector(element) | matrix_of(element)


BOOL = exactly(i1, "bool")
INTEGER = Constraint("8/16/32/64-bit integer", lambda t: isinstance(t, IntegerType) and t.width in (8, 16, 32, 64))
UNSIGNED = Constraint(
    "8/16/32/64-bit signless/unsigned integer",
    lambda t: isinstance(t, IntegerType) and t.sign != "s" and INTEGER.holds(t),
)
FLOAT = Constraint("16/32/64-bit float", lambda type: type in (f16, f32, f64))
ANY_FLOAT = FLOAT | exactly(bf16, "BFloat16")
NUMBER = INTEGER | ANY_FLOAT
SCALAR = NUMBER | BOOL
VECTOR = vector_of(BOOL | NUMBER, "vector")
BOOLS, INTEGERS, FLOATS = map(scalar_or_vector, (BOOL, INTEGER, FLOAT))
INTEGERS_OR_MATRIX = or_matrix(INTEGER)
POINTER = instance_of(PointerType, "any SPIR-V pointer type")
STRUCT = instance_of(StructType, "any SPIR-V struct type")
_AGGREGATE = Constraint(
    "any SPIR-V array type or any SPIR-V runtime array type or any SPIR-V struct type or "
    "any SPIR-V cooperative matrix type or any SPIR-V matrix type",
    lambda type: (
        isinstance(type, (ArrayType, RuntimeArrayType, StructType, CooperativeMatrixType)) or is_unmodelled(type)
    ),
)
COMPOSITE = (VECTOR | _AGGREGATE).called(f"{VECTOR.words} or {_AGGREGATE.words} or any SPIR-V tensorArm type")
_MODELLED = exactly(none, "void") | BOOL | NUMBER | VECTOR | POINTER | _AGGREGATE
ANY_TYPE = _MODELLED.called(
    f"{_MODELLED.words} or any SPIR-V sampled image type or any SPIR-V image type or any SPIR-V tensorArm type"
)
