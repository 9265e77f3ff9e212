"""Converts `vector.reduction`, plain or masked, to LLVM's intrinsics."""

from __future__ import annotations

import math
from functools import partial

from gpuopt.dialects import arith, llvm, vector
from gpuopt.dialects.vector.kinds import as_vector
from gpuopt.ir import Decline, DenseAttr, FloatType, IntegerType, Op, Rules, Value, i32
from gpuopt.passes.to_llvm.lowering import Lowering

# For each kind: the intrinsic, its masked form, and the op or the predicate that takes in the accumulator.
_INTEGER: dict[str, tuple[type[Op], type[Op], type[Op] | str]] = {
    "add": (llvm.VectorReduceAdd, llvm.VPReduceAdd, llvm.Add),
    "mul": (llvm.VectorReduceMul, llvm.VPReduceMul, llvm.Mul),
    "and": (llvm.VectorReduceAnd, llvm.VPReduceAnd, llvm.And),
    "or": (llvm.VectorReduceOr, llvm.VPReduceOr, llvm.Or),
    "xor": (llvm.VectorReduceXor, llvm.VPReduceXor, llvm.XOr),
    "minui": (llvm.VectorReduceUMin, llvm.VPReduceUMin, "ule"),
    "minsi": (llvm.VectorReduceSMin, llvm.VPReduceSMin, "sle"),
    "maxui": (llvm.VectorReduceUMax, llvm.VPReduceUMax, "uge"),
    "maxsi": (llvm.VectorReduceSMax, llvm.VPReduceSMax, "sge"),
}
_ORDERED = {"add": llvm.VectorReduceFAdd, "mul": llvm.VectorReduceFMul}
_EXTREMES = {
    "minnumf": (llvm.VectorReduceFMin, llvm.MinNum),
    "maxnumf": (llvm.VectorReduceFMax, llvm.MaxNum),
    "minimumf": (llvm.VectorReduceFMinimum, llvm.Minimum),
    "maximumf": (llvm.VectorReduceFMaximum, llvm.Maximum),
}
_MASKED_FLOAT = {
    "add": llvm.VPReduceFAdd,
    "mul": llvm.VPReduceFMul,
    "minnumf": llvm.VPReduceFMin,
    "maxnumf": llvm.VPReduceFMax,
}
_NEUTRAL = {
    "mul": 1,
    "and": -1,
    "minui": -1,
    "minnumf": -math.nan,
    "maxnumf": math.nan,
    "minimumf": math.inf,
    "maximumf": -math.inf,
}


def _element(rw: Lowering, op: vector.Reduction) -> IntegerType | FloatType:
    element = rw.types(op.out.type)
    if isinstance(element, FloatType) != isinstance(op.out.type, FloatType):
        raise Decline(f"LLVM has no arithmetic on '{op.out.type}'")
    assert isinstance(element, (IntegerType, FloatType))
    return element


def _neutral(rw: Lowering, kind: str, type: IntegerType | FloatType) -> Value:
    sign_bit = 1 << type.width >> 1
    return rw.constant({**_NEUTRAL, "minsi": sign_bit - 1, "maxsi": -sign_bit}.get(kind, 0), type)


def _extreme(rw: Lowering, kind: str, lanes: Value, acc: Value | None, flags: frozenset[str]) -> Value:
    reduce, combine = _EXTREMES[kind]
    found = rw(reduce(lanes, fastmath_flags=flags))
    return rw(combine(found, acc)) if acc else found


def _plain(reassociate: bool, op: vector.Reduction, new: vector.Reduction, rw: Lowering) -> Value:
    element, kind, acc = _element(rw, op), op.kind, new.acc
    if op.masked_by:
        raise Decline("")
    if isinstance(element, FloatType):
        flags = op.fastmath | {"reassoc"} if reassociate else op.fastmath
        if kind in _EXTREMES:
            return _extreme(rw, kind, new.vector, acc, flags)
        return rw(_ORDERED[kind](acc or _neutral(rw, kind, element), new.vector, fastmath_flags=flags))
    reduce, _, combine = _INTEGER[kind]
    found = rw(reduce.create([new.vector], [element]))
    if acc is None:
        return found
    if isinstance(combine, str):
        return rw(llvm.Select(rw(llvm.ICmp(combine, acc, found)), acc, found))
    return rw(combine.create([acc, found], [element]))


def _masked(op: vector.Mask, new: vector.Mask, rw: Lowering) -> Value:
    inner = op.masked
    if not isinstance(inner, vector.Reduction):
        raise Decline("")
    element = _element(rw, inner)
    kind = inner.kind
    type = as_vector(rw.types(inner.vector.type))
    lanes, acc = rw.converted(inner.vector), inner.acc and rw.converted(inner.acc)
    if kind in ("minimumf", "maximumf"):
        neutral = rw(llvm.Constant(DenseAttr.of(type, [_NEUTRAL[kind]]), type))
        return _extreme(rw, kind, rw(llvm.Select(new.mask, lanes, neutral)), acc, inner.fastmath)
    start, length = acc or _neutral(rw, kind, element), rw.constant(type.size, i32)
    if type.is_scalable:
        length = rw(arith.MulI(length, rw(arith.IndexCast(rw(vector.VectorScale()), i32))))
    reduce = _MASKED_FLOAT[kind] if isinstance(element, FloatType) else _INTEGER[kind][1]
    return rw(reduce.create([start, lanes, new.mask, length], [element]))


def reduction_rules(reassociate: bool) -> Rules:
    rules = Rules()
    rules.add(vector.Reduction, partial(_plain, reassociate))
    rules.add(vector.Mask, _masked)
    return rules
