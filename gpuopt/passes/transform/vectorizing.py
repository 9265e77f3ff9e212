"""The meanings of the ops that vectorize, and that keep vectors in registers across a loop."""

from __future__ import annotations

from gpuopt.dialects.transform.ops import structured
from gpuopt.dialects.vector.kinds import Dim
from gpuopt.ir import ISOLATED, Op
from gpuopt.passes.linalg.vectorizing.children import vectorization_rules
from gpuopt.passes.linalg.vectorizing.entry import can_vectorize, vectorize
from gpuopt.passes.transform.applying import require_apart
from gpuopt.passes.transform.failures import failing_as
from gpuopt.passes.transform.meanings import Outcome, State, failure, meaning_for_each
from gpuopt.passes.vector import hoisting
from gpuopt.rewrite.greedy import apply_greedily


@meaning_for_each(structured.Vectorize)
def vectorize_one(op: structured.Vectorize, target: Op, state: State) -> None:
    if not can_vectorize(target):
        raise failure(target, "Unsupported Op, cannot vectorize")
    sizes = state.numbers(op, op.vector_sizes, op.static_vector_sizes)
    dims: list[Dim] = list(zip(sizes, map(bool, op.scalable_sizes), strict=True))
    with failing_as(target, "Attempted to vectorize, but failed"):
        vectorize(
            state.rw,
            target,
            dims,
            nd_extract=op.vectorize_nd_extract,
            assume_full=op.assume_dynamic_dims_match_vec_sizes,
            named_contraction=op.create_named_contraction,
        )


@meaning_for_each(structured.VectorizeChildren)
def vectorize_children(op: structured.VectorizeChildren, target: Op, state: State) -> Outcome:
    if not target.traits & ISOLATED:
        raise op.error("requires isolated-from-above targets").note(target.loc, "non-isolated target")
    rules = vectorization_rules(
        padding=op.vectorize_padding,
        nd_extract=op.vectorize_nd_extract,
        flatten_depthwise=op.flatten_1d_depthwise_conv,
        fold_extensions=op.fold_type_extensions_into_contract,
        make_contractions=not op.disable_multi_reduction_to_contract_patterns,
        lower_permutations=not op.disable_transfer_permutation_map_lowering_patterns,
    )
    if not apply_greedily(target, rules, listener=state.listener):
        raise failure(target, "greedy pattern application failed")
    return target


@meaning_for_each(structured.HoistRedundantVectorTransfers)
def hoist_transfers(op: structured.HoistRedundantVectorTransfers, target: Op, state: State) -> Outcome:
    require_apart(op, target)
    hoisting.hoist_transfers(state.rw, target, op.verify_non_zero_trip)
    return target


@meaning_for_each(structured.HoistRedundantVectorBroadcasts)
def hoist_broadcasts(op: Op, target: Op, state: State) -> Outcome:
    require_apart(op, target)
    hoisting.hoist_broadcasts(state.rw, target)
    return target
