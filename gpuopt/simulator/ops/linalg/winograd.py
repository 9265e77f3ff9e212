"""The three transforms of a Winograd convolution. Each array has its lanes last."""

from __future__ import annotations

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gpuopt.dialects import linalg
from gpuopt.dialects.linalg.winograd import scale_of, side_matrices
from gpuopt.ir import FloatType, element_of
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.tensors import check_shape, shape_fault, tensor_meaning
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Data, Poisoned, data_of, moved, poisoned


def _transformed(op: linalg.Winograd, t: Threads, tiles: Data) -> Data:
    """The first two axes run along a tile."""
    if not isinstance(element_of(op.input.type), FloatType):
        raise Unsupported("a Winograd transform of integers")
    (left, right), old = map(np.array, side_matrices(op)), data_of(tiles)
    check_shape(t, op, old.shape[:2], (left.shape[1], right.shape[1]))
    new: Array = (np.einsum("ai,bj,ij...->ab...", left, right, old.astype(float)) * scale_of(op)).astype(old.dtype)
    if not isinstance(tiles, Poisoned):
        return new
    return poisoned(new, np.broadcast_to(tiles.bad.any(axis=(0, 1)), new.shape), tiles.source)


@tensor_meaning("linalg.winograd_filter_transform")
def _filter(op: linalg.Winograd, t: Threads, filter: Data, dest: Data) -> Data:
    found = _transformed(op, t, moved(filter, lambda array: array.transpose(1, 2, 3, 0, 4)))
    check_shape(t, op, data_of(dest).shape[:-1], data_of(found).shape[:-1])
    return found


@tensor_meaning("linalg.winograd_input_transform")
def _input(op: linalg.Winograd, t: Threads, image: Data, dest: Data) -> Data:
    window, sizes = [len(matrix) for matrix in side_matrices(op)], data_of(image).shape[1:3]
    if any([size < side for size, side in zip(sizes, window, strict=True)]):
        raise shape_fault(t, op, f"an image of {list(sizes)}, which is smaller than a tile")
    down, across = [1 if side == 1 else op.sizes[0] for side in window]

    def tiles(array: Array) -> Array:
        for axis, side in enumerate(window, 1):
            array = sliding_window_view(array, side, axis)
        return array[:, ::down, ::across].transpose(5, 6, 1, 2, 0, 3, 4)

    found = _transformed(op, t, moved(image, tiles))
    check_shape(t, op, data_of(dest).shape[:-1], data_of(found).shape[:-1])
    return found


def _joined(tiles: Array) -> Array:
    height, width, rows, columns, images, filters, lanes = tiles.shape
    return tiles.transpose(4, 2, 0, 3, 1, 5, 6).reshape(images, rows * height, columns * width, filters, lanes)


@tensor_meaning("linalg.winograd_output_transform")
def _output(op: linalg.Winograd, t: Threads, products: Data, dest: Data) -> Data:
    terms = moved(_transformed(op, t, products), _joined), dest
    check_shape(t, op, data_of(dest).shape[:-1], data_of(terms[0]).shape[:-1])
    total: Array = data_of(terms[0]) + data_of(dest)
    flawed = [term for term in terms if isinstance(term, Poisoned)]
    return poisoned(total, flawed[0].bad | flawed[-1].bad, flawed[0].source) if flawed else total
