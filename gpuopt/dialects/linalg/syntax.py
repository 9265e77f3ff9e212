"""The syntax that structured ops share: `{...} ins(%a : type) outs(%b : type)`."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.ir import Attribute, DenseArrayAttr, DictAttr, Op, Parser, Printer, Type, Use, Value, i32, results_text
from gpuopt.ir.lazy import Memo

SEGMENTS = "operandSegmentSizes"
segment_sizes: Memo[tuple[int, ...], Attribute] = Memo(lambda sizes: DenseArrayAttr(i32, sizes))


def _parse_group(p: Parser, word: str) -> tuple[list[Use], list[Type], int]:
    if not p.accept(word):
        return [], [], p.pos
    p.expect("(")
    start, uses = p.pos, p.operands()
    p.expect(":")
    types = p.types()
    p.expect(")")
    return uses, types, start


def _check_properties(p: Parser, kind: type[Op], given: dict[str, Attribute]) -> None:
    """Those written as `<{...}>`."""
    for field in kind.declaration.props:
        attr = given.get(field.key)
        if attr is not None and not field.kind.stores(attr):
            fault = f"Invalid attribute `{field.key}` in property conversion: {attr}"
            raise p.plain_error(f"invalid properties {DictAttr.of(given)} for op {kind.name}: {fault}", p.op_start)


def parse_operands(p: Parser, kind: type[Op], attrs: dict[str, Attribute]) -> tuple[list[Value], list[Value]]:
    """The inputs and the inits. The attributes that stand before them are added to `attrs`."""
    properties = None
    if p.accept("<"):
        properties = parse_dictionary(p)
        p.expect(">")
    start = p.pos
    attrs.update(p.attr_dict())
    given_inputs, given_inits = _parse_group(p, "ins"), _parse_group(p, "outs")
    inputs, inits = p.resolve_all(*given_inputs), p.resolve_all(*given_inits)
    if properties is not None:
        _check_properties(p, kind, {**properties, SEGMENTS: segment_sizes[len(inputs), len(inits)]})
        attrs.update(properties)
    for field in kind.declaration.props:
        attr = attrs.get(field.key)
        if attr is not None and not field.kind.members[attr]:
            raise p.error(f"'{kind.name}' op {field.unsatisfied}", start)
    return inputs, inits


def parse_dictionary(p: Parser) -> dict[str, Attribute]:
    """`{...}`, or an alias of one."""
    start, attr = p.pos, p.attribute()
    if not isinstance(attr, DictAttr):
        raise p.error("invalid kind of attribute specified", start)
    return dict(attr.items)


def operands_text(p: Printer, inputs: Sequence[Value], inits: Sequence[Value]) -> str:
    text = f" ins({p.typed_names(inputs)})" if inputs else ""
    return f"{text} outs({p.typed_names(inits)})" if inits else text


def result_types_text(op: Op) -> str:
    return f" -> {results_text(op.result_types)}" if op.results else ""
