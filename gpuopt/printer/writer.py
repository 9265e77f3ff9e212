"""Writes ops, blocks and regions. `Writer` is the `Printer` that a dialect's syntax sees."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.ir.builtin.attributes import NO_ATTRS
from gpuopt.ir.locations import resolve_location
from gpuopt.ir.operation import Block, Op, Region
from gpuopt.ir.strings import quote
from gpuopt.ir.traits import ISOLATED, TERMINATOR
from gpuopt.printer.aliases import Output
from gpuopt.printer.declared import DeclaredWriter
from gpuopt.printer.generic import write_generic
from gpuopt.printer.names import Namer
from gpuopt.printer.text import TextWriter

_declared_writers: dict[type[Op], DeclaredWriter] = {}


def _declared_writer(kind: type[Op]) -> DeclaredWriter:
    writer = _declared_writers.get(kind)
    if writer is None:
        writer = _declared_writers[kind] = DeclaredWriter(kind)
    return writer


def _needs_generic_form(op: Op) -> bool:
    shown = op.attrs_in_syntax
    return shown is not None and not set(shown).issuperset(op.discardable_attrs)


class Form:
    """How the ops of one class are written. Within an op whose default dialect is `dialect`, the name is short."""

    def __init__(
        self, name: str, write_rest: Callable[[Op, Writer], None] | None, declared: DeclaredWriter | None = None
    ) -> None:
        self.name = name
        self.dialect, _, rest = name.partition(".")
        self.short_name = rest if rest and "." not in rest else name
        self.write_rest = write_rest
        self.declared = declared


class Writer(TextWriter):
    def __init__(self, generic: bool, debug_info: bool, output: Output) -> None:
        TextWriter.__init__(self, debug_info, output)
        self.generic = generic
        self.namer = Namer(generic)
        self.forms: dict[type[Op], Form] = {}
        self.default_dialect = "builtin"
        self.pages: list[str] = []
        self.settled: dict[Op, list[str]] = {}  # the pages of the functions whose text depends on no alias

    def text_of(self, op: Op, scope: Op) -> str:
        """`op` and a newline, with the names that its values have in `scope`."""
        return "".join(self.pages_of(op, scope))

    def pages_of(self, op: Op, scope: Op) -> list[str]:
        """The same in parts, so that a large text is joined only once."""
        self.namer.root(scope)
        self.settled = {}

        def pages_of_ir() -> list[str]:
            self.statement(op)
            self.write("\n")
            self._join_pieces()
            pages, self.pages = self.pages, []
            return pages

        return self.output.printed(pages_of_ir)

    def _join_pieces(self) -> None:
        self.pages.append("".join(self.pieces))
        self.pieces.clear()

    def form(self, kind: type[Op]) -> Form:
        if self.generic or (kind.syntax is None and kind.print is Op.print):
            return Form(quote(kind.name), write_generic)
        return Form(kind.name, None, _declared_writer(kind)) if kind.print is Op.print else Form(kind.name, kind.print)

    def declared_syntax(self, op: Op) -> None:
        _declared_writer(type(op)).write(op, self)

    def region(
        self, region: Region, entry_args: bool = True, terminators: bool = True, empty_block: bool = False
    ) -> None:
        self.pieces.append("{\n")
        default_dialect, indent = self.default_dialect, self.indent
        self.default_dialect = region.parent.default_dialect if region.parent is not None else ""
        block = region.first
        while block is not None:
            if block.prev is not None or (entry_args and block.args) or (empty_block and block.first is None):
                self._label(block)
            last = block.last
            is_implied = not terminators and block.prev is None and last is not None and last.trait_bits & TERMINATOR
            self.indent = indent + "  "
            op = block.first
            while op is not None and not (is_implied and op is last):
                self.pieces.append(self.indent)
                if op.trait_bits & ISOLATED and (self.output.is_visiting or self.settled):
                    self._isolated(op)
                else:
                    self.statement(op)
                self.pieces.append("\n")
                if len(self.pieces) > 2000:  # while they are still in the processor's cache
                    self._join_pieces()
                op = op.next
            self.indent = indent
            block = block.next
        self.default_dialect = default_dialect
        self.pieces.append(indent)
        self.pieces.append("}")

    def _isolated(self, op: Op) -> None:
        """If the IR has to be printed a second time, that is only for the functions that need it."""
        self._join_pieces()
        if op in self.settled:
            self.pages += self.settled[op]
            return
        first, consulted = len(self.pages), self.output.consulted
        self.statement(op)
        self._join_pieces()
        if self.output.consulted == consulted:
            self.settled[op] = self.pages[first:]

    def _label(self, block: Block) -> None:
        args = f"({', '.join([self.argument(arg) for arg in block.args])})" if block.args else ""
        sources = sorted(sorted([source.name for source in block.predecessors]), key=len)
        if len(sources) > 1:
            comment = f"  // {len(sources)} preds: {', '.join(sources)}"
        elif sources:
            comment = f"  // pred: {sources[0]}"
        else:
            comment = "" if block.prev is None else "  // no predecessors"
        self.pieces.append(f"{self.indent}{block.name}{args}:{comment}\n")

    def statement(self, op: Op) -> None:
        loc = resolve_location(op.loc) if self.debug_info else None
        if loc is not None:
            self.output.visit(loc, False)  # an op's own location may be defined after the IR
        if op.results:
            first = op.results[0]
            self.pieces.append(first.name if len(op.results) == 1 else self.namer.heads.get(op, first.name))
            self.pieces.append(" = ")
        self.bare_op(op)
        if loc is not None and not self.output.is_visiting:
            self.pieces.append(f" {self.output.trailing_location(loc)}")

    def bare_op(self, op: Op) -> None:
        form = self.forms.get(type(op))
        if form is None:
            form = self.forms[type(op)] = self.form(type(op))
        if op.discardable is not NO_ATTRS and _needs_generic_form(op):
            form = Form(quote(op.name), write_generic)
        self.pieces.append(form.short_name if form.dialect == self.default_dialect else form.name)
        if form.declared is not None:
            form.declared.write(op, self)
        elif form.write_rest is not None:
            form.write_rest(op, self)
