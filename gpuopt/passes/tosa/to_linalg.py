"""The pass that lowers to generic ops all of tosa that has no named op in linalg."""

from __future__ import annotations

from gpuopt.dialects import arith, builtin, linalg, tensor, tosa
from gpuopt.dialects.tensor.casts import cast_to
from gpuopt.dialects.tensor.sizes import size_value
from gpuopt.dialects.tosa.known import numbers, splat
from gpuopt.dialects.vector.maps import picking
from gpuopt.ir import (
    DYNAMIC,
    Builder,
    Decline,
    IntegerAttr,
    IntegerType,
    Op,
    TensorType,
    Type,
    Value,
    i8,
    i16,
    i32,
    index,
)
from gpuopt.passes.tosa.building import (
    SignlessTypes,
    constants,
    copied,
    dynamic_sizes,
    element,
    pointwise,
    ranked,
    require_ranks,
    resized,
    saturate,
    signless,
    sizes_for,
)
from gpuopt.passes.tosa.elementwise import elementwise_rules
from gpuopt.passes.tosa.reductions import reduction_rules
from gpuopt.passes.tosa.resizing import lower_resize
from gpuopt.rewrite.conversion import Converter, Target, convert

_rules = elementwise_rules + reduction_rules
_rules.add(tosa.Resize, lower_resize)
_rules.add(tosa.Identity, lambda op, new, rw: cast_to(rw, op.input1, op.output.type))
# Other passes lower these.
_KEPT = "apply_scale cond_if while_loop yield const const_shape concat slice reshape pad"


def _empty_like(b: Builder, op: Op) -> Value:
    """For the result of an op that has the shape of its first operand."""
    type = ranked(op.result)
    return b(tensor.Empty(sizes_for(b, type, [(op.operands[0], dim) for dim in range(type.rank)]), type))


@_rules.on(tosa.Reverse)
def _reverse(op: tosa.Reverse, new: Op, rw: Converter) -> Value:
    type, sizes = ranked(op.input1), dynamic_sizes(rw, op.input1)
    length = size_value(rw, op.input1, op.axis)

    def mirrored(b: Builder, dim: int) -> Value:
        at = b(linalg.Index(dim))
        return b(arith.SubI(b(arith.SubI(length, b(arith.index_constant(1)))), at)) if dim == op.axis else at

    def body(b: Builder, out: Value) -> Value:
        return b(tensor.Extract(op.input1, [mirrored(b, dim) for dim in range(type.rank)]))

    return cast_to(rw, pointwise(rw, [], rw(tensor.Empty(sizes, type)), body), op.output.type)


@_rules.on(tosa.Tile)
def _tile(op: tosa.Tile, new: Op, rw: Converter) -> Op:
    """Each axis gets one before it for the repetitions, and a reshape joins the two."""
    type, multiples = ranked(op.input1), constants(op.multiples, "multiples")
    if -1 in multiples or ranked(op.output).shape.count(DYNAMIC) > 1:
        raise Decline("its multiples, and all but one of its sizes, must be known")
    shape = tuple(size for pair in zip(multiples, type.shape, strict=True) for size in pair)
    empty = rw(tensor.Empty(dynamic_sizes(rw, op.input1), TensorType(shape, type.element)))
    repeated = copied(rw, op.input1, empty, picking(len(shape), range(1, len(shape), 2)))
    joined = rw(tosa.ConstShape.of([max(size, -1) for size in ranked(op.output).shape]))
    return tosa.Reshape(repeated, joined, op.output.type)


@_rules.on(tosa.Gather)
def _gather(op: tosa.Gather, new: tosa.Gather, rw: Converter) -> Value:
    require_ranks(op)

    def body(b: Builder, row: Value, out: Value) -> Value:
        at = [b(linalg.Index(0)), b(arith.IndexCast(row, index)), b(linalg.Index(2))]
        return b(tensor.Extract(new.values, at))

    type = TensorType(ranked(op.output).shape, ranked(new.values).element)
    empty = rw(tensor.Empty(sizes_for(rw, type, [(new.values, 0), (new.indices, 1), (new.values, 2)]), type))
    return pointwise(rw, [new.indices], empty, body, [picking(3, [0, 1])])


