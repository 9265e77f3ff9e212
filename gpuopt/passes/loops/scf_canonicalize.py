"""Simplifies the ops in scf loops by what the loops say of their values."""

from __future__ import annotations

from gpuopt.analysis.affine.facts import Facts
from gpuopt.analysis.flow import owner_of
from gpuopt.dialects import affine, memref, scf, tensor
from gpuopt.interfaces.loops import LoopLike
from gpuopt.ir import Op, Rewriter, Rules, Value
from gpuopt.passes.loops.extremes import decided
from gpuopt.rewrite.greedy import apply_greedily

patterns = Rules()


def scf_for_loop_canonicalization(root: Op) -> None:
    """Decide affine.min and affine.max by the bounds of scf loops, and take sizes from a loop's initial values.

    scf.for %i = %c0 to %c8 step %c2 {           scf.for %i = %c0 to %c8 step %c2 {
      work(affine.min (2, 8 - %i))         =>      work(%c2)
    """
    apply_greedily(root, patterns)


def _is_counter(value: Value) -> bool:
    loop = owner_of(value)
    return isinstance(loop, LoopLike) and loop.dialect == "scf" and value in loop.induction_vars


@patterns.on(affine.MinMax)
def decide_extreme(op: affine.MinMax, rw: Rewriter) -> Op | None:
    return decided(op, Facts(stop=lambda value: value not in op.operands or not _is_counter(value)))


@patterns.on(tensor.Dim, memref.Dim)
def measure_initial_value(op: Op, rw: Rewriter) -> bool:
    source = op.operands[0]
    loop = owner_of(source)
    if not isinstance(loop, scf.For):
        return False
    position = source.index if source.op else source.index - 1
    if not _keeps_shape(loop, position):
        return False
    op.set_operand(0, loop.init_args[position])
    rw.changed(op)
    return True


def _keeps_shape(loop: scf.For, position: int) -> bool:
    value = loop.yielded_values[position]
    while value is not loop.iter_args[position]:
        if isinstance(value.op, tensor.InsertSlice):
            value = value.op.dest
        elif isinstance(value.op, scf.For) and _keeps_shape(value.op, value.index):
            value = value.op.init_args[value.index]
        else:
            return False
    return True
