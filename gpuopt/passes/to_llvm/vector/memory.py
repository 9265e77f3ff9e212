"""Converts the loads and stores of one-dimensional vectors."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

from gpuopt.dialects import llvm, vector
from gpuopt.dialects.vector.kinds import as_vector, rank_of
from gpuopt.dialects.vector.ops.memory import has_unit_inner_stride
from gpuopt.ir import NO_ATTRS, Decline, DictAttr, IntegerAttr, MemRefType, Op, Rules, Type, Value, VectorType, i1
from gpuopt.ir.builtin.types import row_major_strides, vector_shape
from gpuopt.passes.to_llvm.addressing import element_pointer
from gpuopt.passes.to_llvm.arith import llvm_number
from gpuopt.passes.to_llvm.descriptors import Descriptor
from gpuopt.passes.to_llvm.lowering import Lowering
from gpuopt.passes.to_llvm.vector.elements import require_one_dimension, splat_row

Access = vector.Load | vector.Store | vector.MaskedLoad | vector.MaskedStore
Indexed = vector.Gather | vector.Scatter


def _strided_base(base: Value) -> MemRefType:
    if not isinstance(base.type, MemRefType):
        raise Decline("it accesses a tensor, which must be bufferized first")
    return base.type


def _require_unit_stride(base: MemRefType) -> None:
    if not has_unit_inner_stride(base):
        raise Decline(f"the innermost stride of '{base}' is not 1")


def _alignment(rw: Lowering, op: Access | Indexed, type: Type, of_vector: bool) -> int:
    return op.alignment or rw.types.layout.alignment(rw.types(type if of_vector else _strided_base(op.base).element))


def _is_padded(rw: Lowering, element: Type) -> bool:
    """An array gives an `i1` a byte, and an `i24` four. LLVM's vectors pack their lanes."""
    return rw.types.layout.stride(rw.types(element)) * 8 != rw.types.layout.bits(rw.types(element))


def _lies_as_a_vector(rw: Lowering, base: MemRefType, type: VectorType) -> bool:
    """Whether the lanes lie in the buffer as they would in one of LLVM's vectors."""
    if isinstance(base.element, VectorType) or (type.size == 1 and not type.is_scalable):
        return True
    return has_unit_inner_stride(base) and not _is_padded(rw, base.element)


def _access_each_lane(rw: Lowering, base: MemRefType, new: Access, first: Value, type: VectorType) -> Op:
    """A gather or a scatter, along the innermost dimension from `first`."""
    steps = rw(llvm.StepVector(type.replace(element=rw.types.index)))
    if not has_unit_inner_stride(base):
        stride = Descriptor(rw, new.base).stride(base.rank - 1)
        steps = rw(llvm.Mul(steps, splat_row(rw, stride, as_vector(steps.type))))
    pointers = rw(llvm.gep(first, [steps], type.element, type.replace(element=first.type)))
    alignment = rw.types.layout.alignment(type.element)
    if new.alignment:
        alignment = min(alignment, new.alignment)
    if isinstance(new, (vector.MaskedLoad, vector.MaskedStore)):
        mask = new.mask
    else:
        mask = llvm_number(rw, 1, type.replace(element=i1))
    if isinstance(new, (vector.Store, vector.MaskedStore)):
        return llvm.MaskedScatter(new.value_to_store, pointers, mask, alignment)
    otherwise = new.pass_thru if isinstance(new, vector.MaskedLoad) else rw(llvm.Poison(type))
    return llvm.MaskedGather(pointers, mask, [otherwise], alignment, type)


def _access(vector_alignment: bool, op: Access, new: Access, rw: Lowering) -> Op:
    type = op.out.type if isinstance(op, (vector.Load, vector.MaskedLoad)) else op.value_to_store.type
    require_one_dimension(type)
    converted, alignment = rw.types(type), _alignment(rw, op, type, vector_alignment)
    base = _strided_base(op.base)
    pointer = element_pointer(rw, base, new.base, new.indices)
    if not _lies_as_a_vector(rw, base, as_vector(type)):
        return _access_each_lane(rw, base, new, pointer, as_vector(converted))
    if isinstance(new, vector.Load):
        return llvm.Load(pointer, converted, alignment, nontemporal=new.nontemporal)
    if isinstance(new, vector.Store):
        return llvm.Store(new.value_to_store, pointer, alignment, nontemporal=new.nontemporal)
    if isinstance(new, vector.MaskedLoad):
        return llvm.MaskedLoad(pointer, new.mask, new.pass_thru, alignment, converted)
    return llvm.MaskedStore(new.value_to_store, pointer, new.mask, alignment)


