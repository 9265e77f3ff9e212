"""The syntax that most tosa ops share, and constants."""

from __future__ import annotations

from gpuopt.dialects.tosa.attributes import BLOCK_SIZE, NAN_MODE, RESIZE_MODE, ROUNDING_MODE
from gpuopt.dialects.tosa.known import sizes
from gpuopt.dialects.tosa.types import NUMBERS, is_quantized
from gpuopt.ir import (
    CONSTANT,
    PURE,
    Attribute,
    ElementsAttr,
    EnumAttr,
    Op,
    Parser,
    Printer,
    Result,
    element_of,
    prop,
    result,
    results_text,
    types_text,
)
from gpuopt.ir.builtin.attributes import entries_text
from gpuopt.ir.properties import ELEMENTS

_MODES = {"nan_mode": NAN_MODE, "mode": RESIZE_MODE, "rounding_mode": ROUNDING_MODE, "block_size": BLOCK_SIZE}
_USUAL_NAN_MODE = "nan_mode", NAN_MODE.encode("PROPAGATE")


class Operator(Op, traits=PURE):
    """The base of the ops that are written as a function of their operands."""

    syntax = "operands attr-dict `:` functional-type(operands, results)"


def _parse_entry(p: Parser) -> tuple[str, Attribute]:
    key = p.string() if p.kind == "STRING" else p.keyword()
    p.expect("=")
    if key not in _MODES or not p.at_keyword():
        return key, p.attribute()
    if p.token not in _MODES[key].numbers:
        raise p.error(f"invalid {_MODES[key].title.removeprefix('tosa.').replace('_', ' ')} value: {p.token}")
    return key, _MODES[key].encode(p.advance())


def _entry_text(key: str, attr: Attribute) -> str:
    if key in _MODES and isinstance(attr, EnumAttr) and attr.enum is _MODES[key]:
        return f"{key} = {attr.value}"
    text = entries_text([(key, attr)])[1:-1]
    return text if " = " in text else f"{text} = unit"


class WithModes(Op, traits=PURE):
    """Like `Operator`, but its enums are bare keywords among its attributes: `{nan_mode = IGNORE}`."""

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start, uses = p.pos, p.operands()
        attrs = dict(p.delimited("{", lambda: _parse_entry(p), "}")) if p.token == "{" else {}
        p.expect(":")
        type = p.function_type()
        return cls.create(p.resolve_all(uses, type.inputs, start), type.results, attrs)

    def print(self, p: Printer) -> None:
        entries = [_entry_text(*entry) for entry in self.attrs.items if entry != _USUAL_NAN_MODE]
        attrs = " {" + ", ".join(entries) + "}" if entries else ""
        p.write(f" {p.names(self.operands)}{attrs} : ({types_text(self.operand_types)})")
        p.write(f" -> {results_text(self.result_types)}")


class Const(Op, name="tosa.const", traits=PURE | CONSTANT):
    """A constant tensor. It has no custom form."""

    values: ElementsAttr = prop(ELEMENTS)
    output: Result = result(NUMBERS)

    def constant(self) -> Attribute:
        return self.values

    def verify(self) -> None:
        if self.values.type.shape != sizes(self.output, 1):
            raise self.error("failed to verify that all of {values, output} have same shape")
        element = element_of(self.output.type)
        if element is not self.values.type.element and not is_quantized(element):
            raise self.error("expected same attr/result element types")
