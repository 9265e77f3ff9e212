"""The ops that find their way through the payload, rearrange handles, and report on them."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects.transform.attributes import POSITIVE
from gpuopt.dialects.transform.interfaces import Matcher, Query, Transform
from gpuopt.dialects.transform.syntax import POSITIONS, SIGNATURE
from gpuopt.dialects.transform.types import ANY_HANDLE, OPS, OPS_OR_VALUES, PARAMS, VALUES, ParamType, sort_of
from gpuopt.ir import (
    SAME_OPERAND_TYPES,
    SAME_TYPE,
    Attribute,
    DictAttr,
    Directive,
    Enum,
    Op,
    Result,
    Results,
    Type,
    Value,
    i32,
    i64,
    operand,
    operands,
    optional_operand,
    prop,
    result,
    results,
)
from gpuopt.ir.properties import ANY_ATTR, BOOL, DICTIONARY, FLAG, I64, I64_ARRAY, STRING, STRING_LIST, TYPE, TYPE_LIST

_INTERFACE = Enum("LinalgOp TilingInterface LoopLikeInterface", type=i32, title="interface")
_PREDICATE = Enum("eq ne lt le gt ge", type=i32, title="predicate")


class Match(Query, name="transform.structured.match"):
    """The ops in the target, and itself, that pass all the filters given."""

    target: Value = operand(OPS)
    matched: Result = result(OPS)
    ops: Sequence[str] | None = prop(STRING_LIST, optional=True)
    interface: str | None = prop(_INTERFACE, optional=True)
    op_attrs: DictAttr | None = prop(DICTIONARY, optional=True)
    filter_result_type: Type | None = prop(TYPE, optional=True)
    filter_operand_types: Sequence[Type] | None = prop(TYPE_LIST, optional=True)
    syntax = f"""(`ops` `{{` $ops^ `}}`)? (`interface` `{{` $interface^ `}}`)? (`attributes` $op_attrs^)?
        (`filter_result_type` `=` $filter_result_type^)? (`filter_operand_types` `=` $filter_operand_types^)?
        `in` $target {SIGNATURE}"""


class Select(Query, name="transform.select"):
    """The targets that have this name."""

    target: Value = operand(OPS)
    op_name: str = prop(STRING)
    out: Result = result(OPS)
    syntax = f"$op_name `in` $target {SIGNATURE}"


class GetParentOp(Matcher, name="transform.get_parent_op"):
    """For each target, the nth op around it that passes the filters."""

    target: Value = operand(OPS)
    out: Result = result(OPS)
    isolated_from_above: bool = prop(FLAG)
    allow_empty_results: bool = prop(FLAG)
    op_name: str | None = prop(STRING, optional=True)
    deduplicate: bool = prop(FLAG)
    nth_parent: int = prop(POSITIVE, default=1)
    syntax = f"$target {SIGNATURE}"


class GetProducerOfOperand(Matcher, name="transform.get_producer_of_operand"):
    """For each target, the op that defines one of its operands."""

    target: Value = operand(OPS)
    operand_number: int = prop(I64)
    producer: Result = result(OPS)
    syntax = f"$target `[` $operand_number `]` {SIGNATURE}"


class GetConsumersOfResult(Query, name="transform.get_consumers_of_result"):
    """The users of one result of the target."""

    target: Value = operand(OPS)
    result_number: int = prop(I64)
    consumers: Result = result(OPS)
    syntax = f"$target `[` $result_number `]` {SIGNATURE}"


class GetDefiningOp(Matcher, name="transform.get_defining_op"):
    """The op that defines each value."""

    target: Value = operand(VALUES)
    out: Result = result(OPS)
    syntax = f"$target {SIGNATURE}"


class Positioned(Op):
    """Names some of a list of things: `[0, -1]`, `[except(0)]` or `[all]`."""

    positions: tuple[int, ...] = prop(I64_ARRAY, "raw_position_list")
    is_inverted: bool = prop(FLAG)
    is_all: bool = prop(FLAG)

    def verify(self) -> None:
        if self.is_all and self.is_inverted:
            raise self.error("cannot request both 'all' and 'inverted' values in the list")
        if self.is_all and self.positions:
            raise self.error("cannot both request 'all' and specific values in the list")
        if not self.is_all and not self.positions:
            raise self.error("must request specific values in the list if 'all' is not specified")
        if len(set(self.positions)) != len(self.positions):
            raise self.error("expected the listed values to be unique")


POSITIONED = f"`[` {POSITIONS}($positions, $is_inverted, $is_all) `]`"


class GetValues(Query, Positioned):
    target: Value = operand(OPS)
    out: Result = result(VALUES)
    syntax = f"$target {POSITIONED} {SIGNATURE}"


class GetOperand(GetValues, name="transform.get_operand"):
    """Some operands of each target."""

    is_matcher = True


class GetResult(GetValues, name="transform.get_result"):
    """Some results of each target."""


class GetType(Matcher, name="transform.get_type"):
    """The type of each value, or of its elements."""

    value: Value = operand(VALUES)
    type_param: Result = result(PARAMS)
    elemental: bool = prop(FLAG)
    syntax = f"(`elemental` $elemental^)? $value {SIGNATURE}"


class Cast(Query, name="transform.cast"):
    """The same ops, under another type."""

    input: Value = operand(OPS)
    output: Result = result(OPS)
    syntax = "$input attr-dict `:` type($input) `to` type($output)"


class MergeHandles(Matcher, name="transform.merge_handles", traits=SAME_TYPE):
    """The items of all the handles, in order."""

    handles: Sequence[Value] = operands(ANY_HANDLE, like="out")
    out: Result = result(ANY_HANDLE)
    deduplicate: bool = prop(FLAG)
    syntax = "(`deduplicate` $deduplicate^)? $handles attr-dict `:` type($out)"


class SplitHandle(Query, name="transform.split_handle"):
    """A handle for each item."""

    handle: Value = operand(ANY_HANDLE)
    outs: Results = results(ANY_HANDLE)
    pass_through_empty_handle: bool = prop(BOOL, default=True)
    fail_on_payload_too_small: bool = prop(BOOL, default=True)
    overflow_result: int | None = prop(I64, optional=True)
    syntax = f"$handle {SIGNATURE}"

    def verify(self) -> None:
        if self.overflow_result is not None and not 0 <= self.overflow_result < len(self.results):
            raise self.error("overflow_result is not a valid result index")
        if any(sort_of(type) != sort_of(self.handle.type) for type in self.result_types):
            raise self.error("expects result types to implement the same transform interface as the operand type")


class Replicate(Query, name="transform.replicate"):
    """Each handle's items, as many times as the pattern has ops."""

    pattern: Value = operand(OPS)
    handles: Sequence[Value] = operands(ANY_HANDLE)
    replicated: Results = results(ANY_HANDLE)
    syntax = f"""`num` `(` $pattern `)` $handles attr-dict `:` type($pattern) `,` type($handles)
        `` {Directive(lambda p, types: types)}(ref(type($handles)), type($replicated))"""

    def verify(self) -> None:
        if self.operand_types[1:] != self.result_types:
            raise self.error("failed to verify that all of {handles, replicated} have same type")


