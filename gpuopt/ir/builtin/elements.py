"""Attributes that hold the elements of a vector or tensor: dense, sparse, or in a resource."""

from __future__ import annotations

import struct
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from gpuopt.ir.builtin.attributes import FloatAttr, IntegerAttr, integer_text, wrap
from gpuopt.ir.builtin.types import ComplexType, FloatType, IndexType, IntegerType, ShapedType, i1
from gpuopt.ir.interned import Attribute, Type, spelling
from gpuopt.ir.lazy import lazy
from gpuopt.ir.strings import keyword_or_string, quote

HEX_ABOVE = 100  # elements
Scalar = IntegerType | IndexType | FloatType


@cache
def scalar_of(element: Type) -> Scalar | None:
    """The number type that `element` is made of: itself, or the parts of a complex."""
    part = element.element if isinstance(element, ComplexType) else element
    return part if isinstance(part, Scalar) else None


@cache
def storage_bytes(element: Type) -> int:
    """The bytes that one element takes in `DenseAttr.data`."""
    scalar = scalar_of(element)
    assert scalar, element
    return max((scalar.width + 7) // 8, 1) * (1 if scalar is element else 2)


_STRUCT_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}


def pack_bits(parts: Sequence[int], scalar: Scalar) -> bytes:
    """Integers, or the bits of floats, as `DenseAttr.data` has them."""
    size, mask = storage_bytes(scalar), (1 << scalar.width) - 1
    masked = [part & mask for part in parts]
    if size in _STRUCT_CODES:
        return struct.pack(f"<{len(masked)}{_STRUCT_CODES[size]}", *masked)
    return b"".join([part.to_bytes(size, "little") for part in masked])


def _nest(shape: tuple[int, ...], texts: list[str]) -> str:
    for size in reversed(shape):
        texts = [f"[{', '.join(texts[i : i + size])}]" for i in range(0, len(texts), size)]
    return texts[0]


class ElementsAttr(Attribute):
    type: ShapedType

    @property
    def is_splat(self) -> bool:
        return False

    @property
    def is_contextual(self) -> bool:
        return not self.is_splat  # the printer may elide it

    @property
    def bare_text(self) -> str:
        """`untyped_text` for an op's syntax, where the printer may still elide it."""
        return spelling().bare_text_of(self) if self.is_contextual else self.untyped_text

    def spell(self) -> str:
        return f"{self.untyped_text} : {self.type.text}"


