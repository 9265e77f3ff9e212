"""Picks the way in which an op is vectorized."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from gpuopt.dialects import linalg, tensor
from gpuopt.dialects.linalg.dimensions import convolution_fault
from gpuopt.dialects.linalg.indexing import operand_shape
from gpuopt.dialects.vector.kinds import Dim
from gpuopt.ir import DYNAMIC, Decline, Op, Rewriter, Value
from gpuopt.passes.linalg.padding import reached_ranges
from gpuopt.passes.linalg.vectorizing import convolutions, generic, layouts
from gpuopt.passes.linalg.vectorizing.space import Space

_LAYOUTS: dict[type[Op], Callable[[Rewriter, Any, Sequence[Dim]], Sequence[Value]]] = {
    tensor.Pad: layouts.vectorize_pad,
    tensor.InsertSlice: layouts.vectorize_insert,
    linalg.Pack: layouts.vectorize_pack,
    linalg.UnPack: layouts.vectorize_unpack,
}


def _check_structured(op: linalg.Structured, dims: Sequence[Dim]) -> None:
    if any([0 in operand_shape(value.type) for value in op.operands]):
        raise Decline("an operand has no elements")
    if dims:
        layouts.check_sizes(op.static_loop_ranges, dims)
        # A scalable dimension has more lanes than its size says.
        reached = [DYNAMIC if scalable else most for most, (_, scalable) in zip(reached_ranges(op), dims, strict=True)]
        layouts.check_sizes(reached, dims)
    elif DYNAMIC in op.static_loop_ranges:
        raise Decline("dynamic shapes need vector sizes")
    generic.check_elements(op)


def can_vectorize(op: Op) -> bool:
    """Whether some ops of its kind can be."""
    return type(op) in _LAYOUTS or isinstance(op, linalg.Structured)


def vectorize(
    rw: Rewriter,
    op: Op,
    dims: Sequence[Dim] = (),
    *,
    nd_extract: bool = False,
    flatten_depthwise: bool = False,
    assume_full: bool = False,
    named_contraction: bool = False,
) -> None:
    """Replace an op by ops on vectors of these dimensions, masked as needed, or by default of its own static sizes.

    Raises `Decline` before any change.
    """
    rw.build_at(op)
    if type(op) in _LAYOUTS:
        rw.replace(op, _LAYOUTS[type(op)](rw, op, dims))
        return
    assert isinstance(op, linalg.Structured)
    _check_structured(op, dims)
    if len(op.inits) == 1 and not convolution_fault(op.indexing_maps, op.iterator_types):
        window = convolutions.window_of(op)
        convolutions.check_window(window, dims)
        Space(rw, op, dims, assume_full)  # mlir-opt leaves the sizes of the loops behind
        rw.replace(op, convolutions.vectorize_window(rw, window, dims, flatten_depthwise))
        return
    generic.check_body(op, nd_extract)
    if named_contraction and isinstance(op, (linalg.Contraction, linalg.Product)) and generic.is_plain_contraction(op):
        generic.check_contraction(op)
        rw.replace(op, generic.vectorize_contraction(Space(rw, op, dims, assume_full)))
    else:
        rw.replace(op, generic.vectorize_body(rw, Space(rw, op, dims, assume_full)))
