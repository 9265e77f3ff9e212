"""The patterns that merge transposes and broadcasts."""

from __future__ import annotations

from gpuopt.dialects import linalg, tensor
from gpuopt.dialects.linalg.indexing import operand_shape
from gpuopt.dialects.tensor.sizes import dynamic_sizes_of
from gpuopt.dialects.vector.maps import inverse, permuted
from gpuopt.interfaces.views import mixed
from gpuopt.ir import Op, Rewriter, Rules, element_of

patterns = Rules()


@patterns.on(linalg.Transpose)
def transpose_twice(op: linalg.Transpose, rw: Rewriter) -> Op | None:
    first = op.input.op
    if not isinstance(first, linalg.Transpose):
        return None
    return linalg.Transpose.build(first.input, op.init, permuted(first.permutation, op.permutation))


@patterns.on(linalg.Transpose)
def transpose_before_broadcast(op: linalg.Transpose, rw: Rewriter) -> Op | None:
    """There it has fewer elements to move."""
    broadcast = op.input.op
    if not isinstance(broadcast, linalg.Broadcast) or op.input.use_count != 1:
        return None
    source, kept = broadcast.input, broadcast.kept_dims
    permutation = [kept.index(dim) for dim in op.permutation if dim in kept]
    sizes = mixed(dynamic_sizes_of(rw, source), operand_shape(source.type))
    init = rw(tensor.Empty.of(permuted(sizes, permutation), element_of(source.type)))
    added = permuted(inverse(op.permutation), broadcast.dimensions)
    return linalg.Broadcast.build(rw(linalg.Transpose.build(source, init, permutation)), op.init, added)


@patterns.on(linalg.Broadcast)
def broadcast_twice(op: linalg.Broadcast, rw: Rewriter) -> Op | None:
    first = op.input.op
    if not isinstance(first, linalg.Broadcast):
        return None
    added = sorted([*op.dimensions, *permuted(op.kept_dims, first.dimensions)])
    return linalg.Broadcast.build(first.input, op.init, added)
