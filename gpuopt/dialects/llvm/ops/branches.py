"""The terminators that stay in a function."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from gpuopt.dialects.llvm.attributes.facts import LOOP_ANNOTATION
from gpuopt.dialects.llvm.types import VALUE
from gpuopt.interfaces.branches import Edge, edge_text, read_edge
from gpuopt.interfaces.switches import CaseFields, set_switch_operands, switch_operands
from gpuopt.ir import (
    PURE,
    TERMINATOR,
    Attribute,
    Block,
    DenseAttr,
    IntegerType,
    Op,
    Parser,
    Printer,
    Value,
    i1,
    operand,
    operands,
    prop,
    successor,
    successors,
    to_signed,
)
from gpuopt.ir.constraints import SIGNLESS_INTEGER
from gpuopt.ir.properties import I32_ARRAY, PropKind


def _edge(name: str) -> str:
    return f"${name} (`(` ${name}_operands^ `:` type(${name}_operands) `)`)?"


def are_segments_of(sizes: Sequence[int], values: Sequence[Value]) -> bool:
    """Whether runs of these sizes make up the values."""
    return sum(sizes) == len(values) and min(sizes, default=0) >= 0


def verify_weights(op: Op, weights: Sequence[int] | None) -> None:
    if weights and len(weights) != len(op.successors):
        counts = f"{len(weights)} vs {len(op.successors)}"
        raise op.plain_error(f"expects number of branch weights to match number of successors: {counts}")


class Br(Op, name="llvm.br", traits=PURE | TERMINATOR):
    """Goes on in another block."""

    dest: Block = successor("dest_operands")
    dest_operands: Sequence[Value] = operands(VALUE)
    loop_annotation: Attribute | None = prop(LOOP_ANNOTATION, optional=True)
    syntax = f"{_edge('dest')} attr-dict"


class CondBr(Op, name="llvm.cond_br", traits=PURE | TERMINATOR):
    """Goes on in one of two blocks, as a condition says."""

    condition: Value = operand(i1)
    true_dest: Block = successor("true_dest_operands")
    true_dest_operands: Sequence[Value] = operands(VALUE)
    false_dest: Block = successor("false_dest_operands")
    false_dest_operands: Sequence[Value] = operands(VALUE)
    branch_weights: Sequence[int] | None = prop(I32_ARRAY, optional=True)
    loop_annotation: Attribute | None = prop(LOOP_ANNOTATION, optional=True)
    syntax = (
        f"$condition (`weights` `(` $branch_weights^ `)`)? `,` {_edge('true_dest')} `,` {_edge('false_dest')} attr-dict"
    )

    def verify(self) -> None:
        verify_weights(self, self.branch_weights)


class Switch(Op, name="llvm.switch", traits=PURE | TERMINATOR):
    """Goes on in the block of the case that an integer equals, or in the default one. `switch` builds one."""

    value: Value = operand(SIGNLESS_INTEGER)
    default_destination: Block = successor("default_operands")
    default_operands: Sequence[Value] = operands()
    case_destinations: Sequence[Block] = successors()
    case_operands: Sequence[Value] = operands()
    case_operand_segments: Sequence[int] = prop(I32_ARRAY)
    case_values: DenseAttr | None = prop(PropKind(DenseAttr, "integer elements attribute"), optional=True)
    branch_weights: Sequence[int] | None = prop(I32_ARRAY, optional=True)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        def case() -> tuple[int, Edge]:
            number = p.integer()
            p.expect(":")
            return number, read_edge(p)

        use, start, type = p.operand(), p.pos, p.colon_type()
        if not isinstance(type, IntegerType):
            raise p.error("invalid kind of type specified", start)
        p.expect(",")
        value = p.resolve(use, type)
        default = read_edge(p)
        cases = CaseFields(p.delimited("[", case, "]"), value.type)
        op = cls(value, *default, cases.blocks, cases.operands, cases.segments, cases.values)
        return op.set_attrs(p.attr_dict())

    def print(self, p: Printer) -> None:
        p.write(f" {p.name(self.value)} : {self.value.type.text}, {edge_text(p, self, 0)} [")
        for position, number in enumerate(self.cases, 1):
            if position > 1:
                p.write(",")
            p.newline(1)
            p.write(f"{number}: {edge_text(p, self, position)}")
        p.newline()
        p.write("]")
        p.attr_dict(self, ("case_values", "case_operand_segments", "operandSegmentSizes"))

    @property
    def cases(self) -> list[int]:
        type = self.value.type
        assert isinstance(type, IntegerType)
        return [to_signed(each, type.width) for each in self.case_values.values()] if self.case_values else []

    def successor_operands(self, index: int) -> range:
        return switch_operands(self, index)

    def set_successor_operands(self, changes: Mapping[int, Sequence[Value]]) -> None:
        set_switch_operands(self, changes)

    def verify(self) -> None:
        values, segments = self.case_values, self.case_operand_segments
        if (values.type.size if values else 0) != len(self.case_destinations):
            raise self.error("expects number of case values to match number of case destinations")
        if len(segments) != len(self.case_destinations) or not are_segments_of(segments, self.case_operands):
            raise self.error("expects 'case_operand_segments' to give the number of operands of each case")
        verify_weights(self, self.branch_weights)
        if values and values.type.element is not self.value.type:
            raise self.plain_error("expects case value type to match condition value type")


class Unreachable(Op, name="llvm.unreachable", traits=TERMINATOR):
    """Ends a block that no run gets to the end of."""

    syntax = "attr-dict"
