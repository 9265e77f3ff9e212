"""Descriptors of rectangular blocks, and the loads and stores through them."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.xegpu.accesses import (
    WRITE_HINTS,
    Cached,
    Storing,
    accessed_shape,
    descriptor_of,
    verify_memory_space,
    verify_same_element,
    verify_without_layout,
)
from gpuopt.dialects.xegpu.types import ADDRESS, TENSOR_DESCRIPTOR, VALUES, TensorDescriptor, memref_of_scalars
from gpuopt.interfaces.memory import ViewLike
from gpuopt.interfaces.views import INDEX_LIST, index_list_text, mixed, parse_index_list
from gpuopt.ir import (
    DYNAMIC,
    PURE,
    READ,
    WRITE,
    Diagnostic,
    Directive,
    MemRefType,
    Op,
    Printer,
    Result,
    Value,
    index,
    operand,
    operands,
    prop,
    report,
    result,
)
from gpuopt.ir.properties import FLAG, I64_ARRAY


def _print_offsets(p: Printer, op: Op, values: Sequence[Value], statics: Sequence[int] | None) -> None:
    if statics:
        p.write(index_list_text(p, mixed(values, statics)))


_OPTIONAL_LIST = Directive(lambda p: parse_index_list(p) if p.token == "[" else ([], None), _print_offsets)
_OFFSETS = f"`` {_OPTIONAL_LIST}($offsets, $const_offsets)"


def _verify_list(op: Op, noun: str, values: Sequence[Value], statics: Sequence[int] | None) -> None:
    if len(values) != (wanted := list(statics or ()).count(DYNAMIC)):
        raise op.error(f"expected {wanted} dynamic {noun} values")


def _verify_not_scattered(op: Op, descriptor: TensorDescriptor) -> None:
    if descriptor.is_scattered:
        raise op.error("Expects a non-scattered TensorDesc.")


class CreateNdDescriptor(ViewLike, name="xegpu.create_nd_tdesc", traits=PURE):
    """Describes a block of a memref, or of the memory at an address."""

    source: Value = operand(memref_of_scalars("non-0-ranked.memref") | ADDRESS)
    offsets: Sequence[Value] = operands(index)
    shape: Sequence[Value] = operands(index)
    strides: Sequence[Value] = operands(index)
    out: Result = result(TENSOR_DESCRIPTOR)
    const_offsets: tuple[int, ...] | None = prop(I64_ARRAY, optional=True)
    const_shape: tuple[int, ...] | None = prop(I64_ARRAY, optional=True)
    const_strides: tuple[int, ...] | None = prop(I64_ARRAY, optional=True)
    syntax = f"""$source {_OFFSETS} (`,` `shape` `:` {INDEX_LIST}($shape, $const_shape)^
        `,` `strides` `:` {INDEX_LIST}($strides, $const_strides))? attr-dict `:` type($source) `->` type($out)"""

    def verify(self) -> None:
        source, descriptor = self.source.type, descriptor_of(self.out)
        _verify_list(self, "offset", self.offsets, self.const_offsets)
        _verify_list(self, "size", self.shape, self.const_shape)
        _verify_list(self, "stride", self.strides, self.const_strides)
        verify_memory_space(self, source, descriptor)
        implied = source.rank if isinstance(source, MemRefType) else 0
        rank = implied if self.const_shape is None else len(self.const_shape)
        stride_count = implied if self.const_strides is None else len(self.const_strides)
        if not implied and not (rank and stride_count):
            raise self.error("expecting strides and shape to be present for integer source.")
        if stride_count != rank or len(self.const_offsets or ()) not in (0, rank):
            lists = "shape, strides, offsets, and source (if source is a memref)"
            raise self.error(f"Expecting the rank of {lists} should match with each other.")
        if descriptor.rank > rank:
            lists = "shape, strides, offsets or the memref source"
            raise self.error(f"Expecting the TensorDesc rank is not greater than the ranks of {lists}.")
        if isinstance(source, MemRefType) and source.element is not descriptor.element:
            raise self.error("TensorDesc should have the same element type with the source if it is a memref.")
        _verify_not_scattered(self, descriptor)


class UpdateNdOffset(Op, name="xegpu.update_nd_offset", traits=PURE):
    """Describes the block that lies at a distance from another."""

    descriptor: Value = operand(TENSOR_DESCRIPTOR, like="out", says="all of {TensorDesc, result} have same type")
    offsets: Sequence[Value] = operands(index)
    const_offsets: tuple[int, ...] = prop(I64_ARRAY)
    out: Result = result(TENSOR_DESCRIPTOR)
    syntax = f"$descriptor `,` {INDEX_LIST}($offsets, $const_offsets) attr-dict `:` type($out)"

    def verify(self) -> None:
        _verify_list(self, "offset", self.offsets, self.const_offsets)
        _verify_not_scattered(self, descriptor_of(self.out))
        if len(self.const_offsets) != descriptor_of(self.out).rank:
            raise self.error("Invalid number of offsets.")


class _BlockAccess(Cached):
    descriptor: Value = operand(TENSOR_DESCRIPTOR)
    offsets: Sequence[Value] = operands(index)
    const_offsets: tuple[int, ...] | None = prop(I64_ARRAY, optional=True)

    def verify_descriptor(self, moves_data: bool) -> TensorDescriptor:
        descriptor = descriptor_of(self.descriptor)
        _verify_list(self, "offset", self.offsets, self.const_offsets)
        _verify_not_scattered(self, descriptor)
        if moves_data and descriptor.rank > 2:
            raise self.error("Expects a 1D or 2D TensorDesc.")
        self.verify_hints()
        return descriptor

    def verify_offsets(self) -> None:
        if len(self.const_offsets or ()) not in (0, descriptor_of(self.descriptor).rank):
            raise self.error("Mismatched ranks between offsets and tensor descriptor")

    def is_by_one_lane(self, noun: str, shape: tuple[int, ...]) -> bool:
        """A flat vector that is smaller than the block is a lane's share of it, and must be an even one."""
        descriptor = descriptor_of(self.descriptor)
        size = descriptor.size * descriptor.array_length
        if len(shape) != 1 or shape[0] >= size:
            return False
        verify_without_layout(self, descriptor)
        if size % shape[0]:
            wrong = f"{noun} shape {list(shape)} is not a valid distribution"
            raise self.error(f"{wrong} for tensor descriptor '{descriptor}'")
        return True

    def verify_whole(self, noun: str, shape: tuple[int, ...], wanted: Sequence[int]) -> None:
        if list(shape) != list(wanted):
            wrong = f"{noun} shape {list(shape)} is not consistent"
            raise self.error(f"{wrong} with tensor descriptor '{self.descriptor.type}'")
        self.verify_offsets()


