"""Recognizes contractions and convolutions among structured ops, and says what each of their loops is for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from gpuopt.dialects.linalg.indexing import Maps
from gpuopt.dialects.linalg.ops.structured import Structured
from gpuopt.dialects.vector.maps import is_projected_permutation, picked_dims
from gpuopt.interfaces.effects import is_effect_free
from gpuopt.ir import AffineBinary, AffineConstant, AffineDim, AffineExpr, AffineMap, Block, Op, Value

_MULTIPLY_ADD = {
    ("arith.mulf", "arith.addf"),
    ("arith.muli", "arith.addi"),
    ("complex.mul", "complex.add"),
    ("arith.andi", "arith.ori"),
}


class ContractionDims(NamedTuple):
    """The loops that index all three operands, the first and the init, the second and the init, and only the inputs."""

    batch: list[int]
    m: list[int]
    n: list[int]
    k: list[int]


class ConvolutionDims(NamedTuple):
    """The loops by their role, then a stride for each of `output_image` and a dilation for each of `filter_loop`."""

    batch: list[int]
    output_image: list[int]
    output_channel: list[int]
    filter_loop: list[int]
    input_channel: list[int]
    depth: list[int]
    strides: list[int]
    dilations: list[int]


def _before_unary_ops(value: Value) -> Value:
    while value.op is not None and len(value.op.operands) == 1 and is_effect_free(value.op):
        value = value.op.operands[0]
    return value


def _is_binary(op: Op | None) -> bool:
    return op is not None and len(op.operands) == 2 and len(op.results) == 1


def is_multiply_add(product: Op, total: Op) -> bool:
    return (product.name, total.name) in _MULTIPLY_ADD


def is_contraction_body(body: Block, is_pair: Callable[[Op, Op], bool] = is_multiply_add) -> bool:
    """Whether it combines its first two arguments, and that with the third, whatever unary ops stand between."""
    if len(body.args) != 3 or body.last is None or len(body.last.operands) != 1:
        return False
    total = _before_unary_ops(body.last.operands[0]).op
    if total is None or not _is_binary(total):
        return False
    terms = [_before_unary_ops(each) for each in total.operands]
    product = terms[1].op if terms[0].op is None else terms[0].op
    if body.args[2] not in terms or product is None or not _is_binary(product):
        return False
    return is_pair(product, total) and set(map(_before_unary_ops, product.operands)) == set(body.args[:2])


def contraction_fault(op: Structured) -> str | None:
    """Why it is no sum of products of two inputs."""
    if op.init_span() != range(2, 3):
        return "expected op with 2 inputs and 1 output"
    if op.is_all_parallel:
        return "expected at least 1 reduction"
    if not all(map(is_projected_permutation, op.indexing_maps)):
        return "expected indexing maps to be projected permutations"
    return None if is_contraction_body(op.body) else "expected add/mul op in the body"


def _plain_loops(map: AffineMap, iterators: Sequence[str], kind: str) -> set[int]:
    """The loops of one kind that are an index of the operand, and part of no other."""
    uses = [variable for expr in map.results for variable in expr.variables]
    return {loop for loop in picked_dims(map) if iterators[loop] == kind and uses.count(AffineDim(loop)) == 1}


def contraction_dims(op: Structured) -> ContractionDims | None:
    """By the maps alone, for any op with two inputs and one init."""
    if op.init_span() != range(2, 3):
        return None
    lhs, rhs, init = [_plain_loops(map, op.iterator_types, "parallel") for map in op.indexing_maps]
    left, right = [_plain_loops(map, op.iterator_types, "reduction") for map in op.indexing_maps[:2]]
    return ContractionDims(*map(sorted, (lhs & rhs & init, (lhs & init) - rhs, (rhs & init) - lhs, left & right)))


def _scaled_loop(expr: AffineExpr) -> tuple[int, int] | None:
    match expr:
        case AffineDim(loop):
            return loop, 1
        case AffineBinary("*", AffineDim(loop), AffineConstant(factor)):
            return loop, factor
    return None


def _windows(exprs: Iterable[AffineExpr]) -> tuple[set[int], dict[int, int]] | None:
    """The loops that index the image alone, and with its factor each that is half of a window. Each may occur once."""
    plain, sliding, seen = set(), {}, []
    for expr in exprs:
        if isinstance(expr, AffineDim):
            plain.add(expr.position)
            seen.append(expr.position)
            continue
        if not isinstance(expr, AffineBinary) or expr.kind != "+":
            return None
        for scaled in _scaled_loop(expr.lhs), _scaled_loop(expr.rhs):
            if scaled is None:
                return None
            sliding[scaled[0]] = scaled[1]
            seen.append(scaled[0])
    return (plain, sliding) if len(seen) == len(set(seen)) else None


@cache
def convolution_fault(maps: Maps, iterators: tuple[str, ...]) -> str | None:
    """Why these are not the maps of an image, a filter, any scalars, and a result."""
    if len(maps) < 3:
        return "expected op with 2 inputs and 1 output"
    windows = _windows(maps[0].results)
    if windows is None:
        return "unexpected input index map for convolutions"
    if not is_projected_permutation(maps[1]) or not is_projected_permutation(maps[-1]):
        return "expected output/filter indexing maps to be projected permutations"
    plain, sliding = windows
    filter, written = picked_dims(maps[1]), picked_dims(maps[-1])
    stray = "unexpected loop dimension for convolution op"
    if set(filter + written) != set(range(len(iterators))):
        return stray
    for loop in written:
        if loop not in plain and (loop in sliding) == (loop in filter):  # it is no batch, place or new channel
            return stray
        if iterators[loop] != "parallel":
            return "expected all iterators used to access outputs to be parallel"
    for loop in [loop for loop in filter if loop not in written]:
        if loop not in plain and loop not in sliding:
            return stray
        if iterators[loop] != "reduction":
            return "expected all iterators not used to access outputs to be reduction"
    return None if sliding else "expected convolved dim to be non-empty"


def convolution_dims(op: Structured) -> ConvolutionDims | None:
    """By the maps alone, for an op on an image with a sliding window, a filter, any further inputs and one init."""
    windows = _windows(op.indexing_maps[0].results) if op.num_inputs >= 2 and len(op.inits) == 1 else None
    if windows is None:
        return None
    plain, sliding = windows
    filter = _plain_loops(op.indexing_maps[1], op.iterator_types, "parallel")
    written = _plain_loops(op.indexing_maps[-1], op.iterator_types, "parallel")
    summed = _plain_loops(op.indexing_maps[1], op.iterator_types, "reduction")
    image, window = sorted(written & sliding.keys()), sorted(summed & sliding.keys())
    if not image:
        return None
    return ConvolutionDims(
        batch=sorted((plain & written) - filter),
        output_image=image,
        output_channel=sorted((filter & written) - plain),
        filter_loop=window,
        input_channel=sorted(plain & summed),
        depth=sorted(filter & written & plain),
        strides=[sliding[loop] for loop in image],
        dilations=[sliding[loop] for loop in window],
    )
