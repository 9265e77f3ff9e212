"""The llvm dialect's folds and constants."""

from __future__ import annotations

from gpuopt.dialects import llvm
from gpuopt.dialects.llvm.ops.memory import DYNAMIC_INDEX, GEP_CONSTANTS
from gpuopt.ir import (
    ArrayAttr,
    Attribute,
    ComplexType,
    DenseAttr,
    Folds,
    IntegerAttr,
    IntegerType,
    Op,
    SymbolRef,
    Type,
    Value,
    VectorType,
    i1,
)
from gpuopt.ir.builtin.elements import SparseAttr, storage_bytes
from gpuopt.semantics.integers import calculate

folds = Folds()

_PLACEHOLDERS: dict[type, type[llvm.Placeholder]] = {
    llvm.UndefAttr: llvm.Undef,
    llvm.PoisonAttr: llvm.Poison,
    llvm.ZeroAttr: llvm.Zero,
}


def materialize(value: Attribute, type: Type) -> Op | None:
    if isinstance(value, SymbolRef) and isinstance(type, llvm.PointerType):
        return llvm.AddressOf(value.root, type)
    if placeholder := _PLACEHOLDERS.get(value.__class__):
        return placeholder(type)
    return llvm.Constant(value, type) if llvm.is_constant_of(value, type) else None


def _element(elements: Attribute, position: int) -> Attribute | None:
    if isinstance(elements, SparseAttr) and isinstance(given := elements.values, DenseAttr):
        if position in (places := elements.indices.values()):
            return _element(given, places.index(position))
        zero = bytes(storage_bytes(given.type.element))
        return _element(DenseAttr(given.type.replace(shape=(1,)), zero), 0)
    if not isinstance(elements, DenseAttr):
        return None
    if isinstance(elements.type.element, ComplexType):
        return ArrayAttr((elements.scalar_at(2 * position), elements.scalar_at(2 * position + 1)))
    return elements.scalar_at(position)


def _constant_member(container: Attribute | None, position: int) -> Attribute | None:
    if isinstance(container, (DenseAttr, SparseAttr)):
        is_member = container.type.rank == 1 and position < container.type.size
        return _element(container, position) if is_member else None
    if isinstance(container, ArrayAttr):
        return container.items[position] if position < len(container.items) else None
    return container if container.__class__ in _PLACEHOLDERS else None


@folds.on(llvm.ExtractValue)
def extract_from_source(op: llvm.ExtractValue) -> Value | Attribute | Op | None:
    container, position = op.operands[0], tuple(op.position)
    if isinstance(inner := container.op, llvm.ExtractValue):
        op.container, op.position = inner.container, (*inner.position, *position)
        return op
    if (member := container.const_attr) is not None:
        for each in position:
            member = _constant_member(member, each)
        return member
    return _look_through_insertions(op)


def _look_through_insertions(op: llvm.ExtractValue) -> Value | Op | None:
    """The member, if it was inserted. Failing that, `op` is made to skip the insertions of other members."""
    container, position = op.container, tuple(op.position)
    outermost = None  # like mlir-opt, we look inside an inserted aggregate only for the very member
    while isinstance(insert := container.op, llvm.InsertValue):
        written = tuple(insert.position)
        if written == position:
            if container is not op.container:  # this shows if the op outlives its fold, as after -sccp
                op.container, op.position = container, position
            return insert.value
        if written == position[: len(written)]:  # an aggregate that holds the member
            outermost = outermost or container
            container, position = insert.value, position[len(written) :]
        elif position == written[: len(position)]:  # a part of the member
            break
        else:
            container = insert.container
    container = outermost or container
    if container is op.container:
        return None
    op.container = container
    return op


def _as_constant_index(index: Value | int) -> Value | int:
    attr = index.const_attr if isinstance(index, Value) else None
    return attr.signed if isinstance(attr, IntegerAttr) and attr.signed in GEP_CONSTANTS else index


@folds.on(llvm.GEP)
def constant_indices(op: llvm.GEP) -> Value | Op | None:
    dynamic = op.dynamic_indices
    if dynamic and all([each.const_attr is None for each in dynamic]):
        return None
    indices = op.indices
    folded = [_as_constant_index(each) for each in indices]
    if folded == [0] and op.base.type is op.out.type:
        return op.base
    if folded == indices:
        return None
    op.dynamic_indices = [each for each in folded if isinstance(each, Value)]
    op.raw_constant_indices = tuple([DYNAMIC_INDEX if isinstance(each, Value) else each for each in folded])
    return op


@folds.on(llvm.Bitcast, llvm.AddrSpaceCast)
def chained_casts(op: llvm.Cast) -> Value | Op | None:
    if op.arg.type is op.out.type:
        return op.arg
    inner = op.arg.op
    if inner is None or inner.__class__ is not op.__class__:
        return None
    source = inner.operands[0]
    if source.type is op.out.type:
        return source
    op.arg = source
    return op


@folds.on(llvm.ICmp)
def evident_equality(op: llvm.ICmp) -> Attribute | Op | None:
    if op.predicate not in ("eq", "ne"):
        return None
    lhs, rhs, type = op.lhs, op.rhs, op.out.type
    if isinstance(lhs.op, llvm.Zero) and isinstance(rhs.op, llvm.Alloca):
        op.set_operands([rhs, lhs])
        return op
    are_equal = lhs is rhs
    are_unequal = isinstance(lhs.op, llvm.Alloca) and isinstance(rhs.op, llvm.Zero)
    if not (are_equal or are_unequal):
        return None
    holds = are_equal if op.predicate == "eq" else are_unequal
    return DenseAttr.of(type, [holds]) if isinstance(type, VectorType) else IntegerAttr(holds, i1)


@folds.on(llvm.ZExt, llvm.Or, llvm.Shl)
def constant_bits(op: Op) -> Attribute | None:
    type = op.result.type
    bits = [attr.unsigned for value in op.operands if isinstance(attr := value.const_attr, IntegerAttr)]
    if len(bits) != len(op.operands) or not isinstance(type, IntegerType):
        return None
    if isinstance(op, llvm.ZExt):
        return IntegerAttr(bits[0], type)
    found = calculate(op.name.removeprefix("llvm."), bits[0], bits[1], type.width)
    return None if found is None else IntegerAttr(found, type)


@folds.on(llvm.ShuffleVector)
def shuffle_of_one_element(op: llvm.ShuffleVector) -> Value | None:
    is_identity = tuple(op.mask) == (0,) and op.out.type is op.v1.type
    return op.v1 if is_identity and not llvm.is_scalable(op.v1.type) else None
