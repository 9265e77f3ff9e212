"""The spirv dialect's folds: integer identities, and arithmetic on scalar constants."""

from __future__ import annotations

import operator
from collections.abc import Callable

from gpuopt.dialects import spirv
from gpuopt.ir import Attribute, DenseAttr, Folds, IntegerAttr, IntegerType, Op, Type, Value
from gpuopt.ir.rules import Folded
from gpuopt.semantics.integers import calculate, compare_integers

folds = Folds()


def materialize(value: Attribute, type: Type) -> Op | None:
    return spirv.Constant(value, type) if spirv.ANY_TYPE.holds(type) else None


def _splat(value: Value) -> int | None:
    """The integer that a constant has in each of its lanes."""
    attr = value.const_attr
    if isinstance(attr, DenseAttr) and attr.is_splat and isinstance(attr.type.element, IntegerType):
        return attr.stored[0]
    return attr.value if isinstance(attr, IntegerAttr) else None


# The right operand that leaves the left as it is, and the one that is itself the result.
_IDENTITIES: dict[type[Op], tuple[int | None, int | None]] = {
    spirv.IAdd: (0, None),
    spirv.IMul: (1, 0),
    spirv.SDiv: (1, None),
    spirv.UDiv: (1, None),
    spirv.BitwiseOr: (0, -1),
    spirv.BitwiseXor: (0, None),
    spirv.BitwiseAnd: (-1, 0),
    spirv.ShiftLeftLogical: (0, None),
    spirv.ShiftRightLogical: (0, None),
    spirv.ShiftRightArithmetic: (0, None),
    spirv.LogicalAnd: (1, 0),
    spirv.LogicalOr: (0, 1),
    spirv.LogicalNotEqual: (0, None),
}


@folds.on(*_IDENTITIES)
def identities(op: Op) -> Value | None:
    neutral, absorbing = _IDENTITIES[type(op)]
    left, right = op.operands
    number = _splat(right)
    if number is None:
        return None
    if number == neutral:
        return left
    return right if number == absorbing else None


@folds.on(spirv.ISub, spirv.BitwiseXor)
def cancel_itself(op: Op) -> Attribute | None:
    type = op.result.type
    return IntegerAttr(0, type) if op.operands[0] is op.operands[1] and isinstance(type, IntegerType) else None


# The operation of `semantics.integers` that each op is.
_OPERATIONS = {
    "IAdd": "add",
    "ISub": "sub",
    "IMul": "mul",
    "SDiv": "sdiv",
    "UDiv": "udiv",
    "SRem": "srem",
    "SMod": "smod",
    "UMod": "urem",
    "BitwiseAnd": "and",
    "BitwiseOr": "or",
    "BitwiseXor": "xor",
    "ShiftLeftLogical": "shl",
    "ShiftRightLogical": "lshr",
    "ShiftRightArithmetic": "ashr",
}
_ORDERS = {"LessThan": "lt", "LessThanEqual": "le", "GreaterThan": "gt", "GreaterThanEqual": "ge"}
_PREDICATES = {
    "IEqual": "eq",
    "INotEqual": "ne",
    "LogicalEqual": "eq",
    "LogicalNotEqual": "ne",
    **{sign + name: sign.lower() + order for name, order in _ORDERS.items() for sign in "SU"},
}
_UNARY: dict[str, Callable[[int], int]] = {"SNegate": operator.neg, "Not": operator.invert, "LogicalNot": operator.not_}


@folds.on(*map(spirv.named, [*_OPERATIONS, *_PREDICATES, *_UNARY]))
def evaluate(op: Op) -> Attribute | None:
    attrs = [attr for value in op.operands if isinstance(attr := value.const_attr, IntegerAttr)]
    name, type = op.name.removeprefix("spirv."), op.result.type
    if len(attrs) < len(op.operands) or not isinstance(type, IntegerType):
        return None
    if name in _UNARY:
        return IntegerAttr(_UNARY[name](attrs[0].signed), type)
    if name in _PREDICATES:
        return IntegerAttr(compare_integers(_PREDICATES[name], attrs[0], attrs[1]), type)
    if attrs[1].unsigned >> type.width:
        return None  # a shift, by an amount of a wider type
    found = calculate(_OPERATIONS[name], attrs[0].value, attrs[1].unsigned, type.width)
    return None if found is None else IntegerAttr(found, type)


@folds.on(spirv.Not, spirv.SNegate, spirv.LogicalNot)
def undo_itself(op: Op) -> Value | None:
    inner = op.operands[0].op
    return inner.operands[0] if inner is not None and type(inner) is type(op) else None


@folds.on(spirv.Select)
def known_choice(op: spirv.Select) -> Value | None:
    if op.true_value is op.false_value:
        return op.true_value
    condition = _splat(op.condition)
    if condition is None:
        return None
    return op.true_value if condition else op.false_value


@folds.on(spirv.CompositeExtract)
def known_part(op: spirv.CompositeExtract) -> Folded | None:
    source = op.composite.op
    while isinstance(source, spirv.CompositeInsert) and len(source.indices) == len(op.indices):
        if source.indices == op.indices:
            return source.part
        source = source.composite.op
    if len(op.indices) > 1 or source is None:
        return None
    if isinstance(source, spirv.CompositeConstruct) and len(source.operands) == spirv.member_count(source.out.type):
        return source.operands[op.indices[0]]
    if isinstance(source, spirv.Constant) and isinstance(dense := source.value, DenseAttr):
        return dense.scalar_at(op.indices[0]) if dense.type.element is op.out.type else None
    return None
