"""Constraints on the types of operands and results, each with the words that mlir-opt has for it."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.ir.builtin.types import (
    CONTAINERS,
    ComplexType,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    MemRefType,
    TensorType,
    UnrankedMemRefType,
    UnrankedTensorType,
    VectorType,
    bf16,
    index,
)
from gpuopt.ir.interned import Attribute, Type
from gpuopt.ir.lazy import Memo


class Constraint:
    """A set of types. If it has one member, that is `fixed`, and syntax need not give it."""

    # The classes of its members, if a type of any other class is to be refused already in custom syntax.
    kinds: type | tuple[type, ...] = Type

    def __init__(self, words: str, holds: Callable[[Type], object], fixed: Type | None = None) -> None:
        self.words = words
        self.holds = holds
        self.members = Memo(holds)
        self.fixed = fixed

    def __or__(self, other: Constraint | Type) -> Constraint:
        second = as_constraint(other)
        return Constraint(f"{self.words} or {second.words}", lambda t: self.holds(t) or second.holds(t))

    def called(self, words: str) -> Constraint:
        return Constraint(words, self.holds, self.fixed).among(self.kinds)

    def among(self, kinds: type | tuple[type, ...]) -> Constraint:
        self.kinds = kinds
        return self


_KIND_NAMES: dict[object, str] = {
    ComplexType: "complex",
    FunctionType: "function",
    IndexType: "index",
    IntegerType: "integer",
    MemRefType: "memref",
    TensorType: "tensor",
    UnrankedMemRefType: "unranked_memref",
    VectorType: "vector",
}


def wrong_kind(found: Type, kinds: type | tuple[type, ...]) -> str:
    """What a custom syntax says of a type that is of none of these classes."""
    name = f"builtin.{_KIND_NAMES[kinds]}" if kinds in _KIND_NAMES else getattr(kinds, "mnemonic", None)
    return "invalid kind of type specified" + (f": expected {name}, but found '{found}'" if name else "")


def instance_of(kinds: type | tuple[type, ...], words: str) -> Constraint:
    return Constraint(words, lambda type: isinstance(type, kinds))


def exactly(fixed: Type, words: str | None = None) -> Constraint:
    if words is None:
        if isinstance(fixed, IntegerType):
            sign = {"": "signless", "s": "signed", "u": "unsigned"}[fixed.sign]
            words = f"{fixed.width}-bit {sign} integer"
        elif isinstance(fixed, FloatType):
            words = "bfloat16 type" if fixed is bf16 else f"{fixed.width}-bit float"
    return Constraint(words or str(fixed), lambda type: type is fixed, fixed).among(
        IndexType if fixed is index else Type
    )


def as_constraint(given: Constraint | Type | type[Type]) -> Constraint:
    """A type stands for itself alone, and a class of types for all its members."""
    if isinstance(given, Constraint):
        return given
    if isinstance(given, Type):
        return exactly(given)
    if isinstance(given, type) and issubclass(given, Type):
        return instance_of(given, class_words(given)).among(given)
    raise TypeError(f"expected a type, a class of types or one of gpuopt.ir.constraints, but got {given!r}")


def class_words(kind: type[Attribute]) -> str:
    """`!poly.of`, or for a class that has no name in the IR, its own."""
    return getattr(kind, "sigil", "") + getattr(kind, "mnemonic", kind.__name__)


def one_of(first: Constraint | Type, *others: Constraint | Type) -> Constraint:
    union = as_constraint(first)
    for other in others:
        union |= other
    return union


def container_of(kinds: type | tuple[type, ...], noun: str, element: Constraint | Type) -> Constraint:
    """Such as `memref of index values`."""
    inner = as_constraint(element)

    def holds(type: Type) -> object:
        return isinstance(type, kinds) and isinstance(type, CONTAINERS) and inner.holds(type.element)

    return Constraint(f"{noun} of {inner.words} values", holds).among(kinds)


def vector_of_length(element: Constraint | Type, *lengths: int, fixed: bool = False) -> Constraint:
    """Vectors with so many elements in all. If `fixed`, not scalable ones."""
    inner = as_constraint(element)

    def holds(type: Type) -> object:
        if not isinstance(type, VectorType) or (fixed and type.is_scalable):
            return False
        return type.rank and type.size in lengths and inner.holds(type.element)

    noun = "fixed-length vector" if fixed else "vector"
    only = VectorType(lengths, inner.fixed) if fixed and inner.fixed and len(lengths) == 1 else None
    words = f"{noun} of {inner.words} values of length {'/'.join(map(str, lengths))}"
    return Constraint(words, holds, only).among(VectorType)


def like(element: Constraint | Type, words: str) -> Constraint:
    """A scalar, or a vector or tensor of such scalars."""
    inner = as_constraint(element)
    containers = VectorType, TensorType, UnrankedTensorType
    return Constraint(words, lambda t: inner.holds(t.element if isinstance(t, containers) else t))


ANY = Constraint("any type", lambda type: True)
INTEGER = instance_of(IntegerType, "integer")
SIGNLESS_INTEGER = Constraint("signless integer", lambda t: isinstance(t, IntegerType) and not t.sign)
SIGNLESS_INTEGER_OR_INDEX = SIGNLESS_INTEGER | index
FLOAT = instance_of(FloatType, "floating-point")
BOOL_LIKE = like(IntegerType(1), "bool-like")
INT_LIKE = like(
    Constraint("", lambda t: isinstance(t, (IntegerType, IndexType)) and not t.sign), "signless-integer-like"
)
FLOAT_LIKE = like(FLOAT, "floating-point-like")
VECTOR = container_of(VectorType, "vector", ANY)
TENSOR = container_of(TensorType, "ranked tensor", ANY)
ANY_TENSOR = container_of((TensorType, UnrankedTensorType), "tensor", ANY)
MEMREF = container_of(MemRefType, "memref", ANY)
UNRANKED_MEMREF = container_of(UnrankedMemRefType, "unranked.memref", ANY)
ANY_MEMREF = container_of((MemRefType, UnrankedMemRefType), "ranked or unranked memref", ANY)
