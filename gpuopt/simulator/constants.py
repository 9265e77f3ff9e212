"""The values of attributes, and the zero of each type."""

from __future__ import annotations

import numpy as np

from gpuopt.ir import Attribute, DenseAttr, FloatAttr, IntegerAttr, TensorType, Type
from gpuopt.ir.builtin.elements import DenseResourceAttr, storage_bytes
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.values import (
    UNSIGNED,
    Array,
    Held,
    as_array,
    bare,
    dtype_of,
    from_bits,
    is_native,
    members_of,
    wrap,
)


def elements_of(attr: Attribute) -> Array:
    """Of dense elements or a resource: in the attribute's shape, with no axis for lanes. It may be read-only."""
    if not isinstance(attr, (DenseAttr, DenseResourceAttr)):
        raise Unsupported("constants other than numbers, dense elements and resources")
    type, data = attr.type, attr.data if isinstance(attr, DenseAttr) else attr.resource.data
    dtype, size = dtype_of(type.element), storage_bytes(type.element)
    if data is None:
        raise Unsupported(f"the bytes of {attr.untyped_text}, which the file does not have")
    if len(data) not in (size, size * type.size):
        raise Unsupported(f"what {attr.untyped_text} means: it has {len(data)} bytes, and needs {size * type.size}")
    if is_native(type.element):
        flat = np.frombuffer(data, dtype)
    elif size == dtype.itemsize:
        flat = from_bits(np.frombuffer(data, UNSIGNED[size]), type.element)
    else:
        numbers = [int.from_bytes(data[start : start + size], "little") for start in range(0, len(data), size)]
        flat = wrap(np.array(numbers, object), type.element)
    return np.broadcast_to(flat[0:1].reshape(()), type.shape) if flat.size == 1 else flat.reshape(type.shape)


def constant(attr: Attribute) -> Array:
    if isinstance(attr, IntegerAttr):
        return wrap(np.array([attr.unsigned], object), attr.type)
    if isinstance(attr, FloatAttr):
        dtype_of(attr.type)  # which refuses what has over 64 bits
        return from_bits(np.array([attr.bits], np.uint64), attr.type)
    return elements_of(attr)[..., None]


def zeros(type: Type) -> Held:
    if isinstance(type, TensorType):
        element = as_array(zeros(type.element))
        return np.broadcast_to(element, (*[max(size, 0) for size in type.shape], *element.shape))
    members = members_of(type)
    return bare(np.zeros((*vector_shape(type), 1), dtype_of(type))) if members is None else tuple(map(zeros, members))
