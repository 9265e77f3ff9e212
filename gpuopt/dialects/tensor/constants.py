"""The elements of constant tensors as attributes, and constant tensors of such elements."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir import ArrayAttr, Attribute, ComplexType, DenseAttr, FloatAttr, IntegerAttr, TensorType, Type, Value
from gpuopt.ir.builtin.elements import SparseAttr, scalar_of, storage_bytes


def flat_position(shape: Sequence[int], indices: Sequence[int | None]) -> int | None:
    """The place of an element in row-major order, if the indices are known and within the shape."""
    position = 0
    for size, index in zip(shape, indices, strict=True):
        if index is None or not 0 <= index < size:
            return None
        position = position * size + index
    return position


def element_at(attr: Attribute | None, position: int) -> Attribute | None:
    """A complex element is an array of its two parts."""
    if isinstance(attr, SparseAttr) and isinstance(attr.values, DenseAttr):
        shape, listed = attr.type.shape, attr.indices.values()
        places = [flat_position(shape, listed[at : at + len(shape)]) for at in range(0, len(listed), len(shape) or 1)]
        if position in places:
            return element_at(attr.values, places.index(position))
        return element_at(DenseAttr(attr.type, bytes(storage_bytes(attr.type.element))), 0)
    if not isinstance(attr, DenseAttr):
        return None
    if isinstance(attr.type.element, ComplexType):
        return ArrayAttr((attr.scalar_at(2 * position), attr.scalar_at(2 * position + 1)))
    return attr.scalar_at(position)


def splat_element(value: Value) -> Attribute | None:
    """The one element of a constant that has the same one everywhere."""
    attr = value.const_attr
    return element_at(attr, 0) if isinstance(attr, DenseAttr) and attr.is_splat else None


def dense_of(type: Type, elements: Sequence[Attribute | None]) -> DenseAttr | None:
    """From one element for a splat, or all. None unless the shape is static and each is a number."""
    if not isinstance(type, TensorType) or not type.is_static or scalar_of(type.element) is None:
        return None
    bits = []
    for element in elements:
        for part in element.items if isinstance(element, ArrayAttr) else (element,):
            if not isinstance(part, (IntegerAttr, FloatAttr)):
                return None
            bits.append(part.bits if isinstance(part, FloatAttr) else part.value)
    return DenseAttr.of_bits(type, bits)
