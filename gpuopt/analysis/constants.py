"""Which values are constants, found by folding each op as if its operands were the constants that they equal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from gpuopt.analysis.dataflow import SparseAnalysis
from gpuopt.ir import CONSTANT, PURE, Attribute, Op, Result, Value, ValueMap, prop, result
from gpuopt.ir.folding import fold, is_foldable
from gpuopt.ir.lazy import Memo
from gpuopt.ir.properties import ANY_ATTR


class Constant(NamedTuple):
    """`dialect` is that of the op that folded to it, and so can make a constant op of it."""

    attr: Attribute | None
    dialect: str


VARYING = Constant(None, "")


class _StandIn(Op, traits=PURE | CONSTANT):
    """What a fold is shown for an operand that is known to be constant."""

    value: Attribute = prop(ANY_ATTR)
    out: Result = result()


class ConstantPropagation(SparseAnalysis[Constant]):
    def __init__(self, root: Op) -> None:
        self._is_foldable = Memo(is_foldable)
        self._shortened: dict[Op, Op] = {}  # with the copy that a fold changed on its way to a result
        super().__init__(root)

    def keep_shortcuts(self) -> None:
        """Make in the program the changes of such folds, which hold whatever is constant. mlir-opt keeps them too."""
        for op, copy in self._shortened.items():
            op.set_operands(copy.operands)
            op.attrs = copy.attrs

    def unknown(self, value: Value) -> Constant:
        return VARYING

    def join(self, value: Value, old: Constant, new: Constant) -> Constant:
        return old if old.attr is new.attr else VARYING

    def constant(self, value: Value, fact: Constant) -> Attribute | None:
        return fact.attr

    def transfer(self, op: Op, operands: Sequence[Constant]) -> Sequence[Constant | None] | None:
        if op.traits & CONSTANT:
            return [Constant(op.constant(), op.dialect)]
        if op.regions or op.successors or not self._is_foldable[type(op)]:
            return None
        stand_ins: ValueMap = {}
        known: dict[Value, Constant] = {}
        for value, fact in zip(op.operands, operands, strict=True):
            if fact.attr is not None and value.const_attr is None and value not in stand_ins:
                stand_ins[value] = _StandIn(fact.attr, value.type).out
                known[stand_ins[value]] = fact
        # A fold may change its op in place, so it is given a copy, which stands where the op does.
        assert op.parent
        copy = op.clone(stand_ins)
        op.parent.insert(copy, op)
        try:
            folded = fold(copy)
        finally:
            copy.erase()
        if not folded:
            return None
        if not known and copy.operands != op.operands:
            self._shortened[op] = copy
        return [
            Constant(each, op.dialect) if isinstance(each, Attribute) else known.get(each) or self.fact_of(each, op)
            for each in folded
        ]
