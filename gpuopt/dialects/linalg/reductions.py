"""Which of a structured op's iterations must keep their order, and whether its body lets even those be regrouped."""

from __future__ import annotations

import math
from typing import NamedTuple

from gpuopt.dialects import arith
from gpuopt.dialects.linalg.ops.structured import Structured
from gpuopt.ir import AffineDim, Op, Type, Value

# The ops whose terms may be regrouped, and what the vector dialect calls each.
KINDS: dict[type[Op], str] = {
    **dict.fromkeys([arith.AddI, arith.AddF], "add"),
    **dict.fromkeys([arith.MulI, arith.MulF], "mul"),
    **{arith.AndI: "and", arith.OrI: "or", arith.XOrI: "xor"},
    **{arith.MinSI: "minsi", arith.MinUI: "minui", arith.MaxSI: "maxsi", arith.MaxUI: "maxui"},
    **{arith.MinimumF: "minimumf", arith.MaximumF: "maximumf", arith.MinNumF: "minnumf", arith.MaxNumF: "maxnumf"},
}
_NEUTRAL = {
    **{"add": 0, "or": 0, "xor": 0, "maxui": 0, "mul": 1, "and": -1, "minui": -1},
    **{"minimumf": math.inf, "maximumf": -math.inf, "minnumf": math.nan, "maxnumf": -math.nan},
}


def neutral_number(kind: str, type: Type) -> float:
    """The term that changes nothing, in a reduction of one of the `KINDS`."""
    if kind in _NEUTRAL:
        return _NEUTRAL[kind]
    sign_bit: int = (1 << getattr(type, "width", 64)) // 2
    return sign_bit - 1 if kind == "minsi" else -sign_bit


def other_operand(op: Op, operand: Value) -> Value:
    """Of an op that has two."""
    first, second = op.operands
    return second if first is operand else first


class Fold(NamedTuple):
    """An init's new element is the binary `op` of its old one and of `term`, and nothing else uses either element."""

    op: Op
    term: Value


def ordered_loops(op: Structured) -> list[int]:
    """Those in which two iterations may write one element, whatever the op's iterator types say."""
    loops = range(len(op.iterator_types))
    return [loop for loop in loops if any(AffineDim(loop) not in map.results for map in op.init_maps)]


def folds_of(op: Structured) -> list[Fold]:
    """One for each init, or none at all. No ordered loop may index an init."""
    start, ordered = op.num_inputs, set(map(AffineDim, ordered_loops(op)))
    if not ordered or any(expr.variables & ordered for map in op.init_maps for expr in map.results):
        return []
    folds = []
    for old, new in zip(op.body.args[start:], op.yielded, strict=True):
        maker = new.op
        if maker is None or len(maker.operands) != 2 or old not in maker.operands:
            return []
        term = other_operand(maker, old)
        if (old.use_count, new.use_count) != (1, 1) or term in op.body.args[start:]:
            return []
        folds.append(Fold(maker, term))
    return folds


def float_factors(op: Structured) -> list[Value]:
    """Two arguments of the body, if all that it does is to add their product to the init. It may widen them first."""
    folds, inputs = folds_of(op), op.body.args[: op.num_inputs]
    kinds = [type(each) for each in op.body.ops[:-1] if not isinstance(each, arith.ExtF)]
    if len(folds) != 1 or kinds != [arith.MulF, arith.AddF] or not isinstance(product := folds[0].term.op, arith.MulF):
        return []
    factors = [value.op.operands[0] if isinstance(value.op, arith.ExtF) else value for value in product.operands]
    return factors if factors[0] is not factors[1] and all(factor in inputs for factor in factors) else []
