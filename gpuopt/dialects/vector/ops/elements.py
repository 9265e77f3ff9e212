"""Ops that build vectors from elements and take them apart."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from gpuopt.dialects.vector.kinds import (
    POISON_INDEX,
    RANKED_VECTOR,
    UNIT_DIM,
    as_vector,
    dims_of,
    fixed,
    inner_type,
    rank_of,
    require,
    require_same_element,
    vector_of,
)
from gpuopt.interfaces.views import INDEX_LIST, mixed, split
from gpuopt.ir import (
    DYNAMIC,
    PURE,
    Op,
    Parser,
    Result,
    Results,
    Type,
    Value,
    VectorType,
    element_of,
    index,
    operand,
    operands,
    prop,
    result,
    results,
)
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.ir.constraints import VECTOR, Constraint
from gpuopt.ir.properties import I64, I64_ARRAY
from gpuopt.ir.verify.traits import check_inferred_types

Position = Sequence[int | Value]


def _lines(words: str, test: Callable[[VectorType], bool]) -> Constraint:
    """The vectors of one dimension that pass a test."""

    def holds(type: Type) -> bool:
        return isinstance(type, VectorType) and type.rank == 1 and test(type)

    return Constraint(f"{words} of ranks 1", holds).among(VectorType)


_LINE = _lines("", lambda type: True)
_SCALABLE_LINE = _lines("", lambda type: type.is_scalable)
_INDEX_LINE = _lines("vector of index values", lambda type: type.element is index)


def why_not_broadcastable(source: Type, target: VectorType) -> str | None:
    if not isinstance(source, VectorType):
        return None if source is target.element else "source type is not a vector"
    if source.rank > target.rank:
        return "source rank higher than destination rank"
    for have, want in zip(dims_of(source), dims_of(target)[target.rank - source.rank :], strict=True):
        _, is_scalable = want
        if have not in (want, UNIT_DIM, (1, is_scalable)):
            sizes = [f"[{size}]" if scalable else str(size) for size, scalable in (have, want)]
            return f"dimension mismatch ({sizes[0]} vs. {sizes[1]})"
    return None


class Broadcast(Op, name="vector.broadcast", traits=PURE):
    """Repeats a scalar or a vector along new leading dimensions and along dimensions of size 1."""

    source: Value = operand()
    out: Result = result(VECTOR)
    syntax = "$source attr-dict `:` type($source) `to` type($out)"

    def verify(self) -> None:
        require_same_element(self, "source operand")
        if reason := why_not_broadcastable(self.source.type, as_vector(self.out.type)):
            raise self.error(reason)


def _shuffled(first: VectorType, mask: Sequence[int]) -> VectorType:
    return VectorType((len(mask), *first.shape[1:]), first.element)


class Shuffle(Op, name="vector.shuffle", traits=PURE):
    """Picks rows from two vectors laid end to end."""

    v1: Value = operand(fixed(VECTOR))
    v2: Value = operand(fixed(VECTOR))
    mask: Sequence[int] = prop(I64_ARRAY)
    out: Result = result(RANKED_VECTOR)
    syntax = "$v1 `,` $v2 $mask attr-dict `:` type($v1) `,` type($v2)"

    @classmethod
    def of(cls, v1: Value, v2: Value, mask: Sequence[int]) -> Shuffle:
        return cls(v1, v2, tuple(mask), _shuffled(as_vector(v1.type), mask))

    @classmethod
    def parse(cls, p: Parser) -> Op:
        uses = p.operands()
        mask = I64_ARRAY.parse(p)
        attrs = {"mask": mask, **p.attr_dict()}
        p.expect(":")
        values = p.resolve_all(uses, p.types())
        if not values or not isinstance(values[0].type, VectorType):
            raise p.error("expected vector type", p.op_start)
        return cls.create(values, [_shuffled(values[0].type, I64_ARRAY.decode(mask) or [0])], attrs)

    def verify(self) -> None:
        require_same_element(self, "first operand v1")
        require_same_element(self, "second operand v2", 1)
        first, second, out = (vector_shape(value.type) for value in (self.v1, self.v2, self.out))
        if len(first) != len(second) or len(out) != max(len(first), 1):
            raise self.error("rank mismatch")
        if not first[1:] == second[1:] == out[1:]:
            raise self.error("dimension mismatch")
        if not self.mask:
            raise self.error("invalid mask length")
        if len(self.mask) != out[0]:
            raise self.error("mask length mismatch")
        rows = first[0] + second[0] if first else 2
        for number, pick in enumerate(self.mask, 1):
            if not POISON_INDEX <= pick < rows:
                raise self.error(f"mask index #{number} out of range")
        check_inferred_types(self, (_shuffled(as_vector(self.v1.type), self.mask),))


def _doubled(type: VectorType) -> VectorType:
    *outer, (size, scalable) = dims_of(type) or [UNIT_DIM]
    return vector_of([*outer, (size * 2, scalable)], type.element)


def _halved(type: VectorType) -> VectorType:
    return type.replace(shape=(*type.shape[:-1], type.shape[-1] // 2 or 1))


class Interleave(Op, name="vector.interleave", traits=PURE):
    """The elements of two vectors in turn, along the last dimension."""

    lhs: Value = operand(VECTOR)
    rhs: Value = operand(like="lhs")
    out: Result = result(
        RANKED_VECTOR, like="lhs", via=_doubled, says="type of 'result' is double the width of the inputs"
    )
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($out)"


_EVEN = "the trailing dimension of the source vector has an even number of elements"
_HALF = "the trailing dimension of the results is half the width of source trailing dimension"


class Deinterleave(Op, name="vector.deinterleave", traits=PURE):
    """The even and the odd elements along the last dimension."""

    source: Value = operand(RANKED_VECTOR)
    res1: Result = result(RANKED_VECTOR, hint="res1")
    res2: Result = result(like="res1", hint="res2", checked=False)
    syntax = "$source attr-dict `:` type($source) `->` type($res1)"

    @classmethod
    def of(cls, source: Value) -> Deinterleave:
        return cls(source, _halved(as_vector(source.type)))

    def verify(self) -> None:
        source = as_vector(self.source.type)
        require(self, source.shape[-1] % 2 == 0, _EVEN)
        require(self, self.res1.type is _halved(source), _HALF)
        require(self, self.res1.type is self.res2.type, "all of {res1, res2} have same type")


class Positioned:
    """An op that names a place in a vector, by numbers and values."""

    if not TYPE_CHECKING:
        __slots__ = ()
    dynamic_position: Sequence[Value]
    static_position: Sequence[int]

    @property
    def position(self) -> list[int | Value]:
        return mixed(self.dynamic_position, self.static_position)

    @position.setter
    def position(self, position: Position) -> None:
        self.dynamic_position, self.static_position = split(position)


def _verify_marks(op: Extract | Insert) -> None:
    if op.static_position.count(DYNAMIC) != len(op.dynamic_position):
        raise op.error(
            "mismatch between dynamic and static positions (kDynamic marker but no corresponding dynamic position)"
            " -- this can only happen due to an incorrect fold/rewrite"
        )


def _verify_bounds(op: Extract | Insert, shape: tuple[int, ...], what: str) -> None:
    for number, (each, size) in enumerate(zip(op.static_position, shape, strict=False), 1):
        if each != DYNAMIC and not POISON_INDEX <= each < size:
            wanted = f"a non-negative integer smaller than the corresponding {what}"
            raise op.error(f"expected position attribute #{number} to be {wanted}")


def _holds_just(vector: Type, element: Type) -> bool:
    """An extracted element may be given as a vector of one, or the other way round."""
    return vector_shape(vector) == (1,) and element_of(vector) is element


class Extract(Op, Positioned, name="vector.extract", traits=PURE):
    """An element, or a vector of lower rank."""

    source: Value = operand(VECTOR)
    dynamic_position: Sequence[Value] = operands(index)
    static_position: Sequence[int] = prop(I64_ARRAY)
    out: Result = result()
    syntax = (
        f"$source `` {INDEX_LIST}($dynamic_position, $static_position) attr-dict `:` type($out) `from` type($source)"
    )

    @classmethod
    def at(cls, source: Value, *position: int | Value) -> Extract:
        return cls(source, *split(position), inner_type(source.type, len(position)))

    def verify(self) -> None:
        require_same_element(self, "operand")
        source, out = as_vector(self.source.type), self.out.type
        if isinstance(out, VectorType) and not out.rank:
            raise self.plain_error("expected a scalar instead of a 0-d vector as the result type")
        _verify_marks(self)
        if len(self.static_position) > source.rank:
            raise self.error("expected position attribute of rank no greater than vector rank")
        _verify_bounds(self, source.shape, "vector dimension or poison (-1)")
        inferred = inner_type(source, len(self.static_position))
        if not _holds_just(inferred, out) and not _holds_just(out, inferred):
            check_inferred_types(self, (inferred,))


class Insert(Op, Positioned, name="vector.insert", traits=PURE):
    """`dest` with one element, or one vector of lower rank, replaced."""

    value_to_store: Value = operand()
    dest: Value = operand(VECTOR)
    dynamic_position: Sequence[Value] = operands(index)
    static_position: Sequence[int] = prop(I64_ARRAY)
    out: Result = result(like="dest", checked=False)
    syntax = (
        f"$value_to_store `,` $dest {INDEX_LIST}($dynamic_position, $static_position) attr-dict"
        " `:` type($value_to_store) `into` type($dest)"
    )

    @classmethod
    def at(cls, value: Value, dest: Value, *position: int | Value) -> Insert:
        return cls(value, dest, *split(position))

    @property
    def fits(self) -> bool:
        """Whether the value has the shape of its place, which mlir-opt's verifier does not ask."""
        return self.value_to_store.type is inner_type(self.dest.type, len(self.static_position))

    def verify(self) -> None:
        require_same_element(self, "source operand")
        require(self, self.out.type is self.dest.type, "all of {dest, result} have same type")
        stored = self.value_to_store.type
        dest = as_vector(self.dest.type)
        depth = len(self.static_position)
        if isinstance(stored, VectorType) and not stored.rank:
            raise self.plain_error("expected a scalar instead of a 0-d vector as the source operand")
        _verify_marks(self)
        if depth > dest.rank:
            raise self.error("expected position attribute of rank no greater than dest vector rank")
        if depth + rank_of(stored) != dest.rank:
            if isinstance(stored, VectorType):
                raise self.error("expected position attribute rank + source rank to match dest vector rank")
            raise self.error("expected position attribute rank to match the dest vector rank")
        _verify_bounds(self, dest.shape, "dest vector dimension")


