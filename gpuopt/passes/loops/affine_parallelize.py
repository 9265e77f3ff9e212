"""Makes parallel loops of the affine loops whose iterations are independent."""

from __future__ import annotations

from itertools import takewhile

from gpuopt.analysis.affine.accesses import accesses_in
from gpuopt.analysis.affine.dependences import Dependences
from gpuopt.dialects import affine
from gpuopt.dialects.affine.compose import compose
from gpuopt.dialects.affine.ops.parallel import can_reduce
from gpuopt.interfaces.flow import last_op
from gpuopt.interfaces.memory import MemoryAccess
from gpuopt.ir import AFFINE_SCOPE, DenseAttr, MemRefType, Op, Region, Rewriter, TensorType, i32
from gpuopt.ir.builtin.flattening import is_pure
from gpuopt.passes.loops.reductions import Reduction, reductions_of


def affine_parallelize(root: Op, *, max_nested: int | None = None, parallel_reductions: bool = False) -> None:
    """Turn each affine.for whose iterations are proved independent into an affine.parallel.

        affine.for %i = 0 to 8 {              affine.parallel (%i) = (0) to (8) {
          affine.store %x, %m[%i]       =>      affine.store %x, %m[%i]
        }                                     }

    max-nested: how many parallel loops may be around each other.
    parallel-reductions: also turn loops whose `iter_args` are reductions. That reorders floating-point sums.
    """
    dependences, rw = Dependences(), Rewriter()
    loops = [op for op in root.walk() if isinstance(op, affine.For) and (parallel_reductions or not op.results)]
    for loop in [loop for loop in loops if is_parallel(loop, dependences)]:
        around = takewhile(lambda op: not op.traits & AFFINE_SCOPE, loop.ancestors())
        reductions = reductions_of(loop)
        if reductions is None or not all([can_reduce(each.kind, each.term.type) for each in reductions]):
            continue
        if max_nested is None or len([op for op in around if isinstance(op, affine.Parallel)]) < max_nested:
            parallelize(rw, loop, reductions)


def is_parallel(loop: affine.For, dependences: Dependences) -> bool:
    """Whether it touches memory by affine loads and stores alone, and no two iterations meet in them."""
    if any([isinstance(type, MemRefType) for type in loop.result_types]):
        return False
    accesses = accesses_in(loop)
    written = {access.buffer for access in accesses if access.is_write}
    for op, buffer, _ in accesses:
        if not isinstance(op, affine.Access) or not isinstance(op, MemoryAccess):
            return False
        if not all([isinstance(each, (affine.For, affine.If)) for each in takewhile(loop.contains, op.ancestors())]):
            return False
        if buffer in written and _is_semi_affine(op):
            return False
    return next(dependences.carried_by(loop), None) is None


def _is_semi_affine(op: affine.Access) -> bool:
    _, map, operands = op.parts
    has_applies = any([isinstance(each.op, affine.Apply) for each in operands])
    if all([is_pure(expr) for expr in map.results]) and not has_applies:
        return False
    return not all([is_pure(expr) for expr in compose(map, operands)[0].results])


def parallelize(rw: Rewriter, loop: affine.For, reductions: list[Reduction]) -> affine.Parallel:
    (lower, lower_operands), (upper, upper_operands), body = loop.lower, loop.upper, loop.body
    lower_group, upper_group = [DenseAttr.of(TensorType((1,), i32), [len(map.results)]) for map in (lower, upper)]
    last_op(loop.region).set_operands([each.term for each in reductions])
    kinds, operands = [each.kind for each in reductions], [*lower_operands, *upper_operands]
    rw.build_at(loop)
    parallel = rw.insert(
        affine.Parallel(
            lower, lower_group, upper, upper_group, [loop.step], kinds, operands, loop.result_types, Region(body)
        )
    )
    for reduction, init, total in zip(reductions, loop.inits, parallel.results, strict=True):
        reduction.combiner.move_after(parallel)
        reduction.combiner.set_operands([init, total])
    del body.args[1:]
    rw.replace(loop, [each.combiner.result for each in reductions])
    return parallel
