"""The index dialect's folds. A constant is folded only to what both 32 and 64 bits would give."""

from __future__ import annotations

import operator

from gpuopt.dialects import index as idx
from gpuopt.dialects.index.operations import INTEGER_OPERATIONS
from gpuopt.ir import (
    Attribute,
    Folds,
    IndexType,
    IntegerAttr,
    IntegerType,
    Op,
    Type,
    Value,
    i1,
    i32,
    i64,
    index,
    to_signed,
)
from gpuopt.ir.rules import Folded
from gpuopt.semantics import integers
from gpuopt.semantics.integers import compare_integers, extremes, is_reflexive

folds = Folds()


def materialize(value: Attribute, type: Type) -> Op | None:
    if not isinstance(value, IntegerAttr) or value.type is not type:
        return None
    if type is index:
        return idx.Constant(value.value)
    return idx.BoolConstant(bool(value.value)) if type is i1 else None


def calculate(kind: type[Op], a: int | None, b: int | None) -> int | None:
    """What a binary op gives, if both operands are known and the width of `index` does not matter."""
    if a is None or b is None:
        return None
    wide, narrow = (integers.calculate(INTEGER_OPERATIONS[kind], a, b, bits, wrap_quotient=True) for bits in (64, 32))
    if wide is None or narrow is None:
        return None
    return to_signed(wide, 64) if wide % 2**32 == narrow % 2**32 else None


@folds.on(idx.Binary)
def constants_and_identities(op: idx.Binary) -> Folded | None:
    if (found := calculate(type(op), op.lhs.const, op.rhs.const)) is not None:
        return IntegerAttr(found, index)
    match op, op.rhs.const:
        case (idx.Add() | idx.Sub(), 0) | (idx.Mul(), 1):
            return op.lhs
        case idx.Mul(), 0:
            return op.rhs.const_attr
    return None


@folds.on(idx.Cast)
def cast_constant(op: idx.Cast) -> Attribute | None:
    given, type = op.input.const_attr, op.out.type
    if not isinstance(given, IntegerAttr) or not isinstance(type, (IntegerType, IndexType)):
        return None
    read = operator.attrgetter("signed" if isinstance(op, idx.CastS) else "unsigned")
    wide, narrow = (IntegerAttr(read(each), type) for each in (given, IntegerAttr(given.value, i32)))
    return wide if type is index or wide is narrow else None


def _bounds(value: Value, type: IntegerType, signed: bool) -> tuple[IntegerAttr, IntegerAttr] | None:
    """The least and greatest that a constant, or a maximum or minimum with one, can be."""
    op = value.op
    if value.const is not None:
        low = high = value.const
    elif isinstance(op, (idx.MaxS, idx.MaxU)) and op.rhs.const is not None:
        low, high = op.rhs.const, extremes(type.width, isinstance(op, idx.MaxS))[1]
    elif isinstance(op, (idx.MinS, idx.MinU)) and op.rhs.const is not None:
        low, high = extremes(type.width, isinstance(op, idx.MinS))[0], op.rhs.const
    else:
        return None
    if not integers.compare("sle" if signed else "ule", low, high, type.width):  # it wraps, when it is read this way
        low, high = extremes(type.width, signed)
    return IntegerAttr(low, type), IntegerAttr(high, type)


def _verdict(op: idx.Cmp, type: IntegerType) -> bool | None:
    """What the comparison with a constant gives at one width, if that is the same for all of `lhs`."""
    predicate, limit = op.pred, IntegerAttr(op.rhs.const, type)
    bounds = _bounds(op.lhs, type, predicate[0] != "u")
    if bounds is None:
        return None
    low, high = bounds
    if predicate in ("eq", "ne") and low is not high:
        return None if low.signed <= limit.signed <= high.signed else predicate == "ne"
    first, last = (compare_integers(predicate, end, limit) for end in bounds)
    return first if first == last else None


@folds.on(idx.Cmp)
def compare(op: idx.Cmp) -> Attribute | None:
    verdict = None if op.rhs.const is None else _verdict(op, i64)
    if verdict is not None and verdict == _verdict(op, i32):
        return IntegerAttr(verdict, i1)
    return IntegerAttr(is_reflexive(op.pred), i1) if op.lhs is op.rhs else None
