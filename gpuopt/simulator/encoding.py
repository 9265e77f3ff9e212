"""The bytes of values, as LLVM lays them out: a vector's bits are packed, and its rows padded to a power of two."""

from __future__ import annotations

import math
from functools import cache

import numpy as np

from gpuopt.ir import ComplexType, Decline, Type, VectorType, element_of
from gpuopt.ir.builtin.data_layout import DataLayout, Footprint
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.simulator.faults import Unsupported
from gpuopt.simulator.values import Array, as_unsigned, bits_of, dtype_of, from_bits, is_integer, is_native, width_of

_LAYOUT = DataLayout()


def footprint(type: Type) -> Footprint:
    try:
        return _LAYOUT.footprint(type)
    except Decline:
        raise Unsupported(f"the size of '{type}'") from None


def _bit_rows(rows: Array, type: Type) -> Array:
    """The bits of the elements along the last axis, lowest first."""
    width = width_of(type)
    numbers = as_unsigned(rows, type) if is_integer(rows) else bits_of(rows)
    bits = (numbers[..., None] >> np.arange(width).astype(numbers.dtype)) & 1
    return np.asarray(bits, np.uint8).reshape(*rows.shape[:-1], -1)


def _from_bit_rows(bits: Array, type: Type) -> Array:
    width = width_of(type)
    dtype = object if width > 64 else np.uint64
    digits = bits.reshape(*bits.shape[:-1], -1, width).astype(dtype)
    return from_bits((digits << np.arange(width).astype(dtype)).sum(axis=-1), type)


class Encoding:
    """Of a number, a pointer or a vector of them."""

    def __init__(self, type: Type) -> None:
        self.type = type
        self.dtype = dtype_of(type)
        self.shape = vector_shape(type)
        self.stride = footprint(type).stride
        is_vector = isinstance(type, VectorType)
        # A number by itself takes the whole of its dtype.
        self.is_packed = self.dtype.kind == "O" or (is_vector and not is_native(type))
        self.size = footprint(type).size if is_vector or self.is_packed else self.dtype.itemsize
        self.is_plain = not is_vector and (is_native(type) or self.dtype.kind == "b")
        # What the address of an element must be a multiple of.
        parts = 2 if isinstance(element_of(type), ComplexType) else 1
        self.grain = math.gcd(self.size, 8) if self.is_packed else self.dtype.itemsize // parts

    def encode(self, values: Array) -> Array:
        """From an array of values, one after the other, to a row of bytes for each."""
        rows = values.reshape(len(values), -1, self.shape[-1] if self.shape else 1)
        if self.is_packed:
            raw = np.packbits(_bit_rows(rows, self.type), axis=-1, bitorder="little")
        else:
            raw = np.ascontiguousarray(rows).view(np.uint8)
        if padding := self.size // raw.shape[1] - raw.shape[2]:
            raw = np.pad(raw, [(0, 0), (0, 0), (0, padding)])
        return raw.reshape(len(values), self.size)

    def decode(self, raw: Array) -> Array:
        length = self.shape[-1] if self.shape else 1
        rows = raw.reshape(len(raw), math.prod(self.shape[:-1]), -1)
        if self.is_packed:
            bits = np.unpackbits(rows, axis=-1, count=length * width_of(self.type), bitorder="little")
            values = _from_bit_rows(bits, self.type)
        else:
            values = np.ascontiguousarray(rows[..., : length * self.dtype.itemsize]).view(self.dtype)
            values = values if is_native(self.type) else from_bits(bits_of(values), self.type)
        return values.reshape(len(raw), *self.shape)

    def _has_cells_for_each_number(self, span: int) -> bool:
        count = math.prod(self.shape)
        return not self.is_packed and self.size == count * self.dtype.itemsize and not span % count

    def element_flags(self, cells: Array) -> Array:
        """From a row of flags for each value's cells, to a flag for each of its numbers."""
        if self._has_cells_for_each_number(cells.shape[1]):
            return np.asarray(cells.reshape(len(cells), *self.shape, -1).any(axis=-1))
        return np.broadcast_to(cells.any(axis=1).reshape(-1, *[1] * len(self.shape)), (len(cells), *self.shape))

    def cell_flags(self, numbers: Array, span: int) -> Array:
        """The inverse of `element_flags`."""
        rows = numbers.reshape(len(numbers), -1)
        if not self._has_cells_for_each_number(span):
            rows = np.asarray(rows.any(axis=1, keepdims=True))
        return rows.repeat(span // rows.shape[1], axis=1)


encoding_of = cache(Encoding)


def bitcast(value: Array, source: Type, target: Type) -> Array:
    """A value with lanes, as one of another type with as many bits in each row."""
    if width_of(source) == width_of(target) <= 64 and vector_shape(source) == vector_shape(target):
        return from_bits(bits_of(value), target) if dtype_of(target).kind != "c" else value.view(dtype_of(target))
    rows = np.ascontiguousarray(np.moveaxis(value, -1, 0)).reshape(value.shape[-1], -1)
    if is_native(source) and is_native(target):
        found = rows.view(dtype_of(target))
    else:
        found = _from_bit_rows(_bit_rows(rows, source), target)
    return np.moveaxis(found.reshape(-1, *vector_shape(target)), 0, -1)