def _element_types(type: VectorType) -> list[Type]:
    return [type.element] * type.size


class ToElements(Op, name="vector.to_elements", traits=PURE):
    """Each element of a vector, in row-major order."""

    source: Value = operand(VECTOR)
    elements: Results = results(
        like="source", via=_element_types, says="shaped type 'source' matches 'elements' element count and types"
    )
    syntax = "$source attr-dict `:` type($source)"

    def verify(self) -> None:
        require(self, self.results, "shaped type 'source' matches 'elements' element count and types")


class FromElements(Op, name="vector.from_elements", traits=PURE):
    """A vector of its operands, in row-major order."""

    elements: Sequence[Value] = operands(
        like="out", via=_element_types, says="shaped type 'dest' matches 'elements' element count and types"
    )
    out: Result = result(fixed(VECTOR), title="dest")
    syntax = "$elements attr-dict `:` type($out)"


class ScalableInsert(Op, name="vector.scalable.insert", traits=PURE):
    """A scalable vector with a part replaced."""

    value_to_store: Value = operand(_LINE)
    dest: Value = operand(_SCALABLE_LINE)
    pos: int = prop(I64)
    out: Result = result(like="dest")
    syntax = "$value_to_store `,` $dest `[` $pos `]` attr-dict `:` type($value_to_store) `into` type($dest)"

    def verify(self) -> None:
        part = as_vector(self.value_to_store.type)
        require(self, part.element is element_of(self.dest.type), "all of {valueToStore, dest} have same element type")
        require(self, self.pos % part.size == 0, "position is a multiple of the source length.")


class ScalableExtract(Op, name="vector.scalable.extract", traits=PURE):
    """A part of a scalable vector."""

    source: Value = operand(_SCALABLE_LINE)
    pos: int = prop(I64)
    out: Result = result(_LINE)
    syntax = "$source `[` $pos `]` attr-dict `:` type($out) `from` type($source)"

    def verify(self) -> None:
        part = as_vector(self.out.type)
        require(self, part.element is element_of(self.source.type), "all of {source, result} have same element type")
        require(self, self.pos % part.size == 0, "position is a multiple of the result length.")


class Step(Op, name="vector.step", traits=PURE):
    """0, 1, 2 and so on."""

    out: Result = result(_INDEX_LINE)
    syntax = "attr-dict `:` type($out)"


class VectorScale(Op, name="vector.vscale", traits=PURE):
    """The factor by which the target multiplies scalable sizes."""

    out: Result = result(index, hint="vscale")
    syntax = "attr-dict"
