"""The meanings of the ops that add calls, and that change the signatures of functions."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import builtin, func, tensor
from gpuopt.dialects.transform.interfaces import listed_in
from gpuopt.dialects.transform.ops import functions
from gpuopt.dialects.transform.ops.pattern_sets import CastShapeDynamicDims
from gpuopt.interfaces.functions import attrs_list
from gpuopt.ir import DYNAMIC, ArrayAttr, DictAttr, Op, SymbolRef, TensorType, Type, Value
from gpuopt.ir.symbols import lookup, symbol_uses
from gpuopt.ir.verify.dominance import Dominance
from gpuopt.passes.transform.meanings import Outcome, State, failure, meaning, meaning_for_each


def _can_cast(op: functions.CastAndCall, source: Type, target: Type, is_input: bool) -> bool:
    """An input may only lose known sizes, unless the script says otherwise."""
    ways = [each for each in listed_in(op.conversions) if isinstance(each, CastShapeDynamicDims)]
    if not ways or not isinstance(source, TensorType) or not isinstance(target, TensorType):
        return False
    if source.element is not target.element or source.rank != target.rank:
        return False
    may_gain = not is_input or any([each.ignore_dynamic_info for each in ways])
    changed = [(old, new) for old, new in zip(source.shape, target.shape, strict=True) if old != new]
    return all([new == DYNAMIC or (old == DYNAMIC and may_gain) for old, new in changed])


def _callee(op: functions.CastAndCall, point: Op, state: State) -> func.Func:
    if op.function is not None:
        return state.only_op(op, op.function, func.Func)
    found = lookup(point, op.function_name or "")
    if not isinstance(found, func.Func):
        raise op.plain_error(f"unresolved symbol {op.function_name}")
    return found


def _check_types(op: functions.CastAndCall, sources: Sequence[Type], targets: Sequence[Type], noun: str) -> None:
    if len(sources) != len(targets):
        raise failure(
            op, f"mismatch between the number of {noun}s and that of the function: {len(sources)} vs {len(targets)}"
        )
    for source, target in zip(sources, targets, strict=True):
        if source is not target and not _can_cast(op, source, target, noun == "input"):
            raise failure(op, f"Failed to materialize conversion of {noun} from '{source}' to '{target}'")


def _place_of_call(op: functions.CastAndCall, point: Op, inputs: Sequence[Value], outputs: Sequence[Value]) -> Op:
    """The op before which the call goes. That must be after the inputs, and before all users of the outputs."""
    following, dominance = point.next if op.insert_after else point, Dominance()
    if following is None or following.parent is None:
        raise failure(op, "insertion point is not dominated by input", point)
    if not all([dominance.dominates(each, following) for each in inputs]):
        raise failure(op, "insertion point is not dominated by input", point)
    preceding = following.prev
    for user in [user for value in outputs for user in value.users]:
        beside = user.ancestor_in(following.parent)
        if preceding is not None and (beside is None or not preceding.is_before(beside)):
            raise failure(op, "a user of an output is not dominated by the insertion point", user)
    return following


@meaning(functions.CastAndCall)
def cast_and_call(op: functions.CastAndCall, state: State) -> Outcome:
    inputs = state.values(op.inputs) if op.inputs else []
    outputs = state.values(op.outputs) if op.outputs else []
    point = state.only_op(op, op.insertion_point, Op)
    callee = _callee(op, point, state)
    if len(set(outputs)) != len(outputs):
        raise failure(op, "cast and call output values must be unique")
    _check_types(op, [each.type for each in inputs], callee.function_type.inputs, "input")
    _check_types(op, callee.function_type.results, [each.type for each in outputs], "output")
    rw = state.rw.move_before(_place_of_call(op, point, inputs, outputs))

    def cast(value: Value, type: Type) -> Value:
        return value if value.type is type else rw(tensor.Cast(value, type))

    rw.loc = point.loc
    users = {user for value in outputs for user in value.users}
    arguments = list(map(cast, inputs, callee.function_type.inputs))
    call = rw.insert(func.Call.create(arguments, callee.function_type.results, {"callee": SymbolRef(callee.sym_name)}))
    for old, new in zip(outputs, call.results, strict=True):
        rw.replace_uses(old, cast(new, old.type), users.__contains__)
    return call


def _function_and_calls(op: functions.ChangeSignature, module: Op) -> tuple[func.Func, list[func.Call]]:
    function = lookup(module, op.function_name) if isinstance(module, builtin.Module) else None
    if not isinstance(function, func.Func):
        raise failure(op, f"function with name '{op.function_name}' not found", module)
    users = [user for user, name in symbol_uses(module) if name is op.function_name and user.dialect != "transform"]
    for user in users:
        if not isinstance(user, func.Call):
            raise failure(op, f"'{user.name}' names the function, and is no call that could be adjusted", user)
    return function, [user for user in users if isinstance(user, func.Call)]


def _pick_attrs(op: Op, key: str, picks: Sequence[int]) -> None:
    if isinstance(attrs := op.get_attr(key), ArrayAttr):
        picked = [attrs.items[each] for each in picks]
        op.set_attr(key, attrs_list([each for each in picked if isinstance(each, DictAttr)]))


def _rearrange(function: func.Func, picks: Sequence[int], places: Sequence[int], results: Sequence[int]) -> None:
    """The new arguments are the `picks` among the old ones, each of which has its place among the new."""
    type = function.function_type
    function.set_signature([type.inputs[each] for each in picks], [type.results[each] for each in results])
    _pick_attrs(function, "arg_attrs", picks)
    _pick_attrs(function, "res_attrs", results)
    if not function.is_declaration:
        entry = function.body.entry
        old = list(entry.args)
        new = [entry.add_arg(old[each].type, old[each].loc) for each in picks]
        for argument, place in zip(old, places, strict=True):
            argument.replace_uses(new[place])
        entry.args = new
    for end in [block.last for block in function.body.blocks if isinstance(block.last, func.Return)]:
        end.set_operands([end.operands[each] for each in results])


def _adjust(call: func.Call, picks: Sequence[int], results: Sequence[int], state: State) -> None:
    arguments = [call.operands[each] for each in picks]
    new = call.create(arguments, [call.result_types[each] for each in results], call.attrs, loc=call.loc)
    _pick_attrs(new, "arg_attrs", picks)
    _pick_attrs(new, "res_attrs", results)
    state.rw.move_before(call).insert(new)
    state.rw.replace(call, [new.results[results.index(each)] for each in range(len(results))])


@meaning_for_each(functions.ReplaceFuncSignature)
def replace_func_signature(op: functions.ReplaceFuncSignature, module: Op, state: State) -> Outcome:
    function, calls = _function_and_calls(op, module)
    picks, results, type = op.args_interchange, op.results_interchange, function.function_type
    for noun, order, types in ("args", picks, type.inputs), ("results", results, type.results):
        if sorted(order) != list(range(len(types))):
            raise failure(op, f"{noun} interchange must be a permutation of the function's {len(types)} {noun}")
    _rearrange(function, picks, [picks.index(each) for each in range(len(picks))], results)
    if op.adjust_func_calls:
        for call in calls:
            _adjust(call, picks, results, state)
    return module, function


@meaning_for_each(functions.DeduplicateFuncArgs)
def deduplicate_func_args(op: functions.DeduplicateFuncArgs, module: Op, state: State) -> Outcome:
    function, calls = _function_and_calls(op, module)
    if len(calls) != 1 or function.is_declaration:
        raise failure(op, f"the function must have a body and one call, and has {len(calls)} calls", function)
    passed = calls[0].operands
    distinct, results = list(dict.fromkeys(passed)), range(len(calls[0].results))
    if len(distinct) == len(passed):
        raise failure(op, "its call passes no value twice", function)
    picks = list(map(passed.index, distinct))
    _rearrange(function, picks, list(map(distinct.index, passed)), results)
    _adjust(calls[0], picks, results, state)
    return module, function
