"""The builtin types."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import cache
from typing import ClassVar

from gpuopt.ir.builtin.floats import FORMATS, FloatFormat
from gpuopt.ir.interned import Attribute, Type, dialect_symbol, joined_text
from gpuopt.ir.lazy import lazy

# A size, stride or offset that is known only at run time. MLIR stores it as this same number.
DYNAMIC = -(2**63)


def types_text(types: Iterable[Type]) -> str:
    return ", ".join([each.text for each in types])


def results_text(types: tuple[Type, ...] | list[Type]) -> str:
    """What follows `->`: in parentheses, unless it is one type that is no function."""
    if len(types) == 1 and not isinstance(types[0], FunctionType):
        return types[0].text
    return f"({types_text(types)})"


def size_text(size: int) -> str:
    return "?" if size == DYNAMIC else str(size)


class IntegerType(Type):
    """`i32`; with a `sign`, `si32` or `ui32`."""

    width: int
    sign: str = ""  # "" for signless, "s" or "u"

    def spell(self) -> str:
        return f"{self.sign}i{self.width}"


class IndexType(Type):
    """`index`, the integer of sizes and positions."""

    width: ClassVar[int] = 64  # of its constants, whatever the target
    sign: ClassVar[str] = ""

    def spell(self) -> str:
        return "index"


class FloatType(Type):
    """A float type, by its name in the IR: `f32`, `bf16`, `f8E4M3FN`."""

    name: str

    @lazy
    def format(self) -> FloatFormat:
        return FORMATS[self.name]

    @lazy
    def width(self) -> int:
        return self.format.width

    def spell(self) -> str:
        return self.name


class NoneType(Type):
    def spell(self) -> str:
        return "none"


class ComplexType(Type):
    """`complex<f32>`."""

    element: Type

    def spell(self) -> str:
        return f"complex<{self.element.text}>"


class TupleType(Type):
    """`tuple<i32, f32>`."""

    types: tuple[Type, ...]

    @property
    def alias(self) -> str | None:
        return "tuple" if len(self.types) > 16 else None

    def spell(self) -> str:
        return f"tuple<{types_text(self.types)}>"


class FunctionType(Type):
    """`(i32, i32) -> f32`."""

    inputs: tuple[Type, ...]
    results: tuple[Type, ...]

    def spell(self) -> str:
        return f"({types_text(self.inputs)}) -> {results_text(self.results)}"


class OpaqueType(Type):
    """A type that we do not model: its text, and the attributes that stood in that as aliases."""

    dialect: str
    pieces: tuple[str | Attribute, ...]

    def spell(self) -> str:
        return dialect_symbol("!", self.dialect, joined_text(self.pieces))


class ShapedType(Type):
    """A ranked vector, tensor or memref."""

    shape: tuple[int, ...]
    element: Type

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def is_static(self) -> bool:
        return DYNAMIC not in self.shape

    @property
    def size(self) -> int:
        """The number of elements of a static shape."""
        return math.prod(self.shape)

    def _shape_text(self) -> str:
        return "".join([size_text(size) + "x" for size in self.shape]) + self.element.text


class VectorType(ShapedType):
    """`vector<4x8xf32>`."""

    scalable: tuple[bool, ...] = ()  # one for each dimension; all false if left out

    @classmethod
    def canonical(cls, fields: tuple[tuple[int, ...], Type, tuple[bool, ...]]) -> tuple[object, ...]:
        shape, element, scalable = fields
        return fields if len(scalable) == len(shape) or any(scalable) else (shape, element, (False,) * len(shape))

    @property
    def is_scalable(self) -> bool:
        return any(self.scalable)

    def spell(self) -> str:
        sizes = zip(self.shape, self.scalable, strict=True)
        shape = "".join([f"[{size}]x" if scalable else f"{size}x" for size, scalable in sizes])
        return f"vector<{shape}{self.element.text}>"


class TensorType(ShapedType):
    """`tensor<4x?xf32>`, where `?` is `DYNAMIC`."""

    encoding: Attribute | None = None

    def spell(self) -> str:
        encoding = f", {self.encoding.text}" if self.encoding else ""
        return f"tensor<{self._shape_text()}{encoding}>"


class Layout(Attribute):
    """How a memref's indices map to memory: a strided layout or an affine map."""

    @property
    def is_identity(self) -> bool:
        return False

    def strides_and_offset(self, shape: tuple[int, ...]) -> tuple[tuple[int, ...], int] | None:
        """None if the layout is not strided."""
        raise NotImplementedError


