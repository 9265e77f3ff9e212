"""The addresses of blocks, and the branch to one: C's computed `goto`."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence

from gpuopt.dialects.llvm.attributes.constants import BlockAddressAttr, BlockTagAttr
from gpuopt.dialects.llvm.ops.branches import are_segments_of
from gpuopt.dialects.llvm.ops.functions import Func
from gpuopt.dialects.llvm.types import POINTER
from gpuopt.interfaces.branches import edge_text, read_edge
from gpuopt.interfaces.switches import passed_after
from gpuopt.ir import (
    CONSTANT,
    PURE,
    TERMINATOR,
    Attribute,
    Block,
    DenseArrayAttr,
    Op,
    Parser,
    Printer,
    Result,
    Value,
    operand,
    operands,
    prop,
    result,
    successors,
)
from gpuopt.ir.properties import I32_ARRAY, PropKind
from gpuopt.ir.symbols import lookup
from gpuopt.ir.verify.verifier import findings

_SEGMENTS = "indbr_operand_segments"


class BlockTag(Op, name="llvm.blocktag"):
    """Gives its block a number, by which the block's address can be taken."""

    tag: BlockTagAttr = prop(PropKind(BlockTagAttr, ""))
    syntax = "$tag attr-dict"

    def verify_context(self) -> None:
        function = self.enclosing(Func)
        if function and _verified_tags(function)[self.tag] is not self:
            raise self.plain_error(f"duplicate block tag '{self.tag.id}' in the same function: ")


def tags_of(function: Func) -> dict[Attribute, BlockTag]:
    """The first op that has each tag."""
    return {op.tag: op for op in reversed(function.find(BlockTag))}


def _verified_tags(function: Func) -> dict[Attribute, BlockTag]:
    """The same, worked out once for all the ops that the verifier meets."""
    if (BlockTag, function) not in findings:
        findings[BlockTag, function] = tags_of(function)
    tags: dict[Attribute, BlockTag] = findings[BlockTag, function]
    return tags


class BlockAddress(Op, name="llvm.blockaddress", traits=PURE | CONSTANT):
    """The address of a tagged block."""

    block_addr: BlockAddressAttr = prop(PropKind(BlockAddressAttr, ""))
    out: Result = result(POINTER)
    syntax = "$block_addr attr-dict `:` type($out)"

    def constant(self) -> Attribute:
        return self.block_addr

    def verify_symbols(self) -> None:
        function = lookup(self, self.block_addr.function)
        if not isinstance(function, Func):
            raise self.error("must reference a function defined by 'llvm.func'")
        if self.block_addr.tag not in _verified_tags(function):
            raise self.error("expects an existing block label target in the referenced function")


class IndirectBr(Op, name="llvm.indirectbr", traits=PURE | TERMINATOR):
    """Goes to the block at `addr`, which is one of its successors."""

    addr: Value = operand(POINTER)
    destinations: Sequence[Block] = successors()
    passed: Sequence[Value] = operands()
    segments: Sequence[int] = prop(I32_ARRAY, _SEGMENTS)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        address = p.resolve(p.operand(), p.colon_type())
        p.expect(",")
        edges = p.delimited("[", lambda: read_edge(p), "]")
        passed = [value for _, values in edges for value in values]
        op = cls(address, [block for block, _ in edges], passed, [len(values) for _, values in edges])
        return op.set_attrs(p.attr_dict())

    def print(self, p: Printer) -> None:
        p.write(f" {p.typed_names([self.addr])}, [")
        for position in range(len(self.successors)):
            p.write("," if position else "")
            p.newline()
            p.write(edge_text(p, self, position))
        if self.successors:
            p.newline()
        p.write("]")
        p.attr_dict(self, [_SEGMENTS])

    def successor_operands(self, index: int) -> range:
        sizes = self.get_attr(_SEGMENTS)
        assert isinstance(sizes, DenseArrayAttr)
        return range(1 + sizes.running_totals[index], 1 + sizes.running_totals[index + 1])

    def set_successor_operands(self, changes: Mapping[int, Sequence[Value]]) -> None:
        groups = passed_after(self, changes)
        self.passed, self.segments = list(itertools.chain(*groups)), tuple(map(len, groups))

    def verify(self) -> None:
        if len(self.segments) != len(self.successors) or not are_segments_of(self.segments, self.passed):
            raise self.error(f"expects '{_SEGMENTS}' to give the number of operands of each successor")
