"""Pieces of syntax that several families of transform ops share."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.interfaces.views import index_list_text, mixed, parse_index_list
from gpuopt.ir import DYNAMIC, Directive, Op, Parser, Printer, Type, Use, Value

SIGNATURE = "attr-dict `:` functional-type(operands, results)"


def _parse_argument_type(p: Parser) -> tuple[Type, bool]:
    """`type`, or `(type) ->`; and whether results follow."""
    if not p.accept("("):
        return p.type(), False
    argument = p.type()
    p.expect(")")
    p.expect("->")
    return argument, True


def _parse_optional_result(p: Parser) -> tuple[Type, Type | None]:
    argument, has_result = _parse_argument_type(p)
    return argument, p.type() if has_result else None


def _parse_one_result(p: Parser) -> tuple[Type, Type | None]:
    if p.token != "(":
        p.expect("(")
    return _parse_optional_result(p)


def _parse_any_results(p: Parser) -> tuple[Type, list[Type]]:
    argument, has_results = _parse_argument_type(p)
    if not has_results:
        return argument, []
    return argument, p.delimited("(", p.type, ")") if p.token == "(" else [p.type()]


def _print_results(p: Printer, op: Op, argument: Type, results: Type | list[Type] | None) -> None:
    texts = [each.text for each in op.result_types]
    listed = texts[0] if len(texts) == 1 else f"({', '.join(texts)})"
    p.write(f"({argument.text}) -> {listed}" if texts else argument.text)


# `(argument) -> results`, or the argument's type alone if there are no results.
TO_RESULT = Directive(_parse_one_result, _print_results)
TO_OPTIONAL_RESULT = Directive(_parse_optional_result, _print_results)
TO_RESULTS = Directive(_parse_any_results, _print_results)


def to_like_results(count: int) -> Directive:
    """`(argument) -> result`, for so many results of one type."""

    def parse(p: Parser) -> tuple[Type, ...]:
        start, signature = p.pos, p.function_type()
        if len(signature.inputs) != 1 or len(signature.results) != 1:
            raise p.error("expects a trailing functional type with one argument and one result", start)
        return *signature.inputs, *signature.results * count

    return Directive(parse, lambda p, op, argument, first, *others: p.write(f"({argument.text}) -> {first.text}"))


def _parse_positions(p: Parser) -> tuple[list[int], bool, bool]:
    if p.accept("all"):
        return [], False, True
    if p.accept("except"):
        return p.delimited("(", p.integer, ")"), True, False
    return p.separated(p.integer), False, False


def _print_positions(p: Printer, op: Op, numbers: Sequence[int], is_inverted: bool, is_all: bool) -> None:
    listed = ", ".join(map(str, numbers))
    if is_all:
        p.write("all")
    else:
        p.write(f"except({listed})" if is_inverted else listed)


POSITIONS = Directive(_parse_positions, _print_positions)  # `0, -1`, `except(0)` or `all`


def _parse_scalable_list(p: Parser) -> tuple[list[Use], list[int], list[bool]]:
    uses: list[Use] = []
    scalable: list[bool] = []

    def item() -> int:
        scalable.append(p.accept("["))
        number = DYNAMIC
        if p.kind == "PERCENT_ID":
            uses.append(p.operand())
        else:
            number = p.integer()
        if scalable[-1]:
            p.expect("]")
        return number

    return uses, p.delimited("[", item, "]", " in dynamic index list"), scalable


def _print_scalable_list(
    p: Printer, op: Op, values: Sequence[Value], numbers: Sequence[int], scalable: Sequence[bool]
) -> None:
    texts = [p.name(each) if isinstance(each, Value) else str(each) for each in mixed(values, numbers)]
    marked = [f"[{text}]" if is_scalable else text for text, is_scalable in zip(texts, scalable, strict=True)]
    p.write(f"[{', '.join(marked)}]")


SCALABLE_LIST = Directive(_parse_scalable_list, _print_scalable_list)  # `[4, %n, [8]]`


def _parse_packed_list(p: Parser) -> tuple[Use | None, list[Use], Sequence[int]]:
    if p.accept("*"):
        return p.operands_in("(%)")[0], [], ()
    return None, *parse_index_list(p)


def _print_packed_list(
    p: Printer, op: Op, packed: Value | None, values: Sequence[Value], numbers: Sequence[int]
) -> None:
    p.write(f"*({p.name(packed)})" if packed else index_list_text(p, mixed(values, numbers)))


PACKED_LIST = Directive(_parse_packed_list, _print_packed_list)  # `[4, %n]`, or `*(%all)` for one handle to them all
