"""Types as text, and the names of values with what the generator knows of them."""

import math
import re

INTEGERS = ["i32"] * 8 + ["i64", "i64", "i8", "i8", "i16", "i5", "i13", "i24", "i48"]
WIDE_FLOATS = ["f32", "f32", "f64"]
FLOATS = [*WIDE_FLOATS, "f32", "f16", "bf16"]
SHAPES = [(4,), (4,), (3,), (2,), (1,), (6,), (2, 3), (2, 3), (3, 2), (2, 2), (1, 4), (3, 1), (2, 1, 3), (2, 2, 2)]
# Every float that statements share is a whole number below this, so a product of two is exact even in `bf16`.
FLOAT_LIMIT = 12


def shape_of(type):
    return tuple(int(size) for size in re.findall(r"(?<=[<x])\d+(?=x)", type))


def element_of(type):
    return re.sub(r"vector<(?:\d+x)*(.*)>", r"\1", type)


def shaped(shape, element):
    """A vector type, or `element` if the shape is empty."""
    return f"vector<{'x'.join(map(str, shape))}x{element}>" if shape else element


def like(type, element):
    return shaped(shape_of(type), element)


def is_float(type):
    return element_of(type) in FLOATS


def width_of(type):
    return 64 if element_of(type) == "index" else int(element_of(type).lstrip("ibf"))


def listed(items):
    return ", ".join("?" if item is None else str(item) for item in items)


def types_of(values):
    return listed(value.type for value in values)


def typed(values):
    """As a terminator or a branch has them."""
    return f"{listed(values)} : {types_of(values)}" if values else ""


def declared(values):
    """As a block or a function has them."""
    return listed(f"{value}: {value.type}" for value in values)


def product(factors):
    """None stands for a number that the type does not tell."""
    return 0 if 0 in factors else None if None in factors else math.prod(factors)


class Value(str):
    """The name of a value. An index with a `limit` is at least 0 and below that. A buffer has a `memory`."""

    type = limit = memory = None
    is_used = False
    is_dimension = False  # whether affine ops may use it


class Memory:
    """A memref's true `shape`, and what its type tells: `sizes`, and a `layout` of strides and an offset, if any."""

    def __init__(self, element, shape, sizes=None, layout=None, space="", is_writable=True):
        self.element, self.shape, self.layout, self.space = element, tuple(shape), layout, space
        self.sizes = tuple(shape if sizes is None else sizes)
        self.is_writable = is_writable
        packed = [product(self.sizes[axis + 1 :]) for axis in range(len(shape))]
        self.strides, self.offset = layout or (packed, 0)

    def viewed(self, shape, sizes=None, layout=None):
        return Memory(self.element, shape, sizes, layout, self.space, self.is_writable)

    def read_only(self):
        return Memory(self.element, self.shape, self.sizes, self.layout, self.space, False)

    def __str__(self):
        parts = ["".join(f"{size or '?'}x" for size in self.sizes) + self.element]
        if self.layout:
            parts.append(f"strided<[{listed(self.strides)}], offset: {listed([self.offset])}>")
        if self.space:
            parts.append(f"#gpu.address_space<{self.space}>")
        return f"memref<{listed(parts)}>"
