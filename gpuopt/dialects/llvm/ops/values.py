"""Constants, and the ops that take aggregates and vectors apart and put them together."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.llvm.attributes.constants import PoisonAttr, UndefAttr, ZeroAttr
from gpuopt.dialects.llvm.types import (
    AGGREGATE,
    PRIMITIVE,
    VALUE,
    VECTOR,
    ArrayType,
    StructType,
    TargetExtType,
    TokenType,
    is_compatible,
    is_scalable,
    is_vector,
    member_type,
    scalar_of,
    string_type,
)
from gpuopt.ir import (
    CONSTANT,
    PURE,
    ArrayAttr,
    Attribute,
    Directive,
    ElementsAttr,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    Op,
    Parser,
    Result,
    StringAttr,
    Type,
    Value,
    VectorType,
    index,
    operand,
    prop,
    result,
    type_of,
)
from gpuopt.ir.constraints import SIGNLESS_INTEGER, exactly
from gpuopt.ir.properties import ANY_ATTR, I32_ARRAY, I64_ARRAY


class Constant(Op, name="llvm.mlir.constant", traits=PURE | CONSTANT):
    """A number, a string, or an aggregate of numbers. `constant` builds a scalar one."""

    value: Attribute = prop(ANY_ATTR)
    out: Result = result(VALUE)
    syntax = "`(` $value `)` attr-dict `:` type($out)"

    def verify(self) -> None:
        value, type = self.value, self.out.type
        if isinstance(value, StringAttr):
            if type is not (wanted := string_type(value.value)):
                raise self.error(f"expected array type of {wanted.size} i8 elements for the string constant")
        elif isinstance(type, StructType):
            self._verify_struct(value, type)
        elif isinstance(value, IntegerAttr):
            if not isinstance(type, IntegerType):
                raise self.error("expected integer type")
        elif isinstance(value, FloatAttr):
            self._verify_float(value.type, type)
        elif isinstance(value, ElementsAttr):
            self._verify_elements(value, type)
        elif isinstance(value, ArrayAttr):
            if not isinstance(type, ArrayType):
                raise self.error("expected array or struct type for array attribute")
            self._verify_array(value, type, 0)
        else:
            raise self.error("only supports integer, float, string or elements attributes")

    def _verify_float(self, given: FloatType, type: Type) -> None:
        element, _, _ = _innermost(type)
        if isinstance(element, FloatType) and element is not given:
            raise self.error("attribute and type have different float semantics")
        if isinstance(element, IntegerType) and element.width != given.width:
            raise self.error(f"expected integer type of width {given.width}")

    def _verify_elements(self, value: ElementsAttr, type: Type) -> None:
        element, count, scales = _innermost(type)
        if scales and not value.is_splat:
            raise self.error("scalable vector type requires a splat attribute")
        if element is type:
            raise self.error("expected vector or array type")
        if count != value.type.size and not scales:
            raise self.error(f"type and attribute have a different number of elements: {count} vs. {value.type.size}")
        if isinstance(value.type.element, FloatType):
            self._verify_float(value.type.element, type)
        elif isinstance(value.type.element, IntegerType) and not isinstance(element, IntegerType):
            raise self.error("expected integer element type for integer elements attribute")

    def _verify_struct(self, value: Attribute, type: StructType) -> None:
        if not isinstance(value, ArrayAttr):
            raise self.error("expected array attribute for struct type")
        if len(value.items) != len(type.members):
            raise self.error(f"expected array attribute of size {len(type.members)}")
        for position, (item, member) in enumerate(zip(value.items, type.members, strict=True)):
            if not (SIGNLESS_INTEGER.holds(member) or isinstance(member, FloatType)):
                raise self.error("expected struct element types to be floating point type or integer type")
            if not isinstance(item, (IntegerAttr, FloatAttr)):
                raise self.error("expected element of array attribute to be floating point or integer")
            if item.type is not member:
                raise self.error(f"struct element at index {position} is of wrong type")

    def _verify_array(self, value: Attribute, type: Type, depth: int) -> None:
        """An array of structs, at any depth."""
        if isinstance(value, (ZeroAttr, UndefAttr)):
            return
        if not isinstance(type, (ArrayType, StructType)):
            raise self.error("for array with an array attribute must have a struct element type")
        if not isinstance(value, ArrayAttr):
            raise self.error(f"expected array attribute for array dimension {depth}")
        size = type.size if isinstance(type, ArrayType) else len(type.members)
        if len(value.items) != size:
            sizes = f"{len(value.items)} vs. {size}"
            raise self.error(f"array attribute size does not match array type size in dimension {depth}: {sizes}")
        if isinstance(type, ArrayType):
            for item in value.items:
                self._verify_array(item, type.element, depth + 1)


def _innermost(type: Type) -> tuple[Type, int, bool]:
    """The scalars in nested arrays and vectors: their type, their number, and whether that scales."""
    count, scales = 1, False
    while isinstance(type, (ArrayType, VectorType)):
        scales = scales or is_scalable(type)
        count, type = count * type.size, type.element
    return type, count, scales


def constant(value: int | float, type: Type) -> Constant:
    """A detached scalar constant whose attribute is of the same type."""
    if isinstance(type, FloatType):
        return Constant(FloatAttr.of(value, type), type)
    assert isinstance(type, IntegerType)
    return Constant(IntegerAttr(int(value), type), type)


def index_constant(value: int, type: Type) -> Constant:
    """A detached `llvm.mlir.constant(value : index) : type`."""
    return Constant(IntegerAttr(value, index), type)


def is_constant_of(value: Attribute, type: Type) -> bool:
    """Whether a `Constant` can simply yield `value` as a `type`."""
    return type_of(value) is type and is_compatible(type)


class Placeholder(Op, traits=PURE | CONSTANT):
    out: Result = result(VALUE)
    syntax = "attr-dict `:` type($out)"


class Undef(Placeholder, name="llvm.mlir.undef"):
    """A value that may have any bits at each use."""

    def constant(self) -> Attribute:
        return UndefAttr()


class Poison(Placeholder, name="llvm.mlir.poison"):
    """A value that spoils whatever is computed from it."""

    def constant(self) -> Attribute:
        return PoisonAttr()


class Zero(Placeholder, name="llvm.mlir.zero"):
    """The value of a type that has no bit set."""

    def constant(self) -> Attribute:
        return ZeroAttr()

    def verify(self) -> None:
        if isinstance(self.out.type, TargetExtType) and not self.out.type.has_zero:
            raise self.error("target extension type does not support zero-initializer")


class NoneToken(Op, name="llvm.mlir.none", traits=PURE):
    """The token that stands for none."""

    out: Result = result(exactly(TokenType(), "LLVM token type"))
    syntax = Placeholder.syntax


def _read_member_type(p: Parser, container: Type, position: Sequence[int]) -> Type:
    if not is_compatible(container):
        raise p.error(f"expected LLVM IR Dialect type, got '{container}'")
    try:
        return member_type(container, tuple(position))
    except ValueError as fault:
        raise p.error(str(fault)) from None


def _member_at(op: Op, container: Value, position: Sequence[int]) -> Type:
    try:
        return member_type(container.type, tuple(position))
    except ValueError as fault:
        raise op.error(str(fault)) from None


def _member_or_none(container: Type, position: tuple[int, ...]) -> Type | None:
    try:
        return member_type(container, position)
    except ValueError:
        return None


# It prints nothing, but for the space before it: mlir-opt ends these ops with one.
_MEMBER_TYPE = Directive(_read_member_type)


class ExtractValue(Op, name="llvm.extractvalue", traits=PURE):
    """The member of a struct or an array that a list of positions leads to."""

    container: Value = operand(AGGREGATE)
    position: Sequence[int] = prop(I64_ARRAY)
    out: Result = result(VALUE, like=("container", "position"), via=_member_or_none, checked=False)
    syntax = (
        "$container `` $position attr-dict `:` type($container) "
        f"{_MEMBER_TYPE}(type($out), ref(type($container)), ref($position))"
    )

    def verify(self) -> None:
        member = _member_at(self, self.container, self.position)
        if member is not self.out.type:
            returns = f"should produce '{member}' but this op returns '{self.out.type}'"
            raise self.error(f"Type mismatch: extracting from '{self.container.type}' {returns}")


class InsertValue(Op, name="llvm.insertvalue", traits=PURE):
    """A struct or an array with one member replaced."""

    container: Value = operand(AGGREGATE)
    value: Value = operand(PRIMITIVE)
    position: Sequence[int] = prop(I64_ARRAY)
    out: Result = result(like="container", says="all of {container, res} have same type")
    syntax = (
        "$value `,` $container `` $position attr-dict `:` type($container) "
        f"{_MEMBER_TYPE}(type($value), ref(type($container)), ref($position))"
    )

    def verify(self) -> None:
        if _member_at(self, self.container, self.position) is not self.value.type:
            raise self.error(f"Type mismatch: cannot insert '{self.value.type}' into '{self.container.type}'")


class ExtractElement(Op, name="llvm.extractelement", traits=PURE):
    """One element of a vector."""

    vector: Value = operand(VECTOR)
    position: Value = operand(SIGNLESS_INTEGER)
    out: Result = result(VALUE, like="vector", via=scalar_of, says="result type matches vector element type")
    syntax = "$vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)"


class InsertElement(Op, name="llvm.insertelement", traits=PURE):
    """A vector with one element replaced."""

    vector: Value = operand(VECTOR)
    value: Value = operand(PRIMITIVE, like="vector", via=scalar_of, says="argument type matches vector element type")
    position: Value = operand(SIGNLESS_INTEGER)
    out: Result = result(like="vector", says="all of {res, vector} have same type")
    syntax = "$value `,` $vector `[` $position `:` type($position) `]` attr-dict `:` type($vector)"


def _shuffled(source: VectorType, mask: Sequence[int]) -> Type:
    return source.replace(shape=(len(mask),))


def _read_shuffled_type(p: Parser, source: VectorType, mask: Sequence[int]) -> Type:
    if not is_vector(source):
        raise p.error("expected an LLVM compatible vector type")
    if not mask:
        raise p.error("expected a mask that is not empty")
    return _shuffled(source, mask)


_SHUFFLED_TYPE = Directive(_read_shuffled_type)


class ShuffleVector(Op, name="llvm.shufflevector", traits=PURE):
    """The elements of two vectors that a constant mask picks."""

    v1: Value = operand(VECTOR)
    v2: Value = operand(like="v1", says="all of {v1, v2} have same type")
    mask: Sequence[int] = prop(I32_ARRAY)
    out: Result = result(VECTOR, like=("v1", "mask"), via=_shuffled)
    syntax = f"$v1 `,` $v2 $mask attr-dict `:` type($v1) {_SHUFFLED_TYPE}(ref(type($v1)), type($out), ref($mask))"

    def verify(self) -> None:
        if is_scalable(self.v1.type) and any(self.mask):
            raise self.error("expected a splat operation for scalable vectors")
