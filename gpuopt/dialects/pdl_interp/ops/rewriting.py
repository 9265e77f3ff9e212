"""The ops that build IR, and replace what was matched."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.pdl.types import (
    ATTRIBUTE,
    HANDLE,
    OPERATION,
    RANGE_TYPE,
    TYPE,
    TYPE_OR_TYPES,
    TYPES,
    TYPES_OR_VALUES,
    VALUE_OR_VALUES,
)
from gpuopt.interfaces.named_values import named_values_text, parse_named_values
from gpuopt.ir import (
    PURE,
    Attribute,
    Directive,
    Op,
    Parser,
    Printer,
    Result,
    Results,
    Type,
    Use,
    Value,
    operand,
    operands,
    prop,
    properties,
    result,
    results,
)
from gpuopt.ir.properties import ANY_ATTR, FLAG, STRING, STRING_LIST, TYPE_LIST


def _parse_result_types(p: Parser) -> tuple[list[Use], list[Type], bool]:
    if not p.accept("->"):
        return [], [], False
    if p.accept("<"):
        p.expect("inferred")
        p.expect(">")
        return [], [], True
    p.expect("(")
    uses = p.operands()
    p.expect(":")
    types = p.types()
    p.expect(")")
    return uses, types, False


def _print_result_types(p: Printer, op: Op, values: Sequence[Value], _: object, is_inferred: bool) -> None:
    if is_inferred:
        p.write(" -> <inferred>")
    elif values:
        p.write(f" -> ({p.typed_names(values)})")


def _print_attributes(p: Printer, op: Op, values: Sequence[Value], names: Sequence[str]) -> None:
    if names:
        p.write(" " + named_values_text(p, values, names))


_ATTRIBUTES = Directive(parse_named_values, _print_attributes)
_RESULT_TYPES = Directive(_parse_result_types, _print_result_types)


class ApplyRewrite(Op, name="pdl_interp.apply_rewrite"):
    """Calls a native rewriter."""

    target: str = prop(STRING, "name")
    args: Sequence[Value] = operands(HANDLE)
    outs: Results = results(HANDLE)
    syntax = "$target (`(` $args^ `:` type($args) `)`)? (`:` type($outs)^)? attr-dict"


class CreateAttribute(Op, name="pdl_interp.create_attribute", traits=PURE):
    """A handle to this attribute."""

    value: Attribute = prop(ANY_ATTR)
    attribute: Result = result(ATTRIBUTE)
    syntax = "$value attr-dict-with-keyword"


class CreateType(Op, name="pdl_interp.create_type", traits=PURE):
    """A handle to this type."""

    value: Type = prop(properties.TYPE)
    out: Result = result(TYPE)
    syntax = "$value attr-dict"


class CreateTypes(Op, name="pdl_interp.create_types", traits=PURE):
    """A handle to these types."""

    value: Sequence[Type] = prop(TYPE_LIST)
    out: Result = result(TYPES)
    syntax = "$value attr-dict"


class CreateRange(Op, name="pdl_interp.create_range", traits=PURE):
    """Joins handles and ranges into one range."""

    arguments: Sequence[Value] = operands(HANDLE)
    out: Result = result(TYPES_OR_VALUES)
    syntax = f"($arguments^ `:` type($arguments))? {RANGE_TYPE}(ref(type($arguments)), type($out)) attr-dict"


class Erase(Op, name="pdl_interp.erase"):
    """Erases an op."""

    input_op: Value = operand(OPERATION)
    syntax = "$input_op attr-dict"


class Replace(Op, name="pdl_interp.replace"):
    """Replaces an op."""

    input_op: Value = operand(OPERATION)
    values: Sequence[Value] = operands(VALUE_OR_VALUES)
    syntax = "$input_op `with` ` ` `(` ($values^ `:` type($values))? `)` attr-dict"


class CreateOperation(Op, name="pdl_interp.create_operation"):
    """Builds an op."""

    target: str = prop(STRING, "name")
    inputs: Sequence[Value] = operands(VALUE_OR_VALUES)
    attributes: Sequence[Value] = operands(ATTRIBUTE)
    types: Sequence[Value] = operands(TYPE_OR_TYPES)
    keys: Sequence[str] = prop(STRING_LIST, "inputAttributeNames")
    out: Result = result(OPERATION)
    is_inferred: bool = prop(FLAG, "inferredResultTypes")
    syntax = f"""$target (`(` $inputs^ `:` type($inputs) `)`)? `` {_ATTRIBUTES}($attributes, $keys)
        {_RESULT_TYPES}($types, type($types), $is_inferred) attr-dict"""

    def verify(self) -> None:
        if len(self.keys) != len(self.attributes):
            raise self.error("expected a name for each attribute")
        if self.is_inferred and self.types:
            raise self.error("with inferred results cannot also have explicit result types")
