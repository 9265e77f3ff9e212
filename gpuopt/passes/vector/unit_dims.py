"""Patterns that do a vector op without its dimensions of size 1, between shape casts."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from gpuopt.dialects import memref, scf, vector
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.memref.shapes import is_strided, layout_of, subview_type
from gpuopt.dialects.tensor.sizes import sizes_of
from gpuopt.dialects.vector.kinds import UNIT_DIM, dims_of, mask_like, rank_of, vector_of
from gpuopt.dialects.vector.maps import is_minor_identity, minor_identity
from gpuopt.interfaces.flow import last_op, with_result_types
from gpuopt.interfaces.slices import without
from gpuopt.ir import Builder, MemRefType, Op, Rewriter, Rules, Type, Value, VectorType, element_of
from gpuopt.ir.builtin.types import row_major_strides
from gpuopt.passes.vector.masking import under_mask
from gpuopt.passes.vector.sinking import is_elementwise, redone

unit_dim_patterns, rank_reducing_patterns, inner_unit_patterns = Rules(), Rules(), Rules()


def _units(type: Type) -> list[int]:
    return [number for number, dim in enumerate(dims_of(type)) if dim == UNIT_DIM]


def _squeezed(type: Type) -> VectorType:
    """One dimension stays."""
    return vector_of(without(dims_of(type), _units(type)) or [UNIT_DIM], element_of(type))


def _can_squeeze(type: Type) -> bool:
    return rank_of(type) > 1 and bool(_units(type))


def _squeeze(b: Builder, value: Value) -> Value:
    return b.fold(vector.ShapeCast(value, _squeezed(value.type))) if isinstance(value.type, VectorType) else value


@unit_dim_patterns.on(Op)
def elementwise(op: Op, rw: Rewriter) -> Op | None:
    if not is_elementwise(op) or not all(map(_can_squeeze, op.operand_types)):
        return None
    operands = [rw(vector.ShapeCast(value, _squeezed(value.type))) for value in op.operands]
    return vector.ShapeCast(rw(redone(op, operands, dims_of(operands[0].type))), op.result.type)


@unit_dim_patterns.on(vector.Transpose)
def transpose(op: vector.Transpose, rw: Rewriter) -> Op | None:
    if not _can_squeeze(op.vector.type):
        return None
    kept = without(range(len(op.permutation)), _units(op.vector.type))
    order = [kept.index(dim) for dim in op.permutation if dim in kept] or [0]
    source = rw(vector.ShapeCast(op.vector, _squeezed(op.vector.type)))
    return vector.ShapeCast(rw(vector.Transpose.of(source, order)), op.out.type)


@unit_dim_patterns.on(scf.For)
def carried(op: scf.For, rw: Rewriter) -> Sequence[Value] | None:
    number = next((number for number, type in enumerate(op.result_types) if _can_squeeze(type)), None)
    if number is None:
        return None
    argument, end, type = op.iter_args[number], last_op(op.regions[0]), op.results[number].type
    op.set_operand(op.field_span("init_args")[number], _squeeze(rw, op.init_args[number]))
    argument.type = _squeezed(type)
    whole = rw.move_to_start(op.body).insert(vector.ShapeCast(argument, type))
    rw.replace_uses(argument, whole.out, lambda user: user is not whole)
    end.set_operand(number, rw.move_before(end)(vector.ShapeCast(end.operands[number], argument.type)))
    results: list[Value] = list(with_result_types(rw.move_before(op), op, [each.type for each in op.init_args]).results)
    results[number] = rw(vector.ShapeCast(results[number], type))
    return results


def _is_plain(op: vector.Transfer) -> bool:
    is_simple = is_strided(op.base.type) and op.vector_type.element is op.base_type.element
    return is_simple and op.vector_type.rank > 0 and is_minor_identity(op.permutation_map)


def _view_without(b: Builder, buffer: Value, dropped: Collection[int], is_canonical: bool) -> Value:
    """With `is_canonical`, a layout that says nothing is left out."""
    whole = buffer.type
    assert isinstance(whole, MemRefType)
    zeros, ones = [0] * whole.rank, [1] * whole.rank
    type = subview_type(whole, zeros, whole.shape, ones, dropped)
    if is_canonical and layout_of(type) == (tuple(row_major_strides(type.shape)), 0) and type.is_static:
        type = type.replace(layout=None)
    return b(memref.SubView.of(buffer, zeros, sizes_of(b, buffer), ones, type))


def _transfer_on(
    rw: Rewriter,
    op: vector.Transfer,
    view: Value,
    indices: Sequence[Value],
    dropped: Collection[int],
    mask: Value | None,
) -> bool:
    """Replace a transfer by one whose vector lacks these dimensions."""
    type = vector_of(without(dims_of(op.vector_type), dropped), op.vector_type.element)
    map = minor_identity(len(indices), type.rank)
    in_bounds = without(op.in_bounds, dropped)
    root = op.masked_by
    outer_mask = rw.fold(vector.ShapeCast(root.mask, mask_like(type))) if root else None
    if isinstance(op, vector.TransferRead):
        read = vector.TransferRead(view, indices, op.padding, mask, map, in_bounds, type)
        rw.replace(root or op, rw.fold(vector.ShapeCast(under_mask(rw, outer_mask, read), op.out.type)))
        return True
    write = vector.TransferWrite(rw.fold(vector.ShapeCast(op.operands[0], type)), view, indices, mask, map, in_bounds)
    insert_whole(rw, vector.Mask.around(write, outer_mask) if outer_mask else write)
    rw.erase(root or op)
    return True


@rank_reducing_patterns.on(vector.Transfer)
def transfer_on_smaller_rank(op: vector.Transfer, rw: Rewriter) -> bool:
    if not _is_plain(op) or op.may_be_out_of_bounds or any([each.const != 0 for each in op.indices]):
        return False
    shape, dropped, maker = op.base_type.shape, _units(op.vector_type), op.mask and op.mask.op
    units = [dim for dim, size in enumerate(shape) if size == 1]
    leading = len(shape) - op.vector_type.rank
    if not units or units != [*range(leading), *[leading + dim for dim in dropped]]:
        return False
    if len(units) == len(shape) and (op.mask or op.masked_by):
        return False
    rw.move_before(op.masked_by or op)
    mask = None
    if op.mask:
        if not isinstance(maker, vector.CreateMask) or any([maker.sizes[dim].const != 1 for dim in dropped]):
            return False
        mask = rw(vector.CreateMask(without(maker.sizes, dropped), _squeezed(op.mask.type)))
    view = _view_without(rw, op.base, units, is_canonical=True)
    return _transfer_on(rw, op, view, [as_value(rw, 0)] * (len(shape) - len(units)), dropped, mask)


@inner_unit_patterns.on(vector.Transfer)
def transfer_without_inner_units(op: vector.Transfer, rw: Rewriter) -> bool:
    base, rank = op.base.type, op.vector_type.rank
    if not isinstance(base, MemRefType) or not _is_plain(op) or op.mask or op.masked_by or rank < 2:
        return False
    inward = zip(base.shape[::-1], layout_of(base)[0][::-1], dims_of(op.vector_type)[::-1], strict=False)
    count = [*[each == (1, 1, UNIT_DIM) for each in inward], False].index(False)
    if not count or not all(op.in_bounds[-count:]):
        return False
    view = _view_without(rw, op.base, range(base.rank - count, base.rank), is_canonical=False)
    return _transfer_on(rw, op, view, op.indices[:-count], range(rank - count, rank), None)
