"""The syntax of the clauses of omp ops."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.omp.attributes import (
    ORDER,
    ORDER_MODIFIER,
    PROC_BIND,
    REDUCTION_MODIFIER,
    SCHEDULE,
    SCHEDULE_MODIFIER,
)
from gpuopt.ir import (
    Argument,
    Attribute,
    Directive,
    Op,
    Parser,
    Printer,
    Region,
    SymbolRef,
    Type,
    Use,
    Value,
    types_text,
)

Values = Sequence[Value]
Types = Sequence[Type]


def _parse_allocations(p: Parser) -> tuple[Sequence[Use | Type], ...]:
    """`%allocator : type -> %variable : type`, as the variables and their types, then the allocators and theirs."""

    def pair() -> tuple[Use, Type, Use, Type]:
        allocator = p.operand(), p.colon_type()
        p.expect("->")
        return p.operand(), p.colon_type(), *allocator

    return tuple(zip(*p.separated(pair), strict=True))


def _print_allocations(p: Printer, op: Op, variables: Values, _: Types, allocators: Values, __: Types) -> None:
    pairs = zip(allocators, variables, strict=True)
    p.write(", ".join(f"{p.typed_names([allocator])} -> {p.typed_names([variable])}" for allocator, variable in pairs))


def _parse_linear(p: Parser) -> tuple[Sequence[Use | Type], ...]:
    def item() -> tuple[Use, Type, Use]:
        variable, step = p.operands_in("% = %")
        return variable, p.colon_type(), step

    return tuple(zip(*p.separated(item), strict=True))


def _print_linear(p: Printer, op: Op, variables: Values, _: Types, steps: Values) -> None:
    pairs = zip(variables, steps, strict=True)
    p.write(", ".join(f"{p.name(variable)} = {p.name(step)} : {variable.type.text}" for variable, step in pairs))


def _parse_order(p: Parser) -> tuple[str, str | None]:
    modifier = None
    if p.token in ORDER_MODIFIER.numbers:
        modifier = p.advance()
        p.expect(":")
    return ORDER.parse_value(p), modifier


def _print_order(p: Printer, op: Op, order: str | None, modifier: str | None) -> None:
    p.write(":".join(filter(None, (modifier, order))))


def _parse_schedule(p: Parser) -> tuple[str, str | None, bool, Use | None, Type | None]:
    kind = SCHEDULE.parse_value(p)
    chunk, type = (p.operand(), p.colon_type()) if p.accept("=") else (None, None)
    modifier = SCHEDULE_MODIFIER.parse_value(p) if p.accept(",") else None
    if modifier == "simd":
        return kind, "none", True, chunk, type
    is_simd = modifier is not None and p.accept(",")
    if is_simd:
        p.expect("simd")
    return kind, modifier, is_simd, chunk, type


def _print_schedule(
    p: Printer, op: Op, kind: str | None, modifier: str | None, is_simd: bool, chunk: Value | None, _: object
) -> None:
    first = f"{kind} = {p.typed_names([chunk])}" if chunk else kind
    p.write(", ".join(filter(None, (first, modifier, "simd" if is_simd else None))))


class _Captures:
    """`name(mod: inscan, byref @recipe %outer -> %inner, ... : types)`, or nothing if `name` is not next."""

    def __init__(self, p: Parser, name: str) -> None:
        self.modifier: str | None = None
        self.by_reference: list[bool] = []
        self.symbols: list[Attribute] = []
        self.uses: list[Use] = []
        self.arguments: list[Argument] = []
        self.types: list[Type] = []
        if not p.accept(name):
            return
        p.expect("(")
        if name == "reduction" and p.accept("mod"):
            p.expect(":")
            self.modifier = REDUCTION_MODIFIER.parse_value(p)
            p.expect(",")
        p.separated(lambda: self._parse_one(p))
        p.expect(":")
        self.types = p.types()
        if len(self.types) != len(self.uses):
            raise p.error(f"invalid `{name}` format")
        p.expect(")")
        for argument, type in zip(self.arguments, self.types, strict=True):
            argument.type = type

    def _parse_one(self, p: Parser) -> None:
        self.by_reference.append(p.accept("byref"))
        self.symbols.append(p.attribute())
        self.uses.append(p.operand())
        p.expect("->")
        self.arguments.append(p.argument())


def _parse_body(p: Parser) -> tuple[object, ...]:
    """Gives the fields in the order in which `BODY` lists them."""
    private = _Captures(p, "private")
    needs_barrier = p.accept("private_barrier")
    reduced = _Captures(p, "reduction")
    body = p.region(private.arguments + reduced.arguments)
    privates = private.uses, private.types, private.symbols or None, needs_barrier
    reductions = reduced.modifier, reduced.uses, reduced.types, reduced.by_reference or None, reduced.symbols or None
    return body, *privates, *reductions


def _captures_text(p: Printer, recipes: Sequence[str], values: Values, arguments: Values) -> str:
    rows = zip(recipes, values, arguments, strict=True)
    items = ", ".join(f"{recipe} {p.name(value)} -> {p.name(argument)}" for recipe, value, argument in rows)
    return f"{items} : {types_text([value.type for value in values])}"


def _print_body(
    p: Printer,
    op: Op,
    body: Region,
    privates: Values,
    private_types: Types,
    privatizers: Sequence[SymbolRef] | None,
    needs_barrier: bool,
    modifier: str | None,
    reduced: Values,
    reduced_types: Types,
    by_reference: Sequence[int] | None,
    reductions: Sequence[SymbolRef] | None,
) -> None:
    count = len(privates)
    if privates:
        recipes = [symbol.text for symbol in privatizers or ()]
        p.write(f"private({_captures_text(p, recipes, privates, body.args[:count])}) ")
        p.write("private_barrier " if needs_barrier else "")
    if reduced:
        pairs = zip(by_reference or [False] * len(reduced), reductions or (), strict=True)
        recipes = [f"byref {symbol.text}" if flag else symbol.text for flag, symbol in pairs]
        head = f"mod: {modifier}, " if modifier else ""
        p.write(f"reduction({head}{_captures_text(p, recipes, reduced, body.args[count:])}) ")
    p.region(body, entry_args=False)


_ALLOCATIONS = Directive(_parse_allocations, _print_allocations)
ALLOCATE = (
    f"`allocate` `(` {_ALLOCATIONS}($allocate_vars, type($allocate_vars), $allocator_vars, type($allocator_vars)) `)`"
)
BINDING = Directive(PROC_BIND.parse_value, lambda p, op, kind: p.write(kind))
LINEAR = Directive(_parse_linear, _print_linear)
ORDERING = Directive(_parse_order, _print_order)
SCHEDULING = Directive(_parse_schedule, _print_schedule)
BODY = f"""{Directive(_parse_body, _print_body)}($region, $private_vars, type($private_vars), $private_syms,
    $private_needs_barrier, $reduction_mod, $reduction_vars, type($reduction_vars),
    $reduction_byref, $reduction_syms)"""
