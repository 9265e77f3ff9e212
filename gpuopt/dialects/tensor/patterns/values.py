"""The canonical patterns of casts, sizes and single elements."""

from __future__ import annotations

from gpuopt.dialects import arith, tensor
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.casts import absorb_operand_casts, knows_as_much
from gpuopt.dialects.tensor.ops.generators import generated_element
from gpuopt.interfaces.destinations import DestinationStyle
from gpuopt.interfaces.effects import is_dead_if_unused, is_effect_free
from gpuopt.interfaces.views import split, with_constants
from gpuopt.ir import DYNAMIC, Op, Region, Rewriter, Rules, TensorType, Type, Value, element_of, index

patterns = Rules()

patterns.add(tensor.Insert, absorb_operand_casts)


@patterns.on(tensor.Bitcast)
def bitcast_twice(op: tensor.Bitcast, rw: Rewriter) -> Op | None:
    first = op.source.op
    if not isinstance(first, tensor.Bitcast) or _asserted(first.source.type, op.out.type) is None:
        return None
    return tensor.Bitcast(first.source, op.out.type)


def _asserted(*types: Type) -> list[tuple[int, ...]] | None:
    """The shape of a tensor of all these types, in a list that is empty if they are unranked. None if they clash."""
    shapes = [type.shape for type in types if isinstance(type, TensorType)]
    if len(set(map(len, shapes))) > 1 or any(len(set(sizes) - {DYNAMIC}) > 1 for sizes in zip(*shapes, strict=True)):
        return None
    return [tuple(map(max, zip(*shapes, strict=True)))] if shapes else []


@patterns.on(tensor.Cast)
def cast_twice(op: tensor.Cast, rw: Rewriter) -> Op | None:
    """Unless the type in between asserts more than the other two."""
    first = op.source.op
    if not isinstance(first, tensor.Cast):
        return None
    ends = first.source.type, op.out.type
    asserted = _asserted(*ends, op.source.type)
    return tensor.Cast(first.source, op.out.type) if asserted is not None and asserted == _asserted(*ends) else None


@patterns.on(tensor.Cast)
def cast_of_empty(op: tensor.Cast, rw: Rewriter) -> Op | None:
    empty = op.source.op
    if not isinstance(empty, tensor.Empty) or not knows_as_much(op.out.type, op.source.type):
        return None
    pairs = zip(empty.mixed_sizes, ranked(op.out).shape, strict=True)
    dynamic_sizes, _ = split([given for given, size in pairs if size == DYNAMIC])
    return tensor.Empty(dynamic_sizes, op.out.type)


@patterns.on(tensor.Empty, tensor.Generate)
def inline_constant_sizes(op: tensor.Sized, rw: Rewriter) -> Op | None:
    sizes, shape = split(with_constants(op.mixed_sizes, at_least=0))
    if len(sizes) == len(op.operands):
        return None
    bodies = [Region(*body.blocks) for body in op.regions]
    return tensor.Cast(rw(op.create(sizes, [ranked(op.out).replace(shape=shape)], {}, bodies)), op.out.type)


@patterns.on(tensor.Dim)
def dim_of_cast(op: tensor.Dim, rw: Rewriter) -> Op | None:
    cast = op.source.op
    if not isinstance(cast, tensor.Cast):
        return None
    has_no_dimension = isinstance(cast.source.type, TensorType) and not cast.source.type.rank
    return None if has_no_dimension else tensor.Dim(cast.source, op.index)


@patterns.on(tensor.Dim)
def dim_of_destination(op: tensor.Dim, rw: Rewriter) -> bool | None:
    maker = op.source.op
    if not isinstance(maker, DestinationStyle):
        return None
    op.source = maker.operands[maker.tied_operand(op.source)]
    rw.changed(op)
    return True


@patterns.on(tensor.Dim)
def dim_of_reshape(op: tensor.Dim, rw: Rewriter) -> Value | None:
    reshape = op.source.op
    if not isinstance(reshape, tensor.Reshape):
        return None
    size = rw(tensor.Extract(reshape.shape, [op.index]))
    return size if size.type is index else rw(arith.IndexCast(size, index))


@patterns.on(tensor.Dim)
def dim_of_empty(op: tensor.Dim, rw: Rewriter) -> Value | None:
    empty, dim = op.source.op, op.index.const
    if not isinstance(empty, tensor.Empty) or dim is None or not 0 <= dim < ranked(empty.out).rank:
        return None
    size = empty.mixed_sizes[dim]
    return size if isinstance(size, Value) else None


@patterns.on(tensor.Extract)
def extract_before_cast(op: tensor.Extract, rw: Rewriter) -> Op | None:
    cast = op.tensor.op
    if isinstance(cast, tensor.Cast) and isinstance(cast.source.type, TensorType):
        return tensor.Extract(cast.source, op.indices)
    if isinstance(cast, arith.IndexCast) and isinstance(cast.input.type, TensorType):
        return arith.IndexCast(rw(tensor.Extract(cast.input, op.indices)), element_of(cast.out.type))
    return None


def _gives_the_same_at(generate: tensor.Generate, later: Op) -> bool:
    """Whether the body has no effect, or only reads memory that is unchanged until `later`."""
    if is_effect_free(generate):
        return True
    between: Op | None = generate
    while between is not None and between is not later and is_dead_if_unused(between):
        between = between.next
    return between is later


@patterns.on(tensor.Extract)
def generate_one_element(op: tensor.Extract, rw: Rewriter) -> Value | None:
    generate = op.tensor.op
    if not isinstance(generate, tensor.Generate) or not _gives_the_same_at(generate, op):
        return None
    return generated_element(rw, generate.body, op.indices)
