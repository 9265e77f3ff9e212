"""Ops one at a time, each on a line, while the IR is being changed. A value keeps the name that it first had."""

from __future__ import annotations

from gpuopt.ir.operation import Block, Op, Region, Value
from gpuopt.printer import naming_scope
from gpuopt.printer.aliases import Output
from gpuopt.printer.names import Namer
from gpuopt.printer.writer import Writer

_MOST_ELEMENTS = 16


class _LineWriter(Writer):
    def region(
        self, region: Region, entry_args: bool = True, terminators: bool = True, empty_block: bool = False
    ) -> None:
        self.write("{...}")


class Lines:
    """The names are those of a dump from before the first change; later values are `%new0`, `%new1` and so on."""

    def __init__(self) -> None:
        self._names: dict[Value | Block, str] = {}
        self._scopes: set[Op] = set()
        self._new_count = 0
        self._nowhere = Op.create()  # as a writer's scope, so that it names nothing itself

    def is_named(self, value: Value) -> bool:
        return value in self._names

    def name(self, value: Value | Block) -> str:
        if value not in self._names:
            self._names[value] = f"{'^' if isinstance(value, Block) else '%'}new{self._new_count}"
            self._new_count += 1
        return self._names[value]

    def name_around(self, op: Op) -> None:
        scope = naming_scope(op)
        if scope not in self._scopes:
            self._scopes.add(scope)
            Namer(False).root(scope)
            for inner in scope.walk():
                for each in (*inner.results, *_blocks_and_arguments(inner)):
                    self._names.setdefault(each, each.name)

    def text(self, op: Op) -> str:
        for each in (*op.results, *op.operands, *op.successors, *_blocks_and_arguments(op)):
            each.name = self.name(each)
        try:
            return self._written(op, generic=False)
        except Exception:  # a custom form may count on a valid op, and midway through a change it need not be
            return self._written(op, generic=True)

    def _written(self, op: Op, generic: bool) -> str:
        writer = _LineWriter(generic, False, Output(False, _MOST_ELEMENTS))
        writer.namer.heads[op] = ", ".join([value.name for value in op.results])
        return " ".join([line.strip() for line in writer.text_of(op, self._nowhere).splitlines()])


def _blocks_and_arguments(op: Op) -> list[Value | Block]:
    blocks = [block for region in op.regions for block in region.blocks]
    return [*blocks, *[arg for block in blocks for arg in block.args]]
