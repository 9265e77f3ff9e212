"""Writes ops, blocks and regions. `Writer` is the `Printer` that a dialect's syntax sees."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from gpuopt.ir.blocks import Block, Region
from gpuopt.ir.builtin.affine import AffineDim, AffineExpr, AffineSymbol
from gpuopt.ir.builtin.attributes import DictAttr, attr_dict_text
from gpuopt.ir.builtin.types import types_text
from gpuopt.ir.lazy import Memo
from gpuopt.ir.locations import resolve_location
from gpuopt.ir.operation import Op
from gpuopt.ir.strings import quote
from gpuopt.ir.traits import TERMINATOR
from gpuopt.ir.values import Value
from gpuopt.printer.aliases import unvisited, visits
from gpuopt.printer.generic import generic_writer
from gpuopt.printer.names import UNNAMED, Namer

Form = tuple[str, Callable[[Any, Any], None]]  # an op's name as it is written, and what writes the rest


class Writer:
    def __init__(self, generic: bool, debug_info: bool) -> None:
        self.generic = generic
        self.debug_info = debug_info
        self.plain_statements = not debug_info  # or else each op goes through `statement`
        self.pieces: list[str] = []
        self.write: Callable[[str], None] = self.pieces.append
        self.indent = ""
        self.namer = Namer(generic)
        self.forms_under = Memo[str, Memo[type[Op], Form]](lambda dialect: Memo(lambda kind: self.form(kind, dialect)))
        self.forms = self.forms_under["builtin"]  # under the default dialect

    def text_of(self, op: Op, scope: Op) -> str:
        """`op`, with the names that its values have in `scope`. Marks are left in."""
        self.namer.root(scope)
        self.statement(op)
        return "".join(self.pieces)

    def form(self, kind: type[Op], default_dialect: str) -> Form:
        if self.generic or (kind.syntax is None and kind.print is Op.print):
            return quote(kind.name), generic_writer(kind)
        dialect, _, rest = kind.name.partition(".")
        name = rest if dialect == default_dialect and "." not in rest else kind.name
        return name, kind.declaration.writer if kind.print is Op.print else kind.print

    # The protocol.

    def newline(self, indent: int = 0) -> None:
        self.pieces.append("\n" + self.indent + "  " * indent)

    def name(self, value: Value | Block) -> str:
        return getattr(value, "name", UNNAMED)

    def names(self, values: Iterable[Value]) -> str:
        return ", ".join([getattr(value, "name", UNNAMED) for value in values])

    def typed_names(self, values: Sequence[Value]) -> str:
        return f"{self.names(values)} : {types_text([value.type for value in values])}"

    def argument(self, value: Value, attrs: DictAttr | None = None, typed: bool = True) -> str:
        text = f"{value.name}: {value.type.text}" if typed else value.name
        if attrs and attrs.items:
            text += " " + unvisited(attrs.text)  # mlir-opt makes no aliases for these
        if self.debug_info:
            loc = resolve_location(value.loc)
            text += f" {visits(loc.text)}{loc.spell()}"
        return text

    def affine_exprs(self, exprs: Iterable[AffineExpr], dims: Sequence[Value], symbols: Sequence[Value]) -> str:
        def name(expr: AffineExpr) -> str:
            assert isinstance(expr, AffineDim | AffineSymbol)
            if isinstance(expr, AffineDim):
                return self.name(dims[expr.position])
            return f"symbol({self.name(symbols[expr.position])})"

        return ", ".join([expr.spell(name) for expr in exprs])

    def attr_dict(self, op: Op, elide: Collection[str] = (), keyword: bool = False) -> None:
        if op.attrs.items:
            self.write(attr_dict_text([entry for entry in op.attrs.items if entry[0] not in elide], keyword))

    def region(
        self, region: Region, entry_args: bool = True, terminators: bool = True, empty_block: bool = False
    ) -> None:
        self.write("{\n")
        forms, indent = self.forms, self.indent
        self.forms = self.forms_under[region.parent.default_dialect if region.parent else ""]
        block = region.first
        while block is not None:
            if block.prev or (entry_args and block.args) or (empty_block and block.first is None):
                self._label(block)
            last = block.last
            is_implied = not terminators and block.prev is None and last and last.traits & TERMINATOR
            self.indent = indent + "  "
            self._ops(block.first, last if is_implied else None)
            self.indent = indent
            block = block.next
        self.forms = forms
        self.write(indent + "}")

    def bare_op(self, op: Op) -> None:
        name, write_rest = self.forms[type(op)]
        self.write(name)
        write_rest(op, self)

    # Blocks and ops.

    def _label(self, block: Block) -> None:
        args = f"({', '.join(map(self.argument, block.args))})" if block.args else ""
        sources = sorted(sorted(map(self.name, block.predecessors)), key=len) if block.uses else []
        if len(sources) > 1:
            comment = f"  // {len(sources)} preds: {', '.join(sources)}"
        else:
            comment = f"  // pred: {sources[0]}" if sources else "  // no predecessors" * (not block.is_entry)
        self.write(f"{self.indent}{block.name}{args}:{comment}\n")

    def _ops(self, op: Op | None, stop: Op | None) -> None:
        write, indent, forms, plain = self.write, self.indent, self.forms, self.plain_statements
        while op is not None and op is not stop:
            results = op.results
            if plain and len(results) < 2:
                name, write_rest = forms[type(op)]
                write(f"{indent}{results[0].name} = {name}" if results else indent + name)
                write_rest(op, self)
            else:
                write(indent)
                self.statement(op)
            write("\n")
            op = op.next

    def statement(self, op: Op) -> None:
        loc = resolve_location(op.loc) if self.debug_info else None
        if loc:
            self.write(visits(loc.text, "d"))
        if op.results:
            self.write((self.namer.heads.get(op) or self.name(op.results[0])) + " = ")
        self.bare_op(op)
        if loc:
            self.write(f" loc({unvisited(loc.nested_text)})")