def _interpolated(b: Builder, table: Value, x: Value) -> Value:
    """The upper 9 bits pick an entry, and the lower 7 say how far it is to the next."""
    wide = b(arith.ExtSI(x, i32))
    middle, seven, one, low_bits = (b(arith.constant(number, i32)) for number in (2**15, 7, 1, 127))
    position = b(arith.AddI(wide, middle))
    entry, fraction = b(arith.ShRUI(position, seven)), b(arith.AndI(position, low_bits))
    places = [b(arith.IndexCast(at, index)) for at in (entry, b(arith.AddI(entry, one)))]
    entries = [b(tensor.Extract(table, [at])) for at in places]
    base, following = (b(arith.ExtSI(value, i32)) for value in entries)
    return b(arith.AddI(b(arith.ShLI(base, seven)), b(arith.MulI(b(arith.SubI(following, base)), fraction))))


@_rules.on(tosa.Table)
def _table(op: tosa.Table, new: Op, rw: Converter) -> Value:
    types = element(op.input1), element(op.table), element(op.output)
    if types not in ((i8, i8, i8), (i16, i16, i32)):
        raise Decline("it must go from i8 to i8, or from i16 to i32")

    def body(b: Builder, x: Value, out: Value) -> Value:
        if x.type is i16:
            return _interpolated(b, op.table, x)
        return b(tensor.Extract(op.table, [b(arith.AddI(b(arith.IndexCast(x, index)), b(arith.index_constant(128))))]))

    return pointwise(rw, [op.input1], _empty_like(rw, op), body)


def _retyped(b: Builder, value: Value, type: Type) -> Value:
    """With or without its sign."""
    return value if value.type is type else b(builtin.UnrealizedCast([value], [type]))


def _scale_operand(b: Builder, value: Value) -> Value:
    """A multiplier or a shift: a scalar if there is just one, and else a tensor along the channels."""
    attr = value.const_attr
    if ranked(value).shape != (1,):
        return b(arith.Constant(attr)) if attr else value
    if known := splat(value):
        return b(arith.Constant(known))
    return b(tensor.Extract(value, [b(arith.index_constant(0))]))


def _offset(b: Builder, point: Value, type: IntegerType, unsigned: bool) -> Value:
    if isinstance(known := splat(point), IntegerAttr):
        return b(arith.constant(known.unsigned if unsigned else known.signed, type))
    found = b(tensor.Extract(point, [b(arith.index_constant(0))]))
    return resized(b, _retyped(b, found, signless(found.type)), type, unsigned)


@_rules.on(tosa.Rescale)
def _rescale(op: tosa.Rescale, new: Op, rw: Converter) -> Value:
    source, goal, rank = element(op.input), element(op.output), ranked(op.input).rank
    require_ranks(op)
    assert isinstance(source, IntegerType) and isinstance(goal, IntegerType)
    if op.rounding_mode == "INEXACT_ROUND" or goal.width > 32:
        raise Decline("it must round exactly, to at most 32 bits")
    wide = IntegerType(max(source.width, 32))
    # The second rounding only counts for shifts of more than 31.
    doubles = op.rounding_mode == "DOUBLE_ROUND" and max(numbers(op.shift) or [32]) > 31
    scales = [_scale_operand(rw, op.multiplier), _scale_operand(rw, op.shift)]
    channels = [value for value in scales if isinstance(value.type, TensorType)]

    def body(b: Builder, x: Value, *args: Value) -> Value:
        elements = iter(args)
        multiplier, shift = (next(elements) if value in channels else value for value in scales)
        before = _offset(b, op.input_zp, wide, op.input_unsigned)
        after = _offset(b, op.output_zp, i32, op.output_unsigned)
        centred = b(arith.SubI(resized(b, _retyped(b, x, signless(source)), wide, op.input_unsigned), before))
        scaled = b(tosa.ApplyScale(centred, multiplier, shift, "DOUBLE_ROUND" if doubles else "SINGLE_ROUND", i32))
        return _retyped(b, saturate(b, b(arith.AddI(scaled, after)), goal, op.output_unsigned), goal)

    maps = [picking(rank, range(rank)), *[picking(rank, [rank - 1]) for _ in channels]]
    return pointwise(rw, [op.input, *channels], _empty_like(rw, op), body, maps)


def tosa_to_linalg(
    root: Op, *, disable_tosa_decompositions: bool = False, aggressive_reduce_constant: bool = False
) -> None:
    """Lower tosa's elementwise ops, reductions and lookups to linalg. Run `-tosa-to-linalg-named` first.

        %r = tosa.add %a, %b : (tensor<8xf32>, tensor<1xf32>) -> tensor<8xf32>

    becomes a `linalg.generic` that holds an `arith.addf`. The Fourier transforms are not lowered. As in mlir-opt, the
    options have no effect on this pass.
    """
    target = Target(legal=[f"tosa.{name}" for name in _KEPT.split()], illegal=["tosa"], otherwise=True)
    convert(root, _rules, target, SignlessTypes())
