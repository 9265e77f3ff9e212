"""The pdl dialect's ops. Outside a `pdl.rewrite` they match IR, and inside one they build it."""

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
    VALUE,
    VALUE_OR_VALUES,
    VALUES,
    OperationHandle,
    RangeHandle,
    ValueHandle,
    single_of,
)
from gpuopt.interfaces.named_values import NAMED_VALUES
from gpuopt.ir import (
    ISOLATED,
    NO_REGION_ARGUMENTS,
    NO_TERMINATOR,
    PURE,
    SINGLE_BLOCK,
    TERMINATOR,
    Attribute,
    Directive,
    Op,
    Parser,
    Region,
    Result,
    Results,
    Type,
    Value,
    i16,
    operand,
    operands,
    optional_operand,
    prop,
    properties,
    region,
    result,
    results,
)
from gpuopt.ir.properties import ANY_ATTR, BOOL, I32, STRING, STRING_LIST, SYMBOL_NAME, TYPE_LIST, Number

_IN_PATTERN, _IN_REWRITE = ("pdl.pattern",), ("pdl.rewrite",)


class Pattern(Op, name="pdl.pattern", traits=ISOLATED | SINGLE_BLOCK):
    """Ops to match, and at its end how to rewrite them."""

    benefit: int = prop(Number(i16).where("whose value is non-negative", lambda value: value >= 0))
    sym_name: str | None = prop(SYMBOL_NAME, optional=True)
    body: Region = region(1, 1, title="bodyRegion")
    syntax = "($sym_name^)? `:` `benefit` `(` $benefit `)` attr-dict-with-keyword $body"
    default_dialect = "pdl"

    def verify_regions(self) -> None:
        ops = self.body.entry.ops
        if not isinstance(ops[-1], Rewrite):
            error = self.error("expected body to terminate with `pdl.rewrite`")
            raise error.note(ops[-1].loc, "see terminator defined here")
        for op in self.body.walk():
            if op.dialect != "pdl":
                error = self.error("expected only `pdl` operations within the pattern body")
                raise error.note(op.loc, "see non-`pdl` operation defined here")
        if not any(isinstance(op, Operation) for op in ops):
            raise self.error("the pattern must contain at least one `pdl.operation`")
        matched = [op for op in ops if isinstance(op, (Operand, Operands, _OfParent, Operation))]
        needed = [op for op in matched if any(map(_is_rewriting, op.result.users))]
        reached = _connected_to(needed[0]) if needed else set()
        for op in needed:
            if op not in reached:
                error = self.error("the operations must form a connected component")
                raise error.note(op.loc, "see a disconnected value / operation here")


def _is_rewriting(op: Op) -> bool:
    return isinstance(op, Rewrite) or isinstance(op.parent_op, Rewrite)


def _connected_to(start: Op) -> set[Op]:
    reached, pending = set(), [start]
    while pending:
        op = pending.pop()
        if op not in reached and not _is_rewriting(op):
            reached.add(op)
            if isinstance(op, Operation):
                inputs = op.operand_values
            elif isinstance(op, _OfParent):
                inputs = op.operands
            else:
                inputs = ()
            pending += [value.op for value in inputs if value.op]
            pending += [user for value in op.results for user in value.users]
    return reached


class Rewrite(Op, name="pdl.rewrite", traits=TERMINATOR | NO_TERMINATOR | NO_REGION_ARGUMENTS):
    """What becomes of a match: its body says, or a function of the host."""

    root: Value | None = optional_operand(OPERATION)
    args: Sequence[Value] = operands(HANDLE)
    body: Region = region(title="bodyRegion")
    function: str | None = prop(STRING, "name", optional=True)
    syntax = """($root^)? (`with` $function^ (`(` $args^ `:` type($args) `)`)?)? ($body^)? attr-dict-with-keyword"""
    parents = _IN_PATTERN
    default_dialect = "pdl"

    def verify(self) -> None:
        if self.body.first is not self.body.last:  # not by the trait, with which `{}` would be read as a block
            raise self.error("expects region #0 to have 0 or 1 blocks")
        if self.function is not None and not self.body.is_empty:
            raise self.error("expected rewrite region to be empty when rewrite is external")
        if self.function is None and self.body.is_empty:
            raise self.error("expected rewrite region to be non-empty if external name is not specified")
        if self.function is None and self.args:
            raise self.error("expected no external arguments when the rewrite is specified inline")


