"""Which of a structured op's iterations must keep their order, and whether its body lets even those be regrouped."""

from __future__ import annotations

from typing import NamedTuple

from gpuopt.dialects import arith
from gpuopt.dialects.linalg.ops.structured import Structured
from gpuopt.ir import AffineDim, Op, Value


class Fold(NamedTuple):
    """An init's new element is the binary `op` of its old one and of `term`, and nothing else uses either element."""

    op: Op
    term: Value


def ordered_loops(op: Structured) -> list[int]:
    """Those in which two iterations may write one element, whatever the op's iterator types say."""
    maps = op.init_maps
    return [loop for loop in range(len(op.iterator_types)) if any(AffineDim(loop) not in map.results for map in maps)]


def folds_of(op: Structured) -> list[Fold]:
    """One for each init, or none at all. No ordered loop may index an init."""
    start, ordered = op.num_inputs, set(map(AffineDim, ordered_loops(op)))
    if not ordered or any(expr.variables & ordered for map in op.indexing_maps[start:] for expr in map.results):
        return []
    folds = []
    for old, new in zip(op.body.args[start:], op.yielded, strict=True):
        maker = new.op
        if maker is None or len(maker.operands) != 2 or old not in maker.operands:
            return []
        term = maker.operands[1 - maker.operands.index(old)]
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
