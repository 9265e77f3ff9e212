"""The ops that make a tensor, ask about one, or give it another shape."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from gpuopt.dialects import tensor
from gpuopt.ir import DYNAMIC, Op, element_of
from gpuopt.simulator.allocation import mixed
from gpuopt.simulator.encoding import bitcast
from gpuopt.simulator.flow import Flow
from gpuopt.simulator.iterations import Body
from gpuopt.simulator.meanings import Step, meanings, on_arrays
from gpuopt.simulator.tensors import (
    HOLDERS,
    Draft,
    Shape,
    check_shape,
    checked_result,
    common,
    filled,
    new_shape,
    shape_fault,
    sizes_of,
    tensor_meaning,
    tidied,
    unfilled,
)
from gpuopt.simulator.threads import Threads
from gpuopt.simulator.values import Array, Data, as_data, as_signed, index_value, moved

# Shapes.


@tensor_meaning("tensor.rank")
def _rank(op: Op, t: Threads, source: Data) -> Array:
    return index_value(len(sizes_of(source, op.operands[0].type)))


@tensor_meaning("tensor.dim")
def _dim(op: Op, t: Threads, source: Data, axis: Array) -> Array:
    sizes = sizes_of(source, op.operands[0].type)
    t.forbid((axis < 0) | (axis >= len(sizes)), "out-of-bounds", "asks for a dimension that the tensor lacks", op)
    return index_value(np.take(sizes, axis, mode="clip"))


meanings.of("tensor.cast", keeps=HOLDERS)(lambda op, t, source: checked_result(t, op, source))


@meanings.of("tensor.bitcast", poison="elementwise")
def _bitcast(op: Op, t: Threads, source: Array) -> Data:
    return checked_result(t, op, bitcast(source, element_of(op.operands[0].type), element_of(op.result.type)))


def _reshaped(t: Threads, op: Op, source: Data, shape: Shape) -> Data:
    sizes = sizes_of(source, op.operands[0].type)
    if math.prod(sizes) != math.prod(shape):
        raise shape_fault(t, op, f"a tensor of shape {list(sizes)} to fit into the shape {list(shape)}")
    return checked_result(t, op, moved(source, lambda array: array.reshape(*shape, *array.shape[len(sizes) :])))


def _regrouped(sizes: Shape, groups: Sequence[Sequence[int]]) -> Shape:
    return tuple([math.prod([sizes[axis] for axis in group]) for group in groups])


@tensor_meaning("tensor.collapse_shape")
def _collapse(op: tensor.CollapseShape, t: Threads, source: Data) -> Data:
    return _reshaped(t, op, source, _regrouped(sizes_of(source, op.src.type), op.reassociation))


@tensor_meaning("tensor.expand_shape")
def _expand(op: tensor.ExpandShape, t: Threads, source: Data, *dynamic_sizes: Array) -> Data:
    shape = new_shape(t, op, mixed(op.static_output_shape, dynamic_sizes))
    check_shape(t, op, sizes_of(source, op.src.type), _regrouped(shape, op.reassociation))
    return _reshaped(t, op, source, shape)


@tensor_meaning("tensor.reshape")
def _reshape(op: Op, t: Threads, source: Data, shape: Array) -> Data:
    return _reshaped(t, op, source, new_shape(t, op, list(as_signed(shape))))


# New tensors.


@tensor_meaning("tensor.empty")
def empty(op: Op, t: Threads, *sizes: Array) -> Data:
    type = tensor.ranked(op.result)
    return unfilled(op, new_shape(t, op, mixed(type.shape, sizes)), type.element)


@tensor_meaning("tensor.splat")
def _splat(op: tensor.Splat, t: Threads, *operands: object) -> Data:
    value, sizes = t.data(op.input), t.arrays(op.dynamic_sizes)
    return filled(value, new_shape(t, op, mixed(tensor.ranked(op.result).shape, sizes)))


@tensor_meaning("tensor.from_elements")
def _from_elements(op: Op, t: Threads, *elements: Data) -> Data:
    type = tensor.ranked(op.result)
    draft = Draft(t, op, unfilled(op, type.shape, type.element))
    for place, element in zip(np.ndindex(type.shape), elements, strict=True):
        draft.assign(place, element)
    return tidied(draft.value)


@tensor_meaning("tensor.concat")
def _concat(op: tensor.Concat, t: Threads, *inputs: Data) -> Data:
    shapes, axis = [sizes_of(each, op.result.type) for each in inputs], op.dim
    before, after = shapes[0][:axis], shapes[0][axis + 1 :]
    whole = (*before, sum([shape[axis] for shape in shapes]), *after)
    draft, start = Draft(t, op, unfilled(op, whole, element_of(op.result.type))), 0
    for each, shape in zip(inputs, shapes, strict=True):
        check_shape(t, op, shape, (*before, DYNAMIC, *after))
        draft.assign((*[slice(None)] * axis, slice(start, start + shape[axis])), each)
        start += shape[axis]
    return checked_result(t, op, tidied(draft.value))


def _generate_into(t: Threads, draft: Draft, body: Body, wanted: Array) -> Data:
    """Give the `wanted` elements what the body yields for their indices."""
    places, count = np.nonzero(wanted) if wanted.ndim else (), int(np.count_nonzero(wanted))
    if t.count == 1 and body.can_run_at_once(t):
        for found in body.run(t, count, dict(zip(body.block.args, places, strict=True))) if count else ():
            draft.assign(wanted, moved(found, lambda lanes: np.moveaxis(lanes, -1, 0)[..., None]))
    else:
        for place in np.argwhere(wanted):
            t.machine.tick(draft.op)
            draft.assign(tuple(place), as_data(t.run(draft.op.regions[0], list(place))[0]))
    return checked_result(t, draft.op, tidied(draft.value))


def _generate(op: Op, t: Threads, body: Body, *sizes: Array) -> Data:
    draft = Draft(t, op, empty(op, t, *sizes))
    return _generate_into(t, draft, body, np.ones(sizes_of(draft.data, op.result.type), bool))


def _pad(op: tensor.Pad, t: Threads, body: Body, source: Data, *amounts: Array) -> Data:
    low = common(t, mixed(op.static_low, amounts[: len(op.low)]))
    high = common(t, mixed(op.static_high, amounts[len(op.low) :]))
    if min((*low, *high), default=0) < 0:
        raise shape_fault(t, op, f"a negative amount of padding: {list(low)} and {list(high)}")
    sizes = sizes_of(source, op.source.type)
    shape = new_shape(t, op, list(map(sum, zip(low, sizes, high, strict=True))))
    draft = Draft(t, op, unfilled(op, shape, element_of(op.result.type)))
    wanted = np.ones(shape, bool)
    inside = tuple([slice(start, start + size) for start, size in zip(low, sizes, strict=True)])
    draft.assign(inside, source)
    wanted[inside] = False
    return _generate_into(t, draft, body, wanted)


@meanings.flow("tensor.generate", "tensor.pad")
def _with_body(op: tensor.Generate | tensor.Pad, flow: Flow) -> None:
    body = Body.whole(flow.machine, op.regions[0].entry)
    function: Step = _pad if isinstance(op, tensor.Pad) else _generate
    step = on_arrays(lambda op, t, *operands: function(op, t, body, *operands), op)
    flow.step(op, step, op.operands, op.results, keeps=HOLDERS, captured=body.captured)
