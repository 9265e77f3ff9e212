"""What an instruction takes: a register, or one of LLVM's constants."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from gpuopt.dialects import llvm
from gpuopt.ir import (
    ArrayAttr,
    Attribute,
    ComplexType,
    Decline,
    DenseAttr,
    ElementsAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    StringAttr,
    SymbolRef,
    Type,
    VectorType,
    f64,
    i1,
    i32,
    quote,
    to_signed,
)
from gpuopt.ir.builtin.elements import DenseResourceAttr, SparseAttr, storage_bytes
from gpuopt.targets.llvm_ir.spelling import global_name, listed, struct_body, type_text, words


class Operand:
    """As a string it is written with its type: `i32 %v1`."""

    def __init__(self, type: Type, text: str) -> None:
        self.type = type
        self.text = text

    def __str__(self) -> str:
        return f"{type_text(self.type)} {self.text}"


class Constant(Operand):
    """Unless it is of a subclass, one that we cannot look into: a string, or an expression."""


class Number(Constant):
    """An integer or a float, held as its bits."""

    type: IntegerType | FloatType

    def __init__(self, type: Type, bits: int) -> None:
        if not isinstance(type, (IntegerType, FloatType)):
            raise Decline(f"a number is no constant of type '{type}'")
        self.bits = bits & ((1 << type.width) - 1)
        if isinstance(type, FloatType):
            super().__init__(type, _float_text(type, self.bits))
        elif type is i1:
            super().__init__(type, "true" if self.bits else "false")
        else:
            super().__init__(type, str(to_signed(bits, type.width)))

    @property
    def signed(self) -> int:
        return to_signed(self.bits, self.type.width)


def _float_text(type: FloatType, bits: int) -> str:
    if type.name == "f128":  # the lower half comes first
        return f"0xL{bits % 2**64:016X}{bits >> 64:016X}"
    if type.name not in ("f32", "f64"):
        letter = {"f16": "H", "bf16": "R"}.get(type.name, "K")
        return f"0x{letter}{bits:0{type.width // 4}X}"
    # LLVM reads both as doubles, which must be exact.
    value = type.format.decode(bits)
    if math.isfinite(value) and float(short := f"{value:e}") == value:
        return short
    if type is not f64:
        bits = _widened_nan(bits) if math.isnan(value) else f64.format.encode(value)
    return f"0x{bits:016X}"


def _widened_nan(bits: int) -> int:
    """The f64 that has the sign and the payload of this f32."""
    sign, payload = bits >> 31, bits % 2**23
    return (sign << 63) | (0x7FF << 52) | (payload << 29)


class Uniform(Constant):
    """The same all through."""

    def __init__(self, type: Type, keyword: Literal["poison", "undef", "zeroinitializer"]) -> None:
        super().__init__(type, keyword)
        self.keyword = keyword


class Address(Constant):
    """A number of bytes from a symbol, or from address 0. `extent` is the symbol's size, if known."""

    def __init__(
        self, type: Type, symbol: str | None, extent: int = 0, offset: Number | None = None, flags: str = ""
    ) -> None:
        self.symbol, self.extent, self.flags = symbol, extent, flags
        self.offset = offset.signed if offset else 0
        text = "null" if symbol is None else global_name(symbol)
        if self.offset and symbol is None:
            text = f"inttoptr ({offset} to {type_text(type)})"
        elif self.offset:
            text = words("getelementptr", flags, f"(i8, {type_text(type)} {text}, {offset})")
        super().__init__(type, text)


class Aggregate(Constant):
    """A struct, an array or a vector. A scalable vector holds one item, which it repeats."""

    def __init__(self, type: Type, items: list[Constant]) -> None:
        self.type = type
        self._items = items
        # Once `with_item` has taken the list: the aggregate that has it, and the position and item that it replaced.
        self._lent: tuple[Aggregate, int, Constant] | None = None

    def with_item(self, position: int, item: Constant) -> Aggregate:
        """The result takes this one's list, so that a table is filled item by item in linear time."""
        items = self.items
        changed = Aggregate(self.type, items)
        self._lent = changed, position, items[position]
        items[position] = item
        return changed

    @property
    def items(self) -> list[Constant]:
        """Good until the next `with_item`."""
        if self._lent:
            holder, replaced = self, dict[int, Constant]()
            while holder._lent:
                holder, position, item = holder._lent
                replaced.setdefault(position, item)
            self._items = [replaced.get(position, item) for position, item in enumerate(holder._items)]
            self._lent = None
        return self._items

    @cached_property
    def text(self) -> str:  # type: ignore[override]
        if isinstance(self.type, llvm.StructType):
            return struct_body(self.type, self.items)
        if isinstance(self.type, llvm.ArrayType):
            return f"[{listed(self.items)}]"
        texts = {item.text for item in self.items}
        return f"splat ({self.items[0]})" if len(texts) == 1 else f"<{listed(self.items)}>"


def integer(value: int, type: Type = i32) -> Number:
    return Number(type, value)


def poison(type: Type) -> Uniform:
    return Uniform(type, "poison")


def is_poison(operand: Operand) -> bool:
    return isinstance(operand, Uniform) and operand.keyword == "poison"


