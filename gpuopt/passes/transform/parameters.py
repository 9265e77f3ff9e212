"""The meanings of the ops that make, compare and attach parameters, and of the simple matchers."""

from __future__ import annotations

import operator

from gpuopt.dialects.transform.ops import handles
from gpuopt.ir import UNIT, IntegerAttr, Op, Value, i64
from gpuopt.passes.transform.meanings import Outcome, State, failure, meaning

_RELATIONS = {
    "eq": "equal to",
    "ne": "not equal to",
    "lt": "less than",
    "le": "less than or equal to",
    "gt": "greater than",
    "ge": "greater than or equal to",
}


@meaning(handles.ParamConstant)
def constant(op: handles.ParamConstant, state: State) -> Outcome:
    return op.value


@meaning(handles.NumAssociations)
def num_associations(op: handles.NumAssociations, state: State) -> Outcome:
    return IntegerAttr(len(state.items(op.handle)), i64)


@meaning(handles.MatchParamCmpI)
def compare(op: handles.MatchParamCmpI, state: State) -> None:
    params, references = state.params(op.param), state.params(op.reference)
    if len(params) != len(references):
        raise failure(op, f"parameters have different payload lengths ({len(params)} vs {len(references)})")
    for position, (param, reference) in enumerate(zip(params, references, strict=True)):
        if not isinstance(param, IntegerAttr) or not isinstance(reference, IntegerAttr):
            raise op.plain_error("non-integer parameter value not expected")
        if param.type is not reference.type:
            raise op.plain_error(f"mismatching integer attribute types in parameter #{position}")
        if not getattr(operator, op.predicate)(param.value, reference.value):
            error = failure(
                op, f"expected parameter to be {_RELATIONS[op.predicate]} {reference.value}, got {param.value}"
            )
            raise error.note(op.param.loc, f"value # {position} associated with the parameter defined here")


def op_to_match(op: Op, handle: Value, state: State) -> Op:
    targets = state.ops(handle)
    if len(targets) != 1:
        raise op.plain_error("SingleOpMatchOpTrait requires the operand handle to point to a single payload op")
    return targets[0]


@meaning(handles.MatchOperationEmpty)
def match_empty(op: handles.MatchOperationEmpty, state: State) -> None:
    targets = state.ops(op.handle)
    if len(targets) > 1:
        raise op.plain_error("AtMostOneOpMatcherOpTrait requires the operand handle to point to at most one payload op")
    if targets:
        raise failure(op, "operation is not empty")


@meaning(handles.MatchOperationName)
def match_name(op: handles.MatchOperationName, state: State) -> None:
    if op_to_match(op, op.handle, state).name not in op.op_names:
        raise failure(op, "wrong operation name")


@meaning(handles.Annotate)
def annotate(op: handles.Annotate, state: State) -> None:
    targets = state.ops(op.target)
    params = state.params(op.param) if op.param else [UNIT]
    if len(params) not in (1, len(targets)):
        lengths = f"({len(params)} vs {len(targets)})"
        raise failure(op, f"parameter and target have different payload lengths {lengths}")
    for position, target in enumerate(targets):
        target.set_attr(op.key, params[position % len(params)])
