"""The range of each integer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from gpuopt.analysis.constants import VARYING, ConstantPropagation
from gpuopt.analysis.dataflow import SparseAnalysis
from gpuopt.interfaces import loops
from gpuopt.interfaces.ranges import ARGUMENT_RANGES, RESULT_RANGE
from gpuopt.interfaces.views import Index
from gpuopt.ir import TERMINATOR, Attribute, Op, Value, i1, index
from gpuopt.ir.lazy import Memo
from gpuopt.ir.symbols import nearest_table
from gpuopt.semantics.ranges import IntRange, range_of_type

_MAX_GROWTH = 32  # a range that grows more often, as it may with each level of a recursion, is given up


class IntegerRanges(SparseAnalysis[IntRange]):
    def __init__(self, root: Op) -> None:
        self._growth = Counter[Value]()
        self._constants = Memo(ConstantPropagation)
        super().__init__(root)

    def of(self, value: Value) -> IntRange:
        return self.facts.get(value) or range_of_type(value.type)

    def unknown(self, value: Value) -> IntRange:
        return range_of_type(value.type)

    def join(self, value: Value, old: IntRange, new: IntRange) -> IntRange:
        both = old.union(new)
        if both == old:
            return old
        self._growth[value] += 1
        # What is computed and then passed on may come round again, a little greater each time.
        is_computed = value.op is not None and not value.op.regions and RESULT_RANGE.of(value.op) is not None
        may_circle = is_computed and any([user.traits & TERMINATOR for user in value.users])
        return self.unknown(value) if may_circle or self._growth[value] > _MAX_GROWTH else both

    def constant(self, value: Value, fact: IntRange) -> Attribute | None:
        """As in mlir-opt, a branch is decided only if folding decides it too."""
        if fact.constant is None or value.const_attr is not None:
            return value.const_attr
        is_selector = value.type is i1 or value.type is index or any([user.successors for user in value.users])
        if not is_selector or value.block is None:
            return None
        # Folding is done only for the module that needs it, if that is closed to the others.
        table = nearest_table(value.block.parent_op)
        scope = table if table is not None and table.symbol_name is None and self.root.contains(table) else self.root
        return self._constants[scope].facts.get(value, VARYING).attr

    def transfer(self, op: Op, operands: Sequence[IntRange]) -> Sequence[IntRange] | None:
        infer = RESULT_RANGE.of(op)
        found = infer(op, operands) if infer and len(op.results) == 1 else None
        return found and [found]

    def arguments(self, op: Op, operands: Sequence[IntRange]) -> Mapping[Value, IntRange | None]:
        if infer := ARGUMENT_RANGES.of(op):
            return infer(op, operands)
        counters = op.counters() if isinstance(op, loops.LoopLike) else ()
        return {counter.variable: self._counted(counter) for counter in counters}

    def _counted(self, counter: loops.Counter) -> IntRange | None:
        """None if the loop never runs."""
        whole, is_signed = self.unknown(counter.variable), not counter.is_unsigned

        def bounds(bound: Index | None) -> tuple[int, int]:
            if isinstance(bound, int):
                return bound, bound
            return (whole if bound is None else self.of(bound)).bounds(is_signed)

        if bounds(counter.step)[1] < 0:
            return whole
        low, high = bounds(counter.lower)[0], bounds(counter.upper)[1] - 1
        return IntRange.of(low, high, whole.width, is_signed) if low <= high else None
