"""The checks that follow from an op's traits, in mlir-opt's words and order."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import NoReturn

from gpuopt.ir.builtin.attributes import StringAttr
from gpuopt.ir.builtin.types import (
    CONTAINERS,
    FloatType,
    IndexType,
    IntegerType,
    TensorType,
    UnrankedTensorType,
    VectorType,
    element_of,
    shapes_compatible,
)
from gpuopt.ir.declare.fields import OPERAND, RESULT
from gpuopt.ir.interned import Type
from gpuopt.ir.operation import Op, Value, types_of
from gpuopt.ir.traits import ELEMENTWISE, SAME_ELEMENT_TYPE, SAME_OPERAND_TYPES, SAME_SHAPE, SAME_TYPE, SYMBOL

_MAPPABLE = VectorType, TensorType, UnrankedTensorType
_SCALARS = frozenset([FloatType, IndexType, IntegerType])  # an `isinstance` that fails is slow


def check_traits(op: Op) -> None:
    flags = op.trait_bits
    if flags & SAME_OPERAND_TYPES and op.operands and not _are_all(op.operands, op.operands[0]):
        raise op.error("requires all operands to have the same type")
    if flags & (SAME_TYPE | SAME_ELEMENT_TYPE | SAME_SHAPE | ELEMENTWISE) and _has_mixed_types(op):
        if flags & SAME_TYPE:
            _refuse_mixed_types(op, _distinct_types(op))
        if flags & SAME_ELEMENT_TYPE and len(set(map(element_of, _distinct_types(op)))) > 1:
            raise op.error("requires the same element type for all operands and results")
        if flags & SAME_SHAPE and _has_any(op, CONTAINERS) and not _same_shape(_distinct_types(op)):
            raise op.error("requires the same shape for all operands and results")
        if flags & ELEMENTWISE and _has_any(op, _MAPPABLE):
            _check_elementwise(op)
    if flags & SYMBOL and (given := op.attr_named("sym_visibility")) is not None:
        allowed = "public", "private", "nested"
        if not isinstance(given, StringAttr) or given.value not in allowed:
            raise op.error(f'visibility expected to be one of ["public", "private", "nested"], but got {given}')


def _has_mixed_types(op: Op) -> bool:
    if not op.operands and not op.results:
        return False
    first = op.operands[0] if op.operands else op.results[0]
    return not (_are_all(op.operands, first) and _are_all(op.results, first))


def _are_all(values: Sequence[Value], like: Value) -> bool:
    for value in values:  # noqa: SIM110 (a generator cannot be compiled to a loop)
        if value.type is not like.type:
            return False
    return True


def _has_any(op: Op, classes: tuple[type, ...]) -> bool:
    for role in (OPERAND, RESULT):
        for position in range(op.count_of(role)):
            value = op.item_of(role, position)
            if type(value.type) not in _SCALARS and isinstance(value.type, classes):
                return True
    return False


def _distinct_types(op: Op) -> set[Type]:
    return {*types_of(op.operands), *types_of(op.results)}


def _refuse_mixed_types(op: Op, types: set[Type]) -> NoReturn:
    """mlir-opt lets shapes that may be equal pass this trait, and then often finds another fault."""
    if len(set(map(element_of, types))) == 1 and all(shapes_compatible(a, b) for a, b in combinations(types, 2)):
        if op.traits & ELEMENTWISE:
            _check_elementwise(op)
        if op.operands and len(op.results) == 1:
            check_inferred_types(op, op.operand_types[:1])
    raise op.error("requires the same type for all operands and results")


def check_inferred_types(op: Op, wanted: tuple[Type, ...]) -> None:
    if op.result_types != wanted:
        inferred, given = (", ".join([f"'{type}'" for type in each]) for each in (wanted, op.result_types))
        error = op.error(f"inferred type(s) {inferred} are incompatible with return type(s) of operation {given}")
        raise error.followed_by(op.error("failed to infer returned types"))


def _same_shape(types: set[Type]) -> bool:
    if len({(type.shape, type.scalable) if isinstance(type, VectorType) else type for type in types}) < 2:
        return True
    scalable = {type.scalable for type in types if isinstance(type, VectorType)}
    return len(scalable) < 2 and all(shapes_compatible(a, b) for a, b in combinations(types, 2))


def _check_elementwise(op: Op) -> None:
    inputs = [each for each in types_of(op.operands) if type(each) in _MAPPABLE]
    outputs = [each for each in types_of(op.results) if type(each) in _MAPPABLE]
    if not inputs and not outputs:
        return
    if not inputs:
        raise op.error("if a result is non-scalar, then at least one operand must be non-scalar")
    if not outputs:
        raise op.error("if an operand is non-scalar, then there must be at least one non-scalar result")
    if len(outputs) != len(op.results):
        raise op.error("if an operand is non-scalar, then all results must be non-scalar")
    shaped = {*inputs, *outputs}
    if len(set(map(type, shaped))) > 1 or not _same_shape(shaped):
        raise op.error("all non-scalar operands/results must have the same shape and base type")
