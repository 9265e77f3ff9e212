"""Inserts copies and slices. Drivers and listeners also learn of the ops in a body that is inserted so."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import memref, tensor
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.tiling import Box
from gpuopt.ir import UNKNOWN, Builder, Op, TensorType, Value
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


def slice_of(b: Builder, value: Value, part: Box) -> Op:
    """Of a tensor or a buffer."""
    kind = tensor.ExtractSlice if isinstance(value.type, TensorType) else memref.SubView
    return b.insert(kind.of(value, *part.lists))
