"""What the xegpu ops that reach memory share."""

from __future__ import annotations

from typing import ClassVar

from gpuopt.dialects.xegpu.attributes import CACHE_HINT, DISTRIBUTION, MEMORY_SPACE, Distribution
from gpuopt.dialects.xegpu.types import SCALAR, VALUES, Descriptor, TensorDescriptor
from gpuopt.interfaces.property_dict import PropertyDict
from gpuopt.ir import EnumAttr, IntegerAttr, MemRefType, Op, Type, Value, VectorType, element_of, operand, prop

READ_HINTS = "cached", "uncached", "streaming", "read_invalidate"
WRITE_HINTS = "cached", "uncached", "write_back", "write_through"


class Cached(PropertyDict):
    """It has a hint for each level of the cache."""

    l1_hint: str | None = prop(CACHE_HINT, optional=True)
    l2_hint: str | None = prop(CACHE_HINT, optional=True)
    l3_hint: str | None = prop(CACHE_HINT, optional=True)
    layout: Distribution | None = prop(DISTRIBUTION, optional=True)
    allowed_hints: ClassVar[tuple[str, ...]] = READ_HINTS

    def verify_hints(self) -> None:
        for key in "l1_hint", "l2_hint", "l3_hint":
            if getattr(self, key) not in (None, *self.allowed_hints):
                raise self.error(f"invalid {key}: {self.get_attr(key)}")


def descriptor_of(value: Value) -> TensorDescriptor:
    assert isinstance(value.type, TensorDescriptor)
    return value.type


def accessed_shape(type: Type) -> tuple[int, ...]:
    """A scalar counts as one element."""
    return type.shape if isinstance(type, (VectorType, Descriptor)) else (1,)


def verify_same_element(op: Op, names: str, *values: Value) -> None:
    elements = {each.type.element if isinstance(each.type, Descriptor) else element_of(each.type) for each in values}
    if len(elements) > 1:
        raise op.error(f"failed to verify that all of {{{names}}} have same element type")


def verify_memory_space(op: Op, source: Type, descriptor: TensorDescriptor) -> None:
    space = source.space if isinstance(source, MemRefType) else None
    found = space.value if isinstance(space, IntegerAttr) else 0
    if isinstance(space, EnumAttr) and space.enum is MEMORY_SPACE:
        found = MEMORY_SPACE.numbers[space.value]
    if found != (wanted := MEMORY_SPACE.numbers[descriptor.encoding.memory_space]):
        raise op.error(f"Memory space mismatch. Source: {found}, TensorDesc: {wanted}")


def verify_without_layout(op: Op, descriptor: TensorDescriptor) -> None:
    """For an access by a single lane."""
    if descriptor.layout is not None:
        raise op.error("TensorDesc doesn't need LayoutAttr for SIMT code")


class Storing(Op):
    """As the last base of an op, it puts the stored value before the other operands."""

    value: Value = operand(VALUES | SCALAR)
