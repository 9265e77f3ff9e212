"""The pass that turns vector transfers and prints into loops."""

from __future__ import annotations

from gpuopt.dialects import vector
from gpuopt.ir import Op, Rules, VectorType
from gpuopt.rewrite.greedy import apply_greedily


def _has_work(op: Op) -> bool:
    if isinstance(op, vector.Print):
        return op.source is not None and isinstance(op.source.type, VectorType)
    return isinstance(op, vector.Transfer)


def convert_vector_to_scf(
    root: Op,
    *,
    full_unroll: bool = False,
    target_rank: int = 1,
    lower_tensors: bool = False,
    lower_scalable: bool = False,
) -> None:
    """Lower vector transfers of several dimensions, and prints of vectors, to loops.

        vector.transfer_write %v, %m[%i, %j] {in_bounds = [true, true]} : vector<2x4xf32>, memref<?x?xf32>

    becomes, with `%v` stored in `%rows`:

        scf.for %r = %c0 to %c2 step %c1 {
          %at = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%r)[%i]
          %row = memref.load %rows[%r] : memref<2xvector<4xf32>>
          vector.transfer_write %row, %m[%at, %j] {in_bounds = [true]} : vector<4xf32>, memref<?x?xf32>
        }

    Along the way, every op is folded and constants are hoisted.

    full-unroll: write out each row's transfer, with no loop and no buffer.
    target-rank: leave transfers of this rank and below.
    lower-tensors: lower transfers on tensors too.
    lower-scalable: lower the write of a transposed scalable vector to a loop.
    """
    if not any(map(_has_work, root.walk())):
        apply_greedily(root, Rules())
        return

    from gpuopt.passes.to_llvm.vector_to_scf.printing import print_in_loops
    from gpuopt.passes.to_llvm.vector_to_scf.transfers import transfer_patterns
    from gpuopt.passes.vector.transfers import permutation_patterns

    apply_greedily(root, permutation_patterns)
    patterns = transfer_patterns(max(target_rank, 0), full_unroll, lower_tensors, lower_scalable)
    patterns.add(vector.Print, print_in_loops)
    apply_greedily(root, patterns)