def _indexed(vector_alignment: bool, op: Indexed, new: Indexed, rw: Lowering) -> Op:
    base, type = _strided_base(op.base), as_vector(op.operands[-1].type)
    require_one_dimension(type)
    _require_unit_stride(base)
    if isinstance(op, vector.Gather) and op.masked_by:
        raise Decline("it is in a 'vector.mask'; give the mask to the gather itself")
    alignment = _alignment(rw, op, type, vector_alignment)
    first = element_pointer(rw, base, new.base, new.offsets)
    pointers = rw(llvm.gep(first, [new.indices], rw.types(base.element), type.replace(element=first.type)))
    if isinstance(new, vector.Gather):
        return llvm.MaskedGather(pointers, new.mask, [new.pass_thru], alignment, new.pass_thru.type)
    return llvm.MaskedScatter(new.value_to_store, pointers, new.mask, alignment)


def _pointer_attrs(alignment: int | None, position: int) -> Sequence[DictAttr] | None:
    """The attributes of three arguments, of which the one at `position` is the pointer."""
    if alignment is None or alignment == 1:
        return None
    return [DictAttr.of({"llvm.align": IntegerAttr(alignment)}) if at == position else NO_ATTRS for at in range(3)]


def _packed(
    op: vector.ExpandLoad | vector.CompressStore, new: vector.ExpandLoad | vector.CompressStore, rw: Lowering
) -> Op:
    require_one_dimension(op.operands[-1].type)
    _require_unit_stride(_strided_base(op.base))
    pointer = element_pointer(rw, _strided_base(op.base), new.base, new.indices)
    if isinstance(new, vector.ExpandLoad):
        return llvm.MaskedExpandLoad(pointer, new.mask, new.pass_thru, arg_attrs=_pointer_attrs(op.alignment, 0))
    return llvm.MaskedCompressStore(new.value_to_store, pointer, new.mask, _pointer_attrs(op.alignment, 1))


def _bytes(rw: Lowering, type: MemRefType) -> int:
    return type.size * rw.types.layout.stride(rw.types(type.element))


def _type_cast(op: vector.TypeCast, new: vector.TypeCast, rw: Lowering) -> Value:
    out, source = _strided_base(op.out), Descriptor(rw, new.memref)
    sides = _strided_base(op.memref), out
    rows = [side.element for side in sides if isinstance(side.element, VectorType)]
    if len(rows) == 1:
        is_one_row = out.size * math.prod(vector_shape(out.element)) == math.prod(rows[0].shape[-1:])
        if _is_padded(rw, rows[0].element) or not (is_one_row or len({_bytes(rw, side) for side in sides}) == 1):
            raise Decline(f"LLVM does not lay '{rows[0]}' out as an array of its elements; use 'vector.load'")
    made = Descriptor.poison(rw, rw.types(out)).set(source.allocated(), 0)
    made.set(source.aligned(), 1).set_offset(0)
    for dim, (size, stride) in enumerate(zip(out.shape, row_major_strides(out.shape), strict=True)):
        made.set_size(dim, size).set_stride(dim, stride)
    return made.value


def _transfer(op: vector.Transfer, new: vector.Transfer, rw: Lowering) -> None:
    """Only says why a transfer is left."""
    _strided_base(op.base)
    if op.masked_by:
        raise Decline("it is in a 'vector.mask'; give the mask to the transfer itself")
    if op.vector_type.rank == 1 and op.may_be_out_of_bounds and not rank_of(op.base_type.element):
        raise Decline("it may be out of bounds; -convert-vector-to-llvm makes a masked access of it")
    raise Decline("it is not one contiguous access; run -convert-vector-to-scf first")


def memory_rules(vector_alignment: bool) -> Rules:
    rules = Rules()
    rules.on(vector.Load, vector.Store, vector.MaskedLoad, vector.MaskedStore)(partial(_access, vector_alignment))
    rules.on(vector.Gather, vector.Scatter)(partial(_indexed, vector_alignment))
    rules.on(vector.ExpandLoad, vector.CompressStore)(_packed)
    rules.add(vector.TypeCast, _type_cast)
    rules.add(vector.Transfer, _transfer)
    return rules
