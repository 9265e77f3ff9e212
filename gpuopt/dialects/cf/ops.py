"""The cf dialect's ops."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Self

from gpuopt.interfaces.branches import ConditionalBranch, Edge, edge_text, read_edge
from gpuopt.interfaces.switches import CaseFields, set_switch_operands, switch_operands
from gpuopt.ir import (
    PURE,
    TERMINATOR,
    WRITE,
    Block,
    DenseAttr,
    IntegerAttr,
    IntegerType,
    Op,
    Parser,
    Printer,
    Type,
    Value,
    i1,
    operand,
    operands,
    prop,
    successor,
    successors,
)
from gpuopt.ir.constraints import INTEGER, wrong_kind
from gpuopt.ir.properties import I32_ARRAY, STRING, PropKind

CASE_VALUES = PropKind(DenseAttr, "integer elements attribute", lambda attr: INTEGER.holds(attr.type.element))


class Assert(Op, name="cf.assert"):
    """Stops the program with a message, unless `arg` is true."""

    arg: Value = operand(i1)
    msg: str = prop(STRING)
    syntax = "$arg `,` $msg attr-dict"
    global_effects = WRITE


class Branch(Op, name="cf.br", traits=PURE | TERMINATOR):
    """Goes to a block."""

    dest: Block = successor("dest_operands")
    dest_operands: Sequence[Value] = operands()
    syntax = "$dest (`(` $dest_operands^ `:` type($dest_operands) `)`)? attr-dict"


class CondBranch(ConditionalBranch, name="cf.cond_br", traits=PURE | TERMINATOR):
    """Goes to one of two blocks."""

    condition: Value = operand(i1)
    true_dest: Block = successor("true_dest_operands")
    true_dest_operands: Sequence[Value] = operands()
    false_dest: Block = successor("false_dest_operands")
    false_dest_operands: Sequence[Value] = operands()
    branch_weights: Sequence[int] | None = prop(I32_ARRAY, optional=True)
    syntax = """$condition (`weights` `(` $branch_weights^ `)`)? `,`
        $true_dest (`(` $true_dest_operands^ `:` type($true_dest_operands) `)`)? `,`
        $false_dest (`(` $false_dest_operands^ `:` type($false_dest_operands) `)`)? attr-dict"""

    def verify(self) -> None:
        weights = self.branch_weights
        if weights and len(weights) != 2:
            raise self.plain_error(
                f"expects number of branch weights to match number of successors: {len(weights)} vs 2"
            )
        if weights and not any(weights):
            raise self.plain_error("branch weights cannot all be zero")


class MultiwayBranch(ConditionalBranch, traits=PURE | TERMINATOR):
    """Branches to the case whose value `flag` has. `of` builds one from its edges."""

    flag: Value = operand(INTEGER)
    default_destination: Block = successor("default_operands")
    default_operands: Sequence[Value] = operands()
    case_values: DenseAttr | None = prop(CASE_VALUES, optional=True)
    case_destinations: Sequence[Block] = successors()
    case_operands: Sequence[Value] = operands()  # of all cases, end to end
    case_operand_segments: Sequence[int] = prop(I32_ARRAY)

    @classmethod
    def of(cls, flag: Value, default: Edge, cases: Sequence[tuple[int, Edge]], type: Type | None = None) -> Self:
        """The cases' values are of `type`, which is the flag's unless it is given."""
        fields = CaseFields(cases, type or flag.type)
        return cls(flag, *default, fields.values, fields.blocks, fields.operands, fields.segments)

    @property
    def edges(self) -> list[Edge]:
        """The default, then each case."""
        passed, start = self.case_operands, 0
        edges: list[Edge] = [(self.default_destination, self.default_operands)]
        for block, size in zip(self.case_destinations, self.case_operand_segments, strict=True):
            edges.append((block, passed[start : start + size]))
            start += size
        return edges

    @property
    def cases(self) -> list[tuple[int, Edge]]:
        return list(zip(self.case_values.values() if self.case_values else (), self.edges[1:], strict=True))

    def successor_for(self, selector: IntegerAttr) -> Block:
        for value, (block, _) in self.cases:
            if value % (1 << selector.type.width) == selector.unsigned:
                return block
        return self.default_destination

    def successor_operands(self, index: int) -> range:
        return switch_operands(self, index)

    def set_successor_operands(self, changes: Mapping[int, Sequence[Value]]) -> None:
        set_switch_operands(self, changes)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        use = p.operand()
        p.expect(":")
        start, type = p.pos, p.type()
        if not isinstance(type, IntegerType):
            raise p.error(wrong_kind(type, IntegerType), start)
        for token in (",", "[", "default", ":"):
            p.expect(token)
        default, cases = read_edge(p), []
        while p.accept(","):
            value = p.integer()
            p.expect(":")
            cases.append((value, read_edge(p)))
        p.expect("]")
        return cls.of(p.resolve(use, type), default, cases).set_attrs(p.attr_dict())

    def print(self, p: Printer) -> None:
        p.write(f" {p.name(self.flag)} : {self.flag.type.text}, [")
        p.newline()
        p.write("  default: " + edge_text(p, self, 0))
        flag = self.flag.type
        assert isinstance(flag, IntegerType)
        for position, (value, _) in enumerate(self.cases, 1):
            p.write(",")
            p.newline()
            p.write(f"  {value % 2**flag.width}: {edge_text(p, self, position)}")
        if self.case_values:
            p.newline()
        p.write("]")
        p.attr_dict(self, self.declaration.property_names)

    def verify_types(self) -> None:
        sizes, count = self.case_operand_segments, len(self.case_operands)
        if min(sizes, default=0) < 0:
            raise self.error("'case_operand_segments' attribute cannot have negative elements")
        if sum(sizes) != count:
            total = f"the total size ({sum(sizes)}) specified in attribute 'case_operand_segments'"
            raise self.error(f"caseOperands count ({count}) does not match with {total}")
        if len(sizes) != len(self.case_destinations):
            raise self.error(f"has {len(self.case_destinations)} case destinations, but operands for {len(sizes)}")

    def verify(self) -> None:
        values, count = self.case_values, len(self.case_destinations)
        if values and values.type.element is not self.flag.type:
            raise self.error(f"'flag' type ('{self.flag.type}') should match case value type ('{values.type.element}')")
        if (given := values.type.size if values else 0) != count:
            raise self.error(f"number of case values ({given}) should match number of case destinations ({count})")


class Switch(MultiwayBranch, name="cf.switch"):
    """Goes to the block of the case that equals its flag, or else to the default."""
