"""The sets of patterns that `transform.apply_patterns.tensor` and `transform.apply_patterns.linalg` name."""

from __future__ import annotations

from gpuopt.dialects import affine, linalg, memref, scf, tensor
from gpuopt.dialects.transform.ops import pattern_sets as sets
from gpuopt.ir import Op, Rules
from gpuopt.passes.linalg import destinations, operands, relayouts, unit_dims
from gpuopt.passes.linalg.rule_sets import canonical_of
from gpuopt.passes.linalg.vectorizing.children import pad_vectorization
from gpuopt.passes.tensor import bubbling, constants, decomposition, empties, reshapes, slices, subset_folding
from gpuopt.passes.tensor.to_linalg import pad_patterns
from gpuopt.passes.transform.meanings import patterns_named, plain_patterns

plain_patterns(
    "tensor",
    bubble_up_extract_slice=bubbling.slice_before_reshape,
    decompose_concat=decomposition.concat_patterns,
    drop_redundant_insert_slice_rank_expansion=slices.drop_rank_expansion,
    fold_into_pack_and_unpack=relayouts.absorbing_patterns,
    fold_tensor_subset_ops=subset_folding.patterns,
    fold_tensor_subset_ops_into_vector_transfers=subset_folding.transfer_patterns,
    merge_consecutive_insert_extract_slice=slices.merge_consecutive,
    reassociative_reshape_folding=reshapes.patterns,
)
plain_patterns(
    "linalg",
    decompose_pack_unpack=relayouts.one_tile_patterns,
    decompose_pad=pad_patterns,
    erase_unnecessary_inputs=operands.unused_inputs,
    fold_add_into_dest=destinations.add_into_destination,
    fold_pack_unpack_into_empty=relayouts.empty_patterns,
    fold_unit_extent_dims_via_reshapes=unit_dims.unit_dim_rules(),
    fold_unit_extent_dims_via_slices=unit_dims.unit_dim_rules(by_slices=True),
    pad_vectorization=pad_vectorization,
)


@patterns_named("tensor.fold_tensor_empty")
def fold_tensor_empty(op: sets.FoldTensorEmpty) -> Rules:
    return empties.fold_tensor_empty(fold_single_use_only=op.fold_single_use_only)


@patterns_named("tensor.rewrite_as_constant")
def rewrite_as_constant(op: sets.RewriteAsConstant) -> Rules:
    return constants.rewrite_as_constant(aggressive=op.aggressive)


@patterns_named("linalg.tiling_canonicalization")
def tiling_canonicalization(op: Op) -> Rules:
    """The canonical patterns of the ops that tiling makes."""
    of_indices = affine.Apply, affine.Min, affine.Max
    loops = affine.For, scf.For, scf.Parallel
    views = memref.SubView, memref.View, tensor.Cast, tensor.ExtractSlice, tensor.InsertSlice, tensor.Pad
    structured = linalg.Structured, linalg.Generic, linalg.Copy, linalg.Transpose, linalg.Broadcast
    return unit_dims.fill_and_empty_rules() + canonical_of(*of_indices, *loops, *views, *structured)
