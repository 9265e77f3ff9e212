"""The ops that make a tensor, cast it, ask for its sizes, and read or replace one element."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.speculation import ConditionallySpeculatable, DimLike
from gpuopt.interfaces.views import Index, mixed, split, verify_dynamic_sizes
from gpuopt.ir import (
    PURE,
    Attribute,
    Directive,
    FloatType,
    IntegerType,
    Op,
    Parser,
    Result,
    TensorType,
    Type,
    UnrankedTensorType,
    Use,
    Value,
    element_of,
    operand,
    operands,
    result,
)
from gpuopt.ir.builtin import types
from gpuopt.ir.constraints import ANY_TENSOR, TENSOR, Constraint, container_of, instance_of

_NUMBER = instance_of(
    (IntegerType, FloatType), "signless integer or unsigned integer or signed integer or floating-point"
)
_OF_NUMBERS = container_of(ANY_TENSOR.kinds, "tensor", _NUMBER)
_WITH_DIMENSIONS = Constraint(
    "non-0-ranked or unranked tensor",
    lambda type: isinstance(type, UnrankedTensorType) or (isinstance(type, TensorType) and type.rank),
).among(ANY_TENSOR.kinds)
_STATIC = Constraint(
    "statically shaped tensor of any type values", lambda type: isinstance(type, TensorType) and type.is_static
).among(TensorType)


def ranked(value: Value) -> TensorType:
    """The type of a value that is known to be a ranked tensor."""
    assert isinstance(value.type, TensorType), value
    return value.type


class _CastLike(Op, traits=PURE):
    source: Value = operand(ANY_TENSOR)
    out: Result = result(ANY_TENSOR)
    syntax = "$source attr-dict `:` type($source) `to` type($out)"

    def verify_cast(self, elements_fit: bool) -> None:
        before, after = self.source.type, self.out.type
        if not elements_fit or not types.shapes_compatible(before, after):
            raise self.error(f"operand type '{before}' and result type '{after}' are cast incompatible")


class Cast(_CastLike, name="tensor.cast"):
    """Forgets or asserts static sizes, or the rank."""

    out: Result = result(ANY_TENSOR, hint="cast")

    def verify(self) -> None:
        self.verify_cast(element_of(self.source.type) is element_of(self.out.type))


class Bitcast(_CastLike, name="tensor.bitcast"):
    """The same bits as elements of another type."""

    source: Value = operand(_OF_NUMBERS)
    out: Result = result(_OF_NUMBERS)

    def verify(self) -> None:
        self.verify_cast(types.bit_width(element_of(self.source.type)) == types.bit_width(element_of(self.out.type)))


class Dim(DimLike, name="tensor.dim", traits=PURE):
    """The size of one dimension."""

    source: Value = operand(_WITH_DIMENSIONS)
    index: Value = operand(types.index)
    out: Result = result(types.index, hint="dim")
    syntax = "attr-dict $source `,` $index `:` type($source)"


class Rank(Op, name="tensor.rank", traits=PURE):
    """The number of dimensions."""

    tensor: Value = operand(ANY_TENSOR)
    out: Result = result(types.index, hint="rank")
    syntax = "$tensor attr-dict `:` type($tensor)"


class Sized(Op):
    """The base of the ops that have an operand for each dynamic size of their result."""

    dynamic_sizes: Sequence[Value] = operands(types.index)
    out: Result = result(TENSOR)

    @property
    def mixed_sizes(self) -> list[Index]:
        return mixed(self.dynamic_sizes, ranked(self.out).shape)

    def verify(self) -> None:
        verify_dynamic_sizes(self, ranked(self.out), self.dynamic_sizes)


class Empty(Sized, name="tensor.empty", traits=PURE):
    """A tensor of which only the shape matters."""

    syntax = "`(` $dynamic_sizes `)` attr-dict `:` type($out)"

    @classmethod
    def of(cls, sizes: Sequence[Index], element: Type, encoding: Attribute | None = None) -> Self:
        dynamic, shape = split(sizes)
        return cls(dynamic, TensorType(shape, element, encoding))


class _OfScalar(Op):
    input: Value = operand()


class Splat(Sized, _OfScalar, name="tensor.splat", traits=PURE):
    """A tensor whose elements are all the same."""

    input: Value = operand(like="out", via=element_of, says="operand type matches element type of result")
    out: Result = result(TENSOR, hint="splat", title="aggregate")
    syntax = "$input (`[` $dynamic_sizes^ `]`)? attr-dict `:` type($out)"


_ELEMENTS_FIT = "operand types match result element type"


def _count_elements(p: Parser, elements: Sequence[Use], type: TensorType) -> tuple[()]:
    if type.is_static and len(elements) != type.size:
        start = elements[0].pos if elements else p.op_start
        counts = f"{len(elements)} operands and {type.size} types"
        raise p.error(f"number of operands and types do not match: got {counts}", start)
    return ()


class FromElements(Op, name="tensor.from_elements", traits=PURE):
    """A tensor of these elements, in row-major order."""

    elements: Sequence[Value] = operands(like="out", via=element_of, says=_ELEMENTS_FIT)
    out: Result = result(_STATIC, hint="from_elements")
    syntax = f"$elements attr-dict `:` type($out) `` {Directive(_count_elements)}(ref($elements), ref(type($out)))"

    def verify(self) -> None:
        if len(self.operands) != ranked(self.out).size:
            raise self.error(f"failed to verify that {_ELEMENTS_FIT}")


class Extract(ConditionallySpeculatable, name="tensor.extract", traits=PURE):
    """One element."""

    tensor: Value = operand(TENSOR)
    indices: Sequence[Value] = operands(types.index)
    out: Result = result(
        like="tensor", via=element_of, says="result type matches element type of tensor", hint="extracted"
    )
    syntax = "$tensor `[` $indices `]` attr-dict `:` type($tensor)"
    moves_if_reached = True

    def is_safe(self) -> bool:
        """It becomes a load, which may be out of bounds."""
        places = zip(self.indices, getattr(self.tensor.type, "shape", ()), strict=False)
        return all([position.const is not None and 0 <= position.const < size for position, size in places])

    def verify(self) -> None:
        if len(self.indices) != ranked(self.tensor).rank:
            raise self.error("incorrect number of indices for extract_element")


class Insert(DestinationStyle, name="tensor.insert", traits=PURE):
    """`dest` with one element replaced."""

    scalar: Value = operand(like="dest", via=element_of, says="scalar type matches element type of dest")
    dest: Value = operand(TENSOR)
    indices: Sequence[Value] = operands(types.index)
    out: Result = result(TENSOR, like="dest", says="result type matches type of dest", hint="inserted")
    syntax = "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)"

    def init_span(self) -> range:
        return range(1, 2)

    def verify(self) -> None:
        if len(self.indices) != ranked(self.dest).rank:
            raise self.error("incorrect number of indices")
