"""Finds what a transform op means. The module that says so is imported when the op is first met."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeVar

from gpuopt.ir import Op, Rules
from gpuopt.ir.lazy import import_module
from gpuopt.passes.transform.handles import Outcome

Found = TypeVar("Found")

# For each module of this package, the ops that it gives a meaning, without `transform.`.
# A name that ends in a dot stands for all those that begin so and are not listed.
_HOMES = {
    "control": "sequence include foreach foreach_match collect_matching alternatives",
    "navigation": """structured.match select get_parent_op get_producer_of_operand get_consumers_of_result
        get_defining_op get_operand get_result get_type cast merge_handles split_handle replicate""",
    "parameters": "num_associations param.constant match. annotate",
    "linalg_forms": """structured.generalize structured.specialize structured.scalarize structured.interchange
        structured.replace structured.convert_to_loops structured.decompose structured.decompose_interface
        structured.rewrite_in_destination_passing_style structured.eliminate_empty_tensors
        structured.flatten_elementwise structured.linalg_copy_to_memref structured.insert_slice_to_copy
        structured.transpose_conv2d structured.transpose_matmul structured.convert_conv2d_to_img2col
        structured.winograd_conv2d structured.decompose_winograd_op structured.split_reduction""",
    "packing": """structured.pad structured.pad_tiling_interface structured.hoist_pad structured.hoist_pad.
        structured.pack structured.pack_greedily structured.pack_transpose structured.lower_pack
        structured.lower_unpack""",
    "promoting": "structured.promote structured.promote_tensor structured.bufferize_to_allocation",
    "vectorizing": """structured.vectorize structured.vectorize_children_and_apply_patterns
        structured.hoist_redundant_vector_transfers structured.hoist_redundant_vector_broadcasts""",
    "memref_patterns": "apply_patterns.memref.",
    "tensor_patterns": "apply_patterns.tensor. apply_patterns.linalg.",
    "vector_patterns": "apply_patterns.vector.",
    "reports": "print verify debug.",
    "tiling": """structured.tile_using_for structured.tile_using_forall structured.fuse
        structured.fuse_into_containing_op""",
    "splitting": "structured.split structured.multitile_sizes structured.continuous_tile_sizes",
    "devices": "gpu. structured.gpu.map_copy_to_threads",
    "bufferizing": "bufferization.",
    "loops": "loop. scf. tensor.make_loop_independent memref.make_loop_independent",
    "bounds": "affine.",
    "buffers": "memref.",
    "functions": "func.",
    "matching": "match.structured match.structured.",
    "tuning": "tune.",
    "tensor_cores": "nvgpu.",
    "converting": "apply_conversion_patterns apply_conversion_patterns.",
    "device_patterns": "apply_patterns.gpu. apply_patterns.scf.",
    "reductions": "structured.tile_reduction_using_for structured.tile_reduction_using_forall",
    "applying": "apply_patterns apply_patterns.canonicalization apply_cse apply_dce apply_licm apply_registered_pass",
}
_HOME_OF = {f"transform.{name}": module for module, names in _HOMES.items() for name in names.split()}


# By the op's name: a function of a transform and the `State`, and a function of an op that names a set of rules.
MEANINGS: dict[str, Callable[..., Outcome]] = {}
RULE_SETS: dict[str, Callable[..., Rules]] = {}


def _home_of(name: str) -> str | None:
    prefixes = [name[: end + 1] for end, char in enumerate(name) if char == "."]
    return next((_HOME_OF[each] for each in (name, *reversed(prefixes)) if each in _HOME_OF), None)


def _find(table: Mapping[str, Found], op: Op) -> Found:
    if op.name not in table and (home := _home_of(op.name)):
        import_module(f"gpuopt.passes.transform.{home}")
    if op.name not in table:
        raise op.error("cannot be applied: gpuopt reads and prints it, but has no meaning for it")
    return table[op.name]


def meaning_of(op: Op) -> Callable[..., Outcome]:
    return _find(MEANINGS, op)


def rules_of(op: Op) -> Rules:
    """Of an op in the region of `transform.apply_patterns` or `transform.apply_conversion_patterns`."""
    return _find(RULE_SETS, op)(op)
