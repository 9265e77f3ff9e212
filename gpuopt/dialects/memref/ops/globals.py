"""Buffers that are symbols, and live as long as the program."""

from __future__ import annotations

from gpuopt.dialects.memref.ops.allocation import memref_where
from gpuopt.interfaces.memory import ALIGNMENT, GlobalAddress, GlobalVariable
from gpuopt.ir import (
    PURE,
    SYMBOL,
    UNIT,
    Attribute,
    Directive,
    ElementsAttr,
    MemRefType,
    Op,
    Parser,
    Printer,
    Result,
    TensorType,
    prop,
    result,
)
from gpuopt.ir.properties import ANY_ATTR, FLAG, FLAT_SYMBOL_REF, STRING, SYMBOL_NAME, TYPE
from gpuopt.ir.symbols import lookup

_STATIC = memref_where("statically shaped memref of any type values", lambda type: type.is_static)
_MEMREF_TYPE = TYPE.where("", lambda type: isinstance(type, MemRefType)).called("memref type attribute")


def _parse_type_and_value(p: Parser) -> tuple[MemRefType, Attribute | None]:
    type = p.type()
    if not isinstance(type, MemRefType) or not type.is_static:
        raise p.error(f"type should be static shaped memref, but got '{type}'", p.op_start)
    if not p.accept("="):
        return type, None
    if p.accept("uninitialized"):
        return type, UNIT
    value = p.attribute(TensorType(type.shape, type.element))
    if not isinstance(value, ElementsAttr):
        raise p.error("initial value should be a unit or elements attribute", p.op_start)
    return type, value


def _print_type_and_value(p: Printer, op: Op, type: MemRefType, value: Attribute | None) -> None:
    p.write(type.text)
    if value:
        p.write(f" = {value.bare_text}" if isinstance(value, ElementsAttr) else " = uninitialized")


_TYPE_AND_VALUE = Directive(_parse_type_and_value, _print_type_and_value)


class Global(GlobalVariable, name="memref.global", traits=SYMBOL):
    """A named buffer. Its `initial_value` is elements, `UNIT` if it has none, or None if it is defined elsewhere."""

    sym_name: str = prop(SYMBOL_NAME)
    type: MemRefType = prop(_MEMREF_TYPE)
    initial_value: Attribute | None = prop(ANY_ATTR, optional=True)
    sym_visibility: str | None = prop(STRING, optional=True)
    is_constant: bool = prop(FLAG, "constant")
    alignment: int | None = prop(ALIGNMENT, optional=True)
    syntax = (
        "($sym_visibility^)? (`constant` $is_constant^)? $sym_name `:` "
        f"{_TYPE_AND_VALUE}($type, $initial_value) attr-dict"
    )

    @property
    def memory_space(self) -> Attribute | None:
        return self.type.space

    def verify(self) -> None:
        type, value = self.type, self.initial_value
        if not type.is_static:
            raise self.error(f"type should be static shaped memref, but got '{type}'")
        if value is None or value is UNIT:
            return
        if not isinstance(value, ElementsAttr):
            raise self.error(f"initial value should be a unit or elements attribute, but got {value}")
        if value.type.element is not type.element:
            wanted = f"initial value element expected to be of type '{type.element}'"
            raise self.error(f"{wanted}, but was of type '{value.type.element}'")
        if value.type.shape != type.shape:
            ours, theirs = (", ".join(map(str, each.shape)) for each in (type, value.type))
            raise self.error(f"initial value shape expected to be {ours} but was {theirs}")


class GetGlobal(GlobalAddress, name="memref.get_global", traits=PURE):
    """The buffer of a `memref.global`."""

    symbol: str = prop(FLAT_SYMBOL_REF, "name")
    out: Result = result(_STATIC)
    syntax = "$symbol `:` type($out) attr-dict"

    def verify_symbols(self) -> None:
        found = lookup(self, self.symbol)
        if not isinstance(found, Global):
            raise self.error(f"'{self.symbol}' does not reference a valid global memref")
        if found.type is not self.out.type:
            types = f"result type '{self.out.type}' does not match type '{found.type}'"
            raise self.error(f"{types} of the global memref @{self.symbol}")
