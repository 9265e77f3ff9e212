"""The passes that take buffers out of the results of functions."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from gpuopt.analysis.calls import Callers
from gpuopt.dialects import func, memref
from gpuopt.interfaces.calls import returns_of
from gpuopt.interfaces.functions import attrs_list
from gpuopt.interfaces.slices import without
from gpuopt.ir import NO_ATTRS, UNIT, DictAttr, FunctionType, MemRefType, Op, Rewriter, Value, hint
from gpuopt.ir.symbols import visibility
from gpuopt.passes.bufferize.buffer_types import any_buffer, cast_to


def _changeable(module: Op, callers: Callers, also_public: bool) -> list[func.Func]:
    """The functions with a body whose signature nothing but calls depends on."""
    functions = [op for op in module.regions[0].entry.ops if isinstance(op, func.Func) and returns_of(op) is not None]
    found = []
    for function in [each for each in functions if also_public or visibility(each) != "public"]:
        if all(isinstance(user, func.Call) for user in callers.users_of(function)):
            found.append(function)
        elif function.function_type.results:
            hint(function.loc, "this function keeps its results, since it is named by an op that is no call")
    return found


def _drop_results(function: func.Func, dropped: Collection[int]) -> None:
    for end in returns_of(function) or []:  # which goes by the signature
        end.set_operands(without(end.operands, dropped))
    signature = function.function_type
    function.function_type = FunctionType(signature.inputs, without(signature.results, dropped))
    function.set_attr("res_attrs", attrs_list(without(function.res_attrs or (), dropped)))


def _shorter_call(function: func.Func, arguments: Sequence[Value], rw: Rewriter) -> list[Value]:
    return list(rw.insert(func.Call(function.sym_name, arguments, function.function_type.results)).results)


def _before_casts(value: Value) -> Value:
    while isinstance(value.op, memref.Cast):
        value = value.op.source
    return value


def _returned_parameters(function: func.Func) -> dict[int, int]:
    """For each result that is always one parameter, the number of that."""
    found = {}
    for position, values in enumerate(zip(*[end.operands for end in returns_of(function) or []], strict=True)):
        first, *others = set(map(_before_casts, values))
        if not others and first.op is None and first.block is function.body.first:
            found[position] = first.index
    return found


def drop_equivalent_buffer_results(root: Op) -> None:
    """Let a private function not return what is one of its arguments. Its callers use what they passed.

        func.func private @fill(%buffer: memref<4xf32>) -> memref<4xf32>

    becomes, if it returns %buffer,

        func.func private @fill(%buffer: memref<4xf32>)
    """
    callers = Callers(root)
    for function in _changeable(root, callers, also_public=False):
        parameters = _returned_parameters(function)
        _drop_results(function, parameters)
        for call in callers.users_of(function):
            rw = Rewriter(call.loc).move_before(call)
            values = _shorter_call(function, call.operands, rw)
            for position, number in parameters.items():
                values.insert(position, cast_to(rw, call.operands[number], call.results[position].type))
            rw.replace(call, values)


def buffer_results_to_out_params(
    root: Op,
    *,
    add_result_attr: bool = False,
    hoist_dynamic_allocs: bool = False,
    hoist_static_allocs: bool = False,
    modify_public_functions: bool = False,
) -> None:
    """Let a function copy each buffer that it returned into a new argument, which its callers allocate.

        func.func private @make() -> memref<4xf32>

    becomes

        func.func private @make(%out: memref<4xf32>)

    add-result-attr: mark the new arguments with `bufferize.result`.
    hoist-dynamic-allocs: as `hoist-static-allocs`, for an allocation whose sizes are arguments of the function.
    hoist-static-allocs: use the new argument in place of a returned allocation, and copy nothing.
    modify-public-functions: also change functions that can be called from elsewhere.
    """
    callers, changed = Callers(root), {}
    for function in _changeable(root, callers, modify_public_functions):
        results = function.function_type.results
        moved = {position: type for position, type in enumerate(results) if isinstance(type, MemRefType)}
        if any(not type.has_identity_layout and type is not any_buffer(type, type.space) for type in moved.values()):
            raise function.plain_error("cannot create out param for result with unsupported layout map")
        outs = dict(zip(moved, _add_parameters(function, moved, add_result_attr), strict=True))
        hoists = {each: hoist_static_allocs if type.is_static else hoist_dynamic_allocs for each, type in moved.items()}
        changed[function] = _fill_parameters(function, outs, hoists)
        _drop_results(function, moved)
    for function, sizes in changed.items():
        for call in callers.users_of(function):
            _pass_buffers(call, function, sizes)


def _add_parameters(function: func.Func, moved: dict[int, MemRefType], is_marked: bool) -> list[Value]:
    signature = function.function_type
    attrs = [function.attrs_of_argument(number) for number in range(len(signature.inputs))]
    for position in moved:
        own = function.res_attrs[position] if function.res_attrs else NO_ATTRS
        attrs.append(DictAttr.of({**dict(own.items), "bufferize.result": UNIT}) if is_marked else own)
    function.function_type = FunctionType((*signature.inputs, *moved.values()), signature.results)
    function.set_attr("arg_attrs", attrs_list(attrs))
    return [function.body.entry.add_arg(type, function.loc) for type in moved.values()]


def _fill_parameters(function: func.Func, outs: dict[int, Value], hoists: dict[int, bool]) -> dict[int, list[int]]:
    """Returns, for each result, the parameters that are its dynamic sizes, if that is known."""
    returns = returns_of(function) or []
    sizes: dict[int, list[int]] = {position: [] for position in outs}
    for position, out in outs.items():
        if not hoists[position]:
            continue
        for allocation in _sole_allocations(returns, position):
            if all(size.op is None and size.block is function.body.first for size in allocation.dynamic_sizes):
                sizes[position] = [size.index for size in allocation.dynamic_sizes]
            allocation.out.replace_uses(out)
            allocation.erase()
    for end in returns:
        rw = Rewriter(end.loc).move_before(end)
        for position, out in outs.items():
            if end.operands[position] is not out:
                rw.insert(memref.Copy(end.operands[position], out))
    return sizes


def _sole_allocations(returns: Sequence[Op], position: int) -> list[memref.AllocLike]:
    """The returned allocations that can share a buffer: the only one, or those of the blocks that return."""
    makers = {end.operands[position].op: end for end in returns}
    allocations = [maker for maker in makers if isinstance(maker, memref.AllocLike)]
    return [each for each in allocations if len(makers) == 1 or each.parent is makers[each].parent]


def _pass_buffers(call: Op, function: func.Func, sizes: dict[int, list[int]]) -> None:
    rw, outs = Rewriter(call.loc).move_before(call), {}
    for position, numbers in sizes.items():
        type = memref.ranked(call.results[position])
        if not type.is_static and not numbers:
            raise call.plain_error("cannot create out param for dynamically shaped result")
        buffer = rw(memref.Alloc.of(type.replace(layout=None), [call.operands[number] for number in numbers]))
        outs[position] = cast_to(rw, buffer, type)
    values = _shorter_call(function, [*call.operands, *outs.values()], rw)
    for position, out in outs.items():
        values.insert(position, out)
    rw.replace(call, values)
