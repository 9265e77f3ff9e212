"""What a switch passes to its successors: `default_operands`, then `case_operands` in `case_operand_segments`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from gpuopt.ir import Block, DenseArrayAttr, DenseAttr, Op, Type, Value, VectorType, i32


class CaseFields:
    """What a switch stores of its cases, each of which is a number of `type`, a block and what is passed to that."""

    def __init__(self, cases: Sequence[tuple[int, tuple[Block, Sequence[Value]]]], type: Type) -> None:
        numbers = [number for number, _ in cases]
        self.values = DenseAttr.of(VectorType((len(cases),), type), numbers) if cases else None
        self.blocks = [block for _, (block, _) in cases]
        self.operands = [value for _, (_, passed) in cases for value in passed]
        self.segments = tuple([len(passed) for _, (_, passed) in cases])


def switch_operands(op: Op, index: int) -> range:
    """For `Op.successor_operands`."""
    default = op.field_span("default_operands")
    if not index:
        return default
    sizes = op.get_attr("case_operand_segments")
    assert isinstance(sizes, DenseArrayAttr)
    return range(default.stop + sizes.running_totals[index - 1], default.stop + sizes.running_totals[index])


def passed_after(op: Op, changes: Mapping[int, Sequence[Value]]) -> list[Sequence[Value]]:
    """What any branch passes to each successor, once `changes` are made."""
    spans = [op.successor_operands(index) or range(0) for index in range(len(op.successors))]
    return [changes.get(index, op.operands[span.start : span.stop]) for index, span in enumerate(spans)]


def set_switch_operands(op: Op, changes: Mapping[int, Sequence[Value]]) -> None:
    """For `Op.set_successor_operands`."""
    default, *cases = passed_after(op, changes)
    op.splice_operands("default_operands", op.field_span("default_operands"), default)
    op.splice_operands("case_operands", op.field_span("case_operands"), [value for each in cases for value in each])
    op.set_attr("case_operand_segments", DenseArrayAttr(i32, tuple(map(len, cases))))
