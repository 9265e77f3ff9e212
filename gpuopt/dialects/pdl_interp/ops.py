"""The pdl_interp dialect's ops: tests that branch, ops that walk the matched IR, and ops that rewrite it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gpuopt.dialects.pdl.types import (
    ATTRIBUTE,
    HANDLE,
    OPERATION,
    TYPE,
    TYPE_OR_TYPES,
    TYPES,
    TYPES_OR_VALUES,
    VALUE,
    VALUE_OR_VALUES,
    OperationHandle,
    RangeHandle,
    ValueHandle,
    single_of,
)
from gpuopt.interfaces.functions import PlainFunction
from gpuopt.ir import (
    ISOLATED,
    PURE,
    SYMBOL,
    TERMINATOR,
    Attribute,
    Block,
    DenseAttr,
    Directive,
    Op,
    Parser,
    Printer,
    Region,
    Result,
    Results,
    SymbolRef,
    Type,
    Use,
    Value,
    i16,
    operand,
    operands,
    prop,
    properties as kinds,
    quote,
    region,
    result,
    results,
    successor,
    successors,
)
from gpuopt.ir.constraints import instance_of

_RANGE = instance_of(RangeHandle, "range of pdl type values")
_STRINGS = kinds.ArrayOf(kinds.STRING, "string array attribute")
_TYPES = kinds.ArrayOf(kinds.TYPE, "type array attribute")
_BRANCHES = "attr-dict `->` successors"
_CASES = "`to` $case_values `(` $cases `)` attr-dict `->` $default"


class Func(PlainFunction, name="pdl_interp.func", traits=SYMBOL | ISOLATED):
    """A matcher, or a rewriter."""

    sym_visibility: str | None = prop(kinds.STRING, optional=True, discardable=True)


class Test(Op, traits=TERMINATOR):
    """The base of the ops that go one way if something holds, and else another."""

    on_true: Block = successor()
    on_false: Block = successor()


class Switch(Op, traits=TERMINATOR | PURE):
    """The base of the ops that have a way for each of some values."""

    default: Block = successor()
    cases: Sequence[Block] = successors()
    case_values: Any = prop(kinds.ARRAY, "caseValues")

    def verify(self) -> None:
        values = self.case_values
        count = values.type.size if isinstance(values, DenseAttr) else len(values)
        if count != len(self.cases):
            got = f"got {len(self.cases)} but expected {count}"
            raise self.error(f"expected number of cases to match the number of case values, {got}")


class _CountTest(Test, traits=PURE):
    input_op: Value = operand(OPERATION)
    count: int = prop(kinds.I32)
    at_least: bool = prop(kinds.FLAG, "compareAtLeast")
    syntax = f"`of` $input_op `is` (`at_least` $at_least^)? $count {_BRANCHES}"


class _CountSwitch(Switch):
    input_op: Value = operand(OPERATION)
    case_values: Any = prop(DenseAttr, "caseValues")
    syntax = f"`of` $input_op {_CASES}"


class _GetOne(Op, traits=PURE):
    input_op: Value = operand(OPERATION)
    index: int = prop(kinds.I32)
    value: Result = result(VALUE)
    syntax = "$index `of` $input_op attr-dict"


class _GetGroup(Op, traits=PURE):
    input_op: Value = operand(OPERATION)
    value: Result = result(VALUE_OR_VALUES)
    index: int | None = prop(kinds.I32, optional=True)
    syntax = "($index^)? `of` $input_op `:` type($value) attr-dict"


def _parse_attributes(p: Parser) -> tuple[list[Use], list[str]]:
    def entry() -> tuple[str, Use]:
        name = p.string()
        p.expect("=")
        return name, p.operand()

    entries = p.delimited("{", entry, "}") if p.token == "{" else []
    return [use for _, use in entries], [name for name, _ in entries]


def _print_attributes(p: Printer, op: Op, values: Sequence[Value], names: Sequence[str]) -> None:
    if names:
        p.write(
            " {"
            + ", ".join(f"{quote(name)} = {p.name(value)}" for name, value in zip(names, values, strict=True))
            + "}"
        )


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
    p.write(" -> <inferred>" if is_inferred else f" -> ({p.typed_names(values)})" if values else "")


def _parse_range_type(p: Parser, types: Sequence[Type]) -> Type:
    return RangeHandle(single_of(types[0])) if types and HANDLE.holds(types[0]) else p.colon_type()


def _values_typed_by(type: Type) -> Type:
    return RangeHandle(ValueHandle()) if isinstance(type, RangeHandle) else ValueHandle()


_ATTRIBUTES = Directive(_parse_attributes, _print_attributes)
_RESULT_TYPES = Directive(_parse_result_types, _print_result_types)
_RANGE_TYPE = Directive(_parse_range_type, lambda p, op, types, type: p.write("" if types else f": {type.text}"))


class ApplyConstraint(Test, name="pdl_interp.apply_constraint"):
    """Asks a native constraint."""

    target: str = prop(kinds.STRING, "name")
    args: Sequence[Value] = operands(HANDLE)
    outs: Results = results(HANDLE)
    is_negated: bool = prop(kinds.BOOL, "isNegated", default=False)
    syntax = f"$target `(` $args `:` type($args) `)` (`:` type($outs)^)? {_BRANCHES}"


class AreEqual(Test, name="pdl_interp.are_equal", traits=PURE):
    """Whether two handles are to the same thing."""

    lhs: Value = operand(HANDLE)
    rhs: Value = operand(like="lhs")
    syntax = f"operands `:` type($lhs) {_BRANCHES}"


class CheckAttribute(Test, name="pdl_interp.check_attribute", traits=PURE):
    """Whether an attribute is this one."""

    attribute: Value = operand(ATTRIBUTE)
    wanted: Attribute = prop(kinds.ANY_ATTR, "constantValue")
    syntax = f"$attribute `is` $wanted {_BRANCHES}"


class CheckOperandCount(_CountTest, name="pdl_interp.check_operand_count"):
    """Whether an op has so many operands."""


class CheckResultCount(_CountTest, name="pdl_interp.check_result_count"):
    """Whether an op has so many results."""


class CheckOperationName(Test, name="pdl_interp.check_operation_name", traits=PURE):
    """Whether an op has this name."""

    input_op: Value = operand(OPERATION)
    target: str = prop(kinds.STRING, "name")
    syntax = f"`of` $input_op `is` $target {_BRANCHES}"


class CheckType(Test, name="pdl_interp.check_type", traits=PURE):
    """Whether a type is this one."""

    value: Value = operand(TYPE)
    type: Type = prop(kinds.TYPE)
    syntax = f"$value `is` $type {_BRANCHES}"


class CheckTypes(Test, name="pdl_interp.check_types", traits=PURE):
    """Whether some types are these."""

    value: Value = operand(TYPES)
    types: Sequence[Type] = prop(_TYPES)
    syntax = f"$value `are` $types {_BRANCHES}"


class IsNotNull(Test, name="pdl_interp.is_not_null", traits=PURE):
    """Whether a handle is to anything."""

    value: Value = operand(HANDLE)
    syntax = f"$value `:` type($value) {_BRANCHES}"


class SwitchAttribute(Switch, name="pdl_interp.switch_attribute"):
    """By an attribute."""

    attribute: Value = operand(ATTRIBUTE)
    syntax = f"$attribute {_CASES}"


class SwitchOperandCount(_CountSwitch, name="pdl_interp.switch_operand_count"):
    """By the number of an op's operands."""


