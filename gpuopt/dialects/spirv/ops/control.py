"""SPIR-V's branches, returns, and the regions that give control flow its structure."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import ClassVar

from gpuopt.dialects import cf
from gpuopt.dialects.spirv.attributes.enums import LOOP_CONTROL, SELECTION_CONTROL
from gpuopt.dialects.spirv.ops.instructions import Instruction, check_in_function
from gpuopt.dialects.spirv.types import ANY_TYPE, BOOL, INTEGER
from gpuopt.ir import (
    PURE,
    RETURN_LIKE,
    TERMINATOR,
    Block,
    DenseAttr,
    Directive,
    Enum,
    Op,
    Parser,
    Printer,
    Region,
    Results,
    Value,
    operand,
    operands,
    prop,
    region,
    results,
    successor,
    types_text,
)
from gpuopt.ir.properties import I32_LIST


class _Terminator(Instruction, traits=TERMINATOR):
    syntax = "attr-dict"
    verify_context = check_in_function


class Return(_Terminator, name="spirv.Return", traits=PURE | RETURN_LIKE):
    """Leaves a function that has no result."""

    opcode = 253


class ReturnValue(_Terminator, name="spirv.ReturnValue", traits=PURE | RETURN_LIKE):
    """Leaves a function with its result."""

    value: Value = operand(ANY_TYPE)
    syntax = "$value attr-dict `:` type($value)"
    opcode = 254


class Unreachable(_Terminator, name="spirv.Unreachable"):
    """Ends a block that no run gets to."""

    opcode = 255

    def verify_context(self) -> None:
        check_in_function(self)
        if self.parent and self.parent.is_entry:
            raise self.error("cannot be used in reachable block")


class Branch(_Terminator, name="spirv.Branch", traits=PURE):
    """Goes on in another block."""

    target: Block = successor("args")
    args: Sequence[Value] = operands(ANY_TYPE)
    syntax = "$target (`(` $args^ `:` type($args) `)`)? attr-dict"
    opcode = 249


_WEIGHTS = Directive(
    lambda p: p.delimited("[", p.integer, "]") if p.token == "[" else None,
    lambda p, op, weights: p.write(f"[{', '.join(map(str, weights))}]"),
)


class BranchConditional(_Terminator, name="spirv.BranchConditional", traits=PURE):
    """Goes on in one of two blocks, as a condition says."""

    condition: Value = operand(BOOL)
    true_target: Block = successor("true_args")
    true_args: Sequence[Value] = operands(ANY_TYPE)
    false_target: Block = successor("false_args")
    false_args: Sequence[Value] = operands(ANY_TYPE)
    branch_weights: Sequence[int] | None = prop(I32_LIST, optional=True)
    syntax = f"""$condition ({_WEIGHTS}($branch_weights)^)? `,`
        $true_target (`(` $true_args^ `:` type($true_args) `)`)? `,`
        $false_target (`(` $false_args^ `:` type($false_args) `)`)? attr-dict"""
    opcode = 250

    def verify(self) -> None:
        if self.branch_weights is not None:
            if len(self.branch_weights) != 2:
                raise self.error("must have exactly two branch weights")
            if not any(self.branch_weights):
                raise self.error("branch weights cannot both be zero")


class Switch(cf.MultiwayBranch, name="spirv.Switch"):
    """Goes on in the block of the literal that an integer equals, or in the default one."""

    flag: Value = operand(INTEGER)
    case_values: DenseAttr | None = prop(cf.CASE_VALUES, "literals", optional=True)
    verify_context = check_in_function


class Merge(Op, name="spirv.mlir.merge", traits=PURE | TERMINATOR | RETURN_LIKE):
    """Leaves a selection or loop, with its results."""

    values: Sequence[Value] = operands()
    syntax = "attr-dict ($values^ `:` type($values))?"
    parents = "spirv.mlir.selection", "spirv.mlir.loop"


class Construct(Op):
    """A region whose last block is the one at which its paths merge."""

    body: Region = region()
    outs: Results = results()
    control: Collection[str] = prop(SELECTION_CONTROL, "selection_control")
    controls: ClassVar[Enum] = SELECTION_CONTROL  # the flags that `control` is made of
    attrs_in_syntax = ()
    verify_context = check_in_function

    @classmethod
    def parse(cls, p: Parser) -> Op:
        control = "None"
        if p.accept("control"):
            p.expect("(")
            control = cls.controls.parse_value(p)
            p.expect(")")
        types = p.types() if p.accept("->") else []
        return cls(p.region(), types, control)

    def print(self, p: Printer) -> None:
        if self.control:
            p.write(f" control({self.controls.value_text(self.control)})")
        if self.results:
            p.write(f" -> {types_text(self.result_types)}")
        p.write(" ")
        p.region(self.body, entry_args=False)

    def verify_regions(self) -> None:
        *others, last = self.body.blocks
        if not isinstance(last.first, Merge):
            raise self.error("last block must be the merge block with only one 'spirv.mlir.merge' op")
        if any(isinstance(block.last, Merge) for block in others):
            raise self.error("should not have 'spirv.mlir.merge' op outside the merge block")
        if last.first and last.first.operand_types != self.result_types:
            raise self.error("result types do not match types yielded with `spirv.mlir.merge`")


class Selection(Construct, name="spirv.mlir.selection"):
    """A choice, whose blocks are the header, the alternatives, and the merge block."""

    def verify_regions(self) -> None:
        if not self.body.is_empty:
            super().verify_regions()
            if self.body.has_one_block:
                raise self.error("must have a selection header block")


class Loop(Construct, name="spirv.mlir.loop"):
    """A loop, whose blocks are the entry, the header, the body, the continue block and the merge block."""

    control: Collection[str] = prop(LOOP_CONTROL, "loop_control")
    controls = LOOP_CONTROL

    def verify_regions(self) -> None:
        blocks = self.body.blocks
        if not blocks:
            return
        super().verify_regions()
        if len(blocks) == 1:
            raise self.error("must have an entry block branching to the loop header block")
        if len(blocks) == 2:
            raise self.error("must have a loop header block branched from the entry block")
        entry, header = blocks[:2]
        if not isinstance(entry.first, Branch) or entry.first.target is not header:
            raise self.error("entry block must only have one 'spirv.Branch' op to the second block")
        if len(blocks) == 3:
            raise self.error("requires a loop continue block branching to the loop header block")
        if header not in blocks[-2].successors:
            raise self.error(
                "second to last block must be the loop continue block that branches to the loop header block"
            )
        if any(header in block.successors for block in blocks[1:-2]):
            raise self.error("can only have the entry and loop continue block branching to the loop header block")