class NumAssociations(Matcher, name="transform.num_associations"):
    """How many items a handle has."""

    handle: Value = operand(ANY_HANDLE)
    num: Result = result(PARAMS)
    syntax = f"$handle {SIGNATURE}"

    def verify(self) -> None:
        type = self.num.type
        if isinstance(type, ParamType) and type.element is not i64:
            wanted = f"to match the parameter type ('{type.element}')"
            raise self.plain_error(f"expected the type of the parameter attribute ('i64') {wanted}")


class ParamConstant(Matcher, name="transform.param.constant"):
    """A parameter that is one attribute."""

    value: Attribute = prop(ANY_ATTR)
    param: Result = result(PARAMS)
    syntax = "$value attr-dict `->` type($param)"


class MatchParamCmpI(Matcher, name="transform.match.param.cmpi", traits=SAME_OPERAND_TYPES):
    """Fails unless each number compares so with its reference."""

    predicate: str = prop(_PREDICATE)
    param: Value = operand(PARAMS)
    reference: Value = operand(like="param")
    syntax = "$predicate $param `,` $reference attr-dict `:` type($param)"


class MatchOperationEmpty(Matcher, name="transform.match.operation_empty"):
    """Fails unless the handle has no op."""

    handle: Value = operand(OPS)
    syntax = "$handle attr-dict `:` type($handle)"


class MatchOperationName(Matcher, name="transform.match.operation_name"):
    """Fails unless the op has one of these names."""

    handle: Value = operand(OPS)
    op_names: Sequence[str] = prop(STRING_LIST)
    syntax = "$handle $op_names attr-dict `:` type($handle)"


class Annotate(Transform, name="transform.annotate"):
    """Gives each target an attribute: the parameter, or else a unit."""

    target: Value = operand(OPS)
    key: str = prop(STRING, "name")
    param: Value | None = optional_operand(PARAMS)
    syntax = "$target $key attr-dict (`=` $param^)? `:` type($target) (`,` type($param)^)?"


class Print(Transform, name="transform.print"):
    """Writes the targets, or the whole payload, to standard output."""

    target: Value | None = optional_operand(OPS)
    title: str | None = prop(STRING, "name", optional=True)
    assume_verified: bool = prop(FLAG)
    use_local_scope: bool = prop(FLAG)
    skip_regions: bool = prop(FLAG)
    is_matcher = True
    syntax = "$target attr-dict (`:` type($target)^)?"


class EmitRemarkAt(Matcher, name="transform.debug.emit_remark_at"):
    """A remark at each op or value."""

    at: Value = operand(OPS_OR_VALUES.called("any transform handle"))
    message: str = prop(STRING)
    syntax = "$at `,` $message attr-dict `:` type($at)"


class EmitParamAsRemark(Matcher, name="transform.debug.emit_param_as_remark"):
    """A remark that lists a parameter, at each anchor or else here."""

    param: Value = operand(PARAMS)
    anchor: Value | None = optional_operand(OPS)
    message: str | None = prop(STRING, optional=True)
    syntax = "$param (`,` $message^)? (`at` $anchor^)? attr-dict `:` type($param) (`,` type($anchor)^)?"