class SwitchResultCount(_CountSwitch, name="pdl_interp.switch_result_count"):
    """By the number of an op's results."""


class SwitchOperationName(Switch, name="pdl_interp.switch_operation_name"):
    """By an op's name."""

    input_op: Value = operand(OPERATION)
    syntax = f"`of` $input_op {_CASES}"


class SwitchType(Switch, name="pdl_interp.switch_type"):
    """By a type."""

    value: Value = operand(TYPE)
    syntax = f"$value {_CASES}"


class SwitchTypes(Switch, name="pdl_interp.switch_types"):
    """By some types."""

    value: Value = operand(TYPES)
    syntax = f"$value {_CASES}"


class Branch(Op, name="pdl_interp.branch", traits=TERMINATOR | PURE):
    """Goes to a block."""

    dest: Block = successor()
    syntax = "$dest attr-dict"


class Continue(Op, name="pdl_interp.continue", traits=TERMINATOR | PURE):
    """Goes on with the next element of a `pdl_interp.foreach`."""

    parents = ("pdl_interp.foreach",)
    syntax = "attr-dict"


class Finalize(Op, name="pdl_interp.finalize", traits=TERMINATOR | PURE):
    """Ends a matcher or a rewriter."""

    syntax = "attr-dict"


class RecordMatch(Op, name="pdl_interp.record_match", traits=TERMINATOR):
    """Notes that a pattern has matched, with what its rewriter needs."""

    inputs: Sequence[Value] = operands(HANDLE)
    matched: Sequence[Value] = operands(OPERATION)
    rewriter: SymbolRef = prop(kinds.SYMBOL_REF)
    benefit: int = prop(kinds.Number(i16))
    dest: Block = successor()
    root: str | None = prop(kinds.STRING, "rootKind", optional=True)
    generated: Sequence[str] | None = prop(_STRINGS, "generatedOps", optional=True)
    syntax = """$rewriter (`(` $inputs^ `:` type($inputs) `)`)? `:` `benefit` `(` $benefit `)` `,`
        (`generatedOps` `(` $generated^ `)` `,`)? `loc` `(` `[` $matched `]` `)` (`,` `root` `(` $root^ `)`)?
        attr-dict `->` $dest"""


