"""The sets of patterns that `transform.apply_patterns.vector` names."""

from __future__ import annotations

from gpuopt.dialects.transform.ops import pattern_sets as sets
from gpuopt.ir import Rules
from gpuopt.passes.to_llvm.vector_to_scf.transfers import transfer_patterns
from gpuopt.passes.transform.meanings import patterns_named, plain_patterns
from gpuopt.passes.vector import (
    contracting,
    contractions,
    full_partial,
    leading_units,
    masking,
    masks,
    narrow_types,
    reductions,
    reshapes,
    shuffles,
    sinking,
    transfers,
    unit_dims,
    unrolling,
)

_TRANSPOSES: dict[str, reshapes.TransposeStrategy] = {
    "eltwise": "eltwise",
    "llvmintr": "llvmintr",
    "shuffle_1d": "shuffle1d",
    "shuffle_16x16": "shuffle16x16",
}

plain_patterns(
    "vector",
    cast_away_vector_leading_one_dim=leading_units.leading_unit_patterns,
    drop_inner_most_unit_dims_from_xfer_ops=unit_dims.inner_unit_patterns,
    drop_unit_dims_with_shape_cast=unit_dims.unit_dim_patterns,
    elementwise_to_vector=contracting.outer_product_finding,
    fold_arith_extension=contracting.extension_patterns,
    interleave_to_shuffle=shuffles.interleave_shuffle_patterns,
    lower_bitcast=unrolling.bitcast_patterns,
    lower_broadcast=unrolling.broadcast_patterns,
    lower_create_mask=masks.mask_row_patterns,
    lower_gather=unrolling.gather_patterns,
    lower_interleave=unrolling.interleave_patterns,
    lower_masked_transfers=masking.masked_op_patterns,
    lower_masks=masks.mask_row_patterns,
    lower_outerproduct=contractions.outer_product_patterns,
    lower_scan=reductions.scan_patterns,
    lower_shape_cast=reshapes.shape_cast_patterns,
    materialize_masks=masks.lane_mask_patterns(narrow_indices=False) + transfers.bounds_patterns,
    rank_reducing_subview_patterns=unit_dims.rank_reducing_patterns,
    reduction_to_contract=contracting.reduction_patterns + sinking.sinking_patterns,
    rewrite_narrow_types=narrow_types.narrow_type_patterns,
    sink_mem_ops=sinking.memory_sinking_patterns,
    sink_ops=sinking.sinking_patterns,
    transfer_permutation_patterns=transfers.permutation_patterns,
    unroll_from_elements=unrolling.from_elements_patterns,
    unroll_to_elements=unrolling.to_elements_patterns,
)


@patterns_named("vector.lower_contraction")
def lower_contraction(op: sets.LowerContraction) -> Rules:
    return contractions.contraction_patterns(op.lowering_strategy)


@patterns_named("vector.lower_multi_reduction")
def lower_multi_reduction(op: sets.LowerMultiReduction) -> Rules:
    is_parallel = op.lowering_strategy == "innerparallel"
    return reductions.multi_reduction_patterns("inner-parallel" if is_parallel else "inner-reduction")


@patterns_named("vector.lower_transpose")
def lower_transpose(op: sets.LowerTranspose) -> Rules:
    return reshapes.transpose_patterns(_TRANSPOSES[op.lowering_strategy])


@patterns_named("vector.lower_transfer")
def lower_transfer(op: sets.LowerTransfer) -> Rules:
    return transfers.load_store_patterns(op.max_transfer_rank)


@patterns_named("vector.split_transfer_full_partial")
def split_transfer(op: sets.SplitTransferFullPartial) -> Rules:
    return full_partial.split_patterns(op.split_transfer_strategy)


@patterns_named("vector.transfer_to_scf")
def transfer_to_scf(op: sets.TransferToSCF) -> Rules:
    return transfer_patterns(op.max_transfer_rank, op.full_unroll, lower_tensors=False, lower_scalable=False)
