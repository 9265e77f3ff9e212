"""The meanings of the ops that transform loops and branches."""

from __future__ import annotations

from gpuopt.dialects import affine, memref, scf, tensor, vector
from gpuopt.dialects.scf.patterns.loops import inline_first_iteration
from gpuopt.dialects.transform.ops import loops
from gpuopt.interfaces.flow import inline_body
from gpuopt.interfaces.loops import LoopLike
from gpuopt.ir import Block, Decline, Op, Region
from gpuopt.passes.loops import affine_bounds, affine_unroll, independence, scf_conversions, scf_unroll
from gpuopt.passes.loops.affine_unroll_jam import unroll_and_jam, unroll_and_jam_scf
from gpuopt.passes.loops.coalesce import coalesce_nest
from gpuopt.passes.loops.nests import AnyLoop, loops_around
from gpuopt.passes.loops.outline import outline
from gpuopt.passes.loops.peel import peel_first, peel_last
from gpuopt.passes.loops.pipelining import Pipeliner, check_memory_order, stages_by_latency
from gpuopt.passes.loops.scf_fusion import fuse_siblings
from gpuopt.passes.loops.siblings import check_fusion, dominance_fault
from gpuopt.passes.tensor.subset_hoisting import hoist_subsets
from gpuopt.passes.transform.meanings import Outcome, State, failure, meaning, meaning_for_each


def _only_loop(op: loops.ToLoops, state: State, kind: type[AnyLoop]) -> AnyLoop:
    targets = state.ops(op.target)
    if len(targets) != 1:
        raise failure(op, "expected a single payload op")
    if not isinstance(targets[0], kind):
        raise failure(op, f"expected the payload to be {kind.name}", targets[0], "payload op")
    return targets[0]


@meaning(loops.ForallToFor)
def forall_to_for(op: loops.ForallToFor, state: State) -> Outcome:
    loop = _only_loop(op, state, scf.Forall)
    if len(op.results) != loop.rank:
        counts = f"({len(op.results)}) as payload has induction variables ({loop.rank})"
        raise failure(op, f"op expects as many results {counts}", loop, "payload op")
    return scf_conversions.forall_to_for(state.rw, loop)


def _require_one_result(op: Op, loop: Op) -> None:
    if len(op.results) != 1:
        raise failure(op, f"op expects one result, given {len(op.results)}", loop, "payload op")


@meaning(loops.ForallToParallel)
def forall_to_parallel(op: loops.ForallToParallel, state: State) -> Outcome:
    loop = _only_loop(op, state, scf.Forall)
    _require_one_result(op, loop)
    return scf_conversions.forall_to_parallel(state.rw, loop)


@meaning(loops.ParallelToNestedFors)
def parallel_to_for(op: loops.ParallelToNestedFors, state: State) -> Outcome:
    loop = _only_loop(op, state, scf.Parallel)
    _require_one_result(op, loop)
    if loop.results:
        raise Decline("the loop has a reduction")
    return scf_conversions.parallel_to_for(state.rw, loop)[0]


@meaning_for_each(loops.Outline)
def outline_loop(op: loops.Outline, target: Op, state: State) -> Outcome:
    rw = state.rw
    function, call = outline(rw, target, op.func_name)
    # mlir-opt leaves the call in a region of its own.
    holder = rw.move_before(call).insert(scf.ExecuteRegion(call.result_types, Region(Block())))
    for inner, outer in zip(call.results, holder.results, strict=True):
        rw.replace_uses(inner, outer)
    call.move_before(rw.move_to_end(holder.region.entry).insert(scf.Yield(call.results)))
    return function, call


@meaning_for_each(loops.Peel, scf.For)
def peel(op: loops.Peel, target: scf.For, state: State) -> Outcome:
    other = (peel_first if op.peel_front else peel_last)(state.rw, target)
    if other is None:
        raise failure(op, f"failed to peel the {'first' if op.peel_front else 'last'} iteration", target)
    return target, other


