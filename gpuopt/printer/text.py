"""The text being written, and the small writes that all syntax is made of."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from gpuopt.ir.builtin.affine import AffineDim, AffineExpr, AffineSymbol
from gpuopt.ir.builtin.attributes import NO_ATTRS, DictAttr, attr_dict_text
from gpuopt.ir.builtin.types import FunctionType
from gpuopt.ir.locations import resolve_location
from gpuopt.ir.operation import Block, Op, Region, Value
from gpuopt.printer.aliases import Output


class TextWriter:
    def __init__(self, debug_info: bool, output: Output) -> None:
        self.debug_info = debug_info
        self.output = output
        self.pieces: list[str] = []
        self.indent = ""

    def write(self, text: str) -> None:
        self.pieces.append(text)

    def newline(self, indent: int = 0) -> None:
        self.pieces.append("\n" + self.indent + "  " * indent)

    def name(self, value: Value | Block) -> str:
        return value.name

    def names(self, values: Iterable[Value]) -> str:
        return ", ".join([value.name for value in values])

    def typed_names(self, values: Sequence[Value]) -> str:
        return f"{self.names(values)} : {', '.join([value.type.as_text() for value in values])}"

    def argument(self, value: Value, attrs: DictAttr | None = None, typed: bool = True) -> str:
        text = f"{value.name}: {value.type.as_text()}" if typed else value.name
        if attrs is not None and attrs is not NO_ATTRS:
            text = f"{text} {self.output.unvisited(attrs)}"
        if self.debug_info:
            loc = resolve_location(value.loc)
            self.output.visit(loc)
            text = f"{text} {self.output.location_text(loc)}"
        return text

    def affine_exprs(self, exprs: Iterable[AffineExpr], dims: Sequence[Value], symbols: Sequence[Value]) -> str:
        def name(expr: AffineExpr) -> str:
            assert isinstance(expr, (AffineDim, AffineSymbol))
            if isinstance(expr, AffineDim):
                return self.name(dims[expr.position])
            return f"symbol({self.name(symbols[expr.position])})"

        return ", ".join([expr.spell(name) for expr in exprs])

    def attr_dict(self, op: Op, elide: Collection[str] = (), keyword: bool = False) -> None:
        entries = [entry for entry in op.attr_entries() if entry[0] not in elide]
        if entries:
            self.pieces.append(attr_dict_text(entries, keyword))

    def region(
        self, region: Region, entry_args: bool = True, terminators: bool = True, empty_block: bool = False
    ) -> None:
        raise NotImplementedError

    def indented_region(self, region: Region) -> None:
        indent = self.indent
        self.indent = indent + "  "
        self.region(region, False)
        self.indent = indent

    def write_names(self, values: Iterable[Value | Block]) -> None:
        for position, value in enumerate(values):
            if position:
                self.pieces.append(", ")
            self.pieces.append(value.name)

    def write_types(self, values: Iterable[Value]) -> None:
        for position, value in enumerate(values):
            if position:
                self.pieces.append(", ")
            self.pieces.append(value.type.as_text())

    def write_signature(self, inputs: Sequence[Value], outputs: Sequence[Value]) -> None:
        """`(i32, i32) -> i1`."""
        self.pieces.append("(")
        self.write_types(inputs)
        first = outputs[0] if len(outputs) == 1 else None
        is_bare = first is not None and type(first.type) is not FunctionType
        self.pieces.append(") -> " if is_bare else ") -> (")
        self.write_types(outputs)
        if not is_bare:
            self.pieces.append(")")
