"""What to use in place of a value whose definition is to go. Each way gives None where it has nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain, islice

from gpuopt.interfaces.functions import Function
from gpuopt.ir import (
    DYNAMIC,
    ISOLATED,
    NO_ATTRS,
    Attribute,
    DenseAttr,
    FloatAttr,
    FloatType,
    IndexType,
    IntegerAttr,
    IntegerType,
    Op,
    TensorType,
    Type,
    Value,
    VectorType,
)
from gpuopt.ir.folding import materialize_constant

StandIn = Callable[[Op, Type], Value | None]  # a value of that type which the op could use
_NEARBY = 200  # values; looking through all would take quadratic time in a long block


def _visible(op: Op) -> Iterator[Value]:
    """Some of the values that dominate `op`, nearest first."""
    for around in (op, *op.ancestors()):
        if around.parent is None or (around is not op and around.traits & ISOLATED):
            return
        earlier = around.prev
        while earlier is not None:
            yield from earlier.results
            earlier = earlier.prev
        yield from around.parent.args
        if around.parent.parent and not around.parent.is_entry:
            yield from around.parent.parent.args


def neighbour(op: Op, type: Type) -> Value | None:
    """An operand of the op, or else another value that is there already."""
    for value in chain(op.operands, islice(_visible(op), _NEARBY)):
        if value.type is type and value.op is not op and not (value.op and value.op.is_erased):
            return value
    return None


def _number(number: int, type: Type) -> Attribute | None:
    if isinstance(type, (IntegerType, IndexType)):
        return IntegerAttr(number, type)
    if isinstance(type, FloatType):
        return FloatAttr.of(number, type)
    if isinstance(type, (VectorType, TensorType)) and DYNAMIC not in type.shape and 0 not in type.shape:
        element = _number(number, type.element)
        return DenseAttr.of(type, [element]) if isinstance(element, (IntegerAttr, FloatAttr)) else None
    return None


def constant(number: int, op: Op, type: Type) -> Value | None:
    """Of the function's dialect if that has constants, so that lowered code stays lowered."""
    attr, function = _number(number, type), op.enclosing(Function)
    if attr is None or op.parent is None:
        return None
    made = function and materialize_constant(function.dialect, attr, type)
    made = made or materialize_constant("arith", attr, type)
    if made is None:
        return None
    op.parent.insert(made, op)
    return made.result


def parameter(op: Op, type: Type) -> Value | None:
    """A new one of the function. Unlike a constant, it cannot be folded."""
    function = op.enclosing(Function)
    if function is None:
        return None
    inputs = function.function_type.inputs
    function.set_signature([*inputs, type], function.function_type.results)
    if function.arg_attrs:
        function.arg_attrs = [*function.arg_attrs, NO_ATTRS]
    return function.body.entry.add_arg(type, at=len(inputs))
