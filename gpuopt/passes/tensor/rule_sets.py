"""The sets of rules on tensors, by the names that `transform.apply_patterns.tensor` gives them.

Each function takes the options of its set as keywords.
"""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.ir import Rules
from gpuopt.passes.tensor import bubbling, constants, decomposition, empties, reshapes, slices, subset_folding

RULE_SETS: dict[str, Callable[..., Rules]] = {
    "bubble_up_extract_slice": lambda: bubbling.slice_before_reshape,
    "decompose_concat": lambda: decomposition.concat_patterns,
    "drop_redundant_insert_slice_rank_expansion": lambda: slices.drop_rank_expansion,
    "fold_tensor_empty": empties.fold_tensor_empty,
    "fold_tensor_subset_ops": lambda: subset_folding.patterns,
    "fold_tensor_subset_ops_into_vector_transfers": lambda: subset_folding.transfer_patterns,
    "merge_consecutive_insert_extract_slice": lambda: slices.merge_consecutive,
    "reassociative_reshape_folding": lambda: reshapes.patterns,
    "rewrite_as_constant": constants.rewrite_as_constant,
}