class Extract(Op, name="pdl_interp.extract", traits=PURE):
    """One element of a range."""

    range: Value = operand(_RANGE, like="out", via=RangeHandle)
    index: int = prop(kinds.I32)
    out: Result = result(HANDLE)
    syntax = "$index `of` $range `:` type($out) attr-dict"


class GetAttribute(Op, name="pdl_interp.get_attribute", traits=PURE):
    """An op's attribute of this name."""

    input_op: Value = operand(OPERATION)
    target: str = prop(kinds.STRING, "name")
    attribute: Result = result(ATTRIBUTE)
    syntax = "$target `of` $input_op attr-dict"


class GetAttributeType(Op, name="pdl_interp.get_attribute_type", traits=PURE):
    """The type of an attribute."""

    value: Value = operand(ATTRIBUTE)
    out: Result = result(TYPE)
    syntax = "`of` $value attr-dict"


class GetDefiningOp(Op, name="pdl_interp.get_defining_op", traits=PURE):
    """The op that a value is a result of."""

    value: Value = operand(VALUE_OR_VALUES)
    out: Result = result(OPERATION)
    syntax = "`of` $value `:` type($value) attr-dict"


class GetOperand(_GetOne, name="pdl_interp.get_operand"):
    """One operand."""


class GetResult(_GetOne, name="pdl_interp.get_result"):
    """One result."""


class GetOperands(_GetGroup, name="pdl_interp.get_operands"):
    """One group of operands, or all."""


class GetResults(_GetGroup, name="pdl_interp.get_results"):
    """One group of results, or all."""


class GetUsers(Op, name="pdl_interp.get_users", traits=PURE):
    """The ops that use a value."""

    value: Value = operand(VALUE_OR_VALUES)
    out: Result = result(RangeHandle(OperationHandle()))
    syntax = "`of` $value `:` type($value) attr-dict"


