"""Recognizes the values that a loop carries only to reduce them."""

from __future__ import annotations

from typing import NamedTuple

from gpuopt.interfaces.flow import last_op
from gpuopt.interfaces.loops import LoopLike
from gpuopt.ir import Op, Value

# For each op, its name as a reduction of `affine.parallel`.
_KINDS = {f"arith.{name}": name for name in ("addf", "addi", "andi", "maximumf", "minimumf", "mulf", "muli", "ori")}
_KINDS |= {"arith.maxsi": "maxs", "arith.maxui": "maxu", "arith.minsi": "mins", "arith.minui": "minu"}


class Reduction(NamedTuple):
    """Each iteration's `combiner` joins its `term` to what is carried."""

    kind: str
    combiner: Op
    term: Value


def reductions_of(loop: LoopLike) -> list[Reduction] | None:
    """One for each carried value. None if one of them is used in any other way."""
    found, end = [], last_op(loop.regions[0])
    for carried, yielded in zip(loop.carried_args, end.operands, strict=True):
        op = yielded.op
        if op is None or op.name not in _KINDS or op.parent is not end.parent:
            return None
        if carried.use_count != 1 or yielded.use_count != 1 or carried not in op.operands:
            return None
        lhs, rhs = op.operands
        found.append(Reduction(_KINDS[op.name], op, rhs if lhs is carried else lhs))
    return found