def zero(type: Type) -> Constant:
    if isinstance(type, llvm.PointerType):
        return Address(type, None)
    return Number(type, 0) if isinstance(type, (IntegerType, FloatType)) else Uniform(type, "zeroinitializer")


def member_types(type: Type) -> Sequence[Type]:
    if isinstance(type, (VectorType, llvm.ArrayType)):
        return [type.element] * (1 if llvm.is_scalable(type) else type.size)
    if isinstance(type, llvm.StructType):
        return type.members
    raise Decline(f"a value of type '{type}' has no members")


def _uniform_part(whole: Uniform, type: Type) -> Constant:
    return zero(type) if whole.keyword == "zeroinitializer" else Uniform(type, whole.keyword)


def as_aggregate(whole: Operand) -> Aggregate | None:
    """A constant aggregate or vector with its parts spelled out, if they are known."""
    if isinstance(whole, Uniform):
        types = member_types(whole.type)
        parts = {type: _uniform_part(whole, type) for type in set(types)}
        return Aggregate(whole.type, [parts[type] for type in types])
    return whole if isinstance(whole, Aggregate) else None


def members(whole: Operand) -> Sequence[Constant] | None:
    aggregate = as_aggregate(whole)
    return aggregate.items if aggregate else None


def member(whole: Operand, position: int) -> Constant | None:
    """One of the `members`, in constant time. None if it is unknown, or there is none at that position."""
    if isinstance(whole, Uniform) and isinstance(whole.type, llvm.ArrayType):
        return _uniform_part(whole, whole.type.element) if 0 <= position < whole.type.size else None
    parts = members(whole)
    return parts[position] if parts and 0 <= position < len(parts) else None


def constant_of(attr: Attribute, type: Type) -> Constant:
    match attr:
        case IntegerAttr() if isinstance(type, IntegerType):
            return Number(type, attr.value)
        case FloatAttr() if attr.type is type or (isinstance(type, IntegerType) and type.width == attr.type.width):
            return Number(type, attr.bits)
        case FloatAttr() if isinstance(type, (VectorType, llvm.ArrayType)):
            return Aggregate(type, [constant_of(attr, type.element)] * len(member_types(type)))
        case StringAttr() if type is llvm.string_type(attr.value):
            return Constant(type, "c" + quote(attr.value))
        case SymbolRef() if isinstance(type, llvm.PointerType):
            return Address(type, attr.root)
        case ArrayAttr() if len(attr.items) == len(types := member_types(type)):
            return Aggregate(type, list(map(constant_of, attr.items, types)))
        case ElementsAttr():
            return _elements(attr, type)
        case llvm.ZeroAttr():
            return zero(type)
        case llvm.UndefAttr():
            return Uniform(type, "undef")
        case llvm.PoisonAttr():
            return poison(type)
    raise Decline(f"its value is no constant of type '{type}'")


def _elements(attr: ElementsAttr, type: Type) -> Constant:
    levels = [type]
    while isinstance(levels[-1], (VectorType, llvm.ArrayType)):
        levels.append(levels[-1].element)
    scalar = levels.pop()
    # Numbers that need no conversion are not made attributes, which would be kept for good.
    is_plain = attr.type.element is scalar and isinstance(scalar, (IntegerType, FloatType))
    scalars: Sequence[int | Attribute] = attr.stored if is_plain and isinstance(attr, DenseAttr) else _scalars(attr)
    is_splat = len(scalars) == 1
    if not is_splat and len(scalars) != math.prod([len(member_types(level)) for level in levels]):
        raise Decline(f"its value has {len(scalars)} elements, which do not make a '{type}'")
    known = {
        each: Number(scalar, each) if isinstance(each, int) else constant_of(each, scalar) for each in set(scalars)
    }
    if all(isinstance(each, Number) and not each.bits for each in known.values()):
        return zero(type)
    items = [known[each] for each in scalars]
    for level in reversed(levels):
        size = len(member_types(level))
        groups = [items * size] if is_splat else [items[at : at + size] for at in range(0, len(items), size)]
        items = [Aggregate(level, group) for group in groups]
    return items[0]


def _scalars(attr: ElementsAttr) -> Sequence[Attribute]:
    """One for a splat, or else all. A complex number is an array of its two parts."""
    element = attr.type.element
    if isinstance(attr, DenseResourceAttr):
        data = attr.resource.data
        if data is None or len(data) != attr.type.size * storage_bytes(element):
            raise Decline(f"the resource {quote(attr.resource.name)} is missing, or of another size")
        attr = DenseAttr(attr.type, data)
    if isinstance(attr, DenseAttr):
        parts: Sequence[Attribute] = attr.scalars()
        is_complex = isinstance(element, ComplexType)
        return [ArrayAttr(pair) for pair in zip(parts[::2], parts[1::2], strict=True)] if is_complex else parts
    if isinstance(attr, SparseAttr) and isinstance(attr.values, DenseAttr):
        given, indices, rank = _scalars(attr.values), attr.indices.values(), attr.type.rank
        scalars: list[Attribute] = [llvm.ZeroAttr()] * attr.type.size
        for number in range(len(indices) // rank if rank else 0):
            position = 0
            for size, at in zip(attr.type.shape, indices[number * rank : (number + 1) * rank], strict=True):
                position = position * size + at
            scalars[position] = given[number % len(given)]
        return scalars
    raise Decline("its elements are not numbers")
