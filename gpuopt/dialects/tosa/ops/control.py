"""The tosa ops for control flow and state, and the one for operators of a back end's own."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.tosa.attributes import INDEX_ELEMENTS
from gpuopt.dialects.tosa.known import sizes
from gpuopt.dialects.tosa.ops.operators import Operator
from gpuopt.dialects.tosa.types import BOOLS, NUMBERS
from gpuopt.interfaces.flow import assignments_text, parse_assignments
from gpuopt.ir import (
    DYNAMIC,
    PURE,
    RECURSIVE_EFFECTS,
    SINGLE_BLOCK,
    SYMBOL,
    TERMINATOR,
    Argument,
    Attribute,
    DenseAttr,
    Directive,
    ElementsAttr,
    FunctionType,
    Op,
    Parser,
    Printer,
    Region,
    Result,
    Results,
    TensorType,
    Type,
    Use,
    Value,
    element_of,
    index,
    operand,
    operands,
    prop,
    region,
    result,
    results,
    results_text,
    types_text,
)
from gpuopt.ir.builtin.types import shapes_compatible
from gpuopt.ir.properties import ANY_ATTR, STRING, SYMBOL_NAME, TYPE
from gpuopt.ir.symbols import lookup


class Yield(Op, name="tosa.yield", traits=TERMINATOR | PURE):
    """Ends a region with its results."""

    inputs: Sequence[Value] = operands(NUMBERS)
    syntax = "$inputs attr-dict `:` type($inputs)"


def _parse_assignments(p: Parser) -> tuple[list[Argument], list[Use]]:
    """`(%a = %x, %b = %y)`, if that is next."""
    return parse_assignments(p) if p.token == "(" else ([], [])


def _assignments_text(p: Printer, entry: Region, values: Sequence[Value]) -> str:
    return f" {assignments_text(p, entry.args, values)}" if values or entry.args else ""


def _yielded(op: Op, body: Region) -> Sequence[Value]:
    if not isinstance(end := body.entry.terminator, Yield):
        raise op.error("expects regions to end with 'tosa.yield'")
    return end.inputs


def _verify_alike(op: Op, name: str, values: Sequence[Value], other_name: str, others: Sequence[Value]) -> None:
    if len(values) != len(others):
        raise op.error(f"require same number of values in {name} ({len(values)}) and {other_name} ({len(others)})")
    for value, other in zip(values, others, strict=True):
        first, second = element_of(value.type), element_of(other.type)
        if first is not second:
            raise op.error(f"require same element type for {name} ('{first}') and {other_name} ('{second}')")
        if not shapes_compatible(value.type, other.type):
            raise op.error(f"require same shapes for {name} ('{value.type}') and {other_name} ('{other.type}')")


def _verify_condition(op: Op, name: str, value: Value) -> None:
    if not BOOLS.holds(value.type) or set(sizes(value)) - {1, DYNAMIC}:
        raise op.error(f"{name} must be a size 1 tensor, got '{value.type}'")


class If(Op, name="tosa.cond_if", traits=RECURSIVE_EFFECTS | SINGLE_BLOCK):
    """Runs one of two regions, with the inputs as its arguments."""

    condition: Value = operand(BOOLS)
    input_list: Sequence[Value] = operands(NUMBERS)
    output_list: Results = results(NUMBERS)
    then_graph: Region = region(1, 1)
    else_graph: Region = region(1, 1)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        use = p.operand()
        start = p.pos
        _, uses = _parse_assignments(p)
        condition = p.resolve(use, p.colon_type())
        type = p.function_type() if uses else FunctionType((), tuple(p.arrow_types()))
        inputs = p.resolve_all(uses, type.inputs, start)
        regions = [p.region(), p.region() if p.accept("else") else Region()]
        return cls.create([condition, *inputs], type.results, p.attr_dict(), regions)

    def print(self, p: Printer) -> None:
        inputs = self.input_list
        p.write(
            f" {p.name(self.condition)}{_assignments_text(p, self.then_graph, inputs)} : {self.condition.type.text}"
        )
        if inputs:
            p.write(f" ({types_text(self.operand_types[1:])})")
        p.write(f" -> {results_text(self.result_types)} ")
        p.region(self.then_graph)
        p.write(" else ")
        p.region(self.else_graph)
        p.attr_dict(self)

    def verify(self) -> None:
        for name, body in ("then_graph", self.then_graph), ("else_graph", self.else_graph):
            _verify_alike(self, f"'{name}' arguments", body.args, "'input_list'", self.input_list)
            _verify_alike(self, f"'{name}' results", _yielded(self, body), "'output_list'", self.results)
        _verify_condition(self, "'condition'", self.condition)


class While(Op, name="tosa.while_loop", traits=RECURSIVE_EFFECTS | SINGLE_BLOCK):
    """Passes tensors through the body for as long as the first region says so."""

    input_list: Sequence[Value] = operands(NUMBERS)
    output_list: Results = results(NUMBERS)
    cond_graph: Region = region(1, 1)
    body_graph: Region = region(1, 1)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start = p.pos
        arguments, uses = _parse_assignments(p)
        p.expect(":")
        type = p.function_type()
        inputs = p.resolve_all(uses, type.inputs, start)
        for argument, value in zip(arguments, inputs, strict=True):
            argument.type = value.type
        condition = p.region(arguments)
        p.expect("do")
        body = p.region()
        return cls.create(inputs, type.results, p.attr_dict(keyword=True), [condition, body])

    def print(self, p: Printer) -> None:
        type = FunctionType(self.operand_types, self.result_types)
        p.write(f"{_assignments_text(p, self.cond_graph, self.operands)} : {type.text} ")
        p.region(self.cond_graph, entry_args=False)
        p.write(" do ")
        p.region(self.body_graph)
        p.attr_dict(self, keyword=True)

    def verify(self) -> None:
        _verify_alike(self, "'input_list'", self.operands, "'output_list'", self.results)
        for name, body in ("cond_graph", self.cond_graph), ("body_graph", self.body_graph):
            _verify_alike(self, f"'{name}' arguments", body.args, "'input_list'", self.operands)
        _verify_alike(self, "'body_graph' results", _yielded(self, self.body_graph), "'input_list'", self.operands)
        if len(conditions := _yielded(self, self.cond_graph)) != 1:
            raise self.error("require 'cond_graph' only have one result")
        _verify_condition(self, "'cond_graph' result", conditions[0])


def _parse_contents(p: Parser) -> tuple[DenseAttr, Type, Attribute | None]:
    start = p.pos
    value = p.attribute() if p.accept("=") else None
    if value is None:
        type = p.colon_type()
    elif isinstance(value, ElementsAttr):
        type = value.type
    else:
        type = None
    if not isinstance(type, TensorType):
        raise p.error("expected ranked type", start)
    shape = [max(size, -1) for size in type.shape]
    return DenseAttr.of(TensorType((type.rank,), index), shape), type.element, value


def _print_contents(p: Printer, op: Variable, shape: DenseAttr, element: Type, value: Attribute | None) -> None:
    p.write(f"= {value.text}" if value else f": {op.tensor_type.text}")


_CONTENTS = Directive(_parse_contents, _print_contents)


class Variable(Op, name="tosa.variable", traits=SYMBOL):
    """A tensor that lasts from one run of the graph to the next."""

    sym_name: str = prop(SYMBOL_NAME)
    var_shape: DenseAttr = prop(INDEX_ELEMENTS)
    type: Type = prop(TYPE)
    initial_value: Attribute | None = prop(ANY_ATTR, optional=True)
    syntax = f"$sym_name attr-dict {_CONTENTS}($var_shape, $type, $initial_value)"

    @property
    def tensor_type(self) -> TensorType:
        return TensorType(tuple(DYNAMIC if size < 0 else size for size in self.var_shape.values()), self.type)


class VariableAccess(Op):
    variable: str = prop(SYMBOL_NAME, "name")

    def verify_symbols(self) -> None:
        if not isinstance(found := lookup(self, self.variable), Variable):
            raise self.error(f"'{self.variable}' has not been declared by 'tosa.variable'")
        [type] = self.operand_types + self.result_types
        if element_of(type) is not found.type or not shapes_compatible(type, found.tensor_type):
            raise self.error(f"requires the type of the variable ('{found.tensor_type}'), got '{type}'")


class VariableWrite(VariableAccess, name="tosa.variable_write"):
    """Gives a variable a new value."""

    input1: Value = operand(NUMBERS)
    syntax = "$variable attr-dict `,` $input1 `:` type($input1)"


class VariableRead(VariableAccess, name="tosa.variable_read"):
    """The value that a variable has now."""

    output1: Result = result(NUMBERS)
    syntax = "$variable attr-dict `:` type($output1)"


class Custom(Op, name="tosa.custom"):
    """An operator that only some back end knows."""

    operator_name: str = prop(STRING)
    domain_name: str = prop(STRING)
    implementation_attrs: str = prop(STRING)
    input_list: Sequence[Value] = operands(NUMBERS)
    output_list: Results = results(NUMBERS)
    syntax = Operator.syntax
