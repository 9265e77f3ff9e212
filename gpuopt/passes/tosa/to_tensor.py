"""The pass that lowers tosa's reshapes, slices, pads and concatenations to the tensor dialect."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from math import prod
from operator import mul

from gpuopt.dialects import arith, tensor, tosa
from gpuopt.dialects.arith.ops.arithmetic import as_value
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.sizes import dim_op, sizes_of
from gpuopt.dialects.tosa.ops.layout import REST
from gpuopt.interfaces.reshapes import Groups, Shape
from gpuopt.interfaces.views import Index
from gpuopt.ir import DYNAMIC, Builder, Decline, Op, Rules, TensorType, Value, element_of
from gpuopt.passes.tosa.building import SignlessTypes, constants, ranked, require_ranks
from gpuopt.rewrite.conversion import Converter, Target, convert

_rules = Rules()


def expanded(b: Builder, source: Value, groups: Groups, type: TensorType) -> Op:
    """A detached expansion, in each of whose groups at most one size is dynamic."""
    theirs, shape = sizes_of(b, source), list[Index](type.shape)
    for size, group in zip(theirs, groups, strict=True):
        for dim in group:
            if shape[dim] == DYNAMIC:
                others = prod(type.shape[each] for each in group if each != dim)
                shape[dim] = b.fold(arith.DivSI(as_value(b, size), b(arith.index_constant(others))))
    return tensor.ExpandShape.of(source, groups, shape, type)


def _coarse_shape(first: Shape, second: Shape) -> Shape:
    """The finest shape to which both collapse."""
    if not first or not second:
        return ()
    if DYNAMIC in first + second:
        return (DYNAMIC,)
    ours, theirs = list(accumulate(first, mul)), list(accumulate(second, mul))
    # Sizes of 1 repeat a product, and those that both have there are kept.
    ends = [end for end in dict.fromkeys(ours) for _ in range(min(ours.count(end), theirs.count(end)))]
    return tuple(end // start for start, end in zip([1, *ends], ends, strict=False))


def _groups(fine: Shape, coarse: Shape) -> Groups:
    if not coarse or DYNAMIC in coarse:
        return [list(range(len(fine)))] if coarse else []
    groups, end = [], 0
    for size, following in zip(coarse, [*coarse[1:], None], strict=True):
        start, end = end, end + 1
        while prod(fine[start:end]) < size or (following != 1 and fine[end : end + 1] == (1,)):
            end += 1
        groups.append(list(range(start, end)))
    return groups


@_rules.on(tosa.Reshape)
def _reshape(op: tosa.Reshape, new: tosa.Reshape, rw: Converter) -> Value:
    source, wanted = new.input1, constants(op.shape, "shape")
    element = element_of(source.type)
    if not wanted:
        source = rw.fold(tensor.Cast(source, TensorType((1,) * ranked(source).rank, element)))
    given = ranked(source)
    listed = prod(size for size in wanted if size != REST)
    rest = given.size // listed if given.is_static and REST in wanted else DYNAMIC
    shape = [rest if size == REST else size for size in wanted]
    if not given.is_static and REST not in wanted:
        shape[0] = DYNAMIC  # a dynamic size cannot be expanded to static ones alone
    if given.is_static and given.size != prod(shape):
        raise Decline("the number of elements changes")
    coarse = TensorType(_coarse_shape(given.shape, tuple(shape)), element)
    collapsed = rw.fold(tensor.CollapseShape(source, _groups(given.shape, coarse.shape), coarse))
    fine = TensorType(tuple(shape), element)
    result = rw.fold(expanded(rw, collapsed, _groups(fine.shape, coarse.shape), fine))
    return rw.fold(tensor.Cast(result, rw.types.convert(op.output.type) or fine))


@_rules.on(tosa.Slice)
def _slice(op: tosa.Slice, new: tosa.Slice, rw: Converter) -> Value:
    require_ranks(op)
    starts, lengths = constants(op.start, "start"), constants(op.size, "size")
    sizes = [
        rw(arith.SubI(rw(dim_op(rw, new.input1, dim)), rw(arith.index_constant(start)))) if size == REST else size
        for dim, (start, size) in enumerate(zip(starts, lengths, strict=True))
    ]
    part = rw(tensor.ExtractSlice.of(new.input1, starts, sizes, [1] * len(sizes)))
    return cast_to(rw, part, rw.types.convert(op.output.type) or part.type)


@_rules.on(tosa.Pad)
def _pad(op: tosa.Pad, new: tosa.Pad, rw: Converter) -> Value:
    require_ranks(op)
    widths = constants(op.padding, "padding")
    if min(widths) < 0:
        raise Decline("its padding must be known")
    type = TensorType(ranked(op.output).shape, ranked(new.input1).element)
    value = rw.fold(tensor.Extract(new.pad_const, [rw(arith.index_constant(0))]))
    padding = [rw(arith.index_constant(width)) for width in widths]
    return insert_whole(rw, tensor.Pad.of(new.input1, padding[::2], padding[1::2], value, type)).result


@_rules.on(tosa.Concat)
def _concat(op: tosa.Concat, new: tosa.Concat, rw: Converter) -> Value:
    inputs: Sequence[Value] = new.input1
    type = TensorType(ranked(op.output).shape, ranked(inputs[0]).element)
    require_ranks(op)
    axis = rw(arith.index_constant(op.axis))
    sizes = sizes_of(rw, inputs[0])
    starts: list[Index] = [0, sizes[op.axis]]
    for value in inputs[1:]:
        size = rw.fold(tensor.Dim(value, axis))
        end = rw.fold(arith.AddI(as_value(rw, starts[-1]), size))
        starts.append(end if end.const is None else end.const)
    sizes[op.axis] = starts.pop()
    dynamic = [as_value(rw, size) for size, ours in zip(sizes, type.shape, strict=True) if ours == DYNAMIC]
    joined = rw(tensor.Empty(dynamic, type))
    for value, start in zip(inputs, starts, strict=True):
        offsets = [start if dim == op.axis else 0 for dim in range(type.rank)]
        joined = rw.fold(tensor.InsertSlice.of(value, joined, offsets, sizes_of(rw, value), [1] * type.rank))
    return joined


def tosa_to_tensor(root: Op) -> None:
    """Lower `tosa.reshape`, `slice`, `pad` and `concat` to the tensor dialect.

        %r = tosa.reshape %t, %shape : (tensor<2x3xf32>, !tosa.shape<1>) -> tensor<6xf32>

    becomes

        %r = tensor.collapse_shape %t [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
    """
    target = Target(legal=["arith", "tensor"], illegal=["tosa.reshape", "tosa.slice", "tosa.pad", "tosa.concat"])
    # mlir-opt erases the shapes that just one slice uses, and no others.
    spent = [shape.op for op in root.find(tosa.Slice) for shape in (op.start, op.size) if shape.use_count == 1]
    convert(root, _rules, target, SignlessTypes())
    for constant in spent:
        if constant and constant.parent and constant.is_unused:
            constant.erase()
