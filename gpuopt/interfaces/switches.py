"""What a switch passes to its successors: `default_operands`, then `case_operands` in `case_operand_segments`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from gpuopt.ir import DenseArrayAttr, Op, Value, i32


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