@meaning_for_each(loops.Pipeline, scf.For)
def pipeline(op: loops.Pipeline, target: scf.For, state: State) -> Outcome:
    if op.iteration_interval < 1 or op.read_latency < 0:
        raise op.plain_error("iteration_interval must be positive, and read_latency cannot be negative")

    def latency(inner: Op) -> int:
        return op.read_latency if isinstance(inner, vector.TransferRead) else 1

    stages = stages_by_latency(target, op.iteration_interval, latency)
    pipeliner = Pipeliner(state.rw, target, stages)
    check_memory_order(target, stages)
    return pipeliner.run()


@meaning_for_each(loops.PromoteIfOneIteration, LoopLike)
def promote_if_one_iteration(op: Op, target: LoopLike, state: State) -> None:
    if isinstance(target, scf.For):
        scf_unroll.promote_single_iteration(state.rw, target)
    elif isinstance(target, affine.For):
        affine_bounds.promote_single_iteration(state.rw, target)
    elif isinstance(target, scf.Forall) and target.trip_count == 1:
        state.rw.replace(target, inline_first_iteration(state.rw, target))


@meaning_for_each(loops.Unroll, scf.For, affine.For)
def unroll(op: loops.Unroll, target: scf.For | affine.For, state: State) -> None:
    if isinstance(target, scf.For):
        is_done = scf_unroll.unroll(state.rw, target, op.factor)
    else:
        is_done = affine_unroll.unroll(state.rw, target, op.factor)
    if not is_done:
        raise failure(op, "failed to unroll", target)


@meaning_for_each(loops.UnrollAndJam, scf.For, affine.For)
def jam(op: loops.UnrollAndJam, target: scf.For | affine.For, state: State) -> None:
    if isinstance(target, scf.For):
        unroll_and_jam_scf(state.rw, target, op.factor)
    else:
        unroll_and_jam(state.rw, target, op.factor)


@meaning_for_each(loops.Coalesce, scf.For, affine.For)
def coalesce(op: Op, target: scf.For | affine.For, state: State) -> Outcome:
    if not coalesce_nest(state.rw, target):
        raise failure(op, "failed to coalesce", target)
    return target


@meaning(loops.FuseSibling)
def fuse_sibling(op: loops.FuseSibling, state: State) -> Outcome:
    moving = state.only_op(op, op.target, LoopLike)
    staying = state.only_op(op, op.source, LoopLike)
    if moving is staying:
        raise failure(staying, "target and source need to be different loops")
    if moving.parent is not staying.parent:
        raise failure(staying, "target and source are not in the same block")
    if fault := dominance_fault(moving, staying):
        raise failure(*fault)
    check_fusion(moving, staying)
    return fuse_siblings(state.rw, moving, staying)


@meaning_for_each(loops.HoistInvariantSubsets, LoopLike)
def hoist_invariant_subsets(op: Op, target: LoopLike, state: State) -> None:
    hoist_subsets(state.rw, target)


@meaning_for_each(loops.TakeAssumedBranch, scf.If)
def take_assumed_branch(op: loops.TakeAssumedBranch, target: scf.If, state: State) -> None:
    name, region = ("else", target.else_region) if op.take_else_branch else ("then", target.then_region)
    if region.is_empty:
        raise op.plain_error(f"requires an scf.if op with a single-block `{name}` region")
    state.rw.replace(target, inline_body(state.rw, region, target, ()))


def _outermost(op: loops.MakeLoopIndependent, target: Op) -> Op:
    around = loops_around(target, scf.For)
    if not 0 < op.num_loops <= len(around):
        raise failure(op, f"could not find {len(around)}-th enclosing loop", target, "target op")
    return around[-op.num_loops]


@meaning_for_each(loops.MakeTensorLoopIndependent, tensor.Pad, tensor.Empty)
def make_tensor_independent(op: loops.MakeLoopIndependent, target: tensor.Pad | tensor.Empty, state: State) -> Outcome:
    if isinstance(target, tensor.Pad):
        return independence.independent_pad(state.rw, target, _outermost(op, target))
    return independence.independent_empty(state.rw, target, _outermost(op, target))


@meaning_for_each(loops.MakeMemRefLoopIndependent, memref.Alloca)
def make_alloca_independent(op: loops.MakeLoopIndependent, target: memref.Alloca, state: State) -> Outcome:
    return independence.independent_alloca(state.rw, target, _outermost(op, target))
