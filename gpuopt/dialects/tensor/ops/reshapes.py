"""The ops that give elements another shape: reshapes, and the joining of tensors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from gpuopt.dialects.tensor.ops.values import ranked
from gpuopt.interfaces.reshapes import COLLAPSE_SYNTAX, EXPAND_SYNTAX, Expansion, Groups, Regrouping, collapsed_shape
from gpuopt.interfaces.views import Index, split
from gpuopt.ir import DYNAMIC, PURE, Op, Result, TensorType, Value, element_of, operand, operands, prop, result
from gpuopt.ir.constraints import ANY_TENSOR, SIGNLESS_INTEGER_OR_INDEX, TENSOR, Constraint
from gpuopt.ir.properties import I64

_SHAPE = Constraint(
    f"1D tensor of {SIGNLESS_INTEGER_OR_INDEX.words} values",
    lambda type: isinstance(type, TensorType) and type.rank == 1 and SIGNLESS_INTEGER_OR_INDEX.holds(type.element),
)


class _Regrouping(Regrouping):
    src: Value = operand(TENSOR)

    def verify_groups(self, collapsed: TensorType, expanded: TensorType) -> None:
        groups = self.reassociation
        if not all(groups):
            raise self.error("reassociation indices must not be empty")
        if expanded.rank < collapsed.rank:
            higher = f"to have a higher (or same) rank than the collapsed type, '{collapsed}'."
            raise self.error(f"expected the expanded type, '{expanded}' {higher}")
        if len(groups) != collapsed.rank:
            count = f"the number of reassociation maps ({len(groups)})."
            raise self.error(f"expected collapsed rank ({collapsed.rank}) to equal {count}")
        if groups and (named := max(map(max, groups)) + 1) != expanded.rank:
            size = f"size equal to the expanded rank ({expanded.rank}), but it is  {named}."  # two spaces in mlir-opt
            raise self.error(f"expected reassociation map #0 to have {size}")
        seen = 0
        for position, group in enumerate(groups):
            if tuple(group) != tuple(range(seen, seen + len(group))):
                raise self.error(f"expected reassociation map #{position} to be valid and contiguous.")
            seen += len(group)
        self._verify_sizes(collapsed, expanded, groups)

    def _verify_sizes(self, collapsed: TensorType, expanded: TensorType, groups: Groups) -> None:
        shape = regrouped_shape(expanded.shape, groups)
        for dim, (size, wanted) in enumerate(zip(collapsed.shape, shape, strict=True)):
            if size != wanted:
                dynamic = "dynamic since one or more of the corresponding dimensions in the expanded type is dynamic"
                what = dynamic if wanted == DYNAMIC else f"static value of {wanted}"
                raise self.error(f"expected dimension {dim} of collapsed type to be {what}")
        if collapsed.element is not expanded.element:
            inferred = TensorType(shape, expanded.element)
            raise self.error(f"expected collapsed type to be '{inferred}', but got '{collapsed}'")
        if not groups and set(expanded.shape) - {1, DYNAMIC}:
            raise self.error(f"has one element on one side, but '{expanded}' on the other")


def regrouped_shape(shape: Sequence[int], groups: Groups) -> tuple[int, ...]:
    """The collapsed shape, in which a group with a dynamic size is dynamic even if another of its sizes is 0."""
    pairs = zip(collapsed_shape(shape, groups), groups, strict=True)
    return tuple([DYNAMIC if any(shape[dim] == DYNAMIC for dim in group) else size for size, group in pairs])


class ExpandShape(_Regrouping, Expansion, name="tensor.expand_shape"):
    """Splits each dimension into a group."""

    out: Result = result(TENSOR, hint="expanded")
    syntax = EXPAND_SYNTAX

    @classmethod
    def of(cls, src: Value, groups: Groups, shape: Sequence[Index], type: TensorType | None = None) -> Self:
        values, statics = split(shape)
        return cls(src, groups, values, statics, type or ranked(src).replace(shape=statics))

    @property
    def result_sizes(self) -> list[Index]:
        """Where the type has a size, that counts, whatever `output_shape` says."""
        pairs = zip(ranked(self.out).shape, self.mixed_output_shape, strict=True)
        return [given if size == DYNAMIC else size for size, given in pairs]

    def verify(self) -> None:
        self.verify_output_shape("dims")
        self.verify_groups(ranked(self.src), ranked(self.out))


class CollapseShape(_Regrouping, name="tensor.collapse_shape"):
    """Joins each group of dimensions into one."""

    out: Result = result(TENSOR, hint="collapsed")
    syntax = COLLAPSE_SYNTAX

    @classmethod
    def of(cls, src: Value, groups: Groups) -> Self:
        return cls(src, groups, ranked(src).replace(shape=regrouped_shape(ranked(src).shape, groups)))

    def verify(self) -> None:
        self.verify_groups(ranked(self.out), ranked(self.src))


class Reshape(Op, name="tensor.reshape", traits=PURE):
    """The same elements, in the shape that another tensor holds."""

    source: Value = operand(ANY_TENSOR)
    shape: Value = operand(_SHAPE)
    out: Result = result(ANY_TENSOR, hint="reshape")
    syntax = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"

    def verify(self) -> None:
        source, out = self.source.type, self.out.type
        if element_of(source) is not element_of(out):
            raise self.error("element types of source and destination tensor types should be the same")
        if not isinstance(out, TensorType):
            return
        if isinstance(source, TensorType) and source.is_static and out.is_static and source.size != out.size:
            raise self.error("source and destination tensor should have the same number of elements")
        (length,) = ranked(self.shape).shape
        if length == DYNAMIC:
            raise self.error("cannot use shape operand with dynamic length to reshape to statically-ranked tensor type")
        if length != out.rank:
            raise self.error("length of shape operand differs from the result's tensor rank")


def joined_type(dim: int, inputs: Sequence[Value]) -> TensorType:
    """The most static type that the inputs, joined along `dim`, can be given."""
    shape = []
    for position, sizes in enumerate(zip(*[ranked(each).shape for each in inputs], strict=True)):
        if position == dim:
            shape.append(DYNAMIC if DYNAMIC in sizes else sum(sizes))
        else:
            shape.append(max(sizes))  # a static size is greater than DYNAMIC
    return TensorType(tuple(shape), ranked(inputs[0]).element)


class Concat(Op, name="tensor.concat", traits=PURE):
    """The inputs, one after another along a dimension."""

    dim: int = prop(I64)
    inputs: Sequence[Value] = operands(TENSOR)
    out: Result = result(TENSOR, hint="concat")
    syntax = "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)"

    @classmethod
    def of(cls, dim: int, inputs: Sequence[Value]) -> Self:
        return cls(dim, inputs, joined_type(dim, inputs))

    def verify(self) -> None:
        types, out = [ranked(each) for each in self.inputs], ranked(self.out)
        if not types:
            raise self.error("requires at least one input")
        if any(type.rank != out.rank for type in types):
            raise self.error("rank of concatenated inputs must match result rank")
        if any(type.element is not out.element for type in types):
            raise self.error("inputs and result element type must match")
        if self.dim >= out.rank:
            raise self.error("concatenation dim must be less than the tensor rank")
        for dim in range(out.rank):
            if dim != self.dim and len({type.shape[dim] for type in types} - {DYNAMIC}) > 1:
                raise self.error(f"static concatenation size mismatch along non-concatenated dimension {dim}")
        if self.dim < 0:
            raise self.error("concatenation dim must be non-negative")
        inferred = joined_type(self.dim, self.inputs)
        if any(DYNAMIC not in sizes and sizes[0] != sizes[1] for sizes in zip(inferred.shape, out.shape, strict=True)):
            # mlir-opt prints no space before "does".
            raise self.error(f"result type '{out}'does not match inferred shape '{inferred}' static sizes")