class StridedLayout(Layout):
    """`strided<[8, 1], offset: 2>`."""

    strides: tuple[int, ...]
    offset: int = 0

    def strides_and_offset(self, shape: tuple[int, ...]) -> tuple[tuple[int, ...], int]:
        return self.strides, self.offset

    def spell(self) -> str:
        offset = f", offset: {size_text(self.offset)}" if self.offset else ""
        return f"strided<[{', '.join(map(size_text, self.strides))}]{offset}>"


def row_major_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    strides, running = [], 1
    for size in reversed(shape):
        strides.append(running)
        running = DYNAMIC if size <= 0 or running == DYNAMIC else running * size
    return tuple(reversed(strides))


def _canonical_space(space: Attribute | None) -> Attribute | None:
    """Memory space 0 is the default one, which has no attribute."""
    # Only an `IntegerAttr` has both. Its module imports this one, so it cannot be named here.
    is_zero = getattr(space, "value", None) == 0 and hasattr(space, "signed")
    return None if is_zero else space


class MemRefType(ShapedType):
    """`memref<4x?xf32>`, where `?` is `DYNAMIC`; it may have a `layout` and a memory `space`."""

    layout: Layout | None = None  # None for the identity
    space: Attribute | None = None

    @classmethod
    def canonical(cls, fields: tuple[tuple[int, ...], Type, Layout | None, Attribute | None]) -> tuple[object, ...]:
        shape, element, layout, space = fields
        if layout is None and space is None:
            return fields
        return shape, element, None if layout and layout.is_identity else layout, _canonical_space(space)

    @property
    def has_identity_layout(self) -> bool:
        """MLIR counts `strided<[1]>` as the identity too, though it keeps that spelling."""
        return self.layout is None or self.layout is StridedLayout((1,))

    @lazy
    def strides_and_offset(self) -> tuple[tuple[int, ...], int] | None:
        """None if the layout is not strided."""
        if self.layout is None:
            return row_major_strides(self.shape), 0
        return self.layout.strides_and_offset(self.shape)

    def spell(self) -> str:
        extras = "".join([f", {each.short_text}" for each in (self.layout, self.space) if each])
        return f"memref<{self._shape_text()}{extras}>"


class UnrankedTensorType(Type):
    element: Type

    def spell(self) -> str:
        return f"tensor<*x{self.element.text}>"


class UnrankedMemRefType(Type):
    element: Type
    space: Attribute | None = None

    @classmethod
    def canonical(cls, fields: tuple[Type, Attribute | None]) -> tuple[object, ...]:
        return fields[0], _canonical_space(fields[1])

    def spell(self) -> str:
        space = f", {self.space.short_text}" if self.space else ""
        return f"memref<*x{self.element.text}{space}>"


TENSORS = (TensorType, UnrankedTensorType)
MEMREFS = (MemRefType, UnrankedMemRefType)
CONTAINERS = (ShapedType, UnrankedTensorType, UnrankedMemRefType)


def element_of(type: Type) -> Type:
    """The element type of a vector, tensor or memref; any other type itself."""
    return type.element if isinstance(type, CONTAINERS) else type


@cache
def with_element(type: Type, element: Type) -> Type:
    """`element` in the shape of `type`."""
    return type.replace(element=element) if isinstance(type, CONTAINERS) else element


def bit_width(type: Type) -> int | None:
    """The width of an integer or float type."""
    return type.width if isinstance(type, (IntegerType, FloatType)) else None


def element_width(type: Type) -> int:
    """The bits in a number, or in each number of a container."""
    element = element_of(type)
    assert isinstance(element, (IntegerType, IndexType, FloatType)), type
    return element.width


def bools_like(type: Type) -> Type:
    """What a comparison of two values of this type gives."""
    return with_element(type, i1)


def vector_shape(type: Type) -> tuple[int, ...]:
    """Empty for any other type."""
    return type.shape if isinstance(type, VectorType) else ()


def vector_size(type: Type) -> int:
    """The number of elements. Any other type counts as one."""
    return type.size if isinstance(type, VectorType) else 1


def shapes_compatible(a: Type, b: Type) -> bool:
    """Whether both are scalars, or containers whose shapes can be equal at run time."""
    if not isinstance(a, ShapedType) or not isinstance(b, ShapedType):
        return isinstance(a, CONTAINERS) == isinstance(b, CONTAINERS)
    pairs = zip(a.shape, b.shape, strict=False)
    return a.rank == b.rank and all(x == y or DYNAMIC in (x, y) for x, y in pairs)


i1, i8, i16, i32, i64 = (IntegerType(width) for width in (1, 8, 16, 32, 64))
bf16, f16, f32, f64 = (FloatType(name) for name in ("bf16", "f16", "f32", "f64"))
index = IndexType()
none = NoneType()
