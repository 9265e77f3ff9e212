"""The tensor dialect's folds."""

from __future__ import annotations

from gpuopt.dialects import tensor
from gpuopt.dialects.tensor import ranked
from gpuopt.dialects.tensor.casts import skip_forgetting_casts
from gpuopt.dialects.tensor.constants import dense_of, element_at, flat_position, splat_element
from gpuopt.interfaces.reshapes import Regrouping, unchanged_source
from gpuopt.interfaces.views import Index, known, with_constants
from gpuopt.ir import DYNAMIC, ArrayAttr, Attribute, DenseAttr, Folds, IntegerAttr, Op, TensorType, Type, Value, index
from gpuopt.ir.builtin.elements import DenseStringsAttr
from gpuopt.ir.folding import materialize_constant

folds = Folds()


def materialize(value: Attribute, type: Type) -> Op | None:
    return materialize_constant("complex" if isinstance(value, ArrayAttr) else "arith", value, type)


@folds.on(tensor.Cast, tensor.Bitcast, tensor.Concat)
def same_as_operand(op: Op) -> Value | None:
    return op.operands[0] if op.operand_types == op.result_types else None


@folds.on(tensor.Rank)
def rank(op: tensor.Rank) -> Attribute | None:
    return IntegerAttr(op.tensor.type.rank, index) if isinstance(op.tensor.type, TensorType) else None


@folds.on_constant(tensor.Dim)
def dim(op: tensor.Dim) -> Attribute | Value | Op | None:
    type, position, maker = op.source.type, op.index.const, op.source.op
    if not isinstance(type, TensorType) or position is None or not 0 <= position < type.rank:
        return None
    size: Index = type.shape[position]
    if size == DYNAMIC:
        if isinstance(maker, tensor.Generate) or (isinstance(maker, tensor.ExtractSlice) and not maker.dropped_dims):
            size = maker.mixed_sizes[position]
        else:
            return skip_forgetting_casts(op)
    return size if isinstance(size, Value) else IntegerAttr(size, index)


# Elements.


@folds.on(tensor.FromElements)
def constant_elements(op: tensor.FromElements) -> Attribute | None:
    return dense_of(op.out.type, [each.const_attr for each in op.operands])


@folds.on_constant(tensor.Splat)
def constant_splat(op: tensor.Splat) -> Attribute | None:
    element = op.input.const_attr
    return None if isinstance(element, ArrayAttr) else dense_of(op.out.type, [element])


@folds.on(tensor.Extract)
def known_element(op: tensor.Extract) -> Attribute | Value | None:
    maker, constant = op.tensor.op, op.tensor.const_attr
    if constant is None and not isinstance(maker, (tensor.Insert, tensor.FromElements)):
        return None
    if (element := splat_element(op.tensor)) is not None:
        return element
    indices = [known(each) for each in op.indices]
    if None in indices:
        return None
    if isinstance(maker, tensor.Insert):
        return maker.scalar if with_constants(maker.indices) == indices else None
    position = flat_position(ranked(op.tensor).shape, indices)
    if position is None:
        return None
    if isinstance(maker, tensor.FromElements):
        return maker.operands[position]
    return element_at(constant, position)


@folds.on_constant(tensor.Insert)
def insert_what_is_there(op: tensor.Insert) -> Attribute | None:
    element = splat_element(op.dest)
    return op.dest.const_attr if element is not None and element is op.scalar.const_attr else None


@folds.on_constant(tensor.Gather, tensor.Reshape, tensor.ExtractSlice)
def part_of_splat(op: Op) -> Attribute | None:
    return dense_of(op.result.type, [splat_element(op.operands[0])])


# Shapes.


def _is_size_of(size: Value, source: Value, dim: int) -> bool:
    if isinstance(size.op, tensor.Dim):
        return size.op.source is source and known(size.op.index) == dim
    return known(size) == ranked(source).shape[dim]


@folds.on(tensor.Reshape)
def reshape(op: tensor.Reshape) -> Op | Value | None:
    source, type, sizes = op.source, op.out.type, op.shape.op
    if isinstance(source.op, tensor.Reshape):
        op.source = source.op.source
        return op
    if source.type is not type or not isinstance(type, TensorType):
        return None
    if type.rank <= 1:
        return source
    if not isinstance(sizes, tensor.FromElements):
        return None
    return source if all(_is_size_of(size, source, dim) for dim, size in enumerate(sizes.elements)) else None


@folds.on(tensor.ExpandShape, tensor.CollapseShape)
def regroup(op: Regrouping) -> Attribute | Value | None:
    attr, type = op.src.const_attr, ranked(op.result)
    if isinstance(attr, (DenseAttr, DenseStringsAttr)) and type.is_static and type is not op.src.type:
        return attr.replace(type=type)
    return unchanged_source(op)


@folds.on(tensor.Pad)
def no_room_for_padding(op: tensor.Pad) -> Value | None:
    type = ranked(op.out)
    shifts = any(map(known, op.mixed_low))  # what is added at one end is cut off at the other
    return op.source if type is op.source.type and type.is_static and not op.nofold and not shifts else None


# Slices.


@folds.on(tensor.ExtractSlice)
def extract_all_or_inserted(op: tensor.ExtractSlice) -> Value | None:
    type, maker = ranked(op.out), op.source.op
    if type is op.source.type and op.covers(type.shape):
        return op.source
    is_inserted = isinstance(maker, tensor.InsertSlice) and maker.source.type is type and maker.is_same_box(op)
    return maker.operands[0] if maker and is_inserted else None


@folds.on(tensor.InsertSlice)
def insert_all_or_nothing(op: tensor.InsertSlice) -> Op | Value | None:
    type, earlier, maker = ranked(op.out), op.dest.op, op.source.op
    if type is op.source.type and op.covers(type.shape):
        return op.source
    if isinstance(earlier, tensor.InsertSlice) and earlier.source.type is op.source.type and earlier.is_same_box(op):
        op.dest = earlier.dest
        return op
    if isinstance(maker, tensor.ExtractSlice) and maker.source is op.dest and maker.is_same_box(op):
        return op.dest
    return op.dest if 0 in map(known, op.mixed_sizes) else None
