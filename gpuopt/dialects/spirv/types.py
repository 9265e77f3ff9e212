"""SPIR-V's pointers, arrays, matrices and structs, and the constraints on the types that its ops take."""

from __future__ import annotations

from typing import Self

from gpuopt.dialects.spirv.attributes.enums import DECORATION, MATRIX_USE, SCOPE, STORAGE_CLASS
from gpuopt.dialects.spirv.attributes.records import known_keyword, unsigned_word
from gpuopt.ir import Attribute, DialectType, FloatType, IntegerType, OpaqueType, Parser, Type, VectorType, bf16, i1
from gpuopt.ir.builtin.data_layout import DataLayout, Footprint
from gpuopt.ir.builtin.types import f16, f32, f64, none
from gpuopt.ir.constraints import Constraint, exactly, instance_of

VECTOR_LENGTHS = 2, 3, 4, 8, 16

# A decoration's name, and its value if it has one.
Decoration = tuple[str, Attribute | None]


def _parse_member(p: Parser) -> Type:
    start, type = p.pos, p.type()
    if isinstance(type, DialectType | OpaqueType) and type.text.startswith("!spirv"):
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


def _parse_stride(p: Parser) -> int:
    if not p.accept(","):
        return 0
    p.expect("stride")
    p.expect("=")
    start, stride = p.pos, unsigned_word(p)
    if not stride:
        raise p.error("ArrayStride must be greater than zero", start)
    return stride


def _stride_text(stride: int) -> str:
    return f", stride={stride}" if stride else ""


class PointerType(DialectType, name="spirv.ptr"):
    pointee: Type
    storage: str

    @classmethod
    def parse(cls, p: Parser) -> Self:
        p.expect("<")
        pointee = _parse_member(p)
        start = p.pos
        p.expect(",")
        if (storage := p.keyword()) not in STORAGE_CLASS.numbers:
            raise p.error(f"unknown storage class: {storage}", start)
        p.expect(">")
        return cls(pointee, storage)

    def body(self) -> str:
        return f"<{self.pointee.text}, {self.storage}>"


class ArrayType(DialectType, name="spirv.array"):
    size: int
    element: Type
    stride: int = 0  # in bytes; 0 for no explicit layout

    @classmethod
    def parse(cls, p: Parser) -> Self:
        p.expect("<")
        start, sizes = p.pos, p.dimensions()
        if len(sizes) != 1 or not 0 <= sizes[0] < 2**32:
            raise p.error("expected single integer for array element count", start)
        if not sizes[0]:
            raise p.error("expected array length greater than 0", start)
        element, stride = _parse_member(p), _parse_stride(p)
        p.expect(">")
        return cls(sizes[0], element, stride)

    def body(self) -> str:
        return f"<{self.size} x {self.element.text}{_stride_text(self.stride)}>"

    def footprint(self, layout: DataLayout) -> Footprint:
        """As `layout` would place the elements, whatever `stride` says."""
        return layout.array(self.element, self.size)


class RuntimeArrayType(DialectType, name="spirv.rtarray"):
    element: Type
    stride: int = 0

    @classmethod
    def parse(cls, p: Parser) -> Self:
        p.expect("<")
        element, stride = _parse_member(p), _parse_stride(p)
        p.expect(">")
        return cls(element, stride)

    def body(self) -> str:
        return f"<{self.element.text}{_stride_text(self.stride)}>"

    def footprint(self, layout: DataLayout) -> Footprint:
        return layout.array(self.element, 0)


class CooperativeMatrixType(DialectType, name="spirv.coopmatrix"):
    rows: int
    columns: int
    element: Type
    scope: str
    use: str

    @classmethod
    def parse(cls, p: Parser) -> Self:
        p.expect("<")
        start, sizes = p.pos, p.dimensions()
        if len(sizes) != 2 or not all(0 <= size < 2**32 for size in sizes):
            raise p.error("expected row and column count", start)
        element = _parse_member(p)
        p.expect(",")
        scope = known_keyword(p, SCOPE.numbers, "invalid scope <id> attribute specification")
        p.expect(",")
        use = known_keyword(p, MATRIX_USE.numbers, "invalid use <id> attribute specification")
        p.expect(">")
        return cls(sizes[0], sizes[1], element, scope, use)

    def body(self) -> str:
        return f"<{self.rows}x{self.columns}x{self.element.text}, {self.scope}, {self.use}>"


def _parse_decoration(p: Parser) -> Decoration:
    name = known_keyword(p, DECORATION.numbers, "unknown attribute")
    return name, p.attribute() if p.accept("=") else None