class PrefetchNd(_BlockAccess, name="xegpu.prefetch_nd"):
    """Brings a block into the cache."""

    syntax = f"$descriptor {_OFFSETS} prop-dict attr-dict `:` type($descriptor)"

    def verify(self) -> None:
        self.verify_descriptor(moves_data=False)
        self.verify_offsets()


class LoadNd(_BlockAccess, name="xegpu.load_nd"):
    """Reads a block. If it is `packed`, neighbouring rows are interleaved into words."""

    out: Result = result(VALUES)
    packed: bool = prop(FLAG)
    transpose: tuple[int, ...] | None = prop(I64_ARRAY, optional=True)
    syntax = f"$descriptor {_OFFSETS} prop-dict attr-dict `:` type($descriptor) `->` type($out)"
    global_effects = READ

    def verify(self) -> None:
        verify_same_element(self, "value, TensorDesc", self.out, self.descriptor)
        descriptor, shape = self.verify_descriptor(moves_data=True), accessed_shape(self.out.type)
        if self.is_by_one_lane("Result", shape):
            return
        wanted = list(descriptor.shape)
        if self.transpose is not None and all(0 <= dim < descriptor.rank for dim in self.transpose):
            wanted = [wanted[dim] for dim in self.transpose]
        elif self.transpose is not None:
            report(Diagnostic("warning", self.loc, "Invalid transpose attr. It is ignored."))
        if self.packed and descriptor.rank == 2 and wanted:
            wanted = [wanted[0] // shape[-1], *wanted[1:], shape[-1]]
        elif self.packed:
            ignored = "Invalid Packed Attr. It is ignored (available for 2D TensorDesc only)."
            report(Diagnostic("warning", self.loc, ignored))
        if descriptor.array_length > 1:
            wanted.insert(0, descriptor.array_length)
        self.verify_whole("Result", shape, wanted)


class StoreNd(_BlockAccess, Storing, name="xegpu.store_nd"):
    """Writes a block."""

    value: Value = operand(VALUES)
    syntax = f"$value `,` $descriptor {_OFFSETS} prop-dict attr-dict `:` type($value) `,` type($descriptor)"
    global_effects = WRITE
    allowed_hints = WRITE_HINTS

    def verify(self) -> None:
        verify_same_element(self, "value, TensorDesc", self.value, self.descriptor)
        descriptor, shape = self.verify_descriptor(moves_data=True), accessed_shape(self.value.type)
        if descriptor.array_length > 1:
            raise self.error("array length is not supported by store_nd.")
        if not self.is_by_one_lane("Value", shape):
            self.verify_whole("Value", shape, descriptor.shape)
