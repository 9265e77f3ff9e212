"""The pass that writes `tensor.pad` as a fill and an insert."""

from __future__ import annotations

from gpuopt.dialects import arith, linalg, tensor
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.sizes import size_of, sizes_of
from gpuopt.ir import DYNAMIC, Op, Rewriter, Rules, Value
from gpuopt.rewrite.conversion import Target, convert

pad_patterns = Rules()


def _padded_size(op: tensor.Pad, rw: Rewriter, dim: int) -> Value:
    size = as_value(rw, size_of(rw, op.source, dim))
    for padding in op.mixed_low[dim], op.mixed_high[dim]:
        size = rw.fold(arith.AddI(size, as_value(rw, padding)))
    return size


@pad_patterns.on(tensor.Pad)
def decompose_pad(op: tensor.Pad, rw: Rewriter) -> Op:
    type = ranked(op.out)
    sizes = [_padded_size(op, rw, dim) for dim, size in enumerate(type.shape) if size == DYNAMIC]
    empty = rw(tensor.Empty(sizes, type))
    if op.constant_padding is None:
        background = rw(tensor.Generate(sizes, type, op.region.clone()))
    else:
        background = rw(linalg.Fill.build([op.padding_at(rw)], [empty]))
    return tensor.InsertSlice.of(op.source, background, op.mixed_low, sizes_of(rw, op.source), [1] * type.rank)


def convert_tensor_to_linalg(root: Op) -> None:
    """Write each `tensor.pad` as a filled tensor into which the source is inserted.

        %p = tensor.pad %t low[1] high[1] { ... tensor.yield %zero : f32 } : tensor<4xf32> to tensor<6xf32>

    becomes

        %e = tensor.empty() : tensor<6xf32>
        %f = linalg.fill ins(%zero : f32) outs(%e : tensor<6xf32>) -> tensor<6xf32>
        %p = tensor.insert_slice %t into %f[1] [4] [1] : tensor<4xf32> into tensor<6xf32>
    """
    rules = Rules()
    rules.add(tensor.Pad, lambda op, converted, rw: decompose_pad(op, rw))
    convert(root, rules, Target(legal=["arith", "linalg", "tensor"], illegal=["tensor.pad"]))
