"""Lowers vector ops to the LLVM dialect.

`rules` converts the ops that map onto LLVM's one-dimensional vectors. The others are first broken
down by greedy patterns, of which the GPU lowerings run `preparing_patterns`, and the pass
here runs all.
"""

from __future__ import annotations

from typing import Literal

from gpuopt.ir import Op, Rules, hint
from gpuopt.passes.to_llvm.lowering import LEGAL, Lowering
from gpuopt.passes.to_llvm.types import LLVMTypes
from gpuopt.passes.to_llvm.vector.elements import element_rules
from gpuopt.passes.to_llvm.vector.memory import memory_rules
from gpuopt.passes.to_llvm.vector.printing import print_rules
from gpuopt.passes.to_llvm.vector.reductions import reduction_rules
from gpuopt.passes.vector import masks, transfers, unrolling
from gpuopt.passes.vector.unrolling import from_elements_patterns
from gpuopt.rewrite.conversion import Target
from gpuopt.rewrite.greedy import apply_greedily

__all__ = [
    "breakdown_patterns",
    "convert_vector_to_llvm",
    "from_elements_patterns",
    "preparing_patterns",
    "rules",
    "rules_with",
]


def rules_with(reassociate: bool = False, narrow_indices: bool = False, vector_alignment: bool = False) -> Rules:
    return element_rules(narrow_indices) + memory_rules(vector_alignment) + reduction_rules(reassociate) + print_rules


rules = rules_with()
preparing_patterns = transfers.load_store_patterns() + from_elements_patterns


def convert_vector_to_llvm(
    root: Op,
    *,
    reassociate_fp_reductions: bool = False,
    force_32bit_vector_indices: bool = True,
    use_vector_alignment: bool = False,
    vector_contract_lowering: Literal["dot", "llvmintr", "outerproduct", "parallelarith"] = "dot",
    vector_transpose_lowering: Literal["eltwise", "llvmintr", "shuffle1d", "shuffle16x16"] = "eltwise",
    enable_amx: bool = False,
    enable_arm_neon: bool = False,
    enable_arm_sve: bool = False,
    enable_arm_i8mm: bool = False,
    enable_arm_bf16: bool = False,
    enable_x86vector: bool = False,
) -> None:
    """Lower vector ops to the LLVM dialect, with some arith ops.

        %s = vector.reduction <maxsi>, %v : vector<4xi32> into i32

    becomes

        %s = "llvm.intr.vector.reduce.smax"(%v) : (vector<4xi32>) -> i32

    Transfers of several dimensions and prints of vectors are left to `-convert-vector-to-scf`.

    reassociate-fp-reductions: let LLVM reorder the terms of a float reduction.
    force-32bit-vector-indices: compare lane numbers as `i32` in making a mask, with the bound clamped to fit.
    use-vector-alignment: align loads and stores as the vector, not as its element.
    vector-contract-lowering: what `vector.contract` becomes.
    vector-transpose-lowering: what `vector.transpose` becomes. With `llvmintr`, here or for a contraction, the
    matrices are given by rows, so LLVM needs `-matrix-default-layout=row-major`; `gpuopt-run` takes them by columns.
    enable-amx, enable-arm-neon, enable-arm-sve, enable-arm-i8mm, enable-arm-bf16, enable-x86vector:
    accepted; ops of those CPU dialects are left as they are, and none is made.
    """
    patterns = breakdown_patterns(vector_contract_lowering, vector_transpose_lowering, force_32bit_vector_indices)
    if enable_amx or enable_arm_neon or enable_arm_sve or enable_arm_i8mm or enable_arm_bf16 or enable_x86vector:
        hint(root.loc, "gpuopt has no AMX, Arm or x86 vector dialect, so the enable- options change nothing")
    apply_greedily(root, patterns)
    chosen = rules_with(reassociate_fp_reductions, force_32bit_vector_indices, use_vector_alignment)
    Lowering(chosen, LLVMTypes(), Target(legal=(*LEGAL, "arith", "memref"))).lower(root)


def breakdown_patterns(
    contraction: Literal["dot", "llvmintr", "outerproduct", "parallelarith"] = "dot",
    transpose: Literal["eltwise", "llvmintr", "shuffle1d", "shuffle16x16"] = "eltwise",
    narrow_indices: bool = True,
) -> Rules:
    """The greedy patterns that leave only ops that `rules` converts."""
    from gpuopt.dialects.vector.patterns.masks import patterns as known_masks
    from gpuopt.passes.vector import contractions, reshapes

    sets = [
        contractions.outer_product_patterns,
        contractions.contraction_patterns(contraction),
        masks.mask_row_patterns,
        masks.lane_mask_patterns(narrow_indices),
        reshapes.shape_cast_patterns,
        reshapes.transpose_patterns(transpose),
        transfers.bounds_patterns,
        unrolling.bitcast_patterns,
        unrolling.broadcast_patterns,
        unrolling.fma_patterns,
        unrolling.gather_patterns,
        unrolling.interleave_patterns,
        unrolling.slice_patterns,
        unrolling.step_patterns,
        unrolling.to_elements_patterns,
    ]
    return sum(sets, known_masks + preparing_patterns)
