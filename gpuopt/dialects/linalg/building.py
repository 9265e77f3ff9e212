"""Inserts structured ops and slices. Drivers and listeners also learn of the ops in a body that is inserted so."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from gpuopt.dialects import memref, tensor
from gpuopt.dialects.linalg.indexing import iterators_writing
from gpuopt.dialects.linalg.ops.generic import Generic
from gpuopt.dialects.linalg.ops.named import Fill
from gpuopt.dialects.linalg.ops.structured import Yield
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.tiling import Box
from gpuopt.ir import UNKNOWN, AffineMap, Builder, Op, TensorType, Value
from gpuopt.ir.operation import AnyOp


def insert_whole(b: Builder, op: AnyOp) -> AnyOp:
    """What has no location in its regions gets the builder's."""
    inner = op.walk()[1:]
    for each in inner:
        if each.loc is UNKNOWN:
            each.loc = b.loc
    b.insert(op)
    b.note_inserted(inner)
    return op


def clone_onto(b: Builder, op: DestinationStyle, operands: Sequence[Value]) -> Op:
    """A copy of `op` with as many other operands, whose results have the types of its new inits."""
    types = [operands[number].type for number in op.init_span()]
    tensors = [type for type in types if isinstance(type, TensorType)]
    return insert_whole(
        b, op.create(operands, tensors, op.attrs, [region.clone() for region in op.regions], (), op.loc)
    )


def generic_of(
    b: Builder, operands: Sequence[Value], maps: Sequence[AffineMap], compute: Callable[..., Value]
) -> Generic:
    """The last operand is the init. `compute` gets a builder and the elements, and gives what is yielded."""
    op = Generic.build(operands[:-1], operands[-1:], maps, iterators_writing(maps[-1]))
    inner = Builder(b.loc).move_to_end(op.body)
    inner.insert(Yield([compute(inner, *op.body.args)]))
    return insert_whole(b, op)


def filled(b: Builder, value: Value, init: Value) -> Value:
    """A tensor of the shape of `init` whose elements are all `value`."""
    return insert_whole(b, Fill.build([value], [init])).result


def slice_of(b: Builder, value: Value, part: Box) -> Op:
    """Of a tensor or a buffer."""
    kind = tensor.ExtractSlice if isinstance(value.type, TensorType) else memref.SubView
    return b.insert(kind.of(value, *part.lists))
