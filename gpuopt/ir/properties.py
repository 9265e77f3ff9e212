"""The kinds of property. A kind ties an attribute to the plain Python value that an op's field
shows, and knows the attribute's constraint and its syntax inside an op."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from gpuopt.ir.builtin.affine import AffineMap, IntegerSet
from gpuopt.ir.builtin.attributes import (
    UNIT,
    ArrayAttr,
    DenseArrayAttr,
    DictAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRef,
    integer_text,
    type_of,
)
from gpuopt.ir.builtin.elements import ElementsAttr
from gpuopt.ir.builtin.types import FloatType, FunctionType, IndexType, IntegerType, f32, f64, i1, i32, i64, index, none
from gpuopt.ir.constraints import class_words, exactly
from gpuopt.ir.declare.tokens import AttributeParser
from gpuopt.ir.interned import Attribute, Type, intern
from gpuopt.ir.lazy import Memo
from gpuopt.ir.strings import symbol_text

A = TypeVar("A", bound=Attribute)


def read_attribute(p: AttributeParser, storage: type[A] | tuple[type[A], ...], type: Type | None = None) -> A:
    """The next attribute, which must be of the class `storage`. With a `type`, a literal is of that type."""
    start, attr = p.pos, p.attribute(type)
    if not isinstance(attr, storage):
        raise p.error("invalid kind of attribute specified", start)
    return attr


class PropKind:
    """Attributes of one class, which the field shows as they are. Subclasses show plain values."""

    def __init__(
        self,
        storage: type[Attribute] | tuple[type[Attribute], ...],
        words: str,
        test: Callable[[Any], object] | None = None,
    ) -> None:
        self.storage = storage
        self.words = words
        self.test = test
        self.members = Memo(self.holds)
        # A dialect's attribute reads what follows its name.
        self.read_stripped: Callable[[AttributeParser], Attribute] | None = getattr(storage, "parse", None)

    def holds(self, attr: Attribute) -> object:
        return isinstance(attr, self.storage) and (self.test is None or self.test(attr))

    def stores(self, attr: Attribute) -> object:
        """Whether the generic form can be read with this as the property. The verifier checks the rest."""
        return isinstance(attr, self.storage)

    def where(self, words: str, test: Callable[[Any], object]) -> PropKind:
        """This kind, narrowed by a test of the field's value: `I64.where("whose value is...", ...)`."""
        narrowed = object.__new__(type(self))
        narrowed.__dict__.update(self.__dict__, words=f"{self.words} {words}".strip())
        narrowed.test = lambda attr: self.holds(attr) and test(self.decode(attr))
        narrowed.members = Memo(narrowed.holds)
        return narrowed

    def called(self, words: str) -> PropKind:
        renamed = self.where("", lambda value: True)
        renamed.words = words
        return renamed

    # `encode`, `decode` and `spell` take `Any`, so that each subclass can name its own attribute and plain value.

    def encode(self, value: Any) -> Attribute | None:
        """The attribute for a plain value."""
        raise TypeError(f"expected {self.words}, got {value!r}")

    def decode(self, attr: Any) -> Any:
        """The plain value of an attribute."""
        return attr

    def starts(self, p: AttributeParser) -> bool:
        """Whether the next token can begin this property, where it is optional."""
        return p.at_attribute() or p.token == "<"

    def parse(self, p: AttributeParser) -> Attribute:
        if self.read_stripped and p.kind not in ("HASH_ID", "BANG_ID"):
            return self.read_stripped(p)
        return read_attribute(p, self.storage)

    def spell(self, attr: Any) -> str:
        """In an op's syntax, a dialect's attribute goes without its name if the kind implies it."""
        text: str = attr.stripped_text if type(attr) is self.storage else attr.text
        return text


def as_prop_kind(given: PropKind | type[Attribute], others: str = "gpuopt.ir.properties") -> PropKind:
    """A class of attributes or types stands for all its members. `others` says where the kinds are, for the error."""
    if isinstance(given, PropKind):
        return given
    if isinstance(given, type) and issubclass(given, Attribute):
        return PropKind(given, class_words(given))
    raise TypeError(f"expected an Enum, a class of attributes or types, or one of {others}, but got {given!r}")


class Number(PropKind):
    """An `int`, `bool` or `float` of a fixed type, which the syntax leaves out."""

    def __init__(self, type: IntegerType | IndexType | FloatType) -> None:
        words = "bool" if type is i1 else exactly(type).words
        storage = FloatAttr if isinstance(type, FloatType) else IntegerAttr
        super().__init__(storage, f"{words} attribute", lambda attr: attr.type is type)
        self.type = type

    def stores(self, attr: Attribute) -> object:
        return self.holds(attr) if self.type is i1 else super().stores(attr)

    def encode(self, value: float) -> Attribute:
        if isinstance(self.type, FloatType):
            return FloatAttr.of(value, self.type)
        return intern(IntegerAttr, (value, self.type))

    def decode(self, attr: Any) -> Any:
        return bool(attr.value) if self.type is i1 else attr.value

    def parse(self, p: AttributeParser) -> Attribute:
        return read_attribute(p, self.storage, self.type)

    def spell(self, attr: Attribute) -> str:
        return attr.untyped_text


class _String(PropKind):
    def encode(self, value: str) -> Attribute:
        return StringAttr(value)

    def decode(self, attr: StringAttr) -> str:
        return attr.value

    def starts(self, p: AttributeParser) -> bool:
        return p.kind in ("STRING", "HASH_ID")

    def parse(self, p: AttributeParser) -> StringAttr:
        return read_attribute(p, StringAttr, none)


