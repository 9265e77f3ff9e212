"""Rules that write `tensor.concat` as inserts into a new tensor."""

from __future__ import annotations

from gpuopt.dialects import tensor
from gpuopt.dialects.affine.compose import apply
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.sizes import sizes_of
from gpuopt.interfaces.views import Index
from gpuopt.ir import AffineSymbol, Rewriter, Rules, Value

concat_patterns = Rules()


@concat_patterns.on(tensor.Concat)
def decompose_concat(op: tensor.Concat, rw: Rewriter) -> Value:
    type = ranked(op.out)
    shapes = [sizes_of(rw, op.inputs[0])]
    total = list(shapes[0])
    starts: list[Index] = [0]
    for each in op.inputs[1:]:
        shapes.append(sizes_of(rw, each))
        starts.append(total[op.dim])
        total[op.dim] = apply(rw, AffineSymbol(0) + AffineSymbol(1), symbols=[total[op.dim], shapes[-1][op.dim]])
    joined = rw(tensor.Empty.of(total, type.element))
    for each, sizes, start in zip(op.inputs, shapes, starts, strict=True):
        offsets = [start if dim == op.dim else 0 for dim in range(type.rank)]
        joined = rw(tensor.InsertSlice.of(each, joined, offsets, sizes, [1] * type.rank))
    return cast_to(rw, joined, type)
