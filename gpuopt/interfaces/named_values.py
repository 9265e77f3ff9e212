"""The syntax `{"name" = %value, ...}`, for operands whose names are in a property."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir import Directive, Op, Parser, Printer, Use, Value, quote
from gpuopt.ir.properties import STRING


def parse_named_values(p: Parser) -> tuple[list[Use], list[str]]:
    def entry() -> tuple[Use, str]:
        name = STRING.decode(STRING.parse(p))
        p.expect("=")
        return p.operand(), name

    entries = p.delimited("{", entry, "}") if p.token == "{" else []
    return [use for use, _ in entries], [name for _, name in entries]


def named_values_text(p: Printer, values: Sequence[Value], names: Sequence[str]) -> str:
    entries = [f"{quote(name)} = {p.name(value)}" for name, value in zip(names, values, strict=False)]
    return f"{{{', '.join(entries)}}}" if entries else ""


def _print(p: Printer, op: Op, values: Sequence[Value], names: Sequence[str]) -> None:
    p.write(" " + named_values_text(p, values, names) if names else "")  # mlir-opt prints two spaces here


NAMED_VALUES = Directive(parse_named_values, _print)
