"""What the lowerings of tosa share: tensors to compute into, generic ops, clamping, and windows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from gpuopt.dialects import arith, linalg, tensor
from gpuopt.dialects.linalg.building import insert_whole
from gpuopt.dialects.linalg.indexing import identity
from gpuopt.dialects.tensor.sizes import dim_op
from gpuopt.dialects.tosa.known import integer_range, numbers, splat
from gpuopt.ir import (
    DYNAMIC,
    AffineMap,
    Attribute,
    Builder,
    Decline,
    FloatAttr,
    FloatType,
    IntegerAttr,
    IntegerType,
    Op,
    TensorType,
    Type,
    UnrankedTensorType,
    Value,
    find_op,
)
from gpuopt.rewrite.conversion import TypeConverter

Body = Callable[..., Value | Sequence[Value]]  # from a builder and the block's arguments to what it yields


def signless(element: Type) -> Type:
    return IntegerType(element.width) if isinstance(element, IntegerType) else element


class SignlessTypes(TypeConverter):
    """arith has no unsigned integers."""

    def convert_once(self, type: Type) -> Type:
        if isinstance(type, TensorType):
            return TensorType(type.shape, signless(type.element), type.encoding)
        return signless(type)


def ranked(value: Value) -> TensorType:
    if not isinstance(value.type, TensorType):
        raise Decline("its tensors must have a rank")
    return value.type


def require_ranks(op: Op) -> None:
    if any(isinstance(type, UnrankedTensorType) for type in op.operand_types):
        raise Decline("its tensors must have a rank")


def element(value: Value) -> IntegerType | FloatType:
    if not isinstance(found := ranked(value).element, (IntegerType, FloatType)):
        raise Decline("its elements must be integers or floats")
    return found


def computable(value: Value) -> IntegerType | FloatType:
    """The element type, which must be one that arith has."""
    if (found := element(value)) is not signless(found):
        raise Decline("its integers must be signless")
    return found


def constants(value: Value, role: str) -> list[int]:
    if (known := numbers(value)) is None:
        raise Decline(f"its {role} must be constant")
    return known


def zero_point(value: Value) -> int:
    if (attr := splat(value)) is None:
        raise Decline("its zero points must be constant")
    return int(attr.value)


def extreme(type: IntegerType | FloatType, *, least: bool) -> Attribute:
    """The least or the greatest value: an infinity, if the type has those."""
    if isinstance(type, IntegerType):
        return IntegerAttr(integer_range(type)[0 if least else 1], IntegerType(type.width))
    magnitude = type.format.infinity() if type.format.style == "ieee" else type.format.largest
    return FloatAttr(magnitude | (type.format.sign_bit if least else 0), type)


def dynamic_sizes(b: Builder, value: Value, dims: Iterable[int] | None = None) -> list[Value]:
    """Of these dimensions, or of all."""
    shape = ranked(value).shape
    return [b(dim_op(b, value, dim)) for dim in (range(len(shape)) if dims is None else dims) if shape[dim] == DYNAMIC]


def sizes_for(b: Builder, type: TensorType, sources: Iterable[tuple[Value, int]]) -> list[Value]:
    """The dynamic sizes of `type`, given the tensor and the dimension that each of its sizes comes from."""
    return [b(dim_op(b, *source)) for size, source in zip(type.shape, sources, strict=True) if size == DYNAMIC]


def filled(b: Builder, type: TensorType, sizes: Sequence[Value], value: Value | Attribute) -> Value:
    empty = b(tensor.Empty(sizes, type))
    return b(linalg.Fill.build([value if isinstance(value, Value) else b(arith.Constant(value))], [empty]))


def named(name: str) -> type[linalg.Named]:
    kind = find_op(f"linalg.{name}")
    assert kind and issubclass(kind, linalg.Named)
    return kind


def with_body(b: Builder, op: linalg.Structured, body: Body) -> Op:
    """Insert an op whose block is still empty."""
    inner = Builder(b.loc).move_to_end(op.body)
    yielded = body(inner, *op.body.args)
    inner.insert(linalg.Yield([yielded] if isinstance(yielded, Value) else yielded))
    return insert_whole(b, op)


def pointwise(b: Builder, inputs: Sequence[Value], init: Value, body: Body, maps: Sequence[AffineMap] = ()) -> Value:
    """A generic op with a loop for each dimension of `init`. The inputs past `maps` have identities."""
    rank = ranked(init).rank
    all_maps = [*maps, *[identity(rank)] * (len(inputs) + 1 - len(maps))]
    return with_body(b, linalg.Generic.build(inputs, [init], all_maps, ["parallel"] * rank), body).result


def copied(b: Builder, source: Value, init: Value, map: AffineMap) -> Value:
    return pointwise(b, [source], init, lambda b, value, out: value, [map])


def clamp(b: Builder, value: Value, low: Value, high: Value, unsigned: bool = False) -> Value:
    if isinstance(value.type, FloatType):
        return b(arith.MaximumF(b(arith.MinimumF(value, high)), low))
    if unsigned:
        return b(arith.MinUI(high, b(arith.MaxUI(low, value))))
    return b(arith.MinSI(high, b(arith.MaxSI(low, value))))


def saturate(b: Builder, value: Value, type: IntegerType, unsigned: bool = False) -> Value:
    """The nearest integer that a type no wider than the value's has."""
    low, high = (b(arith.constant(bound, value.type)) for bound in integer_range(type, unsigned))
    return resized(b, clamp(b, value, low, high), signless(type))


def resized(b: Builder, value: Value, type: Type, unsigned: bool = False) -> Value:
    """A number, in a type of its kind that may have another width."""
    if value.type is type:
        return value
    assert isinstance(value.type, (IntegerType, FloatType)) and isinstance(type, (IntegerType, FloatType))
    grows = type.width > value.type.width
    if isinstance(type, FloatType):
        return b((arith.ExtF if grows else arith.TruncF)(value, type))
    extend = arith.ExtUI if unsigned else arith.ExtSI
    return b(extend(value, type) if grows else arith.TruncI(value, type))


def is_nan(b: Builder, value: Value) -> Value:
    return b(arith.CmpF("uno", value, value))


def padded(b: Builder, images: Value, pad: Sequence[int], value: Attribute) -> Value:
    """`pad` has the widths before and after each dimension but the batch and the channels."""
    if not any(pad):
        return images
    low, high = [0, *pad[::2], 0], [0, *pad[1::2], 0]
    return insert_whole(b, tensor.Pad.of(images, low, high, b(arith.Constant(value)))).result


def window_count(b: Builder, size: Value, kernel: Value, pad: Sequence[int], stride: int, dilation: int) -> Value:
    """How many windows of a convolution or a pooling fit along one dimension."""
    one = b(arith.index_constant(1))
    for width in pad:
        size = b(arith.AddI(size, b(arith.index_constant(width))))
    gaps = b(arith.SubI(kernel, one))
    reach = b(arith.AddI(b(arith.MulI(b(arith.index_constant(dilation)), gaps)), one))
    return b(arith.AddI(b(arith.DivUI(b(arith.SubI(size, reach)), b(arith.index_constant(stride)))), one))
