"""The types of the buffers that stand for tensors."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from gpuopt.dialects import memref
from gpuopt.interfaces.bufferization import BufferRewriter, BufferType, Layout, Options
from gpuopt.ir import (
    DYNAMIC,
    Attribute,
    Builder,
    CompileError,
    DialectType,
    MemRefType,
    Op,
    ShapedType,
    StridedLayout,
    TensorType,
    Type,
    UnrankedMemRefType,
    Value,
    element_of,
)
from gpuopt.ir.builtin.types import TENSORS


@cache
def plain_buffer(type: Type, space: Attribute | None) -> BufferType:
    """With the elements in row-major order."""
    if isinstance(type, ShapedType):
        return MemRefType(type.shape, type.element, None, space)
    return UnrankedMemRefType(element_of(type), space)


@cache
def any_buffer(type: Type, space: Attribute | None) -> BufferType:
    """With unknown strides and offset, so that any buffer of that shape can be cast to it."""
    if isinstance(type, ShapedType):
        return MemRefType(type.shape, type.element, StridedLayout((DYNAMIC,) * type.rank, DYNAMIC), space)
    return plain_buffer(type, space)


def buffer_with(layout: Layout, type: Type, space: Attribute | None) -> BufferType:
    return plain_buffer(type, space) if layout == "identity-layout-map" else any_buffer(type, space)


def encoded_space(type: Type, options: Options) -> Attribute | None:
    return type.encoding if options.use_encoding_for_memory_space and isinstance(type, TensorType) else None


def common_type(types: Sequence[BufferType], if_spaces_differ: CompileError) -> BufferType:
    """One to which each of these can be cast."""
    first = types[0]
    if any(each.space is not first.space for each in types):
        raise if_spaces_differ
    return first if all(each is first for each in types) else any_buffer(first, first.space)


def carried_type(
    rw: BufferRewriter, argument: Value, first: Value, later: Sequence[Value], if_spaces_differ: CompileError
) -> BufferType:
    """That of an argument that gets `first`, and then values that may be made of the argument itself."""
    start = rw.buffer_type(first)
    return common_type([start, *[rw.buffer_type_assuming(each, argument, start) for each in later]], if_spaces_differ)


def cast_to(b: Builder, buffer: Value, type: Type) -> Value:
    return buffer if buffer.type is type else b(memref.Cast(buffer, type))


def verify_element(type: Type, op: Op) -> None:
    """A tensor may hold any dialect's type, but a memref only those that allow it."""
    element = type.element if isinstance(type, TENSORS) else None
    if isinstance(element, DialectType) and not getattr(element, "memref_element", False):
        invalid = f"element type '{element}' is not a valid memref element type"
        raise op.plain_error(f"cannot bufferize value of type '{type}': {invalid}")
