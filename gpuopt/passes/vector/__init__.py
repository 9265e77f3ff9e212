"""Sets of greedy patterns that break vector ops down into simpler ones, and the passes that run one set.

Each set can be used alone or added to others. Those that have a choice are functions of it.

| Module | Sets |
|---|---|
| `contractions` | `contraction_patterns(strategy)`, `outer_product_patterns` |
| `masking` | `masked_op_patterns` |
| `masks` | `mask_row_patterns`, `lane_mask_patterns(narrow_indices)` |
| `reductions` | `multi_reduction_patterns(strategy)`, `scan_patterns` |
| `reshapes` | `shape_cast_patterns`, `transpose_patterns(strategy)` |
| `shuffles` | `shuffle_tree_patterns`, `interleave_shuffle_patterns` |
| `transfers` | `permutation_patterns`, `load_store_patterns(max_rank)`, `bounds_patterns` |
| `unrolling` | `bitcast_`, `broadcast_`, `fma_`, `from_elements_`, `gather_`, `interleave_`, `slice_`, `step_` and |
| | `to_elements_patterns` |
"""
