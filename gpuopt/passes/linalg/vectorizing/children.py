"""Rules that vectorize whatever has static sizes, and that let transfers do the work of pads."""

from __future__ import annotations

from gpuopt.analysis.affine.bounds import constant_difference
from gpuopt.dialects import linalg, memref, tensor, vector
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.indexing import operand_shape
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.vector.maps import picked_dims
from gpuopt.dialects.vector.patterns.memory import write_before_cast
from gpuopt.ir import MemRefType, Op, Rewriter, Rules, Value, VectorType
from gpuopt.passes.linalg.rule_sets import canonical_of
from gpuopt.passes.linalg.vectorizing.entry import vectorize
from gpuopt.passes.linalg.vectorizing.transfers import VECTOR_ELEMENTS, read_op, write_op, zeros
from gpuopt.passes.tensor.subset_folding import transfer_patterns
from gpuopt.passes.tensor.to_linalg import pad_patterns
from gpuopt.passes.vector.contracting import extension_patterns, reduction_patterns
from gpuopt.passes.vector.sinking import sinking_patterns
from gpuopt.passes.vector.transfers import permutation_patterns
from gpuopt.passes.vector.unrolling import step_patterns

pad_vectorization = Rules()


def _pads_ends(op: tensor.Pad) -> bool:
    return op.constant_padding is not None and all([low == 0 for low in op.mixed_low])


def _can_skip(pad: tensor.Pad, transfer: vector.Transfer) -> bool:
    """A transfer checks its bounds only in the dimensions that its vector runs along."""
    is_plain = transfer.mask is None and transfer.masked_by is None and not transfer.may_be_out_of_bounds
    return is_plain and transfer.base is pad.out and pad.padded_dims <= set(picked_dims(transfer.permutation_map))


@pad_vectorization.on(tensor.Pad, benefit=2)
def read_source(op: tensor.Pad, rw: Rewriter) -> bool:
    if not _pads_ends(op):
        return False
    reads = [user for user in op.out.users if isinstance(user, vector.TransferRead) and _can_skip(op, user)]
    for read in reads:
        read.base, read.padding = op.source, op.padding_at(rw)
        read.in_bounds = [False] * len(read.in_bounds)
        rw.changed(read)
    return bool(reads)


def _trims_to(slice: Op, source: Value) -> bool:
    if not isinstance(slice, tensor.ExtractSlice) or slice.out.type is not source.type:
        return False
    same = [constant_difference((slice.out, dim), (source, dim)) == 0 for dim in range(len(operand_shape(source.type)))]
    return slice.has_zero_offsets and slice.has_unit_strides and all(same)


@pad_vectorization.on(tensor.Pad, benefit=2)
def write_source(op: tensor.Pad, rw: Rewriter) -> bool:
    """If the padding is cut off again right after the write."""
    if not _pads_ends(op):
        return False
    for write in op.out.users:
        if not isinstance(write, vector.TransferWrite) or write.result.use_count != 1 or not write.vector_type.rank:
            continue
        (slice,) = write.result.users
        is_checked = op.padded_dims <= set(picked_dims(write.permutation_map))
        if write.base is op.out and is_checked and _trims_to(slice, op.source):
            new = write_op(write.value_to_store, op.source, write.indices, map=write.permutation_map)
            new.mask = write.mask
            rw.move_before(write).replace(slice, new)
            rw.erase(write)
            return True
    return False


@pad_vectorization.on(tensor.Pad, benefit=2)
def transfer_instead_of_insert(op: tensor.Pad, rw: Rewriter) -> bool:
    type = ranked(op.out)
    if not _pads_ends(op) or not type.is_static or 0 in type.shape:
        return False
    for insert in op.out.users:
        if not isinstance(insert, tensor.InsertSlice) or insert.dest is op.out or not insert.has_unit_strides:
            continue
        if insert.static_sizes == (1,) * (len(insert.static_sizes) - type.rank) + type.shape:
            rw.move_before(insert)
            origin, padding = zeros(rw, type.rank), op.padding_at(rw)
            value = rw(read_op(rw, op.source, origin, VectorType(type.shape, type.element), padding))
            indices = [as_value(rw, offset) for offset in insert.mixed_offsets]
            rw.replace(insert, write_op(value, insert.dest, indices, [True] * type.rank))
            return True
    return False


def _copy_as_transfers(op: memref.Copy, rw: Rewriter) -> Op | None:
    type = op.source.type
    if not all([isinstance(each, MemRefType) and each.is_static and all(each.shape) for each in op.operand_types]):
        return None
    assert isinstance(type, MemRefType)
    if not isinstance(type.element, VECTOR_ELEMENTS):
        return None
    origin = zeros(rw, type.rank)
    value = rw(read_op(rw, op.source, origin, VectorType(type.shape, type.element)))
    if not type.rank:
        value = rw(vector.Broadcast(rw(vector.Extract.at(value)), value.type))
    return write_op(value, op.target, origin)


def vectorization_rules(
    *,
    padding: bool = False,
    nd_extract: bool = False,
    flatten_depthwise: bool = False,
    fold_extensions: bool = False,
    make_contractions: bool = True,
    lower_permutations: bool = True,
) -> Rules:
    """Those that vectorize, and those that then tidy the transfers and find the contractions."""
    rules = Rules()

    @rules.on(linalg.Structured, linalg.Relayout, tensor.InsertSlice)
    def vectorize_one(op: Op, rw: Rewriter) -> bool:
        vectorize(rw, op, nd_extract=nd_extract, flatten_depthwise=flatten_depthwise)
        return True

    rules.add(memref.Copy, _copy_as_transfers)
    if lower_permutations:
        rules.extend(permutation_patterns)
    if make_contractions:
        rules.extend(reduction_patterns)
    rules.extend(sinking_patterns)
    rules.extend(canonical_of(vector.TransferRead, vector.TransferWrite, but=write_before_cast))
    rules.extend(transfer_patterns)
    if fold_extensions:
        rules.extend(extension_patterns)
    rules.extend(step_patterns)
    if padding:
        rules.extend(pad_vectorization + pad_patterns)
    return rules
