"""The ops that stand for several structured ops: softmax, and the three transforms of a Winograd convolution."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from gpuopt.dialects.linalg.attributes import WINOGRAD_SIZES, winograd_sizes
from gpuopt.dialects.linalg.indexing import Shape, operand_shape
from gpuopt.dialects.linalg.ops.structured import SHAPED
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.ir import (
    DYNAMIC,
    READ,
    WRITE,
    MemRefType,
    Result,
    Results,
    ShapedType,
    TensorType,
    Value,
    element_of,
    operand,
    prop,
    result,
    results,
)
from gpuopt.ir.builtin.types import shapes_compatible
from gpuopt.ir.constraints import TENSOR, Constraint
from gpuopt.ir.operation import Effect
from gpuopt.ir.properties import I64

_OPERANDS = "`ins` `(` $input `:` type($input) `)` `outs` `(` $output `:` type($output) `)`"


class Softmax(DestinationStyle, name="linalg.softmax"):
    """Along one dimension, the exponential of each element over the sum of them all."""

    input: Value = operand(SHAPED)
    output: Value = operand(SHAPED)
    dimension: int = prop(I64)
    outs: Results = results(TENSOR)
    syntax = f"attr-dict `dimension` `(` $dimension `)` {_OPERANDS} (`->` type($outs)^)?"

    def init_span(self) -> range:
        return range(1, 2)

    def effects(self) -> list[Effect]:
        accesses: list[Effect] = [(READ, self.input), (READ, self.output), (WRITE, self.output)]
        return [(kind, value) for kind, value in accesses if value and isinstance(value.type, MemRefType)]

    def verify(self) -> None:
        source, target = self.operand_types
        if element_of(source) is not element_of(target):
            raise self.error("failed to verify that input and output have same element type")
        if not isinstance(source, ShapedType) or not isinstance(target, ShapedType):
            raise self.error("expects operands that have a rank")
        if not shapes_compatible(source, target):
            raise self.error("incompatible output shape")
        if not 0 <= self.dimension < source.rank:
            raise self.error("incorrect dimension specified")
        self.verify_destinations()


def _tensor_of_rank(rank: int) -> Constraint:
    words = f"{rank}D tensor of any type values"
    return Constraint(words, lambda type: isinstance(type, TensorType) and type.rank == rank).among(TensorType)


_4D, _6D = _tensor_of_rank(4), _tensor_of_rank(6)


class Winograd(DestinationStyle):
    """A step of the convolution F(m, r), which computes `m` results of a filter of size `r` at once."""

    input: Value = operand(_4D)
    output: Value = operand(_4D)
    fmr: str = prop(WINOGRAD_SIZES)
    out: Result = result(_4D)
    syntax = f"attr-dict `fmr` `(` $fmr `)` {_OPERANDS} `->` type($out)"
    input_title: ClassVar[str]

    def init_span(self) -> range:
        return range(1, 2)

    @property
    def sizes(self) -> tuple[int, int]:
        """`m` and `r`."""
        return winograd_sizes(self.fmr)

    def expected_shape(self, source: Shape) -> Sequence[int]:
        raise NotImplementedError

    def verify(self) -> None:
        source, target = self.operand_types
        if element_of(source) is not element_of(target):
            raise self.error(f"failed to verify that all of {{{self.input_title}, output}} have same element type")
        if not shapes_compatible(
            TensorType(tuple(self.expected_shape(operand_shape(source))), element_of(source)), target
        ):
            raise self.error("the output shape is not expected")
        self.verify_destinations()


class WinogradFilterTransform(Winograd, name="linalg.winograd_filter_transform"):
    """From a filter F x H x W x C to alphaH x alphaW x C x F."""

    input_title = "filter"

    def expected_shape(self, source: Shape) -> Sequence[int]:
        filters, height, width, channels = source
        results, size = self.sizes
        for noun, given in ("height", height), ("width", width):
            if given not in (size, 1):
                raise self.error(f"expect filter {noun} either equals to r or 1")
        if height == width == 1:
            raise self.error("expect either filter height or width equals to r")
        return [*[results + size - 1 if given == size else 1 for given in (height, width)], channels, filters]


class WinogradInputTransform(Winograd, name="linalg.winograd_input_transform"):
    """From an image N x H x W x C to alphaH x alphaW x tileH x tileW x N x C."""

    output: Value = operand(_6D)
    out: Result = result(_6D)
    input_title = "input"

    def expected_shape(self, source: Shape) -> Sequence[int]:
        batch, *image, channels = source
        results, size = self.sizes
        alphas, tiles = [], []
        for extent, alpha in zip(image, operand_shape(self.output.type), strict=False):
            is_transformed = alpha != 1 or extent == DYNAMIC
            alphas.append(results + size - 1 if is_transformed else 1)
            tiles.append((extent - size + 1) // results if is_transformed and extent != DYNAMIC else extent)
        return [*alphas, *tiles, batch, channels]


class WinogradOutputTransform(Winograd, name="linalg.winograd_output_transform"):
    """From alphaH x alphaW x tileH x tileW x N x F to the result N x H x W x F."""

    input: Value = operand(_6D)
    input_title = "value"

    def expected_shape(self, source: Shape) -> Sequence[int]:
        results, size = self.sizes
        image = []
        for noun, alpha, tiles in zip(("height", "width"), source[:2], source[2:4], strict=True):
            if DYNAMIC in (alpha, tiles):
                image.append(DYNAMIC)
            elif alpha in (1, results + size - 1):
                image.append(tiles if alpha == 1 else tiles * results)
            else:
                raise self.error(f"expect input {noun} equals to input tile size")
        return [source[4], *image, source[5]]
