"""What the types and the constants say of the operands of tosa ops, and the checks that several ops make of that."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from gpuopt.dialects.tosa.types import is_quantized
from gpuopt.ir import DYNAMIC, DenseAttr, FloatAttr, IntegerAttr, IntegerType, Op, TensorType, Value, element_of, i8
from gpuopt.ir.builtin.types import size_text


def sizes(value: Value, rank: int = 0) -> tuple[int, ...]:
    """The shape. An unranked tensor has `rank` dynamic sizes."""
    return value.type.shape if isinstance(value.type, TensorType) else (DYNAMIC,) * rank


def are_ranked(*values: Value) -> bool:
    return all(isinstance(value.type, TensorType) for value in values)


def is_static(value: Value) -> bool:
    return isinstance(value.type, TensorType) and value.type.is_static


def numbers(value: Value) -> list[int] | None:
    """Those of a constant shape, or of a small constant tensor."""
    attr = value.const_attr
    return attr.values() if isinstance(attr, DenseAttr) else None


def splat(value: Value) -> IntegerAttr | FloatAttr | None:
    attr = value.const_attr
    return attr.splat if isinstance(attr, DenseAttr) else None


def is_all(value: Value, number: int) -> bool:
    return (attr := splat(value)) is not None and attr.value == number


def integer_range(type: IntegerType, unsigned: bool = False) -> tuple[int, int]:
    """The least and the greatest value."""
    if unsigned or type.sign == "u":
        return 0, 2**type.width - 1
    return -(2 ** (type.width - 1)), 2 ** (type.width - 1) - 1


def may_equal(*lengths: int) -> bool:
    return len(set(lengths) - {DYNAMIC}) < 2


def may_match(shape: Sequence[int], other: Sequence[int]) -> bool:
    return len(shape) == len(other) and all(map(may_equal, shape, other))


def shape_text(shape: Iterable[int], separator: str = "x") -> str:
    return separator.join(map(size_text, shape))


def verify_same_element(op: Op, *values: Value) -> None:
    """Quantized types are kept as text, so nothing is known of what they are stored as."""
    first, *others = [element_of(value.type) for value in values]
    for other in others:
        if other is not first and not is_quantized(first) and not is_quantized(other):
            raise op.error(f"expect input and output to have same element type, got '{first}' and '{other}'")


def verify_result_shape(op: Op, out: Value, shape: Sequence[int]) -> None:
    if are_ranked(out) and not may_match(sizes(out), shape):
        inferred = TensorType(tuple(shape), element_of(out.type))
        raise op.error(f"inferred type(s) '{inferred}' are incompatible with return type(s) of operation '{out.type}'")


def verify_zero_point(op: Op, name: str, point: Value, of: Value) -> None:
    verify_same_element(op, of, point)
    if element_of(point.type) is not i8 and splat(point) is not None and not is_all(point, 0):
        raise op.error(f"{name} zero point must be zero for non-int8 integer types")


def verify_axes(op: Op, **operands: tuple[Value, str]) -> None:
    """Each operand comes with a letter for each axis. Axes of one letter have one size."""
    found: dict[str, int] = {}
    for name, (value, letters) in operands.items():
        for dim, (letter, size) in enumerate(zip(letters, sizes(value, len(letters)), strict=True)):
            if size != DYNAMIC and found.setdefault(letter, size) != size:
                raise op.error(f"requires {name} dimension {dim} to have size {found[letter]}, got {size}")
