"""The tosa ops that move elements and compute nothing."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod

from gpuopt.dialects.tosa.known import (
    are_ranked,
    is_static,
    may_equal,
    numbers,
    shape_text,
    sizes,
    verify_axes,
    verify_result_shape,
    verify_same_element,
)
from gpuopt.dialects.tosa.ops.operators import Operator
from gpuopt.dialects.tosa.ops.shapes import length_of
from gpuopt.dialects.tosa.types import INDICES, NUMBERS, RANK_3, SCALAR, SHAPE, WITH_AXES
from gpuopt.ir import DYNAMIC, Result, Value, operand, operands, prop, result
from gpuopt.ir.properties import I32, I32_ARRAY

REST = -1  # in a shape, the size that follows from the others


class Identity(Operator, name="tosa.identity"):
    """The same tensor."""

    input1: Value = operand(NUMBERS)
    output: Result = result(NUMBERS)


class Concat(Operator, name="tosa.concat"):
    """The inputs, one after another along an axis."""

    input1: Sequence[Value] = operands(WITH_AXES)
    axis: int = prop(I32)
    output: Result = result(WITH_AXES)

    def verify(self) -> None:
        if not self.input1:
            raise self.error("expect at least one input")
        verify_same_element(self, *self.input1, self.output)
        shapes = {number: sizes(value) for number, value in enumerate(self.input1) if are_ranked(value)}
        if not shapes:
            return
        rank = len(next(iter(shapes.values())))
        if not 0 <= self.axis < rank:
            wanted = "within range 0 < axis < rank(input1[firstRankedTensorIdx])"
            raise self.error(f"expect axis to be {wanted}, got {self.axis}")
        for number, shape in shapes.items():
            if len(shape) != rank:
                got = f"got {rank} vs {len(shape)} on operands 0 and {number}"
                raise self.error(f"expect all operands to have the same rank, but {got}")
        columns = list(zip(*[sizes(value, rank) for value in self.input1], strict=True))
        for dim, column in enumerate(columns):
            if dim != self.axis and not may_equal(*column):
                raise self.error(
                    f"expect all operand shapes to have the same sizes on non-axis dimensions, "
                    f"but got {shape_text(column, ' vs ')} at index {dim}"
                )
        joined = list(map(max, columns))
        joined[self.axis] = DYNAMIC if DYNAMIC in columns[self.axis] else sum(columns[self.axis])
        verify_result_shape(self, self.output, joined)


class Pad(Operator, name="tosa.pad"):
    """`padding` says how many elements come before and after, for each axis in turn."""

    input1: Value = operand(WITH_AXES)
    padding: Value = operand(SHAPE)
    pad_const: Value = operand(SCALAR)
    output: Result = result(WITH_AXES)

    def verify(self) -> None:
        verify_same_element(self, self.input1, self.pad_const, self.output)
        if not (shape := sizes(self.input1)):
            return
        if (count := length_of(self.padding)) != 2 * len(shape):
            raise self.error(f"padding tensor must have {len(shape)} * 2 = {2 * len(shape)} elements, but got {count}")
        padding, padded = numbers(self.padding) or [REST] * count, []
        for dim, (size, low, high) in enumerate(zip(shape, padding[::2], padding[1::2], strict=True)):
            if min(low, high) < REST:
                got = f"at dimension {dim}: values must be non-negative or -1 for dynamic padding, got [{low}, {high}]"
                raise self.error(f"invalid padding values {got}")
            padded.append(DYNAMIC if min(size, low, high) < 0 else size + low + high)
        verify_result_shape(self, self.output, padded)


class Reshape(Operator, name="tosa.reshape"):
    """The same elements in another shape, of which one size may be -1."""

    input1: Value = operand(NUMBERS)
    shape: Value = operand(SHAPE)
    output: Result = result(NUMBERS)

    def verify(self) -> None:
        verify_same_element(self, self.input1, self.output)
        if (shape := numbers(self.shape)) is None:
            return
        if shape.count(REST) > 1:
            raise self.error("expected at most one target dimension to be -1")
        if not are_ranked(self.output):
            return
        ours = sizes(self.output)
        if len(shape) != len(ours):
            raise self.error("new shape does not match result rank")
        for size, our in zip(shape, ours, strict=True):
            if size != REST and not may_equal(size, our):
                raise self.error("new shape is inconsistent with result shape")
            if size < REST:
                raise self.error(f"new shape has invalid tensor dimension size {size}")
        if not is_static(self.input1):
            return
        count = prod(sizes(self.input1))
        given = [our if size == REST else size for size, our in zip(shape, ours, strict=True)]
        known = prod(size for size in given if size != DYNAMIC)
        fits = known > 0 and (count % known == 0 if DYNAMIC in given else count == known)
        if not fits:
            raise self.error(f"cannot reshape {count} elements into {known}")


class Reverse(Operator, name="tosa.reverse"):
    """Backwards along an axis."""

    input1: Value = operand(WITH_AXES)
    axis: int = prop(I32)
    output: Result = result(WITH_AXES)

    def verify(self) -> None:
        verify_same_element(self, self.input1, self.output)
        if self.axis < 0:
            raise self.error("expected non-negative reverse axis")
        if shape := sizes(self.input1):
            if self.axis >= len(shape):
                raise self.error(
                    f"expect input tensor rank ({len(shape)}) to be larger than reverse axis ({self.axis})"
                )
            verify_result_shape(self, self.output, shape)


class Slice(Operator, name="tosa.slice"):
    """The elements in a box. A size of -1 reaches to the end."""

    input1: Value = operand(WITH_AXES)
    start: Value = operand(SHAPE)
    size: Value = operand(SHAPE)
    output: Result = result(WITH_AXES)

    def verify(self) -> None:
        verify_same_element(self, self.input1, self.output)
        if not (rank := len(sizes(self.input1))):
            return
        if are_ranked(self.output) and len(sizes(self.output)) != rank:
            raise self.error(
                f"expect input1 and output to have the same ranks, got {rank} and {len(sizes(self.output))}"
            )
        for name, shape in ("start", self.start), ("size", self.size):
            if length_of(shape) != rank:
                raise self.error(f"length of {name} is not equal to rank of input shape")


class Tile(Operator, name="tosa.tile"):
    """The input, repeated along each axis."""

    input1: Value = operand(WITH_AXES)
    multiples: Value = operand(SHAPE)
    output: Result = result(WITH_AXES)

    def verify(self) -> None:
        verify_same_element(self, self.input1, self.output)
        rank, count = len(sizes(self.input1)), length_of(self.multiples)
        if rank and rank != count:
            raise self.error(f"expect 'multiples' to have rank {rank} but got {count}.")
        if are_ranked(self.output) and len(sizes(self.output)) != count:
            raise self.error("expect same input and output tensor rank.")
        if any(times < 1 and times != REST for times in numbers(self.multiples) or ()):
            raise self.error("expect element of 'multiples' to be positive integer or -1.")


class Transpose(Operator, name="tosa.transpose"):
    """Axis `i` of the result is axis `perms[i]` of the input."""

    input1: Value = operand(WITH_AXES)
    perms: Sequence[int] = prop(I32_ARRAY)
    output: Result = result(WITH_AXES)

    def verify(self) -> None:
        verify_same_element(self, self.input1, self.output)
        count = len(self.perms)
        for role, value in ("input", self.input1), ("output", self.output):
            if (rank := len(sizes(value, count))) != count:
                raise self.error(f"expected perms attribute to have size {rank} ({role} rank) but got size {count}")
        if sorted(self.perms) != list(range(count)):
            raise self.error("expected valid permutation indices")
        theirs = sizes(self.input1, count)
        for dim, (size, source) in enumerate(zip(sizes(self.output, count), self.perms, strict=True)):
            if not may_equal(size, theirs[source]):
                wanted = f"input dim {source} with value of {theirs[source]}"
                raise self.error(f"expected output tensor dim {dim} to match {wanted}")


class Gather(Operator, name="tosa.gather"):
    """For each batch, the rows that the indices name."""

    values: Value = operand(RANK_3)
    indices: Value = operand(INDICES)
    output: Result = result(RANK_3)

    def verify(self) -> None:
        verify_same_element(self, self.values, self.output)
        verify_axes(self, values=(self.values, "nkc"), indices=(self.indices, "nw"), output=(self.output, "nwc"))


class Scatter(Operator, name="tosa.scatter"):
    """For each batch, replaces the rows that the indices name."""

    values_in: Value = operand(RANK_3)
    indices: Value = operand(INDICES)
    input: Value = operand(RANK_3)
    values_out: Result = result(RANK_3)

    def verify(self) -> None:
        verify_same_element(self, self.values_in, self.input, self.values_out)
        verify_axes(
            self,
            values_in=(self.values_in, "nkc"),
            indices=(self.indices, "nw"),
            input=(self.input, "nwc"),
            values_out=(self.values_out, "nkc"),
        )
