"""Writes ops, blocks and regions. `Writer` is the `Printer` that a dialect's syntax sees."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from gpuopt.ir.affine import AffineDim, AffineExpr, AffineSymbol
from gpuopt.ir.attributes import DictAttr, entries_text
from gpuopt.ir.blocks import Block, Region
from gpuopt.ir.interned import MARK
from gpuopt.ir.locations import resolve_location
from gpuopt.ir.operation import Op, UnregisteredOp
from gpuopt.ir.registry import UPSTREAM_DIALECTS
from gpuopt.ir.strings import quote
from gpuopt.ir.traits import TERMINATOR
from gpuopt.ir.types import results_text, types_text
from gpuopt.ir.values import Value
from gpuopt.printer.aliases import unvisited, visits
from gpuopt.printer.names import Namer
from gpuopt.printer.templates import Templates


class Writer:
    def __init__(self, generic: bool, debug_info: bool) -> None:
        self.generic = generic
        self.debug_info = debug_info
        self.use_templates = not debug_info  # or else each op goes through `statement`
        self.pieces: list[str] = []
        self.indent = ""
        self.dialect = "builtin"
        self.namer = Namer(Templates(generic, self._spell))

    def text_of(self, op: Op, scope: Op) -> str:
        """`op`, with the names that its values have in `scope`. Marks are left in."""
        self.namer.root(scope)
        self.statement(op)
        return "".join(self.pieces)

    def _spell(self, op: Op, dialect: str) -> str:
        outer = self.pieces, self.dialect
        self.pieces, self.dialect = [], dialect
        self.op(op)
        text = "".join(self.pieces)
        self.pieces, self.dialect = outer
        return text

    # The protocol.

    def write(self, text: str) -> None:
        self.pieces.append(text)

    def newline(self, indent: int = 0) -> None:
        self.pieces.append("\n" + self.indent + "  " * indent)

    def name(self, value: Value | Block) -> str:
        return getattr(value, "name", "<<UNKNOWN SSA VALUE>>")

    def names(self, values: Iterable[Value]) -> str:
        return ", ".join([self.name(value) for value in values])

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
        shown = [(name, attr) for name, attr in op.attrs.items if name not in elide]
        if shown:
            self.write((" attributes " if keyword else " ") + entries_text(shown))

    def region(
        self, region: Region, entry_args: bool = True, terminators: bool = True, empty_block: bool = False
    ) -> None:
        self.write("{\n")
        outer = self.dialect
        self.dialect = region.parent.default_dialect if region.parent else ""
        for block in region.blocks:
            if block.prev or (entry_args and block.args) or (empty_block and block.first is None):
                self._label(block)
            self._block(block, terminators or block.prev is not None)
        self.dialect = outer
        self.write(self.indent + "}")

    def bare_op(self, op: Op) -> None:
        self.op(op)

    # Blocks and ops.

    def _label(self, block: Block) -> None:
        args = f"({', '.join([self.argument(arg) for arg in block.args])})" if block.args else ""
        sources = sorted([self.name(each) for each in block.predecessors], key=lambda name: (len(name), name))
        if len(sources) > 1:
            comment = f"  // {len(sources)} preds: {', '.join(sources)}"
        else:
            comment = f"  // pred: {sources[0]}" if sources else "  // no predecessors" * (not block.is_entry)
        self.write(f"{self.indent}{block.name}{args}:{comment}\n")

    def _block(self, block: Block, with_terminator: bool) -> None:
        outer, write = self.indent, self.pieces.append
        indent = self.indent = outer + "  "
        templates = self.namer.by_block[block]
        if not with_terminator and block.last and block.last.traits & TERMINATOR:
            templates = templates[:-1]
        plain = self.use_templates
        op = block.first
        for template in templates:
            assert op is not None
            if plain and template.text is not None:
                operands = op.operands
                if template.order is not None:
                    operands = [operands[position] for position in template.order]
                count = len(operands)
                if count == 2:
                    text = template.text % (operands[0].name, operands[1].name)
                elif count == 1:
                    text = template.text % operands[0].name
                else:
                    text = template.text % tuple([value.name for value in operands])
                write(f"{indent}{op.results[0].name} = {text}\n" if op.results else f"{indent}{text}\n")
            else:
                write(indent)
                self.statement(op)
                write("\n")
            op = op.next
        self.indent = outer

    def statement(self, op: Op) -> None:
        loc = resolve_location(op.loc) if self.debug_info else None
        if loc:
            self.write(visits(loc.text, "d"))
        if op.results:
            self.write((self.namer.heads.get(op) or self.name(op.results[0])) + " = ")
        self.op(op)
        if loc:
            self.write(f" loc({unvisited(loc.nested_text)})")

    def op(self, op: Op) -> None:
        if self.generic or (op.syntax is None and type(op).print is Op.print):
            self._generic(op)
            return
        dialect, _, rest = op.name.partition(".")
        self.write(rest if dialect == self.dialect and "." not in rest else op.name)
        op.print(self)

    def _generic(self, op: Op) -> None:
        self.write(f"{quote(op.name)}({self.names(op.operands)})")
        if op.successors:
            self.write(f"[{', '.join(map(self.name, op.successors))}]")
        inherent = op.declaration.property_names
        own = [entry for entry in op.attrs.items if entry[0] in inherent]
        others = [entry for entry in op.attrs.items if entry[0] and entry[0] not in inherent]
        opaque = op.attrs.get(UnregisteredOp.PROPERTIES)
        properties = opaque.text if opaque else entries_text(own) if own else ""
        if properties:
            self.write(f" <{unvisited(properties)}>")
        for position, region in enumerate(op.regions):
            self.write(", " if position else " (")
            self.region(region, empty_block=True)
        attributes = " " + entries_text(others) if others else ""
        signature = f" : ({types_text(op.operand_types)}) -> {results_text(op.result_types)}"
        self.write(")" * bool(op.regions) + unvisited(attributes) + signature)
        if MARK in properties or MARK in attributes:
            # mlir-opt visits the attributes last, and the properties only of ops that it knows.
            known = op.dialect in UPSTREAM_DIALECTS
            self.write(visits("".join([attr.text for name, attr in op.attrs.items if name or known])))