class _SymbolName(_String):
    def starts(self, p: AttributeParser) -> bool:
        return p.kind == "AT_ID"

    def parse(self, p: AttributeParser) -> StringAttr:
        return StringAttr(p.symbol_name())

    def spell(self, attr: StringAttr) -> str:
        return symbol_text(attr.value)


class _Reference(PropKind):
    def starts(self, p: AttributeParser) -> bool:
        return p.kind == "AT_ID"

    def parse(self, p: AttributeParser) -> SymbolRef:
        return read_attribute(p, SymbolRef)


class _FlatReference(_Reference):
    stores = PropKind.holds

    def encode(self, value: str) -> Attribute:
        return SymbolRef(value)

    def decode(self, attr: SymbolRef) -> str:
        return attr.root


class _Flag(PropKind):
    def encode(self, value: bool) -> Attribute | None:
        return UNIT if value else None

    def decode(self, attr: Attribute) -> bool:
        return True


class _TypeKind(PropKind):
    def starts(self, p: AttributeParser) -> bool:
        return p.at_type()


class DenseArray(PropKind):
    """A `tuple[int, ...]`, written `[1, 2]` in an op's syntax."""

    def __init__(self, element: IntegerType) -> None:
        words = f"{element} dense array attribute"
        super().__init__(DenseArrayAttr, words, lambda attr: attr.element is element)
        self.element = element
        self._attributes, self._texts = Memo(self._attribute), Memo(self._text)

    def stores(self, attr: Attribute) -> object:
        return isinstance(attr, DenseArrayAttr) and attr.element is self.element

    def encode(self, value: Iterable[int]) -> DenseArrayAttr:
        return self._attributes[tuple(value)]

    def _attribute(self, values: tuple[int, ...]) -> DenseArrayAttr:
        return intern(DenseArrayAttr, (self.element, tuple([int(each) for each in values])))

    def decode(self, attr: DenseArrayAttr) -> tuple[int, ...]:
        return attr.values

    def starts(self, p: AttributeParser) -> bool:
        return p.token == "["

    def parse(self, p: AttributeParser) -> DenseArrayAttr:
        if p.kind == "HASH_ID":
            return read_attribute(p, DenseArrayAttr)
        return self.encode(p.delimited("[", p.integer, "]"))

    def spell(self, attr: Any) -> str:
        return self._texts[attr]

    def _text(self, attr: DenseArrayAttr) -> str:
        return f"[{', '.join([integer_text(value, self.element) for value in attr.values])}]"


class ArrayOf(PropKind):
    """A tuple of the values of another kind, stored as `[a, b]`."""

    def __init__(self, item: PropKind, words: str) -> None:
        super().__init__(ArrayAttr, words, lambda attr: all(map(item.holds, attr.items)))
        self.item = item
        self._values = Memo(self._value)

    def encode(self, value: Iterable[object]) -> Attribute:
        items = [each if isinstance(each, Attribute) else self.item.encode(each) for each in value]
        return ArrayAttr(tuple(filter(None, items)))

    def decode(self, attr: Any) -> tuple[Any, ...]:
        return self._values[attr]

    def _value(self, attr: ArrayAttr) -> tuple[object, ...]:
        return tuple([self.item.decode(each) for each in attr.items])

    def starts(self, p: AttributeParser) -> bool:
        return p.token == "[" or p.kind == "HASH_ID"


ANY_ATTR = PropKind(Attribute, "any attribute")
TYPED_ATTR = PropKind(Attribute, "TypedAttr instance", type_of)
ELEMENTS = PropKind(ElementsAttr, "constant vector/tensor attribute")
DICTIONARY = PropKind(DictAttr, "dictionary of named attribute values")
AFFINE_MAP = PropKind(AffineMap, "AffineMap attribute")
INTEGER_SET = PropKind(IntegerSet, "IntegerSet attribute")
TYPE = _TypeKind(Type, "any type attribute")
FUNCTION_TYPE = _TypeKind(FunctionType, "type attribute of function type")
FLAG = _Flag(type(UNIT), "unit attribute")  # a bool: whether the attribute is there
BOOL, I32, I64, INDEX, F32, F64 = Number(i1), Number(i32), Number(i64), Number(index), Number(f32), Number(f64)
STRING = _String(StringAttr, "string attribute")
SYMBOL_NAME = _SymbolName(StringAttr, "string attribute")
SYMBOL_REF = _Reference(SymbolRef, "symbol reference attribute")
FLAT_SYMBOL_REF = _FlatReference(SymbolRef, "flat symbol reference attribute", lambda ref: not ref.nested)
BOOL_ARRAY, I32_ARRAY, I64_ARRAY = map(DenseArray, (i1, i32, i64))
ARRAY = ArrayOf(ANY_ATTR, "array attribute")
DICTIONARIES = ArrayOf(DICTIONARY, "Array of dictionary attributes")
I64_LIST = ArrayOf(I64, "64-bit integer array attribute")
I32_LIST = ArrayOf(I32, "32-bit integer array attribute")
BOOL_LIST = ArrayOf(BOOL, "1-bit boolean array attribute")
STRING_LIST = ArrayOf(STRING, "string array attribute")
SYMBOL_LIST = ArrayOf(SYMBOL_REF, "symbol ref array attribute")
TYPE_LIST = ArrayOf(TYPE, "type array attribute")
