"""Removes the values that nothing needs, with the arguments and results that carry them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress

from gpuopt.analysis.constants import ConstantPropagation
from gpuopt.analysis.needed import NeededValues, is_structured
from gpuopt.dialects import ub
from gpuopt.interfaces.calls import CallLike, parameters_of, returns_of
from gpuopt.interfaces.flow import with_result_types
from gpuopt.interfaces.functions import Function, attrs_list
from gpuopt.ir import TERMINATOR, ArrayAttr, Block, Builder, DictAttr, Op, Rewriter, Value, canonical
from gpuopt.rewrite.greedy import apply_to_ops
from gpuopt.rewrite.regions import remove_arguments


def remove_dead_values(root: Op, *, canonicalize: bool = True) -> None:
    """Remove the ops whose results nothing needs, and such parameters, results and values carried by loops.

        func.func private @f(%x: i32, %unused: i32) -> (i32, i32) { return %x, %x : i32, i32 }
        %r:2 = func.call @f(%a, %b) : (i32, i32) -> (i32, i32)   // only %r#0 is used

    becomes

        func.func private @f(%x: i32) -> i32 { return %x : i32 }
        %r = func.call @f(%a) : (i32) -> i32

    canonicalize: simplify loops and conditionals afterwards; without that they pass poison for what is not needed.
    """
    constants = ConstantPropagation(root)
    constants.keep_shortcuts()
    needed, ops = NeededValues(root, constants), root.walk_post()[:-1]
    doomed = [op for op in ops if _is_dead(op, needed)]
    staying = set(ops).difference(doomed)
    unwanted = [(op, position) for op in ops if op in staying for position in _dead_passed(op, needed)]
    blocks = [block for op in (root, *ops) for region in op.regions for block in region.blocks[1:]]
    lost = _shrink_blocks(blocks, needed)
    for op, position in unwanted:
        _poison(op, position)
    for function, calls in needed.closed.items():
        assert isinstance(function, Function)
        lost += _shrink_function(function, calls, needed)
    for op in doomed:
        if not op.is_erased:
            if op.traits & TERMINATOR:
                Builder(op.loc).move_before(op).insert(ub.Unreachable())
            lost += op.results
            op.erase()
    # Only code that cannot run, or passes a value to where it is not used, still uses what is gone.
    for use in [use for value in lost for use in value.uses]:
        _poison(use.op, use.index)
    if canonicalize:
        structured = [op for op in root.walk_post()[:-1] if is_structured(op)]
        apply_to_ops(root, structured, canonical)


def _is_dead(op: Op, needed: NeededValues) -> bool:
    if op.successors:
        if not (isinstance(op.parent_op, Function) or is_structured(op.parent_op)):
            return False  # a launch, for one, allows no `ub.unreachable`
        steering = [value for position, value in enumerate(op.operands) if not needed.flow.targets_of(op, position)]
        return not all([value in needed for value in steering])
    if op.traits & TERMINATOR or isinstance(op, (Function, CallLike)):
        return False
    if any([value in needed for value in op.results]):
        return False
    if not needed.effects.of(op):
        return True
    # With effects, it has an operand that is not needed only if it just reads, or cannot run.
    return not is_structured(op) and not all([value in needed for value in op.operands])


def _dead_passed(op: Op, needed: NeededValues) -> list[int]:
    """The operands that go into or out of regions, and are not needed there."""
    if op.successors or not (op.regions or op.traits & TERMINATOR):
        return []
    dead = []
    for position, value in enumerate(op.operands):
        targets = needed.flow.targets_of(op, position)
        is_wanted = value in needed and any([target in needed for target in targets or ()])
        if targets and not is_wanted:
            dead.append(position)
    return dead


def _poison(op: Op, position: int) -> None:
    value = op.operands[position]
    op.set_operand(position, Builder(value.loc).move_before(op)(ub.Poison(value.type)))


def _shrink_blocks(blocks: Sequence[Block], needed: NeededValues) -> list[Value]:
    """As in mlir-opt, an argument stays if all that is passed to it is needed elsewhere."""

    def is_dead(arg: Value) -> bool:
        passed = [op.operands[position] for op, position in needed.flow.sources(arg) or ()]
        return arg not in needed and any([value not in needed for value in passed])

    dead: list[Value] = [arg for block in blocks for arg in block.args if is_dead(arg)]
    remove_arguments(dict.fromkeys([arg.block for arg in dead if arg.block]), set(dead))
    return dead


def _shrink_function(function: Function, calls: Sequence[CallLike], needed: NeededValues) -> list[Value]:
    """Returns the parameters and the results of calls that are removed."""
    parameters, types = parameters_of(function), function.function_type.results
    inputs = [each in needed for each in parameters]
    outputs = [any([call.results[position] in needed for call in calls]) for position in range(len(types))]
    if all(inputs + outputs):
        return []
    lost = [each for each in parameters if each not in needed]
    for end in returns_of(function) or ():
        end.set_operands(compress(end.operands, outputs))
    kept = list(compress(parameters, inputs))
    function.body.entry.args = [*compress(function.body.args, inputs), *function.body.args[len(inputs) :]]
    function.set_signature([each.type for each in kept], list(compress(types, outputs)))
    for op in function, *calls:
        op.set_attr("arg_attrs", _kept_attrs(op, "arg_attrs", inputs))
        op.set_attr("res_attrs", _kept_attrs(op, "res_attrs", outputs))
    for call in calls:
        call.set_arguments(list(compress(call.call_arguments, inputs)))
        if not all(outputs):
            shorter = with_result_types(Rewriter().move_before(call), call, list(compress(types, outputs)))
            for old, new in zip(compress(call.results, outputs), shorter.results, strict=True):
                old.replace_uses(new)
            lost += call.results
            call.erase()
    return lost


def _kept_attrs(op: Op, name: str, keep: Sequence[bool]) -> ArrayAttr | None:
    attrs = op.get_attr(name)
    items = attrs.items if isinstance(attrs, ArrayAttr) else ()
    return attrs_list([each for each in compress(items, keep) if isinstance(each, DictAttr)])
