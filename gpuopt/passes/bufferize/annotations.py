"""The attributes that show what the analysis has found, for `test-analysis-only`."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from itertools import count

from gpuopt.interfaces.bufferization import Operand, is_tensor, tensor_operands
from gpuopt.ir import UNIT, ArrayAttr, Op, StringAttr, Value
from gpuopt.passes.bufferize.facts import TensorFacts, owner_of


def _strings(texts: Iterable[str]) -> ArrayAttr:
    return ArrayAttr(tuple(map(StringAttr, texts)))


def _place(value: Value) -> str:
    return f"{'result' if value.op else 'bbArg'} {value.index}"


class Annotations:
    def __init__(self) -> None:
        self._conflicts, self._read_only = count(), count()

    def mark_conflict(self, read: Operand, write: Operand, definition: Value) -> None:
        name = f"C_{next(self._conflicts)}"
        write.op.set_attr(f"{name}[CONFL-WRITE: {write.number}]", UNIT)
        read.op.set_attr(f"{name}[READ: {read.number}]", UNIT)
        owner_of(definition).set_attr(f"{name}[DEF: {_place(definition)}]", UNIT)

    def mark_read_only(self, values: Iterable[Value]) -> None:
        for value in values:
            owner_of(value).set_attr(f"W_{next(self._read_only)}[NOT-WRITABLE: {_place(value)}]", UNIT)

    def mark_decisions(self, ops: Sequence[Op], in_place: Container[Operand]) -> None:
        for op in ops:
            decided = {number: str(Operand(op, number) in in_place).lower() for number in tensor_operands(op)}
            if decided:
                words = [decided.get(number, "none") for number in range(len(op.operands))]
                op.set_attr("__inplace_operands_attr__", _strings(words))

    def mark_aliases(self, root: Op, facts: TensorFacts) -> None:
        from gpuopt.printer import print_op

        def names(values: Iterable[Value]) -> ArrayAttr:
            groups = [facts.aliases_of(value) for value in values if is_tensor(value)]
            return ArrayAttr(tuple([_strings([alias.name for alias in group]) for group in groups]))

        print_op(root)  # which names the values
        for op in facts.ops_in[root]:
            if any(map(is_tensor, op.results)):
                op.set_attr("__opresult_alias_set_attr__", names(op.results))
            if any(is_tensor(arg) for arg in op.region_arguments):
                regions = [ArrayAttr(tuple([names(block.args) for block in region.blocks])) for region in op.regions]
                op.set_attr("__bbarg_alias_set_attr__", ArrayAttr(tuple(regions)))