def _is_bound(op: Op) -> bool:
    return any(not isinstance(user, _OfParent) or _is_bound(user) for user in op.result.users)


class _Matched(Op):
    """Unless it is a constant, only a user can say what it stands for."""

    def verify_bound(self) -> None:
        if isinstance(self.parent_op, Pattern) and not _is_bound(self):
            raise self.error("expected a bindable user when defined in the matcher body of a `pdl.pattern`")

    def verify_context(self) -> None:
        self.verify_bound()


class Operand(_Matched, name="pdl.operand"):
    """Any value, or any of a type."""

    value_type: Value | None = optional_operand(TYPE)
    out: Result = result(VALUE)
    syntax = "(`:` $value_type^)? attr-dict"
    parents = _IN_PATTERN


class Operands(_Matched, name="pdl.operands"):
    """Any number of values."""

    value_type: Value | None = optional_operand(TYPES)
    out: Result = result(VALUES)
    syntax = "(`:` $value_type^)? attr-dict"
    parents = _IN_PATTERN


class _OfTypes(_Matched):
    def verify_context(self) -> None:
        if not self.is_constant:
            self.verify_bound()

    @property
    def is_constant(self) -> bool:
        return self.property_attrs[0] is not None


class TypeOp(_OfTypes, name="pdl.type"):
    """Any type, or a given one."""

    out: Result = result(TYPE)
    given: Type | None = prop(properties.TYPE, "constantType", optional=True)
    syntax = "attr-dict (`:` $given^)?"


class Types(_OfTypes, name="pdl.types"):
    """Any number of types, or given ones."""

    out: Result = result(TYPES)
    given: Sequence[Type] | None = prop(TYPE_LIST, "constantTypes", optional=True)
    syntax = "attr-dict (`:` $given^)?"


class AttributeOp(_Matched, name="pdl.attribute"):
    """Any attribute, any of a type, or a given one."""

    value_type: Value | None = optional_operand(TYPE)
    out: Result = result(ATTRIBUTE)
    value: Attribute | None = prop(ANY_ATTR, optional=True)
    syntax = "(`:` $value_type^)? (`=` $value^)? attr-dict-with-keyword"

    def verify_context(self) -> None:
        if self.value is not None:
            if self.value_type is not None:
                raise self.error("expected only one of [`type`, `value`] to be set")
        elif isinstance(self.parent_op, Rewrite):
            raise self.error("expected constant value when specified within a `pdl.rewrite`")
        else:
            self.verify_bound()


class Operation(_Matched, name="pdl.operation"):
    """An op with these operands, attributes and types of results."""

    operand_values: Sequence[Value] = operands(VALUE_OR_VALUES)
    attribute_values: Sequence[Value] = operands(ATTRIBUTE)
    type_values: Sequence[Value] = operands(TYPE_OR_TYPES)
    attribute_names: Sequence[str] = prop(STRING_LIST, "attributeValueNames")
    out: Result = result(OPERATION)
    op_name: str | None = prop(STRING, "opName", optional=True)
    syntax = f"""($op_name^)? (`(` $operand_values^ `:` type($operand_values) `)`)?
        {NAMED_VALUES}($attribute_values, $attribute_names)
        (`->` `(` $type_values^ `:` type($type_values) `)`)? attr-dict"""

    def verify_context(self) -> None:
        is_built = isinstance(self.parent_op, Rewrite)
        if is_built and self.op_name is None:
            raise self.error("must have an operation name when nested within a `pdl.rewrite`")
        if len(self.attribute_names) != len(self.attribute_values):
            counts = f"{len(self.attribute_names)} names and {len(self.attribute_values)} values"
            raise self.error(f"expected the same number of attribute values and attribute names, got {counts}")
        if is_built and not self._replaces_another():
            for position, value in enumerate(self.type_values):
                if not self._is_known(value.op):
                    error = self.error(
                        "must have inferable or constrained result types when nested within `pdl.rewrite`"
                    )
                    raise error.note(self.loc, f"result type #{position} was not constrained")
        self.verify_bound()

    def _replaces_another(self) -> bool:
        """If so, it takes that op's types."""
        replaced = [use.op.operands[0].op for use in self.out.uses if isinstance(use.op, Replace) and use.index]
        return any(op is None or op.parent is not self.parent or op.is_before(self) for op in replaced)

    def _is_known(self, types: Op | None) -> bool:
        if not isinstance(types, _OfTypes):
            return isinstance(types, ApplyNativeRewrite)
        binders = [user for user in types.result.users if isinstance(user, (Operand, Operands, Operation))]
        return types.is_constant or any(user.parent is not self.parent for user in binders)