class GetValueType(Op, name="pdl_interp.get_value_type", traits=PURE):
    """The type of each value."""

    value: Value = operand(VALUE_OR_VALUES, like="out", via=_values_typed_by)
    out: Result = result(TYPE_OR_TYPES)
    syntax = "`of` $value `:` type($out) attr-dict"


class ApplyRewrite(Op, name="pdl_interp.apply_rewrite"):
    """Calls a native rewriter."""

    target: str = prop(kinds.STRING, "name")
    args: Sequence[Value] = operands(HANDLE)
    outs: Results = results(HANDLE)
    syntax = "$target (`(` $args^ `:` type($args) `)`)? (`:` type($outs)^)? attr-dict"


class CreateAttribute(Op, name="pdl_interp.create_attribute", traits=PURE):
    """A handle to this attribute."""

    value: Attribute = prop(kinds.ANY_ATTR)
    attribute: Result = result(ATTRIBUTE)
    syntax = "$value attr-dict-with-keyword"


class CreateType(Op, name="pdl_interp.create_type", traits=PURE):
    """A handle to this type."""

    value: Type = prop(kinds.TYPE)
    out: Result = result(TYPE)
    syntax = "$value attr-dict"


class CreateTypes(Op, name="pdl_interp.create_types", traits=PURE):
    """A handle to these types."""

    value: Sequence[Type] = prop(_TYPES)
    out: Result = result(TYPES)
    syntax = "$value attr-dict"


class CreateRange(Op, name="pdl_interp.create_range", traits=PURE):
    """Joins handles and ranges into one range."""

    arguments: Sequence[Value] = operands(HANDLE)
    out: Result = result(TYPES_OR_VALUES)
    syntax = f"($arguments^ `:` type($arguments))? {_RANGE_TYPE}(ref(type($arguments)), type($out)) attr-dict"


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

    target: str = prop(kinds.STRING, "name")
    inputs: Sequence[Value] = operands(VALUE_OR_VALUES)
    attributes: Sequence[Value] = operands(ATTRIBUTE)
    types: Sequence[Value] = operands(TYPE_OR_TYPES)
    keys: Sequence[str] = prop(_STRINGS, "inputAttributeNames")
    out: Result = result(OPERATION)
    is_inferred: bool = prop(kinds.FLAG, "inferredResultTypes")
    syntax = f"""$target (`(` $inputs^ `:` type($inputs) `)`)? `` {_ATTRIBUTES}($attributes, $keys)
        {_RESULT_TYPES}($types, type($types), $is_inferred) attr-dict"""

    def verify(self) -> None:
        if len(self.keys) != len(self.attributes):
            raise self.error("expected a name for each attribute")
        if self.is_inferred and self.types:
            raise self.error("with inferred results cannot also have explicit result types")


class ForEach(Op, name="pdl_interp.foreach", traits=TERMINATOR):
    """Runs its region for each element of a range, and then goes to a block."""

    values: Value = operand(_RANGE)
    dest: Block = successor()
    region: Region = region(1)

    @classmethod
    def parse(cls, p: Parser) -> Op:
        start, element = p.pos, p.argument(typed=True)
        if not element.type or not HANDLE.holds(element.type) or isinstance(element.type, RangeHandle):
            raise p.error("expected a handle to one thing", start)
        p.expect("in")
        values = p.resolve(p.operand(), RangeHandle(single_of(element.type)))
        body, attrs = p.region([element]), p.attr_dict()
        p.expect("->")
        return cls.create([values], (), attrs, [body], [p.successor()])

    def print(self, p: Printer) -> None:
        p.write(f" {p.typed_names(self.region.args)} in {p.name(self.values)} ")
        p.region(self.region, entry_args=False)
        p.attr_dict(self)
        p.write(f" -> {p.name(self.dest)}")

    def verify(self) -> None:
        if len(self.region.args) != 1:
            raise self.error("requires exactly one argument")
        if self.region.args[0].type is not single_of(self.values.type):
            raise self.error("operand must be a range of loop variable type")
