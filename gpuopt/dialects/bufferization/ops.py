"""The bufferization dialect's ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.views import verify_dynamic_sizes
from gpuopt.ir import (
    ALLOCATE,
    PURE,
    READ,
    WRITE,
    Attribute,
    Op,
    OptionalResult,
    Parser,
    Printer,
    Result,
    Results,
    ShapedType,
    TensorType,
    Type,
    Value,
    element_of,
    i1,
    index,
    operand,
    operands,
    optional_operand,
    optional_result,
    prop,
    result,
    results,
)
from gpuopt.ir.builtin.types import CONTAINERS, MEMREFS, TENSORS, shapes_compatible
from gpuopt.ir.constraints import ANY, ANY_MEMREF, container_of, instance_of, wrong_kind
from gpuopt.ir.operation import Effect
from gpuopt.ir.properties import ANY_ATTR, FLAG

_TENSOR = container_of(TENSORS, "tensor", ANY)
_TENSOR_LIKE = instance_of(TENSORS, "TensorLikeType instance").among(TENSORS)
_BUFFER_LIKE = instance_of(MEMREFS, "BufferLikeType instance").among(MEMREFS)


def _shape_of(type: Type) -> tuple[int, ...] | None:
    return type.shape if isinstance(type, ShapedType) else None


class AllocTensor(Op, name="bufferization.alloc_tensor"):
    """A tensor that gets a buffer of its own. Its elements are those of `copy`, or else undefined."""

    dynamic_sizes: Sequence[Value] = operands(index)
    copy: Value | None = optional_operand(_TENSOR)
    size_hint: Value | None = optional_operand(index)
    out: Result = result(_TENSOR)
    memory_space: Attribute | None = prop(ANY_ATTR, optional=True)

    @classmethod
    def of(cls, type: Type, dynamic_sizes: Sequence[Value] = ()) -> Self:
        return cls(dynamic_sizes, None, None, type)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        sizes = p.operands("()")
        copy = p.operands_in("(%)")[0] if p.accept("copy") else None
        hint = p.operands_in("= %")[0] if p.accept("size_hint") else None
        attrs = p.attr_dict()
        p.expect(":")
        start, type = p.pos, p.type()
        if not isinstance(type, TENSORS):
            raise p.error(wrong_kind(type, TENSORS), start)
        source = p.resolve(copy, type) if copy else None
        size_hint = p.resolve(hint, index) if hint else None
        return cls(p.resolve_all(sizes, index), source, size_hint, type).set_attrs(attrs)

    def print(self, p: Printer) -> None:
        p.write(f"({p.names(self.dynamic_sizes)})")
        if self.copy:
            p.write(f" copy({p.name(self.copy)})")
        if self.size_hint:
            p.write(f" size_hint={p.name(self.size_hint)}")
        p.attr_dict(self, ["operandSegmentSizes"])
        p.write(f" : {self.out.type.text}")

    def verify(self) -> None:
        type = self.out.type
        if self.copy:
            if self.dynamic_sizes:
                raise self.plain_error("dynamic sizes not needed when copying a tensor")
            if self.copy.type is not type:
                raise self.plain_error("expected that `copy` and return type match")
        elif isinstance(type, TensorType):
            verify_dynamic_sizes(self, type, self.dynamic_sizes)
        else:
            raise self.error("cannot allocate a tensor of unknown rank")


class DeallocTensor(Op, name="bufferization.dealloc_tensor"):
    """Frees the buffer that a tensor will have."""

    tensor: Value = operand(_TENSOR)
    syntax = "$tensor attr-dict `:` type($tensor)"


class MaterializeInDestination(DestinationStyle, name="bufferization.materialize_in_destination"):
    """The elements of `source` are sure to end up in `dest`, if that is a buffer, or in the buffer that it gets."""

    source: Value = operand(_TENSOR)
    dest: Value = operand(container_of(CONTAINERS, "shaped", ANY))
    out: OptionalResult = optional_result(_TENSOR)
    restrict: bool = prop(FLAG)
    writable: bool = prop(FLAG)
    syntax = """$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest
        attr-dict `:` functional-type(operands, results)"""

    def init_span(self) -> range:
        return range(1, 2)

    def effects(self) -> list[Effect]:
        return [(WRITE, self.dest)] if isinstance(self.dest.type, MEMREFS) else []

    def verify(self) -> None:
        source, dest = self.operand_types
        if element_of(source) is not element_of(dest):
            raise self.error("failed to verify that all of {source, dest} have same element type")
        if not isinstance(dest, (*TENSORS, *MEMREFS)):
            raise self.error("'dest' must be a tensor or a memref")
        is_buffer = isinstance(dest, MEMREFS)
        if not is_buffer and not self.results:
            raise self.error("tensor 'dest' implies exactly one tensor result")
        if not is_buffer and self.result.type is not dest:
            raise self.error("result and 'dest' types must match")
        if is_buffer and self.results:
            raise self.error("memref 'dest' implies zero results")
        if self.restrict and not is_buffer:
            raise self.error("'restrict' is valid only for memref destinations")
        if self.writable != is_buffer:
            raise self.error("'writable' must be specified if and only if the destination is of memref type")
        if isinstance(source, ShapedType) and isinstance(dest, ShapedType) and source.rank != dest.rank:
            raise self.error("rank mismatch between source and destination shape")
        if isinstance(source, ShapedType) != isinstance(dest, ShapedType) or not shapes_compatible(source, dest):
            raise self.error("source/destination shapes are incompatible")


class _Conversion(Op):
    def verify(self) -> None:
        source, out = self.operands[0].type, self.result.type
        if _shape_of(source) != _shape_of(out):
            error = self.plain_error("shapes do not match")
        elif element_of(source) is not element_of(out):
            error = self.plain_error("element types do not match")
        else:
            return
        raise error.followed_by(self.error("failed to verify that specified tensor and buffer types match"))


class ToTensor(_Conversion, name="bufferization.to_tensor"):
    """A buffer's elements as a tensor. With `restrict`, no other tensor is made of that memory."""

    buffer: Value = operand(_BUFFER_LIKE, effects=READ)
    out: Result = result(_TENSOR_LIKE)
    restrict: bool = prop(FLAG)
    writable: bool = prop(FLAG)
    syntax = """$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict
        `:` type($buffer) `to` type($out)"""


