"""Writes what follows an op's name in generic form. The op need not be valid."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.ir.builtin.attributes import DictAttr, entries_text
from gpuopt.ir.builtin.types import results_text
from gpuopt.ir.interned import MARK
from gpuopt.ir.lazy import Memo
from gpuopt.ir.operation import Op, UnregisteredOp
from gpuopt.ir.registry import UPSTREAM_DIALECTS
from gpuopt.ir.syntax import Printer
from gpuopt.printer.aliases import unvisited, visits
from gpuopt.printer.names import UNNAMED


def _attribute_texts(kind: type[Op], attrs: DictAttr) -> tuple[str, str, str]:
    """` <{properties}>`, ` {others}`, and the marks that visit both."""
    inherent = kind.declaration.property_names
    own, others, opaque = [], [], None
    for entry in attrs.items:
        if entry[0] in inherent:
            own.append(entry)
        elif entry[0] == UnregisteredOp.PROPERTIES:
            opaque = entry[1]
        else:
            others.append(entry)
    properties = f" <{opaque.text if opaque else entries_text(own)}>" if opaque or own else ""
    attributes = " " + entries_text(others) if others else ""
    if MARK not in properties and MARK not in attributes:
        return properties, attributes, ""
    # mlir-opt visits the attributes last, and the properties only of ops that it knows.
    known = kind.dialect in UPSTREAM_DIALECTS
    marks = visits("".join([attr.text for name, attr in attrs.items if name or known]))
    return unvisited(properties), unvisited(attributes), marks


def generic_writer(kind: type[Op]) -> Callable[[Op, Printer], None]:
    texts = Memo[DictAttr, tuple[str, str, str]](lambda attrs: _attribute_texts(kind, attrs))

    def write(op: Op, p: Printer) -> None:
        properties, attributes, marks = texts[op.attrs]
        operands, outputs = op.operands, op.results
        if len(operands) == 2:  # spelled out for speed
            first, second = operands
            names = f"{getattr(first, 'name', UNNAMED)}, {getattr(second, 'name', UNNAMED)}"
            types = f"{first.type.text}, {second.type.text}"
        else:
            names = types = comma = ""
            for value in operands:
                names += comma + getattr(value, "name", UNNAMED)
                types += comma + value.type.text
                comma = ", "
        if len(outputs) != 1 or (results := outputs[0].type.text)[0] == "(":
            results = results_text(op.result_types) if outputs else "()"
        if op.successors or op.regions:
            successors = f"[{', '.join(map(p.name, op.successors))}]" if op.successors else ""
            p.write(f"({names}){successors}{properties}")
            for position, region in enumerate(op.regions):
                p.write(", " if position else " (")
                p.region(region, empty_block=True)
            p.write(f"{')' * bool(op.regions)}{attributes} : ({types}) -> {results}{marks}")
        else:
            p.write(f"({names}){properties}{attributes} : ({types}) -> {results}{marks}")

    return write
