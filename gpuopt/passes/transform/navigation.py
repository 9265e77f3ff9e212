"""The meanings of the ops that find things in the payload, and that rearrange handles."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.dialects import linalg
from gpuopt.dialects.transform.ops import handles
from gpuopt.interfaces.loops import LoopLike
from gpuopt.interfaces.tiling import TILING
from gpuopt.ir import ISOLATED, Op, element_of
from gpuopt.passes.transform.meanings import Outcome, State, failure, meaning

_INTERFACES: dict[str, Callable[[Op], bool]] = {
    "LinalgOp": lambda op: isinstance(op, linalg.Structured),
    "TilingInterface": lambda op: TILING.of(op) is not None,
    "LoopLikeInterface": lambda op: isinstance(op, LoopLike),
}


def _passes_filters(filters: handles.Match, op: Op) -> bool:
    if filters.ops is not None and op.name not in filters.ops:
        return False
    if filters.interface is not None and not _INTERFACES[filters.interface](op):
        return False
    if filters.op_attrs is not None and any(op.get_attr(name) is not attr for name, attr in filters.op_attrs.items):
        return False
    if filters.filter_result_type is not None and op.result_types != (filters.filter_result_type,):
        return False
    wanted = filters.filter_operand_types
    if wanted is not None and len(wanted) == 1:
        return all(type is wanted[0] for type in op.operand_types)
    if wanted is not None and len(wanted) != len(op.operands):
        lengths = "then it must contain as much types as the number of operands in the target ops"
        raise filters.plain_error(f"If filter_operand_types contains more than a type, {lengths}")
    return wanted is None or tuple(wanted) == op.operand_types


@meaning(handles.Match)
def match(op: handles.Match, state: State) -> Outcome:
    targets = state.ops(op.target)
    if len(targets) != 1:
        raise op.plain_error("requires exactly one target handle").hint(op.loc, f"the handle has {len(targets)} ops")
    return [each for each in targets[0].walk_post() if _passes_filters(op, each)]


@meaning(handles.Select)
def select(op: handles.Select, state: State) -> Outcome:
    return [each for each in state.ops(op.target) if each.name == op.op_name]


@meaning(handles.GetParentOp)
def get_parent_op(op: handles.GetParentOp, state: State) -> Outcome:
    found = []
    for target in state.ops(op.target):
        named = [each for each in target.ancestors() if op.op_name in (None, each.name)]
        parents = [each for each in named if each.traits & ISOLATED or not op.isolated_from_above]
        if len(parents) >= op.nth_parent:
            found.append(parents[op.nth_parent - 1])
        elif op.allow_empty_results:
            break
        else:
            raise failure(op, "could not find a parent op that matches all requirements", target, "target op")
    return list(dict.fromkeys(found)) if op.deduplicate else found


@meaning(handles.GetProducerOfOperand)
def get_producer_of_operand(op: handles.GetProducerOfOperand, state: State) -> Outcome:
    number, found = op.operand_number, []
    for target in state.ops(op.target):
        producer = target.operands[number].op if 0 <= number < len(target.operands) else None
        if producer is None:
            message = f"could not find a producer for operand number: {number} of {target}"
            raise failure(op, message, target, "target op")
        found.append(producer)
    return found


@meaning(handles.GetConsumersOfResult)
def get_consumers_of_result(op: handles.GetConsumersOfResult, state: State) -> Outcome:
    targets = state.ops(op.target)
    if len(targets) > 1:
        raise op.plain_error("handle must be mapped to exactly one payload op")
    if targets and not 0 <= op.result_number < len(targets[0].results):
        raise op.plain_error("result number overflow")
    return [use.op for target in targets for use in reversed(target.results[op.result_number].uses)]


@meaning(handles.GetDefiningOp)
def get_defining_op(op: handles.GetDefiningOp, state: State) -> Outcome:
    for value in state.values(op.target):
        if value.op is None:
            raise failure(op, "cannot get defining op of block argument").note(value.loc, "target value")
    return [value.op for value in state.values(op.target)]


def chosen_positions(op: handles.Positioned, count: int, target: Op) -> list[int]:
    """Those that the op names among so many. A negative one counts from the end."""
    note = "while considering positions of this payload operation"
    listed: list[int] = []
    for given in op.positions:
        position = given + count if given < 0 else given
        updated = f"{position} (updated from {given})"
        if position >= count:
            raise failure(op, f"position overflow {updated} for maximum {count}", target, note)
        if position < 0:
            raise failure(op, f"position underflow {updated}", target, note)
        if position in listed:
            raise failure(op, f"repeated position {updated}", target, note)
        listed.append(position)
    return [each for each in range(count) if each not in listed] if op.is_all or op.is_inverted else listed


@meaning(handles.GetOperand, handles.GetResult)
def get_values(op: handles.GetValues, state: State) -> Outcome:
    found = []
    for target in state.ops(op.target):
        values = target.operands if isinstance(op, handles.GetOperand) else target.results
        found += [values[position] for position in chosen_positions(op, len(values), target)]
    return found


@meaning(handles.GetType)
def get_type(op: handles.GetType, state: State) -> Outcome:
    return [element_of(value.type) if op.elemental else value.type for value in state.values(op.value)]


@meaning(handles.Cast)
def cast(op: handles.Cast, state: State) -> Outcome:
    return state.items(op.input)


@meaning(handles.MergeHandles)
def merge_handles(op: handles.MergeHandles, state: State) -> Outcome:
    items = [item for handle in op.handles for item in state.items(handle)]
    return list(dict.fromkeys(items)) if op.deduplicate else items


@meaning(handles.SplitHandle)
def split_handle(op: handles.SplitHandle, state: State) -> Outcome:
    items, count = state.items(op.handle), len(op.results)
    may_be_short = not op.fail_on_payload_too_small or (op.pass_through_empty_handle and not items)
    if (len(items) > count and op.overflow_result is None) or (len(items) < count and not may_be_short):
        raise failure(op, f"expected to contain {count} payloads but it contains {len(items)} payloads")
    parts = [items[position : position + 1] for position in range(count)]
    if op.overflow_result is not None:
        parts[op.overflow_result] += items[count:]
    return parts


@meaning(handles.Replicate)
def replicate(op: handles.Replicate, state: State) -> Outcome:
    return [state.items(handle) * len(state.items(op.pattern)) for handle in op.handles]
