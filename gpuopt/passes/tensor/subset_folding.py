"""The pass that folds slices into the transfers and inserts that use or make them."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import tensor, vector
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.ops.slices import TensorSlice
from gpuopt.dialects.vector.maps import picking, picks_of
from gpuopt.interfaces.views import Index, with_constants
from gpuopt.ir import AffineMap, AffineSymbol, Builder, Op, Rewriter, Rules, Value
from gpuopt.rewrite.greedy import apply_greedily

transfer_patterns = Rules()
insert_patterns = Rules()


def _indices_in_whole(b: Builder, slice: TensorSlice, indices: Sequence[Index]) -> list[Value]:
    """Those of the element that has these indices in the slice."""
    offset, step, stride = map(AffineSymbol, range(3))
    steps = dict(zip(slice.kept_dims, indices, strict=True))
    return [
        as_value(b, apply(b, offset + step * stride, symbols=[start, steps.get(dim, 0), by]))
        for dim, (start, by) in enumerate(zip(slice.mixed_offsets, slice.mixed_strides, strict=True))
    ]


def _map_in_whole(slice: TensorSlice, map: AffineMap) -> AffineMap:
    kept = slice.kept_dims
    return picking(len(slice.static_sizes), [None if pick is None else kept[pick] for pick in picks_of(map)])


def _can_bypass(transfer: vector.Transfer, slice: TensorSlice) -> bool:
    return not transfer.may_be_out_of_bounds and transfer.mask is None and slice.has_unit_strides


@transfer_patterns.on(vector.TransferRead)
def read_of_slice(op: vector.TransferRead, rw: Rewriter) -> Op | None:
    slice = op.base.op
    if not isinstance(slice, tensor.ExtractSlice) or not _can_bypass(op, slice):
        return None
    with rw.excursion():
        indices = _indices_in_whole(rw.move_before(op.masked_by or op), slice, op.indices)
    map = _map_in_whole(slice, op.permutation_map)
    return vector.TransferRead(slice.source, indices, op.padding, None, map, op.in_bounds, op.out.type)


@transfer_patterns.on(tensor.InsertSlice)
def insert_of_write(op: tensor.InsertSlice, rw: Rewriter) -> Op | None:
    """Only if the write leaves nothing of the slice as it was."""
    write = op.source.op
    if not isinstance(write, vector.TransferWrite) or not _can_bypass(write, op):
        return None
    if write.vector_type.shape != ranked(op.source).shape:
        return None
    indices = _indices_in_whole(rw, op, write.indices)
    map = _map_in_whole(op, write.permutation_map)
    return vector.TransferWrite(write.value_to_store, op.dest, indices, None, map, write.in_bounds, op.dest.type)


@insert_patterns.on(tensor.Insertion)
def insert_of_insert(op: tensor.Insertion, rw: Rewriter) -> Op | None:
    """Only if the first insert leaves nothing of the slice as it was."""
    first = op.source.op
    if not isinstance(first, tensor.InsertSlice) or not op.has_unit_strides or not first.has_unit_strides:
        return None
    if list(op.part_sizes) != first.mixed_sizes:
        return None
    with rw.excursion():
        offsets = _indices_in_whole(rw.move_before(op.outer_op), op, first.mixed_offsets)
    return op.of(first.source, op.dest, with_constants(offsets, at_least=0), op.mixed_sizes, op.mixed_strides)


patterns = transfer_patterns + insert_patterns


def fold_tensor_subset_ops(root: Op) -> None:
    """Let transfers and inserts work on a whole tensor instead of a slice of it.

        %s = tensor.extract_slice %t[%i] [8] [1] : tensor<?xf32> to tensor<8xf32>
        %v = vector.transfer_read %s[%c0], %pad {in_bounds = [true]} : tensor<8xf32>, vector<4xf32>

    becomes

        %v = vector.transfer_read %t[%i], %pad {in_bounds = [true]} : tensor<?xf32>, vector<4xf32>
    """
    apply_greedily(root, patterns)
