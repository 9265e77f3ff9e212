"""Loads and stores of vectors: whole, masked, gathered or compressed."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.vector.kinds import MASK, RANKED_VECTOR, as_vector, fixed, mask_like, ranked
from gpuopt.dialects.vector.ops.masks import Maskable
from gpuopt.interfaces.memory import ALIGNMENT, MemoryAccess
from gpuopt.ir import (
    READ,
    WRITE,
    MemRefType,
    Op,
    OptionalResult,
    Result,
    ShapedType,
    TensorType,
    UnrankedTensorType,
    Value,
    VectorType,
    element_of,
    index,
    operand,
    operands,
    optional_result,
    prop,
    result,
)
from gpuopt.ir.builtin.types import vector_shape
from gpuopt.ir.constraints import ANY, INTEGER, MEMREF, TENSOR, VECTOR, container_of
from gpuopt.ir.properties import BOOL

_BUFFER = container_of((MemRefType, TensorType, UnrankedTensorType), "Tensor or MemRef", ANY)
_OFFSETS = ranked(container_of(VectorType, "vector", INTEGER | index))


def has_unit_inner_stride(type: MemRefType) -> bool:
    layout = type.strides_and_offset
    return layout is not None and layout[0][-1:] in ((), (1,))


def _require_indices(op: Op, base: Value, indices: Sequence[Value]) -> None:
    assert isinstance(base.type, ShapedType)
    if len(indices) != base.type.rank:
        raise op.error(f"requires {base.type.rank} indices")


def _verify_whole(op: Load | Store, vector: VectorType, title: str, too_low: str) -> None:
    base = op.base.type
    assert isinstance(base, MemRefType)
    is_single = not vector.is_scalable and vector.size == 1
    if not is_single and not has_unit_inner_stride(base):
        raise op.error("most minor memref dim must have unit stride")
    if base.rank < vector.rank:
        raise op.error(too_low)
    if isinstance(base.element, VectorType) and base.element is not vector:
        raise op.error(f"base memref and {title} vector types should match")
    if element_of(base.element) is not vector.element:
        raise op.error(f"base and {title} element type{'s' if isinstance(op, Load) else ''} should match")
    _require_indices(op, op.base, op.indices)


class Load(MemoryAccess, name="vector.load"):
    """Reads a vector that starts at these indices."""

    base: Value = operand(MEMREF, effects=READ)
    indices: Sequence[Value] = operands(index)
    out: Result = result(VECTOR)
    nontemporal: bool = prop(BOOL, optional=True, default=False)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    syntax = "$base `[` $indices `]` attr-dict `:` type($base) `,` type($out)"

    def verify(self) -> None:
        too_low = "destination memref has lower rank than the result vector"
        _verify_whole(self, as_vector(self.out.type), "result", too_low)


class Store(MemoryAccess, name="vector.store"):
    """Writes a vector that starts at these indices."""

    value_to_store: Value = operand(VECTOR)
    base: Value = operand(MEMREF, effects=WRITE)
    indices: Sequence[Value] = operands(index)
    nontemporal: bool = prop(BOOL, optional=True, default=False)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    syntax = "$value_to_store `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($value_to_store)"
    is_store = True

    def verify(self) -> None:
        too_low = "source memref has lower rank than the vector to store"
        _verify_whole(self, as_vector(self.value_to_store.type), "valueToStore", too_low)


def _verify_masked(op: Op, indices: Sequence[Value], aspect: str, peers: dict[str, Value]) -> None:
    """The base is the first operand, and the stored vector or the pass-through the last.

    The vector and each of `peers` have one shape.
    """
    base, last = op.operands[0], op.operands[-1]
    is_load = isinstance(op, (_MaskedRead, Gather))
    title, vector = ("result", op.result.type) if is_load else ("valueToStore", last.type)
    if not isinstance(base.type, ShapedType):
        raise op.error("requires base to be a memref or ranked tensor type")
    if element_of(vector) is not base.type.element:
        raise op.error(f"base and {title} element type should match")
    _require_indices(op, base, indices)
    compared = 1 if isinstance(op, (ExpandLoad, CompressStore)) else None
    for name, peer in peers.items():
        if vector_shape(vector)[:compared] != vector_shape(peer.type)[:compared]:
            raise op.error(f"expected {title} {aspect} to match {name} {aspect}")
    if vector is not last.type:
        raise op.error("expected pass_thru of same type as result type")


class _MaskedRead(Op):
    base: Value = operand(MEMREF, effects=READ)
    indices: Sequence[Value] = operands(index)
    mask: Value = operand(MASK)
    pass_thru: Value = operand(RANKED_VECTOR)
    out: Result = result(RANKED_VECTOR)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    syntax = (
        "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict"
        " `:` type($base) `,` type($mask) `,` type($pass_thru) `into` type($out)"
    )


class _MaskedWrite(Op):
    base: Value = operand(MEMREF, effects=WRITE)
    indices: Sequence[Value] = operands(index)
    mask: Value = operand(MASK)
    value_to_store: Value = operand(RANKED_VECTOR)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    syntax = (
        "$base `[` $indices `]` `,` $mask `,` $value_to_store attr-dict"
        " `:` type($base) `,` type($mask) `,` type($value_to_store)"
    )


class MaskedLoad(_MaskedRead, name="vector.maskedload"):
    """Reads neighbouring elements where a mask is set, and takes the others from a given vector."""

    def verify(self) -> None:
        _verify_masked(self, self.indices, "shape", {"mask": self.mask})


class MaskedStore(_MaskedWrite, name="vector.maskedstore"):
    """Writes neighbouring elements where a mask is set."""

    def verify(self) -> None:
        _verify_masked(self, self.indices, "shape", {"mask": self.mask})


class ExpandLoad(_MaskedRead, name="vector.expandload"):
    """Fills the lanes that are on from consecutive elements in memory."""

    mask: Value = operand(fixed(MASK))

    def verify(self) -> None:
        _verify_masked(self, self.indices, "dim", {"mask": self.mask})


class CompressStore(_MaskedWrite, name="vector.compressstore"):
    """Stores the lanes that are on to consecutive elements in memory."""

    mask: Value = operand(fixed(MASK))

    def verify(self) -> None:
        _verify_masked(self, self.indices, "dim", {"mask": self.mask})


class Gather(Maskable, name="vector.gather"):
    """Loads each lane that is on from `indices` elements past `base[offsets]`."""

    base: Value = operand(_BUFFER, effects=READ)
    offsets: Sequence[Value] = operands(index)
    indices: Value = operand(_OFFSETS)
    mask: Value = operand(MASK)
    pass_thru: Value = operand(RANKED_VECTOR)
    out: Result = result(RANKED_VECTOR)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    syntax = (
        "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $pass_thru attr-dict"
        " `:` type($base) `,` type($indices) `,` type($mask) `,` type($pass_thru) `into` type($out)"
    )

    @property
    def supports_passthru(self) -> bool:
        return True

    def expected_mask_type(self) -> VectorType:
        return mask_like(self.indices.type)

    def verify(self) -> None:
        _verify_masked(self, self.offsets, "dim", {"indices": self.indices, "mask": self.mask})


class Scatter(Op, name="vector.scatter"):
    """Stores each lane that is on `indices` elements past `base[offsets]`."""

    base: Value = operand(_BUFFER, effects=WRITE)
    offsets: Sequence[Value] = operands(index)
    indices: Value = operand(_OFFSETS)
    mask: Value = operand(MASK)
    value_to_store: Value = operand(RANKED_VECTOR)
    out: OptionalResult = optional_result(TENSOR)
    alignment: int | None = prop(ALIGNMENT, optional=True)
    syntax = (
        "$base `[` $offsets `]` `[` $indices `]` `,` $mask `,` $value_to_store attr-dict"
        " `:` type($base) `,` type($indices) `,` type($mask) `,` type($value_to_store) (`->` type($out)^)?"
    )

    def verify(self) -> None:
        _verify_masked(self, self.offsets, "dim", {"indices": self.indices, "mask": self.mask})