class DenseAttr(ElementsAttr):
    """Numbers, little-endian, each in whole bytes. A splat holds its one element once."""

    data: bytes

    @classmethod
    def canonical(cls, fields: tuple[ShapedType, bytes]) -> tuple[ShapedType, bytes]:
        type, data = fields
        first = data[: storage_bytes(type.element)]
        if first is data:
            return fields
        splat = first and data.endswith(first) and data == first * (len(data) // len(first))
        return type, first if splat else data

    @staticmethod
    def of_bits(type: ShapedType, parts: Sequence[int]) -> DenseAttr:
        """From integers, or the bits of floats: one element, or all. A complex takes two."""
        scalar = scalar_of(type.element)
        assert scalar, type
        return DenseAttr(type, pack_bits(parts, scalar))

    @staticmethod
    def of(type: ShapedType, values: Sequence[Any]) -> DenseAttr:
        """From Python numbers or scalar attributes: one for a splat, or all."""
        element = type.element
        encode: Callable[[Any], int] = element.format.encode if isinstance(element, FloatType) else int

        def encoded(value: object) -> int:
            if isinstance(value, FloatAttr):
                return value.bits
            return value.value if isinstance(value, IntegerAttr) else encode(value)

        return DenseAttr.of_bits(type, [encoded(value) for value in values])

    @property
    def is_splat(self) -> bool:
        return len(self.data) == storage_bytes(self.type.element)

    @lazy
    def stored(self) -> tuple[int, ...]:
        """The inverse of `of_bits`: one element for a splat."""
        scalar = scalar_of(self.type.element)
        assert scalar
        data, size = self.data, storage_bytes(scalar)
        parts: Sequence[int]
        if size in _STRUCT_CODES:
            parts = struct.unpack(f"<{len(data) // size}{_STRUCT_CODES[size]}", data)
        else:
            parts = [int.from_bytes(data[i : i + size], "little") for i in range(0, len(data), size)]
        return tuple(parts if isinstance(scalar, FloatType) else [wrap(p, scalar) for p in parts])

    def scalars(self) -> list[IntegerAttr | FloatAttr]:
        """The stored numbers as attributes: one for a splat."""
        scalar = scalar_of(self.type.element)
        assert scalar
        if isinstance(scalar, FloatType):
            return [FloatAttr(bits, scalar) for bits in self.stored]
        return [IntegerAttr(value, scalar) for value in self.stored]

    def bytes_of(self, start: int, count: int) -> bytes:
        """The `data` of some elements, which are not complex, with zeros in the bits that their type does not use."""
        element = self.type.element
        assert isinstance(element, Scalar)
        size = storage_bytes(element)
        data = self.data * count if self.is_splat else self.data[start * size : (start + count) * size]
        if spare := 8 * size - element.width:  # hex text may have set those
            cleared = bytearray(data)
            without_spare = bytes(range(256 >> spare)) * (1 << spare)  # maps each byte to its low bits
            top_bytes = slice(size - 1, None, size)
            cleared[top_bytes] = cleared[top_bytes].translate(without_spare)
            return bytes(cleared)
        return data

    def scalar_at(self, position: int) -> IntegerAttr | FloatAttr:
        """One of the numbers of all the elements, in row-major order. A complex has two."""
        scalar = scalar_of(self.type.element)
        assert scalar
        size = storage_bytes(scalar)
        start = position * size % len(self.data)
        bits = int.from_bytes(self.data[start : start + size], "little")
        return FloatAttr(bits, scalar) if isinstance(scalar, FloatType) else IntegerAttr(bits, scalar)

    @lazy
    def splat(self) -> IntegerAttr | FloatAttr | None:
        return self.scalar_at(0) if self.is_splat else None

    def values(self) -> list[Any]:
        """Every element as a Python number, in row-major order."""
        scalar = scalar_of(self.type.element)
        values = list(map(scalar.format.decode, self.stored) if isinstance(scalar, FloatType) else self.stored)
        return values * self.type.size if self.is_splat else values

    def literal(self, hex_above: int | None = HEX_ABOVE) -> str:
        """What stands between `dense<` and `>`."""
        if not self.data:
            return ""
        element = self.type.element
        if isinstance(element, FloatType) and len(self.data) == storage_bytes(element):
            return element.format.spell(int.from_bytes(self.data, "little"))
        if hex_above is not None and not self.is_splat and self.type.size > hex_above:
            return f'"0x{(self._packed() if element is i1 else self.data).hex().upper()}"'
        scalar = scalar_of(element)
        assert scalar
        if isinstance(scalar, FloatType):
            texts = [scalar.format.spell(bits) for bits in self.stored]
        else:
            texts = [integer_text(value, scalar) for value in self.stored]
        if scalar is not element:
            texts = [f"({real},{imag})" for real, imag in zip(texts[::2], texts[1::2], strict=True)]
        return texts[0] if self.is_splat else _nest(self.type.shape, texts)

    def _packed(self) -> bytes:
        """In hex, booleans take a bit each."""
        digits = self.data[::-1].translate(bytes.maketrans(b"\0\1", b"01"))
        return int(digits, 2).to_bytes((len(digits) + 7) // 8, "little")

    @property
    def untyped_text(self) -> str:
        return self.untyped_text_with(HEX_ABOVE)

    def untyped_text_with(self, hex_above: int | None) -> str:
        return f"dense<{self.literal(hex_above)}>"


class DenseStringsAttr(ElementsAttr):
    strings: tuple[str, ...]

    @classmethod
    def canonical(cls, fields: tuple[ShapedType, tuple[str, ...]]) -> tuple[ShapedType, tuple[str, ...]]:
        type, strings = fields
        return type, strings[:1] if len(set(strings)) == 1 else strings

    @property
    def is_splat(self) -> bool:
        return len(self.strings) == 1

    def literal(self) -> str:
        texts = [quote(string) for string in self.strings]
        return _nest(self.type.shape, texts) if len(texts) > 1 else "".join(texts)

    @property
    def untyped_text(self) -> str:
        return f"dense<{self.literal()}>"


class SparseAttr(ElementsAttr):
    indices: DenseAttr
    values: DenseAttr | DenseStringsAttr

    @property
    def untyped_text(self) -> str:
        return self.untyped_text_with(HEX_ABOVE)

    def untyped_text_with(self, hex_above: int | None) -> str:
        if not self.indices.type.size:
            return "sparse<>"
        values = self.values.literal(hex_above) if isinstance(self.values, DenseAttr) else self.values.literal()
        return f"sparse<{self.indices.literal(None)}, {values}>"


class Resource:
    """A named blob. Its bytes come later in the file than its uses, if at all."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.alignment = 1
        self.data: bytes | None = None


class DenseResourceAttr(ElementsAttr):
    resource: Resource

    @property
    def untyped_text(self) -> str:
        return f"dense_resource<{keyword_or_string(self.resource.name)}>"
