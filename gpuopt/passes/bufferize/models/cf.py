"""How branches are bufferized, and the arguments of the blocks that they go to."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import bufferization, cf
from gpuopt.interfaces.bufferization import (
    BUFFERIZATION,
    Bufferizable,
    BufferRewriter,
    BufferType,
    Operand,
    Relation,
    is_tensor,
)
from gpuopt.ir import Block, Op, Value
from gpuopt.ir.lazy import lazy
from gpuopt.ir.operation import AnyOp
from gpuopt.ir.verify.dominance import reverse_postorder
from gpuopt.passes.bufferize.buffer_types import carried_type, cast_to


@BUFFERIZATION.on(cf.Branch, cf.CondBranch, cf.Switch)
class Branch(Bufferizable[Op]):
    def reads(self, number: int) -> bool:
        return False

    def aliases(self, number: int) -> Sequence[tuple[Value, Relation]]:
        spans = [(block, self.op.successor_operands(index)) for index, block in enumerate(self.op.successors)]
        return [(block.args[span.index(number)], "maybe") for block, span in spans if span and number in span]

    def bufferize(self, rw: BufferRewriter) -> None:
        """The op around it changes the operands, together with the arguments."""


def _passed_to(argument: Value) -> list[Operand]:
    assert argument.block
    found = []
    for use in reversed(argument.block.uses):
        if (span := use.op.successor_operands(use.index)) is None:
            raise use.op.error("cannot bufferize ops with block references that do not implement BranchOpInterface")
        found.append(Operand(use.op, span[argument.index]))
    return found


class WithBranches(Bufferizable[AnyOp]):
    """For an op whose one region may have several blocks."""

    has_branches = True

    @lazy
    def _ranks(self) -> dict[Block | None, int]:
        return {block: rank for rank, block in enumerate(reverse_postorder(self.op.regions[0]))}

    def is_writable(self, value: Value) -> bool:
        """An argument is read-only if what it is given is."""
        return True

    def sources(self, value: Value) -> Sequence[tuple[Operand, Relation]]:
        return [(operand, "maybe") for operand in _passed_to(value)]

    def buffer_type(self, value: Value, rw: BufferRewriter) -> BufferType | None:
        if value.block not in self._ranks:
            return None
        # The earliest branch does not depend on the argument.
        first, *later = sorted(_passed_to(value), key=lambda each: self._ranks.get(each.op.parent, len(self._ranks)))
        error = self.op.error("incoming operands of block argument have inconsistent memory spaces")
        return carried_type(rw, value, first.value, [each.value for each in later], error)

    def bufferize_arguments(self, rw: BufferRewriter) -> None:
        for block in self.op.regions[0].blocks:
            types = {argument: rw.buffer_type(argument) for argument in block.args if is_tensor(argument)}
            for argument, type in types.items():
                rw.retype(argument, type)
            passed = [(operand, type) for argument, type in types.items() for operand in _passed_to(argument)]
            for operand, type in passed:
                tensor = operand.value
                rw.move_after_definition(tensor)
                rw.loc = tensor.loc
                buffer = rw(bufferization.ToBuffer(tensor, rw.buffer_type(tensor)))
                operand.op.set_operand(operand.number, cast_to(rw, buffer, type))
