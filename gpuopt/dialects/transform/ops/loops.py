"""The ops that transform loops and branches, and simplify their indices."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.transform.attributes import POSITIVE
from gpuopt.dialects.transform.interfaces import Consuming, InPlace, Replacing, Transform
from gpuopt.dialects.transform.syntax import SIGNATURE
from gpuopt.dialects.transform.types import OPS, ops_named
from gpuopt.ir import Result, Results, Value, operand, operands, prop, result, results
from gpuopt.ir.properties import BOOL, FLAG, I64, I64_ARRAY, STRING


class ToLoops(Consuming):
    transformed: Results = results(OPS)


class ForallToFor(ToLoops, name="transform.loop.forall_to_for"):
    """Makes a nest of `scf.for` of an `scf.forall`."""


class ForallToParallel(ToLoops, name="transform.loop.forall_to_parallel"):
    """Makes an `scf.parallel` of an `scf.forall`."""


class ParallelToNestedFors(ToLoops, name="transform.loop.parallel_for_to_nested_fors"):
    """Makes a nest of `scf.for` of an `scf.parallel`."""


class Outline(Consuming, name="transform.loop.outline"):
    """Moves a loop to a function of its own."""

    func_name: str = prop(STRING)
    function: Result = result(OPS)
    call: Result = result(OPS)


class Peel(Consuming, name="transform.loop.peel"):
    """Takes the last, partial iteration out of a loop, or its first."""

    target: Value = operand(ops_named("scf.for"))
    peeled_loop: Result = result(OPS)
    remainder_loop: Result = result(OPS)
    peel_front: bool = prop(BOOL, default=False)
    fail_if_already_divisible: bool = prop(BOOL, default=False)


class Pipeline(Replacing, name="transform.loop.pipeline"):
    """Starts the reads of later iterations early."""

    target: Value = operand(ops_named("scf.for"))
    iteration_interval: int = prop(I64, default=1)
    read_latency: int = prop(I64, default=10)


class Dissolving(Consuming):
    syntax = "$target attr-dict `:` type($target)"


class PromoteIfOneIteration(Dissolving, name="transform.loop.promote_if_one_iteration"):
    """Replaces a loop that runs once by its body."""


class Unroll(Dissolving, name="transform.loop.unroll"):
    """Repeats a loop's body."""

    factor: int = prop(POSITIVE)


class UnrollAndJam(Dissolving, name="transform.loop.unroll_and_jam"):
    """Repeats a loop's body, and merges the copies of the loops in it."""

    factor: int = prop(POSITIVE)


class Coalesce(Replacing, name="transform.loop.coalesce"):
    """Makes one loop of a perfect nest."""


class FuseSibling(Consuming, name="transform.loop.fuse_sibling"):
    """Merges two independent loops that have the same bounds."""

    source: Value = operand(OPS)
    fused_loop: Result = result(OPS)
    consumes = ("target", "source")
    syntax = f"$target `into` $source {SIGNATURE}"


class HoistInvariantSubsets(InPlace, name="transform.loop.hoist_loop_invariant_subsets"):
    """Lets a loop carry the part of a tensor that each iteration takes out and puts back."""


class TakeAssumedBranch(Transform, name="transform.scf.take_assumed_branch"):
    """Replaces an `scf.if` by one of its branches, whatever its condition."""

    target: Value = operand(OPS)
    take_else_branch: bool = prop(FLAG)
    syntax = f"$target (`take_else_branch` $take_else_branch^)? {SIGNATURE}"


class SimplifyMinMax(Dissolving, name="transform.affine.simplify_min_max_affine_ops"):
    """Drops the results of `affine.min` and `affine.max` that can never be chosen."""


class SimplifyBounded(Consuming, name="transform.affine.simplify_bounded_affine_ops"):
    """Simplifies `affine.min` and `affine.max`, given bounds on some values, which stay below the upper ones."""

    bounded_values: Sequence[Value] = operands(OPS)
    lower_bounds: tuple[int, ...] = prop(I64_ARRAY)
    upper_bounds: tuple[int, ...] = prop(I64_ARRAY)
    syntax = """$target `with` `[` ($bounded_values^ `:` type($bounded_values))? `]`
        `within` $lower_bounds `and` $upper_bounds attr-dict `:` type($target)"""

    def verify(self) -> None:
        for noun, bounds in ("lower", self.lower_bounds), ("upper", self.upper_bounds):
            if len(bounds) != len(self.bounded_values):
                counts = f"expected {len(self.bounded_values)} but found {len(bounds)}"
                raise self.error(f"incorrect number of {noun} bounds, {counts}")


class MakeLoopIndependent(Replacing):
    num_loops: int = prop(I64)


class MakeTensorLoopIndependent(MakeLoopIndependent, name="transform.tensor.make_loop_independent"):
    """Makes a pad or an empty tensor as large as any iteration of the loops around it needs, and takes a slice."""


class MakeMemRefLoopIndependent(MakeLoopIndependent, name="transform.memref.make_loop_independent"):
    """Makes an alloca as large as any iteration of the loops around it needs, and takes a subview."""