class _OfParent(Op, traits=PURE):
    source: Value = operand(OPERATION)


class ResultOp(_OfParent, name="pdl.result"):
    """One result of an op."""

    number: int = prop(I32, "index")
    out: Result = result(VALUE)
    syntax = "$number `of` $source attr-dict"


def _parse_group_type(p: Parser, number: int | None) -> Type:
    if number is None:
        return RangeHandle(ValueHandle())
    p.expect("->")
    return p.type()


_GROUP_TYPE = Directive(
    _parse_group_type, lambda p, op, number, type: p.write("" if number is None else f" -> {type.text}")
)


class ResultsOp(_OfParent, name="pdl.results"):
    """A group of an op's results, or all of them."""

    out: Result = result(VALUE_OR_VALUES)
    number: int | None = prop(I32, "index", optional=True)
    syntax = f"($number^)? `of` $source {_GROUP_TYPE}(ref($number), type($out)) attr-dict"

    def verify(self) -> None:
        if self.number is None and self.out.type is ValueHandle():
            wanted = "expected `pdl.range<value>` result type when no index is specified"
            raise self.error(f"{wanted}, but got: '{self.out.type}'")


class Range(Op, name="pdl.range", traits=PURE):
    """Joins handles into a range."""

    parts: Sequence[Value] = operands(HANDLE)
    out: Result = result(TYPES_OR_VALUES)
    syntax = f"($parts^ `:` type($parts))? {RANGE_TYPE}(ref(type($parts)), type($out)) attr-dict"
    parents = _IN_REWRITE

    def verify(self) -> None:
        wanted = single_of(self.out.type)
        for found in map(single_of, self.operand_types):
            if found is not wanted:
                raise self.error(f"expected operand to have element type '{wanted}', but got '{found}'")


class Erase(Op, name="pdl.erase"):
    """Erases a matched op."""

    target: Value = operand(OPERATION)
    syntax = "$target attr-dict"
    parents = _IN_REWRITE


class Replace(Op, name="pdl.replace"):
    """Replaces a matched op by another, or by values."""

    target: Value = operand(OPERATION)
    operation: Value | None = optional_operand(OPERATION)
    values: Sequence[Value] = operands(VALUE_OR_VALUES)
    syntax = "$target `with` (`(` $values^ `:` type($values) `)`)? ($operation^)? attr-dict"
    parents = _IN_REWRITE

    def verify(self) -> None:
        if self.operation is not None and self.values:
            raise self.error("expected no replacement values to be provided when the replacement operation is present")


class _Native(Op):
    function: str = prop(STRING, "name")
    args: Sequence[Value] = operands(HANDLE)
    outs: Results = results(HANDLE)


class ApplyNativeConstraint(_Native, name="pdl.apply_native_constraint"):
    """Asks a function of the host whether the match holds."""

    is_negated: bool = prop(BOOL, "isNegated", default=False)
    syntax = "$function `(` $args `:` type($args) `)` (`:` type($outs)^)? attr-dict"
    parents = _IN_PATTERN

    def verify(self) -> None:
        if not self.args:
            raise self.error("expected at least one argument")
        if OperationHandle() in self.result_types:
            raise self.error("returning an operation from a constraint is not supported")


class ApplyNativeRewrite(_Native, name="pdl.apply_native_rewrite"):
    """Calls a function of the host that changes or builds IR."""

    syntax = "$function (`(` $args^ `:` type($args) `)`)? (`:` type($outs)^)? attr-dict"
    parents = _IN_REWRITE

    def verify(self) -> None:
        if not self.args and not self.outs:
            raise self.error("expected at least one argument or result")