class ToBuffer(_Conversion, name="bufferization.to_buffer", traits=PURE):
    """The buffer that a tensor will have."""

    tensor: Value = operand(_TENSOR_LIKE)
    out: Result = result(_BUFFER_LIKE)
    read_only: bool = prop(FLAG)
    syntax = "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($out)"


class Clone(Op, name="bufferization.clone"):
    """A buffer with the elements of `input`, to be freed by itself. Neither may be written afterwards."""

    input: Value = operand(ANY_MEMREF)
    out: Result = result(ANY_MEMREF)
    syntax = "$input attr-dict `:` type($input) `to` type($out)"

    def effects(self) -> list[Effect]:
        return [(READ, self.input), (WRITE, self.out), (ALLOCATE, self.out)]


class Dealloc(Op, name="bufferization.dealloc"):
    """Frees each buffer whose condition holds, unless it is retained. Says of each retained one if it was spared."""

    memrefs: Sequence[Value] = operands(ANY_MEMREF)
    conditions: Sequence[Value] = operands(i1)
    retained: Sequence[Value] = operands(ANY_MEMREF)
    updated_conditions: Results = results(i1, like="retained", via=lambda types: [i1] * len(types), checked=False)
    syntax = """(` ` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)?
        (`retain` ` ` `(` $retained^ `:` type($retained) `)`)? attr-dict"""

    def verify(self) -> None:
        if len(self.memrefs) != len(self.conditions):
            raise self.error("must have the same number of conditions as memrefs to deallocate")
        if len(self.retained) != len(self.results):
            raise self.error("must have the same number of updated conditions (results) as retained operands")
