"""A global that holds a value, and the ops that load and store it."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir import (
    PURE,
    READ,
    SYMBOL,
    WRITE,
    Attribute,
    Directive,
    Op,
    Parser,
    Printer,
    Result,
    SymbolRef,
    Type,
    Value,
    operand,
    prop,
    result,
)
from gpuopt.ir.properties import ANY_ATTR, FLAG, STRING, SYMBOL_NAME, SYMBOL_REF, TYPE
from gpuopt.ir.symbols import lookup


def _parse_visibility(p: Parser) -> str:
    for word in "public", "private", "nested":
        if p.accept(word):
            return word
    raise p.error("expected 'public', 'private', or 'nested'")


def _parse_value_and_type(p: Parser) -> tuple[Attribute | None, Type]:
    value = None
    if p.accept("("):
        value = p.attribute()
        p.expect(")")
    p.expect(":")
    return value, p.type()


def _print_value_and_type(p: Printer, op: Op, value: Attribute | None, type: Type) -> None:
    p.write(f"({value.text}) : {type.text}" if value else f" : {type.text}")


_VISIBILITY = Directive(_parse_visibility, lambda p, op, word: p.write(word or "public"))
_VALUE_AND_TYPE = Directive(_parse_value_and_type, _print_value_and_type)


class Global(Op, name="ml_program.global", traits=SYMBOL):
    """Only a mutable one may lack a first `value`."""

    sym_name: str = prop(SYMBOL_NAME)
    type: Type = prop(TYPE)
    is_mutable: bool = prop(FLAG)
    value: Attribute | None = prop(ANY_ATTR, optional=True)
    sym_visibility: str | None = prop(STRING, optional=True)
    syntax = (
        f"{_VISIBILITY}($sym_visibility) (`mutable` $is_mutable^)? $sym_name `` "
        f"{_VALUE_AND_TYPE}($value, $type) attr-dict"
    )

    def verify(self) -> None:
        if not self.is_mutable and self.value is None:
            raise self.error("immutable global must have an initial value")


class GlobalAccess(Op):
    symbol: SymbolRef = prop(SYMBOL_REF, "global")

    def resolve(self) -> Global:
        """The nearest global of that name, in any module around the op."""
        for scope in self, *self.ancestors():
            if isinstance(found := lookup(scope, self.symbol), Global):
                return found
        raise self.error(f"undefined global: {self.symbol}")


class _Load(GlobalAccess):
    out: Result = result()
    syntax = "$symbol `:` type($out) attr-dict"

    def verify_symbols(self) -> None:
        if (type := self.resolve().type) is not self.out.type:
            raise self.error(f"cannot load from global typed '{type}' as '{self.out.type}'")

    def name_hints(self) -> Sequence[str]:
        return [self.symbol.leaf]


class GlobalLoad(_Load, name="ml_program.global_load"):
    """The value that a global has now."""

    global_effects = READ


class GlobalLoadConst(_Load, name="ml_program.global_load_const", traits=PURE):
    """The value of an immutable global."""

    def verify_symbols(self) -> None:
        if self.resolve().is_mutable:
            raise self.error(f"cannot load as const from mutable global {self.symbol}")
        super().verify_symbols()


class GlobalStore(GlobalAccess, name="ml_program.global_store"):
    """Gives a mutable global a new value."""

    value: Value = operand()
    syntax = "$symbol `=` $value `:` type($value) attr-dict"
    global_effects = WRITE

    def verify_symbols(self) -> None:
        found = self.resolve()
        if not found.is_mutable:
            raise self.error(f"cannot store to an immutable global {self.symbol}")
        if found.type is not self.value.type:
            raise self.error(f"cannot store to a global typed '{found.type}' from '{self.value.type}'")
