"""Sets of greedy patterns that make simpler vector ops of others, and the passes that run one set.

Each set can be used alone or added to others. Those that have a choice are functions of it.

| Module | Sets |
|---|---|
| `contracting` | `reduction_patterns`, `extension_patterns`, `outer_product_finding` |
| `contractions` | `contraction_patterns(strategy)`, `outer_product_patterns` |
| `full_partial` | `split_patterns(strategy)` |
| `leading_units` | `leading_unit_patterns` |
| `masking` | `masked_op_patterns` |
| `masks` | `mask_row_patterns`, `lane_mask_patterns(narrow_indices)` |
| `narrow_types` | `narrow_type_patterns` |
| `reductions` | `multi_reduction_patterns(strategy)`, `scan_patterns` |
| `reshapes` | `shape_cast_patterns`, `transpose_patterns(strategy)` |
| `shuffles` | `shuffle_tree_patterns`, `interleave_shuffle_patterns` |
| `sinking` | `sinking_patterns`, `memory_sinking_patterns` |
| `transfers` | `permutation_patterns`, `load_store_patterns(max_rank)`, `bounds_patterns` |
| `unit_dims` | `unit_dim_patterns`, `rank_reducing_patterns`, `inner_unit_patterns` |
| `unrolling` | `bitcast_`, `broadcast_`, `fma_`, `from_elements_`, `gather_`, `interleave_`, `slice_`, `step_` and |
| | `to_elements_patterns` |
"""