def _sorted(decorations: list[Decoration]) -> tuple[Decoration, ...]:
    return tuple(sorted(decorations, key=lambda decoration: DECORATION.numbers[decoration[0]]))


def _decoration_texts(decorations: tuple[Decoration, ...]) -> list[str]:
    return [f"{name}={value.untyped_text}" if value else name for name, value in decorations]


class StructType(DialectType, name="spirv.struct"):
    members: tuple[Type, ...]
    offsets: tuple[int, ...] = ()  # one for each member, or none
    decorations: tuple[Decoration, ...] = ()
    member_decorations: tuple[tuple[Decoration, ...], ...] = ()  # one for each member, or none
    identifier: str = ""

    @classmethod
    def parse(cls, p: Parser) -> Self:
        members, offsets, member_decorations = [], [], []

        def member() -> None:
            members.append(p.type())
            decorations = []
            if p.accept("["):
                if has_offset := p.kind == "INTEGER":
                    offsets.append(unsigned_word(p))
                    if len(offsets) != len(members):
                        raise p.error("offset specification must be given for all members")
                if p.token != "]":
                    if has_offset:
                        p.expect(",")
                    decorations = p.separated(lambda: _parse_decoration(p))
                p.expect("]")
            member_decorations.append(tuple(decorations) if identifier else _sorted(decorations))

        p.expect("<")
        identifier = p.keyword() if p.at_keyword() else ""
        if identifier:
            if p.token == ">":
                raise p.error("recursive struct types are not supported")
            p.expect(",")
        p.delimited("(", member, ")")
        if offsets and len(offsets) != len(members):
            raise p.error("offset specification must be given for all members")
        own = p.separated(lambda: _parse_decoration(p)) if p.accept(",") else []
        p.expect(">")
        each = tuple(member_decorations) if any(member_decorations) else ()
        return cls(tuple(members), tuple(offsets), _sorted(own), each, identifier)

    def decorations_of(self, member: int) -> tuple[Decoration, ...]:
        return self.member_decorations[member] if self.member_decorations else ()

    def body(self) -> str:
        members = []
        for position, type in enumerate(self.members):
            notes = [
                *map(str, self.offsets[position : position + 1]),
                *_decoration_texts(self.decorations_of(position)),
            ]
            members.append(f"{type.text} [{', '.join(notes)}]" if notes else type.text)
        parts = [self.identifier, f"({', '.join(members)})", *_decoration_texts(self.decorations)]
        return f"<{', '.join(filter(None, parts))}>"

    def footprint(self, layout: DataLayout) -> Footprint:
        """As `layout` would place the members, whatever `offsets` say."""
        return layout.struct(self.members)


def member_count(type: Type) -> int | None:
    """How many parts a composite has, if that is known before run time."""
    if isinstance(type, StructType):
        return len(type.members)
    return type.size if isinstance(type, ArrayType | VectorType) else None


def member_type(type: Type, position: int) -> Type | None:
    """The type of a part of a composite. Only for a struct must `position` be in range."""
    if isinstance(type, StructType):
        return type.members[position]
    return type.element if isinstance(type, ArrayType | RuntimeArrayType | VectorType | CooperativeMatrixType) else None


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
FLOAT = Constraint("16/32/64-bit float", lambda type: type in (f16, f32, f64))
ANY_FLOAT = FLOAT | exactly(bf16, "BFloat16")
NUMBER = INTEGER | ANY_FLOAT
SCALAR = NUMBER | BOOL
VECTOR = vector_of(BOOL | NUMBER, "vector")
BOOLS, INTEGERS, FLOATS = map(scalar_or_vector, (BOOL, INTEGER, FLOAT))
POINTER = instance_of(PointerType, "any SPIR-V pointer type")
STRUCT = instance_of(StructType, "any SPIR-V struct type")
_AGGREGATE = Constraint(
    "any SPIR-V array type or any SPIR-V runtime array type or any SPIR-V struct type or "
    "any SPIR-V cooperative matrix type or any SPIR-V matrix type",
    lambda type: (
        isinstance(type, ArrayType | RuntimeArrayType | StructType | CooperativeMatrixType) or is_unmodelled(type)
    ),
)
COMPOSITE = (VECTOR | _AGGREGATE).called(f"{VECTOR.words} or {_AGGREGATE.words} or any SPIR-V tensorArm type")
_MODELLED = exactly(none, "void") | BOOL | NUMBER | VECTOR | POINTER | _AGGREGATE
ANY_TYPE = _MODELLED.called(
    f"{_MODELLED.words} or any SPIR-V sampled image type or any SPIR-V image type or any SPIR-V tensorArm type"
)
