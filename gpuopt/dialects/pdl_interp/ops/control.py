"""Matchers and rewriters, and the tests and switches on which they branch."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.pdl.types import ATTRIBUTE, HANDLE, OPERATION, RANGE, TYPE, TYPES, RangeHandle, single_of
from gpuopt.interfaces.functions import PlainFunction
from gpuopt.ir import (
    ISOLATED,
    PURE,
    SYMBOL,
    TERMINATOR,
    Attribute,
    Block,
    DenseAttr,
    Op,
    Parser,
    Printer,
    Region,
    Results,
    SymbolRef,
    Type,
    Value,
    i16,
    operand,
    operands,
    prop,
    properties,
    region,
    results,
    successor,
    successors,
)
from gpuopt.ir.properties import ANY_ATTR, ARRAY, BOOL, FLAG, I32, STRING, STRING_LIST, SYMBOL_REF, TYPE_LIST, Number

_BRANCHES = "attr-dict `->` successors"
_CASES = "`to` $case_values `(` $cases `)` attr-dict `->` $default"


class Func(PlainFunction, name="pdl_interp.func", traits=SYMBOL | ISOLATED):
    """A matcher, or a rewriter."""

    sym_visibility: str | None = prop(STRING, optional=True, discardable=True)


class Test(Op, traits=TERMINATOR):
    """The base of the ops that go one way if something holds, and else another."""

    on_true: Block = successor()
    on_false: Block = successor()


class Switch(Op, traits=TERMINATOR | PURE):
    """The base of the ops that have a way for each of some values."""

    default: Block = successor()
    cases: Sequence[Block] = successors()
    case_values: Sequence[Attribute] | DenseAttr = prop(ARRAY, "caseValues")

    def verify(self) -> None:
        values = self.case_values
        count = values.type.size if isinstance(values, DenseAttr) else len(values)
        if count != len(self.cases):
            got = f"got {len(self.cases)} but expected {count}"
            raise self.error(f"expected number of cases to match the number of case values, {got}")


class _CountTest(Test, traits=PURE):
    input_op: Value = operand(OPERATION)
    count: int = prop(I32)
    at_least: bool = prop(FLAG, "compareAtLeast")
    syntax = f"`of` $input_op `is` (`at_least` $at_least^)? $count {_BRANCHES}"


class _CountSwitch(Switch):
    input_op: Value = operand(OPERATION)
    case_values: Sequence[Attribute] | DenseAttr = prop(DenseAttr, "caseValues")
    syntax = f"`of` $input_op {_CASES}"


class ApplyConstraint(Test, name="pdl_interp.apply_constraint"):
    """Asks a native constraint."""

    target: str = prop(STRING, "name")
    args: Sequence[Value] = operands(HANDLE)
    outs: Results = results(HANDLE)
    is_negated: bool = prop(BOOL, "isNegated", default=False)
    syntax = f"$target `(` $args `:` type($args) `)` (`:` type($outs)^)? {_BRANCHES}"


class AreEqual(Test, name="pdl_interp.are_equal", traits=PURE):
    """Whether two handles are to the same thing."""

    lhs: Value = operand(HANDLE)
    rhs: Value = operand(like="lhs")
    syntax = f"operands `:` type($lhs) {_BRANCHES}"


class CheckAttribute(Test, name="pdl_interp.check_attribute", traits=PURE):
    """Whether an attribute is this one."""

    attribute: Value = operand(ATTRIBUTE)
    wanted: Attribute = prop(ANY_ATTR, "constantValue")
    syntax = f"$attribute `is` $wanted {_BRANCHES}"


class CheckOperandCount(_CountTest, name="pdl_interp.check_operand_count"):
    """Whether an op has so many operands."""


class CheckResultCount(_CountTest, name="pdl_interp.check_result_count"):
    """Whether an op has so many results."""


class CheckOperationName(Test, name="pdl_interp.check_operation_name", traits=PURE):
    """Whether an op has this name."""

    input_op: Value = operand(OPERATION)
    target: str = prop(STRING, "name")
    syntax = f"`of` $input_op `is` $target {_BRANCHES}"


class CheckType(Test, name="pdl_interp.check_type", traits=PURE):
    """Whether a type is this one."""

    value: Value = operand(TYPE)
    type: Type = prop(properties.TYPE)
    syntax = f"$value `is` $type {_BRANCHES}"


class CheckTypes(Test, name="pdl_interp.check_types", traits=PURE):
    """Whether some types are these."""

    value: Value = operand(TYPES)
    types: Sequence[Type] = prop(TYPE_LIST)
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
    rewriter: SymbolRef = prop(SYMBOL_REF)
    benefit: int = prop(Number(i16))
    dest: Block = successor()
    root: str | None = prop(STRING, "rootKind", optional=True)
    generated: Sequence[str] | None = prop(STRING_LIST, "generatedOps", optional=True)
    syntax = """$rewriter (`(` $inputs^ `:` type($inputs) `)`)? `:` `benefit` `(` $benefit `)` `,`
        (`generatedOps` `(` $generated^ `)` `,`)? `loc` `(` `[` $matched `]` `)` (`,` `root` `(` $root^ `)`)?
        attr-dict `->` $dest"""


class ForEach(Op, name="pdl_interp.foreach", traits=TERMINATOR):
    """Runs its region for each element of a range, and then goes to a block."""

    values: Value = operand(RANGE)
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
